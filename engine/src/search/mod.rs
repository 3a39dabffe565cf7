//! A module per search algorithm, and what they share: limits, the clock, the hash table, reports.

pub(crate) mod alphabeta;
mod bestfirst;
pub(crate) mod budget;
pub(crate) mod chernov;
mod control;
pub(crate) mod endgame;
pub(crate) mod level;
mod limits;
pub(crate) mod mcts;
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
pub(crate) use pace::Pace;
pub(crate) use perft::count_leaves;
pub use perft::perft;
pub use report::{Line, Report, Score};
pub use table_memory::available_memory;

use crate::engine::{Algorithm, Settings};
use crate::eval::Evaluated;
use crate::games::glico;
use crate::games::otrio::{Board, Otrio};
use crate::play::Play;
use crate::solve::{Solution, Solvable, Task};
use crate::tables::{MAX_TABLE_PIECES, Measure, TableValue, Tables};

/// One request to search, whatever the game.
pub struct Job<'a> {
    pub(crate) limits: &'a Limits,
    pub(crate) settings: &'a Settings,
    pub(crate) handicap: Option<level::Handicap>,
    pub(crate) control: &'a Control,
    pub(crate) table: table::SharedTable<'a>,
    pub(crate) tables: Option<endgame::Prober<'a>>,
    /// One for each thread.
    pub(crate) memories: &'a mut [alphabeta::Memory],
    pub(crate) progress: &'a mut dyn FnMut(&Report),
}

/// What the searches other than alpha-beta keep from move to move.
#[derive(Debug, Default)]
pub struct Kept {
    pub(crate) arena: tree::Arena,
    pub(crate) proofs: endgame::Proofs,
    pub(crate) glico: glico::Player,
}

/// The way from a [`GameState`](crate::GameState) back to its concrete types. Other crates cannot
/// name this trait, so they cannot implement that one, and it is free to grow.
pub trait Searchable {
    #[doc(hidden)]
    fn run_search(&self, job: Job<'_>, kept: &mut Kept) -> Report;

    /// `None` if the game can go round in circles.
    #[doc(hidden)]
    fn solve_exactly(&self, task: &Task<'_>) -> Option<Solution>;

    #[doc(hidden)]
    fn table_value(&self, _: &Tables, _: Measure) -> Option<TableValue> {
        None
    }

    /// The network inputs that are on, unless the position is forced and so never evaluated.
    #[doc(hidden)]
    fn quiet_inputs(&self) -> Option<Vec<u16>> {
        None
    }

    #[doc(hidden)]
    fn otrio(&self) -> Option<(&Otrio, &Board)> {
        None
    }

    /// In Glico, the steps that the side to move and its opponent have to go.
    #[doc(hidden)]
    fn race(&self) -> Option<glico::Race> {
        None
    }

    #[doc(hidden)]
    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64>;
}

impl<G: Solvable + Evaluated> Searchable for Play<G> {
    fn run_search(&self, job: Job<'_>, Kept { arena, proofs, .. }: &mut Kept) -> Report {
        if self.legal.is_empty() {
            return Report::default();
        }
        endgame::search(self, job, proofs, |job| match job.settings.algorithm {
            Algorithm::Method1 | Algorithm::Method2 | Algorithm::Fast => {
                chernov::search(self, job, arena)
            }
            Algorithm::BestFirst => bestfirst::search(self, job, arena),
            Algorithm::Mcts => mcts::search(self, job, arena),
            Algorithm::Auto | Algorithm::AlphaBeta | Algorithm::MaxN => {
                alphabeta::search(self, self.game.evaluator(job.settings), job)
            }
        })
    }

    fn solve_exactly(&self, task: &Task<'_>) -> Option<Solution> {
        if G::ENDS { Some(task.run(self)) } else { None }
    }

    fn table_value(&self, tables: &Tables, measure: Measure) -> Option<TableValue> {
        let prober = endgame::Prober::new(tables, &self.spec, MAX_TABLE_PIECES)?;
        prober.value(&self.game, &self.position, measure)
    }

    fn quiet_inputs(&self) -> Option<Vec<u16>> {
        let (game, position) = (&self.game, &self.position);
        (!game.is_forced(position)).then(|| game.network_inputs(position))
    }

    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64> {
        count_leaves(&self.game, &self.position, depth, control)
    }
}
