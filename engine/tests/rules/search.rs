//! What callers of `Engine` rely on.

use std::collections::HashSet;
use std::time::Duration;

use damka_engine::{
    Clock, Control, DrawRules, Engine, Eval, GameSpec, GameState, HashError, Limits,
    OpeningCriteria, Openings, Parameter, Report, Score, catalog,
};

use crate::{play, state, state_under};

fn limits(set: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    set(&mut limits);
    limits
}

/// An engine that counts material, so that expected values do not depend on what was learned.
fn plain_engine() -> Engine {
    let mut engine = Engine::new();
    engine.settings.eval = Eval::Simple;
    engine
}

fn to_depth(state: &dyn GameState, depth: u32) -> Report {
    plain_engine().search(
        state,
        &limits(|it| it.depth = Some(depth)),
        &Control::new(),
        &mut |_| {},
    )
}

fn best(state: &dyn GameState, report: &Report) -> String {
    state.move_name(report.best_move().unwrap())
}

/// Whether the mover wins within `plies`, or with `!mover_wins` whether it loses within them.
fn is_decided(state: &mut dyn GameState, plies: u32, mover_wins: bool) -> bool {
    if let Some(outcome) = state.outcome() {
        return outcome.payoffs[state.turn().first()] == f64::from(u8::from(mover_wins));
    }
    let mut moves = state.legal_moves().into_iter();
    let decides = |id| {
        state.play(id);
        let decided = is_decided(state, plies - 1, !mover_wins);
        state.undo();
        decided
    };
    plies > 0
        && if mover_wins {
            moves.any(decides)
        } else {
            moves.all(decides)
        }
}

#[test]
fn a_win_is_reported_at_the_length_that_brute_force_finds() {
    let cases = [
        ("international", "W:W27,32,33,38:B16,17,18"),
        ("international", "W:WK46,K47:B25"),
        ("english", "B:W21:BK10,K11"),
        ("russian", "W:WKc1,Kg1:Bb6"),
        ("antidraughts", "W:W33,38:B17"),
        ("russian-giveaway", "W:Wc3:Bb6,f6"),
        ("breakthrough", "W:W17,30:B25,26"),
        ("frisian", "W:WK46,K50:B13"),
        ("turkish", "W:WKa1,Kb1:Bh6"),
    ];
    let mut decided = 0;
    for (game, fen) in cases {
        let mut state = state(game, fen);
        let truth = (1..=7).find_map(|plies| {
            let won = is_decided(&mut *state, plies, true).then_some(Score::Win(plies));
            won.or_else(|| is_decided(&mut *state, plies, false).then_some(Score::Loss(plies)))
        });
        let score = to_depth(&*state, 18).lines[0].score;
        match truth {
            Some(truth) => assert_eq!(score, truth, "{game} {fen}"),
            None => assert!(
                !matches!(score, Score::Win(..=7) | Score::Loss(..=7)),
                "{game} {fen}"
            ),
        }
        decided += usize::from(truth.is_some());
    }
    assert!(decided >= 6, "only {decided} cases are decided");
}

#[test]
fn a_node_limit_is_exact_and_repeats_in_every_game() {
    // Glico has no search.
    for entry in catalog().iter().filter(|it| it.spec.glico().is_none()) {
        let state = entry.spec.start(DrawRules::Federation);
        let mut engine = Engine::new();
        engine.settings.algorithm = damka_engine::Algorithm::AlphaBeta;
        for nodes in [0, 1, 7, 20_000] {
            let mut search = || {
                engine.new_game();
                engine.search(
                    &*state,
                    &limits(|it| it.nodes = Some(nodes)),
                    &Control::new(),
                    &mut |_| {},
                )
            };
            let (first, second) = (search(), search());
            // A small game is searched to its end sooner.
            let is_finished = first.lines[0].score.plies_to_end().is_some()
                || first.depth == damka_engine::MAX_DEPTH;
            let is_large = entry.spec.variant().is_some() || entry.spec.weighted_tree().is_some();
            assert!(
                first.nodes == nodes || (!is_large && is_finished && first.nodes < nodes),
                "{}",
                entry.name
            );
            assert_eq!(
                (first.nodes, &first.lines),
                (second.nodes, &second.lines),
                "{}",
                entry.name
            );
            assert!(first.best_move().is_some());
        }
    }
}

#[test]
fn several_threads_give_a_legal_line_and_keep_near_the_node_limit() {
    let mut state = GameSpec::default().start(DrawRules::Federation);
    let mut engine = Engine::new();
    engine.settings.threads = 4;
    let report = engine.search(
        &*state,
        &limits(|it| it.nodes = Some(200_000)),
        &Control::new(),
        &mut |_| {},
    );
    assert!(
        (200_000..205_000).contains(&report.nodes),
        "{}",
        report.nodes
    );
    for &id in &report.lines[0].moves {
        assert!(state.legal_moves().contains(&id));
        state.play(id);
    }
}

#[test]
fn multi_pv_gives_distinct_moves_best_first_and_root_moves_narrow_the_choice() {
    let state = GameSpec::default().start(DrawRules::Federation);
    let mut engine = Engine::new();
    engine.settings.multi_pv = 20;
    let mut limits = limits(|it| it.depth = Some(7));
    let lines = engine
        .search(&*state, &limits, &Control::new(), &mut |_| {})
        .lines;
    assert_eq!(
        lines
            .iter()
            .map(|line| line.moves[0])
            .collect::<HashSet<_>>()
            .len(),
        9
    );
    assert!(lines.is_sorted_by(
        |a, b| matches!((a.score, b.score), (Score::Eval(a), Score::Eval(b)) if a >= b)
    ));

    limits.root_moves = vec![state.parse_move("35-30").unwrap()];
    let report = engine.search(&*state, &limits, &Control::new(), &mut |_| {});
    assert_eq!(
        (report.lines.len(), best(&*state, &report)),
        (1, "35-30".into())
    );
}

