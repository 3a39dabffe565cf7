//! Moves that capture nothing.

use super::bits::{Bit, Bits};
use super::family::{Direction, Family, each_direction};
use super::position::{Move, Position};
use super::rules::Draughts;

impl<F: Family> Draughts<F> {
    #[inline(always)]
    pub(super) fn plain_moves(&self, position: &Position<F::Bits>, out: &mut Vec<Move<F::Bits>>) {
        F::inline_if_fixed(
            #[inline(always)]
            || {
                let empty = self.empty(position);
                each_direction!(direction in F::MAN_DIRECTIONS => {
                    let mut targets = self.man_steps(position, direction) & empty;
                    let back = if position.mover() == 1 { direction } else { -direction };
                    // With their number known, the room for them is checked only once.
                    out.extend((0..targets.count()).map(|_| {
                        let to = targets.pop();
                        let from = to.wrapping_add_signed(back as i8);
                        Move { captured: F::Bits::NONE, from, to }
                    }));
                });
                for from in self.movable_kings(position).members() {
                    for to in self.king_steps(from, empty).members() {
                        out.push(Move {
                            captured: F::Bits::NONE,
                            from,
                            to,
                        });
                    }
                }
            },
        )
    }

    #[inline(always)]
    pub(super) fn count_plain_moves(&self, position: &Position<F::Bits>) -> usize {
        let empty = self.empty(position);
        let mut count = 0;
        each_direction!(direction in F::MAN_DIRECTIONS => {
            if self.gait().men_move.meets(F::way(direction)) {
                count += (self.man_steps(position, direction) & empty).count();
            }
        });
        for from in self.movable_kings(position).members() {
            count += self.king_steps(from, empty).count();
        }
        count as usize
    }

    #[inline(always)]
    pub(super) fn has_plain_move(&self, position: &Position<F::Bits>) -> bool {
        F::inline_if_fixed(
            #[inline(always)]
            || {
                let empty = self.empty(position);
                let mut targets = F::Bits::NONE;
                each_direction!(direction in F::MAN_DIRECTIONS => {
                    targets |= self.man_steps(position, direction);
                });
                if (targets & empty).any() {
                    return true;
                }
                each_direction!(direction in F::KING_DIRECTIONS => {
                    if self.gait().kings_move.meets(F::way(direction)) {
                        targets |= F::step(self.movable_kings(position), direction);
                    }
                });
                (targets & empty).any()
            },
        )
    }

    /// Where the mover's men would stand after a step, `direction` being as the mover sees it.
    #[inline(always)]
    pub(super) fn man_steps(&self, position: &Position<F::Bits>, direction: Direction) -> F::Bits {
        let men =
            (position.own & !position.kings).only_if(self.gait().men_move.meets(F::way(direction)));
        if position.mover() == 1 {
            F::step(men, -direction)
        } else {
            F::step(men, direction)
        }
    }

    #[inline(always)]
    fn movable_kings(&self, position: &Position<F::Bits>) -> F::Bits {
        let kings = position.own & position.kings;
        if self.gait().limits_king_moves {
            kings & !position.counts.streaks()[0].barred::<F::Bits>()
        } else {
            kings
        }
    }

    #[inline(always)]
    pub(super) fn king_steps(&self, from: Bit, empty: F::Bits) -> F::Bits {
        let mut targets = F::Bits::NONE;
        each_direction!(direction in F::KING_DIRECTIONS => {
            targets |= if !self.gait().kings_move.meets(F::way(direction)) {
                F::Bits::NONE
            } else if self.gait().flies() {
                F::slide(from, direction, empty)
            } else {
                F::step(F::Bits::of(from), direction) & empty
            };
        });
        targets
    }
}
