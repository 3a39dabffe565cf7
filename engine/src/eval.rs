//! How search asks for the value of a quiet position.

use std::ops::RangeInclusive;

use crate::choice::choice;
use crate::cpu::Cpu;
use crate::engine::Settings;
use crate::games::Game;

choice! {
    /// The evaluation that search uses.
    Eval, "evaluation" {
        /// A network learned from self-play.
        #[default]
        Trained = "trained",
        /// Hand-written: material and a few positional terms.
        Simple = "simple",
    }
}

choice! {
    /// A way to judge a draughts position, from section 5 of Chernov's paper.
    Style, "style" {
        /// None of them: the [`Eval`] applies.
        #[default]
        None = "none",
        /// A weighted sum of pieces, their distance from crowning, and pieces under attack.
        Material = "material",
        /// A weighted sum of eight criteria.
        Balance = "balance",
        /// The same eight, each deciding only where those before it are level.
        Ranking = "ranking",
        /// Three ranked criteria, and then the worst or the best of three more.
        Mixed = "mixed",
        /// The worth of the squares that a side holds or can move to.
        Control = "control",
        /// One of the five above, drawn for each game.
        Random = "random",
    }
}

impl Style {
    /// The style to play with, [`Random`](Self::Random) being settled by `seed`.
    pub(crate) fn drawn(self, seed: u64) -> Self {
        let definite = &Self::ALL[1..Self::ALL.len() - 1];
        match self {
            Self::Random => definite[(seed % definite.len() as u64) as usize],
            _ => self,
        }
    }
}

/// An evaluation of one game. Each search thread has a clone of its own.
pub(crate) trait Evaluate<G: Game>: Clone + Send {
    /// The value for the side to move, with a man at about 100.
    fn evaluate(&mut self, cpu: impl Cpu, position: &G::Position) -> i32;

    /// Whether values are slow enough to be worth a cache, and sound enough to prune by.
    fn is_learned(&self) -> bool;
}

/// A game that has an evaluation.
pub(crate) trait Evaluated: Game {
    type Evaluator: Evaluate<Self>;

    /// How much less deeply best-first search looks at a move that seems hopeless. The more common
    /// sound sacrifices are, the less this should be.
    const MOST_PLIES_OF_DOUBT: u8;

    fn evaluator(&self, settings: &Settings) -> Self::Evaluator;

    /// The range that the mover's gain in evaluation by one move mostly lies in.
    fn arc_weights(&self) -> RangeInclusive<i32>;

    /// The inputs of the game's network that are on, if it has one.
    fn network_inputs(&self, _position: &Self::Position) -> Vec<u16> {
        Vec::new()
    }
}
