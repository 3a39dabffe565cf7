//! How search asks for the value of a quiet position.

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

    fn evaluator(&self, settings: &Settings) -> Self::Evaluator;

    /// The inputs of the game's network that are on.
    fn network_inputs(&self, position: &Self::Position) -> Vec<u16>;
}
