//! Varied openings for matches and self-play, chosen by search.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::catalog::{GameSpec, GameState, Weights};
use crate::facade::Engine;
use crate::game::MoveId;
use crate::search::{Control, Limits, value};

/// The random lines in a row that may be refused before the supply counts as used up.
const PATIENCE: u32 = 20_000;

/// The logits at which one side expects 57% to 67%. Beyond them, it wins both games of most pairs.
const EDGE: [f32; 2] = [0.3, 0.7];

/// What makes a line an opening.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningCriteria {
    /// Its length.
    pub plies: RangeInclusive<usize>,
    /// The size of its score, for either side, with a man at about 100.
    pub imbalance: RangeInclusive<u32>,
    /// The nodes of the search that gives the score.
    pub nodes: u64,
}

impl OpeningCriteria {
    /// Three to six plies that leave the game about level.
    pub fn balanced() -> Self {
        Self {
            plies: 3..=6,
            imbalance: 0..=20,
            nodes: 20_000,
        }
    }

    /// Lines that give one side an edge, but leave the result to the players.
    pub fn unbalanced(game: &GameSpec) -> Self {
        let scale =
            Weights::shipped(game).map_or(Weights::USUAL_LOGIT_VALUE, |it| it.logit_value());
        let [least, most] = EDGE.map(|logit| (logit * scale) as u32);
        Self {
            plies: 6..=12,
            imbalance: least..=most,
            ..Self::balanced()
        }
    }
}

/// A line from the start position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opening {
    /// Its moves, by name.
    pub moves: Vec<String>,
    /// The game after them. The side to move has a choice.
    pub state: Box<dyn GameState>,
    /// The score for that side. From 8000 on, the game is decided.
    pub score: i32,
}

/// Random lines that end in distinct positions and meet some criteria.
///
/// One version of damka gives the same lines for the same seed on every machine. The iterator ends
/// when new ones have become too rare.
#[derive(Debug)]
pub struct Openings {
    start: Box<dyn GameState>,
    criteria: OpeningCriteria,
    random: ChaCha8Rng,
    engine: Engine,
    seen: HashSet<u64>,
}

impl Openings {
    /// Openings that go on from the current position of `start`.
    pub fn new(start: &dyn GameState, criteria: OpeningCriteria, seed: u64) -> Self {
        Self {
            start: start.fork(),
            criteria,
            random: ChaCha8Rng::seed_from_u64(seed),
            engine: Engine::new(),
            seen: HashSet::new(),
        }
    }

    fn attempt(&mut self) -> Option<Opening> {
        let plies = Some(self.criteria.plies.clone()).filter(|plies| !plies.is_empty())?;
        let mut state = self.start.fork();
        let mut moves = Vec::new();
        for _ in 0..self.random.random_range(plies) {
            let legal: Vec<MoveId> = state.legal_moves();
            if state.outcome().is_some() {
                return None;
            }
            let id = legal[self.random.random_range(..legal.len())];
            moves.push(state.move_name(id));
            state.play(id);
        }
        // Two lines that end in a forced move could lead to one position.
        let has_choice = state.legal_moves().len() > 1 && state.outcome().is_none();
        // Half a round of simultaneous moves would show one player the other's choice.
        let has_choice =
            has_choice && state.turn().seats().count() >= self.start.turn().seats().count();
        if !has_choice || !self.seen.insert(state.key()) {
            return None;
        }
        self.engine.new_game();
        let limits = Limits {
            nodes: Some(self.criteria.nodes),
            ..Limits::default()
        };
        let report = self
            .engine
            .search(&*state, &limits, &Control::new(), &mut |_| {});
        let score = value::of_score(report.lines.first()?.score);
        let fits = self.criteria.imbalance.contains(&score.unsigned_abs());
        fits.then_some(Opening {
            moves,
            state,
            score,
        })
    }
}

impl Iterator for Openings {
    type Item = Opening;

    fn next(&mut self) -> Option<Opening> {
        (0..PATIENCE).find_map(|_| self.attempt())
    }
}
