//! Follows capture sequences jump by jump, and keeps those that the priority rule allows.

use foldhash::HashSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::bits::{Bit, Bits};
use super::family::{Direction, Family, each_direction};
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::Priority;

/// The steps after which the search starts to remember where it has been. Games stay far below this,
/// but a set-up can offer a king billions of routes to the same few results.
const PATIENCE: u32 = 2_000;

/// The most steps that a set-up with more pieces than any game has may take: a few milliseconds.
const MOST_STEPS: u32 = 50_000;

/// The moves beyond which duplicates are found by hashing.
const SHORT_LIST: usize = 64;

/// The state of a capture between two jumps.
#[derive(Clone, Copy)]
struct Trail<B> {
    captured: B,
    /// A 1, then a bit per victim in order: 1 for a king.
    victims: u64,
}

pub(super) struct CaptureSearch<'a, F: Family> {
    rules: &'a Draughts<F>,
    position: Position<F::Bits>,
    out: &'a mut Vec<Move<F::Bits>>,
    /// Where this position's moves begin in `out`.
    start: usize,
    best_rank: u64,
    from: Bit,
    /// The empty squares, and the one that the capturing piece left.
    empty: F::Bits,
    steps: u32,
    most_steps: u32,
    memory: Option<Box<Memory<F::Bits>>>,
}

struct Memory<B> {
    /// Origin, victims, square, last direction, and the order of kings and men if that matters.
    explored: HashSet<(Bit, B, Bit, Direction, u64)>,
    listed: HashSet<Move<B>>,
}

impl<'a, F: Family> CaptureSearch<'a, F> {
    /// Appends the best captures of the mover's kings, and of its men on `take_offs`, which can jump.
    #[inline(never)]
    pub(super) fn run(
        rules: &'a Draughts<F>,
        position: Position<F::Bits>,
        take_offs: F::Bits,
        out: &'a mut Vec<Move<F::Bits>>,
    ) {
        Self::run_within(rules, position, take_offs, out, u32::MAX);
    }

    /// Whether a king, wherever it came to stand, would have too many ways to take the `victims`.
    pub(super) fn is_maze(rules: &Draughts<F>, victims: F::Bits) -> bool {
        let mut free = (rules.board ^ victims).members();
        free.any(|king| Self::is_maze_for(rules, king, victims))
    }

    /// Whether that holds for over a quarter of the ways to scatter one side's men round a king.
    pub(super) fn are_mazes_common(rules: &Draughts<F>) -> bool {
        const SAMPLES: usize = 32;
        let mut squares = Vec::from_iter(rules.board.members());
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let mazes = (0..SAMPLES).filter(|_| {
            squares.shuffle(random);
            let men = squares[1..]
                .iter()
                .take(rules.variant.men_per_side().into());
            let victims = men.fold(F::Bits::NONE, |all, &man| all | F::Bits::of(man));
            Self::is_maze_for(rules, squares[0], victims)
        });
        mazes.count() > SAMPLES / 4
    }

    fn is_maze_for(rules: &Draughts<F>, king: Bit, victims: F::Bits) -> bool {
        let (king, out) = (F::Bits::of(king), &mut Vec::new());
        let position = Position::new(king, victims, king, 0);
        CaptureSearch::run_within(rules, position, F::Bits::NONE, out, MOST_STEPS) > MOST_STEPS
    }

    /// Gives the number of steps. Beyond `most_steps` it gives up, and the list is incomplete.
    #[inline(always)]
    fn run_within(
        rules: &'a Draughts<F>,
        position: Position<F::Bits>,
        take_offs: F::Bits,
        out: &'a mut Vec<Move<F::Bits>>,
        most_steps: u32,
    ) -> u32 {
        let mut search = Self {
            rules,
            position,
            start: out.len(),
            out,
            best_rank: 0,
            from: 0,
            empty: F::Bits::NONE,
            steps: 0,
            most_steps,
            memory: None,
        };
        let trail = Trail {
            captured: F::Bits::NONE,
            victims: 1,
        };
        for from in (position.own & (position.kings | take_offs)).members() {
            search.from = from;
            search.empty = rules.empty(&position) | F::Bits::of(from);
            if position.kings.has(from) {
                search.king_jumps(from, trail, 0, true);
            } else {
                search.man_jumps(from, search.victims_of_man(from, trail), trail);
            }
        }
        search.steps
    }

    #[inline(always)]
    fn extend(&self, trail: Trail<F::Bits>, victim: F::Bits) -> Trail<F::Bits> {
        Trail {
            captured: trail.captured | victim,
            victims: trail.victims << 1 | u64::from((victim & self.position.kings).any()),
        }
    }

    /// The neighbours that a man on `at` can jump.
    #[inline(always)]
    fn victims_of_man(&self, at: Bit, trail: Trail<F::Bits>) -> F::Bits {
        let exposed = self
            .rules
            .exposed_to_man(&self.position, F::Bits::of(at), self.empty);
        exposed & self.rules.prey_of_men(&self.position) & !trail.captured
    }

