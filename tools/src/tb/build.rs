//! `damka tb build`

use std::fs;
use std::time::Duration;

use damka_engine::MAX_TABLE_PIECES;
use damka_engine::endings::{Measure, available_memory};
use damka_files::{FileError, JobLock, Kind};
use damka_jobs::Shard;
use damka_tablebases::workshop::{Builder, Folder, LAST_LAYER, Slice, Step};
use indicatif::{HumanBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Cores, Error, Place, layers};
use crate::failure::{Failure, Outcome};

/// Larger tables always come with the distances of these. They cost little by comparison, and three
/// kings need them to catch one before the draw rules end the game.
const FINISHING_PIECES: u32 = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) place: Place,
    /// Build every slice with at most this many pieces; in Otrio, every layer with at least so many
    #[arg(long, value_name = "N", conflicts_with_all = ["slice", "layer"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=LAST_LAYER as i64))]
    pub(super) pieces: Option<u32>,
    /// Build only this slice and its mirror: one side's men and kings, then the other's, as in 2110
    #[arg(long, value_name = "DIGITS")]
    slice: Option<Slice>,
    /// In Otrio, build only the layer with this many pieces
    #[arg(long, value_name = "N", conflicts_with_all = ["slice", "distance"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=LAST_LAYER as i64))]
    pub(super) layer: Option<u32>,
    /// Of that layer, only every Nth part, starting with the Ith
    #[arg(long, value_name = "I/N", requires = "layer")]
    pub(super) shard: Option<Shard>,
    /// Also store the plies to the end, and to the next capture or advance of a man, in every slice
    #[arg(long, overrides_with = "distance")]
    distance: bool,
    /// Refuse to use more memory than this [default: what is available]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// Only print what it would take, and list the slices in the order of building
    #[arg(long)]
    pub(super) plan: bool,
    #[command(flatten)]
    pub(super) cores: Cores,
}

pub(super) fn run(args: &Args) -> Outcome {
    if let Some(folder) = args.place.layers()? {
        return match args.slice.is_some() || args.distance {
            true => Err(Error::Usage("--slice and --distance are for draughts").into()),
            false => layers::build(args, &folder),
        };
    }
    let (folder, pool) = (args.place.folder()?, args.cores.pool()?);
    if args.slice.is_none()
        && args
            .pieces
            .is_none_or(|it| !(2..=MAX_TABLE_PIECES).contains(&it))
    {
        return Err(Error::Usage("expected --pieces from 2 to 8, or --slice").into());
    }
    let slices = args.pieces.map(|pieces| folder.slices(pieces));
    let distance_pieces = match args.distance {
        true => MAX_TABLE_PIECES,
        false if args.pieces > Some(FINISHING_PIECES) => FINISHING_PIECES,
        false => 0,
    };
    let mut steps = Step::all(
        &slices.unwrap_or(Vec::from_iter(args.slice)),
        distance_pieces,
    );
    steps.retain(|step| !step.is_done(&folder));
    let positions = announce(args, &folder, &steps, pool.current_num_threads())?;
    for step in &steps {
        step.check_sources(&folder, &steps)?;
    }
    if args.plan {
        let list = |step: &Step| print_step(args, &folder, *step, None);
        return Ok(steps.iter().try_for_each(list)?);
    }
    let (mut builder, bar) = (Builder::new(&folder), args.begin(positions)?);
    for step in steps {
        let paths = step.files(&folder);
        let _lock = JobLock::acquire(&paths[0])?;
        bar.set_message(step.slice.to_string());
        let contents = pool.install(|| builder.run(step, &|solved| bar.inc(solved)))?;
        for (path, contents) in paths.iter().zip(&contents) {
            damka_files::replace(path, Kind::TABLEBASE, contents)?;
        }
        let bytes = contents.iter().map(Vec::len).sum();
        bar.suspend(|| print_step(args, &folder, step, Some(bytes)))?;
    }
    args.end(&bar)
}

impl Args {
    /// Makes the folder, and gives the bar of a build.
    pub(super) fn begin(&self, positions: u64) -> Result<ProgressBar, Failure> {
        let dir = &self.place.dir.path()?;
        fs::create_dir_all(dir).map_err(FileError::of("create", dir))?;
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
        Ok(ProgressBar::new(positions).with_style(style))
    }

    pub(super) fn end(&self, bar: &ProgressBar) -> Outcome {
        let (positions, seconds) = (bar.length().unwrap_or(0), bar.elapsed().as_secs_f64());
        bar.finish_and_clear();
        Ok(self.place.output.print(
            format_args!(
                "built {} positions in {seconds:.1} s",
                HumanCount(positions)
            ),
            json!({ "event": "done", "positions": positions, "seconds": seconds }),
        )?)
    }

    /// Refuses a build that will not fit. `hungriest` is the most bytes held, and for which table.
    pub(super) fn check_room(&self, hungriest: Option<(u64, String)>, disk: u64) -> Outcome {
        let text = |bytes| HumanBytes(bytes).to_string();
        let allowed = (self.memory).map_or(available_memory() as u64, |mib| u64::from(mib) << 20);
        // The folder may not exist yet. Where the system does not tell the free space, the writes will.
        let place = std::path::absolute(self.place.dir.path()?)?;
        let free = place
            .ancestors()
            .find_map(|it| fs4::available_space(it).ok());
        match (hungriest, free) {
            _ if self.plan => Ok(()),
            (Some((needed, table)), _) if needed > allowed => Err(Error::Memory {
                table,
                needed: text(needed),
                allowed: text(allowed),
            })?,
            (_, Some(free)) if disk > free => Err(Error::Disk {
                needed: text(disk),
                free: text(free),
            })?,
            _ => Ok(()),
        }
    }
}

/// Prints what the steps will take, refuses what will not fit, and gives their positions.
fn announce(args: &Args, folder: &Folder, steps: &[Step], threads: usize) -> Result<u64, Failure> {
    let positions: u64 = steps.iter().map(|step| step.positions(folder)).sum();
    let disk: u64 = steps.iter().map(|step| step.disk(folder)).sum();
    let hungriest = (steps
        .iter()
        .map(|it| (it.memory(folder, threads), it.slice)))
    .max();
    let memory = hungriest.map_or(0, |(bytes, _)| bytes);
    let seconds = steps.iter().map(|step| step.seconds(folder)).sum::<f64>() / threads as f64;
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
    args.check_room(
        hungriest.map(|(bytes, slice)| (bytes, format!("slice {slice}"))),
        disk,
    )?;
    Ok(positions)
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
