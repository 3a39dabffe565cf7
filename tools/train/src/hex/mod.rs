//! What is particular to training Hex.

mod backprop;
mod game;
mod optimiser;
mod products;
mod sample;
mod student;

pub(crate) use game::Player;
pub(crate) use student::HexStudent;
