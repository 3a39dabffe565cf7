//! `damka openings`

use std::ops::RangeInclusive;
use std::str::FromStr;

use damka_engine::{OpeningCriteria, Openings};
use indicatif::ProgressBar;
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::flags::{OutputFlag, PositionFlags};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// The number of openings
    #[arg(long, value_name = "N", default_value_t = 200)]
    count: usize,
    /// The same seed gives the same openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give one side an edge, from which it expects 57% to 67% of the points
    #[arg(long)]
    unbalanced: bool,
    /// Their length [default: 3-6, or 6-12 if unbalanced]
    #[arg(long, value_name = "MIN-MAX", value_parser = range::<u8>)]
    plies: Option<RangeInclusive<u8>>,
    /// The size of their score, with a man at 100 [default: 0-20, or by the game if unbalanced]
    #[arg(long, value_name = "MIN-MAX", value_parser = range::<u32>)]
    score: Option<RangeInclusive<u32>>,
    /// The nodes of the search that scores each line
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    nodes: u64,
    #[command(flatten)]
    output: OutputFlag,
}

#[derive(Debug, thiserror::Error)]
#[error("found only {found} of {wanted} openings: widen --plies or --score")]
struct TooFew {
    found: usize,
    wanted: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("expected a number, or a range from low to high such as 3-6")]
struct BadRange;

fn range<T: FromStr + PartialOrd>(text: &str) -> Result<RangeInclusive<T>, BadRange> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
        _ => Err(BadRange),
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let start = args.position.state()?;
    let mut criteria = if args.unbalanced {
        OpeningCriteria::unbalanced(start.spec())
    } else {
        OpeningCriteria::balanced()
    };
    criteria.nodes = args.nodes;
    if let Some(plies) = &args.plies {
        criteria.plies = usize::from(*plies.start())..=usize::from(*plies.end());
    }
    if let Some(score) = &args.score {
        criteria.imbalance = score.clone();
    }

    let bar = ProgressBar::new(args.count as u64);
    let mut found = 0;
    for opening in Openings::new(&*start, criteria, args.seed).take(args.count) {
        let fen = opening.state.fen();
        let json = json!({ "fen": fen, "moves": opening.moves, "score": opening.score });
        bar.suspend(|| args.output.print(&fen, json))?;
        bar.inc(1);
        found += 1;
    }
    bar.finish_and_clear();
    if found < args.count {
        return Err(Failure::Fault(Box::new(TooFew {
            found,
            wanted: args.count,
        })));
    }
    Ok(())
}
