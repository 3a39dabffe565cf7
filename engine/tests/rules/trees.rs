//! The weighted-tree game, and what Chernov's paper shows on it.

use damka_engine::{Algorithm, DrawRules, GameSpec, GameState, Label, Score, SpecError};

use crate::methods::{engine, every_exact_method, search};

fn read(text: &str) -> Result<GameSpec, SpecError> {
    GameSpec::parse_with("tree:file=a,b.tree", &|path| {
        assert_eq!(path.to_str(), Some("a,b.tree"));
        Ok(text.into())
    })
}

/// Arcs are separated by semicolons.
fn tree(arcs: &str) -> Box<dyn GameState> {
    let spec = read(&arcs.replace(';', "\n")).unwrap();
    spec.start(DrawRules::None)
}

/// The move and the payoff that a search of so many arcs expects.
fn decide(state: &dyn GameState, algorithm: Algorithm, arcs: u64) -> (String, i32) {
    let report = search(&mut engine(algorithm), state, |it| it.nodes = Some(arcs));
    assert!(report.nodes <= arcs);
    let Score::Eval(value) = report.lines[0].score else {
        panic!("{report:?}");
    };
    (state.move_name(report.best_move().unwrap()), value)
}

/// Seat 0's payoff when both sides decide like that.
fn play_out(state: &dyn GameState, algorithm: Algorithm, arcs: u64) -> i32 {
    let mut state = state.fork();
    while state.outcome().is_none() {
        let (name, _) = decide(&*state, algorithm, arcs);
        state.play_text(&name).unwrap();
    }
    state.outcome().unwrap().value.unwrap()
}

/// The mover's payoff by plain minimax, after each move.
fn true_values(state: &mut dyn GameState) -> Vec<i32> {
    let sign = [1, -1][state.turn().first()];
    let moves = state.legal_moves();
    let value_of = |id| {
        state.play(id);
        let value = match state.outcome() {
            Some(outcome) => sign * outcome.value.unwrap(),
            None => -true_values(state).into_iter().max().unwrap(),
        };
        state.undo();
        value
    };
    moves.into_iter().map(value_of).collect()
}

#[test]
fn section_3_with_nine_arcs_method_2_finds_4_while_method_1_expects_2_and_gets_1() {
    let state = tree(
        "r a 0; r b -1; r c 5; a a1 -2; a a2 -3; b b1 0; b b2 1; c c1 4; c c2 2;\
         a1 a11 -1; a2 a21 0; b1 b11 0; b2 b21 0; c1 c11 1; c1 c12 3; c2 c21 2; c2 c22 0",
    );
    assert_eq!(true_values(&mut *state.fork()), [1, -2, 4]);
    assert_eq!(decide(&*state, Algorithm::Method1, 9), ("a".into(), 2));
    assert_eq!(play_out(&*state, Algorithm::Method1, 9), 1);
    assert_eq!(decide(&*state, Algorithm::Method2, 9), ("c".into(), 4));
}

#[test]
fn theorem_2_1_the_estimate_of_method_1_can_be_wrong_by_any_amount() {
    for trap in [10, 100, 7_000] {
        let mut state = tree(&format!(
            "r a 3; r b 1; a a1 1; b b1 1; a1 a11 -{trap}; b1 b11 0"
        ));
        assert_eq!(decide(&*state, Algorithm::Method1, 4), ("a".into(), 2));
        state.play_text("a").unwrap();
        let (_, opponents_value) = decide(&*state, Algorithm::Method1, 4);
        assert_eq!(2 - -opponents_value, trap);
    }
}

#[test]
fn method_2_picks_a_move_because_it_has_not_examined_it_and_the_repair_does_not() {
    let state = tree("r a 9; r b 5; a a1 2; a a2 6; b b1 9; b b2 8");
    assert_eq!(true_values(&mut *state.fork()), [3, -4]);
    assert_eq!(decide(&*state, Algorithm::Method2, 4), ("b".into(), 5));
    assert_eq!(decide(&*state, Algorithm::BestFirst, 4), ("a".into(), 3));
}

#[test]
fn the_cut_rule_plays_a_deep_arc_unless_it_scores_too_little() {
    let state = tree("r a 9; r b 5; a a1 2; a a2 6; b b1 9; b b2 8");
    for (cut_value, expected) in [(3, "a"), (4, "b")] {
        let mut engine = engine(Algorithm::Method2);
        engine.settings.chernov.cut_depth = 2;
        engine.settings.chernov.cut_value = cut_value;
        let report = search(&mut engine, &*state, |it| it.nodes = Some(4));
        assert_eq!(state.move_name(report.best_move().unwrap()), expected);
    }
}

