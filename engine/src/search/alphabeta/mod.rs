//! Iterative-deepening alpha-beta, on any number of threads.
//!
//! The threads search the same tree and share nothing but the hash table (Lazy SMP). The first
//! one keeps the time, reports, and gives the result.

mod history;
mod node;
mod quiescence;
mod root;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) use history::History;

use super::budget::Budget;
use super::table::SharedTable;
use super::{Control, Job, Limits, Report};
use crate::cpu::{Baseline, Cpu, Modern};
use crate::eval::Evaluate;
use crate::games::Tactics;
use crate::play::Play;
use root::Root;
use worker::Worker;

/// What the threads of one search have in common.
struct Team<'a> {
    limits: &'a Limits,
    budget: Option<Budget>,
    control: &'a Control,
    table: SharedTable<'a>,
    /// Whether to reduce and prune, which changes the value that is found.
    selective: bool,
    /// The nodes that threads have reported so far.
    nodes: AtomicU64,
    finished: AtomicBool,
}

pub(super) fn search<G: Tactics, E: Evaluate<G>>(
    play: &Play<G>,
    evaluator: E,
    job: Job<'_>,
) -> Report {
    match Modern::detect() {
        _ if play.legal.is_empty() => Report::default(),
        Some(cpu) => search_with(cpu, play, evaluator, job),
        None => search_with(Baseline, play, evaluator, job),
    }
}

fn search_with<G: Tactics, E: Evaluate<G>>(
    cpu: impl Cpu,
    play: &Play<G>,
    evaluator: E,
    job: Job<'_>,
) -> Report {
    let team = &Team {
        limits: job.limits,
        budget: Budget::new(job.limits, job.settings),
        control: job.control,
        table: job.table,
        selective: job.settings.selective,
        nodes: AtomicU64::new(0),
        finished: AtomicBool::new(false),
    };
    let root = |evaluator, history| {
        Root::new(Worker::new(cpu, team, &play.game, evaluator, history), play)
    };
    let (history, helpers) = job
        .histories
        .split_first_mut()
        .expect("an engine has at least one thread");
    let searched = crossbeam::scope(|scope| {
        for (index, history) in helpers.iter_mut().enumerate() {
            let evaluator = evaluator.clone();
            // If the system refuses a thread, the others do the work.
            let _ = scope
                .builder()
                .spawn(move |_| root(evaluator, history).help(index));
        }
        let report = root(evaluator, history).lead(job.settings.multi_pv, job.progress);
        team.finished.store(true, Relaxed);
        report
    });
    let report = searched.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Report {
        nodes: team.nodes.load(Relaxed),
        elapsed: job.control.elapsed(),
        ..report
    }
}
