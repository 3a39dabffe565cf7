//! `damka tb build`

use std::fs;
use std::time::{Duration, Instant};

use damka_engine::MAX_TABLE_PIECES;
use damka_engine::endings::{Measure, available_memory};
use damka_tablebases::workshop::{Builder, Folder, Slice, Step};
use indicatif::{HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Cores, Error, Place};
use crate::failure::Outcome;
use crate::support::files::{self, FileError};
use crate::support::lock::JobLock;

/// The positions that one thread of a slow machine solves and packs in a second.
const RATE: f64 = 2e6;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    place: Place,
    /// Build every slice with at most this many pieces
    #[arg(
        long,
        value_name = "N",
        required_unless_present = "slice",
        conflicts_with = "slice"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_TABLE_PIECES)))]
    pieces: Option<u32>,
    /// Build only this slice and its mirror: one side's men and kings, then the other's, as in 2110
    #[arg(long, value_name = "DIGITS")]
    slice: Option<Slice>,
    /// Also store the plies to the end, and to the next capture or advance of a man
    #[arg(long)]
    distance: bool,
    /// Refuse to use more memory than this [default: what is available]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// Only print what it would take, and list the slices in the order of building
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    cores: Cores,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (folder, pool) = (args.place.folder()?, args.cores.pool()?);
    let slices = args.pieces.map(|pieces| folder.slices(pieces));
    let mut steps = Step::all(&slices.unwrap_or(Vec::from_iter(args.slice)), args.distance);
    steps.retain(|step| !step.is_done(&folder));
    let positions = announce(args, &folder, &steps, pool.current_num_threads())?;
    for step in &steps {
        step.check_sources(&folder, &steps)?;
    }
    if args.plan {
        let list = |step: &Step| print_step(args, &folder, *step, None);
        return Ok(steps.iter().try_for_each(list)?);
    }
    let dir = &args.place.dir;
    fs::create_dir_all(dir).map_err(FileError::of("create", dir))?;

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(positions).with_style(style);
    let (mut builder, started) = (Builder::new(&folder), Instant::now());
    for step in steps {
        let paths = step.files(&folder);
        let _lock = JobLock::acquire(&paths[0])?;
        bar.set_message(step.slice.to_string());
        let contents = pool.install(|| builder.run(step, &|solved| bar.inc(solved)))?;
        for (path, contents) in paths.iter().zip(&contents) {
            files::replace(path, contents)?;
        }
        let bytes = contents.iter().map(Vec::len).sum();
        bar.suspend(|| print_step(args, &folder, step, Some(bytes)))?;
    }
    bar.finish_and_clear();
    let seconds = started.elapsed().as_secs_f64();
    Ok(args.place.output.print(
        format_args!(
            "built {} positions in {seconds:.1} s",
            HumanCount(positions)
        ),
        json!({ "event": "done", "positions": positions, "seconds": seconds }),
    )?)
}

/// Prints what the steps will take, refuses what will not fit, and gives their positions.
fn announce(
    args: &Args,
    folder: &Folder,
    steps: &[Step],
    threads: usize,
) -> Result<u64, crate::failure::Failure> {
    let positions: u64 = steps.iter().map(|step| step.positions(folder)).sum();
    let disk: u64 = steps.iter().map(|step| step.disk(folder)).sum();
    let hungriest = (steps
        .iter()
        .map(|it| (it.memory(folder, threads), it.slice)))
    .max();
    let memory = hungriest.map_or(0, |(bytes, _)| bytes);
    let seconds = positions as f64 / RATE / threads as f64;
    args.place.output.print(
        format_args!(
            "{} positions to solve, in {} of memory and about {} on disk; with --threads \
             {threads} that should take {} or less",
            HumanCount(positions),
            HumanBytes(memory),
            HumanBytes(disk),
            HumanDuration(Duration::from_secs_f64(seconds + 1.0)),
        ),
        json!({
            "event": "plan", "positions": positions, "memory_bytes": memory, "disk_bytes": disk,
            "seconds": seconds,
        }),
    )?;
    let text = |bytes| HumanBytes(bytes).to_string();
    let allowed = (args.memory).map_or(available_memory() as u64, |mib| u64::from(mib) << 20);
    // The folder may not exist yet. Where the system does not tell the free space, the writes will.
    let place = std::path::absolute(&args.place.dir)?;
    let free = place
        .ancestors()
        .find_map(|it| fs4::available_space(it).ok());
    match (hungriest, free) {
        _ if args.plan => Ok(positions),
        (Some((needed, slice)), _) if needed > allowed => Err(Error::Memory {
            slice: slice.to_string(),
            needed: text(needed),
            allowed: text(allowed),
        })?,
        (_, Some(free)) if disk > free => Err(Error::Disk {
            needed: text(disk),
            free: text(free),
        })?,
        _ => Ok(positions),
    }
}

fn print_step(
    args: &Args,
    folder: &Folder,
    step: Step,
    bytes: Option<usize>,
) -> std::io::Result<()> {
    let (slice, positions) = (step.slice, step.positions(folder));
    let measure = match step.measure {
        Measure::Outcome => "results",
        Measure::End => "plies to the end",
        Measure::Conversion => "plies to conversion",
    };
    let size = bytes.map_or(String::new(), |it| format!(", {}", HumanBytes(it as u64)));
    args.place.output.print(
        format_args!(
            "{slice}: {measure} of {} positions{size}",
            HumanCount(positions)
        ),
        json!({
            "event": "slice", "slice": slice.to_string(), "measure": measure,
            "stage": slice.stage(), "positions": positions, "bytes": bytes,
        }),
    )
}
