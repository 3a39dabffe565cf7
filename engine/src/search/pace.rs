//! When a search that grows a tree step by step has to end, and how it reports.

use std::time::Duration;

use super::budget::Budget;
use super::tree::Tree;
use super::{Control, Job, Line, Report};

pub(crate) struct Pace<'a> {
    control: &'a Control,
    budget: Option<Budget>,
    pub(crate) node_limit: u64,
    /// Whether there is only one move, and the caller is waiting for nothing else.
    is_formality: bool,
}

impl<'a> Pace<'a> {
    pub(crate) fn new(job: &Job<'a>, root_moves: usize) -> Self {
        Self {
            control: job.control,
            budget: Budget::new(job.limits, job.settings),
            node_limit: job.limits.nodes.unwrap_or(u64::MAX),
            is_formality: root_moves == 1 && !job.limits.analyse,
        }
    }

    /// Whether the search was stopped or has used its time. It reads the clock.
    pub(crate) fn is_up(&self) -> bool {
        let is_late = |(budget, used): (Budget, Duration)| {
            self.is_formality
                || used >= budget.deadline
                || (budget.target).is_some_and(|target| self.control.elapsed() >= target)
        };
        let timed = self.budget.zip(self.control.clock_used());
        self.control.is_stopped() || timed.is_some_and(is_late)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.control.elapsed()
    }

    pub(super) fn report(&self, tree: &Tree, depth: u32, nodes: u64, lines: Vec<Line>) -> Report {
        Report {
            depth,
            selective_depth: (tree.deepest_ply() as u32).max(depth),
            nodes,
            elapsed: self.elapsed(),
            hash_full: tree.fullness(),
            lines,
            ..Report::default()
        }
    }
}
