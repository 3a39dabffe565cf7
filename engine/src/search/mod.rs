//! A module per search algorithm, and what they share: limits, the clock, the hash table, reports.

pub(crate) mod alphabeta;
mod bestfirst;
mod budget;
pub(crate) mod chernov;
mod control;
pub(crate) mod level;
mod limits;
mod pace;
mod perft;
mod report;
pub(crate) mod table;
mod table_memory;
pub(crate) mod tree;
pub(crate) mod value;

pub use control::Control;
pub use level::MAX_LEVEL;
pub use limits::{Clock, Limits, MAX_DEPTH};
pub use perft::perft;
pub use report::{Line, Report, Score};

use crate::engine::{Algorithm, Settings};
use crate::eval::Evaluated;
use crate::games::Tactics;
use crate::play::Play;

/// One request to search, whatever the game.
pub struct Job<'a> {
    pub(crate) limits: &'a Limits,
    pub(crate) settings: &'a Settings,
    pub(crate) handicap: Option<level::Handicap>,
    pub(crate) control: &'a Control,
    pub(crate) table: table::SharedTable<'a>,
    /// One for each thread.
    pub(crate) memories: &'a mut [alphabeta::Memory],
    pub(crate) progress: &'a mut dyn FnMut(&Report),
}

/// The way from a [`GameState`](crate::GameState) back to its concrete types. Other crates cannot
/// name this trait, so they cannot implement that one, and it is free to grow.
pub trait Searchable {
    #[doc(hidden)]
    fn run_search(&self, job: Job<'_>, arena: &mut tree::Arena) -> Report;

    /// The network inputs that are on, unless the position is forced and so never evaluated.
    #[doc(hidden)]
    fn quiet_inputs(&self) -> Option<Vec<u16>>;

    #[doc(hidden)]
    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64>;
}

impl<G: Tactics + Evaluated> Searchable for Play<G> {
    fn run_search(&self, job: Job<'_>, arena: &mut tree::Arena) -> Report {
        match job.settings.algorithm {
            _ if self.legal.is_empty() => Report::default(),
            Algorithm::Method1 | Algorithm::Method2 | Algorithm::Fast => {
                chernov::search(self, job, arena)
            }
            Algorithm::BestFirst => bestfirst::search(self, job, arena),
            Algorithm::Auto | Algorithm::AlphaBeta => {
                alphabeta::search(self, self.game.evaluator(job.settings), job)
            }
        }
    }

    fn quiet_inputs(&self) -> Option<Vec<u16>> {
        let (game, position) = (&self.game, &self.position);
        (!game.is_forced(position)).then(|| game.network_inputs(position))
    }

    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64> {
        perft::count_leaves(&self.game, &self.position, depth, control)
    }
}
