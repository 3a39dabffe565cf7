//! Monte Carlo tree search. Each thread grows a tree of its own, and their roots are added up.
//!
//! A *node* of a report or a limit is one playout, and each *depth* doubles their number.

mod node;
mod sampler;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::pace::Pace;
use super::tree::Arena;
use super::value::{MAX_EVAL, Value};
use super::{Job, Line, Report};
use crate::games::Tactics;
use crate::play::Play;
use crate::state::MoveId;
use node::Node;
use sampler::Sampler;

/// Those of depth 0.
const FIRST_PLAYOUTS: u64 = 16;

/// More would overflow a node's counts.
const MAX_PLAYOUTS: u64 = 1 << 30;

/// The score of odds of e to 1.
const SCORE_SCALE: f64 = 200.0;

pub(crate) fn playouts_for_each_thread(job: &Job<'_>) -> u64 {
    let by_depth = job
        .limits
        .depth
        .map(|depth| FIRST_PLAYOUTS << depth.min(40));
    let playouts = by_depth.into_iter().chain(job.limits.nodes).min();
    (playouts.unwrap_or(u64::MAX) / job.memories.len() as u64).min(MAX_PLAYOUTS)
}

pub(crate) fn depth_of(playouts: u64) -> u32 {
    (playouts / FIRST_PLAYOUTS).max(1).ilog2()
}

pub(crate) fn completes_depth(playouts: u64) -> bool {
    playouts.is_power_of_two() && playouts > FIRST_PLAYOUTS
}

pub(crate) fn score_of_odds(odds: f64) -> Value {
    ((SCORE_SCALE * odds.ln()) as Value).clamp(-MAX_EVAL, MAX_EVAL)
}

pub(super) fn search<G: Tactics>(play: &Play<G>, job: Job<'_>, arena: &mut Arena) -> Report {
    let (threads, places) = (job.memories.len(), root_places(play, &job));
    let capacity = arena.bytes / threads / size_of::<Node<G::Move>>();
    let (_, trees) = arena.parts::<Vec<Vec<Node<G::Move>>>>();
    trees.resize_with(threads, Vec::new);
    let seed = job.settings.seed.unwrap_or(0);
    let sampler = |(nodes, nth): (_, u64)| {
        Sampler::new(play, &places, nodes, capacity, seed.wrapping_add(nth))
    };
    let mut samplers = Vec::from_iter(trees.iter_mut().zip(0..).map(sampler));

    let pace = Pace::new(&job, places.len());
    let share = playouts_for_each_thread(&job);
    let lines = job.settings.multi_pv.max(1);
    let is_finished = AtomicBool::new(false);
    let goes_on = |sampler: &Sampler<'_, G>| {
        let is_cut = sampler.playouts() > 0 && (pace.is_up() || is_finished.load(Relaxed));
        sampler.playouts() < share && !sampler.is_solved(lines > 1) && !is_cut
    };
    let report = |samplers: &[Sampler<'_, G>]| Report {
        elapsed: job.control.elapsed(),
        ..report(samplers, &places, lines)
    };

    let help = |helper: &mut Sampler<'_, G>| {
        while goes_on(helper) {
            helper.sample();
        }
    };
    lead_with_helpers(&mut samplers, help, |leader| {
        while goes_on(&leader[0]) {
            leader[0].sample();
            if completes_depth(leader[0].playouts()) {
                (job.progress)(&report(leader));
            }
        }
        is_finished.store(pace.is_up() || leader[0].is_solved(lines > 1), Relaxed);
    });
    report(&samplers)
}

/// Runs `lead` on the first worker here, and `help` on each of the others in a thread of its own.
pub(crate) fn lead_with_helpers<W: Send>(
    workers: &mut [W],
    help: impl Fn(&mut W) + Sync,
    lead: impl FnOnce(&mut [W]),
) {
    let (leader, helpers) = workers.split_at_mut(1);
    let searched = crossbeam::scope(|scope| {
        for helper in helpers {
            // If the system refuses a thread, the others do the work.
            let _ = scope.builder().spawn(|_| help(helper));
        }
        lead(leader);
    });
    searched.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

/// The places of the moves that are worth trying at the root.
fn root_places<G: Tactics>(play: &Play<G>, job: &Job<'_>) -> Vec<usize> {
    let (count, mut forcing) = (play.legal.len(), Vec::new());
    let is_plain = job.settings.multi_pv <= 1 && job.limits.root_moves.is_empty();
    if is_plain && play.game.is_forced(&play.position) {
        play.game.forcing_moves(&play.position, &mut forcing);
    }
    let is_wanted = |&place: &usize| forcing.is_empty() || forcing.contains(&play.legal[place]);
    (0..count)
        .filter(|&place| job.limits.admits(place, count))
        .filter(is_wanted)
        .collect()
}

fn report<G: Tactics>(samplers: &[Sampler<'_, G>], places: &[usize], lines: usize) -> Report {
    let merged = |nth: usize| {
        let nodes = samplers
            .iter()
            .map(|sampler| sampler.root_child(nth).tally());
        (
            nth,
            nodes.reduce(node::Tally::and).expect("there is a thread"),
        )
    };
    let mut ranking = Vec::from_iter((0..places.len()).map(merged));
    ranking.sort_by_key(|(_, tally)| Reverse(tally.merit()));
    let line = |&(nth, tally): &(usize, node::Tally)| {
        let best = samplers
            .iter()
            .max_by_key(|sampler| sampler.root_child(nth).tally().is_solved());
        let replies = best.expect("there is a thread").line_after(nth);
        Line {
            score: tally.score(),
            moves: [MoveId(places[nth])].into_iter().chain(replies).collect(),
        }
    };
    let lines = Vec::from_iter(ranking.iter().take(lines).map(line));
    let nodes: u64 = samplers.iter().map(Sampler::playouts).sum();
    let depth = depth_of(nodes);
    Report {
        depth,
        selective_depth: depth.max(lines[0].moves.len() as u32),
        nodes,
        hash_full: samplers[0].fullness(),
        lines,
        ..Report::default()
    }
}
