//! Late move reductions: how much less deeply a move is searched when it is unlikely to be the best.
//!
//! The terms are in 64ths of a ply. With `selective` off, nothing is reduced.

use super::history;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::Parameter::{
    IirDepth, LargestDeficit, LargestSurplus, ReductionBase, ReductionByDeficit,
    ReductionByHistory, ReductionDepth, ReductionGrowth, ReductionOfOffer, ReductionOfThreat,
    ReductionOnPv, ReductionUnjudged, UnreducedMoves,
};
use crate::search::value::Value;

const PLY: i32 = 64;

/// What speaks for or against a move, besides its place in the order.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveHints {
    pub(super) history: i32,
    /// How far the evaluation before the move is below alpha, if that is known.
    pub(super) deficit: Option<Value>,
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// The plies that the move to `next` loses, after `tried` others.
    #[inline(always)]
    pub(super) fn late_move_reduction<const PV: bool>(
        &self,
        next: &G::Position,
        depth: i32,
        tried: usize,
        hints: MoveHints,
    ) -> i32 {
        let tuning = &self.tuning;
        let late = if PV {
            tuning[UnreducedMoves] as usize
        } else {
            1
        };
        if depth < tuning[ReductionDepth] || tried < late || !self.shared.selective {
            return 0;
        }
        let growth = quarter_bits(depth as usize) * quarter_bits(tried + 1);
        let lateness = tuning[ReductionBase] + growth * tuning[ReductionGrowth] / 64;
        let standing = match hints.deficit {
            Some(deficit) => {
                deficit
                    .max(-tuning[LargestSurplus])
                    .min(tuning[LargestDeficit])
                    * tuning[ReductionByDeficit]
                    / 64
            }
            None if PV => tuning[ReductionOnPv],
            None => tuning[ReductionUnjudged],
        };
        let tactics = if self.game.is_forced(next) {
            tuning[ReductionOfOffer]
        } else if self.game.is_threatened(next) {
            tuning[ReductionOfThreat]
        } else {
            0
        };
        let success = tuning[ReductionByHistory] * hints.history / history::RANGE;
        ((lateness + standing + tactics - success) / PLY).max(0)
    }

    /// The plies that a position loses if earlier searches found no good move in it.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction(&self, depth: i32) -> i32 {
        i32::from(depth >= self.tuning[IirDepth] && self.shared.selective)
    }
}

/// A logarithm without floating point, so that every machine searches alike.
#[inline(always)]
fn quarter_bits(number: usize) -> i32 {
    (number.min(255) as u32).pow(4).ilog2() as i32
}
