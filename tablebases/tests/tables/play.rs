//! The engine with tables.

use std::collections::HashMap;

use damka_engine::draughts::{Colour, Piece, Setup};
use damka_engine::{
    Algorithm, Control, DrawRules, Engine, GameSpec, GameState, Limits, Report, Score, Tables, Wdl,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{build, can_be_forced, state_under};

pub fn engine(tables: &Tables) -> Engine {
    let mut engine = Engine::new();
    engine.settings.tables = Some(tables.clone());
    engine
}

pub fn search(engine: &mut Engine, state: &dyn GameState, nodes: u64) -> Report {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

/// Random positions that the tables call won, under the federation's draw rules.
fn won_positions(
    game: &str,
    pieces: usize,
    tables: &Tables,
) -> impl Iterator<Item = Box<dyn GameState>> {
    positions(game, pieces).filter(|state| tables.probe(&**state).unwrap().result == Wdl::Win)
}

/// Random positions in which the game goes on, under the federation's draw rules.
pub fn positions(game: &str, pieces: usize) -> impl Iterator<Item = Box<dyn GameState>> + use<> {
    let (spec, mut random) = (
        game.parse::<GameSpec>().unwrap(),
        ChaCha8Rng::seed_from_u64(1),
    );
    let attempt = move || {
        let mut squares = vec![None; spec.variant()?.square_count().into()];
        let places = rand::seq::index::sample(&mut random, squares.len(), pieces);
        for (nth, place) in places.into_iter().enumerate() {
            let is_white = nth == 0 || (nth > 1 && random.random());
            let colour = if is_white {
                Colour::White
            } else {
                Colour::Black
            };
            squares[place] = Some(Piece {
                colour,
                king: random.random(),
            });
        }
        let (mut state, turn) = (spec.start(DrawRules::Federation), Colour::White);
        state
            .draughts_mut()?
            .set_setup(&Setup { turn, squares })
            .ok()?;
        state.outcome().is_none().then_some(state)
    };
    std::iter::repeat_with(attempt).flatten()
}

/// Whether the mover wins within `plies` under the draw rules, by trying every move that the
/// tables' distances leave a chance.
fn wins_within(state: &mut dyn GameState, tables: &Tables, winner: usize, plies: u32) -> bool {
    if let Some(outcome) = state.outcome() {
        return outcome.winner() == Some(winner);
    }
    let (probe, is_winner) = (tables.probe(state).unwrap(), state.turn().first() == winner);
    if probe.plies_to_end.is_none_or(|least| least > plies)
        || (probe.result == Wdl::Win) != is_winner
    {
        return false;
    }
    let moves = state.legal_moves();
    can_be_forced(state, moves, is_winner, |next| {
        wins_within(next, tables, winner, plies - 1)
    })
}

#[test]
fn with_distances_every_announced_win_is_kept() {
    for game in ["english", "russian", "international"] {
        let built = build(game, 3, true);
        let (mut engines, mut announced) = ([(); 2].map(|()| engine(&built.tables)), 0);
        for mut state in won_positions(game, 3, &built.tables).take(60) {
            let winner = state.turn().first();
            let Score::Win(plies) = search(&mut engines[winner], &*state, 50_000).lines[0].score
            else {
                continue;
            };
            announced += 1;
            assert!(plies > 9 || wins_within(&mut *state, &built.tables, winner, plies));
            while state.outcome().is_none() {
                let report = search(&mut engines[state.turn().first()], &*state, 1_000);
                state.play(report.best_move().unwrap());
            }
            assert_eq!(state.outcome().unwrap().winner(), Some(winner));
            assert!(state.plies() <= plies as usize);
        }
        assert!(announced >= 55, "{game}: {announced}");
    }
}

#[test]
fn a_win_that_a_counter_cuts_short_is_not_announced() {
    // The win takes 7 plies, and the rules allow 10 against a lone king.
    let built = build("international", 3, true);
    let score = |draws, moves: &str| {
        let mut state = state_under(draws, "international", "W:WK1,K7:BK50");
        moves
            .split_whitespace()
            .for_each(|text| state.play_text(text).unwrap());
        search(&mut engine(&built.tables), &*state, 2_000_000).lines[0].score
    };
    let detour = "1-6 50-45 6-1 45-50";
    assert_eq!(score(DrawRules::Federation, ""), Score::Win(7));
    assert_eq!(score(DrawRules::None, detour), Score::Win(7));
    assert_eq!(score(DrawRules::Federation, detour), Score::Eval(0));
}

#[test]
fn without_distances_search_reports_a_table_win_and_goes_on_to_win() {
    let built = build("english", 3, false);
    for algorithm in [Algorithm::AlphaBeta, Algorithm::BestFirst] {
        let mut engine = engine(&built.tables);
        engine.settings.algorithm = algorithm;
        let mut state = state_under(DrawRules::Federation, "english", "B:WK32:BK1,K2");
        let report = search(&mut engine, &*state, 2_000);
        assert!(
            matches!(report.lines[0].score, Score::Table(8_000..9_000)),
            "{report:?}"
        );
        assert!(report.table_hits > 100);
        while state.outcome().is_none() {
            state.play(search(&mut engine, &*state, 30_000).best_move().unwrap());
        }
        assert_eq!(state.outcome().unwrap().winner(), Some(0), "{algorithm}");
    }
}

#[test]
fn search_finds_the_way_into_a_won_table_and_keeps_a_draw() {
    let (large, small) = (build("english", 4, false), build("english", 3, false));
    let mut found = 0;
    for state in won_positions("english", 4, &large.tables).take(100) {
        let report = search(&mut engine(&small.tables), &*state, 3_000);
        if matches!(report.lines[0].score, Score::Table(_)) {
            let mut after = state.fork();
            after.play(report.best_move().unwrap());
            assert_eq!(large.tables.probe(&*after).unwrap().result, Wdl::Loss);
            found += 1;
        }
    }
    assert!(found > 10, "{found}");

    let drawn = state_under(DrawRules::Federation, "english", "B:WK17:BK2");
    let report = search(&mut engine(&small.tables), &*drawn, 3_000);
    assert_eq!(report.lines[0].score, Score::Eval(0));
}

/// Whether the winner can win under the draw counters. Repetitions are left out, since the shortest
/// win has none.
fn wins_in_time(
    state: &mut dyn GameState,
    tables: &Tables,
    winner: usize,
    known: &mut HashMap<(u64, Vec<u32>), bool>,
) -> bool {
    let counters = state
        .counters()
        .into_iter()
        .filter(|it| it.name != "repetition");
    let (counts, left): (Vec<_>, Vec<_>) = counters
        .map(|it| (it.count, it.limit.saturating_sub(it.count)))
        .unzip();
    let (probe, is_winner) = (tables.probe(state).unwrap(), state.turn().first() == winner);
    let Some(plies) = probe
        .plies_to_end
        .filter(|_| (probe.result == Wdl::Win) == is_winner)
    else {
        return false;
    };
    let left = left.into_iter().min().unwrap_or(u32::MAX);
    if plies == 0 || probe.plies_to_conversion.unwrap() > left {
        return plies == 0;
    }
    let key = (state.key(), counts);
    if let Some(&answer) = known.get(&key) {
        return answer;
    }
    // Going round in a circle that no counter ends is no win.
    known.insert(key.clone(), false);
    let mut moves = state.legal_moves();
    moves.sort_by_cached_key(|&id| {
        state.play(id);
        let plies = tables.probe(state).unwrap().plies_to_end.unwrap_or(0) as i32;
        state.undo();
        if is_winner { plies } else { -plies }
    });
    let answer = can_be_forced(state, moves, is_winner, |next| {
        wins_in_time(next, tables, winner, known)
    });
    known.insert(key, answer);
    answer
}

#[test]
#[ignore = "slow; docs/tablebases.md gives the command"]
fn with_distances_won_endings_of_four_pieces_are_converted() {
    for game in ["english", "russian", "international"] {
        let built = crate::build_and_keep(game, 4, true);
        let mut engines = [(); 2].map(|()| engine(&built.tables));
        let (mut won, mut converted, mut announced) = (0, 0, 0);
        for mut state in won_positions(game, 4, &built.tables).take(1_000) {
            let (fen, winner, mut promise) = (state.fen(), state.turn().first(), None);
            let is_won = wins_in_time(&mut *state, &built.tables, winner, &mut HashMap::new());
            while state.outcome().is_none() {
                let line = search(&mut engines[state.turn().first()], &*state, 100_000)
                    .lines
                    .remove(0);
                if let (Score::Win(plies), None) = (line.score, promise) {
                    promise = Some(state.plies() + plies as usize);
                }
                state.play(line.moves[0]);
            }
            let has_won = state.outcome().unwrap().winner() == Some(winner);
            assert!(
                promise.is_none_or(|plies| has_won && state.plies() <= plies),
                "{game} {fen}"
            );
            won += usize::from(is_won);
            converted += usize::from(is_won && has_won);
            announced += usize::from(promise.is_some());
        }
        println!("{game}: converted {converted} of {won}, and kept {announced} announced wins");
        assert!(won > 900 && 100 * converted >= 98 * won);
    }
}

#[test]
fn in_a_drawn_ending_the_move_sets_the_widest_trap() {
    let (built, mut chosen_among_unequal) = (build("english", 4, false), 0);
    let result = |state: &dyn GameState| built.tables.probe(state).unwrap().result;
    let is_capture = |state: &dyn GameState| {
        (state.legal_moves().first()).is_some_and(|&id| !state.move_detail(id).victims.is_empty())
    };
    let after = |state: &dyn GameState, id| {
        let mut next = state.fork();
        next.play(id);
        next
    };
    for state in positions("english", 4)
        .filter(|it| result(&**it) == Wdl::Draw)
        .take(400)
    {
        let share = |id| {
            let next = after(&*state, id);
            let replies = next.legal_moves().into_iter().map(|id| after(&*next, id));
            let loses = replies.filter(|it| result(&**it) != Wdl::Win || !is_capture(&**it));
            let loses = Vec::from_iter(loses.map(|it| result(&*it) == Wdl::Win));
            (result(&*next) == Wdl::Draw)
                .then(|| 60 * loses.iter().filter(|&&it| it).count() / loses.len())
        };
        let shares = Vec::from_iter(state.legal_moves().into_iter().filter_map(share));
        let best = search(&mut engine(&built.tables), &*state, 500)
            .best_move()
            .unwrap();
        let (least, most) = (shares.iter().min(), shares.iter().max());
        assert!(share(best).is_some(), "{}", state.fen());
        if most >= Some(&30) {
            assert_eq!(share(best).as_ref(), most, "{}", state.fen());
            chosen_among_unequal += usize::from(least != most);
        }
    }
    assert!(chosen_among_unequal > 20, "{chosen_among_unequal}");
}

#[test]
#[ignore = "slow; docs/tablebases.md gives the command"]
fn without_distances_won_endings_of_four_pieces_are_converted() {
    for game in ["english", "russian", "international"] {
        let (full, results) = (crate::build_and_keep(game, 4, true), build(game, 4, false));
        let (mut attacker, mut defender) = (engine(&results.tables), engine(&full.tables));
        let is_long = |it: &dyn GameState| full.tables.probe(it).unwrap().plies_to_end > Some(20);
        let (mut won, mut converted) = (0, 0);
        for mut state in won_positions(game, 4, &full.tables)
            .filter(|it| is_long(&**it))
            .take(30)
        {
            let winner = state.turn().first();
            if wins_in_time(&mut *state, &full.tables, winner, &mut HashMap::new()) {
                while state.outcome().is_none() {
                    let is_winner = state.turn().first() == winner;
                    let report = match is_winner {
                        true => search(&mut attacker, &*state, 500_000),
                        false => search(&mut defender, &*state, 1_000),
                    };
                    state.play(report.best_move().unwrap());
                }
                won += 1;
                converted += usize::from(state.outcome().unwrap().winner() == Some(winner));
            }
        }
        println!("{game}: converted {converted} of {won} wins that take over 20 plies");
        assert!(100 * converted >= 90 * won);
    }
}
