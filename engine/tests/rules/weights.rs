//! Weights files, the shipped weights, and playing below full strength.

use std::collections::HashSet;

use damka_engine::{
    Control, DrawRules, Engine, GameState, Limits, MAX_LEVEL, Report, Score, Weights, WeightsError,
    catalog,
};

use crate::state;

const FORMAT_1: &[u8] = include_bytes!("../data/english-1.weights");

fn search(engine: &mut Engine, state: &dyn GameState, nodes: u64) -> Report {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    engine.search(state, &limits, &Control::new(), &mut |_| {})
}

fn value(engine: &mut Engine, state: &dyn GameState, nodes: u64) -> i32 {
    match search(engine, state, nodes).lines[0].score {
        Score::Eval(value) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_variant_ships_weights_that_are_written_as_they_were_read() {
    for variant in damka_engine::draughts::Variant::all() {
        let weights = Weights::shipped(&variant.spec()).unwrap();
        assert_eq!(weights.game(), variant.spec());
        assert_eq!(Weights::from_bytes(&weights.to_bytes()), Ok(weights));
    }
}

#[test]
fn a_man_is_worth_about_100() {
    for (game, level, man_down) in [
        ("international", "W:W31-50:B1-20", "W:W31-42,44-50:B1-20"),
        ("russian", "W:W21-32:B1-12", "W:W21-25,27-32:B1-12"),
        ("english", "B:W21-32:B1-12", "B:W21-32:B1-6,8-12"),
    ] {
        let value = |fen| value(&mut Engine::new(), &*state(game, fen), 20_000);
        let man = value(level) - value(man_down);
        assert!((60..=150).contains(&man), "{game}: {man}");
    }
}

/// The fixture was written, and these values worked out, by another program from the manual.
#[test]
fn weights_of_format_1_give_the_values_that_they_always_gave() {
    let mut engine = Engine::new();
    engine.settings.weights = Some(Weights::from_bytes(FORMAT_1).unwrap());
    for row in include_str!("../data/english-1.tsv").lines() {
        let (fen, expected) = row.split_once('\t').unwrap();
        // With no nodes to spend, the score is the best evaluation after a move.
        let found = value(&mut engine, &*state("english", fen), 0);
        let expected: i32 = expected.parse().unwrap();
        assert!((found - expected).abs() <= 2, "{fen}: {found}");
    }
}

#[test]
fn format_2_holds_the_same_network() {
    let stored = include_bytes!("../data/english-2.weights");
    assert_eq!(
        (stored[8], Weights::from_bytes(stored)),
        (2, Weights::from_bytes(FORMAT_1))
    );
}

#[test]
fn weights_of_format_3_give_the_values_that_the_manual_defines() {
    let weights = Weights::from_bytes(include_bytes!("../data/english-3.weights")).unwrap();
    for row in include_str!("../data/english-3.tsv").lines() {
        let (inputs, expected) = row.split_once('\t').unwrap();
        let inputs = Vec::from_iter(inputs.split(' ').map(|it| it.parse().unwrap()));
        let found = weights.evaluate(&inputs).unwrap();
        assert!(
            (found - expected.parse::<i32>().unwrap()).abs() <= 3,
            "{row}: {found}"
        );
    }
}

#[test]
fn weights_of_an_earlier_format_lose_nothing_when_they_are_written_or_moved() {
    let weights = Weights::from_bytes(FORMAT_1).unwrap();
    let [english, pool, turkish] = ["english", "pool", "turkish"]
        .map(|it| damka_engine::draughts::Variant::named(it).unwrap());
    let moved = Weights::from_bytes(&weights.moved_to(pool).unwrap().to_bytes()).unwrap();
    assert_eq!(weights.moved_to(turkish), None);
    assert_eq!(moved.moved_to(english), Some(weights));
}

#[test]
fn any_damage_to_weights_is_refused() {
    for place in 0..FORMAT_1.len() {
        let mut flipped = FORMAT_1.to_vec();
        flipped[place] ^= 1 << (place % 8);
        for bytes in [&flipped, &FORMAT_1[..place]] {
            let refusal = Weights::from_bytes(bytes);
            assert!(matches!(refusal, Err(WeightsError::Unreadable(_))));
        }
    }
}

#[test]
fn a_change_of_weights_or_game_leaves_no_old_values_behind() {
    let english = state("english", "B:W21-32:B1-12");
    let mut engine = Engine::new();
    engine.settings.weights = Some(Weights::from_bytes(FORMAT_1).unwrap());
    let lines = |engine: &mut Engine, state| search(engine, state, 2_000).lines;
    assert_ne!(
        lines(&mut engine, &*english),
        lines(&mut Engine::new(), &*english)
    );
    let pool = state("pool", "B:W21-32:B1-12");
    assert_eq!(
        lines(&mut engine, &*pool),
        lines(&mut Engine::new(), &*pool)
    );
    engine.settings.weights = None;
    assert_eq!(
        lines(&mut engine, &*english),
        lines(&mut Engine::new(), &*english)
    );
}

fn at_level(level: u8, seed: u64) -> Engine {
    let mut engine = Engine::new();
    (engine.settings.level, engine.settings.seed) = (level, Some(seed));
    engine
}

#[test]
fn a_seed_fixes_the_mistakes_of_a_low_level_and_leaves_full_strength_alone() {
    let start = catalog()[0].spec.start(DrawRules::Federation);
    let choices = |level| -> Vec<_> {
        let choice = |seed| search(&mut at_level(level, seed), &*start, 3_000).best_move();
        (0..12).map(choice).collect()
    };
    assert_eq!(choices(1), choices(1));
    assert!(HashSet::<_>::from_iter(choices(1)).len() > 2);
    assert_eq!(HashSet::<_>::from_iter(choices(MAX_LEVEL)).len(), 1);
}

#[test]
fn even_level_1_does_not_give_two_men_away() {
    // 33-28 loses that man and the one on 38.
    let state = state("international", "W:W33,38,45,46,47,50:B1,2,3,4,17,23");
    for seed in 0..40 {
        let best = search(&mut at_level(1, seed), &*state, 3_000).best_move();
        assert_ne!(state.move_name(best.unwrap()), "33-28");
    }
}

/// Its prior is half the most stones of the mover next to the cell, or to any stone of its chain. Its
/// value is the highest prior less a quarter.
#[test]
fn weights_of_hex_in_format_2_give_the_values_worked_out_by_hand() {
    let weights = Weights::from_bytes(include_bytes!("../data/hex-2.weights")).unwrap();
    let judgement = weights
        .judge(&*crate::state("hex:size=3", "w:c3:a1,b1,c1"))
        .unwrap();
    let expected = [1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.75];
    for (found, expected) in judgement
        .priors
        .iter()
        .chain([&judgement.value])
        .zip(expected)
    {
        assert!((found - expected).abs() < 0.02, "{judgement:?}");
    }
    let refusal = weights.check_game(&"rex".parse().unwrap()).unwrap_err();
    assert!(refusal.to_string().starts_with("the weights are for hex"));
}
