//! What is particular to training draughts.

mod backprop;
mod centring;
mod examples;
mod game;
mod growth;
mod learner;
mod loss;
mod referee;
mod sample;
mod student;
mod vectors;

pub(crate) use game::Player;
pub(crate) use student::DraughtsStudent;
