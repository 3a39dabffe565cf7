//! `damka train`: learns the evaluation from self-play.

mod campaign;

use std::io;
use std::path::PathBuf;

use damka_engine::GameSpec;
use damka_jobs::Shard;
use damka_train::{Amount, Event, Pupil, Schedule, Source, Stage, Trainer};
use indicatif::ProgressBar;
use serde_json::json;

use crate::failure::Outcome;
use crate::flags::{OutputFlag, ThreadsFlag};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Campaign(campaign::Args),
    #[command(flatten)]
    OfOneVariant(Task),
}

#[derive(clap::Subcommand)]
enum Task {
    /// Train a variant: self-play, fitting and a gate match, for some generations
    #[command(
        after_help = "Example: damka train run --game russian --from nothing --dir russian --threads 2"
    )]
    Run {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        plan: PlanFlags,
    },
    /// Play games and store their positions
    #[command(after_help = "Example: damka train selfplay --game russian --dir data --shard 1/4")]
    Selfplay {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        amount: AmountFlags,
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
        schedule: ScheduleFlags,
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
    /// The variant, or hex with the largest size to play on
    #[arg(long, value_name = "SPEC", default_value = "international", value_parser = GameSpec::load)]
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

#[derive(clap::Args)]
struct PlanFlags {
    /// The folder for all results; DIR/best.weights is the outcome
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
    /// The number of generations, those of earlier runs included
    #[arg(long, value_name = "N", default_value_t = 5)]
    generations: u32,
    /// Fit to the games of this many latest generations
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// The pairs of games that new weights play against the best so far; 0 accepts them unseen
    #[arg(long, value_name = "N", default_value_t = 200)]
    gate_pairs: u32,
    #[command(flatten)]
    amount: AmountFlags,
    #[command(flatten)]
    schedule: ScheduleFlags,
}

#[derive(clap::Args)]
struct AmountFlags {
    /// The number of games, rounded up to a hundred
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The nodes searched for each move
    #[arg(long, value_name = "N", default_value_t = 2_000)]
    nodes: u64,
    /// The share of games whose ending is played a second time, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = fraction)]
    endings: f32,
    /// Endgame tables, for the players to search with and to judge the results
    #[arg(long, value_name = "DIR")]
    tablebase_path: Option<PathBuf>,
}

#[derive(clap::Args)]
struct ScheduleFlags {
    /// The passes over the data
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The learning rate at its peak; it falls to zero
    #[arg(long, value_name = "RATE", default_value_t = 0.003, value_parser = fraction)]
    rate: f32,
    /// How much the game's result counts against the search's score, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = fraction)]
    result_weight: f32,
    /// The units of the wide layer, a multiple of 256 [default: as in the weights to start with]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The phases of the game with a wide layer each: 1, 2 or 4 [default: as in the weights to start with]
    #[arg(long, value_name = "N")]
    phases: Option<usize>,
    /// Give the network patterns of five squares, if it has none yet
    #[arg(long)]
    patterns: bool,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    let value = text.replace(',', ".").parse().ok();
    value
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1")
}

impl From<AmountFlags> for Amount {
    fn from(flags: AmountFlags) -> Self {
        Self {
            games: flags.games,
            nodes: flags.nodes,
            endings: flags.endings,
            tablebase_path: flags.tablebase_path,
        }
    }
}

impl From<ScheduleFlags> for Schedule {
    fn from(flags: ScheduleFlags) -> Self {
        Self {
            epochs: flags.epochs,
            rate: flags.rate,
            result_weight: flags.result_weight,
            width: flags.width,
            phases: flags.phases,
            patterns: flags.patterns,
        }
    }
}

pub(crate) fn run(args: Args) -> Outcome {
    match args.step {
        Step::Campaign(args) => campaign::run(&args),
        Step::OfOneVariant(task) => run_task(task),
    }
}

fn run_task(task: Task) -> Outcome {
    let (Task::Run { common, .. } | Task::Selfplay { common, .. } | Task::Fit { common, .. }) =
        &task;
    let (bar, output, from) = (ProgressBar::no_length(), common.output, common.from.clone());
    let trainer = Trainer {
        pupil: Pupil::of(&common.game)?,
        from: &from,
        seed: common.seed,
        threads: common.threads.threads,
        observer: &|event| show(event, &bar, output),
    };
    let ended = match task {
        Task::Selfplay {
            amount, dir, shard, ..
        } => trainer.selfplay(&amount.into(), &dir, shard),
        Task::Fit {
            schedule,
            out,
            data,
            ..
        } => trainer.fit(&schedule.into(), &data, &out),
        Task::Run { plan, .. } => {
            let (selfplay, fit) = (plan.amount.into(), plan.schedule.into());
            let stage = Stage {
                selfplay,
                fit,
                window: plan.window,
                gate_pairs: plan.gate_pairs,
            };
            trainer.run(&plan.dir, plan.generations, &stage)
        }
    };
    bar.finish_and_clear();
    Ok(ended?)
}

fn show(event: Event, bar: &ProgressBar, output: OutputFlag) -> io::Result<()> {
    let (text, json) = match event {
        Event::Chosen(it) => {
            let (game, generation, stage) = (it.game, it.generations + 1, it.stage.unwrap_or(0));
            (
                format!("{game}: generation {generation}, at stage {stage}"),
                json!({ "step": "campaign", "game": game, "generation": generation, "stage": stage }),
            )
        }
        Event::Begun(length) => {
            bar.reset();
            bar.set_length(length);
            return Ok(());
        }
        Event::Advanced(count) => {
            bar.inc(count);
            return Ok(());
        }
        Event::Played {
            games,
            positions,
            seconds,
        } => (
            format!("played {games} new games, {positions} positions, in {seconds:.0} s"),
            json!({ "step": "selfplay", "games": games, "positions": positions, "seconds": seconds }),
        ),
        Event::Fitted {
            epoch,
            positions,
            loss,
            held_out_loss: held,
        } => (
            format!("epoch {epoch} of {positions} positions: loss {loss:.6}, held out {held:.6}"),
            json!({ "step": "fit", "epoch": epoch, "positions": positions, "loss": loss, "held_out_loss": held }),
        ),
        Event::Gated {
            generation,
            wins,
            draws,
            losses,
            accepted,
        } => (
            format!(
                "generation {generation}: +{wins} ={draws} -{losses}, {}",
                if accepted { "accepted" } else { "rejected" }
            ),
            json!({ "step": "gate", "generation": generation, "wins": wins, "draws": draws, "losses": losses, "accepted": accepted }),
        ),
    };
    bar.suspend(|| output.print(text, json))
}
