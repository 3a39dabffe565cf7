//! The static traits that the searches are generic over.
//!
//! Their methods run at every node, so a game that wants speed marks them `#[inline(always)]`: only
//! inlined code gets the instruction set that is picked at run time.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::{Cell, Counter, MoveDetail, MoveId, Seat, Turn, Verdict};
use crate::base::cpu::Cpu;
use crate::base::error::{FenError, MoveError};

/// What [`Game::plies_to_draw`] gives when no draw rule is counting.
pub(crate) const NO_DRAW_IN_SIGHT: u32 = u8::MAX as u32;

/// The rules of a game. The defaults are for two alternating players and no draw rules.
pub(crate) trait Game: Clone + Debug + Send + Sync + 'static {
    type Position: Clone + Debug + Send + Sync;
    type Move: Copy + Debug + Eq + Send + Sync;

    fn initial(&self) -> Self::Position;

    fn seats(&self) -> usize {
        2
    }

    /// The lowest seat that acts.
    fn mover(&self, position: &Self::Position) -> Seat;

    fn turn(&self, position: &Self::Position) -> Turn {
        Turn::of(self.mover(position))
    }

    /// Appends the legal moves, in a fixed order. There are none exactly when the game is decided.
    fn moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>);

    /// As [`Self::moves`], for callers off the hot path, which should not each hold a copy of it.
    #[inline(never)]
    fn list_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.moves(position, out);
    }

    /// The number of legal moves in all these positions. `scratch` is empty, before and after.
    fn count_moves(&self, positions: &[Self::Position], scratch: &mut Vec<Self::Move>) -> u64 {
        let count = |position| {
            self.moves(position, scratch);
            scratch.drain(..).len() as u64
        };
        positions.iter().map(count).sum()
    }

    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// Covers all that decides the legal moves, and leaves out the draw counters.
    fn key(&self, position: &Self::Position) -> u64;

    /// As [`Self::key`], with the draw counters.
    fn key_with_counters(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    /// The result of a position without legal moves.
    fn verdict(&self, position: &Self::Position) -> Verdict;

    /// The same for any seat.
    fn verdict_for(&self, position: &Self::Position, seat: Seat) -> Verdict {
        match self.verdict(position) {
            verdict if seat == self.mover(position) => verdict,
            Verdict::Win => Verdict::Loss,
            Verdict::Loss => Verdict::Win,
            Verdict::Draw => Verdict::Draw,
            Verdict::Payoff(payoff) => Verdict::Payoff(-payoff),
        }
    }

    /// Each seat's share of the point in such a position.
    fn payoffs(&self, position: &Self::Position) -> Vec<f64> {
        let share = f64::from(1 + self.verdict(position).payoff().signum()) / 2.0;
        let mut payoffs = vec![1.0 - share; 2];
        payoffs[self.mover(position)] = share;
        payoffs
    }

    /// Plies until a counter draws the game; 0 if it is drawn now. A [`Verdict`] comes first.
    fn plies_to_draw(&self, _position: &Self::Position) -> u32 {
        NO_DRAW_IN_SIGHT
    }

    /// The position as if it had just been set up.
    fn without_draw_counts(&self, position: &Self::Position) -> Self::Position {
        position.clone()
    }

    /// How many plies back an equal position may lie.
    fn reversible_plies(&self, _position: &Self::Position) -> usize {
        0
    }

    /// The occurrence of a position that draws the game.
    fn repetition_limit(&self) -> Option<u32> {
        None
    }

    /// Whether going round in circles ends in a draw, by repetition or by a counter.
    fn cycles_draw(&self) -> bool {
        false
    }

    /// About what this position, and each that can follow it, holds on the heap.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// The number of values that [`Tactics::move_slot`] takes.
pub(crate) const MOVE_SLOTS: usize = 1024;

/// By [`Tactics::move_slot`]: the seat that made that move in a playout.
pub(crate) type Owners = [u8; MOVE_SLOTS];

/// The generator of playouts, which has to be quick.
pub(crate) type Random = rand::rngs::SmallRng;

/// What search needs to know about a game beyond its rules.
pub(crate) trait Tactics: Game {
    /// Whether its methods are inlined, so that search gains by a second instruction set.
    const IS_INLINED: bool = false;

    /// Whether [`Self::may_decline`] can ever hold.
    const MAY_DECLINE: bool = false;

    /// How much less deeply best-first search looks at a move that seems hopeless. The more common
    /// sound sacrifices are, the less this should be.
    const MOST_PLIES_OF_DOUBT: u8;

    /// The range that the mover's gain in evaluation by one move mostly lies in.
    fn arc_weights(&self) -> RangeInclusive<i32>;

    /// Whether the mover has forcing moves and no better ones, so that it cannot stand pat.
    fn is_forced(&self, position: &Self::Position) -> bool;

    /// Whether the mover has [forcing moves](Self::forcing_moves) among others, and need not make one.
    #[inline(always)]
    fn may_decline(&self, _position: &Self::Position) -> bool {
        false
    }

    /// Whether the opponent would have a forcing move if it were its turn.
    fn is_threatened(&self, _position: &Self::Position) -> bool {
        false
    }

    /// Whether a position that is not forced has a legal move.
    fn can_move(&self, position: &Self::Position) -> bool;

    /// The moves of a forced position, as [`Game::moves`] gives them.
    fn forced_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.moves(position, out);
    }

    /// Those among them that are worth trying.
    #[inline(always)]
    fn forcing_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.forced_moves(position, out);
    }

    /// The moves of a position that is not forced, as [`Game::moves`] gives them.
    fn quiet_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        self.moves(position, out);
    }

    /// Whether the mover has no legal move, so that there is a [`Game::verdict`].
    #[inline(never)]
    fn is_decided(&self, position: &Self::Position) -> bool {
        !self.can_move(position) && !self.is_forced(position)
    }

    /// The forcing moves of a forced position, and all moves of any other.
    #[inline(never)]
    fn sensible_moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>) {
        if self.is_forced(position) {
            self.forcing_moves(position, out);
        } else {
            self.quiet_moves(position, out);
        }
    }

    /// A number below [`MOVE_SLOTS`], shared by moves that tend to be good in the same positions.
    fn move_slot(&self, position: &Self::Position, mv: Self::Move) -> usize;

    /// Keys for a move with what is around it. Only their high bits count.
    #[inline(always)]
    fn move_shapes(&self, position: &Self::Position, mv: Self::Move) -> MoveShapes {
        [(self.move_slot(position, mv) as u64) << (u64::BITS - MOVE_SLOTS.ilog2()); 2]
    }

    /// Keys for the parts of a position that tend to be misjudged alike. Only their high bits count.
    fn structures(&self, _position: &Self::Position) -> Structures {
        Structures::default()
    }

    /// Whether there are pieces that can go back, and so play out long plans.
    fn has_kings(&self, _position: &Self::Position) -> bool {
        false
    }

    /// Plays to the end at random and gives the winner, in a game that has a quick way to, and in
    /// which a move is about as good whenever it is made.
    fn playout(&self, _: &Self::Position, _: &mut Random, _: &mut Owners) -> Option<Seat> {
        None
    }

    /// The pieces on the board, in a game that can have endgame tables.
    #[inline(always)]
    fn pieces(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }

    /// The plies that no counter can cut short, whatever is played.
    fn plies_safe_from_draws(&self, _position: &Self::Position) -> u32 {
        u32::MAX
    }
}

