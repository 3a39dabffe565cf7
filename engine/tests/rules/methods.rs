//! Chernov's methods and `bestfirst` at draughts.

use std::collections::HashSet;

use damka_engine::{
    Algorithm, Control, DrawRules, Engine, Eval, GameSpec, GameState, Label, Limits, Report, Score,
    Style, catalog,
};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::{play, state};

const GROWING: [Algorithm; 4] = [
    Algorithm::Method1,
    Algorithm::Method2,
    Algorithm::Fast,
    Algorithm::BestFirst,
];

pub fn engine(algorithm: Algorithm) -> Engine {
    let mut engine = Engine::new();
    engine.set_hash(4).unwrap();
    engine.settings.algorithm = algorithm;
    engine
}

pub fn every_exact_method() -> Vec<Engine> {
    let labelled = Label::ALL.iter().map(|&label| {
        let mut engine = engine(Algorithm::Method2);
        engine.settings.chernov.label = label;
        engine
    });
    let others = [Algorithm::Method1, Algorithm::BestFirst].map(engine);
    labelled.chain(others).collect()
}

pub fn search(engine: &mut Engine, state: &dyn GameState, set: impl Fn(&mut Limits)) -> Report {
    let mut limits = Limits::default();
    set(&mut limits);
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

#[test]
fn the_papers_game_is_legal_and_ends_with_five_black_men() {
    let moves = "a3-b4 f6-g5 b4-a5 g5-h4 b2-a3 e7-f6 c3-b4 d6-e5 c1-b2 f6-g5 d2-c3 g7-f6 \
        c3-d4 e5:c3 b2:d4 f8-g7 d4-c5 b6:d4 e3:c5 g5-f4 g3:e5 f6:d4:b6 f2-g3 h4:f2 e1:g3 h6-g5 \
        g3-h4 g5-f4 a1-b2 g7-f6 b2-c3 h8-g7 g1-f2 f4-g3 h2:f4 b6-c5 b4:d6 c7:e5:g3:e1:b4 \
        a3:c5 b8-c7 h4-g5 f6:h4 a5-b6 c7:a5 c5-d6 a5-b4 d6-c7 d8:b6";
    // Counted with pydraughts 0.6.7.
    let choices = "778766887868612871161161255657585816112741312721";
    let mut game = "russian"
        .parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::Federation);
    let mut counted = String::new();
    for text in moves.split_whitespace() {
        counted += &game.legal_moves().len().to_string();
        play(&mut *game, text);
    }
    assert_eq!(counted, choices);
    assert_eq!(game.outcome().unwrap().winner(), Some(1));
    // The man that was crowned on e1 was taken on b4.
    assert_eq!(game.fen(), state("russian", "W:W:Ba7,b4,b6,g7,h4").fen());
}

/// Plies to the end with best play: positive if the mover wins. Every line has to end.
fn solve(state: &mut dyn GameState) -> i32 {
    const FAR: i32 = 1_000;
    if let Some(outcome) = state.outcome() {
        let wins = outcome.winner() == Some(state.turn().first());
        return if wins { FAR } else { -FAR };
    }
    let mut best = -FAR;
    for id in state.legal_moves() {
        state.play(id);
        let value = -solve(state);
        state.undo();
        best = best.max(value - value.signum());
    }
    best
}

#[test]
fn with_budget_enough_every_method_finds_the_shortest_win_and_the_longest_loss() {
    for fen in [
        "W:W17,24:B33,8",
        "B:W12,29:B38,22",
        "W:W19,23:B9,35",
        "B:W21,18:B27,32",
        "W:W22:B7,8,28",
    ] {
        let mut state = state("breakthrough", fen);
        let expected = match solve(&mut *state) {
            value @ 1.. => Score::Win(1_000 - value.unsigned_abs()),
            value => Score::Loss(1_000 - value.unsigned_abs()),
        };
        for mut engine in every_exact_method() {
            // How large a tree grows before it is complete depends on the weights.
            engine.set_hash(64).unwrap();
            let line = search(&mut engine, &*state, |_| {}).lines.remove(0);
            assert_eq!(line.score, expected, "{fen} {:?}", engine.settings);
        }
        // Its leaves' searches have to find the shorter win, long before the tree is complete.
        let mut best_first = engine(Algorithm::BestFirst);
        let report = search(&mut best_first, &*state, |it| it.depth = Some(30));
        assert_eq!(report.lines[0].score, expected, "{fen}");
    }
}

#[test]
fn every_method_keeps_its_limits_and_gives_legal_lines_in_every_game() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut engines = Vec::from_iter(GROWING.into_iter().chain([Algorithm::Mcts]).map(engine));
    // Glico draws one hand, and has no lines.
    for entry in catalog().iter().filter(|it| it.spec.glico().is_none()) {
        let mut state = entry.spec.start(DrawRules::Federation);
        while state.outcome().is_none() {
            let legal = state.legal_moves();
            for engine in engines.iter_mut().filter(|_| state.plies() % 16 == 0) {
                engine.settings.multi_pv = 3;
                let nodes = *[0, 30, 4_000].choose(&mut random).unwrap();
                let allowed = Vec::from_iter(legal.choose_multiple(&mut random, 4).copied());
                let report = search(engine, &*state, |limits| {
                    (limits.nodes, limits.root_moves) = (Some(nodes), allowed.clone());
                });
                assert!(report.nodes <= nodes.max(legal.len() as u64));
                let firsts: HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
                assert_eq!(firsts.len(), allowed.len().min(3));
                assert!(firsts.iter().all(|id| allowed.contains(id)));
                for line in report.lines {
                    let mut end = state.fork();
                    line.moves.iter().for_each(|&id| end.play(id));
                }
            }
            state.play(*legal.choose(&mut random).unwrap());
        }
    }
}

