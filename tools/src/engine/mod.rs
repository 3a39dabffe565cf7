//! The commands that run the engine behind a protocol.

use crate::failure::Outcome;

#[derive(clap::Args)]
pub(crate) struct Args {}

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run_bare(_: Args) -> Outcome {
    Ok(())
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {}
}
