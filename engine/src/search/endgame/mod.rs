//! Search with endgame tables.
//!
//! Outside the tables, a position in them ends a line. Inside them that would leave every winning
//! move equal, so the root picks by distance where it has that, and otherwise searches on.

mod proof;
mod root;

pub(crate) use proof::Proofs;
pub(super) use root::search;

use super::value::{DRAW, TABLE_WIN, Value};
use crate::catalog::GameSpec;
use crate::games::draughts::Variant;
use crate::games::{Tactics, Verdict};
use crate::tables::{Measure, TableSource, TableValue, Tables, Wdl};

/// The tables, as one search uses them.
#[derive(Clone, Copy)]
pub(crate) struct Prober<'a> {
    source: &'a dyn TableSource,
    variant: &'static Variant,
    /// The most pieces to probe.
    pub(crate) pieces: u32,
    /// Whether a win or a loss ends a line, as a draw always does.
    pub(crate) ends_lines: bool,
}

impl<'a> Prober<'a> {
    /// `None` if the game has no table of at most `most_pieces`.
    pub(crate) fn new(tables: &'a Tables, game: &GameSpec, most_pieces: u32) -> Option<Self> {
        let variant = game.variant()?;
        let pieces = tables.pieces(variant).min(most_pieces);
        (pieces >= 2).then_some(Self {
            source: &*tables.0,
            variant,
            pieces,
            ends_lines: true,
        })
    }

    /// The stored value of a position that is not forced.
    #[inline(never)]
    pub(crate) fn stored<G: Tactics>(
        &self,
        game: &G,
        position: &G::Position,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue> {
        let ending = game.ending(position)?;
        self.source.get(self.variant, &ending, measure, may_read)
    }

    /// The value of any position. What no table stores is played out.
    pub(crate) fn value<G: Tactics>(
        &self,
        game: &G,
        position: &G::Position,
        measure: Measure,
    ) -> Option<TableValue> {
        if !game.is_forced(position) && game.can_move(position) && game.ending(position).is_some() {
            let is_covered = game.pieces(position) <= self.pieces;
            return is_covered.then(|| self.stored(game, position, measure, true))?;
        }
        let mut moves = Vec::new();
        game.moves(position, &mut moves);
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

/// The value of a result from a table. The winner makes progress by evaluation and by exchanges.
pub(crate) fn value_of(result: Wdl, evaluation: Value, pieces: u32) -> Value {
    let lead = TABLE_WIN - 30 * pieces as Value;
    match result {
        Wdl::Draw => DRAW,
        _ => (result as Value - 1) * lead + (evaluation / 4).clamp(-200, 200),
    }
}
