//! The short way to add a game: one trait, for rules under which no position comes back.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::cpu::Cpu;
use crate::engine::Settings;
use crate::error::{FenError, MoveError, excerpt, excerpt_of_list};
use crate::eval::{Evaluate, Evaluated};
use crate::games::{Game, Notation, Owners, Random, Tactics, Verdict};
use crate::play::Views;
use crate::solve::{Finding, Solvable, Solver};
use crate::state::{Cell, MoveDetail, MoveId, Seat};

/// A game of two alternating players that ends by itself. [`Game`] describes the basic methods.
pub(crate) trait Finite: Debug + Send + Sync + 'static {
    type Position: Clone + Debug + Hash + Send + Sync;
    type Move: Copy + Debug + Eq + Hash + Send + Sync;

    fn initial(&self) -> Self::Position;

    fn mover(&self, position: &Self::Position) -> Seat;

    /// The result and its reason, if the game is over.
    fn ending(&self, position: &Self::Position) -> Option<(Verdict, &'static str)>;

    /// Appends the moves of a game that is not over. There is at least one.
    fn moves(&self, position: &Self::Position, out: &mut Vec<Self::Move>);

    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// In a game that is not over, a move that no other can beat for a plain reason: it wins at
    /// once, or all the others lose at once.
    fn forcing_move(&self, position: &Self::Position) -> Option<Self::Move>;

    /// For the mover, with a move's lead at about 100.
    fn evaluate(&self, position: &Self::Position) -> i32;

    fn read_position(&self, text: &str) -> Result<Self::Position, FenError>;

    fn write_position(&self, position: &Self::Position) -> String;

    fn move_name(&self, position: &Self::Position, mv: Self::Move) -> String;

    fn cells(&self, _position: &Self::Position) -> Vec<Cell> {
        Vec::new()
    }

    /// See [`Game::heap_bytes`].
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// See [`Tactics::move_slot`].
    fn move_slot(&self, mv: Self::Move) -> usize {
        hash_of(&mv) as usize % super::MOVE_SLOTS
    }

    /// See [`Tactics::playout`].
    fn playout(&self, _: &Self::Position, _: &mut Random, _: &mut Owners) -> Option<Seat> {
        None
    }

    /// See [`Solvable::has_draws`].
    fn has_draws(&self) -> bool {
        false
    }

    /// See [`Solvable::symmetric_key`].
    fn symmetric_key(&self, position: &Self::Position) -> u64 {
        hash_of(position)
    }

    /// See [`Solvable::solver`].
    fn solver(&self, _bytes: usize) -> Option<Box<dyn Solver<Self::Position, Self::Move> + '_>> {
        None
    }

    /// See [`Solvable::theorem`].
    fn theorem(&self, _position: &Self::Position) -> Option<Finding<Self::Move>> {
        None
    }

    /// See [`Solvable::annotate`].
    fn annotate(&self, _position: &Self::Position, _finding: &mut Finding<Self::Move>) {}
}

/// A 64-bit hash that is the same in every run.
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Gives a [`Finite`] game the traits that search and the catalog ask for.
#[derive(Debug)]
pub(crate) struct FiniteGame<R>(pub(crate) Arc<R>);

impl<R> Clone for FiniteGame<R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<R: Finite> Game for FiniteGame<R> {
    type Position = R::Position;
    type Move = R::Move;

    fn initial(&self) -> R::Position {
        self.0.initial()
    }

    fn mover(&self, position: &R::Position) -> Seat {
        self.0.mover(position)
    }

    fn moves(&self, position: &R::Position, out: &mut Vec<R::Move>) {
        if self.can_move(position) {
            self.0.moves(position, out);
        }
    }

    fn play(&self, position: &R::Position, mv: R::Move) -> R::Position {
        self.0.play(position, mv)
    }

    fn key(&self, position: &R::Position) -> u64 {
        hash_of(position)
    }

    fn verdict(&self, position: &R::Position) -> Verdict {
        self.0.ending(position).expect("the game is over").0
    }

