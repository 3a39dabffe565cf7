//! A module for each search, and what they share: limits, the meter, the hash table and reports.

pub(crate) mod alphabeta;
pub(crate) mod bestfirst;
mod budget;
pub(crate) mod chernov;
mod control;
pub(crate) mod endgame;
mod helpers;
pub(crate) mod level;
mod limits;
pub(crate) mod mcts;
mod memory;
mod meter;
mod perft;
mod report;
mod settings;
pub(crate) mod transposition;
mod transposition_memory;
pub(crate) mod tree;
mod tuning;
pub(crate) mod value;

pub(crate) use budget::Budget;
pub use control::Control;
pub(crate) use helpers::Helpers;
pub use level::MAX_LEVEL;
pub use limits::{Clock, Limits, MAX_DEPTH, MAX_MOVES};
pub(crate) use memory::TreeMemory;
pub(crate) use meter::Meter;
pub(crate) use perft::count_leaves;
pub use report::{Line, Report, Score};
pub(crate) use settings::SearchSettings;
pub use settings::{Algorithm, ChernovSettings, Label};
pub use tuning::Parameter;
pub(crate) use tuning::{Tuning, TuningGroup};

use crate::game::{Evaluate, Play, Tactics};

/// One request to search, whatever the game, with the memory that it may use.
pub(crate) struct Job<'a> {
    pub(crate) limits: &'a Limits,
    pub(crate) settings: &'a SearchSettings,
    pub(crate) handicap: Option<level::Handicap>,
    pub(crate) control: &'a Control,
    pub(crate) progress: &'a mut dyn FnMut(&Report),
    pub(crate) hash_table: transposition::SharedTable<'a>,
    /// With these, alpha-beta ends at the first win or loss that it finds, and that is a proof.
    pub(crate) mates: Option<&'a alphabeta::ProvenMates>,
    /// There is one for each thread.
    pub(crate) threads: &'a mut [alphabeta::ThreadData],
    pub(crate) helpers: &'a Helpers,
    pub(crate) trees: &'a mut TreeMemory,
}

impl<'a> Job<'a> {
    /// The meter of a search that decides for itself when it has had its target time.
    pub(crate) fn meter(&self) -> Meter<'a> {
        let budget = Budget::new(self.limits, self.settings);
        Meter::new(self.control, budget, self.limits.nodes)
    }

    /// The meter of a search that can end at any step, and so ends at its target time. An only move
    /// is played at once.
    pub(crate) fn stepwise_meter(&self, root_moves: usize) -> Meter<'a> {
        (self.meter()).until_target(root_moves == 1 && !self.limits.analyse)
    }
}

/// Searches a game of two alternating players by the algorithm that the job names.
pub(crate) fn run<G: Tactics, E: Evaluate<G>>(
    play: &Play<G>,
    evaluator: E,
    prober: Option<endgame::Prober<'_, G>>,
    job: Job<'_>,
) -> Report {
    let subject = alphabeta::Subject {
        play,
        evaluator,
        prober,
    };
    match job.settings.algorithm {
        _ if play.legal.is_empty() => Report::default(),
        // No tree has room for so many moves, and alpha-beta gives them one ply.
        _ if play.legal.len() > MAX_MOVES => alphabeta::search(&subject, job),
        Algorithm::Auto | Algorithm::AlphaBeta | Algorithm::MaxN => {
            alphabeta::search(&subject, job)
        }
        Algorithm::Method1 | Algorithm::Method2 | Algorithm::Fast => {
            chernov::search(play, subject.evaluator, job)
        }
        Algorithm::BestFirst => {
            let sigmas = &job.settings.chernov;
            let is_usual =
                job.settings.selective && sigmas.sigma_low.or(sigmas.sigma_high).is_none();
            let penalty = if is_usual && subject.evaluator.is_learned() {
                bestfirst::Penalty::tuned()
            } else {
                let weighting = chernov::Weighting::new(play.game.arc_weights(), sigmas);
                bestfirst::Penalty::guessed(G::MOST_PLIES_OF_DOUBT, weighting.width())
            };
            bestfirst::search(&subject, penalty, job)
        }
        Algorithm::Mcts => mcts::search(play, &mcts::Uniform(&play.game), job),
    }
}
