//! Probes of the endgame tables inside the search.

use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Measure, Tactics, Wdl};
use crate::search::endgame;
use crate::search::value::Value;

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    #[inline(always)]
    pub(super) fn is_in_tables(&self, position: &G::Position) -> bool {
        self.game.pieces(position) <= self.table_pieces
    }

    /// The value of a position that is not forced, if the tables settle a search of `depth`.
    #[inline(never)]
    pub(super) fn table_value(&mut self, position: &G::Position, depth: i32) -> Option<Value> {
        let (prober, game) = (self.prober?, &self.game);
        // The rules come before the tables.
        if !game.can_move(position) || game.plies_to_draw(position) == 0 {
            return None;
        }
        let mut stored = prober.tablebase.stored(position, Measure::Outcome, false);
        // A read takes as long as dozens of nodes, which a leaf is not worth when time is short.
        // Inside the tables, though, a leaf without its result would spoil every value above it.
        let is_hurried = self.shared.limits.is_timed() && !self.shared.limits.analyse;
        if stored.is_none() && (depth > 0 || !prober.ends_lines || !is_hurried) {
            stored = prober.tablebase.stored(position, Measure::Outcome, true);
            self.counts.poll_soon();
        }
        let result = stored?.wdl();
        self.counts.table_hits += 1;
        let evaluation = match result {
            Wdl::Draw if !prober.ends_lines => 0,
            _ if prober.ends_lines || depth == 0 => self.evaluate_cold(position),
            _ => return None,
        };
        Some(endgame::value_of(
            result,
            evaluation,
            self.game.pieces(position),
        ))
    }
}
