//! Cells that need not be played, as their six neighbours show.
//!
//! A cell is *dead* if its colour can never matter. Two cells are *captured* by a side if a stone
//! of it on either kills the other. A cell is *vulnerable* if the opponent can kill a stone on it.

use once_cell::sync::Lazy;

use super::Colour;
use super::board::Board;
use crate::games::set::Set;

/// By a ring's black cells, and its white ones times 64. A cell is dead if, however its ring is
/// filled, the stones of each colour there touch without it.
static IS_DEAD: Lazy<Vec<bool>> = Lazy::new(|| {
    let is_one_arc = |black: usize| ((black ^ (black << 1 | black >> 5)) & 63).count_ones() <= 2;
    let is_dead = |code: usize| {
        let fits = |&filled: &usize| code & 63 & !filled == 0 && code >> 6 & filled == 0;
        (0..64).filter(fits).all(is_one_arc)
    };
    (0..1 << 12).map(is_dead).collect()
});

/// A position with its dead and captured cells filled, which has the same winner.
#[derive(Clone, Copy)]
pub(super) struct Filled<const N: usize> {
    pub(super) stones: [Set<N>; 2],
    /// By colour.
    pub(super) captured: [Set<N>; 2],
}

impl<const N: usize> Board<N> {
    #[inline]
    fn ring_code(&self, cell: usize, stones: [Set<N>; 2]) -> usize {
        let cells = self.rings.len();
        let code = |(nth, &other): (usize, &u16)| match usize::from(other) {
            edge if edge >= cells => 1 << (6 * (edge - cells) + nth),
            other => {
                (usize::from(stones[0].has(other)) | usize::from(stones[1].has(other)) << 6) << nth
            }
        };
        self.rings[cell].iter().enumerate().map(code).sum()
    }

    /// The empty neighbours on which a stone of `colour` would kill the cell.
    #[inline]
    fn killers_in(&self, cell: usize, code: usize, colour: Colour) -> Set<N> {
        let is_dead = &*IS_DEAD;
        let kills = |&nth: &usize| code >> nth & 65 == 0 && is_dead[code | 1 << (6 * colour + nth)];
        (0..6)
            .filter(kills)
            .map(|nth| self.rings[cell][nth].into())
            .collect()
    }

    pub(super) fn killers(&self, cell: usize, stones: [Set<N>; 2], colour: Colour) -> Set<N> {
        self.killers_in(cell, self.ring_code(cell, stones), colour)
    }

    /// `changed` holds every cell whose ring has changed since the position was last filled.
    pub(super) fn fill(&self, mut stones: [Set<N>; 2], mut changed: Set<N>) -> Filled<N> {
        let mut captured = [Set::EMPTY; 2];
        while let Some(cell) = changed.pop() {
            if (stones[0] | stones[1]).has(cell) {
                continue;
            }
            let code = self.ring_code(cell, stones);
            if IS_DEAD[code] {
                // The commoner colour of its ring is the likelier to kill more.
                stones[usize::from((code >> 6).count_ones() > (code & 63).count_ones())] |=
                    Set::of(cell);
                changed |= self.neighbours[cell];
                continue;
            }
            for colour in 0..2 {
                let is_mutual = |&other: &usize| self.killers(other, stones, colour).has(cell);
                if let Some(other) = self
                    .killers_in(cell, code, colour)
                    .members()
                    .find(is_mutual)
                {
                    captured[colour] |= Set::of(cell).with(other);
                    stones[colour] |= captured[colour];
                    changed |= self.neighbours[cell] | self.neighbours[other];
                    break;
                }
            }
        }
        Filled { stones, captured }
    }
}
