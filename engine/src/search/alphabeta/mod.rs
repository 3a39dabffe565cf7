//! Iterative-deepening alpha-beta, on any number of threads.
//!
//! The threads search the same tree and share nothing but the hash table (Lazy SMP). The first
//! one keeps the time, reports, and gives the result.

mod eval_cache;
mod frontier;
mod history;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod tables;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::Budget;
use super::endgame::Prober;
use super::level::Handicap;
use super::table::SharedTable;
use super::{Control, Job, Limits, Report};
use crate::cpu::{Baseline, Cpu, Modern};
use crate::eval::Evaluate;
use crate::games::Tactics;
use crate::play::Play;
use eval_cache::EvalCache;
pub(super) use frontier::with_frontier;
use history::History;
use root::Root;
use worker::Worker;

/// What one thread keeps from search to search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    history: History,
    evaluations: EvalCache,
}

impl Memory {
    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.evaluations.clear();
    }
}

/// What the threads of one search have in common.
struct Team<'a> {
    limits: &'a Limits,
    budget: Option<Budget>,
    handicap: Option<Handicap>,
    control: &'a Control,
    table: SharedTable<'a>,
    tables: Option<Prober<'a>>,
    /// Whether to reduce and prune, which changes the value that is found.
    selective: bool,
    /// The nodes that threads have reported so far.
    nodes: AtomicU64,
    table_hits: AtomicU64,
    finished: AtomicBool,
}

impl<'a> Team<'a> {
    fn new(job: &Job<'a>) -> Self {
        Self {
            limits: job.limits,
            budget: Budget::new(job.limits, job.settings),
            handicap: job.handicap,
            control: job.control,
            table: job.table,
            selective: job.settings.selective,
            tables: job.tables,
            nodes: AtomicU64::new(0),
            table_hits: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        }
    }
}

pub(super) fn search<G: Tactics, E: Evaluate<G>>(
    play: &Play<G>,
    evaluator: E,
    job: Job<'_>,
) -> Report {
    if G::IS_INLINED
        && let Some(cpu) = Modern::detect()
    {
        search_with(cpu, play, evaluator, job)
    } else {
        search_with(Baseline, play, evaluator, job)
    }
}

fn search_with<G: Tactics, E: Evaluate<G>>(
    cpu: impl Cpu,
    play: &Play<G>,
    evaluator: E,
    job: Job<'_>,
) -> Report {
    let team = &Team::new(&job);
    let root = |evaluator, memory| Root::new(Worker::new(cpu, team, play, evaluator, memory), play);
    let (memory, helpers) = job
        .memories
        .split_first_mut()
        .expect("an engine has at least one thread");
    let searched = crossbeam::scope(|scope| {
        for (index, memory) in helpers.iter_mut().enumerate() {
            let evaluator = evaluator.clone();
            // If the system refuses a thread, the others do the work.
            let _ = scope
                .builder()
                .spawn(move |_| root(evaluator, memory).help(index));
        }
        let report = root(evaluator, memory).lead(job.settings.multi_pv, job.progress);
        team.finished.store(true, Relaxed);
        report
    });
    let report = searched.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Report {
        nodes: team.nodes.load(Relaxed),
        table_hits: team.table_hits.load(Relaxed),
        elapsed: job.control.elapsed(),
        ..report
    }
}
