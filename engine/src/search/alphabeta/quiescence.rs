//! The search beyond the horizon: it plays out forced moves, and answers one threat.

use super::worker::{MAX_PLY, Worker};
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::value::{self, DRAW, INFINITY, Value};

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// The value of a position once nothing is forced.
    ///
    /// A side under threat cannot count on its evaluation, so with `answers_threat` it tries
    /// every move. That happens once on a line, or threats and replies would never end.
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        position: &G::Position,
        ply: usize,
        alpha: Value,
        beta: Value,
        answers_threat: bool,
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
            return self.resolve(position, ply, alpha, beta, true, answers_threat);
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
        let is_threatened = answers_threat && ply < MAX_PLY && self.game.is_threatened(position);
        if !is_threatened || self.trusts_evaluation() {
            let value = self.evaluate(position);
            if !is_threatened || !self.threat_matters(value, alpha, beta) {
                return value;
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
        answers_threat: bool,
    ) -> Value {
        self.cpu.run(
            #[inline(always)]
            move || self.quiesce(position, ply, alpha, beta, answers_threat),
        )
    }

    /// Tries the forcing moves of a forced position, or every move of one under threat.
    #[inline(always)]
    fn resolve(
        &mut self,
        position: &G::Position,
        ply: usize,
        alpha: Value,
        beta: Value,
        is_forced: bool,
        answers_threat: bool,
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
                        answers_threat,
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
