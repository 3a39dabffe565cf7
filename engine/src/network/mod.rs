//! A small quantised network, for any game that lists its inputs. [`conv`] has another, for Hex.
//!
//! Each input says that one kind of piece stands on one square, as the mover sees it. The inputs
//! feed a wide layer, which is kept up to date from one position to the next. Its units are
//! multiplied in pairs, so that they can stand for shapes. Then come two small layers, in one of
//! several heads chosen by the number of pieces. The inputs may have other weights for each phase of
//! the game too, which adds knowledge at no cost in time. Each input also has a direct line to the output,
//! for material. The output is the logit of the mover's expected result.

pub(crate) mod conv;
mod file;
mod forward;
mod head;
mod parameters;
mod quantised;
mod simd;

pub(crate) use file::FORMAT;
pub(crate) use forward::Accumulator;
pub use parameters::{
    BLOCK, DIRECT_GAIN, HEADS, HeadShape, MAX_WIDTH, MIDDLE, Parameters, Shape, Span, TOP,
    WEIGHT_LIMIT,
};
pub(crate) use quantised::Network;
