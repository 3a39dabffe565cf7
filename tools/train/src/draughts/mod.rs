//! What is particular to training draughts.

mod backprop;
mod game;
mod growth;
mod learner;
mod sample;
mod student;
mod vectors;

pub(crate) use game::Player;
pub(crate) use student::DraughtsStudent;
