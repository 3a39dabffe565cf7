//! How search asks for the value of a quiet position.

use crate::choice::choice;
use crate::games::Game;

choice! {
    /// The evaluation that search uses.
    Eval, "evaluation" {
        /// Hand-written: material and a few positional terms.
        #[default]
        Simple = "simple",
    }
}

/// An evaluation of one game. Each search thread has a clone of its own.
pub(crate) trait Evaluate<G: Game>: Clone + Send {
    /// The value for the side to move, with a man at about 100.
    ///
    /// `ply` is the distance from the root, for an evaluation that reuses work along a line.
    fn evaluate(&mut self, position: &G::Position, ply: usize) -> i32;
}

/// Work that is generic over the evaluation.
pub(crate) trait WithEvaluator<G: Game> {
    type Output;

    fn run<E: Evaluate<G>>(self, evaluator: E) -> Self::Output;
}

/// A game that can turn the name of an evaluation into its type.
pub(crate) trait Evaluated: Game {
    fn with_evaluator<W: WithEvaluator<Self>>(&self, eval: Eval, work: W) -> W::Output;
}
