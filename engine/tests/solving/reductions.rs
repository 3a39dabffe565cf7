//! Formulas against their definition, and reductions against the games that they start from.

use std::collections::HashMap;

use damka_engine::{GameSpec, Target, Wdl, reduce};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::brute_force::truth;
use crate::{instances, result, solved, spec_with, start_with};

fn is_true(exists: &[bool], values: &mut Vec<bool>, matrix: &dyn Fn(&[bool]) -> bool) -> bool {
    let Some(&is_existential) = exists.get(values.len()) else {
        return matrix(values);
    };
    let [low, high] = [false, true].map(|value| {
        values.push(value);
        let holds = is_true(exists, values, matrix);
        values.pop();
        holds
    });
    if is_existential {
        low || high
    } else {
        low && high
    }
}

fn first_player_wins(source: &GameSpec, target: Target) -> bool {
    let game = if target == Target::Cnf {
        Target::Qbf
    } else {
        target
    };
    let text = reduce(source, target).unwrap().text;
    result(&*start_with(&format!("{game}:file=r"), &text)) == Wdl::Win
}

#[test]
fn clauses_are_true_exactly_if_their_graph_games_are_won() {
    let (random, mut truths) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..200 {
        let (text, prefix, clauses) = instances::clauses(random, 4);
        let holds = |values: &[bool], literal: i32| {
            values[prefix.iter().position(|it| it.0 == literal.abs()).unwrap()] == (literal > 0)
        };
        let matrix = |values: &[bool]| {
            clauses
                .iter()
                .all(|clause| clause.iter().any(|&it| holds(values, it)))
        };
        let expected = is_true(
            &Vec::from_iter(prefix.iter().map(|it| it.1)),
            &mut Vec::new(),
            &matrix,
        );
        assert_eq!(
            solved(&*start_with("qbf:file=f", &text), |_| {}).truth,
            Some(expected),
            "{text}"
        );
        for &target in Target::ALL {
            assert_eq!(
                first_player_wins(&spec_with("qbf:file=f", &text).unwrap(), target),
                expected,
                "{target}\n{text}"
            );
        }
        truths += usize::from(expected);
    }
    assert!((50..150).contains(&truths), "{truths}");
}

/// A formula in the variables `x0` to `x3`, with its truth table.
fn expression(random: &mut ChaCha8Rng, depth: u32) -> (String, u16) {
    if depth == 0 || random.random_ratio(1, 6) {
        let atoms = [
            ("x0", 0xaaaa),
            ("x1", 0xcccc),
            ("x2", 0xf0f0),
            ("x3", 0xff00),
            ("!x1", 0x3333),
            ("true", 0xffff),
        ];
        let (name, table) = *atoms.choose(random).unwrap();
        return (name.to_owned(), table);
    }
    let [(left, a), (right, b)] = [(); 2].map(|()| expression(random, depth - 1));
    let (connective, table) = *[
        ("&", a & b),
        ("or", a | b),
        ("^", a ^ b),
        ("->", !a | b),
        ("↔", !(a ^ b)),
    ]
    .choose(random)
    .unwrap();
    let (sign, table) = *[("", table), ("~", !table)].choose(random).unwrap();
    (format!("{sign}({left} {connective} {right})"), table)
}

#[test]
fn a_formula_with_any_connectives_keeps_its_truth_as_clauses() {
    let (random, mut truths) = (&mut ChaCha8Rng::seed_from_u64(2), 0);
    for _ in 0..300 {
        let (exists, (matrix, table)) = (random.random::<[bool; 4]>(), expression(random, 4));
        let prefix =
            (0..4).map(|nth| format!("{}\u{a0}x{nth} ", if exists[nth] { "exists" } else { "∀" }));
        let text = format!("{}:\n{matrix}", String::from_iter(prefix));
        let row = |values: &[bool]| (0..4).map(|nth| u16::from(values[nth]) << nth).sum::<u16>();
        let expected = is_true(&exists, &mut Vec::new(), &|values| {
            table >> row(values) & 1 == 1
        });
        let mut state = start_with("qbf:file=f", &text);
        assert_eq!(
            truth(&mut *state, &mut HashMap::new()).payoff > 0,
            expected,
            "{text}"
        );
        assert_eq!(solved(&*state, |_| {}).truth, Some(expected), "{text}");
        assert_eq!(
            first_player_wins(state.spec(), Target::Cnf),
            expected,
            "{text}"
        );
        truths += usize::from(expected);
    }
    assert!((75..225).contains(&truths), "{truths}");
}

#[test]
fn connectives_bind_in_the_usual_order() {
    for (text, expected) in [
        ("1 | 1 & 0", true),
        ("0 -> 0 -> 0", true),
        ("1 | 0 -> 0", false),
        ("!0 & 0", false),
        ("0 -> 1 <-> 0", false),
    ] {
        assert_eq!(
            solved(&*start_with("qbf:file=f", text), |_| {}).truth,
            Some(expected),
            "{text}"
        );
    }
}

#[test]
fn a_machine_accepts_exactly_if_its_formula_is_true() {
    let (random, mut accepted) = (&mut ChaCha8Rng::seed_from_u64(3), 0);
    for _ in 0..60 {
        let (spec, text) = instances::machine(random, 2);
        let mut state = start_with(&spec, &text);
        let accepts = truth(&mut *state, &mut HashMap::new()).payoff > 0;
        assert_eq!(
            first_player_wins(state.spec(), Target::Qbf),
            accepts,
            "{spec}\n{text}"
        );
        accepted += usize::from(accepts);
    }
    assert!((10..50).contains(&accepted), "{accepted}");
}

#[test]
fn the_example_machine_accepts_words_that_begin_with_1_and_have_a_0() {
    for (input, time, accepts) in [
        ("1101", 10, true),
        ("1101", 2, false),
        ("111", 10, false),
        ("01", 10, false),
    ] {
        let state = crate::start(&format!("atm:input={input},time={time}"));
        assert_eq!(
            solved(&*state, |_| {}).truth,
            Some(accepts),
            "{input} in {time}"
        );
    }
}
