//! Which moves have caused cutoffs lately, for ordering.

use crate::games::MOVE_SLOTS;

/// Scores stay within plus and minus this.
const RANGE: i32 = 16_384;

#[derive(Clone, Debug)]
pub(super) struct History {
    scores: [i16; MOVE_SLOTS],
}

impl Default for History {
    fn default() -> Self {
        Self {
            scores: [0; MOVE_SLOTS],
        }
    }
}

impl History {
    #[inline(always)]
    pub(super) fn score(&self, slot: usize) -> i32 {
        i32::from(self.scores[slot % MOVE_SLOTS])
    }

    /// Moves a score a step towards the top or the bottom: a running rate of success.
    #[inline(always)]
    pub(super) fn record(&mut self, slot: usize, succeeded: bool) {
        let score = &mut self.scores[slot % MOVE_SLOTS];
        let goal = if succeeded { RANGE } else { -RANGE };
        *score += ((goal - i32::from(*score)) >> 5) as i16;
    }
}
