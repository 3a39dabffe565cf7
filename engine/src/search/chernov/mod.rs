//! The methods of A. V. Chernov's paper on games under a time deficit, as it prints them.
//!
//! An arc's weight is the mover's gain in evaluation, so the sum along a path is the evaluation at
//! its end less that at the root. Nodes hold those evaluations, and Kuhn's backward induction is
//! minimax over them. It is brought up to date after each branching, so an answer is always ready.

mod expectation;
mod grower;
mod methods;

pub(crate) use expectation::Weighting;
pub(super) use methods::search;

use crate::choice::choice;

choice! {
    /// What Method II picks the next node by.
    Label, "label" {
        /// The sum of the weights on the path to it, for the side that moves at the root.
        #[default]
        Sum = "sum",
        /// The absolute value of that sum, from the paper's footnote.
        Absolute = "abs",
        /// The sum after the expected best arc from the node: Theorem 4.1.
        Mu = "mu",
        /// The sum after the expected best two arcs: Theorem 4.2.
        Gamma = "gamma",
    }
}

/// The settings of Chernov's methods.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChernovSettings {
    /// The label of Method II.
    pub label: Label,
    /// The least weight that an unseen arc is taken to have, in place of the game's own.
    pub sigma_low: Option<i32>,
    /// The greatest such weight.
    pub sigma_high: Option<i32>,
    /// Method II forbids itself arcs that it has not followed to this ply. With 0 it forbids none.
    pub cut_depth: u32,
    /// If the arcs that remain score less than this, it plays the best of the forbidden ones.
    pub cut_value: i32,
    /// The ply to which the fast mode follows lines with captures.
    pub horizon: u32,
}

impl Default for ChernovSettings {
    fn default() -> Self {
        Self {
            label: Label::default(),
            sigma_low: None,
            sigma_high: None,
            cut_depth: 0,
            cut_value: 0,
            horizon: 6,
        }
    }
}
