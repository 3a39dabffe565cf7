//! Method II repaired: it always works on the leaf that is most likely to change the decision.
//!
//! A leaf matters if its value could move in favour of one player, and that player could steer to
//! it. Its *cost* is what that player gives up against the backed-up best moves on the way, plus
//! a penalty for each ply, in the tree and in the leaf's own search. Each node holds the least
//! cost below it for either player, so picking a leaf is one walk down from the root.

mod costs;
mod growth;
#[cfg(test)]
mod tests;

use super::alphabeta::with_frontier;
use super::chernov::Weighting;
use super::tree::{Arena, Leaf};
use super::value::Value;
use super::{Job, Report};
use crate::eval::Evaluated;
use crate::games::Tactics;
use crate::play::Play;

/// A game as this search sees it. One call does the work of many nodes, so it can be virtual.
///
/// Values are for the side that moved to the node, unless a method says otherwise.
pub(crate) trait Frontier {
    /// Makes the current node the one that these moves lead to from the root.
    fn go_to(&mut self, path: &[usize]);

    fn count_moves(&mut self) -> usize;

    /// The evaluation, for the side to move.
    fn evaluate(&mut self) -> Value;

    /// The node after one of the moves just counted, with its forced moves played out.
    fn leaf(&mut self, place: usize, most_nodes: u64) -> Leaf;

    /// Asks alpha-beta whether the value is above `bar`. An answer above it is a lower bound, and
    /// any other an upper one. `None` if `most_nodes` or the whole search's budget ran out.
    fn test(&mut self, bar: Value, depth: u8, most_nodes: u64) -> Option<Value>;

    /// The positions found in endgame tables so far.
    fn table_hits(&mut self) -> u64;

    /// The moves made so far.
    fn nodes(&self) -> u64;
}

pub(super) fn search<G: Tactics + Evaluated>(
    play: &Play<G>,
    job: Job<'_>,
    arena: &mut Arena,
) -> Report {
    let spread = Weighting::new(play.game.arc_weights(), &job.settings.chernov).width();
    let penalty = costs::Penalty::new(G::MOST_PLIES_OF_DOUBT, spread);
    let evaluator = play.game.evaluator(job.settings);
    with_frontier(play, evaluator, job, |frontier, job| {
        growth::grow(frontier, job, arena, penalty)
    })
}
