//! `damka solve`

use damka_engine::{Control, Exhausted, GameState, Solution, SolveMethod, SolveOptions, solve};
use indicatif::{HumanCount, ProgressBar};
use serde_json::{Value, json};

use crate::arena::Seconds;
use crate::failure::Outcome;
use crate::flags::{OutputFlag, PositionFlags, TablesFlag, ThreadsFlag};

/// Find the exact value of a position
#[derive(clap::Args)]
#[command(after_help = "Example: damka solve --game hex:size=5 --all")]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// The method: auto for the game's own theory, alphabeta or pns
    #[arg(long, value_name = "NAME", default_value_t)]
    method: SolveMethod,
    /// Answer `unknown` after this long [default: no limit]
    #[arg(long, value_name = "SECONDS")]
    time: Option<Seconds>,
    /// About the most memory to use
    #[arg(long, value_name = "MIB", default_value_t = SolveOptions::default().memory_mib)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    memory: usize,
    #[command(flatten)]
    tables: TablesFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let state = args.position.state()?;
    let mut options = SolveOptions::default();
    (options.all_moves, options.method) = (args.all, args.method);
    (options.memory_mib, options.threads) = (args.memory, args.threads.threads);
    options.time = args.time.map(|Seconds(time)| time);
    options.tables = args.tables.open()?;

    let spinner = ProgressBar::new_spinner();
    let solution = solve(&*state, &options, &Control::new(), &mut |nodes| {
        spinner.set_message(format!(
            "{} nodes in {} s",
            HumanCount(nodes),
            spinner.elapsed().as_secs()
        ));
    });
    let seconds = spinner.elapsed().as_secs_f64();
    spinner.finish_and_clear();

    let mut facts = facts(&*state, &solution);
    facts.extend([
        ("nodes", json!(solution.nodes)),
        ("seconds", json!((seconds * 1e3).round() / 1e3)),
    ]);
    let text = Vec::from_iter(
        facts
            .iter()
            .map(|(key, value)| format!("{}: {}", key.replace('_', " "), plain(value))),
    );
    Ok(args
        .output
        .print(text.join("\n"), Value::from_iter(facts))?)
}

/// What is known, by its key in JSON.
fn facts(state: &dyn GameState, solution: &Solution) -> Vec<(&'static str, Value)> {
    let name = |&id: &_| state.move_name(id);
    let limit = |limit| {
        if limit == Exhausted::Memory {
            "memory"
        } else {
            "time"
        }
    };
    let facts = [
        (
            "result",
            json!(
                solution
                    .result
                    .map_or("unknown".to_owned(), |it| it.to_string())
            ),
        ),
        ("truth", json!(solution.truth)),
        ("nimber", json!(solution.nimber)),
        ("value", json!(solution.value)),
        ("best_move", json!(solution.best_move.as_ref().map(name))),
        (
            "winning_moves",
            json!(
                solution
                    .winning_moves
                    .as_ref()
                    .map(|it| Vec::from_iter(it.iter().map(name)))
            ),
        ),
        ("method", json!(solution.result.map(|_| solution.method))),
        ("limit", json!(solution.exhausted.map(limit))),
    ];
    facts
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(" "),
        _ => value.to_string(),
    }
}
