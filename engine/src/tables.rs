//! What search asks of endgame tables. The crate `damka-tablebases` answers.

use std::fmt;
use std::sync::Arc;

use crate::games::draughts::{Ending, Variant};
use crate::games::otrio::{Board, End, Preference};
use crate::state::{GameState, MoveId, Seat};

/// The most pieces that a table can have.
pub const MAX_TABLE_PIECES: u32 = 8;

/// The result of a position for the side to move, with best play and without move-count draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    /// It loses.
    Loss,
    /// Neither side can win.
    Draw,
    /// It wins.
    Win,
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][*self as usize])
    }
}

/// What a table tells beside the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// Nothing.
    Outcome,
    /// The plies to the end of the game.
    End,
    /// The plies to the next capture or advance of a man, that one included.
    Conversion,
}

/// A result with its plies: 0 for a draw, `1 + 2n` for a loss and `2 + 2n` for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableValue(pub u16);

impl TableValue {
    /// Neither side can win.
    pub const DRAW: Self = Self(0);

    /// A win or a loss.
    #[inline]
    pub fn decided(is_win: bool, plies: u16) -> Self {
        Self(1 + u16::from(is_win) + 2 * plies)
    }

    /// The result alone.
    #[inline]
    pub fn wdl(self) -> Wdl {
        match self.0 {
            0 => Wdl::Draw,
            code if code % 2 == 1 => Wdl::Loss,
            _ => Wdl::Win,
        }
    }

    /// The plies, which for a draw are 0.
    #[inline]
    pub fn plies(self) -> u16 {
        self.0.saturating_sub(1) / 2
    }

    /// The value of the move that led here, for the side that made it.
    #[inline]
    pub fn before(self, measure: Measure, is_reversible: bool) -> Self {
        let plies = match measure {
            Measure::Outcome => 0,
            Measure::Conversion if !is_reversible => 1,
            _ => self.plies() + 1,
        };
        match self.wdl() {
            Wdl::Draw => Self::DRAW,
            result => Self::decided(result == Wdl::Loss, plies),
        }
    }

    /// Higher for the better value: a quick win, or a slow loss.
    #[inline]
    pub fn merit(self) -> i32 {
        (self.wdl() as i32 - 1) * (i32::from(u16::MAX) - i32::from(self.plies()))
    }
}

/// A set of tables.
pub trait TableSource: fmt::Debug + Send + Sync {
    /// The most pieces of any of its tables for this variant.
    fn pieces(&self, variant: &Variant) -> u32;

    /// The value of a position without a capture, in which both sides have a piece. Unless it
    /// `may_read`, only what is in memory is looked at.
    fn get(
        &self,
        variant: &Variant,
        ending: &Ending<u128>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue>;

    /// A bit for each number of pieces at which three-player Otrio has a table.
    fn otrio_layers(&self, preference: Preference) -> u32;

    /// The max^n value of a position of three-player Otrio that is not over.
    fn otrio_end(&self, preference: Preference, board: &Board) -> Option<End>;

    /// A message for each file that has failed since the last call.
    fn take_faults(&self) -> Vec<String>;
}

/// Endgame tables, as `damka_tablebases::open` gives them. Clones share them.
#[derive(Clone, Debug)]
pub struct Tables(pub(crate) Arc<dyn TableSource>);

impl PartialEq for Tables {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Tables {}

/// What the tables know about a position. They ignore the move-count draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// For the side to move.
    pub result: Wdl,
    /// The seat that wins.
    pub winner: Option<Seat>,
    /// The plies to the end of a decided game, if distances were built.
    pub plies_to_end: Option<u32>,
    /// Likewise, the plies to the next capture or advance of a man, that one included.
    pub plies_to_conversion: Option<u32>,
}

impl Tables {
    #[doc(hidden)]
    pub fn new(source: impl TableSource + 'static) -> Self {
        Self(Arc::new(source))
    }

    /// The most pieces of any table for this variant, or 0 if it has none.
    pub fn pieces(&self, variant: &Variant) -> u32 {
        self.0.pieces(variant)
    }

    /// `None` if a table that it takes is missing or damaged.
    pub fn probe(&self, state: &dyn GameState) -> Option<Probe> {
        let mover = state.turn().first();
        let winner = match state.otrio() {
            Some((game, board)) => game.consult(board, self)?.0.winner(),
            None => match state.table_value(self, Measure::Outcome)?.wdl() {
                Wdl::Win => Some(mover),
                Wdl::Draw => None,
                Wdl::Loss => Some(1 - mover),
            },
        };
        let result = winner.map_or(
            Wdl::Draw,
            |seat| if seat == mover { Wdl::Win } else { Wdl::Loss },
        );
        let plies = |measure| {
            let value = (result != Wdl::Draw).then(|| state.table_value(self, measure))??;
            Some(value.plies().into())
        };
        Some(Probe {
            result,
            winner,
            plies_to_end: plies(Measure::End),
            plies_to_conversion: plies(Measure::Conversion),
        })
    }

    /// Best play to the end of the game, where the distance is known. Otherwise it is one move
    /// that keeps the result.
    pub fn best_line(&self, state: &dyn GameState) -> Vec<MoveId> {
        if let Some((game, board)) = state.otrio() {
            return Vec::from_iter(game.consult(board, self).and_then(|(_, best)| best));
        }
        let known = state.table_value(self, Measure::End);
        let (measure, length) = match known.filter(|value| value.wdl() != Wdl::Draw) {
            Some(value) => (Measure::End, value.plies()),
            None => (Measure::Outcome, 1),
        };
        let mut state = state.fork();
        let best_move = |_| {
            let moves = state.legal_moves();
            let merit = |id| {
                state.play(id);
                let value = state.table_value(self, measure);
                state.undo();
                Some((value?.before(measure, false).merit(), std::cmp::Reverse(id)))
            };
            let merits: Option<Vec<_>> = moves.into_iter().map(merit).collect();
            let (_, std::cmp::Reverse(best)) = merits?.into_iter().max()?;
            state.play(best);
            Some(best)
        };
        (0..length).map_while(best_move).collect()
    }

    /// A message for each file that was found missing or damaged since the last call. Each file is
    /// named once, and its positions count as unknown.
    pub fn take_faults(&self) -> Vec<String> {
        self.0.take_faults()
    }
}
