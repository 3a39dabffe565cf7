//! `damka train campaign`

use std::io::{self, Write};
use std::path::PathBuf;

use damka_engine::GameSpec;
use damka_engine::draughts::Variant;
use damka_jobs::Shard;
use damka_report::table;
use damka_train::{Campaign, Pupil, RECIPE, Recipe, Source, Standing, TrainError, Trainer};
use indicatif::ProgressBar;
use serde_json::json;

use crate::failure::Outcome;
use crate::flags::{OutputFlag, ThreadsFlag};

/// Train many variants by a recipe, giving most time to those that still gain
#[derive(clap::Args)]
#[command(
    after_help = "Example: damka train campaign --games frisian,turkish --dir campaign --threads 8"
)]
pub(super) struct Args {
    /// The folder for all results; DIR/VARIANT/best.weights are the outcome
    #[arg(long, value_name = "DIR", required_unless_present = "print_recipe")]
    dir: Option<PathBuf>,
    /// The variants, separated by commas [default: all]
    #[arg(
        long,
        visible_alias = "game",
        value_name = "LIST",
        value_delimiter = ',',
        value_parser = GameSpec::load
    )]
    games: Vec<GameSpec>,
    /// The weights to start with: shipped, nothing, a file, or a variant on the same board
    #[arg(long, value_name = "WEIGHTS", default_value = "shipped")]
    from: Source,
    /// A recipe in place of that of the shipped weights
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Print the recipe of the shipped weights, and train nothing
    #[arg(long)]
    print_recipe: bool,
    /// Pass over the stages before this one, as weights that are already strong should
    #[arg(long, value_name = "N", default_value_t = 1)]
    stage: usize,
    /// Begin no generation once this much processor time is spent, that of earlier runs included
    #[arg(long, value_name = "HOURS")]
    core_hours: Option<f64>,
    /// Stop after this many more generations; 0 only shows how far the campaign has come
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Only play this share of the next generation's games
    #[arg(long, value_name = "I/N", conflicts_with_all = ["steps", "core_hours"])]
    shard: Option<Shard>,
    /// The same seed gives each generation the same games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (Some(dir), false) = (&args.dir, args.print_recipe) else {
        return Ok(io::stdout().write_all(RECIPE.as_bytes())?);
    };
    let recipe = (args.recipe.as_deref()).map_or(Ok(Recipe::default()), Recipe::read)?;
    if args.games.iter().any(|it| it.variant().is_none()) {
        return Err(TrainError::NotDraughts.into());
    }
    let bar = ProgressBar::no_length();
    let observer = |event| super::show(event, &bar, args.output);
    let named = Vec::from_iter(args.games.iter().filter_map(GameSpec::variant));
    let mut variants = Vec::from_iter(
        Variant::all()
            .iter()
            .filter(|it| named.is_empty() || named.contains(it)),
    );
    for variant in named {
        variants.extend((!variants.contains(&variant)).then_some(variant));
    }
    let trainers = Vec::from_iter(variants.into_iter().map(|variant| Trainer {
        pupil: Pupil::Draughts(variant),
        from: &args.from,
        seed: args.seed,
        threads: args.threads.threads,
        observer: &observer,
    }));
    let mut campaign = Campaign::open(dir, &recipe, args.stage, &trainers)?;
    let generations = |all: &[Standing]| all.iter().map(|it| it.generations).sum::<usize>();
    let before = generations(&campaign.standings());
    let is_enough = |all: &[Standing]| {
        let spent: f64 = all.iter().map(|it| it.core_hours).sum();
        args.core_hours.is_some_and(|most| spent >= most)
            || args.steps == Some(generations(all) - before)
    };
    let ended = match (args.shard, args.steps) {
        (Some(shard), _) => campaign.play_shard(shard),
        (_, Some(0)) => Ok(()),
        _ => campaign.run(is_enough),
    };
    bar.finish_and_clear();
    ended?;
    Ok(print(&campaign.standings(), args.output)?)
}

fn print(standings: &[Standing], output: OutputFlag) -> io::Result<()> {
    let mut rows = vec![table::header(&[
        "Variant",
        "Generations",
        "Stage",
        "Elo",
        "Core-hours",
    ])];
    for &Standing {
        game,
        generations,
        stage,
        elo,
        core_hours,
        ..
    } in standings
    {
        let shown = stage.map_or("finished".to_owned(), |it| it.to_string());
        rows.push(vec![
            game.to_owned(),
            generations.to_string(),
            shown,
            format!("{elo:.0}"),
            format!("{core_hours:.2}"),
        ]);
        if output.json {
            let line = json!({ "step": "standing", "game": game, "generations": generations, "stage": stage, "elo": elo, "core_hours": core_hours });
            writeln!(io::stdout(), "{line}")?;
        }
    }
    match output.json {
        true => Ok(()),
        false => io::stdout().write_all(table::layout(&rows, 0).as_bytes()),
    }
}
