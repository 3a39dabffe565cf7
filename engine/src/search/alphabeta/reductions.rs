//! Late move reductions: how much less deeply a move is searched when it is unlikely to be the best.
//!
//! The terms are in 64ths of a ply. With `selective` off, nothing is reduced.

use super::history;
use super::node::Window;
use super::pruning::Outlook;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Estimate, Evaluate, Tactics};
use crate::search::Parameter::{
    IirDepth, LargestDeficit, LargestResult, LargestSpread, LargestSurplus, ReductionBase,
    ReductionByDeficit, ReductionByHistory, ReductionByResult, ReductionBySpread, ReductionDepth,
    ReductionGrowth, ReductionImproving, ReductionOfOffer, ReductionOfThreat, ReductionOnPv,
    ReductionThreatened, ReductionUnjudged, ReductionWithKings, UnreducedMoves,
};

const PLY: i32 = 64;

/// What speaks for or against a move, besides its place in the order.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveHints {
    pub(super) history: i32,
    /// That of the position before the move.
    pub(super) outlook: Option<Outlook>,
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// The plies that the move to `next` loses, after `tried` others.
    #[inline(always)]
    pub(super) fn late_move_reduction<const PV: bool>(
        &mut self,
        next: &G::Position,
        Window { alpha, depth, .. }: Window,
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
        let standing = hints.outlook.map_or(tuning[ReductionUnjudged], |it| {
            let deficit = (alpha - it.estimate.value)
                .max(-tuning[LargestSurplus])
                .min(tuning[LargestDeficit]);
            let point = i32::from(Estimate::SPREAD_OF_POINT);
            let spread = i32::from(it.estimate.spread).min(tuning[LargestSpread] * point);
            let sureness = i32::from(Estimate::USUAL_SPREAD) - spread;
            deficit * tuning[ReductionByDeficit] / 64
                + sureness * tuning[ReductionBySpread] / (16 * point)
                + i32::from(it.is_improving) * tuning[ReductionImproving]
                + i32::from(it.is_threatened) * tuning[ReductionThreatened]
                + i32::from(self.game.has_kings(next)) * tuning[ReductionWithKings]
        });
        let success = tuning[ReductionByHistory] * hints.history / history::RANGE;
        let before = lateness + standing + i32::from(PV) * tuning[ReductionOnPv] - success;
        let after = if self.game.is_forced(next) {
            tuning[ReductionOfOffer]
        } else if self.game.is_threatened(next) {
            tuning[ReductionOfThreat]
        } else if hints.outlook.is_some() && self.game.can_move(next) {
            // This costs little, since the search of the move finds the evaluation in the cache.
            let (largest, by_result) = (tuning[LargestResult], tuning[ReductionByResult]);
            (alpha + self.evaluate_cold(next))
                .min(largest)
                .max(-largest)
                * by_result
                / 64
        } else {
            0
        };
        ((before + after) / PLY).max(0)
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
