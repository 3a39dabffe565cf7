//! The rules that trade exactness for depth. With `selective` off, none of them applies.

use super::node::Window;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Estimate, Evaluate, Tactics};
use crate::search::Parameter;
use crate::search::Parameter::{
    FutilityBase, FutilityBySpread, FutilityDepth, FutilityPerPly, HorizonBase, HorizonBySpread,
    MovesBase, MovesGrowth, ProbCutDepth, ProbCutLead, ProbCutMargin, ProbCutShare, RazorBase,
    RazorBySpread, RazorDepth, RazorPerPly, ReverseFutilityBase, ReverseFutilityBySpread,
    ReverseFutilityDepth, ReverseFutilityImproving, ReverseFutilityPerPly,
    ReverseFutilityThreatened, ThreatBySpread, ThreatMargin,
};
use crate::search::transposition::{Bound, Entry};
use crate::search::value::{self, Value};

/// With no more plies than this to a draw, the evaluation says little about the value.
const DRAW_AT_HAND: u32 = 3;

/// What is known of a position without a search.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) estimate: Estimate,
    pub(super) is_threatened: bool,
    /// Whether its evaluation is above that of the mover's last turn.
    pub(super) is_improving: bool,
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Whether the evaluation may stand in for a search. Counting material is too blind for that.
    #[inline(always)]
    pub(super) fn trusts_evaluation(&self) -> bool {
        self.shared.selective && self.evaluator.is_learned()
    }

    /// The outlook of a position, if its evaluation is fit to prune by.
    #[inline(always)]
    pub(super) fn outlook(
        &mut self,
        position: &G::Position,
        ply: usize,
        window: Window,
        is_forced: bool,
    ) -> Option<Outlook> {
        let before = self.evaluations_on_line[ply];
        self.evaluations_on_line[ply + 2] = before;
        let is_fit = !is_forced
            && self.trusts_evaluation()
            && !value::is_decisive(window.beta)
            && self.game.plies_to_draw(position) > DRAW_AT_HAND
            && !self.game.may_decline(position)
            && self.game.can_move(position);
        if !is_fit {
            return None;
        }
        let estimate = self.estimate(position);
        self.evaluations_on_line[ply + 2] = estimate.value;
        Some(Outlook {
            estimate,
            is_threatened: self.game.is_threatened(position),
            is_improving: estimate.value > before,
        })
    }

    /// The window of a shallow search that settles the full one by failing high, if it is worth a try.
    ///
    /// ProbCut stands in for null-move pruning, which zugzwang rules out.
    #[inline(always)]
    pub(super) fn probcut_window(
        &self,
        window: Window,
        outlook: Option<Outlook>,
        entry: Option<Entry>,
    ) -> Option<Window> {
        let Window { alpha, beta, depth } = window;
        let shallow = (depth * self.tuning[ProbCutShare] / 64).max(1);
        let has_failed =
            |it: Entry| it.is(Bound::Upper) && it.depth() >= shallow && it.value() < beta;
        let is_promising = self.shared.selective
            && depth >= self.tuning[ProbCutDepth]
            && !value::is_decisive(beta)
            && outlook.is_none_or(|it| it.estimate.value >= beta + self.tuning[ProbCutLead])
            && !entry.is_some_and(has_failed);
        is_promising.then(|| Window::above(alpha + self.tuning[ProbCutMargin] * depth, shallow))
    }

    /// Whether the move that led to `next` neither offers nor threatens a capture.
    #[inline(always)]
    pub(super) fn is_quiet(&self, next: &G::Position) -> bool {
        !self.game.is_forced(next) && !self.game.is_threatened(next)
    }

    /// A value above beta, moved towards it by more the shallower its search was.
    #[inline(always)]
    pub(super) fn softened_fail_high(&self, value: Value, window: Window) -> Value {
        let Window { beta, depth, .. } = window;
        if value > beta && value::may_be_guessed(value, beta) && self.shared.selective {
            value - (value - beta) / (depth + 1)
        } else {
            value
        }
    }

    /// How far a value may stray from an estimate, if the search is shallow enough to tell.
    #[inline(always)]
    fn margin(
        &self,
        [deepest, base, per_ply, by_spread]: [Parameter; 4],
        estimate: Estimate,
        depth: i32,
    ) -> Option<Value> {
        let margin =
            self.tuning[base] + self.tuning[per_ply] * depth + self.doubt(by_spread, estimate);
        (depth <= self.tuning[deepest]).then_some(margin)
    }

    /// A parameter's 16ths of the spread.
    #[inline(always)]
    fn doubt(&self, by_spread: Parameter, estimate: Estimate) -> Value {
        (self.tuning[by_spread] * Value::from(estimate.spread))
            >> (16 * Estimate::SPREAD_OF_POINT).ilog2()
    }

    /// The value of a position that is too far above beta to need a search.
    #[inline(always)]
    pub(super) fn reverse_futility(&self, outlook: Outlook, window: Window) -> Option<Value> {
        let rule = [
            ReverseFutilityDepth,
            ReverseFutilityBase,
            ReverseFutilityPerPly,
            ReverseFutilityBySpread,
        ];
        let margin = self.margin(rule, outlook.estimate, window.depth)?
            + Value::from(outlook.is_threatened) * self.tuning[ReverseFutilityThreatened]
            - Value::from(outlook.is_improving) * self.tuning[ReverseFutilityImproving];
        let value = outlook.estimate.value;
        (value - margin.max(0) >= window.beta).then_some((value + window.beta) / 2)
    }

    /// The value of a position that is too far below alpha for even a combination to help.
    #[inline(always)]
    pub(super) fn razoring(
        &self,
        Outlook { estimate, .. }: Outlook,
        window: Window,
    ) -> Option<Value> {
        let rule = [RazorDepth, RazorBase, RazorPerPly, RazorBySpread];
        let deficit = window.alpha - estimate.value;
        (deficit >= self.margin(rule, estimate, window.depth)?)
            .then_some(estimate.value + deficit * 3 / 8)
    }

    /// The most that a quiet move can reach, if that is no better than alpha.
    #[inline(always)]
    pub(super) fn futility_bound(&self, estimate: Estimate, window: Window) -> Option<Value> {
        let rule = [
            FutilityDepth,
            FutilityBase,
            FutilityPerPly,
            FutilityBySpread,
        ];
        Some(estimate.value + self.margin(rule, estimate, window.depth)?)
            .filter(|&bound| bound <= window.alpha)
    }

    /// Late move pruning: after how many moves the quiet ones are passed over.
    #[inline(always)]
    pub(super) fn late_move_limit(&self, depth: i32) -> usize {
        (self.tuning[MovesBase] + self.tuning[MovesGrowth] * depth * depth / 16) as usize
    }

    /// Whether one more ply at the horizon might move the value across a bound. It does under a
    /// threat, and where the evaluation is unsure.
    #[inline(always)]
    pub(super) fn needs_a_ply(
        &self,
        estimate: Estimate,
        is_threatened: bool,
        alpha: Value,
        beta: Value,
    ) -> bool {
        let of_doubt = self.doubt(HorizonBySpread, estimate) - self.tuning[HorizonBase];
        let of_threat = self.doubt(ThreatBySpread, estimate) + self.tuning[ThreatMargin];
        let margin = of_doubt.max(of_threat * Value::from(is_threatened));
        margin > 0 && alpha - margin < estimate.value && estimate.value < beta + margin
    }
}