    fn man_jumps(&mut self, at: Bit, victims: F::Bits, trail: Trail<F::Bits>) {
        for victim in victims.members() {
            let to = 2 * victim - at;
            let trail = self.extend(trail, F::Bits::of(victim));
            if self.rules.passing_row[self.position.mover()].has(to) {
                let last = Direction::from(victim) - Direction::from(at);
                if self.rules.gait().stops_on_far_row || !self.king_jumps(to, trail, last, true) {
                    self.finish(F::Bits::of(to), trail);
                }
                continue;
            }
            let next_victims = self.victims_of_man(to, trail);
            if !next_victims.any() {
                self.finish(F::Bits::of(to), trail);
            } else if !self.was_explored(to, trail, 0) {
                self.man_jumps(to, next_victims, trail);
            }
        }
    }

    /// Follows every jump of a king on `at`, and says whether there was one.
    ///
    /// Going straight on is the same from every landing square, so only one is asked to.
    fn king_jumps(
        &mut self,
        at: Bit,
        trail: Trail<F::Bits>,
        last: Direction,
        straight_on: bool,
    ) -> bool {
        let prey = self.position.enemy & !trail.captured;
        let empty = self.rules.empty_after_jump(self.empty, trail.captured);
        let mut jumped = false;
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            if self.rules.may_turn(last, direction) && (straight_on || direction != last) {
                let victim = self.rules.king_target(at, direction, empty) & prey;
                if (F::step(victim, direction) & empty).any() {
                    jumped = true;
                    let landings = self.rules.king_landings(victim, direction, empty);
                    self.king_lands(victim, landings, direction, self.extend(trail, victim));
                }
            }
        });
        jumped
    }

    fn king_lands(
        &mut self,
        victim: F::Bits,
        landings: F::Bits,
        direction: Direction,
        trail: Trail<F::Bits>,
    ) {
        let behind = victim.lowest().wrapping_add_signed(direction as i8);
        if self.was_explored(behind, trail, direction) {
            return;
        }
        let mut goes_on = false;
        for landing in landings.members() {
            goes_on |= self.king_jumps(landing, trail, direction, landing == behind);
        }
        // A king may not stop while some landing square lets it go on.
        if !goes_on {
            let halts = self.rules.variant.halts_behind_king && trail.victims & 1 == 1;
            self.finish(if halts { F::Bits::of(behind) } else { landings }, trail);
        }
    }

    /// Whether another route has reached this state, so that all that follows is known.
    #[inline(always)]
    fn was_explored(&mut self, at: Bit, trail: Trail<F::Bits>, last: Direction) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.steps > PATIENCE && {
            let order = if self.rules.priority == Priority::Italian {
                trail.victims
            } else {
                0
            };
            let state = (self.from, trail.captured, at, last, order);
            self.steps > self.most_steps || !self.memory().explored.insert(state)
        }
    }

    #[cold]
    fn memory(&mut self) -> &mut Memory<F::Bits> {
        self.memory.get_or_insert_with(|| {
            Box::new(Memory {
                explored: HashSet::default(),
                listed: self.out[self.start..].iter().copied().collect(),
            })
        })
    }

    #[inline(always)]
    fn rank(&self, trail: Trail<F::Bits>) -> u64 {
        let pieces = u64::from(trail.victims.ilog2());
        let kings = || u64::from(trail.victims.count_ones() - 1);
        let by_king = || u64::from(self.position.kings.has(self.from));
        match self.rules.priority {
            Priority::MostPieces => pieces,
            Priority::Free => 0,
            Priority::KingFirst => by_king(),
            Priority::MostPiecesThenKings => pieces << 8 | kings(),
            Priority::Italian => pieces << 48 | by_king() << 40 | kings() << 32 | trail.victims,
            Priority::Frisian => (100 * pieces + 99 * kings()) << 1 | by_king(),
        }
    }

    /// Lists a finished capture, once for each square that it may end on.
    #[inline(always)]
    fn finish(&mut self, ends: F::Bits, trail: Trail<F::Bits>) {
        let rank = self.rank(trail);
        if rank < self.best_rank {
            return;
        }
        if rank > self.best_rank {
            self.best_rank = rank;
            self.out.truncate(self.start);
            if let Some(memory) = &mut self.memory {
                memory.listed = HashSet::default();
            }
        }
        let may_repeat = trail.victims.ilog2() > 1;
        for to in ends.members() {
            let mv = Move {
                captured: trail.captured,
                from: self.from,
                to,
            };
            if !may_repeat || !self.is_listed(mv) {
                self.out.push(mv);
            }
        }
    }

    fn is_listed(&mut self, mv: Move<F::Bits>) -> bool {
        let listed = &self.out[self.start..];
        if self.memory.is_none() && listed.len() < SHORT_LIST {
            listed.contains(&mv)
        } else {
            !self.memory().listed.insert(mv)
        }
    }
}
