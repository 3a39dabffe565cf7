//! Recovers the landing squares of a legal capture, which [`Move`] does not keep.

mod onward;

use std::collections::HashSet;

use super::bits::{Bit, Bits};
use super::family::{Direction, Family};
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::Priority;

#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) victim: Bit,
    pub(super) landing: Bit,
}

/// The landing squares, the last included, that a route must have.
#[derive(Clone, Copy)]
pub(super) struct Waypoints<'a> {
    pub(super) squares: &'a [Bit],
    /// Whether it may land on no others.
    pub(super) exact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Leg<B> {
    at: Bit,
    prey: B,
    last: Direction,
    as_king: bool,
    waypoints_met: usize,
}

struct Walk<'a, F: Family> {
    rules: &'a Draughts<F>,
    position: &'a Position<F::Bits>,
    mv: Move<F::Bits>,
    waypoints: Waypoints<'a>,
    /// Whether the route itself has to be legal. Any that takes the same pieces is good for reading.
    is_strict: bool,
    jumps: Vec<Jump>,
    /// Where the order of the victims matters, every route that has been found.
    routes: Option<Vec<Vec<Jump>>>,
    dead_ends: HashSet<Leg<F::Bits>>,
}

impl<F: Family> Draughts<F> {
    /// The route that PDN writes: where a king goes straight on, it lands right behind its victim.
    /// It is empty for a plain move.
    pub(super) fn route(&self, position: &Position<F::Bits>, mv: Move<F::Bits>) -> Vec<Jump> {
        let anywhere = Waypoints {
            squares: &[],
            exact: false,
        };
        let mut walk = Walk::new(self, position, mv, anywhere);
        walk.is_strict = true;
        walk.routes = (self.variant.priority == Priority::Italian).then(Vec::new);
        walk.run();
        let men_last = |route: &Vec<Jump>| {
            Vec::from_iter(route.iter().map(|it| !position.kings.has(it.victim)))
        };
        walk.routes
            .into_iter()
            .flatten()
            .min_by_key(men_last)
            .unwrap_or(walk.jumps)
    }

    pub(super) fn route_through(
        &self,
        position: &Position<F::Bits>,
        mv: Move<F::Bits>,
        waypoints: Waypoints<'_>,
    ) -> Option<Vec<Jump>> {
        let mut walk = Walk::new(self, position, mv, waypoints);
        walk.run().then_some(walk.jumps)
    }
}

impl<'a, F: Family> Walk<'a, F> {
    fn new(
        rules: &'a Draughts<F>,
        position: &'a Position<F::Bits>,
        mv: Move<F::Bits>,
        waypoints: Waypoints<'a>,
    ) -> Self {
        Self {
            rules,
            position,
            mv,
            waypoints,
            is_strict: false,
            jumps: Vec::new(),
            routes: None,
            dead_ends: HashSet::new(),
        }
    }

    fn run(&mut self) -> bool {
        let (mv, position) = (self.mv, self.position);
        let start = Leg {
            at: mv.from,
            prey: mv.captured,
            last: 0,
            as_king: position.kings.has(mv.from),
            waypoints_met: 0,
        };
        self.completes(start)
    }

    fn completes(&mut self, leg: Leg<F::Bits>) -> bool {
        if !leg.prey.any() {
            let is_found =
                leg.at == self.mv.to && leg.waypoints_met == self.waypoints.squares.len();
            let Some(routes) = &mut self.routes else {
                return is_found;
            };
            routes.extend(is_found.then(|| self.jumps.clone()));
            return false;
        }
        if self.dead_ends.contains(&leg) {
            return false;
        }
        let found = F::CAPTURE_DIRECTIONS
            .iter()
            .any(|&direction| self.completes_towards(leg, direction));
        if !found && self.routes.is_none() {
            self.dead_ends.insert(leg);
        }
        found
    }

    fn completes_towards(&mut self, leg: Leg<F::Bits>, direction: Direction) -> bool {
        let Some((victim, landings)) = self.jump(leg, direction) else {
            return false;
        };
        if self.is_strict
            && leg.as_king
            && leg.prey == F::Bits::of(victim)
            && !self.may_end(victim, landings, direction)
        {
            return false;
        }
        let mut nearest_first: Vec<Bit> = landings.members().collect();
        if direction < 0 {
            nearest_first.reverse();
        }
        for landing in nearest_first {
            let is_waypoint = self.waypoints.squares.get(leg.waypoints_met) == Some(&landing);
            if self.waypoints.exact && !is_waypoint {
                continue;
            }
            self.jumps.push(Jump { victim, landing });
            let is_crowned = self.rules.passing_row[self.position.mover()].has(landing);
            if self.completes(Leg {
                at: landing,
                prey: leg.prey ^ F::Bits::of(victim),
                last: direction,
                as_king: leg.as_king || is_crowned,
                waypoints_met: leg.waypoints_met + usize::from(is_waypoint),
            }) {
                return true;
            }
            self.jumps.pop();
        }
        false
    }

    /// Whether a king may take `victim` last, from this direction. It may not if any landing lets it
    /// go on, or if it would have to halt before its end.
    fn may_end(&self, victim: Bit, landings: F::Bits, last: Direction) -> bool {
        let vacated = self.rules.empty(self.position) | F::Bits::of(self.mv.from);
        let (empty, prey) = (
            self.rules.empty_after_jump(vacated, self.mv.captured),
            self.position.enemy ^ self.mv.captured,
        );
        let goes_on = |landing: Bit| {
            let mut directions = F::CAPTURE_DIRECTIONS
                .iter()
                .filter(|&&it| self.rules.may_turn(last, it));
            directions.any(|&it| {
                (F::step(self.rules.king_target(landing, it, empty) & prey, it) & empty).any()
            })
        };
        let halts = self.rules.variant.halts_behind_king && self.position.kings.has(victim);
        !landings.members().any(goes_on)
            && (!halts || F::step(F::Bits::of(victim), last).has(self.mv.to))
    }

    /// The victim in one direction, and the squares to land on behind it.
    fn jump(&self, leg: Leg<F::Bits>, direction: Direction) -> Option<(Bit, F::Bits)> {
        let vacated = self.rules.empty(self.position) | F::Bits::of(self.mv.from);
        let empty = self
            .rules
            .empty_after_jump(vacated, self.mv.captured ^ leg.prey);
        let target = if leg.as_king {
            self.rules.king_target(leg.at, direction, empty)
        } else {
            F::step(F::Bits::of(leg.at), direction)
                & self.rules.man_capture_mask(self.position, direction)
        };
        let has_stopped = self.rules.gait().stops_on_far_row
            && leg.as_king != self.position.kings.has(self.mv.from);
        let prey = if leg.as_king {
            leg.prey
        } else {
            leg.prey & self.rules.prey_of_men(self.position)
        };
        let victim = target & prey.only_if(!has_stopped);
        if !victim.any() || !self.rules.may_turn(leg.last, direction) {
            return None;
        }
        let landings = if leg.as_king {
            self.rules.king_landings(victim, direction, empty)
        } else {
            F::step(victim, direction) & empty
        };
        Some((victim.lowest(), landings))
    }
}
