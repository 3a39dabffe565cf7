//! Counts moves without listing them, for the last ply of perft.

use std::hint::select_unpredictable;

use super::bits::Bits;
use super::family::{Family, each_direction};
use super::position::{Move, Position};
use super::rules::Draughts;
use crate::base::cpu::with_widest_vectors;
use crate::game::Seat;

impl<F: Family> Draughts<F> {
    /// Most positions have only men and short captures. Those are counted without a branch, so that
    /// the compiler can give each a lane of a vector.
    #[inline(always)]
    pub(super) fn count_all(
        &self,
        positions: &[Position<F::Bits>],
        scratch: &mut Vec<Move<F::Bits>>,
    ) -> u64 {
        let mut total = 0;
        for positions in positions.chunks(u64::BITS as usize) {
            let mut others = u64::MAX >> (u64::BITS as usize - positions.len());
            if !F::IS_GENERAL {
                let (count, left_out) = with_widest_vectors(
                    #[inline(always)]
                    |is_widest| self.count_simple(positions, is_widest),
                );
                (total, others) = (total + count, left_out);
            }
            for nth in others.members() {
                total += self.count_one(&positions[usize::from(nth)], scratch) as u64;
            }
        }
        total
    }

    /// Gives the sum for the simple positions, and a bit for each of the others. Counting double
    /// jumps pays only where vectors can count bits.
    #[inline(always)]
    fn count_simple(&self, positions: &[Position<F::Bits>], with_doubles: bool) -> (u64, u64) {
        let (mut total, mut others, mover) = (0, 0, positions[0].mover());
        for (nth, position) in positions.iter().enumerate() {
            let (count, doubts) = self.count_moves_of_men(position, mover, with_doubles);
            let is_simple = !(doubts | position.kings).any() & (position.mover() == mover);
            total += select_unpredictable(is_simple, count, 0);
            others |= u64::from(!is_simple) << nth;
        }
        (total, others)
    }

    /// The count holds only if the set that comes with it is empty.
    #[inline(always)]
    fn count_moves_of_men(
        &self,
        &Position { own, enemy, .. }: &Position<F::Bits>,
        mover: Seat,
        with_doubles: bool,
    ) -> (u64, F::Bits) {
        let position = &Position::new(own, enemy, F::Bits::NONE, mover);
        let jump = |squares, direction| F::step(F::step(squares, direction), direction);
        let (mut singles, mut landings, mut shared) = (0, F::Bits::NONE, F::Bits::NONE);
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            let reached = jump(own & self.take_offs(position, direction), direction);
            singles += u64::from(reached.count());
            shared |= landings & reached;
            landings |= reached;
        });
        let (mut doubles, mut stopovers, mut third_jumps) = (0, F::Bits::NONE, F::Bits::NONE);
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            let going_on = landings & self.take_offs(position, direction);
            doubles += u64::from(going_on.count());
            stopovers |= going_on;
            each_direction!(next in F::CAPTURE_DIRECTIONS => {
                if next != -direction {
                    third_jumps |= jump(going_on, direction) & self.take_offs(position, next);
                }
            });
        });
        // With eight directions, a man can be back where it started after three jumps.
        let (captures, doubts) =
            match with_doubles && self.are_long_jumpers_first && F::CAPTURE_DIRECTIONS.len() == 4 {
                true => (
                    select_unpredictable(doubles > 0, doubles, singles),
                    third_jumps | (shared & stopovers),
                ),
                false => (singles, stopovers | (landings & self.passing_row[mover])),
            };
        let steps = self.count_plain_moves(position) as u64;
        (select_unpredictable(captures > 0, captures, steps), doubts)
    }

    #[inline(always)]
    fn count_one(&self, position: &Position<F::Bits>, scratch: &mut Vec<Move<F::Bits>>) -> usize {
        if self.is_broken_through(position) {
            return 0;
        }
        if !self.can_capture(position) {
            return self.count_plain_moves(position);
        }
        self.captures(position, scratch);
        let steps = self
            .gait()
            .is_capture_optional
            .then(|| self.count_plain_moves(position));
        scratch.drain(..).len() + steps.unwrap_or(0)
    }
}
