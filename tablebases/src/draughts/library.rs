//! Whole tables in memory, for building and verifying the ones that rest on them.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use damka_engine::endings::{
    Bits, Ending, EndingRules, Measure, TableValue, with_best_instructions,
};

use super::folder::Folder;
use super::index::Index;
use super::slice::Slice;
use crate::container::Values;
use crate::error::TableError;

/// Flags beside the value of a position that has just been solved.
pub(super) const FORCED: u16 = 1 << 15;
pub(super) const THREATENED: u16 = 1 << 14;
pub(super) const VALUE: u16 = THREATENED - 1;

pub(super) enum Cells {
    /// From a file, which has no values for positions with a capture.
    Read(Measure, Values),
    /// Being solved, by several threads.
    Working(Vec<AtomicU16>),
}

pub(super) struct Volume<B> {
    pub(super) index: Index<B>,
    pub(super) cells: Cells,
}

/// By the number of the slice.
pub(super) struct Library<B>(pub(super) Vec<Option<Box<Volume<B>>>>);

/// The tables that a slice's values rest on, but for itself and its mirror.
pub(super) fn sources(folder: &Folder, slice: Slice, measure: Measure) -> Vec<(Slice, Measure)> {
    let needed = match measure {
        Measure::End => Measure::End,
        Measure::Outcome | Measure::Conversion => Measure::Outcome,
    };
    let others = folder.slices(slice.pieces()).into_iter();
    let sources = others.filter(|&other| slice.needs(other));
    sources.map(|other| (other, needed)).collect()
}

impl<B: Bits> Library<B> {
    pub(super) fn new() -> Self {
        Self((0..Slice::NUMBERS).map(|_| None).collect())
    }

    /// Holds these tables, and no others.
    pub(super) fn stock(
        &mut self,
        folder: &Folder,
        wanted: &[(Slice, Measure)],
    ) -> Result<(), TableError> {
        for (number, place) in self.0.iter_mut().enumerate() {
            place.take_if(|volume| match volume.cells {
                Cells::Read(held, _) => !(wanted.iter())
                    .any(|&(slice, measure)| (slice.number(), measure) == (number, held)),
                Cells::Working(_) => true,
            });
        }
        let geometry = folder.variant.ending_rules().geometry();
        for &(slice, measure) in wanted {
            if self.0[slice.number()].is_none() {
                let cells = Cells::Read(measure, folder.open(slice, measure)?.all()?);
                let index = Index::new(&geometry, slice);
                self.0[slice.number()] = Some(Box::new(Volume { index, cells }));
            }
        }
        Ok(())
    }

    pub(super) fn working(&self, slice: Slice) -> &[AtomicU16] {
        match self.0[slice.number()].as_ref().map(|volume| &volume.cells) {
            Some(Cells::Working(cells)) => cells,
            _ => unreachable!("{slice} is not being solved"),
        }
    }
}

/// One thread's way to look positions up.
pub(super) struct Lookup<'a, B> {
    pub(super) rules: Box<dyn EndingRules<B>>,
    library: &'a Library<B>,
    measure: Measure,
    has_kings: bool,
    exits: Vec<Ending<B>>,
}

impl<'a, B: Bits> Lookup<'a, B> {
    pub(super) fn new(folder: &Folder, library: &'a Library<B>, measure: Measure) -> Self {
        Self {
            rules: folder.variant.ending_rules(),
            library,
            measure,
            has_kings: folder.geometry.has_kings,
            exits: Vec::new(),
        }
    }

    /// Under [`Measure::Conversion`], only the result of a position in a smaller slice is right.
    #[inline(always)]
    pub(super) fn value(&mut self, ending: &Ending<B>) -> TableValue {
        let slice = Slice::of(ending);
        if !slice.is_valid() || (!self.has_kings && slice.kings != [0, 0]) {
            return self.of_stuck(ending);
        }
        // A slice that is not there is never taken for a draw.
        let volume = self.library.0[slice.number()].as_ref();
        let Volume { index, cells } = &**volume.expect("every source is in stock");
        match cells {
            Cells::Working(cells) => {
                TableValue(cells[index.number(slice, ending)].load(Relaxed) & VALUE)
            }
            Cells::Read(..) if self.rules.is_forced(ending) => {
                self.best_exit(ending).0.expect("a capture is an exit")
            }
            Cells::Read(_, values) => TableValue(values.get(index.number(slice, ending))),
        }
    }

    /// The value of a position without a legal move.
    pub(super) fn of_stuck(&self, ending: &Ending<B>) -> TableValue {
        TableValue::decided(self.rules.wins_when_stuck(ending), 0)
    }

    /// The best value of a move that is not reversible, and the number of the reversible moves.
    pub(super) fn best_exit(&mut self, ending: &Ending<B>) -> (Option<TableValue>, usize) {
        with_best_instructions(
            #[inline(always)]
            || self.try_exits(ending),
        )
    }

    #[inline(always)]
    fn try_exits(&mut self, ending: &Ending<B>) -> (Option<TableValue>, usize) {
        let start = self.exits.len();
        let reversible = self.rules.exits(ending, &mut self.exits);
        let mut best = None::<TableValue>;
        for at in start..self.exits.len() {
            let next = self.exits[at];
            let value = self.value(&next).before(self.measure, false);
            best = best
                .filter(|it| it.merit() >= value.merit())
                .or(Some(value));
            if value.merit() >= TableValue::decided(true, 1).merit() {
                break;
            }
        }
        self.exits.truncate(start);
        (best, reversible)
    }
}
