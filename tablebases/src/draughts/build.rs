//! What has to be built, what it will take, and the making of each file's bytes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use damka_engine::Wdl;
use damka_engine::endings::{Bits, Measure, TableValue};
use rayon::prelude::*;

use super::folder::{Folder, MEASURES, kind};
use super::index::{Index, Unranker};
use super::library::{Cells, FORCED, Library, Memo, THREATENED, VALUE, Volume, sources};
use super::order::Placing;
use super::slice::Slice;
use super::summary::Summary;
use super::{bitwise, retrograde};
use crate::container::{self, ANY};
use crate::error::TableError;

/// One measure of a slice and its mirror, which are solved together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// That in which the stronger side moves.
    pub slice: Slice,
    /// What is solved.
    pub measure: Measure,
}

impl Step {
    /// The steps for these slices, in an order in which they can be built.
    /// Those with up to `distance_pieces` get their distances too.
    pub fn all(slices: &[Slice], distance_pieces: u32) -> Vec<Self> {
        let mut steps = Vec::new();
        for slice in slices.iter().map(|slice| slice.leading()) {
            let measures = &MEASURES[..if slice.pieces() <= distance_pieces {
                3
            } else {
                1
            }];
            let new = measures.iter().map(|&measure| Self { slice, measure });
            steps.extend(Vec::from_iter(new.filter(|step| !steps.contains(step))));
        }
        // Steps of one measure have most of their sources in common.
        steps.sort_by_key(|step| (step.slice.pieces(), step.measure == Measure::End));
        steps
    }

    /// The files that it makes.
    pub fn files(self, folder: &Folder) -> Vec<PathBuf> {
        let pair = self.slice.pair().into_iter();
        pair.map(|slice| folder.file(slice, self.measure)).collect()
    }

    /// Whether its files exist, with sound headers and whole.
    pub fn is_done(self, folder: &Folder) -> bool {
        (self.slice.pair().into_iter()).all(|slice| folder.open(slice, self.measure).is_ok())
    }

    /// An error that names a table which it needs, unless that is there or among `planned`.
    pub fn check_sources(self, folder: &Folder, planned: &[Step]) -> Result<(), TableError> {
        let index = folder.index(self.slice);
        let refuse = |cause| {
            let name = self.slice.to_string();
            Err(TableError::Slice { name, cause })
        };
        if !folder.slices(self.slice.pieces()).contains(&self.slice) {
            return refuse("the first king ends this game");
        } else if index.placings().max(2 * self.unit_size(folder)) > u32::MAX as usize {
            return refuse(
                "it is too large: the limit is 2^32 placings of the men, or of the kings",
            );
        }
        for (source, measure) in sources(folder, self.slice, self.measure) {
            let slice = source.leading();
            if !planned.contains(&Step { slice, measure }) {
                folder.open(source, measure)?;
            }
        }
        Ok(())
    }

    /// The positions that it solves.
    pub fn positions(self, folder: &Folder) -> u64 {
        (self.slice.pair().len() * folder.index(self.slice).len()) as u64
    }

    /// The most positions with one side to move that have to be solved at once.
    fn unit_size(self, folder: &Folder) -> usize {
        let men = (self.slice.men[0] + self.slice.men[1]) as u32;
        let sideways_men = men * u32::from(folder.geometry.has_sideways_men);
        folder.index(self.slice).per_placing() * folder.geometry.rows.len().pow(sideways_men)
    }

    /// The bytes of memory that it takes at most.
    pub fn memory(self, folder: &Folder, threads: usize) -> u64 {
        /// A value, a count of escapes, and a place in a queue that may have doubled.
        const BYTES_IN_UNIT: usize = 2 + 1 + 8;
        const OVERHEAD: usize = 32 << 20;
        let index = folder.index(self.slice);
        let held = |source @ (slice, measure)| {
            let length = folder.index(slice).len();
            let values = if measure == Measure::Outcome {
                length / 4
            } else {
                2 * length
            };
            values + Memo::bytes(self.slice, source, length)
        };
        let sources = sources(folder, self.slice, self.measure).into_iter();
        let solver = if bitwise::suits(folder, self.slice, self.measure) {
            bitwise::memory(folder, self.slice, threads)
        } else {
            let units = threads.min(index.placings()) * 2 * self.unit_size(folder) * BYTES_IN_UNIT;
            units + 2 * self.positions(folder) as usize
        };
        // No layer has a quarter of the placings, and its units are listed as slices.
        let order = index.placings() * (size_of::<Placing>() + size_of::<&[u8]>() / 4);
        (sources.map(held).sum::<usize>() + solver + order + OVERHEAD) as u64
            + 3 * self.disk(folder)
    }

    /// The seconds that it takes on one core of a slow machine.
    pub fn seconds(self, folder: &Folder) -> f64 {
        let is_quick = bitwise::suits(folder, self.slice, self.measure);
        self.positions(folder) as f64 / if is_quick { 6e6 } else { 1.5e6 }
    }

    /// About the bytes of its files, rather more than less.
    pub fn disk(self, folder: &Folder) -> u64 {
        match self.measure {
            Measure::Outcome => self.positions(folder) / 32 + 2_000,
            _ => self.positions(folder) / 3 + 4_000,
        }
    }
}

/// Makes tables, and keeps their sources in memory from one step to the next.
pub struct Builder {
    folder: Folder,
    narrow: Library<u64>,
    wide: Library<u128>,
}

