//! What a proof may take.

use std::fmt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::host::HAS_THREADS;
use crate::base::threads::{Work, with_helpers};
use crate::search::{Budget, Meter};

/// The solvers recurse as deep as a game is long, so their threads get large stacks.
const STACK_BYTES: usize = 256 << 20;
const MAX_RECURSION: usize = if HAS_THREADS { 100_000 } else { 500 };

/// What ended a search for a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exhausted {
    /// The time ran out, or it was stopped.
    Time,
    /// It has made as many nodes as it may.
    Nodes,
    /// Its lines have grown as long as they can.
    Depth,
    /// The memory ran out.
    Memory,
}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["time", "nodes", "depth", "memory"][*self as usize])
    }
}

pub(crate) type Attempt<T> = Result<T, Exhausted>;

/// The limits of a proof, and the count of nodes that its threads share.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub(crate) meter: Meter<'a>,
    pub(crate) nodes: &'a AtomicU64,
    pub(crate) threads: usize,
    pub(crate) bytes: usize,
}

impl Effort<'_> {
    /// Counts work. A node is a position, or about a microsecond of anything else.
    pub(crate) fn spend(&self, nodes: u64) -> Attempt<()> {
        if self.nodes.fetch_add(nodes, Relaxed) + nodes > self.meter.node_limit {
            Err(Exhausted::Nodes)
        } else if self.meter.is_up() {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }

    /// Counts a node that lies `depth` calls deep.
    pub(crate) fn descend(&self, depth: usize) -> Attempt<()> {
        if depth > MAX_RECURSION {
            Err(Exhausted::Depth)
        } else {
            self.spend(1)
        }
    }

    pub(crate) fn hold(&self, bytes: usize) -> Attempt<()> {
        if bytes > self.bytes {
            Err(Exhausted::Memory)
        } else {
            Ok(())
        }
    }

    /// Half of the time that is left, and of the nodes, but `most_nodes` at most.
    pub(crate) fn half(&self, most_nodes: u64) -> Self {
        let (mut meter, nodes) = (self.meter, self.nodes.load(Relaxed));
        let used = meter.control.clock_used().unwrap_or_default();
        let halved = |it: Budget| Budget::fixed(used + it.deadline.saturating_sub(used) / 2);
        meter.budget = meter.budget.map(halved);
        meter.node_limit = nodes + (meter.node_limit.saturating_sub(nodes) / 2).min(most_nodes);
        Self { meter, ..*self }
    }

    /// The answers to so many questions, found on as many threads as are allowed.
    pub(crate) fn each<T: Send + Copy>(
        &self,
        count: usize,
        answer: &(dyn Fn(usize, &Effort<'_>) -> Attempt<T> + Sync),
    ) -> Vec<Attempt<T>> {
        let (threads, next) = (self.threads.clamp(1, count.max(1)), AtomicUsize::new(0));
        let share = Self {
            bytes: self.bytes / threads,
            ..*self
        };
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let places = places.take_while(|&place| place < count);
            Vec::from_iter(
                places.map(|place| (place, share.spend(0).and_then(|()| answer(place, &share)))),
            )
        };
        let mut answers = vec![Err(Exhausted::Memory); count];
        for (place, answer) in on_large_stacks(threads, &work, &mut || {})
            .into_iter()
            .flatten()
            .flatten()
        {
            answers[place] = answer;
        }
        answers
    }
}

#[cfg(test)]
impl Effort<'_> {
    pub(crate) fn unlimited<T>(work: impl FnOnce(&Effort<'_>) -> T) -> T {
        work(&Effort {
            meter: Meter::new(&crate::search::Control::new(), None, None),
            nodes: &AtomicU64::new(0),
            threads: 1,
            bytes: usize::MAX,
        })
    }
}

/// Runs `work` on each of some threads, and calls `meanwhile` ten times a second until they end.
pub(crate) fn on_large_stacks<T: Send>(
    threads: usize,
    work: &(dyn Fn() -> T + Sync),
    meanwhile: &mut dyn FnMut(),
) -> Attempt<Vec<T>> {
    if !HAS_THREADS {
        return Ok(vec![work()]);
    }
    let results = Mutex::new(Vec::new());
    // Nothing is sent: the channel closes when the last thread drops its end.
    let (alive, ended) = crossbeam::channel::bounded::<()>(0);
    let helper = |alive| -> Work<'_> {
        let results = &results;
        Box::new(move || {
            let (_alive, result) = (alive, work());
            results.lock().push(result);
        })
    };
    let helpers = vec![alive; threads].into_iter().map(helper).collect();
    with_helpers(helpers, STACK_BYTES, &mut || {
        while (ended.recv_timeout(Duration::from_millis(100))).is_err_and(|it| it.is_timeout()) {
            meanwhile();
        }
    });
    let results = Some(results.into_inner()).filter(|it| !it.is_empty());
    results.ok_or(Exhausted::Memory)
}
