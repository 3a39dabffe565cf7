//! Otrio, against published results and a plain max^n.

use std::collections::{HashMap, HashSet};

use damka_engine::otrio::{Board, SYMMETRIES, each, image};
use damka_engine::{Algorithm, Control, Engine, GameState, Limits, Wdl};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{solved, start};

#[test]
fn the_first_moves_reach_the_known_numbers_of_symmetry_classes() {
    let mut classes = HashSet::from([[0; 3]]);
    for (ply, expected) in [6, 69, 1_257, 13_860, 154_326, 1_677_276]
        .into_iter()
        .enumerate()
    {
        let least_image = |board: Board| {
            (0..SYMMETRIES)
                .map(|it| [0, 1, 2].map(|seat| image(board.pieces()[seat], it)))
                .min()
        };
        let boards = classes.iter().map(|pieces| Board::new(pieces, ply % 3));
        classes = boards
            .flat_map(|board| {
                each(board.moves()).filter_map(move |slot| least_image(board.play(slot)))
            })
            .collect();
        assert_eq!(classes.len(), expected);
    }
}

#[test]
fn three_of_a_size_in_order_or_in_a_cell_win() {
    for (pieces, wins) in [
        ("a1s,b1s,c1s", true),
        ("a1l,b2m,c3s", true),
        ("b3s,b3m,b3l", true),
        ("a1m,b1s,c1l", false),
    ] {
        let mut state = start("otrio");
        state.set_fen(&format!("3::{pieces}:")).unwrap();
        assert_eq!(
            state.outcome().map(|it| it.payoffs),
            wins.then(|| vec![0.0, 1.0, 0.0])
        );
    }
}

#[test]
fn two_players_have_two_colours_each_which_do_not_combine() {
    let mut state = start("otrio:players=2");
    for (name, seat) in "a1s a1l b1s a2l c1s c3m a2s"
        .split(' ')
        .zip([0, 1].into_iter().cycle())
    {
        assert_eq!((state.turn().first(), state.outcome()), (seat, None));
        state.play_text(name).unwrap();
    }
}

#[test]
fn a_colour_that_cannot_move_is_skipped() {
    let mut state = start("otrio:players=4");
    let all_but_small =
        "1:a1s,b1s,a2s,a1m,b3m,c2m:b1m,a2m,c3m,b1l,c2l,b3l:c1m,b2m,a1l,a3l,c3l:a3m,c1l,a2l,b2l";
    state.set_fen(all_but_small).unwrap();
    assert_eq!((state.turn().first(), state.legal_moves().len()), (1, 6));
}

#[test]
fn with_one_colour_each_only_the_centre_wins_and_the_rest_lose() {
    let mut state = start("otrio:players=2,colours=2");
    for id in state.legal_moves() {
        let expected = if state.move_name(id) == "b2m" {
            Wdl::Loss
        } else {
            Wdl::Win
        };
        state.play(id);
        assert_eq!(super::result(&*state), expected);
        state.undo();
    }
}

#[test]
fn any_two_of_three_players_beat_the_third() {
    for seat in 0..3 {
        let solution = solved(&*start("otrio"), |it| {
            (it.coalition, it.memory_mib) = (vec![seat], 64)
        });
        assert_eq!(solution.result, Some(Wdl::Loss));
    }
}

/// The winner when each player takes its best move by `liking(player, winner)`.
fn plain_winner(
    state: &mut dyn GameState,
    liking: &dyn Fn(usize, Option<usize>) -> usize,
    known: &mut HashMap<u64, Option<usize>>,
) -> Option<usize> {
    if let Some(winner) = state
        .outcome()
        .map(|it| it.winner())
        .or(known.get(&state.key()).copied())
    {
        return winner;
    }
    let (mover, moves) = (state.turn().first(), state.legal_moves());
    let after = |id| {
        state.play(id);
        let winner = plain_winner(state, liking, known);
        state.undo();
        winner
    };
    let winner = moves
        .into_iter()
        .map(after)
        .max_by_key(|&winner| liking(mover, winner))
        .unwrap();
    *known.entry(state.key()).or_insert(winner)
}

/// One in which the mover cannot win at once.
fn late_position(spec: &str, random: &mut ChaCha8Rng) -> Box<dyn GameState> {
    let (mut state, plies) = (start(spec), random.random_range(16..20));
    loop {
        let (ending, quiet): (Vec<_>, Vec<_>) = state.legal_moves().into_iter().partition(|&id| {
            state.play(id);
            let is_over = state.outcome().is_some();
            state.undo();
            is_over
        });
        match quiet.choose(random) {
            _ if state.plies() >= plies && ending.is_empty() => return state,
            Some(&id) if state.plies() < plies => state.play(id),
            _ => state.reset(),
        }
    }
}

#[test]
fn the_solver_agrees_with_a_plain_search() {
    let (mut random, mut winners) = (ChaCha8Rng::seed_from_u64(1), HashSet::new());
    for (seats, prefer) in [
        (2, "next"),
        (3, "next"),
        (3, "previous"),
        (4, "next"),
        (4, "previous"),
    ]
    .repeat(30)
    {
        let mut state = late_position(
            &format!("otrio:players={seats},prefer={prefer}"),
            &mut random,
        );
        let selfish = |player: usize, winner: Option<usize>| match winner
            .map(|it| (it + seats - player) % seats)
        {
            Some(0) => 9,
            None => 8,
            Some(later) if prefer == "next" => seats - later,
            Some(later) => later,
        };
        let winner = plain_winner(&mut *state, &selfish, &mut HashMap::new());
        let payoffs = solved(&*state, |it| it.memory_mib = 1).payoffs.unwrap();
        assert_eq!(
            payoffs.iter().position(|&it| it == 1.0),
            winner,
            "{}",
            state.fen()
        );
        winners.insert(winner);

        let for_p1 = |player: usize, winner: Option<usize>| {
            winner.map_or(1, |it| 2 * usize::from((it == 0) == (player == 0)))
        };
        let expected = [Wdl::Loss, Wdl::Draw, Wdl::Win]
            [for_p1(0, plain_winner(&mut *state, &for_p1, &mut HashMap::new()))];
        let result = solved(&*state, |it| (it.coalition, it.memory_mib) = (vec![0], 1)).result;
        assert_eq!(result, Some(expected), "{}", state.fen());
    }
    assert_eq!(winners.len(), 5);
}

#[test]
fn every_search_takes_a_win_and_blocks_the_next_player() {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    limits.nodes = Some(2_000);
    for algorithm in [Algorithm::Mcts, Algorithm::AlphaBeta, Algorithm::MaxN] {
        for (fen, best) in [
            ("1:a1s,a1m:c1l,c2l:a3s,b3m", "a1l"),
            ("1:a1s,b1m:c1l,c2l:a3s,a2m", "c3l"),
        ] {
            let mut state = start("otrio");
            state.set_fen(fen).unwrap();
            engine.settings.algorithm = algorithm;
            let report = engine.search(&*state, &limits, &Control::new(), &mut |_| {});
            assert_eq!(
                state.move_name(report.best_move().unwrap()),
                best,
                "{algorithm}"
            );
        }
    }
}
