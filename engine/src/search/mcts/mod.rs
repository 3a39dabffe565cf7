//! Monte Carlo tree search, in which each of any number of seats seeks its own share of the point.
//!
//! Each thread grows a tree of its own, and their roots are added up. A *node* of a report or a limit
//! is one playout, and each *depth* doubles their number.

mod node;
mod policy;
mod sampler;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::value::{MAX_EVAL, Value};
use super::{Helpers, Job, Line, Meter, Report};
use crate::base::threads::Work;
use crate::game::{Game, MoveId, Play};
use node::{Node, Tally};
pub(crate) use policy::{Policy, Scratch, Uniform};
use sampler::{Sampler, Sampling};

/// The playouts of depth 0.
const FIRST_PLAYOUTS: u64 = 16;

/// More would overflow a node's counts.
const MAX_PLAYOUTS: u64 = (1 << 30) - 1;

/// The score of odds of e to 1.
pub(crate) const SCORE_SCALE: f64 = 200.0;

pub(crate) fn score_of_odds(odds: f64) -> Value {
    ((SCORE_SCALE * odds.ln()) as Value).clamp(-MAX_EVAL, MAX_EVAL)
}

pub(crate) fn search<G: Game, P: Policy<G>>(play: &Play<G>, policy: &P, job: Job<'_>) -> Report {
    let (threads, places) = (job.threads.len(), root_places(play, policy, &job));
    let by_depth = (job.limits.depth).map(|depth| FIRST_PLAYOUTS << depth.min(40));
    let playouts = by_depth.into_iter().chain(job.limits.nodes).min();
    let plan = Plan {
        places: &places,
        seats: play.game.seats(),
        lines: job.settings.multi_pv,
        playouts: (playouts.unwrap_or(u64::MAX) / threads as u64).min(MAX_PLAYOUTS),
        meter: job.stepwise_meter(places.len()),
    };
    let capacity = job.trees.bytes / threads / size_of::<Node<G::Move>>();
    let (_, trees) = job.trees.parts::<Vec<Vec<Node<G::Move>>>>();
    trees.resize_with(threads, Vec::new);
    let mut samplers: Vec<Box<dyn Sampling + '_>> = Vec::new();
    for (nodes, nth) in trees.iter_mut().zip(0..) {
        let seed = job.settings.seed.unwrap_or(0).wrapping_add(nth);
        samplers.push(Box::new(Sampler::new(
            play, policy, &plan, nodes, capacity, seed,
        )));
    }
    plan.run(job.helpers, &mut samplers, job.progress)
}

/// The places of the moves that are worth trying at the root.
fn root_places<G: Game>(play: &Play<G>, policy: &impl Policy<G>, job: &Job<'_>) -> Vec<usize> {
    let (count, mut sensible) = (play.legal.len(), Vec::new());
    if job.settings.multi_pv == 1 && job.limits.root_moves.is_empty() {
        policy.moves(&play.position, &mut sensible);
    }
    let takes_all = sensible.is_empty() || sensible.len() == count;
    let is_wanted = |&place: &usize| {
        job.limits.admits(place, count) && (takes_all || sensible.contains(&play.legal[place]))
    };
    (0..count).filter(is_wanted).collect()
}

/// The part of a search that is the same for every game.
struct Plan<'a> {
    places: &'a [usize],
    seats: usize,
    lines: usize,
    /// The most playouts of each thread.
    playouts: u64,
    meter: Meter<'a>,
}

impl Plan<'_> {
    fn run(
        &self,
        threads: &Helpers,
        samplers: &mut [Box<dyn Sampling + '_>],
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let is_finished = &AtomicBool::new(false);
        let samples = move |sampler: &mut dyn Sampling| {
            let is_done = sampler.playouts() >= self.playouts || sampler.is_solved(self.lines > 1);
            !is_done && !is_finished.load(Relaxed) && sampler.sample()
        };
        let (leader, helpers) = samplers.split_at_mut(1);
        let helpers = helpers
            .iter_mut()
            .map(|helper| -> Work<'_> { Box::new(move || while samples(&mut **helper) {}) });
        threads.run(helpers.collect(), &mut || {
            while samples(&mut *leader[0]) {
                let playouts = leader[0].playouts();
                if playouts.is_power_of_two() && playouts > FIRST_PLAYOUTS {
                    progress(&self.report(leader));
                }
            }
            is_finished.store(leader[0].playouts() < self.playouts, Relaxed);
        });
        self.report(samplers)
    }

    fn report(&self, samplers: &[Box<dyn Sampling + '_>]) -> Report {
        let merged = |nth: usize| {
            let tallies = samplers.iter().map(|sampler| sampler.tally(nth));
            (nth, tallies.reduce(Tally::and).expect("there is a thread"))
        };
        let mut ranking = Vec::from_iter((0..self.places.len()).map(merged));
        ranking.sort_by_key(|(_, tally)| Reverse(tally.merit()));
        let line = |&(nth, tally): &(usize, Tally)| {
            let best = samplers.iter().max_by_key(|it| it.tally(nth).is_solved());
            let replies = best.expect("there is a thread").line_after(nth);
            Line {
                score: tally.score(self.seats),
                moves: [vec![MoveId(self.places[nth])], replies].concat(),
            }
        };
        let lines = Vec::from_iter(ranking.iter().take(self.lines).map(line));
        let nodes: u64 = samplers.iter().map(|it| it.playouts()).sum();
        let depth = (nodes / FIRST_PLAYOUTS).max(1).ilog2();
        Report {
            depth,
            selective_depth: depth.max(lines[0].moves.len() as u32),
            nodes,
            table_hits: samplers.iter().map(|it| it.table_hits()).sum(),
            elapsed: self.meter.control.elapsed(),
            hash_full: samplers[0].fullness(),
            lines,
            ..Report::default()
        }
    }
}
