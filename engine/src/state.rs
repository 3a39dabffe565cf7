//! The object-safe layer: a game in progress, whatever the game.

use std::fmt;

use crate::catalog::GameSpec;
use crate::error::{FenError, MoveError};
use crate::games::draughts::DraughtsState;

/// A player. Seat 0 starts from the game's initial position; it is UGI's `p1`.
pub type Seat = usize;

/// The seats that have to act: one in an alternating game, several in a simultaneous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(u8);

impl Turn {
    pub(crate) const BOTH: Self = Self(0b11);

    pub(crate) fn of(seat: Seat) -> Self {
        Self(1 << seat)
    }

    /// Whether `seat` has to act.
    pub fn includes(self, seat: Seat) -> bool {
        self.seats().any(|acting| acting == seat)
    }

    /// The acting seats in ascending order.
    pub fn seats(self) -> impl Iterator<Item = Seat> {
        (0..u8::BITS as Seat).filter(move |seat| self.0 >> seat & 1 == 1)
    }

    /// The lowest acting seat, which is the mover in an alternating game.
    pub fn first(self) -> Seat {
        self.0.trailing_zeros() as Seat
    }
}

/// A legal move, by its place among the moves of the position that it was taken from.
///
/// It means nothing in any other position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveId(pub(crate) usize);

/// How a game ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Each seat's share of the point, from 0 to 1. The shares add up to 1.
    pub payoffs: Vec<f64>,
    /// What seat 0 is paid, in a game that is played for a number.
    pub value: Option<i32>,
    /// The rule that ended the game, in words: "Black has no legal move".
    pub reason: String,
}

impl Outcome {
    /// The seat that takes the whole point, if one does.
    pub fn winner(&self) -> Option<Seat> {
        self.payoffs.iter().position(|&payoff| payoff == 1.0)
    }
}

/// A draw rule that is counting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counter {
    /// A name without blanks, such as `king-moves` or `repetition`.
    pub name: &'static str,
    /// Plies so far; for `repetition`, the times that this position has occurred.
    pub count: u32,
    /// The count at which the game is drawn.
    pub limit: u32,
}

/// A place on the board, for drawing it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Its name in moves and positions.
    pub name: String,
    /// Columns from the left, from 0.
    pub x: u8,
    /// Rows from the bottom, from 0.
    pub y: u8,
    /// The owner and the kind (`man`, `king`, `stone`, `small`) of each piece that stands here.
    pub pieces: Vec<(Seat, &'static str)>,
}

/// A move spelt out for a frontend that knows no rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveDetail {
    /// The seat that makes it.
    pub seat: Seat,
    /// The names of the cells that the piece visits, first to last.
    pub route: Vec<String>,
    /// The names of the cells that lose a piece, in the order of capture.
    pub victims: Vec<String>,
}

/// A game in progress: a start position and the moves played from it.
///
/// Get one from [`GameSpec::start`]. Draw rules never take a move away: a game that
/// [`outcome`](Self::outcome) calls drawn can be played on, because clients count draws differently.
///
/// # Panics
///
/// Methods that take a [`MoveId`] may panic if it comes from another position.
pub trait GameState: fmt::Debug + Send + Sync + crate::search::Searchable {
    /// The game being played.
    fn spec(&self) -> &GameSpec;

    /// An independent copy, history included.
    fn fork(&self) -> Box<dyn GameState>;

    /// Starts again from the game's initial position.
    fn reset(&mut self);

    /// Starts again from a position. On an error nothing changes.
    fn set_fen(&mut self, text: &str) -> Result<(), FenError>;

    /// The current position, in the form that [`set_fen`](Self::set_fen) reads.
    fn fen(&self) -> String;

    /// A hash of the current position. Equal positions have equal keys.
    fn key(&self) -> u64;

    /// The seats that act now. When several do, each plays one move, in any order.
    fn turn(&self) -> Turn;

    /// The legal moves of the acting seats, in a fixed order.
    fn legal_moves(&self) -> Vec<MoveId>;

    /// Finds the legal move that `text` names.
    fn parse_move(&self, text: &str) -> Result<MoveId, MoveError>;

    /// The move in the game's notation: without blanks, and unlike any other legal move's.
    fn move_name(&self, id: MoveId) -> String;

    /// The move's seat, route and victims.
    fn move_detail(&self, id: MoveId) -> MoveDetail;

    /// Makes a move.
    fn play(&mut self, id: MoveId);

    /// Takes back the last move. Returns false if none was played.
    fn undo(&mut self) -> bool;

    /// The number of moves played since the start position.
    fn plies(&self) -> usize;

    /// How the game ended, if it is over in the current position.
    fn outcome(&self) -> Option<Outcome>;

    /// The draw rules that are counting now.
    fn counters(&self) -> Vec<Counter>;

    /// The board's cells with their pieces.
    fn cells(&self) -> Vec<Cell>;

    /// The same game by square numbers, if it is draughts.
    fn draughts(&self) -> Option<&dyn DraughtsState>;

    /// As [`draughts`](Self::draughts), for setting a position.
    fn draughts_mut(&mut self) -> Option<&mut dyn DraughtsState>;

    /// Parses a move and makes it. On an error nothing changes.
    fn play_text(&mut self, text: &str) -> Result<(), MoveError> {
        let id = self.parse_move(text)?;
        self.play(id);
        Ok(())
    }
}

impl Clone for Box<dyn GameState> {
    fn clone(&self) -> Self {
        self.fork()
    }
}
