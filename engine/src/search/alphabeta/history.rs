//! Which moves have caused cutoffs lately, for ordering and for reductions.

use crate::game::MOVE_SLOTS;

/// Scores stay within plus and minus this.
pub(super) const RANGE: i32 = 16_384;

/// Few pairs of moves occur in one search, so they are hashed into a table that stays in the cache.
const REPLIES: usize = 1 << 16;

/// Running rates of success, by the slots of moves.
#[derive(Clone, Debug)]
pub(super) struct History {
    anywhere: [i16; MOVE_SLOTS],
    /// As the reply to a given move.
    replies: Box<[i16; REPLIES]>,
}

impl Default for History {
    fn default() -> Self {
        let replies = vec![0; REPLIES].into_boxed_slice();
        Self {
            anywhere: [0; MOVE_SLOTS],
            replies: replies.try_into().expect("the lengths are equal"),
        }
    }
}

impl History {
    pub(super) fn clear(&mut self) {
        self.anywhere.fill(0);
        self.replies.fill(0);
    }

    #[inline(always)]
    pub(super) fn score(&self, previous: usize, slot: usize) -> i32 {
        let anywhere = i32::from(self.anywhere[slot % MOVE_SLOTS]);
        let as_reply = i32::from(self.replies[reply_index(previous, slot)]);
        (anywhere + 2 * as_reply) >> 2
    }

    /// Moves the rates so many 1,024ths of their way to the top or the bottom.
    #[inline(always)]
    pub(super) fn record(&mut self, previous: usize, slot: usize, succeeded: bool, share: i32) {
        let goal = if succeeded { RANGE } else { -RANGE };
        let step = |rate: &mut i16| *rate += (((goal - i32::from(*rate)) * share) >> 10) as i16;
        step(&mut self.anywhere[slot % MOVE_SLOTS]);
        step(&mut self.replies[reply_index(previous, slot)]);
    }
}

/// The replies to one move lie together, at an offset that the golden ratio spreads evenly.
#[inline(always)]
fn reply_index(previous: usize, slot: usize) -> usize {
    (previous * 40_503 + slot) % REPLIES
}
