//! The engine at these games, and the limits of a proof.

use std::time::Duration;

use damka_engine::{
    Algorithm, Control, Engine, Exhausted, GameState, Limits, Report, Score, SolveMethod, Wdl,
};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::{solved, start};

fn search(state: &dyn GameState, algorithm: Algorithm, threads: usize, nodes: u64) -> Report {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    (
        engine.settings.algorithm,
        engine.settings.threads,
        limits.nodes,
    ) = (algorithm, threads, Some(nodes));
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

/// The share of the point that `seat` gets against random moves.
fn against_chance(spec: &str, seat: usize, algorithm: Algorithm, nodes: u64, seed: u64) -> f64 {
    let (mut state, random) = (start(spec), &mut ChaCha8Rng::seed_from_u64(seed));
    while state.outcome().is_none() {
        state.play(match state.turn().includes(seat) {
            true => search(&*state, algorithm, 1, nodes).best_move().unwrap(),
            false => *state.legal_moves().choose(random).unwrap(),
        });
    }
    state.outcome().unwrap().payoffs[seat]
}

#[test]
fn theory_wins_games_that_are_too_large_to_search() {
    for (spec, seat) in [
        ("bridgit:size=9", 0),
        ("hex:rows=10,cols=9", 1),
        ("node-kayles:path=300", 1),
        ("nim:heaps=90-40-7+kayles:n=80", 0),
        ("chomp:rows=7,cols=9", 0),
    ] {
        let mut state = start(spec);
        while state.outcome().is_none() {
            let is_winner = state.turn().includes(seat);
            let report = search(
                &*state,
                if is_winner {
                    Algorithm::Auto
                } else {
                    Algorithm::AlphaBeta
                },
                1,
                if is_winner { 300_000 } else { 300 },
            );
            assert!(
                !is_winner || matches!(report.lines[0].score, Score::Table(8_500) | Score::Win(1)),
                "{spec}: {report:?}"
            );
            state.play(report.best_move().unwrap());
        }
        assert_eq!(state.outcome().unwrap().winner(), Some(seat), "{spec}");
    }
}

#[test]
fn every_evaluation_and_mcts_beat_random_moves() {
    for spec in [
        "hex:size=7",
        "bridgit:size=5",
        "tictactoe:side=4,dims=3",
        "clique:n=9,k=4",
    ] {
        for algorithm in [
            Algorithm::AlphaBeta,
            Algorithm::BestFirst,
            Algorithm::Method1,
            Algorithm::Mcts,
        ] {
            let points: f64 = (0..4)
                .map(|seed| against_chance(spec, seed as usize % 2, algorithm, 600, seed))
                .sum();
            assert!(points >= 3.5, "{spec} {algorithm}: {points}");
        }
    }
}

#[test]
fn mcts_finds_a_winning_opening_on_any_number_of_threads_and_repeats() {
    let state = start("hex:size=4");
    for threads in [1, 3] {
        let [first, second] = [(); 2].map(|()| search(&*state, Algorithm::Mcts, threads, 6_000));
        assert!(["d1", "c2", "b3", "a4"].contains(&&*state.move_name(first.best_move().unwrap())));
        assert_eq!((first.nodes, first.lines), (6_000, second.lines));
    }
}

#[test]
fn mcts_swaps_a_strong_opening_and_answers_a_weak_one() {
    for (opening, swaps) in [("d4", true), ("a1", false)] {
        let mut state = start("hex:size=7,swap=true");
        state.play_text(opening).unwrap();
        let chosen = search(&*state, Algorithm::Mcts, 1, 20_000)
            .best_move()
            .unwrap();
        assert_eq!(state.move_name(chosen) == "swap", swaps, "{opening}");
    }
}

#[test]
fn a_limit_gives_no_result_and_is_named() {
    let mut state = start("hex:size=9");
    state.play_text("a2").unwrap();
    for &method in SolveMethod::ALL {
        let found = solved(&*state, |it| {
            (it.method, it.time) = (method, Some(Duration::from_millis(20)))
        });
        assert_eq!(
            (found.result, found.exhausted),
            (None, Some(Exhausted::Time))
        );
    }
    let found = solved(&*state, |it| {
        (it.method, it.memory_mib) = (SolveMethod::ProofNumber, 1)
    });
    assert_eq!(
        (found.result, found.exhausted),
        (None, Some(Exhausted::Memory))
    );
}

#[test]
fn draughts_is_solved_where_search_reaches_the_end() {
    let mut state = start("russian");
    state.set_fen("W:Wh6:Bg7,c5,d2").unwrap();
    let found = solved(&*state, |it| it.memory_mib = 1);
    assert_eq!(
        (found.result, found.best_move.map(|id| state.move_name(id))),
        (Some(Wdl::Win), Some("h6:e1".to_owned()))
    );
    state.reset();
    assert_eq!(
        solved(&*state, |it| (it.memory_mib, it.time) =
            (1, Some(Duration::ZERO)))
        .result,
        None
    );
}
