//! Iterative-deepening alpha-beta, on any number of threads.
//!
//! The threads search the same tree and share nothing but the hash table (Lazy SMP). The first one
//! keeps the time and reports. The result is that of the thread that has got deepest.
//!
//! | File | Job |
//! |---|---|
//! | `root` | Iterative deepening, aspiration windows and MultiPV. It is compiled once for all games |
//! | `explorer` | The object-safe face of a thread, for `root` and for best-first search |
//! | `node`, `move_loop` | The numbered steps of one position's search, and its loop over the moves |
//! | `correction` | What searches have found the evaluation to get wrong |
//! | `pruning`, `reductions`, `singular` | Every rule that trades exactness for depth. A new one goes here |
//! | `ordering`, `history` | The order of the moves |
//! | `quiescence`, `tablebase` | The ends of lines |
//! | `worker` | A thread's state, and its count of nodes |

mod correction;
mod eval_cache;
mod explorer;
mod history;
mod mates;
mod move_loop;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod singular;
mod tablebase;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::level::Handicap;
use super::transposition::SharedTable;
use super::{Job, Limits, Meter, Report, Score, Tuning};
use crate::base::threads::Work;
use correction::Corrections;
use eval_cache::EvalCache;
pub(crate) use explorer::{Explorable, Explorer, Subject, line_key};
use history::History;
pub(crate) use mates::ProvenMates;
#[cfg(test)]
pub(crate) use node::Window;
use root::Root;

/// What one thread keeps from search to search.
#[derive(Clone, Debug, Default)]
pub(crate) struct ThreadData {
    history: History,
    corrections: Corrections,
    evaluations: EvalCache,
}

impl ThreadData {
    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
        self.evaluations.clear();
    }
}

/// What the threads of one search have in common.
pub(crate) struct Shared<'a> {
    limits: &'a Limits,
    meter: Meter<'a>,
    handicap: Option<Handicap>,
    hash_table: SharedTable<'a>,
    mates: Option<&'a ProvenMates>,
    /// Whether to reduce and prune, which changes the value that is found.
    selective: bool,
    tuning: Tuning,
    /// The nodes that threads have reported so far.
    nodes: AtomicU64,
    table_hits: AtomicU64,
    is_finished: AtomicBool,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(job: &Job<'a>) -> Self {
        Self {
            limits: job.limits,
            meter: job.meter(),
            handicap: job.handicap,
            hash_table: job.hash_table,
            mates: job.mates,
            selective: job.settings.selective,
            tuning: job.settings.tuning,
            nodes: AtomicU64::new(0),
            table_hits: AtomicU64::new(0),
            is_finished: AtomicBool::new(false),
        }
    }

    /// Ends the work of every thread.
    pub(crate) fn finish(&self) {
        self.is_finished.store(true, Relaxed);
    }
}

pub(crate) fn search(subject: &dyn Explorable, job: Job<'_>) -> Report {
    let shared = &Shared::new(&job);
    let (leader, helpers) = (job.threads.split_first_mut()).expect("an engine has a thread");
    let deepest = &Mutex::new(Report::default());
    let help = |(index, data)| -> Work<'_> {
        Box::new(move || Root::new(subject.explorer(shared, data), shared).help(index, deepest))
    };
    let mut report = Report::default();
    let work = helpers.iter_mut().enumerate().map(help).collect();
    job.helpers.run(work, &mut || {
        let root = Root::new(subject.explorer(shared, leader), shared);
        report = root.lead(job.settings.multi_pv, job.progress);
        shared.finish();
    });
    // A helper has only one line, and knows nothing of a limit on depth.
    if report.lines.len() == 1 && job.limits.depth.is_none() && job.mates.is_none() {
        report = better_informed(report, std::mem::take(&mut deepest.lock()));
    }
    Report {
        nodes: shared.nodes.load(Relaxed),
        table_hits: shared.table_hits.load(Relaxed),
        elapsed: job.control.elapsed(),
        ..report
    }
}

/// The deeper report, unless that would give up an end of the game which the leader has found.
fn better_informed(leader: Report, helper: Report) -> Report {
    let has_end = matches!(leader.lines[0].score, Score::Win(_) | Score::Loss(_));
    if helper.depth > leader.depth && !has_end {
        helper
    } else {
        leader
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Line;

    #[test]
    fn a_deeper_helper_overrules_all_but_a_forced_end() {
        let report = |depth, score| Report {
            depth,
            lines: vec![Line {
                score,
                moves: Vec::new(),
            }],
            ..Report::default()
        };
        let chosen = |depth, score| {
            better_informed(report(depth, score), report(9, Score::Eval(-7))).lines[0].score
        };
        assert_eq!(chosen(8, Score::Eval(30)), Score::Eval(-7));
        assert_eq!(chosen(9, Score::Eval(30)), Score::Eval(30));
        assert_eq!(chosen(8, Score::Win(5)), Score::Win(5));
    }
}