#[test]
fn every_method_reports_and_ends_when_stopped_or_when_its_arena_is_full() {
    let start = GameSpec::default().start(DrawRules::Federation);
    for algorithm in GROWING {
        let mut engine = engine(algorithm);
        let (control, mut reports) = (Control::new(), 0);
        let stopped = engine.search(&*start, &Limits::default(), &control, &mut |_| {
            reports += 1;
            control.stop();
        });
        assert!(reports > 0 && stopped.nodes < 5_000 && stopped.best_move().is_some());
        if matches!(algorithm, Algorithm::Method1 | Algorithm::Method2) {
            let full = search(&mut engine, &*start, |_| {});
            assert!((40_000..(4 << 20) / 32).contains(&full.nodes), "{full:?}");
        }
    }
}

#[test]
fn every_method_ends_soon_if_it_is_stopped_or_out_of_time_from_the_start() {
    let mut state = crate::state("russian", "B:WKc5,Kf8:BKh2,h6");
    for _ in 0..12 {
        for &algorithm in Algorithm::ALL {
            let (stopped, mut limits) = (Control::new(), Limits::default());
            stopped.stop();
            let first = engine(algorithm).search(&*state, &limits, &stopped, &mut |_| {});
            limits.move_time = Some(std::time::Duration::ZERO);
            let second = engine(algorithm).search(&*state, &limits, &Control::new(), &mut |_| {});
            for report in [first, second] {
                assert!(
                    report.best_move().is_some() && report.nodes < 5_000,
                    "{algorithm}"
                );
            }
        }
        state.play(state.legal_moves()[0]);
        if state.outcome().is_some() {
            break;
        }
    }
}

#[test]
fn method_1_builds_the_levels_of_perft_and_the_fast_mode_only_those_after_a_capture() {
    let start = "russian"
        .parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::Federation);
    let arcs = |algorithm| search(&mut engine(algorithm), &*start, |it| it.depth = Some(5)).nodes;
    assert_eq!(arcs(Algorithm::Method1), 7 + 49 + 302 + 1_469 + 7_482);

    fn count(state: &mut dyn GameState, captured: bool) -> u64 {
        if state.plies() == 5 || (state.plies() >= 2 && !captured) {
            return 0;
        }
        let mut arcs = 0;
        for id in state.legal_moves() {
            let captures = !state.move_detail(id).victims.is_empty();
            state.play(id);
            arcs += 1 + count(state, captured || captures);
            state.undo();
        }
        arcs
    }
    let mut sharp = state("russian", "W:Wa3,c3,e3,g3,d2,f2:Bb6,d6,a5,g5,e7,g7");
    let report = search(&mut engine(Algorithm::Fast), &*sharp, |it| {
        it.depth = Some(5)
    });
    assert_eq!((report.depth, report.nodes), (5, count(&mut *sharp, false)));
    assert_eq!(arcs(Algorithm::Fast), 7 + 49);
}

#[test]
fn every_method_takes_a_repetition_for_a_draw() {
    let mut state = state("english", "W:WK29,K30,K31:BK4");
    play(&mut *state, "29-25 4-8 25-29 8-4 29-25 4-8 25-29");
    for algorithm in GROWING {
        let report = search(&mut engine(algorithm), &*state, |it| it.nodes = Some(2_000));
        assert_eq!(report.lines[0].score, Score::Eval(0), "{algorithm}");
    }
}

#[test]
fn every_style_prefers_a_man_more_works_with_every_search_and_is_its_own() {
    let ahead = state("russian", "W:Wa1,c1,e1,c3,g3,h4:Bb8,d8,f8,b6,a7");
    let mut scores = Vec::new();
    for &style in &Style::ALL[1..] {
        let mut signature = String::new();
        for algorithm in GROWING.into_iter().chain([Algorithm::AlphaBeta]) {
            let mut engine = engine(algorithm);
            (engine.settings.style, engine.settings.seed) = (style, Some(2));
            let report = search(&mut engine, &*ahead, |it| it.depth = Some(2));
            let score = report.lines[0].score;
            assert!(matches!(score, Score::Eval(50..)), "{style} {report:?}");
            signature += &format!("{score:?}");
        }
        scores.push(signature);
    }
    // The random style repeats one of the five.
    assert_eq!(scores[5], scores[2]);
    assert_eq!(HashSet::<String>::from_iter(scores).len(), 5);
}

#[test]
fn best_first_search_finds_a_combination_that_starts_with_a_sacrifice() {
    // The coup royal: White gives four men, and takes five.
    let state = state(
        "international",
        "W:W25,27,28,30,32,33,34,35,37,38,40,45:B12,13,14,16,18,19,21,23,24,26,3,6",
    );
    let mut engines = [Algorithm::AlphaBeta, Algorithm::BestFirst].map(engine);
    for engine in &mut engines {
        engine.settings.eval = Eval::Simple;
        let report = search(engine, &*state, |it| it.nodes = Some(50_000));
        assert_eq!(state.move_name(report.best_move().unwrap()), "27-22");
    }
}
