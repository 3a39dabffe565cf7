//! Every shortcut, against a search that knows nothing but the rules.

use std::collections::HashMap;

use damka_engine::{
    Algorithm, Control, Engine, GameState, Limits, MoveId, Score, SolveMethod, Wdl,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::instances::{self, Instance};
use crate::{solved, start, start_with};

#[derive(Clone, Copy)]
pub struct Truth {
    /// For the mover: the payoff, or 1, 0 or -1.
    pub payoff: i32,
    nimber: u32,
}

pub fn truth(state: &mut dyn GameState, known: &mut HashMap<String, Truth>) -> Truth {
    if let Some(outcome) = state.outcome() {
        let for_first = outcome
            .value
            .unwrap_or((2.0 * outcome.payoffs[0] - 1.0) as i32);
        let payoff = if state.turn().first() == 0 {
            for_first
        } else {
            -for_first
        };
        return Truth { payoff, nimber: 0 };
    } else if let Some(&truth) = known.get(&state.fen()) {
        return truth;
    }
    let options = options(state, known);
    let truth = Truth {
        payoff: options.iter().map(|(_, next)| -next.payoff).max().unwrap(),
        nimber: (0..)
            .find(|&it| options.iter().all(|(_, next)| next.nimber != it))
            .unwrap(),
    };
    known.insert(state.fen(), truth);
    truth
}

fn options(state: &mut dyn GameState, known: &mut HashMap<String, Truth>) -> Vec<(MoveId, Truth)> {
    let moves = state.legal_moves();
    let mut option = |id| {
        state.play(id);
        let next = truth(state, known);
        state.undo();
        (id, next)
    };
    moves.into_iter().map(&mut option).collect()
}

/// Plays at random until few moves are left, and takes back the one that ends the game.
fn thin_out(state: &mut dyn GameState, most_moves: usize, random: &mut ChaCha8Rng) -> bool {
    let is_large = |state: &dyn GameState| {
        state.legal_moves().len() > most_moves
            || state.legal_moves().len() == 2 && state.spec().name() == "builder-painter"
    };
    while is_large(state) {
        let goes_on = |&id: &MoveId| {
            let mut next = state.fork();
            next.play(id);
            next.outcome().is_none()
        };
        let moves = Vec::from_iter(state.legal_moves().into_iter().filter(goes_on));
        match moves.choose(random) {
            Some(&id) => state.play(id),
            None => return false,
        }
    }
    true
}

fn check_solvers(state: &mut dyn GameState, known: &mut HashMap<String, Truth>, place: &str) {
    let (truth, options) = (truth(state, known), options(state, known));
    let keeps = |id: MoveId| {
        options
            .iter()
            .any(|it| it.0 == id && -it.1.payoff == truth.payoff)
    };
    let winning = Vec::from_iter(options.iter().filter(|it| it.1.payoff < 0).map(|it| it.0));
    let expected = [Wdl::Loss, Wdl::Draw, Wdl::Win][(truth.payoff.signum() + 1) as usize];
    for &method in SolveMethod::ALL {
        let found = solved(state, |it| {
            (it.method, it.all_moves, it.memory_mib) = (method, true, 64)
        });
        let place = format!("{place}\n{method}: {found:?}");
        assert_eq!(
            (found.result, found.winning_moves.as_ref()),
            (Some(expected), Some(&winning)),
            "{place}"
        );
        assert!(found.best_move.is_none_or(keeps), "{place}");
        assert!(
            found.best_move.is_some() || options.is_empty() || expected == Wdl::Loss,
            "{place}"
        );
        assert!(found.nimber.is_none_or(|it| it == truth.nimber), "{place}");
        if state.spec().weighted_tree().is_some() {
            assert_eq!(found.value, Some(truth.payoff), "{place}");
        }
    }
}

/// A wrong forcing move would make a search announce a wrong result.
fn check_searches(
    state: &mut dyn GameState,
    known: &mut HashMap<String, Truth>,
    place: &str,
) -> usize {
    let (truth, options, mut announced) = (truth(state, known), options(state, known), 0);
    let mut limits = Limits::default();
    limits.nodes = Some(3_000);
    for &algorithm in Algorithm::ALL.iter().filter(|_| !options.is_empty()) {
        let mut engine = Engine::new();
        engine.settings.algorithm = algorithm;
        let line = engine
            .search(state, &limits, &Control::new(), &mut |_| {})
            .lines
            .remove(0);
        let claim = match line.score {
            Score::Win(_) | Score::Table(1..) => 1,
            Score::Loss(_) | Score::Table(_) => -1,
            _ => continue,
        };
        let chosen = options.iter().find(|it| it.0 == line.moves[0]).unwrap().1;
        // The fast mode leaves moves out on purpose.
        if algorithm != Algorithm::Fast {
            assert_eq!(
                [truth.payoff, -chosen.payoff],
                [claim; 2],
                "{place}\n{algorithm}: {line:?}"
            );
            announced += 1;
        }
    }
    announced
}

fn check(instance: impl Fn(&mut ChaCha8Rng) -> Instance, count: usize, most_moves: usize) {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    let (mut wins, mut others, mut announced) = (0, 0, 0);
    for _ in 0..count {
        let (spec, file) = instance(random);
        let (mut state, known) = (start_with(&spec, &file), &mut HashMap::new());
        let mut goes_on = thin_out(&mut *state, most_moves, random);
        while goes_on {
            let place = format!("{spec} at {}\n{file}", state.fen());
            check_solvers(&mut *state, known, &place);
            announced += check_searches(&mut *state, known, &place);
            *(if truth(&mut *state, known).payoff > 0 {
                &mut wins
            } else {
                &mut others
            }) += 1;
            goes_on = state.outcome().is_none() && random.random_bool(0.7);
            state
                .legal_moves()
                .choose(random)
                .into_iter()
                .for_each(|&id| state.play(id));
        }
    }
    assert!(wins.min(others) > count / 4, "{wins} won, and {others} not");
    assert!(announced > count || instance(random).0.starts_with("tree"));
}

#[test]
fn hex_and_rex() {
    check(instances::connection, 150, 9);
}

#[test]
fn switching_games() {
    check(instances::switching, 150, 9);
}

#[test]
fn positional_games() {
    check(instances::positional, 150, 9);
}

#[test]
fn builder_and_painter() {
    check(instances::builder_painter, 40, 6);
}

#[test]
fn impartial_games_and_sums() {
    check(instances::impartial, 150, 100);
}

#[test]
fn formulas() {
    check(instances::formula, 150, 2);
}

#[test]
fn machines() {
    check(|random| instances::machine(random, 6), 150, 100);
}

#[test]
fn weighted_trees() {
    check(instances::tree, 30, 4);
}

/// Brute force reaches too few empty cells for long connections and sequences of threats to matter.
#[test]
fn theory_agrees_with_plain_alpha_beta_on_emptier_boards() {
    let random = &mut ChaCha8Rng::seed_from_u64(8);
    let games = [
        "hex:size=5",
        "hex:size=6",
        "hex:rows=4,cols=5",
        "bridgit",
        "tictactoe:side=3,dims=3",
        "tictactoe:side=5,rules=maker-breaker",
        "clique:n=7,k=4",
    ];
    for spec in games.repeat(15) {
        let mut state = start(spec);
        if thin_out(&mut *state, 13, random) {
            let [theory, plain] = [SolveMethod::Auto, SolveMethod::AlphaBeta].map(|method| {
                let found = solved(&*state, |it| (it.method, it.all_moves) = (method, true));
                (found.result.unwrap(), found.winning_moves.unwrap())
            });
            assert_eq!(theory, plain, "{spec} at {}", state.fen());
        }
    }
}