    fn heap_bytes(&self, position: &R::Position) -> usize {
        self.0.heap_bytes(position)
    }
}

impl<R: Finite> Tactics for FiniteGame<R> {
    /// A node of a large board can take a tenth of a millisecond.
    const POLL_INTERVAL: u64 = 8;

    fn is_forced(&self, position: &R::Position) -> bool {
        self.can_move(position) && self.0.forcing_move(position).is_some()
    }

    fn can_move(&self, position: &R::Position) -> bool {
        self.0.ending(position).is_none()
    }

    fn forcing_moves(&self, position: &R::Position, out: &mut Vec<R::Move>) {
        out.extend(self.0.forcing_move(position));
    }

    fn move_slot(&self, _: &R::Position, mv: R::Move) -> usize {
        self.0.move_slot(mv)
    }

    fn playout(
        &self,
        position: &R::Position,
        random: &mut Random,
        owners: &mut Owners,
    ) -> Option<Seat> {
        self.0.playout(position, random, owners)
    }
}

impl<R: Finite> Solvable for FiniteGame<R> {
    fn has_draws(&self) -> bool {
        self.0.has_draws()
    }

    fn symmetric_key(&self, position: &R::Position) -> u64 {
        self.0.symmetric_key(position)
    }

    fn solver(&self, bytes: usize) -> Option<Box<dyn Solver<R::Position, R::Move> + '_>> {
        self.0.solver(bytes)
    }

    fn theorem(&self, position: &R::Position) -> Option<Finding<R::Move>> {
        self.0.theorem(position)
    }

    fn annotate(&self, position: &R::Position, finding: &mut Finding<R::Move>) {
        self.0.annotate(position, finding);
    }
}

impl<R: Finite> Notation for FiniteGame<R> {
    fn read_position(&self, text: &str) -> Result<R::Position, FenError> {
        self.0.read_position(text.trim())
    }

    fn write_position(&self, position: &R::Position) -> String {
        self.0.write_position(position)
    }

    fn read_move(
        &self,
        position: &R::Position,
        legal: &[R::Move],
        text: &str,
    ) -> Result<MoveId, MoveError> {
        let names = || legal.iter().map(|&mv| self.0.move_name(position, mv));
        let exact = names().position(|name| name == text.trim());
        let found = exact.or_else(|| names().position(|it| it.eq_ignore_ascii_case(text.trim())));
        found.map(MoveId).ok_or_else(|| MoveError::Illegal {
            text: excerpt(text),
            reason: match legal {
                [] => "the game is over".to_owned(),
                _ => format!(
                    "the moves are {}",
                    excerpt_of_list(&Vec::from_iter(names()))
                ),
            },
        })
    }

    fn write_move(&self, position: &R::Position, _: &[R::Move], mv: R::Move) -> String {
        self.0.move_name(position, mv)
    }

    fn move_detail(&self, position: &R::Position, mv: R::Move) -> MoveDetail {
        MoveDetail {
            seat: self.0.mover(position),
            route: vec![self.0.move_name(position, mv)],
            victims: Vec::new(),
        }
    }

    fn cells(&self, position: &R::Position) -> Vec<Cell> {
        self.0.cells(position)
    }

    fn explain_verdict(&self, position: &R::Position) -> String {
        self.0
            .ending(position)
            .expect("the game is over")
            .1
            .to_owned()
    }
}

impl<R: Finite> Views for FiniteGame<R> {}

impl<R: Finite> Evaluate<Self> for FiniteGame<R> {
    fn evaluate(&mut self, _: impl Cpu, position: &R::Position) -> i32 {
        self.0.evaluate(position)
    }

    fn is_learned(&self) -> bool {
        false
    }
}

impl<R: Finite> Evaluated for FiniteGame<R> {
    type Evaluator = Self;

    const MOST_PLIES_OF_DOUBT: u8 = 4;

    fn evaluator(&self, _: &Settings) -> Self {
        self.clone()
    }

    fn arc_weights(&self) -> RangeInclusive<i32> {
        -100..=100
    }
}
