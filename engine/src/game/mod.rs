//! What a game is: the traits that it implements, and the words that all games share.

mod contracts;
mod outcome;
mod play;
mod rules;
mod seat;
mod tablebase;

pub(crate) use contracts::{
    Estimate, Evaluate, Game, MOVE_SLOTS, MoveShapes, NO_DRAW_IN_SIGHT, Notation, Owners, Random,
    Structures, Tactics,
};
pub use outcome::{Counter, DrawRules, Outcome, Verdict, Wdl};
pub(crate) use play::Play;
pub use rules::Rules;
pub use seat::{Cell, MoveDetail, MoveId, Seat, Turn};
pub(crate) use tablebase::Tablebase;
pub use tablebase::{MAX_TABLE_PIECES, Measure, TableValue};