#[test]
fn each_label_branches_the_node_that_its_formula_prefers() {
    // With weights from 0 to 120, nu is 60, 80 and 90 for one, two and three arcs. Delta is 0 for
    // one arc with one reply, -20 for one with two, 28 for two with one each, and -45 for one with
    // seven. So the sums are 50, 45, 20 and -70; mu is -40, -15, -40 and -130; and gamma is
    // below 22, then 45, 65 and -50.
    let mut arcs = "r sum 50; r mu 45; r gamma 20; r abs -70".to_owned();
    for (node, replies) in [
        ("sum", &[1, 1, 1][..]),
        ("mu", &[1]),
        ("gamma", &[7]),
        ("abs", &[2]),
    ] {
        for (arc, &count) in replies.iter().enumerate() {
            arcs += &format!("; {node} {node}{arc} 0");
            arcs.extend((0..count).map(|it| format!("; {node}{arc} {node}{arc}-{it} 0")));
        }
    }
    let state = tree(&arcs);
    for &label in Label::ALL {
        let mut engine = engine(Algorithm::Method2);
        let settings = &mut engine.settings.chernov;
        (settings.label, settings.sigma_low, settings.sigma_high) = (label, Some(0), Some(120));
        search(&mut engine, &*state, |it| it.nodes = Some(7));
        let nodes = Vec::from_iter(engine.tree().unwrap().walk());
        let parent_of = |number| nodes.iter().find(|it| it.number == number)?.parent;
        let (branched, _) = parent_of(5).unwrap();
        let (_, arc) = parent_of(branched).unwrap();
        assert_eq!(state.move_name(arc), label.name());
    }
}

#[test]
fn with_budget_enough_every_method_equals_minimax() {
    for shape in [
        "branching=3,depth=5",
        "branching=1-4,depth=8,low=-50",
        "branching=2,depth=10,high=3",
    ] {
        for seed in 0..8 {
            let spec: GameSpec = format!("tree:{shape},seed={seed}").parse().unwrap();
            let mut state = spec.start(DrawRules::None);
            let (values, moves) = (true_values(&mut *state), state.legal_moves());
            let best = *values.iter().max().unwrap();
            for mut engine in every_exact_method() {
                let line = search(&mut engine, &*state, |_| {}).lines.remove(0);
                let chosen = moves.iter().position(|&id| id == line.moves[0]).unwrap();
                assert_eq!(
                    (line.score, values[chosen]),
                    (Score::Eval(best), best),
                    "{spec} {:?}",
                    engine.settings
                );
            }
        }
    }
}

#[test]
fn a_file_may_have_comments_blank_lines_and_any_line_end() {
    for text in [
        "\u{feff}# a tree\r\n\r\nr\ta  +1 # good\r\nr b -2\r\na c 3",
        "r a 1\rr b -2\ra c 3\r",
    ] {
        let mut state = read(text).unwrap().start(DrawRules::None);
        assert_eq!(true_values(&mut *state), [-2, -2]);
        state.set_fen("c").unwrap();
        assert_eq!(state.outcome().unwrap().payoffs, [0.0, 1.0]);
    }
}

#[test]
fn a_malformed_file_or_spec_is_refused_with_its_place_and_cause() {
    let chain = String::from_iter((0..101).map(|it| format!("{it} {} 0\n", it + 1)));
    for (text, message) in [
        ("# nothing", "a,b.tree: it has no arcs"),
        (
            "r a 1\nr b",
            "line 2: expected 'PARENT CHILD WEIGHT' at 'r b'",
        ),
        ("r a 0.5", "line 1: a weight is a whole number"),
        ("r a 1\na r 1", "line 2: an arc leads back to the root 'r'"),
        ("r a 1\n\nr a 2", "line 3: line 1 already has an arc to 'a'"),
        ("r a 1\nb c 1\nc b 1", "line 3: 'b' cannot be reached"),
        ("r a 7000\na b -7000", "line 2: 'b' has a path sum beyond"),
        (&chain, "line 101: '101' is more than 100 arcs deep"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    for (spec, message) in [
        ("tree:file=a.tree", "no file can be named here"),
        ("tree:branching=5-2", "branching takes a number"),
        ("tree:depth=0", "depth takes a whole number from 1 to 100"),
        ("tree:low=5,high=4", "low=5 is above high=4"),
        ("tree:high=2000", "could sum to 10000"),
        ("tree:branching=9,depth=40", "below 2^128"),
        ("tree:width=3", "tree has no parameter 'width'"),
    ] {
        let error = spec.parse::<GameSpec>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
