//! A variant compiled to bit masks, and how a move changes a position.

use std::ops::RangeInclusive;

use super::bits::{Bit, Bits};
use super::board::{Colour, Piece, Square};
use super::counts::Streak;
use super::draw_rules::{self, DrawRuleSet};
use super::family::Family;
use super::gait::Gait;
use super::position::{Move, Position};
use super::shapes::Regions;
use super::variant::{Goal, Priority, Promotion, Start, Variant};
use crate::base::hash::wide_product;
use crate::game::{DrawRules, Game, MoveShapes, Seat, Structures, Tactics, Verdict};

/// One draughts variant under one set of draw rules.
#[derive(Clone, Debug)]
pub(crate) struct Draughts<F: Family> {
    pub(crate) variant: &'static Variant,
    pub(super) draws: &'static DrawRuleSet,
    gait: Gait,
    pub(super) priority: Priority,
    /// Whether a man that can jump twice is sure to come before every single jump by a man.
    pub(super) are_long_jumpers_first: bool,
    pub(super) board: F::Bits,
    pub(super) long_diagonal: F::Bits,
    /// By seat: the row on which its men are crowned.
    pub(super) far_row: [F::Bits; 2],
    /// By seat: victims that a man can only take by touching the far row, if that crowns it.
    crowning_victims: [F::Bits; 2],
    /// By seat and [way](super::gait::Ways::index), as seat 0 sees it: all squares if its men capture so, else none.
    pub(super) man_capture_masks: [[F::Bits; 5]; 2],
    /// All squares if men cannot capture kings, else none.
    pub(super) king_immunity: F::Bits,
    /// By seat: the row on which a capturing man becomes a king at once, if there is one.
    pub(super) passing_row: [F::Bits; 2],
    /// All squares if a king ends the game, else none.
    winning_kings: F::Bits,
    /// The pieces of each seat, and the kings.
    start: [F::Bits; 3],
    squares: [Square; 112],
    regions: Regions<F::Bits>,
}

impl<F: Family> Draughts<F> {
    pub(crate) fn new(variant: &'static Variant, draws: DrawRules) -> Self {
        let (last, gait) = (variant.rows() - 1, variant.family.gait());
        let select = |wanted: &dyn Fn(u8, u8) -> bool| Self::select(variant, wanted);
        let rows = |low: u8, high: u8| {
            let holds = |y| (low..=high).contains(&y);
            [select(&|_, y| holds(y)), select(&|_, y| holds(last - y))]
        };
        let is_at_once = variant.promotion == Promotion::InPassing || gait.stops_on_far_row;
        let start = match variant.start {
            Start::Rows(first, last) => [rows(first, last)[0], rows(first, last)[1], F::Bits::NONE],
            Start::Pieces(pieces) => {
                let all = |wanted: &dyn Fn(Piece) -> bool| {
                    let squares = variant
                        .board
                        .squares()
                        .zip(pieces)
                        .filter(|it| it.1.is_some_and(wanted));
                    let places = Vec::from_iter(
                        squares.map(|it| variant.board.coordinates_for(variant.first_mover, it.0)),
                    );
                    select(&|x, y| places.contains(&(x, y)))
                };
                let first = variant.first_mover;
                [
                    all(&|it| it.colour == first),
                    all(&|it| it.colour != first),
                    all(&|it| it.king),
                ]
            }
        };
        let board = select(&|_, _| true);
        let mut squares = [0; _];
        for square in variant.board.squares() {
            let (x, y) = variant.board.coordinates_for(variant.first_mover, square);
            squares[usize::from(F::bit(x, y))] = square;
        }
        Self {
            variant,
            draws: match draws {
                DrawRules::Federation => variant.federation_draws,
                DrawRules::Lidraughts => variant.lidraughts_draws,
                DrawRules::None => &draw_rules::NONE,
            },
            gait,
            priority: variant.priority,
            are_long_jumpers_first: !is_at_once
                && !matches!(variant.priority, Priority::Free | Priority::KingFirst),
            board,
            long_diagonal: select(&|x, y| x == y || variant.columns() - x == variant.rows() - y),
            far_row: rows(last, last),
            crowning_victims: rows(last - 1, last - 1)
                .map(|row| row.only_if(variant.promotion == Promotion::InPassing)),
            passing_row: rows(last, last).map(|row| row.only_if(is_at_once)),
            man_capture_masks: [1, -1].map(|sign| {
                let mut masks = [F::Bits::NONE; 5];
                for &direction in F::CAPTURE_DIRECTIONS {
                    let is_allowed = gait.men_capture.meets(F::way(sign * direction));
                    masks[F::way(direction).index()] = (!F::Bits::NONE).only_if(is_allowed);
                }
                masks
            }),
            king_immunity: board.only_if(!variant.men_capture_kings),
            winning_kings: board.only_if(variant.goal == Goal::FirstKing),
            start,
            squares,
            regions: Regions::new::<F>(variant, board),
        }
    }

