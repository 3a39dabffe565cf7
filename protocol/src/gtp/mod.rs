//! The Go Text Protocol, for Hex, as HexGui and benzene speak it.

mod board;
mod command;
pub(crate) mod speaker;
mod timing;

pub(crate) use command::is_command;

/// By colour, as the engine's positions have them.
pub(crate) const COLOURS: [&str; 2] = ["black", "white"];

/// GTP's name for the swap, and the engine's.
pub(crate) const SWAP_PIECES: &str = "swap-pieces";
pub(crate) const SWAP: &str = "swap";
pub(crate) const RESIGN: &str = "resign";

/// damka's own commands: one sets an option, and one the limits of `genmove`, in the words of UGI.
pub(crate) const SET_OPTION: &str = "param_damka";
pub(crate) const SET_LIMITS: &str = "damka-limits";
