//! The placements of the first two players that keep the piece limit and have no line.
//!
//! They are ordered by the first player's slots and then the second's, each as the least of its
//! symmetric images. Those with the same first slots are a *class*, which is listed only when it
//! is needed: a whole layer can have 500 million placements.

use damka_engine::otrio::{
    ALL_SLOTS, PIECES_OF_A_SIZE, SYMMETRIES, Slots, cells_of, completions, has_line, image,
};
use once_cell::sync::Lazy;
use rayon::prelude::*;

/// By the cells that are allowed, and by count: the ways to place pieces of one size without a line.
static CHOICES: Lazy<Vec<[Vec<Slots>; PIECES_OF_A_SIZE as usize + 1]>> = Lazy::new(|| {
    let ways = |allowed: Slots, count: usize| {
        let fits = |&cells: &Slots| {
            cells & !allowed == 0 && cells.count_ones() as usize == count && !has_line(cells)
        };
        (0..512).filter(fits).collect()
    };
    (0..512)
        .map(|allowed| std::array::from_fn(|count| ways(allowed, count)))
        .collect()
});

/// Visits every way to place the larger sizes, with the ways to add the small pieces to it.
fn for_each_set(pieces: usize, allowed: Slots, mut visit: impl FnMut(Slots, &[Slots])) {
    let choices = &*CHOICES;
    let ways = |size: usize| {
        let counted = choices[cells_of(allowed, size)].iter().enumerate();
        counted.flat_map(move |(count, ways)| {
            ways.iter().map(move |cells| (count, cells << (9 * size)))
        })
    };
    for (large_count, large) in ways(2) {
        for (medium_count, medium) in ways(1) {
            let small_count = pieces.wrapping_sub(large_count + medium_count);
            if small_count <= PIECES_OF_A_SIZE as usize {
                let harmless = cells_of(allowed & !completions(large | medium), 0);
                visit(large | medium, &choices[harmless][small_count]);
            }
        }
    }
}

/// In ascending order: the sets that none of `symmetries` makes smaller.
fn least_sets(pieces: usize, allowed: Slots, symmetries: &[usize]) -> Vec<Slots> {
    let mut sets = Vec::new();
    let is_least = |&set: &Slots| {
        symmetries
            .iter()
            .all(|&symmetry| image(set, symmetry) >= set)
    };
    for_each_set(pieces, allowed, |head, tails| {
        sets.extend(tails.iter().map(|tail| head | tail).filter(is_least))
    });
    sets.sort_unstable();
    sets
}

/// The symmetries that take `first` to the least of its images.
fn onto_least(first: Slots) -> Vec<usize> {
    let least = (0..SYMMETRIES).map(|symmetry| image(first, symmetry)).min();
    (0..SYMMETRIES)
        .filter(|&symmetry| Some(image(first, symmetry)) == least)
        .collect()
}

pub(super) struct Placements {
    second_pieces: usize,
    /// By class.
    firsts: Vec<Slots>,
    /// The number of each class's first placement, and then the count of all.
    starts: Vec<u64>,
}

impl Placements {
    pub(super) fn new(first_pieces: usize, second_pieces: usize) -> Self {
        let firsts = least_sets(first_pieces, ALL_SLOTS, &Vec::from_iter(1..SYMMETRIES));
        let size = |&first: &Slots| {
            let mut count = 0;
            match &onto_least(first)[1..] {
                [] => for_each_set(second_pieces, !first, |_, tails| count += tails.len()),
                symmetries => count = least_sets(second_pieces, !first, symmetries).len(),
            }
            count as u64
        };
        let mut starts = vec![0];
        for size in firsts.par_iter().map(size).collect::<Vec<_>>() {
            starts.push(starts[starts.len() - 1] + size);
        }
        Self {
            second_pieces,
            firsts,
            starts,
        }
    }

    pub(super) fn classes(&self) -> usize {
        self.firsts.len()
    }

    pub(super) fn start(&self, class: usize) -> u64 {
        self.starts[class]
    }

    pub(super) fn class_with(&self, placement: u64) -> usize {
        self.starts.partition_point(|&start| start <= placement) - 1
    }

    pub(super) fn first(&self, class: usize) -> Slots {
        self.firsts[class]
    }

    /// The placements in which the first player has these slots. `None` if it cannot have them.
    pub(super) fn class(&self, first: Slots) -> Option<Class> {
        let symmetries = onto_least(first);
        let least = image(first, symmetries[0]);
        let number = self.firsts.binary_search(&least).ok()?;
        let seconds = least_sets(self.second_pieces, !least, &onto_least(least)[1..]);
        Some(Class {
            number,
            first: least,
            seconds,
            symmetries,
        })
    }
}

/// A class, as seen from one image of its first player's slots.
pub(super) struct Class {
    pub(super) number: usize,
    /// The least image.
    pub(super) first: Slots,
    /// By placement: the slots of the second player that go with it.
    pub(super) seconds: Vec<Slots>,
    /// Those that lead from the image at hand to the least.
    symmetries: Vec<usize>,
}

impl Class {
    /// The place in the class of the second player's slots, and the symmetry that leads there.
    #[inline(always)]
    pub(super) fn find(&self, second: Slots) -> Option<(usize, usize)> {
        let (least, symmetry) = self
            .symmetries
            .iter()
            .map(|&it| (image(second, it), it))
            .min()?;
        Some((self.seconds.binary_search(&least).ok()?, symmetry))
    }
}
