//! The tests of the searches that need their insides and a real game.

mod best_first;
mod negamax;

use std::time::Duration;

use crate::search::TreeMemory;
use crate::search::alphabeta::ThreadData;
use crate::search::transposition::HashTable;
use crate::search::{Algorithm, Control, Helpers, Job, Limits, SearchSettings};

fn settings(selective: bool, multi_pv: usize) -> SearchSettings {
    SearchSettings {
        algorithm: Algorithm::AlphaBeta,
        multi_pv,
        move_overhead: Duration::ZERO,
        ponder: false,
        chernov: Default::default(),
        seed: None,
        selective,
        tuning: Default::default(),
    }
}

fn with_job<R>(
    limits: &Limits,
    settings: &SearchSettings,
    trees: &mut TreeMemory,
    work: impl FnOnce(Job<'_>) -> R,
) -> R {
    work(Job {
        limits,
        settings,
        handicap: None,
        control: &Control::new(),
        progress: &mut |_| {},
        hash_table: HashTable::tiny().begin_search(),
        mates: None,
        threads: &mut [ThreadData::default()],
        helpers: &Helpers::default(),
        trees,
    })
}
