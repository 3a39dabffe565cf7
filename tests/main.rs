//! Tests that drive the real `damka` executable.

mod arena;
mod book;
mod commands;
mod engine;
mod harness;
mod seats;
mod solve;
mod study;
mod tables;
mod train;
