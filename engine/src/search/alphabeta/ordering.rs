//! The order in which the moves of a position are tried.

use super::worker::Worker;
use crate::cpu::Cpu;
use crate::eval::Evaluate;
use crate::games::Tactics;

/// A sort key holds a move's place in the list in its low bits, reversed so that ties keep order.
const PLACE_BITS: u32 = 16;
const LAST_PLACE: usize = (1 << PLACE_BITS) - 1;

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Pushes a sort key for each move, and gives their number.
    #[inline(always)]
    pub(super) fn rank_moves(
        &mut self,
        position: &G::Position,
        start: usize,
        hash_move: Option<usize>,
    ) -> usize {
        let first = self.order.len();
        let moves = &self.moves[start..];
        // Only a contrived position has more moves than a key can hold.
        let moves = &moves[..moves.len().min(LAST_PLACE)];
        self.order.resize(first + moves.len(), 0);
        for (place, (key, &mv)) in self.order[first..].iter_mut().zip(moves).enumerate() {
            let score = self.history.score(self.game.move_slot(position, mv));
            *key = score << PLACE_BITS | (LAST_PLACE - place) as i32;
        }
        if let Some(place) = hash_move {
            self.order[first + place] = i32::MAX - place as i32;
        }
        moves.len()
    }

    /// Brings the best of the keys from `next` to `end` to the front, and gives its move's place.
    #[inline(always)]
    pub(super) fn pick_next(&mut self, next: usize, end: usize) -> usize {
        let (front, rest) = self.order[next..end]
            .split_first_mut()
            .expect("a move is left");
        let mut best = *front;
        for key in rest {
            (best, *key) = (best.max(*key), best.min(*key));
        }
        *front = best;
        place_in(best)
    }

    #[inline(always)]
    pub(super) fn record_cutoff(
        &mut self,
        position: &G::Position,
        start: usize,
        first: usize,
        failures: usize,
    ) {
        for tried in 0..=failures {
            let mv = self.moves[start + place_in(self.order[first + tried])];
            self.history
                .record(self.game.move_slot(position, mv), tried == failures);
        }
    }
}

#[inline(always)]
fn place_in(sort_key: i32) -> usize {
    !sort_key as usize & LAST_PLACE
}
