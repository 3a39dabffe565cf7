//! The search beyond the horizon: it plays out forced moves, and gives an unsettled position one more ply.

use super::worker::{MAX_PLY, Worker};
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::value::{self, DRAW, INFINITY, Value};

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// The value of a position once nothing is forced.
    ///
    /// An evaluation cannot be counted on under a threat, or if it is unsure. So with `may_extend`,
    /// every move is tried there. That happens once on a line, or threats and replies would never end.
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        position: &G::Position,
        ply: usize,
        alpha: Value,
        beta: Value,
        may_extend: bool,
    ) -> Value {
        self.prefetch_evaluation(position);
        let is_forced = self.game.is_forced(position);
        if !is_forced && !self.game.can_move(position) {
            return value::of_verdict(self.game.verdict(position), ply);
        }
        if self.game.plies_to_draw(position) == 0 {
            return DRAW;
        }
        if is_forced && ply < MAX_PLY {
            return self.resolve(position, ply, alpha, beta, true, may_extend);
        }
        if self.is_in_tables(position)
            && let Some(value) = self.table_value(position, 0)
        {
            return value;
        }
        if G::MAY_DECLINE && ply < MAX_PLY && self.game.may_decline(position) {
            return match self.evaluate_cold(position) {
                stand_pat if stand_pat >= beta => stand_pat,
                stand_pat => stand_pat.max(self.resolve(
                    position,
                    ply,
                    alpha.max(stand_pat),
                    beta,
                    true,
                    false,
                )),
            };
        }
        let may_extend = may_extend && ply < MAX_PLY;
        let is_threatened = may_extend && self.game.is_threatened(position);
        let is_trusted = self.trusts_evaluation();
        if !is_threatened || is_trusted {
            let estimate = self.estimate(position);
            if !(may_extend && is_trusted && self.needs_a_ply(estimate, is_threatened, alpha, beta))
            {
                return estimate.value;
            }
        }
        self.resolve(position, ply, alpha, beta, false, false)
    }

    /// As [`Self::quiesce`], for callers off the hot path.
    #[inline(never)]
    pub(super) fn quiesce_cold(
        &mut self,
        position: &G::Position,
        ply: usize,
        alpha: Value,
        beta: Value,
        may_extend: bool,
    ) -> Value {
        self.cpu.run(
            #[inline(always)]
            move || self.quiesce(position, ply, alpha, beta, may_extend),
        )
    }

    /// Tries the forcing moves of a forced position, or every move of an unsettled one.
    #[inline(always)]
    fn resolve(
        &mut self,
        position: &G::Position,
        ply: usize,
        alpha: Value,
        beta: Value,
        is_forced: bool,
        may_extend: bool,
    ) -> Value {
        self.cpu.run(
            #[inline(always)]
            move || {
                let start = self.moves.len();
                if is_forced {
                    self.game.forcing_moves(position, &mut self.moves);
                } else {
                    self.game.quiet_moves(position, &mut self.moves);
                }
                let mut best = -INFINITY;
                for index in start..self.moves.len() {
                    let Some(next) = self.play(position, self.moves[index]) else {
                        break;
                    };
                    best = best.max(-self.quiesce(
                        &next,
                        ply + 1,
                        -beta,
                        -alpha.max(best),
                        may_extend,
                    ));
                    if best >= beta {
                        break;
                    }
                }
                self.moves.truncate(start);
                best
            },
        )
    }
}