/// A key for a narrow neighbourhood, and one for a wide one.
pub(crate) type MoveShapes = [u64; 2];

/// A key for each side's men, and four for halves of the board.
pub(crate) type Structures = [u64; 6];

/// An evaluation, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Estimate {
    /// The value for the side to move, with a man at about 100.
    pub(crate) value: i32,
    /// How far from it a search is on average.
    pub(crate) spread: u8,
}

impl Estimate {
    /// The spread that stands for one point of value.
    pub(crate) const SPREAD_OF_POINT: u8 = 4;
    pub(crate) const USUAL_SPREAD: u8 = 12 * Self::SPREAD_OF_POINT;
}

/// A static evaluation of one game. Each search thread has a clone of its own.
pub(crate) trait Evaluate<G: Game>: Clone + Send + Sync {
    /// The value for the side to move, with a man at about 100.
    fn evaluate(&mut self, cpu: impl Cpu, position: &G::Position) -> i32;

    /// The same with its spread.
    #[inline(always)]
    fn estimate(&mut self, cpu: impl Cpu, position: &G::Position) -> Estimate {
        Estimate {
            value: self.evaluate(cpu, position),
            spread: Estimate::USUAL_SPREAD,
        }
    }

    /// Whether values are slow enough to be worth a cache, and sound enough to prune by.
    fn is_learned(&self) -> bool;
}

/// A game's text forms. `legal` is always what [`Game::moves`] gave for `position`.
pub(crate) trait Notation: Game {
    fn read_position(&self, text: &str) -> Result<Self::Position, FenError>;

    fn write_position(&self, position: &Self::Position) -> String;

    /// The first position of a game, with the counts that it came with and no moves can show.
    fn write_start(&self, position: &Self::Position) -> String {
        self.write_position(position)
    }

    fn read_move(
        &self,
        position: &Self::Position,
        legal: &[Self::Move],
        text: &str,
    ) -> Result<MoveId, MoveError>;

    fn write_move(&self, position: &Self::Position, legal: &[Self::Move], mv: Self::Move)
    -> String;

    fn move_detail(&self, position: &Self::Position, mv: Self::Move) -> MoveDetail;

    fn cells(&self, position: &Self::Position) -> Vec<Cell>;

    /// Why a position without legal moves is won or lost.
    fn explain_verdict(&self, position: &Self::Position) -> String;

    /// Why a position with no plies left is drawn.
    fn explain_draw(&self, _position: &Self::Position) -> String {
        unreachable!("the game has no draw counters")
    }

    /// The counters behind [`Game::plies_to_draw`].
    fn counters(&self, _position: &Self::Position) -> Vec<Counter> {
        Vec::new()
    }
}