    /// In a compiled family this is a constant.
    #[inline(always)]
    pub(super) fn gait(&self) -> Gait {
        F::GAIT.unwrap_or(self.gait)
    }

    /// The squares whose column and row, as seat 0 sees them, pass a test.
    pub(super) fn select(variant: &Variant, wanted: &dyn Fn(u8, u8) -> bool) -> F::Bits {
        let board = &variant.board;
        board
            .squares()
            .map(|square| board.coordinates_for(variant.first_mover, square))
            .filter(|&(x, y)| wanted(x, y))
            .fold(F::Bits::NONE, |set, (x, y)| set | F::Bits::of(F::bit(x, y)))
    }

    pub(super) fn square(&self, bit: Bit) -> Square {
        self.squares[usize::from(bit)]
    }

    /// The bit of a square that is on the board.
    pub(super) fn bit(&self, square: Square) -> Bit {
        let variant = self.variant;
        let (x, y) = variant.board.coordinates_for(variant.first_mover, square);
        F::bit(x, y)
    }

    pub(super) fn name(&self, bit: Bit) -> String {
        self.variant.square_name(self.square(bit))
    }

    pub(super) fn colour(&self, seat: Seat) -> Colour {
        match seat {
            0 => self.variant.first_mover,
            _ => self.variant.first_mover.opponent(),
        }
    }

    #[inline(always)]
    pub(super) fn empty(&self, position: &Position<F::Bits>) -> F::Bits {
        self.board ^ position.occupied()
    }

    /// Whether a king has won the game, or a side has lost it by being down to one piece.
    #[inline(always)]
    pub(super) fn is_broken_through(&self, position: &Position<F::Bits>) -> bool {
        let is_lone = || !position.own.has_several() || !position.enemy.has_several();
        (position.kings & self.winning_kings).any() || (self.gait().needs_two_pieces && is_lone())
    }

    /// The streaks after a move, in the order of `next`.
    #[inline(always)]
    fn streaks_after(
        position: &Position<F::Bits>,
        mv: Move<F::Bits>,
        next: &Position<F::Bits>,
    ) -> [Streak; 2] {
        let [movers, waiters] = position.counts.streaks();
        let has_man = |side: F::Bits| (side & !next.kings).any();
        let is_plain_king_move = position.kings.has(mv.from) && !mv.captured.any();
        let keep = |streak, kept| if kept { streak } else { Streak::NONE };
        [
            keep(
                waiters,
                has_man(next.own) && !mv.captured.has(waiters.king()),
            ),
            if is_plain_king_move && has_man(next.enemy) {
                movers.extended(mv.from, mv.to)
            } else {
                Streak::NONE
            },
        ]
    }
}

impl<F: Family> Game for Draughts<F> {
    type Position = Position<F::Bits>;
    type Move = Move<F::Bits>;

    fn initial(&self) -> Self::Position {
        self.without_draw_counts(&Position::new(
            self.start[0],
            self.start[1],
            self.start[2],
            0,
        ))
    }

    #[inline(always)]
    fn mover(&self, position: &Self::Position) -> Seat {
        position.mover()
    }

