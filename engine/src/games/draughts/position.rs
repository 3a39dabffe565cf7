//! Positions and moves as the hot path holds them.

use super::bits::{Bit, Bits};
use super::draw_rules::MAX_ENDINGS;
use crate::state::Seat;

/// The value of a countdown that is not running.
pub(super) const IDLE: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position<B> {
    /// The mover's pieces.
    pub(super) own: B,
    pub(super) enemy: B,
    pub(super) kings: B,
    /// Plies left under each of the draw table's endings.
    pub(super) countdowns: [u8; MAX_ENDINGS],
    /// Plies since the last capture or advance of a man. It saturates.
    pub(super) reversible: u8,
    /// The mover's, then the enemy's.
    pub(super) streaks: [Streak; 2],
    pub(super) second_seat_moves: bool,
}

impl<B: Bits> Position<B> {
    #[inline(always)]
    pub(super) fn new(own: B, enemy: B, kings: B, second_seat_moves: bool) -> Self {
        Self {
            own,
            enemy,
            kings,
            countdowns: [IDLE; MAX_ENDINGS],
            reversible: 0,
            streaks: [Streak::NONE; 2],
            second_seat_moves,
        }
    }

    #[inline(always)]
    pub(super) fn mover(&self) -> Seat {
        Seat::from(self.second_seat_moves)
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> B {
        self.own | self.enemy
    }

    /// The same board with the other side to move.
    #[inline(always)]
    pub(super) fn passed(&self) -> Self {
        Self::new(self.enemy, self.own, self.kings, !self.second_seat_moves)
    }
}

/// Routes with the same ends and victims are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move<B> {
    pub(super) captured: B,
    pub(super) from: Bit,
    pub(super) to: Bit,
}

/// A Frisian king's plain moves in a row: its bit times four, plus the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Streak(pub(super) u8);

impl Streak {
    pub(super) const NONE: Self = Self(0);
    pub(super) const LIMIT: u8 = 3;

    #[inline(always)]
    pub(super) fn new(king: Bit, count: u8) -> Self {
        Self(king << 2 | count)
    }

    #[inline(always)]
    pub(super) fn king(self) -> Bit {
        self.0 >> 2
    }

    #[inline(always)]
    pub(super) fn count(self) -> u8 {
        self.0 & 3
    }

    /// The streak after a king's plain move.
    #[inline(always)]
    pub(super) fn extended(self, from: Bit, to: Bit) -> Self {
        let so_far = if self.king() == from { self.count() } else { 0 };
        Self::new(to, so_far + 1)
    }

    /// The king that may capture but not move.
    #[inline(always)]
    pub(super) fn barred<B: Bits>(self) -> B {
        B::of(self.king()).only_if(self.count() == Self::LIMIT)
    }
}
