//! The order in which moves are tried: the hash move, then by history.

use super::history::{self, Occasion};
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::Parameter::{HistoryBase, HistoryPerPly};

const PLACE_BITS: u32 = 16;
const LAST_PLACE: usize = (1 << PLACE_BITS) - 1;

/// Ranks are kept in groups that vector code compares at once. Most positions need one.
pub(super) type Ranks = [Rank; GROUP];
const GROUP: usize = 16;

/// A move's history score, above its place in the list, which is reversed so that ties keep order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u32);

impl Rank {
    const LOWEST: Self = Self(0);
    const HIGHEST: Self = Self(u32::MAX);

    #[inline(always)]
    fn new(score: i32, place: usize) -> Self {
        Self(((score + history::RANGE) as u32) << PLACE_BITS | (LAST_PLACE - place) as u32)
    }

    #[inline(always)]
    pub(super) fn place(self) -> usize {
        !self.0 as usize & LAST_PLACE
    }

    #[inline(always)]
    pub(super) fn score(self) -> i32 {
        (self.0 >> PLACE_BITS) as i32 - history::RANGE
    }

    /// The highest of the ranks below this one. Only their differences from it wrap around.
    #[inline(always)]
    fn next_in(self, groups: &[Ranks]) -> Self {
        let mut nearest = [0; GROUP];
        for group in groups {
            for (nearest, rank) in nearest.iter_mut().zip(group) {
                *nearest = rank.0.wrapping_sub(self.0).max(*nearest);
            }
        }
        Self(nearest.into_iter().fold(0, u32::max).wrapping_add(self.0))
    }
}

/// Hands out the moves of a position, best first.
pub(super) struct Picker {
    /// Where the position's moves begin on the stack of moves.
    pub(super) start: usize,
    /// Where their ranks begin on the stack of ranks.
    first: usize,
    hash_move: Option<usize>,
    /// The slot of the move that led here.
    previous: usize,
    /// The rank of the move that was picked last. The next one is the highest below it.
    latest: Rank,
}

impl Picker {
    #[inline(always)]
    fn occasion<G: Tactics>(&self, game: &G, position: &G::Position, mv: G::Move) -> Occasion {
        Occasion {
            slot: game.move_slot(position, mv),
            previous: self.previous,
            shapes: game.move_shapes(position, mv),
        }
    }
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    #[inline(always)]
    pub(super) fn picker(&self, ply: usize, start: usize, hash_move: Option<usize>) -> Picker {
        Picker {
            start,
            first: self.order.len(),
            hash_move,
            previous: self.slots[ply],
            latest: Rank::HIGHEST,
        }
    }

    /// The move to try after `tried` others. The hash move often cuts, so ranking waits for it.
    #[inline(always)]
    pub(super) fn pick(
        &mut self,
        position: &G::Position,
        picker: &mut Picker,
        tried: usize,
    ) -> Rank {
        match (tried, picker.hash_move) {
            (0, Some(place)) => return Rank::new(0, place),
            (0, None) | (1, Some(_)) => self.rank_moves(position, picker),
            _ => {}
        }
        picker.latest = picker.latest.next_in(&self.order[picker.first..]);
        picker.latest
    }

    /// Pushes the ranks of the moves, in the order of the list. The hash move gets the lowest.
    #[inline(always)]
    fn rank_moves(&mut self, position: &G::Position, picker: &Picker) {
        let moves = &self.moves[picker.start..];
        let groups = moves.len().div_ceil(GROUP);
        for _ in 0..groups {
            self.order.push([Rank::LOWEST; GROUP]);
        }
        let ranks = self.order[picker.first..].as_flattened_mut();
        for (place, (rank, &mv)) in ranks.iter_mut().zip(moves).enumerate() {
            let occasion = picker.occasion(&self.game, position, mv);
            *rank = Rank::new(self.history.score(&self.tuning, occasion), place);
        }
        if let Some(place) = picker.hash_move {
            ranks[place] = Rank::LOWEST;
        }
    }

    /// Credits the move that cut after `failures` others, and debits those.
    #[inline(always)]
    pub(super) fn record_cutoff(
        &mut self,
        position: &G::Position,
        picker: &Picker,
        failures: usize,
        depth: i32,
    ) {
        // A deeper search counts for more.
        let share = self.tuning[HistoryBase] + self.tuning[HistoryPerPly] * depth.min(10);
        let mut rank = Rank::HIGHEST;
        for tried in 0..=failures {
            let place = match picker.hash_move {
                Some(place) if tried == 0 => place,
                _ if tried == failures => picker.latest.place(),
                _ => {
                    rank = rank.next_in(&self.order[picker.first..]);
                    rank.place()
                }
            };
            let occasion = picker.occasion(&self.game, position, self.moves[picker.start + place]);
            self.history
                .record(&self.tuning, occasion, tried == failures, share);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    #[test]
    fn ranks_come_out_as_a_stable_sort_gives_them() {
        let scores = [-12_288, 0, 12_288, -1, 0, 77, 1];
        for count in [1, GROUP - 1, GROUP, GROUP + 1, 5 * GROUP + 3] {
            let mut moves: Vec<_> = (0..count).zip(scores.into_iter().cycle()).collect();
            let mut groups = vec![[Rank::LOWEST; GROUP]; count.div_ceil(GROUP)];
            for &(place, score) in &moves {
                groups.as_flattened_mut()[place] = Rank::new(score, place);
            }
            moves.sort_by_key(|&(_, score)| Reverse(score));
            let mut rank = Rank::HIGHEST;
            for expected in moves {
                rank = rank.next_in(&groups);
                assert_eq!((rank.place(), rank.score()), expected);
            }
        }
    }
}
