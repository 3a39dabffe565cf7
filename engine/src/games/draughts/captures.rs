//! Finds out whether there is a capture, and lists the simple ones a whole board at a time.
//!
//! Most captures are one jump by a man. Anything longer goes to [`super::hunt`].

use super::bits::Bits;
use super::family::{Direction, Family, each_direction};
use super::hunt::Hunt;
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::{Priority, Promotion};

impl<F: Family> Draughts<F> {
    /// All squares if the mover's men may capture in `direction`, else none.
    #[inline(always)]
    pub(super) fn man_capture_mask(
        &self,
        position: &Position<F::Bits>,
        direction: Direction,
    ) -> F::Bits {
        let sideways = direction.abs() == 1;
        if sideways || (direction < 0) == position.second_seat_moves {
            self.board
        } else {
            self.backward
        }
    }

    /// The pieces that the mover's men may capture.
    #[inline(always)]
    pub(super) fn prey_of_men(&self, position: &Position<F::Bits>) -> F::Bits {
        position.enemy & !(position.kings & self.king_immunity)
    }

    /// The squares from which a man of the mover could jump in `direction`.
    #[inline(always)]
    pub(super) fn take_offs(&self, position: &Position<F::Bits>, direction: Direction) -> F::Bits {
        let exposed = self.prey_of_men(position) & F::step(self.empty(position), -direction);
        F::step(exposed, -direction) & self.man_capture_mask(position, direction)
    }

    #[inline(always)]
    fn all_take_offs(&self, position: &Position<F::Bits>) -> F::Bits {
        let mut squares = F::Bits::NONE;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            squares |= self.take_offs(position, direction);
        });
        squares
    }

    #[inline(always)]
    pub(super) fn can_capture(&self, position: &Position<F::Bits>) -> bool {
        let men = position.own & !position.kings;
        (men & self.all_take_offs(position)).any() || self.king_can_capture(position)
    }

    #[inline(always)]
    fn king_can_capture(&self, position: &Position<F::Bits>) -> bool {
        let empty = self.empty(position);
        for from in (position.own & position.kings).members() {
            let mut landings = F::Bits::NONE;
            each_direction!(direction in F::CAPTURE_DIRECTIONS => {
                landings |= F::step(F::king_target(from, direction, empty) & position.enemy, direction);
            });
            if (landings & empty).any() {
                return true;
            }
        }
        false
    }

    /// Whether every capture is a single jump by a man, and all of them rank alike.
    #[inline(always)]
    fn captures_are_simple(&self, position: &Position<F::Bits>) -> bool {
        let men = position.own & !position.kings;
        let mut landings = F::Bits::NONE;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            let jumpers = men & self.take_offs(position, direction);
            landings |= F::step(F::step(jumpers, direction), direction);
        });
        let crowned_on =
            self.far_row[position.mover()].only_if(self.variant.promotion == Promotion::InPassing);
        if (landings & (self.all_take_offs(position) | crowned_on)).any() {
            return false;
        }
        if !position.kings.any() {
            return true;
        }
        let victims_rank_alike =
            matches!(self.variant.priority, Priority::Free | Priority::MostPieces)
                || !(position.enemy & position.kings).any();
        victims_rank_alike && !self.king_can_capture(position)
    }

    #[inline(always)]
    pub(super) fn captures(&self, position: &Position<F::Bits>, out: &mut Vec<Move<F::Bits>>) {
        if !self.captures_are_simple(position) {
            return Hunt::run(self, position, out);
        }
        // One loop over the jumpers of all directions is predicted better than one loop for each.
        let men = position.own & !position.kings;
        for from in (men & self.all_take_offs(position)).members() {
            let mut victims = F::Bits::NONE;
            each_direction!(direction in F::CAPTURE_DIRECTIONS => {
                victims |= F::step(F::Bits::of(from) & self.take_offs(position, direction), direction);
            });
            for victim in victims.members() {
                let (captured, to) = (F::Bits::of(victim), 2 * victim - from);
                out.push(Move { captured, from, to });
            }
        }
    }

    #[inline(always)]
    pub(super) fn count_captures(
        &self,
        position: &Position<F::Bits>,
        scratch: &mut Vec<Move<F::Bits>>,
    ) -> usize {
        if self.captures_are_simple(position) {
            let men = position.own & !position.kings;
            let mut count = 0;
            each_direction!(direction in F::CAPTURE_DIRECTIONS => {
                count += (men & self.take_offs(position, direction)).count();
            });
            return count as usize;
        }
        let start = scratch.len();
        Hunt::run(self, position, scratch);
        let count = scratch.len() - start;
        scratch.truncate(start);
        count
    }
}
