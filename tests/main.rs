//! Tests that drive the real `damka` executable.

mod arena;
mod engine;
