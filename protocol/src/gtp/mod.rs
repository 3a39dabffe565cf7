//! The Go Text Protocol, for Hex, as HexGui and benzene speak it.

pub(crate) mod client;
mod command;
mod handler;
mod timing;

pub(crate) use command::is_command;
pub(crate) use handler::GtpHandler;

use crate::hex::{COLOURS, RESIGN, SWAP, SWAP_PIECES, SWAP_SIDES};

const HEX_ONLY: &str = "GTP offers Hex and Rex only";

/// damka's own commands: one sets an option, and one the limits of `genmove`, in the words of UGI.
const SET_OPTION: &str = "param_damka";
const SET_LIMITS: &str = "damka-limits";
