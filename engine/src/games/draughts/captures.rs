//! Finds out whether there is a capture, and lists the simple ones a whole board at a time.
//!
//! Most captures are one jump by a man, or one chain of them. The rest go to [`super::capture_search`].

use super::bits::Bits;
use super::capture_search::CaptureSearch;
use super::family::{Direction, Family, each_direction};
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::Priority;

impl<F: Family> Draughts<F> {
    /// All squares if the mover's men may capture in `direction`, else none.
    #[inline(always)]
    pub(super) fn man_capture_mask(
        &self,
        position: &Position<F::Bits>,
        direction: Direction,
    ) -> F::Bits {
        if F::IS_GENERAL {
            return self.man_capture_masks[position.mover()][F::way(direction).index()];
        }
        let [first, second] = [F::way(direction), F::way(-direction)];
        let (first, second) = (
            self.gait().men_capture.meets(first),
            self.gait().men_capture.meets(second),
        );
        (!F::Bits::NONE).only_if(if position.mover() == 0 { first } else { second })
    }

    /// Whether the men of either seat do. It spares the general families half their directions.
    #[inline(always)]
    fn men_ever_capture_towards(&self, direction: Direction) -> bool {
        (self.gait().men_capture).meets(F::way(direction).and(F::way(-direction)))
    }

    /// The pieces that the mover's men may capture.
    #[inline(always)]
    pub(super) fn prey_of_men(&self, position: &Position<F::Bits>) -> F::Bits {
        position.enemy
            & !(position.kings & self.king_immunity).only_if(F::IS_GENERAL || !self.gait().flies())
    }

    /// The prey that a man could jump in `direction`, if one stood next to it.
    #[inline(always)]
    fn exposed(&self, position: &Position<F::Bits>, direction: Direction) -> F::Bits {
        self.prey_of_men(position)
            & F::step(self.empty(position), -direction)
            & self.man_capture_mask(position, direction)
    }

    /// The prey that the mover's men can jump in `direction`.
    #[inline(always)]
    fn victims(&self, position: &Position<F::Bits>, direction: Direction) -> F::Bits {
        if !self.men_ever_capture_towards(direction) {
            return F::Bits::NONE;
        }
        self.exposed(position, direction) & F::step(position.own & !position.kings, direction)
    }

    /// The squares from which a man of the mover could jump in `direction`.
    #[inline(always)]
    pub(super) fn take_offs(&self, position: &Position<F::Bits>, direction: Direction) -> F::Bits {
        if !self.men_ever_capture_towards(direction) {
            return F::Bits::NONE;
        }
        F::step(self.exposed(position, direction), -direction)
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
        F::inline_if_fixed(
            #[inline(always)]
            || {
                let men = position.own & !position.kings;
                (men & self.all_take_offs(position)).any() || self.king_can_capture(position)
            },
        )
    }

    #[inline(always)]
    fn king_can_capture(&self, position: &Position<F::Bits>) -> bool {
        let (empty, kings) = (self.empty(position), position.own & position.kings);
        if !self.gait().flies() {
            let mut landings = F::Bits::NONE;
            each_direction!(direction in F::CAPTURE_DIRECTIONS => {
                if self.kings_capture_towards(direction) {
                    landings |= F::step(F::step(kings, direction) & position.enemy, direction);
                }
            });
            return (landings & empty).any();
        }
        for from in kings.members() {
            let mut landings = F::Bits::NONE;
            each_direction!(direction in F::CAPTURE_DIRECTIONS => {
                landings |= F::step(self.king_target(from, direction, empty) & position.enemy, direction);
            });
            if (landings & empty).any() {
                return true;
            }
        }
        false
    }

    /// The mover's pieces that have a jump, and the pieces that they can jump first.
    pub(super) fn first_jumps(&self, position: &Position<F::Bits>) -> (F::Bits, F::Bits) {
        let empty = self.empty(position);
        let (mut jumpers, mut victims) = (F::Bits::NONE, F::Bits::NONE);
        for &direction in F::CAPTURE_DIRECTIONS {
            let of_men = self.victims(position, direction);
            jumpers |= F::step(of_men, -direction);
            victims |= of_men;
            for from in (position.own & position.kings).members() {
                let target = self.king_target(from, direction, empty) & position.enemy;
                if (F::step(target, direction) & empty).any() {
                    jumpers |= F::Bits::of(from);
                    victims |= target;
                }
            }
        }
        (jumpers, victims)
    }

