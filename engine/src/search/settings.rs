//! The settings that the searches themselves read.

use std::time::Duration;

use super::tuning::Tuning;
use crate::base::choice::choice;

choice! {
    /// How the game tree is searched.
    Algorithm, "search" {
        /// Whichever is strongest at the game, after a try at a proof where the game has a solver.
        #[default]
        Auto,
        /// Iterative-deepening alpha-beta with capture quiescence.
        AlphaBeta,
        /// Chernov's Method I: the whole tree, level by level.
        Method1,
        /// Chernov's Method II as printed: always the node with the best label.
        Method2,
        /// Chernov's fast mode: two plies in full, and then only lines with captures.
        Fast,
        /// Method II repaired: always the leaf that is most likely to change the decision.
        BestFirst,
        /// Monte Carlo tree search, with solved nodes.
        Mcts,
        /// Each player seeks its own gain. With two players that is alpha-beta; with more,
        /// alpha-beta is paranoid, and takes all the others for one opponent.
        MaxN,
    }
}

choice! {
    /// What Method II picks the next node by.
    Label, "label" {
        /// The sum of the weights on the path to it, for the side that moves at the root.
        #[default]
        Sum,
        /// The absolute value of that sum, from the paper's footnote.
        #[strum(serialize = "abs")]
        Absolute,
        /// The sum after the expected best arc from the node: Theorem 4.1.
        Mu,
        /// The sum after the expected best two arcs: Theorem 4.2.
        Gamma,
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

/// The part of an engine's settings that names no game.
#[derive(Clone, Debug)]
pub(crate) struct SearchSettings {
    /// It is [`Algorithm::Auto`] only in a game that needs no search.
    pub(crate) algorithm: Algorithm,
    /// The number of best lines to find, which is at least 1.
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    pub(crate) ponder: bool,
    pub(crate) chernov: ChernovSettings,
    pub(crate) seed: Option<u64>,
    /// Whether to reduce and prune, which changes the value that is found.
    pub(crate) selective: bool,
    pub(crate) tuning: Tuning,
}
