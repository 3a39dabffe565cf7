//! The `damka` command line.

mod arena;
mod book;
mod engine;
mod failure;
mod flags;
mod inspect;
mod reduce;
mod solve;
mod study;
mod support;
mod tb;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Outcome;

/// A draughts engine for 17 variants, with a match runner.
///
/// Without a command it is the engine on stdin and stdout, and the first line picks the dialect.
#[derive(Parser)]
#[command(name = "damka", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: engine::Args,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Engine(engine::Command),
    #[command(flatten)]
    Inspect(inspect::Command),
    #[command(flatten)]
    Arena(arena::Command),
    Solve(solve::Args),
    Reduce(reduce::Args),
    /// Learn the evaluation from self-play
    Train(train::Args),
    /// Build, check and read endgame tables
    #[command(subcommand)]
    Tb(tb::Command),
    /// Build and read opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Run an experiment from the source papers
    #[command(subcommand)]
    Study(study::Command),
}

fn run(cli: Cli) -> Outcome {
    match cli.command {
        None => engine::run_bare(cli.engine),
        Some(Command::Engine(command)) => engine::run(command),
        Some(Command::Inspect(command)) => inspect::run(command),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Reduce(args)) => reduce::run(&args),
        Some(Command::Train(args)) => train::run(&args),
        Some(Command::Tb(command)) => tb::run(&command),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Study(command)) => study::run(&command),
        Some(Command::Arena(command)) => arena::run(command),
    }
}

fn main() -> ExitCode {
    failure::exit_code(run(Cli::parse_from(engine::arguments())))
}
