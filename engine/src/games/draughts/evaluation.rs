//! Chooses between the evaluations of draughts.

use super::family::Family;
use super::position::Position;
use super::rules::Draughts;
use super::simple_eval::SimpleEval;
use super::trained_eval::TrainedEval;
use crate::cpu::Cpu;
use crate::engine::Settings;
use crate::eval::{Evaluate, Evaluated};

/// A branch at each leaf costs nothing measurable, and search is compiled half as often.
#[derive(Clone, Debug)]
pub(crate) enum Evaluation<B> {
    Simple(SimpleEval<B>),
    Trained(Box<TrainedEval<B>>),
}

impl<F: Family> Evaluate<Draughts<F>> for Evaluation<F::Bits> {
    #[inline(always)]
    fn evaluate(&mut self, cpu: impl Cpu, position: &Position<F::Bits>) -> i32 {
        match self {
            Self::Simple(simple) => simple.evaluate(position),
            Self::Trained(trained) => trained.evaluate(cpu, position),
        }
    }

    #[inline(always)]
    fn is_learned(&self) -> bool {
        matches!(self, Self::Trained(_))
    }
}

impl<F: Family> Evaluated for Draughts<F> {
    type Evaluator = Evaluation<F::Bits>;

    fn evaluator(&self, settings: &Settings) -> Self::Evaluator {
        match settings.weights_for(&self.variant.spec()) {
            Some(weights) => Evaluation::Trained(Box::new(TrainedEval::new(self, weights))),
            None => Evaluation::Simple(SimpleEval::new(self)),
        }
    }

    fn network_inputs(&self, position: &Self::Position) -> Vec<u16> {
        self.inputs(position)
    }
}
