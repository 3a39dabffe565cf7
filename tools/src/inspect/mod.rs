//! The commands that look at a game or a position and print what they find.

mod analyse;
mod bench;
mod games;
mod lasting;
mod moves;
mod openings;
mod perft;
mod trace;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find the best move and lines for a position, or the mistakes in a file of games
    #[command(
        after_help = "Examples: damka analyse --game russian --moves 'c3-d4 b6-a5' --multipv 3\n          damka analyse games.pdn --html report.html"
    )]
    Analyse(analyse::Args),
    /// List the games and their rules
    #[command(after_help = "Example: damka games --game frisian")]
    Games(games::Args),
    /// List the legal moves of a position
    #[command(after_help = "Example: damka moves --fen W:WK47:B14,19,29,31,42")]
    Moves(moves::Args),
    /// Count the leaves of the game tree
    #[command(after_help = "Example: damka perft --game english --depth 10 --split")]
    Perft(perft::Args),
    /// Run the fixed search benchmark, and print its node signature
    #[command(after_help = "Example: damka bench --threads 2")]
    Bench(bench::Args),
    /// Make a suite of distinct openings
    #[command(
        after_help = "Example: damka openings --game russian --count 200 --seed 1 > russian.fen"
    )]
    Openings(openings::Args),
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Analyse(args) => analyse::run(&args),
        Command::Games(args) => games::run(&args),
        Command::Moves(args) => moves::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Openings(args) => openings::run(&args),
    }
}
