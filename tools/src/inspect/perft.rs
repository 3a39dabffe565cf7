//! `damka perft`

use std::time::Instant;

use crossbeam::queue::SegQueue;
use damka_engine::{Control, GameState, MAX_DEPTH, MoveId, perft};
use serde_json::json;

use super::moves::in_reading_order;
use crate::failure::Outcome;
use crate::flags::{OutputFlag, PositionFlags, ThreadsFlag};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// The number of plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// Also print the count after each legal move
    #[arg(long, visible_alias = "divide")]
    split: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

pub(super) fn run(args: &Args) -> Outcome {
    let state = args.position.state()?;
    let started = Instant::now();
    let mut nodes = 1;
    if let Some(depth) = args.depth.checked_sub(1) {
        let moves = in_reading_order(&*state);
        let counts = count_after_each(&*state, &moves, depth, args.threads.threads);
        nodes = counts.iter().sum();
        for (&id, count) in moves.iter().zip(counts).filter(|_| args.split) {
            let name = state.move_name(id);
            args.output.print(
                format_args!("{name} {count}"),
                json!({ "move": name, "nodes": count }),
            )?;
        }
    }
    let seconds = started.elapsed().as_secs_f64();
    let rate = nodes as f64 / seconds.max(1e-9) / 1e6;
    args.output.print(
        format_args!(
            "perft({}) = {nodes} in {seconds:.3} s, {rate:.1} million leaves a second",
            args.depth
        ),
        json!({ "depth": args.depth, "nodes": nodes, "seconds": seconds }),
    )?;
    Ok(())
}

fn count_after_each(
    state: &dyn GameState,
    moves: &[MoveId],
    depth: u32,
    threads: usize,
) -> Vec<u64> {
    let mut counts = vec![0; moves.len()];
    let work = SegQueue::new();
    moves
        .iter()
        .zip(&mut counts)
        .for_each(|item| work.push(item));
    let drain = || {
        while let Some((&id, count)) = work.pop() {
            let mut next = state.fork();
            next.play(id);
            *count = perft(&*next, depth, &Control::new()).expect("nothing stops the count");
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(moves.len()) {
            // If the system refuses a thread, the others do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(work);
    counts
}
