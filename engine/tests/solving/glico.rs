//! Glico's equilibrium, against published values and a general solver.

use damka_engine::{Control, Engine, GameSpec, Glico, Limits, MatrixError, solve_matrix};

use super::{solved, start};

fn rules(spec: &str) -> Glico {
    *spec.parse::<GameSpec>().unwrap().glico().unwrap()
}

fn assert_near(found: &[f64], expected: &[f64], place: impl std::fmt::Debug) {
    let is_near = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_near, "{place:?}: {found:?} is not {expected:?}");
}

/// They were worked out by another program, with 30 digits.
#[test]
fn values_and_strategies_match_the_reference() {
    for (fen, expected) in [
        ("1,1", [0.0, 0.333333333, 0.333333333, 0.333333333]),
        ("1,2", [0.258055872, 0.304379230, 0.516111745, 0.179509025]),
        ("2,1", [-0.258055872, 0.516111745, 0.304379230, 0.179509025]),
        ("2,2", [0.0, 0.442858838, 0.442858838, 0.114282324]),
        ("3,3", [0.0, 0.387597028, 0.387597028, 0.224805945]),
        ("3,5", [0.420731361, 0.376990803, 0.410419522, 0.212589675]),
        ("1,10", [0.977375912, 0.322777353, 0.440946111, 0.236276536]),
        ("10,10", [0.0, 0.400985804, 0.400985804, 0.198028392]),
        ("40,40", [0.0, 0.400205676, 0.400205676, 0.199588648]),
    ] {
        let mut state = start("glico:steps=40");
        state.set_fen(fen).unwrap();
        let solution = solved(&*state, |_| {});
        let chances = solution.strategy.iter().map(|it| it.1);
        assert_near(
            &Vec::from_iter(solution.expectation.into_iter().chain(chances)),
            &expected,
            fen,
        );
    }
}

#[test]
fn each_state_is_the_solution_of_its_matrix_and_cannot_be_exploited() {
    for climb in [[1, 2, 2], [3, 6, 6], [3, 5, 6]] {
        let game = rules(&format!(
            "glico:steps=20,climb={}-{}-{}",
            climb[0], climb[1], climb[2]
        ));
        let plan = game.optimal_plan();
        let exploited = game.against_best_response(|race| plan.mix(race));
        for race @ [n, m] in game.races() {
            let entry = |own: usize, other: usize| match (other + 3 - own) % 3 {
                0 => plan.value(race),
                1 => plan.value([n.saturating_sub(climb[own]), m]),
                _ => plan.value([n, m.saturating_sub(climb[other])]),
            };
            let found = solve_matrix(
                &[0, 1, 2].map(|own| [0, 1, 2].map(|other| entry(own, other)).to_vec()),
            )
            .unwrap();
            assert_near(
                &[found.value, exploited.value(race)],
                &[plan.value(race); 2],
                (climb, race),
            );
            assert_near(&found.rows, &plan.mix(race), (climb, race));
            assert_near(&found.columns, &plan.mix([m, n]), (climb, race));
        }
    }
}

#[test]
fn far_from_level_the_strategies_are_still_chances() {
    for climb in ["1-2-2", "3-5-6", "1-1-300"] {
        let game = rules(&format!("glico:steps=400,climb={climb}"));
        let plan = game.optimal_plan();
        for mix in game.races().map(|race| plan.mix(race)) {
            assert!(
                mix.iter().all(|&it| it >= 0.0) && (mix.iter().sum::<f64>() - 1.0).abs() < 1e-12,
                "{mix:?}"
            );
        }
        assert_eq!(plan.value([400, 1]) == -1.0, climb != "1-1-300");
    }
}

#[test]
fn the_engine_draws_from_its_strategy_and_repeats_only_with_a_seed() {
    let mut state = start("glico");
    state.set_fen("2,2").unwrap();
    let hands = |seed| {
        let mut engine = Engine::new();
        engine.settings.seed = seed;
        let mut draw = || engine.search(&*state, &Limits::default(), &Control::new(), &mut |_| {});
        Vec::from_iter((0..2_000).map(|_| state.move_name(draw().best_move().unwrap())))
    };
    assert_eq!(hands(Some(1)), hands(Some(1)));
    assert_ne!(hands(None), hands(None));
    // 229 are expected, with a deviation of 14.
    assert!(
        (180..280).contains(
            &hands(Some(1))
                .iter()
                .filter(|&hand| hand == "paper")
                .count()
        )
    );
}

#[test]
fn hands_come_in_either_order_and_ties_draw() {
    let mut state = start("glico:ties=2");
    for (hand, fen) in [
        ("p2:paper", "10,10:p2=paper"),
        ("scissors", "8,10"),
        ("rock", "8,10:p1=rock"),
        ("rock", "8,10:ties=1"),
    ] {
        state.play_text(hand).unwrap();
        assert_eq!((state.fen().as_str(), state.outcome()), (fen, None));
    }
    state.play_text("paper").unwrap();
    state.play_text("paper").unwrap();
    assert_eq!(state.outcome().unwrap().payoffs, [0.5, 0.5]);
}

#[test]
fn a_matrix_may_have_a_saddle_point_but_no_gaps() {
    let found = solve_matrix(&[vec![4.0, 2.0, 7.0], vec![9.0, 1.0, 0.0]]).unwrap();
    assert_near(
        &[&[found.value], &found.rows[..], &found.columns[..]].concat(),
        &[2.0, 1.0, 0.0, 0.0, 1.0, 0.0],
        "",
    );
    assert_eq!(solve_matrix(&[vec![]]), Err(MatrixError::Empty));
    assert_eq!(
        solve_matrix(&[vec![1.0], vec![]]),
        Err(MatrixError::Ragged(2))
    );
    assert_eq!(
        solve_matrix(&[vec![f64::NAN]]),
        Err(MatrixError::NotFinite(1))
    );
}
