//! `damka train`: learns the evaluation from self-play.

mod adam;
mod data;
mod error;
mod fit;
mod game;
mod generations;
mod recipe;
mod selfplay;
mod source;

use std::path::PathBuf;

use damka_engine::GameSpec;

use crate::failure::Outcome;
use crate::flags::{OutputFlag, ThreadsFlag};
use crate::support::shard::Shard;
use error::TrainError;
use fit::{Fit, Schedule};
use generations::Plan;
use selfplay::{Amount, SelfPlay};
use source::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Train a variant: self-play, fitting and a gate match, for some generations
    #[command(
        after_help = "Example: damka train run --game russian --from nothing --dir russian --threads 2"
    )]
    Run {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        plan: Plan,
    },
    /// Play games and store their positions
    #[command(after_help = "Example: damka train selfplay --game russian --dir data --shard 1/4")]
    Selfplay {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        amount: Amount,
        /// The folder for the data
        #[arg(long, value_name = "DIR")]
        dir: PathBuf,
        /// Play only this share of the games
        #[arg(long, value_name = "I/N", default_value = "1/1")]
        shard: Shard,
    },
    /// Fit weights to stored positions
    #[command(after_help = "Example: damka train fit --game russian --out russian.weights data")]
    Fit {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        schedule: Schedule,
        /// The weights file to write; FILE.svg gets a plot of the loss
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Folders of training data
        #[arg(value_name = "DIR", required = true)]
        data: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Common {
    /// The variant
    #[arg(long, value_name = "SPEC", default_value = "international")]
    game: GameSpec,
    /// The weights to start with: shipped, nothing, a file, or a variant on the same board
    #[arg(long, value_name = "WEIGHTS", default_value = "shipped")]
    from: Source,
    /// The same seed gives the same results
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let (Step::Run { common, .. } | Step::Selfplay { common, .. } | Step::Fit { common, .. }) =
        &args.step;
    let variant = common.game.variant().ok_or(TrainError::NotDraughts)?;
    let weights = common.from.load(variant)?;
    match &args.step {
        Step::Run { plan, .. } => plan.run(common, variant, weights)?,
        Step::Selfplay {
            amount, dir, shard, ..
        } => {
            SelfPlay {
                common,
                variant,
                amount,
                weights,
                folder: dir,
                shard: *shard,
                seed: common.seed,
            }
            .run()?;
        }
        Step::Fit {
            schedule,
            out,
            data,
            ..
        } => Fit {
            common,
            variant,
            schedule,
        }
        .run(data, weights.as_ref(), out)?,
    }
    Ok(())
}
