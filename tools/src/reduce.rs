//! `damka reduce`

use damka_engine::{GameSpec, Target, reduce};
use serde_json::json;

use crate::failure::Outcome;
use crate::flags::OutputFlag;

/// Rewrite a formula or a machine as another game with the same winner
#[derive(clap::Args)]
#[command(after_help = "Example: damka reduce --game qbf:file=f.qdimacs --to geography > f.graph")]
pub(crate) struct Args {
    /// The game to rewrite: qbf or atm
    #[arg(long, value_name = "SPEC", value_parser = GameSpec::load)]
    game: GameSpec,
    /// What it becomes: cnf (also qbf), geography or node-kayles
    #[arg(long, value_name = "NAME", default_value_t)]
    to: Target,
    /// Print a graph for Graphviz, not for `damka solve`
    #[arg(long)]
    dot: bool,
    #[command(flatten)]
    output: OutputFlag,
}

#[derive(Debug, thiserror::Error)]
#[error("--dot needs a graph: give --to geography or --to node-kayles")]
struct NoGraph;

pub(crate) fn run(args: &Args) -> Outcome {
    let reduction = reduce(&args.game, args.to)?;
    let text = if args.dot {
        reduction.dot.ok_or(NoGraph)?
    } else {
        reduction.text
    };
    Ok(args.output.print(
        text.trim_end(),
        json!({ "to": args.to.name(), "text": text }),
    )?)
}
