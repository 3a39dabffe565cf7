//! The threads of a best-first search.
//!
//! A thread holds the lock on the graph only to pick a leaf, and to note what it has found there.
//! The work on the leaf, which takes far longer, is done beside that of the others.

use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::graph::{Cost, Graph};
use crate::base::threads::Work;
use crate::search::{Helpers, Line, MAX_DEPTH, Meter, Report};

/// A thread that waits for a leaf still has to look at the clock.
const LONGEST_WAIT: Duration = Duration::from_millis(1);

/// What the threads share.
pub(super) struct Common<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) nodes: u64,
    pub(super) table_hits: u64,
    pub(super) deepest_ply: usize,
    /// By costs: the highest that has been the cheapest.
    pub(super) level: Cost,
    pub(super) is_over: bool,
}

pub(super) enum Claim {
    /// The thread has a leaf to work on.
    Leaf,
    /// It has only brought the graph up to date.
    Nothing,
    /// Another thread has the leaf that matters.
    Taken,
}

/// How far the search has come.
pub(super) struct Standing {
    pub(super) depth: u32,
    /// Whether nothing is left to find.
    pub(super) is_finished: bool,
}

/// One thread's way to pick leaves and to work on them. Only the leading thread plants and reviews.
pub(super) trait Grower {
    /// Sees to it that the graph has a root with the moves that are asked for.
    fn plant(&mut self, common: &mut Common<'_>);

    fn review(&mut self, common: &mut Common<'_>) -> Standing;

    /// The best lines as of the latest review.
    fn lines(&self, common: &Common<'_>) -> Vec<Line>;

    fn claim(&mut self, common: &mut Common<'_>) -> Claim;

    fn work(&mut self);

    fn record(&mut self, common: &mut Common<'_>);
}

/// Makes a helper's grower in its own thread.
pub(super) type Recruit<'a> = Box<dyn FnOnce() -> Box<dyn Grower + 'a> + Send + 'a>;

pub(super) struct Crew<'a> {
    common: Mutex<Common<'a>>,
    has_news: Condvar,
    meter: Meter<'a>,
    depth_limit: Option<u32>,
}

impl<'a> Crew<'a> {
    pub(super) fn new(graph: &'a mut Graph, meter: Meter<'a>, depth_limit: Option<u32>) -> Self {
        Self {
            common: Mutex::new(Common {
                graph,
                nodes: 0,
                table_hits: 0,
                deepest_ply: 0,
                level: 0,
                is_over: false,
            }),
            has_news: Condvar::new(),
            meter,
            depth_limit,
        }
    }

    /// Searches until a limit is reached. `recall` is to cut short the work of the helpers.
    pub(super) fn run(
        &self,
        leader: &mut dyn Grower,
        helpers: &Helpers,
        recruits: Vec<Recruit<'_>>,
        recall: &dyn Fn(),
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        leader.plant(&mut self.common.lock());
        let help = |recruit| -> Work<'_> { Box::new(move || self.help(recruit)) };
        let mut depth = 0;
        helpers.run(recruits.into_iter().map(help).collect(), &mut || {
            let _ending = Ending(self);
            depth = self.lead(leader, progress);
            recall();
        });
        let mut common = self.common.lock();
        common.graph.effort += common.nodes;
        self.report(&common, leader, depth)
    }

    /// Gives the depth that it has reached.
    fn lead(&self, leader: &mut dyn Grower, progress: &mut dyn FnMut(&Report)) -> u32 {
        let last_depth = self.depth_limit.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let (mut meter, mut common) = (self.meter, self.common.lock());
        let (mut depth, mut turns) = (0, 0);
        loop {
            let standing = leader.review(&mut common);
            if standing.depth.min(last_depth) > depth {
                depth = standing.depth.min(last_depth);
                let report = self.report(&common, leader, depth);
                MutexGuard::unlocked(&mut common, || progress(&report));
            }
            if standing.is_finished || depth == last_depth || common.is_over {
                return depth;
            }
            self.take_turn(leader, &mut common);
            // Once time is up a leaf gets no more nodes, so the turns count too.
            turns += 1;
            common.is_over |= meter.look(common.nodes + turns).is_none();
        }
    }

    fn help(&self, recruit: Recruit<'_>) {
        let (_ending, mut grower) = (Ending(self), recruit());
        let mut common = self.common.lock();
        while !common.is_over {
            self.take_turn(&mut *grower, &mut common);
        }
    }

    fn take_turn(&self, grower: &mut dyn Grower, common: &mut MutexGuard<'_, Common<'a>>) {
        if common.nodes >= self.meter.node_limit {
            common.is_over = true;
            return;
        }
        common.graph.clock += 1;
        match grower.claim(common) {
            Claim::Leaf => {
                MutexGuard::unlocked(common, || grower.work());
                grower.record(common);
                self.has_news.notify_all();
            }
            Claim::Nothing => MutexGuard::bump(common),
            Claim::Taken => drop(self.has_news.wait_for(common, LONGEST_WAIT)),
        }
    }

    fn report(&self, common: &Common<'_>, leader: &dyn Grower, depth: u32) -> Report {
        Report {
            depth,
            selective_depth: depth.max(common.deepest_ply as u32),
            nodes: common.nodes,
            table_hits: common.table_hits,
            elapsed: self.meter.control.elapsed(),
            hash_full: common.graph.fullness(),
            lines: leader.lines(common),
            ..Report::default()
        }
    }
}

/// Ends the search when a thread leaves it, even by a panic in a game's own code.
struct Ending<'a, 'b>(&'a Crew<'b>);

impl Drop for Ending<'_, '_> {
    fn drop(&mut self) {
        self.0.common.lock().is_over = true;
        self.0.has_news.notify_all();
    }
}
