//! The static traits that a two-player game implements, and a folder per family of games.
//!
//! Search is generic over [`Game`] and [`Tactics`]. Their methods run at every node, so
//! implementations mark them `#[inline(always)]`: only inlined code gets the instruction set that
//! [`crate::cpu`] picks at run time.

pub(crate) mod draughts;
pub(crate) mod weighted_tree;

use std::fmt::Debug;

use crate::error::{FenError, MoveError};
use crate::games::draughts::Ending;
use crate::state::{Cell, Counter, MoveDetail, MoveId, Seat};

/// The result of a finished game, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Win,
    Loss,
    /// What the opponent pays, in a game that is played for a number.
    Payoff(i32),
}

/// What [`Game::plies_to_draw`] gives when no draw rule is counting.
pub(crate) const NO_DRAW_IN_SIGHT: u32 = u8::MAX as u32;

/// The rules of a game for two alternating players.
pub(crate) trait Game: Clone + Debug + Send + Sync + 'static {
    type Position: Copy + Debug + Send + Sync;
    type Move: Copy + Debug + Eq + Send + Sync;

    fn initial(&self) -> Self::Position;

    fn mover(&self, position: &Self::Position) -> Seat;

    /// Appends the legal moves, in a fixed order. There are none exactly when the game is decided.
    fn moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>);

    /// The number of legal moves. `scratch` is left as it was.
    fn count_moves(&self, position: &Self::Position, scratch: &mut Vec<Self::Move>) -> usize;

    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// Covers all that decides the legal moves, and leaves out the draw counters.
    fn key(&self, position: &Self::Position) -> u64;

    /// The result of a position without legal moves.
    fn verdict(&self, position: &Self::Position) -> Verdict;

    /// Plies until a counter draws the game; 0 if it is drawn now. A [`Verdict`] comes first.
    fn plies_to_draw(&self, position: &Self::Position) -> u32;

    /// The position as if it had just been set up.
    fn without_draw_counts(&self, position: &Self::Position) -> Self::Position;

    /// How many plies back an equal position may lie.
    fn reversible_plies(&self, position: &Self::Position) -> usize;

    /// The occurrence of a position that draws the game.
    fn repetition_limit(&self) -> Option<u32>;

    /// Whether going round in circles ends in a draw, by repetition or by a counter.
    fn cycles_draw(&self) -> bool;
}

/// The number of values that [`Tactics::move_slot`] takes.
pub(crate) const MOVE_SLOTS: usize = 1024;

/// What search needs to know about a game beyond its rules.
pub(crate) trait Tactics: Game {
    /// Whether the mover has forcing moves and no others, so that it cannot stand pat.
    fn is_forced(&self, position: &Self::Position) -> bool;

    /// Whether the opponent would have a forcing move if it were its turn.
    fn is_threatened(&self, position: &Self::Position) -> bool;

    /// Whether a position that is not forced has a legal move.
    fn can_move(&self, position: &Self::Position) -> bool;

    /// The moves of a forced position, as [`Game::moves`] gives them.
    fn forced_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>);

    /// The moves of a position that is not forced, as [`Game::moves`] gives them.
    fn quiet_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>);

    /// A number below [`MOVE_SLOTS`], shared by moves that tend to be good in the same positions.
    fn move_slot(&self, position: &Self::Position, mv: Self::Move) -> usize;

    /// The pieces on the board, in a game that can have endgame tables.
    #[inline(always)]
    fn pieces(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }

    /// The position as tables index it, unless none could hold it.
    fn ending(&self, _position: &Self::Position) -> Option<Ending<u128>> {
        None
    }

    /// As [`Game::key`], with the draw counters.
    fn key_with_counters(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    /// The plies that no counter can cut short, whatever is played.
    fn plies_safe_from_draws(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }
}

/// A game's text forms. `legal` is always what [`Game::moves`] gave for `position`.
pub(crate) trait Notation: Game {
    fn read_position(&self, text: &str) -> Result<Self::Position, FenError>;

    fn write_position(&self, position: &Self::Position) -> String;

    fn read_move(
        &self,
        position: &Self::Position,
        legal: &[Self::Move],
        text: &str,
    ) -> Result<MoveId, MoveError>;

    fn write_move(&self, position: &Self::Position, legal: &[Self::Move], mv: Self::Move)
    -> String;

    fn move_detail(&self, position: &Self::Position, mv: Self::Move) -> MoveDetail;

    fn cells(&self, position: &Self::Position) -> Vec<Cell>;

    /// Why a position without legal moves is won or lost.
    fn explain_verdict(&self, position: &Self::Position) -> String;

    /// Why a position with no plies left is drawn.
    fn explain_draw(&self, position: &Self::Position) -> String;

    /// The counters behind [`Game::plies_to_draw`].
    fn counters(&self, position: &Self::Position) -> Vec<Counter>;
}
