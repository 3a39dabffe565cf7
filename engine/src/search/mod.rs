//! A module per search algorithm, and what they share: limits, the clock, the hash table, reports.

pub(crate) mod alphabeta;
mod budget;
mod control;
mod limits;
mod perft;
mod report;
pub(crate) mod table;
mod table_memory;
pub(crate) mod value;

pub use control::Control;
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use perft::perft;
pub use report::{Line, Report, Score};

use crate::engine::{Algorithm, Settings};
use crate::eval::{Evaluate, Evaluated, WithEvaluator};
use crate::games::Tactics;
use crate::play::Play;

/// One request to search, whatever the game.
pub struct Job<'a> {
    pub(crate) limits: &'a Limits,
    pub(crate) settings: &'a Settings,
    pub(crate) control: &'a Control,
    pub(crate) table: table::SharedTable<'a>,
    /// What each thread has learnt about moves. Their number is the number of threads.
    pub(crate) histories: &'a mut [alphabeta::History],
    pub(crate) progress: &'a mut dyn FnMut(&Report),
}

/// The way from a [`GameState`](crate::GameState) back to its concrete types. Other crates cannot
/// name this trait, so they cannot implement that one, and it is free to grow.
pub trait Searchable {
    #[doc(hidden)]
    fn run_search(&self, job: Job<'_>) -> Report;

    #[doc(hidden)]
    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64>;
}

impl<G: Tactics + Evaluated> Searchable for Play<G> {
    fn run_search(&self, job: Job<'_>) -> Report {
        self.game
            .with_evaluator(job.settings.eval, Dispatch { play: self, job })
    }

    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64> {
        perft::count_leaves(&self.game, &self.position, depth, control)
    }
}

struct Dispatch<'a, 'job, G: Tactics> {
    play: &'a Play<G>,
    job: Job<'job>,
}

impl<G: Tactics> WithEvaluator<G> for Dispatch<'_, '_, G> {
    type Output = Report;

    fn run<E: Evaluate<G>>(self, evaluator: E) -> Report {
        match self.job.settings.algorithm {
            Algorithm::AlphaBeta => alphabeta::search(self.play, evaluator, self.job),
        }
    }
}
