//! Chooses between the evaluations of draughts.

use super::family::Family;
use super::position::Position;
use super::rules::Draughts;
use super::simple_eval::SimpleEval;
use super::style_eval::StyleEval;
use super::trained_eval::TrainedEval;
use crate::base::choice::choice;
use crate::base::cpu::Cpu;
use crate::game::{Estimate, Evaluate};
use crate::network::Network;

choice! {
    /// The evaluation that search uses.
    Eval, "evaluation" {
        /// A network learned from self-play.
        #[default]
        Trained,
        /// Hand-written: material and a few positional terms.
        Simple,
    }
}

choice! {
    /// A way to judge a draughts position, from section 5 of Chernov's paper.
    Style, "style" {
        /// None of them: the [`Eval`] applies.
        #[default]
        None,
        /// A weighted sum of pieces, their distance from crowning, and pieces under attack.
        Material,
        /// A weighted sum of eight criteria.
        Balance,
        /// The same eight, each deciding only where those before it are level.
        Ranking,
        /// Three ranked criteria, and then the worst or the best of three more.
        Mixed,
        /// The worth of the squares that a side holds or can move to.
        Control,
        /// One of the five above, drawn for each game.
        Random,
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

/// A branch at each leaf costs nothing measurable, and search is compiled half as often.
#[derive(Clone, Debug)]
pub(crate) enum Evaluation<'a, F: Family> {
    Simple(SimpleEval<F::Bits>),
    Trained(Box<TrainedEval<'a, F::Bits>>),
    Styled(Box<StyleEval<F>>),
}

impl<F: Family> Evaluate<Draughts<F>> for Evaluation<'_, F> {
    #[inline(always)]
    fn evaluate(&mut self, cpu: impl Cpu, position: &Position<F::Bits>) -> i32 {
        self.estimate(cpu, position).value
    }

    #[inline(always)]
    fn estimate(&mut self, cpu: impl Cpu, position: &Position<F::Bits>) -> Estimate {
        let value = match self {
            Self::Simple(simple) => simple.evaluate(position),
            Self::Trained(trained) => return trained.estimate(cpu, position),
            Self::Styled(styled) => styled.evaluate(position),
        };
        let spread = Estimate::USUAL_SPREAD;
        Estimate { value, spread }
    }

    #[inline(always)]
    fn is_learned(&self) -> bool {
        matches!(self, Self::Trained(_))
    }
}

impl<'a, F: Family> Evaluation<'a, F> {
    /// The network has learned the worth of the move. Counting material is told by `has_tempo`.
    pub(crate) fn new(
        rules: &Draughts<F>,
        network: Option<&'a Network>,
        style: Style,
        has_tempo: bool,
    ) -> Self {
        match (network, style) {
            (Some(network), _) => Self::Trained(Box::new(TrainedEval::new(rules, network))),
            (None, Style::None) => Self::Simple(SimpleEval::new(rules, has_tempo)),
            (None, _) => Self::Styled(Box::new(StyleEval::new(rules, style))),
        }
    }
}
