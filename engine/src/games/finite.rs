//! Gives a game that implements [`Rules`] the traits that the searches and solvers ask for.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::draughts::Style;
use super::{Playable, Resources, TableSource};
use crate::base::cpu::Cpu;
use crate::base::error::{FenError, MoveError, excerpt, excerpt_of_list};
use crate::base::hash::hash_of;
use crate::game::{
    Cell, Evaluate, Game, MOVE_SLOTS, MoveDetail, MoveId, Notation, Owners, Play, Random, Rules,
    Seat, Tactics, Verdict,
};
use crate::network::Network;
use crate::network::conv::{ConvNetwork, Judgement};
use crate::search::{self, Algorithm, Job, Report};
use crate::solve::{Finding, Solution, Solvable, Solver, Task};

/// What is known about one of our own games beyond its rules. [`Solvable`] and [`Tactics`] describe
/// the methods.
pub(crate) trait Theory<P, M>: Debug + Send + Sync {
    fn playout(&self, _: &P, _: &mut Random, _: &mut Owners) -> Option<Seat> {
        None
    }

    fn solver(&self, _bytes: usize) -> Option<Box<dyn Solver<P, M> + '_>> {
        None
    }

    /// The opinion of the game's own network.
    fn judge(&self, _: &P, _: &ConvNetwork) -> Option<Judgement> {
        None
    }

    /// Best-first search with that network.
    fn search_by(&self, _: &ConvNetwork, _: &P, _: Job<'_>) -> Report {
        unreachable!("only a game that has a network is given one")
    }

    fn theorem(&self, _position: &P) -> Option<Finding<M>> {
        None
    }

    fn annotate(&self, _position: &P, _finding: &mut Finding<M>) {}
}

/// A game with nothing but its rules.
impl<P, M> Theory<P, M> for () {}

#[derive(Debug)]
pub(crate) struct FiniteGame<R: Rules> {
    pub(crate) rules: Arc<R>,
    pub(crate) theory: Arc<dyn Theory<R::Position, R::Move>>,
}

impl<R: Rules> Clone for FiniteGame<R> {
    fn clone(&self) -> Self {
        Self {
            rules: Arc::clone(&self.rules),
            theory: Arc::clone(&self.theory),
        }
    }
}

impl<R: Rules> Game for FiniteGame<R> {
    type Position = R::Position;
    type Move = R::Move;

    fn initial(&self) -> R::Position {
        self.rules.initial()
    }

    fn mover(&self, position: &R::Position) -> Seat {
        self.rules.mover(position)
    }

    fn moves(&self, position: &R::Position, out: &mut Vec<R::Move>) {
        if self.can_move(position) {
            self.rules.moves(position, out);
        }
    }

    fn play(&self, position: &R::Position, mv: R::Move) -> R::Position {
        self.rules.play(position, mv)
    }

    fn key(&self, position: &R::Position) -> u64 {
        hash_of(position)
    }

    fn verdict(&self, position: &R::Position) -> Verdict {
        self.rules.ending(position).expect("the game is over").0
    }

    fn heap_bytes(&self, position: &R::Position) -> usize {
        self.rules.heap_bytes(position)
    }
}

impl<R: Rules> Tactics for FiniteGame<R> {
    const MOST_PLIES_OF_DOUBT: u8 = 4;

    fn arc_weights(&self) -> RangeInclusive<i32> {
        -100..=100
    }

    fn is_forced(&self, position: &R::Position) -> bool {
        self.can_move(position) && self.rules.forcing_move(position).is_some()
    }

    fn can_move(&self, position: &R::Position) -> bool {
        self.rules.ending(position).is_none()
    }

    fn forcing_moves(&self, position: &R::Position, out: &mut Vec<R::Move>) {
        out.extend(self.rules.forcing_move(position));
    }

    fn move_slot(&self, _: &R::Position, mv: R::Move) -> usize {
        self.rules.move_slot(mv) % MOVE_SLOTS
    }

    fn playout(
        &self,
        position: &R::Position,
        random: &mut Random,
        owners: &mut Owners,
    ) -> Option<Seat> {
        self.theory.playout(position, random, owners)
    }
}