impl Builder {
    /// It works on the threads of the current `rayon` pool.
    pub fn new(folder: &Folder) -> Self {
        Self {
            folder: folder.clone(),
            narrow: Library::new(),
            wide: Library::new(),
        }
    }

    /// The contents of [`Step::files`]. `progress` is told of positions as they are solved.
    pub fn run(
        &mut self,
        step: Step,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<Vec<u8>>, TableError> {
        if self.folder.variant.is_wide() {
            build(&self.folder, &mut self.wide, step, progress)
        } else if bitwise::suits(&self.folder, step.slice, step.measure) {
            build_bitwise(&self.folder, &mut self.narrow, step.slice, progress)
        } else {
            build(&self.folder, &mut self.narrow, step, progress)
        }
    }
}

fn build_bitwise(
    folder: &Folder,
    library: &mut Library<u64>,
    slice: Slice,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Vec<Vec<u8>>, TableError> {
    let measure = Measure::Outcome;
    library.stock(folder, slice, &sources(folder, slice, measure))?;
    let index = Index::new(&folder.variant.ending_rules().geometry(), slice);
    let planes = bitwise::solve(folder, library, &index, progress);
    let pack = |(mover, side): (usize, Slice)| {
        let summary = bitwise::summarise(&planes[mover], &planes[1 - mover], index.len());
        let (about, distances) = (folder.about(side, measure, summary), index.neighbourhood());
        let number_at = |at: usize| planes[mover].number(at);
        container::write(&about, kind(measure), index.len(), &distances, &number_at)
    };
    Ok(slice.pair().into_par_iter().enumerate().map(pack).collect())
}

fn build<B: Bits>(
    folder: &Folder,
    library: &mut Library<B>,
    Step { slice, measure }: Step,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Vec<Vec<u8>>, TableError> {
    library.stock(folder, slice, &sources(folder, slice, measure))?;
    let index = Index::new(&folder.variant.ending_rules().geometry(), slice);
    for side in slice.pair() {
        let cells = Cells::Working((0..index.len()).map(|_| AtomicU16::new(0)).collect());
        let index = index.clone();
        library.0[side.number()] = Some(Box::new(Volume { index, cells }));
    }
    let (library, unranker) = (&*library, Unranker::new(index));
    retrograde::solve(folder, library, &unranker, measure, progress);
    let pack = |side: Slice| {
        let cells = library.working(side);
        let about = folder.about(
            side,
            measure,
            summarise(folder, &unranker, side, measure, cells),
        );
        let number_at = |at: usize| match cells[at].load(Relaxed) {
            cell if cell & FORCED != 0 => ANY,
            cell => cell & VALUE,
        };
        let distances = unranker.index.neighbourhood();
        container::write(&about, kind(measure), cells.len(), &distances, &number_at)
    };
    Ok(slice.pair().into_par_iter().map(pack).collect())
}

fn summarise<B: Bits>(
    folder: &Folder,
    unranker: &Unranker<B>,
    slice: Slice,
    measure: Measure,
    cells: &[AtomicU16],
) -> Summary {
    let plain = || {
        let cells = cells.iter().map(|cell| cell.load(Relaxed)).enumerate();
        cells.step_by(unranker.index.streak_states())
    };
    // By value: the positions with a capture for either side, and the calm ones.
    let mut counts = vec![[0; 2]; usize::from(VALUE) + 1];
    for (_, cell) in plain() {
        counts[usize::from(cell & VALUE)][usize::from(cell & (FORCED | THREATENED) == 0)] += 1;
    }
    let (mut summary, mut longest) = (Summary::default(), None);
    for (value, [sharp, calm]) in (0..).map(TableValue).zip(counts) {
        summary.all.add(value.wdl(), sharp + calm);
        summary.calm.add(value.wdl(), calm);
        if value.wdl() == Wdl::Win && sharp + calm > 0 && measure != Measure::Outcome {
            longest = Some(value);
        }
    }
    summary.longest_win = longest.and_then(|value| {
        let (number, _) = plain().find(|(_, cell)| cell & VALUE == value.0)?;
        let ending = unranker.ending_at(slice, number);
        Some((value.plies(), folder.variant.ending_rules().fen(&ending)))
    });
    summary
}

#[cfg(test)]
mod tests {
    use damka_engine::draughts::Variant;

    use super::*;

    /// The solvers share no way to move a king or a man.
    #[test]
    fn both_solvers_write_the_same_files() {
        for variant in Variant::all() {
            let place = tempfile::tempdir().unwrap();
            let (folder, mut compared) = (Folder::new(place.path(), variant), 0);
            let pieces = if ["english", "russian"].contains(&variant.name()) {
                4
            } else {
                3
            };
            let steps = Step::all(&folder.slices(pieces), 0);
            if !bitwise::suits(&folder, steps[0].slice, Measure::Outcome) {
                continue;
            }
            let mut builder = Builder::new(&folder);
            for step in steps {
                let contents = builder.run(step, &|_| {}).unwrap();
                if bitwise::suits(&folder, step.slice, step.measure) {
                    let plain = build(&folder, &mut builder.narrow, step, &|_| {}).unwrap();
                    assert!(contents == plain, "{} {}", variant.name(), step.slice);
                    compared += 1;
                }
                for (file, contents) in step.files(&folder).iter().zip(contents) {
                    std::fs::write(file, contents).unwrap();
                }
            }
            assert!(compared >= 7);
        }
    }
}
