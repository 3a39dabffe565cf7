//! Draughts: each variant is a row of data or a file, on one of ten compiled families of bitboards.

mod bits;
mod board;
mod capture_search;
mod captures;
mod counts;
mod definition;
mod draw_rules;
mod draws;
mod endings;
mod evaluation;
pub(crate) mod family;
mod fen;
mod fen_counters;
mod gait;
mod king_jumps;
mod move_count;
mod move_text;
mod movement;
mod notation;
mod plain_moves;
mod playable;
mod position;
mod route;
mod rules;
#[cfg(test)]
mod search_tests;
mod shapes;
mod simple_eval;
mod square_text;
mod style_eval;
mod summary;
mod trained_eval;
mod variant;
mod variants;

pub use bits::{Bit, Bits};
pub use board::{Colour, Piece, Setup, Square};
pub use endings::{Ending, EndingRules, Geometry};
pub use evaluation::{Eval, Style};
pub(crate) use family::{Family, family_of};
pub use gait::{KingRange, Removal};
pub use movement::Movement;
pub use notation::Route;
pub use playable::DraughtsTables;
pub(crate) use rules::Draughts;
pub use trained_eval::{MAX_INPUTS, PieceKind, opponents_input};
pub use variant::{Priority, Promotion, Variant};
