//! Best-first search with many threads, from move to move, and from a file.

use std::collections::HashMap;
use std::time::Duration;

use damka_engine::training::Format;
use damka_engine::{
    Algorithm, Analysis, AnalysisError, Control, DrawRules, Engine, Eval, GameSpec, GameState,
    Limits, Report, Score,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::start;

fn engine(threads: usize) -> Engine {
    let mut engine = Engine::new();
    engine.set_hash(1).unwrap();
    (engine.settings.algorithm, engine.settings.threads) = (Algorithm::BestFirst, threads);
    engine
}

fn search(engine: &mut Engine, state: &dyn GameState, nodes: Option<u64>) -> Report {
    let mut limits = Limits::default();
    limits.nodes = nodes;
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

/// In play, a short search of draughts leaves nearly all to its leaves. An analysis grows a tree.
fn analyse(engine: &mut Engine, state: &dyn GameState, nodes: u64) -> Report {
    let mut limits = Limits::default();
    (limits.nodes, limits.analyse) = (Some(nodes), true);
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

/// The payoff for the side to move, or its result from -1 to 1.
fn minimax(state: &mut dyn GameState, known: &mut HashMap<String, i32>) -> i32 {
    let seat = state.turn().first();
    if let Some(outcome) = state.outcome() {
        let result = (2.0 * outcome.payoffs[seat] - 1.0) as i32;
        return outcome
            .value
            .map_or(result, |it| it * (1 - 2 * seat as i32));
    } else if let Some(&value) = known.get(&state.fen()) {
        return value;
    }
    let values = state.legal_moves().into_iter().map(|id| {
        state.play(id);
        let value = -minimax(state, known);
        state.undo();
        value
    });
    let best = values.max().unwrap();
    known.insert(state.fen(), best);
    best
}

#[test]
fn given_time_it_finds_the_value_of_minimax_with_any_number_of_threads() {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    for (spec, eval) in [
        ("tree:branching=1-4,depth=8,low=-50,seed=3", Eval::Simple),
        ("tictactoe", Eval::Simple),
        ("kayles:n=8", Eval::Simple),
        ("rex:size=3", Eval::Simple),
        ("hex:size=3,swap=true", Eval::Simple),
        ("hex:size=3,swap=true", Eval::Trained),
        ("hex:rows=3,cols=4", Eval::Trained),
    ] {
        let known = &mut HashMap::new();
        for threads in [1, 2, 5] {
            // One engine plays all the games, so each search starts from the graph of those before.
            let mut engine = engine(threads);
            engine.settings.eval = eval;
            for _ in 0..3 {
                let mut state = start(spec);
                while state.outcome().is_none() {
                    let (line, value) = (
                        search(&mut engine, &*state, None).lines.remove(0),
                        minimax(&mut *state, known),
                    );
                    let found = match line.score {
                        Score::Eval(value) => value,
                        proof => proof.value().signum(),
                    };
                    state.play(line.moves[0]);
                    assert_eq!(
                        [found, -minimax(&mut *state, known)],
                        [value; 2],
                        "{spec} {threads} {}",
                        state.fen()
                    );
                    state.undo();
                    state.play(*state.legal_moves().choose(random).unwrap());
                }
            }
        }
    }
}

#[test]
fn a_repetition_is_a_draw_only_on_the_line_that_repeats() {
    // Black is lost, unless the position after its retreat comes for the third time.
    let game: GameSpec = "english".parse().unwrap();
    let mut fresh = game.start(DrawRules::Federation);
    fresh.set_fen("W:WK29,K30,K31:BK1").unwrap();
    let mut repeated = fresh.fork();
    for name in "29-25 1-5 25-29 5-1 29-25 1-5 25-29".split(' ') {
        repeated.play_text(name).unwrap();
    }
    fresh.set_fen(&repeated.fen()).unwrap();
    let mut engine = engine(2);
    for (state, is_drawn) in [
        (&fresh, false),
        (&repeated, true),
        (&fresh, false),
        (&repeated, true),
    ] {
        let line = search(&mut engine, &**state, Some(20_000)).lines.remove(0);
        assert_eq!(line.score == Score::Eval(0), is_drawn, "{line:?}");
        assert!(!is_drawn || state.move_name(line.moves[0]) == "5-1");
    }
}

#[test]
fn the_graph_is_kept_for_the_next_move_and_forgotten_with_the_game() {
    for (spec, nodes) in [("russian", 100_000), ("hex:size=9", 1_000)] {
        let (mut engine, mut state) = (engine(1), start(spec));
        let line = analyse(&mut engine, &*state, nodes).lines.remove(0);
        state.play(line.moves[0]);
        let kept = analyse(&mut engine, &*state, 1);
        engine.new_game();
        let fresh = analyse(&mut engine, &*state, 1);
        assert!(kept.depth >= fresh.depth + 3, "{kept:?} {fresh:?}");
    }
}

#[test]
fn stops_and_new_positions_in_a_full_memory_leave_it_sound() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for spec in [
        "hex:size=7",
        "hex:size=6,swap=true",
        "english",
        "tree:branching=6,depth=14",
    ] {
        let (mut engine, mut state) = (engine(1), start(spec));
        for _ in 0..40 {
            if state.outcome().is_some() {
                state.reset();
            }
            (engine.settings.threads, engine.settings.multi_pv) =
                (random.random_range(1..=4), random.random_range(1..=2));
            let (control, wait) = (
                Control::new(),
                Duration::from_micros(random.random_range(0..8_000)),
            );
            let report = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(wait);
                    control.stop();
                });
                engine.search(&*state, &Limits::default(), &control, &mut |_| {})
            });
            assert!(
                report
                    .lines
                    .iter()
                    .all(|it| state.line_names(&it.moves).len() == it.moves.len())
            );
            let held = engine
                .save_analysis(&*state)
                .map(|it| Analysis::from_bytes(&it).unwrap().hash_mib());
            assert!(
                matches!(held, Ok(1) | Err(AnalysisError::Empty)),
                "{held:?}"
            );
            state.play(*state.legal_moves().choose(random).unwrap());
        }
    }
}

