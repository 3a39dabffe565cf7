//! With nothing reduced or pruned, the search has to equal plain negamax.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{settings, with_job};
use crate::base::cpu::{Baseline, Cpu};
use crate::game::{DrawRules, Evaluate, MoveId, Play, Tactics, Verdict};
use crate::games::draughts::{Draughts, Family, Variant, family};
use crate::search::TreeMemory;
use crate::search::alphabeta::{Subject, search};
use crate::search::{Limits, Score};

/// Values that follow no pattern, so that a wrong cutoff cannot go unnoticed.
#[derive(Clone)]
struct Noise<G>(G);

impl<G: Tactics> Evaluate<G> for Noise<G> {
    fn evaluate(&mut self, _: impl Cpu, position: &G::Position) -> i32 {
        (self.0.key(position) % 401) as i32 - 200
    }

    fn is_learned(&self) -> bool {
        true
    }
}

const WON: i32 = 1_000_000;

struct Negamax<G: Tactics> {
    game: G,
    /// The keys of the positions before the root.
    history: Vec<u64>,
    /// The keys of the line being searched, from the root on.
    line: Vec<u64>,
}

impl<G: Tactics> Negamax<G> {
    fn successors(&self, position: &G::Position) -> Vec<G::Position> {
        let mut moves = Vec::new();
        self.game.moves(position, &mut moves);
        moves
            .into_iter()
            .map(|mv| self.game.play(position, mv))
            .collect()
    }

    fn finished(&self, position: &G::Position, ply: i32) -> Option<i32> {
        if self.successors(position).is_empty() {
            Some(if self.game.verdict(position) == Verdict::Win {
                WON - ply
            } else {
                ply - WON
            })
        } else {
            (self.game.plies_to_draw(position) == 0).then_some(0)
        }
    }

    fn value(&mut self, position: &G::Position, ply: i32, depth: i32) -> i32 {
        let key = self.game.key(position);
        let times = 1 + self.history.iter().filter(|&&it| it == key).count() as u32;
        let is_last = self
            .game
            .repetition_limit()
            .is_some_and(|most| times >= most);
        if is_last || self.game.cycles_draw() && self.line.contains(&key) {
            return 0;
        }
        if depth == 0 {
            return self.at_horizon(position, ply, true);
        }
        self.finished(position, ply).unwrap_or_else(|| {
            let successors = self.successors(position);
            let depth = if successors.len() == 1 {
                depth
            } else {
                depth - 1
            };
            self.line.push(key);
            let best = successors
                .iter()
                .map(|next| -self.value(next, ply + 1, depth))
                .max();
            self.line.pop();
            best.unwrap()
        })
    }

    fn at_horizon(&self, position: &G::Position, ply: i32, answers_threat: bool) -> i32 {
        let best_move = |answers_threat| {
            let successors = self.successors(position).into_iter();
            successors
                .map(|next| -self.at_horizon(&next, ply + 1, answers_threat))
                .max()
                .unwrap()
        };
        match self.finished(position, ply) {
            Some(value) => value,
            None if self.game.is_forced(position) => best_move(answers_threat),
            None if answers_threat && self.game.is_threatened(position) => best_move(false),
            None => Noise(self.game.clone()).evaluate(Baseline, position),
        }
    }
}

fn as_value(score: Score) -> i32 {
    match score {
        Score::Eval(value) | Score::Table(value) => value,
        Score::Win(plies) => WON - plies as i32,
        Score::Loss(plies) => plies as i32 - WON,
    }
}

/// Compares the value of each of the best lines, and says whether the best is decisive.
fn compare<G: Tactics>(play: &Play<G>, depth: i32, multi_pv: usize) -> bool {
    let game = play.game.clone();
    let mut plain = Negamax {
        history: play.earlier.iter().map(|it| game.key(it)).collect(),
        line: vec![game.key(&play.position)],
        game,
    };
    let successors = plain.successors(&play.position);
    let values: Vec<i32> = successors
        .iter()
        .map(|next| -plain.value(next, 1, depth - 1))
        .collect();
    let mut sorted = values.clone();
    sorted.sort_by_key(|value| -value);

    let limits = Limits {
        depth: Some(depth as u32),
        ..Limits::default()
    };
    let subject = Subject {
        play,
        evaluator: Noise(play.game.clone()),
        prober: None,
    };
    let lines = with_job(
        &limits,
        &settings(false, multi_pv),
        &mut TreeMemory::default(),
        |job| search(&subject, job).lines,
    );
    assert_eq!(lines.len(), multi_pv.min(values.len()));
    for (line, expected) in lines.iter().zip(&sorted) {
        assert_eq!(
            (as_value(line.score), values[line.moves[0].0]),
            (*expected, *expected),
            "{:?}",
            play.position
        );
    }
    sorted[0].abs() > WON / 2
}

fn compare_along_random_games<F: Family>(names: &[&str], depth: i32) {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let mut decisive = 0;
    for name in names {
        for draws in [DrawRules::None, DrawRules::Federation].repeat(2) {
            let mut play = Play::new(Draughts::<F>::new(Variant::named(name).unwrap(), draws));
            while play.outcome().is_none() && play.earlier.len() < 200 {
                let is_small = play.legal.len() < 4;
                if random.random_bool(if is_small { 0.3 } else { 0.08 }) {
                    let depth = depth + i32::from(is_small) - i32::from(play.legal.len() > 12);
                    decisive += usize::from(compare(&play, depth, random.random_range(1..=3)));
                }
                play.advance(MoveId(random.random_range(..play.legal.len())));
            }
        }
    }
    assert!(decisive > 0);
}

#[test]
fn equals_negamax_with_flying_kings() {
    compare_along_random_games::<family::Flying>(
        &[
            "international",
            "russian",
            "russian-giveaway",
            "breakthrough",
        ],
        4,
    );
}

#[test]
fn equals_negamax_with_short_kings() {
    compare_along_random_games::<family::Short>(&["english", "italian"], 5);
}

#[test]
fn equals_negamax_in_frisian() {
    compare_along_random_games::<family::Frisian>(&["frysk"], 4);
}
