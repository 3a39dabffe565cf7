//! Numbers for the third player's slots among the free ones, in colexicographic order.

use damka_engine::otrio::{Slots, cells_of, each};
use once_cell::sync::Lazy;

const MOST_PIECES: usize = 9;

/// A subset is ranked in two halves, of which the lower has this many bits.
const LOW_BITS: usize = 13;

pub(super) fn choose(slots: usize, pieces: usize) -> usize {
    (0..pieces).fold(1, |ways, nth| ways * slots.saturating_sub(nth) / (nth + 1))
}

struct Lookups {
    /// By the free cells of one size: some of them with the gaps closed, and the reverse.
    packed: Vec<[u16; 512]>,
    spread: Vec<[u16; 512]>,
    /// What each half adds to the rank. That of the higher depends on the size of the subset.
    low: Vec<u32>,
    high: Vec<Vec<u32>>,
}

static LOOKUPS: Lazy<Lookups> = Lazy::new(|| {
    let mut lookups = Lookups {
        packed: vec![[0; 512]; 512],
        spread: vec![[0; 512]; 512],
        low: Vec::new(),
        high: Vec::new(),
    };
    for free in 0..512 {
        for packed in 0..1_usize << (free as Slots).count_ones() {
            let chosen = each(free as Slots)
                .enumerate()
                .filter(|(nth, _)| packed >> nth & 1 == 1);
            let cells: Slots = chosen.map(|(_, cell)| cell).sum();
            lookups.packed[free][cells as usize] = packed as u16;
            lookups.spread[free][packed] = cells as u16;
        }
    }
    let terms = |bits: Slots, below: usize| {
        let term =
            |(nth, bit): (usize, Slots)| choose(bit.ilog2() as usize, below + nth + 1) as u32;
        each(bits).enumerate().map(term).sum()
    };
    lookups.low = (0..1 << LOW_BITS).map(|bits| terms(bits, 0)).collect();
    for pieces in 0..=MOST_PIECES {
        let high = |bits: Slots| {
            let below = pieces.checked_sub(bits.count_ones() as usize);
            below.map_or(0, |below| terms(bits << LOW_BITS, below))
        };
        lookups
            .high
            .push((0..1 << (27 - LOW_BITS)).map(high).collect());
    }
    lookups
});

/// The subsets of one size of some free slots.
pub(super) struct Subsets {
    packed: [&'static [u16; 512]; 3],
    spread: [&'static [u16; 512]; 3],
    /// The free slots of the smaller sizes, and then all.
    before: [u32; 4],
    low: &'static [u32],
    high: &'static [u32],
}

impl Subsets {
    #[inline(always)]
    pub(super) fn new(free: Slots, pieces: usize) -> Self {
        let lookups = &*LOOKUPS;
        Self {
            packed: [0, 1, 2].map(|size| &lookups.packed[cells_of(free, size)]),
            spread: [0, 1, 2].map(|size| &lookups.spread[cells_of(free, size)]),
            before: [0, 9, 18, 27].map(|bits| (free & ((1 << bits) - 1)).count_ones()),
            low: &lookups.low,
            high: &lookups.high[pieces],
        }
    }

    #[inline(always)]
    pub(super) fn rank(&self, slots: Slots) -> usize {
        let part = |size: usize| {
            usize::from(self.packed[size][cells_of(slots, size)]) << self.before[size]
        };
        let packed = part(0) | part(1) | part(2);
        (self.low[packed % (1 << LOW_BITS)] + self.high[packed >> LOW_BITS]) as usize
    }

    /// The slots that one of the [`patterns`] stands for.
    #[inline(always)]
    pub(super) fn slots(&self, pattern: u32) -> Slots {
        let part = |size: usize| {
            let packed = (pattern & ((1 << self.before[size + 1]) - 1)) >> self.before[size];
            Slots::from(self.spread[size][packed as usize % 512]) << (9 * size)
        };
        part(0) | part(1) | part(2)
    }
}

/// By rank: the subsets, as if the free slots were the lowest.
pub(super) fn patterns(slots: usize, pieces: usize) -> Vec<u32> {
    Lazy::force(&LOOKUPS);
    let next = |&bits: &u32| {
        let carried = bits + (bits & bits.wrapping_neg());
        Some(carried | (bits ^ carried).checked_shr(bits.trailing_zeros() + 2)?)
    };
    std::iter::successors(Some((1 << pieces) - 1), next)
        .take(choose(slots, pieces))
        .collect()
}
