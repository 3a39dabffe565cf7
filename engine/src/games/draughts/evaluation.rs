//! Chooses between the evaluations of draughts.

use std::ops::RangeInclusive;

use super::family::Family;
use super::position::Position;
use super::rules::Draughts;
use super::simple_eval::SimpleEval;
use super::style_eval::StyleEval;
use super::trained_eval::TrainedEval;
use crate::cpu::Cpu;
use crate::engine::{Algorithm, Settings};
use crate::eval::{Evaluate, Evaluated, Style};

/// A branch at each leaf costs nothing measurable, and search is compiled half as often.
#[derive(Clone, Debug)]
pub(crate) enum Evaluation<F: Family> {
    Simple(SimpleEval<F::Bits>),
    Trained(Box<TrainedEval<F::Bits>>),
    Styled(Box<StyleEval<F>>),
}

impl<F: Family> Evaluate<Draughts<F>> for Evaluation<F> {
    #[inline(always)]
    fn evaluate(&mut self, cpu: impl Cpu, position: &Position<F::Bits>) -> i32 {
        match self {
            Self::Simple(simple) => simple.evaluate(position),
            Self::Trained(trained) => trained.evaluate(cpu, position),
            Self::Styled(styled) => styled.evaluate(position),
        }
    }

    #[inline(always)]
    fn is_learned(&self) -> bool {
        matches!(self, Self::Trained(_))
    }
}

impl<F: Family> Evaluated for Draughts<F> {
    type Evaluator = Evaluation<F>;

    const MOST_PLIES_OF_DOUBT: u8 = 3;

    fn evaluator(&self, settings: &Settings) -> Self::Evaluator {
        match settings.weights_for(&self.variant.spec()) {
            Some(weights) => Evaluation::Trained(Box::new(TrainedEval::new(self, weights))),
            None if settings.style != Style::None => {
                Evaluation::Styled(Box::new(StyleEval::new(self, settings.style)))
            }
            None => {
                // The network has learned the worth of the move. Counting material needs telling.
                let has_tempo = settings.algorithm == Algorithm::BestFirst;
                Evaluation::Simple(SimpleEval::new(self, has_tempo))
            }
        }
    }

    fn arc_weights(&self) -> RangeInclusive<i32> {
        -20..=20
    }

    fn network_inputs(&self, position: &Self::Position) -> Vec<u16> {
        self.inputs(position)
    }
}