impl<R: Rules> Solvable for FiniteGame<R> {
    const HAS_PAYOFFS: bool = R::HAS_PAYOFFS;

    fn has_draws(&self) -> bool {
        self.rules.has_draws()
    }

    fn symmetric_key(&self, position: &R::Position) -> u64 {
        self.rules.symmetric_key(position)
    }

    fn solver(&self, bytes: usize) -> Option<Box<dyn Solver<R::Position, R::Move> + '_>> {
        self.theory.solver(bytes)
    }

    fn theorem(&self, position: &R::Position) -> Option<Finding<R::Move>> {
        self.theory.theorem(position)
    }

    fn annotate(&self, position: &R::Position, finding: &mut Finding<R::Move>) {
        self.theory.annotate(position, finding);
    }
}

impl<R: Rules> Notation for FiniteGame<R> {
    fn read_position(&self, text: &str) -> Result<R::Position, FenError> {
        self.rules.read_position(text.trim())
    }

    fn write_position(&self, position: &R::Position) -> String {
        self.rules.write_position(position)
    }

    fn read_move(
        &self,
        position: &R::Position,
        legal: &[R::Move],
        text: &str,
    ) -> Result<MoveId, MoveError> {
        let names = || legal.iter().map(|&mv| self.rules.move_name(position, mv));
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
        self.rules.move_name(position, mv)
    }

    fn move_detail(&self, position: &R::Position, mv: R::Move) -> MoveDetail {
        MoveDetail {
            seat: self.rules.mover(position),
            route: vec![self.rules.move_name(position, mv)],
            victims: Vec::new(),
        }
    }

    fn cells(&self, position: &R::Position) -> Vec<Cell> {
        self.rules.cells(position)
    }

    fn explain_verdict(&self, position: &R::Position) -> String {
        self.rules
            .ending(position)
            .expect("the game is over")
            .1
            .to_owned()
    }
}

impl<R: Rules> Evaluate<Self> for FiniteGame<R> {
    fn evaluate(&mut self, _: impl Cpu, position: &R::Position) -> i32 {
        self.rules.evaluate(position)
    }

    fn is_learned(&self) -> bool {
        false
    }
}

impl<R: Rules> Playable for FiniteGame<R> {
    fn search(play: &Play<Self>, job: Job<'_>, resources: Resources<'_>) -> Report {
        match resources
            .conv_network
            .filter(|_| job.settings.algorithm == Algorithm::BestFirst)
        {
            Some(network) => play.game.theory.search_by(network, &play.position, job),
            None => search::run(play, play.game.clone(), None, job),
        }
    }

    fn judge(play: &Play<Self>, network: &ConvNetwork) -> Option<Judgement> {
        play.game.theory.judge(&play.position, network)
    }

    fn evaluate(play: &Play<Self>, _: Option<&Network>, _: Style) -> Option<i32> {
        Some(play.game.rules.evaluate(&play.position))
    }

    fn solve(play: &Play<Self>, task: &Task<'_>, _: Option<&dyn TableSource>) -> Option<Solution> {
        Some(task.run(play))
    }

    fn flaw(play: &Play<Self>) -> Option<&'static str> {
        let (rules, position, legal) = (&play.game.rules, &play.position, &play.legal);
        let Some((verdict, _)) = rules.ending(position) else {
            let mut twice = legal.clone();
            rules.moves(position, &mut twice);
            return if legal.is_empty() {
                Some("`ending` says that the game goes on, so `moves` must give a move")
            } else if twice.split_at_checked(legal.len()) != Some((legal, legal)) {
                Some("`moves` must append the same moves each time, and leave those before them")
            } else {
                let is_illegal = rules
                    .forcing_move(position)
                    .is_some_and(|it| !legal.contains(&it));
                is_illegal.then_some("the forcing move must be legal")
            };
        };
        match verdict {
            Verdict::Payoff(_) if !R::HAS_PAYOFFS => {
                Some("a game with payoffs must set `HAS_PAYOFFS`")
            }
            Verdict::Draw if !rules.has_draws() => Some("it is drawn, so `has_draws` must be true"),
            _ => None,
        }
    }
}
