//! Tests that drive the real `damka` executable.

mod arena;
mod commands;
mod engine;
mod harness;
mod train;
