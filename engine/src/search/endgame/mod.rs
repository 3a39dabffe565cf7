//! Search with endgame tables.
//!
//! Outside the tables, a position in them ends a line. Inside them that would leave every winning
//! move equal, so the root picks by distance where it has that, and otherwise searches on.

mod proof;
mod root;

pub(crate) use proof::{Proofs, Ruling, ruling};
pub(crate) use root::search;

use super::value::{TABLE_WIN, Value};
use crate::game::{Measure, MoveId, Play, TableValue, Tablebase, Tactics, Verdict, Wdl};

/// The tables, as one search uses them.
pub(crate) struct Prober<'a, G> {
    pub(crate) tablebase: &'a dyn Tablebase<G>,
    /// The most pieces to probe.
    pub(crate) pieces: u32,
    /// Whether a win or a loss ends a line, as a draw always does.
    pub(crate) ends_lines: bool,
}

impl<G> Clone for Prober<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Prober<'_, G> {}

impl<G: Tactics> Prober<'_, G> {
    /// The move that keeps the result, by the shortest win or the longest loss where those are known.
    pub(crate) fn best_move(
        &self,
        game: &G,
        position: &G::Position,
        measure: Measure,
    ) -> Option<(MoveId, G::Position)> {
        let (mut moves, mut best) = (Vec::new(), None);
        game.list_moves(position, &mut moves);
        for (place, mv) in moves.into_iter().enumerate() {
            let next = game.play(position, mv);
            let merit = self
                .value(game, &next, measure)?
                .before(measure, false)
                .merit();
            if best.as_ref().is_none_or(|&(most, _, _)| merit > most) {
                best = Some((merit, MoveId(place), next));
            }
        }
        best.map(|(_, id, next)| (id, next))
    }

    /// The measure of distance if the tables have it for this game's position, and else the result.
    pub(crate) fn best_measure(&self, play: &Play<G>) -> Measure {
        let distance = self.value(&play.game, &play.position, Measure::End);
        match distance.filter(|it| it.wdl() != Wdl::Draw) {
            Some(_) => Measure::End,
            None => Measure::Outcome,
        }
    }

    /// The value of any position. What no table stores is played out.
    #[inline(never)]
    pub(crate) fn value(
        &self,
        game: &G,
        position: &G::Position,
        measure: Measure,
    ) -> Option<TableValue> {
        if !game.is_forced(position)
            && game.can_move(position)
            && self.tablebase.can_store(position)
        {
            let is_covered = game.pieces(position) <= self.pieces;
            return is_covered.then(|| self.tablebase.stored(position, measure, true))?;
        }
        let mut moves = Vec::new();
        game.list_moves(position, &mut moves);
        // After a capture the count to the next one starts afresh, so only the result matters.
        let below = match measure {
            Measure::Conversion => Measure::Outcome,
            _ => measure,
        };
        let mut best = None::<TableValue>;
        for mv in moves {
            let value = self.value(game, &game.play(position, mv), below)?;
            let value = value.before(measure, false);
            best = best
                .filter(|it| it.merit() >= value.merit())
                .or(Some(value));
        }
        let has_won = || game.verdict(position) == Verdict::Win;
        Some(best.unwrap_or_else(|| TableValue::decided(has_won(), 0)))
    }
}

/// The value of a result from a table.
///
/// The evaluation says how easily a win is brought home, so it counts for more than an exchange,
/// which can leave the hardest of wins. In a draw it says who is likelier to go wrong.
pub(crate) fn value_of(result: Wdl, evaluation: Value, pieces: u32) -> Value {
    let lead = TABLE_WIN - 100 - 5 * pieces as Value;
    match result {
        Wdl::Draw => (evaluation / 4).clamp(-20, 20),
        _ => (result as Value - 1) * lead + (evaluation / 2).clamp(-300, 300),
    }
}