#[test]
fn with_its_memory_full_hex_goes_on_thinking() {
    let report = search(&mut engine(2), &*start("hex:size=8"), Some(4_000));
    assert!(
        report.nodes == 4_000 && report.hash_full > 990 && report.depth >= 9,
        "{report:?}"
    );
}

#[test]
fn a_saved_analysis_has_the_same_lines_and_goes_on() {
    for (spec, moves, nodes) in [
        ("english", "11-15 23-19", 60_000),
        ("hex:size=7", "c2", 500),
    ] {
        let (mut first, mut state) = (engine(1), start(spec));
        first.settings.multi_pv = 3;
        moves.split(' ').for_each(|it| state.play_text(it).unwrap());
        let before = analyse(&mut first, &*state, nodes);
        let bytes = first.save_analysis(&*state).unwrap();
        let analysis = Analysis::from_bytes(&bytes).unwrap();
        assert_eq!(
            (analysis.root().fen(), analysis.nodes()),
            (state.fen(), before.nodes)
        );
        let lines = analysis.lines(&[], 3);
        assert_eq!(
            analysis.lines(&lines[0].moves[..1], 1)[0].moves,
            lines[0].moves[1..]
        );

        let mut second = engine(1);
        second.settings.multi_pv = 3;
        second.resume(analysis).unwrap();
        assert!(second.save_analysis(&*state).unwrap() == bytes);
        assert_eq!(analyse(&mut second, &*state, 1).lines, lines);
        assert!(analyse(&mut second, &*state, 2 * nodes).depth > before.depth);

        second.settings.algorithm = Algorithm::Mcts;
        assert_eq!(
            second.resume(Analysis::from_bytes(&bytes).unwrap()),
            Err(AnalysisError::OtherSearch)
        );
    }
}

const FORMAT: Format = Format {
    magic: *b"DAMKATRE",
    name: "search tree",
    version: 1,
    largest: 1 << 20,
};
const FIXTURES: [&[u8]; 2] = [
    include_bytes!("../data/russian-1.tree"),
    include_bytes!("../data/hex-1.tree"),
];

#[test]
fn trees_of_version_1_open() {
    let seen = FIXTURES.map(|bytes| {
        let analysis = Analysis::from_bytes(bytes).unwrap();
        let line = analysis.lines(&[], 1).remove(0);
        format!(
            "{} {}",
            line.score,
            analysis.root().line_names(&line.moves).join(" ")
        )
    });
    assert_eq!(
        seen,
        [
            "+0.02 f6-g5 g3-h4 b6-a5 h4:f6 g7:c3",
            "-2.20 d4 b5 b6 c5 b4 c4 c6"
        ]
    );
}

#[test]
fn a_damaged_tree_is_refused_and_a_contrived_one_cannot_crash_a_search() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for bytes in FIXTURES {
        let cause = |bytes: &[u8]| Analysis::from_bytes(bytes).unwrap_err().to_string();
        assert_eq!(
            cause(&bytes[..bytes.len() - 1]),
            "it is damaged: its checksum is wrong"
        );
        assert_eq!(cause(&bytes[1..]), "it is not a damka search tree file");
        let (game, contents) = FORMAT.unpack(bytes).unwrap();
        assert!(
            cause(
                &Format {
                    version: 2,
                    ..FORMAT
                }
                .pack(&game, &contents)
            )
            .contains("format version 2")
        );
        assert!(cause(&FORMAT.pack(&game, &contents[..contents.len() - 1])).contains("malformed"));
        let (mut engine, mut refused) = (engine(1), 0);
        for _ in 0..300 {
            let mut contents = contents.clone();
            let at = random.random_range(0..contents.len().min(600));
            contents[at] = *[0, 1, 127, 128, 255, random.random()]
                .choose(random)
                .unwrap();
            let Ok(analysis) = Analysis::from_bytes(&FORMAT.pack(&game, &contents)) else {
                refused += 1;
                continue;
            };
            let state = analysis.root().fork();
            if engine.resume(analysis).is_ok() {
                let line = search(&mut engine, &*state, Some(40)).lines.remove(0);
                assert_eq!(state.line_names(&line.moves).len(), line.moves.len());
            }
        }
        assert!((30..270).contains(&refused), "{refused}");
    }
}
