//! What a proof may take.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::search::Control;

/// The solvers recurse as deep as a game is long, so their threads get large stacks.
const STACK_BYTES: usize = 256 << 20;
const MAX_RECURSION: usize = 100_000;

/// What ended a search for a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exhausted {
    /// The time or the nodes ran out, or it was stopped.
    Time,
    /// The memory ran out.
    Memory,
}

pub(crate) type Attempt<T> = Result<T, Exhausted>;

#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub(super) control: &'a Control,
    pub(super) deadline: Option<Duration>,
    pub(super) node_limit: u64,
    pub(super) nodes: &'a AtomicU64,
    pub(super) threads: usize,
    pub(crate) bytes: usize,
}

impl Effort<'_> {
    /// Counts work. A node is a position, or about a microsecond of anything else.
    pub(crate) fn spend(&self, nodes: u64) -> Attempt<()> {
        let is_late = |deadline| {
            self.control
                .clock_used()
                .is_some_and(|used| used >= deadline)
        };
        let is_over = self.nodes.fetch_add(nodes, Relaxed) + nodes > self.node_limit
            || self.control.is_stopped()
            || self.deadline.is_some_and(is_late);
        if is_over {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }

    /// Counts a node that lies `depth` calls deep.
    pub(crate) fn descend(&self, depth: usize) -> Attempt<()> {
        if depth > MAX_RECURSION {
            Err(Exhausted::Memory)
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
        let (used, nodes) = (
            self.control.clock_used().unwrap_or_default(),
            self.nodes.load(Relaxed),
        );
        Self {
            deadline: self
                .deadline
                .map(|deadline| used + deadline.saturating_sub(used) / 2),
            node_limit: nodes + (self.node_limit.saturating_sub(nodes) / 2).min(most_nodes),
            ..*self
        }
    }

    /// The answers for all items in their order, from as many threads as are allowed.
    pub(crate) fn map<T: Sync, A: Send>(
        &self,
        items: &[T],
        answer: impl Fn(&T, &Effort<'_>) -> Attempt<A> + Sync,
    ) -> Attempt<Vec<A>> {
        let threads = self.threads.clamp(1, items.len().max(1));
        let (next, share) = (
            AtomicUsize::new(0),
            Self {
                bytes: self.bytes / threads,
                ..*self
            },
        );
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let places = places.take_while(|&place| place < items.len());
            places
                .map(|place| Ok((place, answer(&items[place], &share)?)))
                .collect()
        };
        let parts: Vec<Attempt<Vec<_>>> = on_large_stacks(threads, work, || {})?;
        let mut answers = Vec::new();
        for part in parts {
            answers.extend(part?);
        }
        answers.sort_by_key(|&(place, _)| place);
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }
}

#[cfg(test)]
impl Effort<'_> {
    pub(crate) fn unlimited<T>(work: impl FnOnce(&Effort<'_>) -> T) -> T {
        work(&Effort {
            control: &Control::new(),
            deadline: None,
            node_limit: u64::MAX,
            nodes: &AtomicU64::new(0),
            threads: 1,
            bytes: usize::MAX,
        })
    }
}

/// Runs `work` on each of some threads, and calls `meanwhile` ten times a second until they end.
pub(super) fn on_large_stacks<T: Send>(
    threads: usize,
    work: impl Fn() -> T + Sync,
    mut meanwhile: impl FnMut(),
) -> Attempt<Vec<T>> {
    let (sender, receiver) = crossbeam::channel::unbounded();
    let gathered = crossbeam::scope(|scope| {
        for sender in vec![sender; threads] {
            let work = &work;
            // If the system refuses a thread, the others do the work.
            let _ = (scope.builder().stack_size(STACK_BYTES)).spawn(move |_| {
                let _ = sender.send(work());
            });
        }
        let mut results = Vec::new();
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Ok(result) => results.push(result),
                Err(error) if error.is_timeout() => meanwhile(),
                Err(_) => return results,
            }
        }
    });
    let results = gathered.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Some(results)
        .filter(|it| !it.is_empty())
        .ok_or(Exhausted::Memory)
}