    #[inline(always)]
    fn moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        if self.is_forced(position) {
            self.forced_moves(position, out);
        } else {
            self.quiet_moves(position, out);
        }
    }

    #[inline(always)]
    fn count_moves(&self, positions: &[Self::Position], scratch: &mut Vec<Self::Move>) -> u64 {
        self.count_all(positions, scratch)
    }

    #[inline(always)]
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position {
        let (from, to) = (F::Bits::of(mv.from), F::Bits::of(mv.to));
        let seat = position.mover();
        let crowning = (to & self.far_row[seat]) | (mv.captured & self.crowning_victims[seat]);
        let (own, enemy) = (position.enemy ^ mv.captured, position.own ^ from ^ to);
        let mut next = Position {
            own,
            enemy,
            kings: F::Bits::NONE,
            counts: position.counts.passed(),
        };
        // Without kings nothing is counted, unless men can step sideways.
        if self.gait().has_sideways_men() || (position.kings | crowning).any() {
            let by_king = (position.kings & from).any();
            let crowns = !by_king && crowning.any();
            next.kings = (position.kings & !(mv.captured | from)) | to.only_if(by_king || crowns);
            let sideways = self.gait().has_sideways_men() && mv.from.abs_diff(mv.to) == 1;
            if (by_king || sideways) && !mv.captured.any() {
                next.counts = next
                    .counts
                    .with_reversible(position.counts.reversible().saturating_add(1));
            }
            if self.gait().limits_king_moves {
                next.counts = next
                    .counts
                    .with_streaks(Self::streaks_after(position, mv, &next));
            }
            let countdowns = self.count_down(
                position.counts.countdowns(),
                &next,
                crowns || mv.captured.any(),
            );
            next.counts = next.counts.with_countdowns(countdowns);
        }
        next
    }

    #[inline(always)]
    fn key(&self, position: &Self::Position) -> u64 {
        // Three multiplications cost less than keeping a Zobrist key up to date.
        #[inline(always)]
        fn mix(left: u64, right: u64) -> u64 {
            let [low, high] = wide_product(left, right);
            low ^ high
        }
        // The fractional parts of the square roots of the first primes.
        let sides = mix(
            position.own.fold() ^ 0x6a09_e667_f3bc_c908,
            position.enemy.fold() ^ 0xbb67_ae85_84ca_a73b,
        );
        let rest = mix(
            position.kings.fold() ^ 0x3c6e_f372_fe94_f82b,
            position.counts.legality() ^ 0xa54f_f53a_5f1d_36f1,
        );
        mix(sides ^ rest, 0x510e_527f_ade6_82d1)
    }

    fn key_with_counters(&self, position: &Self::Position) -> u64 {
        self.key(position) ^ position.counts.word().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn verdict(&self, position: &Self::Position) -> Verdict {
        let won = match self.variant.goal {
            Goal::LastMove => {
                self.gait().needs_two_pieces
                    && position.own.has_several()
                    && !position.enemy.has_several()
            }
            Goal::Giveaway => true,
            Goal::FirstKing => position.kings.any() && !(position.kings & position.enemy).any(),
        };
        Verdict::of(won)
    }

    #[inline(always)]
    fn plies_to_draw(&self, position: &Self::Position) -> u32 {
        self.nearest_draw(position)
    }

    fn without_draw_counts(&self, position: &Self::Position) -> Self::Position {
        let counts = position
            .counts
            .with_reversible(0)
            .with_countdowns(self.fresh_countdowns(position));
        Position {
            counts,
            ..*position
        }
    }

    #[inline(always)]
    fn reversible_plies(&self, position: &Self::Position) -> usize {
        usize::from(position.counts.reversible())
    }

    fn repetition_limit(&self) -> Option<u32> {
        self.draws.repetitions
    }

    fn cycles_draw(&self) -> bool {
        self.draws.repetitions.is_some() || self.draws.king_moves.is_some()
    }
}

impl<F: Family> Tactics for Draughts<F> {
    const IS_INLINED: bool = true;
    const MAY_DECLINE: bool = F::IS_GENERAL;
    const MOST_PLIES_OF_DOUBT: u8 = 3;

    fn arc_weights(&self) -> RangeInclusive<i32> {
        -20..=20
    }

    #[inline(always)]
    fn is_forced(&self, position: &Self::Position) -> bool {
        !self.gait().is_capture_optional
            && self.can_capture(position)
            && !self.is_broken_through(position)
    }

    #[inline(always)]
    fn may_decline(&self, position: &Self::Position) -> bool {
        self.gait().is_capture_optional
            && self.can_capture(position)
            && !self.is_broken_through(position)
    }

    #[inline(always)]
    fn is_threatened(&self, position: &Self::Position) -> bool {
        self.can_capture(&position.passed())
    }

    #[inline(always)]
    fn can_move(&self, position: &Self::Position) -> bool {
        (self.has_plain_move(position) && !self.is_broken_through(position))
            || self.may_decline(position)
    }

    #[inline(always)]
    fn forced_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.captures(position, out);
    }

    #[inline(always)]
    fn quiet_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        if self.may_decline(position) {
            self.captures(position, out);
        }
        if !self.is_broken_through(position) {
            self.plain_moves(position, out);
        }
    }

    #[inline(always)]
    fn move_slot(&self, position: &Self::Position, mv: Self::Move) -> usize {
        // On the diagonal boards the parity of the distance tells a man's two steps apart.
        let kind = if position.kings.has(mv.from) {
            2 + usize::from(mv.to > mv.from)
        } else {
            usize::from((mv.from ^ mv.to) & 1)
        };
        position.mover() << 9 | kind << 7 | usize::from(mv.to & 127)
    }

    #[inline(always)]
    fn move_shapes(&self, position: &Self::Position, mv: Self::Move) -> MoveShapes {
        self.regions.move_shapes(position, mv)
    }

    #[inline(always)]
    fn structures(&self, position: &Self::Position) -> Structures {
        self.regions.structures(position)
    }

    #[inline(always)]
    fn has_kings(&self, position: &Self::Position) -> bool {
        position.kings.any()
    }

    #[inline(always)]
    fn pieces(&self, position: &Self::Position) -> u32 {
        position.occupied().count()
    }

    fn plies_safe_from_draws(&self, position: &Self::Position) -> u32 {
        self.least_plies_to_any_draw(position)
    }
}
