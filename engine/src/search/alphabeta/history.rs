//! Which moves have caused cutoffs lately, for ordering and for reductions.

use crate::game::{MOVE_SLOTS, MoveShapes};
use crate::search::Parameter::{
    HistoryAnywhere, HistoryAsReply, HistoryInNarrowShape, HistoryInWideShape, WideShapeHaste,
};
use crate::search::Tuning;

/// Scores stay within plus and minus this.
pub(super) const RANGE: i32 = 16_384;

/// Few replies and shapes occur in one search, so they are hashed into tables that stay in the cache.
const INDEX_BITS: u32 = 16;
const HASHED: usize = 1 << INDEX_BITS;

/// A move and its circumstances.
#[derive(Clone, Copy)]
pub(super) struct Occasion {
    pub(super) slot: usize,
    /// The slot of the move before it.
    pub(super) previous: usize,
    pub(super) shapes: MoveShapes,
}

impl Occasion {
    /// The replies to one move lie together, at an offset that the golden ratio spreads evenly.
    #[inline(always)]
    fn indices(self) -> [usize; 3] {
        let of_shape = |nth: usize| (self.shapes[nth] >> (u64::BITS - INDEX_BITS)) as usize;
        [
            (self.previous * 40_503 + self.slot) % HASHED,
            of_shape(0),
            of_shape(1),
        ]
    }
}

/// Running rates of success.
#[derive(Clone, Debug)]
pub(super) struct History {
    anywhere: [i16; MOVE_SLOTS],
    /// As a reply, in the narrow shape, and in the wide one.
    hashed: Box<[[i16; HASHED]; 3]>,
}

impl Default for History {
    fn default() -> Self {
        let hashed = vec![[0; HASHED]; 3].into_boxed_slice();
        Self {
            anywhere: [0; MOVE_SLOTS],
            hashed: hashed.try_into().expect("the lengths are equal"),
        }
    }
}

impl History {
    pub(super) fn clear(&mut self) {
        self.anywhere.fill(0);
        self.hashed.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub(super) fn score(&self, tuning: &Tuning, occasion: Occasion) -> i32 {
        let [reply, narrow, wide] = occasion.indices();
        let sum = tuning[HistoryAnywhere] * i32::from(self.anywhere[occasion.slot % MOVE_SLOTS])
            + tuning[HistoryAsReply] * i32::from(self.hashed[0][reply])
            + tuning[HistoryInNarrowShape] * i32::from(self.hashed[1][narrow])
            + tuning[HistoryInWideShape] * i32::from(self.hashed[2][wide]);
        (sum >> 6).clamp(1 - RANGE, RANGE)
    }

    /// Moves the rates so many 1,024ths of their way to the top or the bottom.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        tuning: &Tuning,
        occasion: Occasion,
        succeeded: bool,
        share: i32,
    ) {
        let goal = if succeeded { RANGE } else { -RANGE };
        let step = |rate: &mut i16, share: i32| {
            *rate = (i32::from(*rate) + (((goal - i32::from(*rate)) * share) >> 10)) as i16;
        };
        let [reply, narrow, wide] = occasion.indices();
        step(&mut self.anywhere[occasion.slot % MOVE_SLOTS], share);
        step(&mut self.hashed[0][reply], share);
        step(&mut self.hashed[1][narrow], share);
        // A wide shape seldom comes back, so it has to be learned from fewer results.
        step(
            &mut self.hashed[2][wide],
            (share * tuning[WideShapeHaste] / 64).min(1_024),
        );
    }
}
