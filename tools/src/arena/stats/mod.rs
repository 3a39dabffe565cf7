//! From results to Elo, its interval and the sequential test.

mod elo;
mod haul;
mod sprt;
mod tally;

pub(crate) use elo::Rating;
pub(crate) use haul::Haul;
pub(crate) use sprt::{Model, Sprt, Verdict};
pub(crate) use tally::{Sample, Tally};
