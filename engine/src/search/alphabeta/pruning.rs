//! The rules that trade exactness for depth. With `selective` off, none of them applies.

use super::node::Window;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::Parameter;
use crate::search::Parameter::{
    FutilityBase, FutilityDepth, FutilityPerPly, MovesAtOne, MovesAtTwo, ProbCutDepth, ProbCutLead,
    ProbCutMargin, ProbCutShare, ReverseFutilityBase, ReverseFutilityDepth, ReverseFutilityPerPly,
    ThreatMargin,
};
use crate::search::value::{self, Value};

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Whether the evaluation may stand in for a search. Counting material is too blind for that.
    #[inline(always)]
    pub(super) fn trusts_evaluation(&self) -> bool {
        self.shared.selective && self.evaluator.is_learned()
    }

    /// The evaluation of a position that is not forced, if it is fit to prune by.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, position: &G::Position, window: Window) -> Option<Value> {
        let is_fit = self.trusts_evaluation()
            && !value::is_decisive(window.beta)
            && self.game.plies_to_draw(position) > self.tuning[ReverseFutilityDepth].unsigned_abs()
            && !self.game.is_threatened(position)
            && !self.game.may_decline(position)
            && self.game.can_move(position);
        if is_fit {
            Some(self.evaluate(position))
        } else {
            None
        }
    }

    /// The window of a shallow search that settles the full one by failing high, if it is worth a try.
    ///
    /// ProbCut stands in for null-move pruning, which zugzwang rules out.
    #[inline(always)]
    pub(super) fn probcut_window(
        &self,
        window: Window,
        static_eval: Option<Value>,
    ) -> Option<Window> {
        let Window { alpha, beta, depth } = window;
        let is_promising = self.shared.selective
            && depth >= self.tuning[ProbCutDepth]
            && !value::is_decisive(beta)
            && static_eval.is_none_or(|static_eval| static_eval >= beta + self.tuning[ProbCutLead]);
        is_promising.then(|| {
            Window::above(
                alpha + self.tuning[ProbCutMargin] * depth,
                (depth * self.tuning[ProbCutShare] / 64).max(1),
            )
        })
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
        let is_guess = !value::is_decisive(value) && !value::is_decisive(beta);
        if value > beta && is_guess && self.shared.selective {
            value - (value - beta) / (depth + 1)
        } else {
            value
        }
    }

    /// How far a value may stray from the evaluation, if the search is shallow enough to tell.
    #[inline(always)]
    fn margin(&self, [deepest, base, per_ply]: [Parameter; 3], depth: i32) -> Option<Value> {
        (depth <= self.tuning[deepest]).then_some(self.tuning[base] + self.tuning[per_ply] * depth)
    }

    /// The value of a position that is too far above beta to need a search.
    #[inline(always)]
    pub(super) fn reverse_futility(&self, static_eval: Value, window: Window) -> Option<Value> {
        let rule = [
            ReverseFutilityDepth,
            ReverseFutilityBase,
            ReverseFutilityPerPly,
        ];
        (static_eval - self.margin(rule, window.depth)? >= window.beta)
            .then_some((static_eval + window.beta) / 2)
    }

    /// The most that a quiet move can reach, if that is no better than alpha.
    #[inline(always)]
    pub(super) fn futility_bound(&self, static_eval: Value, window: Window) -> Option<Value> {
        let margin = self.margin([FutilityDepth, FutilityBase, FutilityPerPly], window.depth)?;
        Some(static_eval + margin).filter(|&bound| bound <= window.alpha)
    }

    /// Late move pruning: how many moves are tried in a position that has a static evaluation.
    #[inline(always)]
    pub(super) fn late_move_limit(&self, depth: i32) -> usize {
        match depth {
            1 => self.tuning[MovesAtOne] as usize,
            2 => self.tuning[MovesAtTwo] as usize,
            _ => usize::MAX,
        }
    }

    /// Whether answering a threat at the horizon might move the value across a bound.
    #[inline(always)]
    pub(super) fn threat_matters(&self, static_eval: Value, alpha: Value, beta: Value) -> bool {
        let margin = self.tuning[ThreatMargin];
        alpha - margin < static_eval && static_eval < beta + margin
    }
}