    /// The squares on which a man can land and jump again, or may be able to after being crowned.
    #[inline(always)]
    fn stopovers(&self, position: &Position<F::Bits>) -> F::Bits {
        let mut landings = F::Bits::NONE;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            landings |= F::step(self.victims(position, direction), direction);
        });
        landings & (self.all_take_offs(position) | self.passing_row[position.mover()])
    }

    /// The men with a jump to one of `landings`.
    #[inline(always)]
    fn men_landing_on(&self, position: &Position<F::Bits>, landings: F::Bits) -> F::Bits {
        let mut men = F::Bits::NONE;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            men |= F::step(self.victims(position, direction) & F::step(landings, -direction), -direction);
        });
        men
    }

    /// Whether a king can capture, or could change the order of priority by being captured.
    #[inline(always)]
    fn kings_matter(&self, position: &Position<F::Bits>) -> bool {
        let ranks_kings = || !matches!(self.priority, Priority::Free | Priority::MostPieces);
        position.kings.any()
            && (self.king_can_capture(position)
                || (ranks_kings()
                    && (position.enemy & position.kings).any()
                    && self.can_capture(position)))
    }

    /// The neighbours that a man on the one square in `at` can jump, if they are prey.
    #[inline(always)]
    pub(super) fn exposed_to_man(
        &self,
        position: &Position<F::Bits>,
        at: F::Bits,
        empty: F::Bits,
    ) -> F::Bits {
        let mut neighbours = F::Bits::NONE;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            if self.men_ever_capture_towards(direction) {
                neighbours |= F::step(at, direction)
                    & F::step(empty, -direction)
                    & self.man_capture_mask(position, direction);
            }
        });
        neighbours
    }

    /// The one legal capture, if one man alone jumps more than once and never has a choice.
    #[inline(always)]
    fn only_long_capture(
        &self,
        position: &Position<F::Bits>,
        long_jumpers: F::Bits,
    ) -> Option<Move<F::Bits>> {
        if long_jumpers.has_several() || !self.are_long_jumpers_first {
            return None;
        }
        let (from, empty) = (long_jumpers.lowest(), self.empty(position) | long_jumpers);
        let mut mv = Move {
            captured: F::Bits::NONE,
            from,
            to: from,
        };
        loop {
            let prey = self.prey_of_men(position) ^ mv.captured;
            let victim = self.exposed_to_man(position, F::Bits::of(mv.to), empty) & prey;
            if !victim.any() || victim.has_several() {
                return (!victim.any()).then_some(mv);
            }
            mv.captured |= victim;
            mv.to = 2 * victim.lowest() - mv.to;
        }
    }

    #[inline(always)]
    pub(super) fn captures(&self, position: &Position<F::Bits>, out: &mut Vec<Move<F::Bits>>) {
        F::inline_if_fixed(
            #[inline(always)]
            || {
                let stopovers = self.stopovers(position);
                if self.kings_matter(position) {
                    CaptureSearch::run(self, *position, self.all_take_offs(position), out);
                } else if stopovers.any() {
                    let long_jumpers = self.men_landing_on(position, stopovers);
                    match self.only_long_capture(position, long_jumpers) {
                        Some(mv) => out.push(mv),
                        None => CaptureSearch::run(
                            self,
                            *position,
                            self.contenders(position, long_jumpers),
                            out,
                        ),
                    }
                } else {
                    // One loop over all jumpers is predicted better than a loop for each direction.
                    let (prey, empty) = (self.prey_of_men(position), self.empty(position));
                    for from in
                        (position.own & !position.kings & self.all_take_offs(position)).members()
                    {
                        for victim in (self.exposed_to_man(position, F::Bits::of(from), empty)
                            & prey)
                            .members()
                        {
                            let (captured, to) = (F::Bits::of(victim), 2 * victim - from);
                            out.push(Move { captured, from, to });
                        }
                    }
                }
            },
        )
    }

    /// Squares that hold every man whose capture may be legal, when some men jump twice.
    #[inline(always)]
    fn contenders(&self, position: &Position<F::Bits>, long_jumpers: F::Bits) -> F::Bits {
        match self.are_long_jumpers_first {
            true => long_jumpers,
            false => self.all_take_offs(position),
        }
    }
}
