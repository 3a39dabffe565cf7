//! What every game in the catalog has to satisfy, on seeded random games.

use std::collections::{HashMap, HashSet};

use damka_engine::{DrawRules, GameSpec, GameState, catalog};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// No game may last longer, in plies.
const LONGEST_GAME: usize = 10_000;

fn check_position(state: &dyn GameState, keys: &mut HashMap<u64, String>) {
    let fen = state.fen();
    let mut copy = state.spec().start(DrawRules::None);
    copy.set_fen(&fen).unwrap();
    assert_eq!(
        (copy.fen(), copy.key(), copy.turn()),
        (fen.clone(), state.key(), state.turn())
    );
    assert_eq!(copy.legal_moves(), state.legal_moves(), "{fen}");
    assert_eq!(
        *keys.entry(state.key()).or_insert(fen.clone()),
        fen,
        "two positions share a key"
    );

    let mut names = HashSet::new();
    for id in state.legal_moves() {
        let name = state.move_name(id);
        assert_eq!(state.parse_move(&name), Ok(id), "{fen}");
        assert!(state.turn().includes(state.move_detail(id).seat));
        assert!(
            !name.contains(char::is_whitespace) && names.insert(name),
            "{fen}"
        );
    }
}

#[test]
fn random_games_are_finite_and_consistent() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for entry in catalog() {
        assert_eq!(
            entry.spec.to_string().parse::<GameSpec>().as_ref(),
            Ok(&entry.spec)
        );
        let mut keys = HashMap::new();
        for draws in [DrawRules::Federation, DrawRules::Lidraughts].repeat(5) {
            let mut state = entry.spec.start(draws);
            let start = state.fen();
            let outcome = loop {
                check_position(&*state, &mut keys);
                if let Some(outcome) = state.outcome() {
                    break outcome;
                }
                state.play(*state.legal_moves().choose(&mut random).unwrap());
                assert!(state.plies() < LONGEST_GAME, "{}", entry.name);
            };
            assert_eq!(outcome.payoffs.len(), entry.spec.seats());
            assert!(
                outcome
                    .payoffs
                    .iter()
                    .all(|payoff| (0.0..=1.0).contains(payoff))
            );
            assert!((outcome.payoffs.iter().sum::<f64>() - 1.0).abs() < 1e-9);
            while state.undo() {}
            assert_eq!(state.fen(), start);
        }
    }
}

#[test]
fn mangled_text_is_read_or_refused_and_a_refusal_changes_nothing() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let noise: Vec<char> = "WBKSwbk0123456789achlz:,-x=.\"[] +\0é×".chars().collect();
    let mut refusals = 0;
    for entry in catalog() {
        let mut state = entry.spec.start(DrawRules::Federation);
        let samples = [
            state.fen(),
            state.move_name(state.legal_moves()[0]),
            "W:WK10,20:BK5,15:S10=3".into(),
        ];
        for _ in 0..1_500 {
            let mut text: Vec<char> = samples.choose(&mut random).unwrap().chars().collect();
            for _ in 0..random.random_range(1..4) {
                let at = random.random_range(..=text.len());
                let end = (at + random.random_range(..3usize)).min(text.len());
                let length = random.random_range(..3usize);
                text.splice(at..end, noise.choose_multiple(&mut random, length).copied());
            }
            let (text, before) = (String::from_iter(text), state.fen());
            if state.set_fen(&text).is_err() && state.play_text(&text).is_err() {
                assert_eq!(state.fen(), before);
                refusals += 1;
            }
        }
    }
    assert!(refusals > 1_000);
}
