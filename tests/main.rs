//! Tests that drive the real `damka` executable.

mod arena;
mod book;
mod bulk;
mod commands;
mod engine;
mod harness;
mod layers;
mod matrices;
mod outputs;
mod pdn;
mod pdn_cases;
mod play;
mod rate;
mod seats;
mod sgf;
mod signatures;
mod solve;
mod study;
mod tables;
mod train;
mod trees;
mod variants;
mod web;