#[test]
fn a_search_that_is_stopped_or_out_of_time_still_avoids_a_plain_blunder() {
    let state = state("international", "W:W32,50:B22,17,16,21");
    let (stopped, running) = (Control::new(), Control::new());
    stopped.stop();
    for (limits, control) in [
        (Limits::default(), &stopped),
        (limits(|it| it.move_time = Some(Duration::ZERO)), &running),
        (limits(|it| it.clock = Some(Clock::default())), &running),
    ] {
        let report = plain_engine().search(&*state, &limits, control, &mut |_| {});
        assert!(!["32-27", "32-28"].contains(&best(&*state, &report).as_str()));
    }
}

#[test]
fn the_clock_waits_for_the_ponder_hit() {
    let state = GameSpec::default().start(DrawRules::Federation);
    let control = Control::pondering();
    let limits = limits(|it| it.clock = Some(Clock::default()));
    let report = Engine::new().search(&*state, &limits, &control, &mut |report| {
        if report.depth == 12 {
            control.ponder_hit();
        }
    });
    assert_eq!(report.depth, 12);
}

#[test]
fn search_knows_the_draw_rules() {
    let fen = "W:WK47,K48,K49,K50:BK3,6";
    let ending = "W:WK47,K48:BK4";
    assert_eq!(
        to_depth(&*state("international", ending), 11).lines[0].score,
        Score::Eval(0)
    );
    let without_rules = to_depth(&*state_under(DrawRules::None, "international", ending), 11);
    assert!(matches!(without_rules.lines[0].score, Score::Eval(200..)));

    // The side that is behind steps back into a position that has occurred twice.
    let mut state = state("international", fen);
    play(&mut *state, "47-42 3-9 42-47 9-3 47-42 3-9 42-47");
    let report = to_depth(&*state, 6);
    assert_eq!(
        (best(&*state, &report), report.lines[0].score),
        ("9-3".into(), Score::Eval(0))
    );
}

#[test]
fn at_and_past_a_draw_the_move_still_keeps_the_king() {
    let mut state = state("international", "W:WK46,K49:BK3");
    for _ in 0..30 {
        state.play(to_depth(&*state, 4).best_move().unwrap());
        assert_eq!(state.fen().matches('K').count(), 3);
    }
}

#[test]
fn a_finished_game_has_no_line() {
    assert_eq!(to_depth(&*state("international", "W:W:B1"), 5).lines, []);
}

#[test]
fn an_impossible_hash_size_is_an_error() {
    let largest = Engine::new().set_hash(damka_engine::MAX_HASH_MIB);
    assert!(matches!(largest, Err(HashError::Allocation { .. })));
    assert_eq!(Engine::new().set_hash(0), Err(HashError::Range(0)));
    assert_eq!(
        Engine::new().set_hash(usize::MAX),
        Err(HashError::Range(usize::MAX))
    );
}

#[test]
fn openings_are_distinct_repeatable_and_meet_their_criteria() {
    let start = "russian"
        .parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::Federation);
    for mut criteria in [
        OpeningCriteria::balanced(),
        OpeningCriteria::unbalanced(start.spec()),
    ] {
        criteria.nodes = 1_000;
        let suite = |seed| {
            Openings::new(&*start, criteria.clone(), seed)
                .take(15)
                .collect::<Vec<_>>()
        };
        let fens = |seed| {
            suite(seed)
                .iter()
                .map(|opening| opening.state.fen())
                .collect::<Vec<_>>()
        };
        assert_eq!(fens(1), fens(1));
        assert_ne!(fens(1), fens(2));
        assert_eq!(HashSet::<String>::from_iter(fens(1)).len(), 15);
        for opening in suite(1) {
            let mut replayed = start.fork();
            play(&mut *replayed, &opening.moves.join(" "));
            assert_eq!(replayed.fen(), opening.state.fen());
            assert!(criteria.plies.contains(&opening.moves.len()));
            assert!(criteria.imbalance.contains(&opening.score.unsigned_abs()));
        }
    }
}

#[test]
fn the_supply_of_openings_ends() {
    let mut criteria = OpeningCriteria::balanced();
    (criteria.plies, criteria.imbalance, criteria.nodes) = (1..=1, 0..=1_000, 100);
    let start = GameSpec::default().start(DrawRules::Federation);
    assert_eq!(Openings::new(&*start, criteria, 0).count(), 9);
}

#[test]
fn every_parameter_has_an_effect_and_is_safe_at_both_ends() {
    use Parameter::{MovesAhead, TimeByChange, TimeByFall, TimeByNodes, TimeShare};
    let state = state("international", "W:W31-49,K50:BK1,2-20");
    let of_the_clock = [MovesAhead, TimeShare, TimeByChange, TimeByFall, TimeByNodes];
    for &parameter in Parameter::ALL {
        let (least, most) = parameter.range().into_inner();
        let [low, high] = [least, most].map(|value| {
            let (mut engine, mut counts) = (Engine::new(), Vec::new());
            engine.settings.parameters.insert(parameter, value);
            assert_eq!(
                engine.settings.parameter_for(state.spec(), parameter),
                value
            );
            let limits = limits(|it| it.nodes = Some(100_000));
            engine.search(&*state, &limits, &Control::new(), &mut |it| {
                counts.push(it.nodes)
            });
            counts
        });
        assert_eq!(
            low == high,
            of_the_clock.contains(&parameter),
            "{parameter:?}"
        );
    }
}
