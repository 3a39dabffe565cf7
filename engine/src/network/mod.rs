//! A small quantised network, for any game that lists its inputs. [`conv`] has another, for Hex.
//!
//! Each input says that one kind of piece stands on one square, as the mover sees it. The inputs
//! feed a wide layer, which is kept up to date from one position to the next. Its units are
//! multiplied in pairs, so that they can stand for shapes. Then come two small layers, in one of
//! several heads chosen by the number of pieces. The inputs may have other weights for each phase of
//! the game too, which adds knowledge at no cost in time. Patterns of a few squares feed a part of the
//! wide layer, and each input has a direct line to the output, for material.
//!
//! The first output is the logit of the mover's expected result. The second is its spread: how far a
//! search is likely to differ from it.

pub(crate) mod conv;
mod file;
mod forward;
mod head;
mod parameters;
mod patterns;
mod quantised;
mod simd;

pub(crate) use file::FORMAT;
pub(crate) use forward::Accumulator;
pub use parameters::{
    BLOCK, DIRECT_GAIN, HEADS, HeadShape, MAX_WIDTH, MIDDLE, Parameters, Shape, Span, TOP,
    USUAL_SPREAD, WEIGHT_LIMIT,
};
pub(crate) use patterns::PATTERN_SQUARES;
pub use patterns::{PATTERN_UNITS, Patterns};
pub(crate) use quantised::Network;
