//! The index of the states with one number of pieces.

use std::fmt;
use std::ops::Range;

use damka_engine::otrio::{ALL_SLOTS, Slots, image};
use once_cell::sync::OnceCell;

use super::placements::{Class, Placements};
use super::subsets::{self, Subsets};

/// The layer in which the board is full.
pub const LAST_LAYER: usize = 27;

/// A file ends with the class that brings it to this many states.
const STATES_IN_A_PART: u64 = 1 << 30;

/// The states after some number of moves.
pub struct Layer {
    pieces: usize,
    pub(super) placements: &'static Placements,
    /// By rank: the third player's choices among the free slots.
    pub(super) patterns: Vec<u32>,
    /// The first class of each part, and then the count of all.
    bounds: Vec<usize>,
}

/// Whole classes of a layer that follow each other, and have one file.
#[derive(Clone, Copy)]
pub struct Part {
    /// The layer that it is a part of.
    pub layer: &'static Layer,
    /// From 0.
    pub number: usize,
}

impl Layer {
    /// `pieces` is from 1 to [`LAST_LAYER`]. The first call for each takes a fraction of a second.
    pub fn get(pieces: usize) -> &'static Self {
        static LAYERS: [OnceCell<Layer>; LAST_LAYER] = [const { OnceCell::new() }; _];
        static PLACEMENTS: [OnceCell<Placements>; 19] = [const { OnceCell::new() }; _];
        LAYERS[pieces - 1].get_or_init(|| {
            let [first, second, third] = shares(pieces);
            let mut layer = Self {
                pieces,
                placements: PLACEMENTS[first + second]
                    .get_or_init(|| Placements::new(first, second)),
                patterns: subsets::patterns(LAST_LAYER - first - second, third),
                bounds: vec![0],
            };
            let classes = layer.placements.classes();
            for end in 1..=classes {
                let states = layer.states_of(layer.bounds[layer.bounds.len() - 1]..end);
                if states.end - states.start >= STATES_IN_A_PART || end == classes {
                    layer.bounds.push(end);
                }
            }
            layer
        })
    }

    /// The pieces on the board.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// The placements of the first two players, and the third player's choices in each.
    pub fn factors(&self) -> [u64; 2] {
        [
            self.placements.start(self.placements.classes()),
            self.patterns.len() as u64,
        ]
    }

    /// The size of the index.
    pub fn states(&self) -> u64 {
        self.factors().iter().product()
    }

    /// Its parts, in the order of the index.
    pub fn parts(&'static self) -> impl ExactSizeIterator<Item = Part> {
        (0..self.bounds.len() - 1).map(move |number| Part {
            layer: self,
            number,
        })
    }

    /// The number of a state, given as each player's slots. `None` if the layer does not hold it.
    pub fn rank(&self, pieces: [Slots; 3]) -> Option<u64> {
        let class = self
            .placements
            .class(pieces[0])
            .filter(|_| self.fits(pieces))?;
        Some(self.states_of_class(class.number).start + self.place_in(&class, pieces)? as u64)
    }

    /// The inverse of [`rank`](Self::rank), for a number below [`states`](Self::states).
    pub fn unrank(&self, state: u64) -> [Slots; 3] {
        let choices = self.patterns.len() as u64;
        let class = self.class(self.placements.class_with(state / choices));
        let second =
            class.seconds[(state / choices - self.placements.start(class.number)) as usize];
        let third = self
            .subsets(class.first | second)
            .slots(self.patterns[(state % choices) as usize]);
        [class.first, second, third]
    }

    /// The layer after it, unless it is the last.
    pub(super) fn next(&self) -> Option<&'static Self> {
        (self.pieces < LAST_LAYER).then(|| Self::get(self.pieces + 1))
    }

    pub(super) fn mover(&self) -> usize {
        self.pieces % 3
    }

    pub(super) fn fits(&self, pieces: [Slots; 3]) -> bool {
        pieces.map(|slots| slots.count_ones() as usize) == shares(self.pieces)
    }

    pub(super) fn class(&self, number: usize) -> Class {
        (self.placements.class(self.placements.first(number))).expect("a class has its own slots")
    }

    pub(super) fn states_of_class(&self, class: usize) -> Range<u64> {
        self.states_of(class..class + 1)
    }

    fn states_of(&self, classes: Range<usize>) -> Range<u64> {
        let start = |class| self.placements.start(class) * self.patterns.len() as u64;
        start(classes.start)..start(classes.end)
    }

    pub(super) fn part_with(&'static self, class: usize) -> Part {
        Part {
            layer: self,
            number: self.bounds.partition_point(|&bound| bound <= class) - 1,
        }
    }

    /// The third player's choices, when the others have these slots.
    #[inline(always)]
    pub(super) fn subsets(&self, taken: Slots) -> Subsets {
        Subsets::new(ALL_SLOTS ^ taken, self.pieces / 3)
    }

    /// The first state of a placement within its class, the symmetry that leads there, and what
    /// ranks the third player's slots after that symmetry.
    #[inline(always)]
    pub(super) fn placement_in(
        &self,
        class: &Class,
        second: Slots,
    ) -> Option<(usize, usize, Subsets)> {
        let (place, symmetry) = class.find(second)?;
        Some((
            place * self.patterns.len(),
            symmetry,
            self.subsets(class.first | class.seconds[place]),
        ))
    }

    /// The number of a state within the class of its first player's slots.
    #[inline(always)]
    pub(super) fn place_in(&self, class: &Class, [_, second, third]: [Slots; 3]) -> Option<usize> {
        let (start, symmetry, subsets) = self.placement_in(class, second)?;
        Some(start + subsets.rank(image(third, symmetry)))
    }
}

/// The pieces of each player.
fn shares(pieces: usize) -> [usize; 3] {
    [2, 1, 0].map(|later| (pieces + later) / 3)
}

impl Part {
    pub(super) fn classes(self) -> Range<usize> {
        self.layer.bounds[self.number]..self.layer.bounds[self.number + 1]
    }

    /// The numbers of its states.
    pub fn states(self) -> Range<u64> {
        self.layer.states_of(self.classes())
    }

    /// How many those are.
    pub fn size(self) -> u64 {
        self.states().end - self.states().start
    }

    /// The places in its file of the states of one of its classes.
    pub(super) fn places(self, class: usize) -> Range<usize> {
        let (states, first) = (self.layer.states_of_class(class), self.states().start);
        (states.start - first) as usize..(states.end - first) as usize
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}-{:04}", self.layer.pieces, self.number)
    }
}
