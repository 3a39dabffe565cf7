//! `damka match`: tournaments between engines.

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Command) -> Outcome {
    match command {}
}
