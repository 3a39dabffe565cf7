//! Games of Hex as HexGui and benzene see them, and their files in SGF.

mod board;
mod sgf;
mod syntax;

pub(crate) use board::{Board, BoardError, COLOURS, RESIGN, SWAP, SWAP_PIECES, SWAP_SIDES};
pub use sgf::{Sgf, SgfError};
