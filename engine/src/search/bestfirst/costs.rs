//! The cost of the cheapest leaf behind each edge, and the steps to it.
//!
//! A leaf matters if its value could move in favour of one player, and that player could steer to
//! it. Its *cost* is what that player gives up against the backed-up best moves on the way, plus
//! a penalty for each ply, in the graph and in the leaf's own search. Each edge holds the least
//! cost behind it for either player, so picking a leaf is one walk down from the root.

use std::cmp::Reverse;

use super::graph::{Cost, Edge, Node, PROVEN, Steering, Summary};
use crate::search::value::{self, Value};

/// The penalty for one ply.
pub(super) const PLY: Cost = 256;

/// The highest cost that a leaf hands down. Far above it a leaf can pass for proven, which takes
/// tests of its own.
const DEEPEST_HEIRLOOM: Cost = 32 * PLY;

/// One search at the frontier gets at most one in this many of the nodes, unless that costs strength in play.
pub(super) const SHARES: u64 = 100;

/// The way in which an edge's value might move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Up,
    Down,
}

impl Trend {
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

impl Edge {
    /// A leaf that a thread is at work on counts as two plies deeper, so that the others go elsewhere.
    pub(super) fn cost(&self, trend: Trend) -> Cost {
        add(self.costs[trend as usize], 2 * PLY * Cost::from(self.busy))
    }

    /// The depth of a leaf's next search. One for the other trend has left the value as a bound,
    /// which only a search as deep can correct.
    pub(super) fn next_depth(&self, trend: Trend) -> Cost {
        let other = Some(self.costs[trend.reversed() as usize]).filter(|&it| it < PROVEN);
        (self.costs[trend as usize] / PLY + 1).max(other.unwrap_or(0) / PLY)
    }
}

/// No sum of open costs reaches a proof.
fn add(cost: Cost, more: Cost) -> Cost {
    (cost + more).min(cost.max(PROVEN - 1))
}

/// A step down the graph.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) edge: Edge,
    pub(super) trend: Trend,
    /// From the node above to the leaf.
    pub(super) cost: Cost,
    /// What the move gives up against the best.
    pub(super) gap: Value,
}

/// What it costs to give up some value. It levels off, so that a sacrifice gets its turn.
#[derive(Clone, Copy)]
pub(crate) struct Penalty {
    /// What the smallest gap costs, and the most that a larger one adds.
    least: Cost,
    most: Cost,
    /// The gap that adds half of that.
    half_gap: Value,
    /// By trend: the toll for a best move at the root. To show that it is better still changes no
    /// decision at once, and only gives it something to fall back on.
    tolls: [Cost; 2],
    /// In play, one search at the frontier gets at most one in this many of the nodes.
    pub(super) shares: u64,
}

impl Penalty {
    /// Goes by the `width` of the range that the weights of arcs lie in.
    pub(crate) fn guessed(most_plies: u8, width: f64) -> Self {
        Self {
            least: 0,
            most: PLY * Cost::from(most_plies),
            half_gap: ((0.4 * width) as Value).max(1),
            tolls: [5 * PLY / 2, PLY],
            shares: SHARES,
        }
    }

    /// Tuned by self-play for a learned evaluation. With that, alpha-beta prunes so well that the
    /// leaves had better do most of the work.
    pub(crate) fn tuned() -> Self {
        Self {
            least: 2 * PLY / 5,
            most: 18 * PLY / 5,
            half_gap: 13,
            tolls: [3 * PLY, PLY / 3],
            shares: 4,
        }
    }

    fn of(self, gap: Value) -> Cost {
        self.least * gap.signum() + self.most * gap / (gap + self.half_gap)
    }

    /// The step along `edge`, where the best move has the value `best`.
    fn step(self, edge: &Edge, trend: Trend, best: Value, toll: Cost) -> Step {
        let gap = (best - edge.value()).max(0);
        Step {
            edge: *edge,
            trend,
            cost: add(edge.cost(trend), toll + self.of(gap)),
            gap,
        }
    }

    /// The edge that is the cheapest to raise above `best`, unless all are proven not to rise.
    fn challenger(self, edges: &[Edge], best: Value) -> Option<&Edge> {
        let (mut found, mut least) = (None, PROVEN);
        for edge in edges {
            // Most edges are too dear even before their penalty, which takes a division.
            if edge.cost(Trend::Up) < least {
                let cost = add(edge.cost(Trend::Up), self.of((best - edge.value()).max(0)));
                if cost < least {
                    (found, least) = (Some(edge), cost);
                }
            }
        }
        found
    }

    /// The first step to the cheapest leaf that could move the value of an edge to `node`.
    pub(super) fn cheapest_step(self, node: &Node, trend: Trend) -> Step {
        self.step_beside(best_of(node), node, trend)
    }

    /// Any move that turns out better lowers that value, but to raise it the best move has to fail.
    #[inline(always)]
    fn step_beside(self, best: &Edge, node: &Node, trend: Trend) -> Step {
        let edge = match trend {
            Trend::Up => best,
            Trend::Down => self.challenger(&node.edges, best.value()).unwrap_or(best),
        };
        self.step(edge, trend.reversed(), best.value(), toll(node))
    }

    /// The first step to the cheapest leaf that could change one of the best `lines`. It leaves the
    /// root's edges in `moves`, the best first.
    pub(super) fn first_step(self, root: &Node, lines: usize, moves: &mut Vec<Edge>) -> Step {
        moves.clear();
        moves.extend(&root.edges);
        moves.sort_by_key(|edge| Reverse(Steering::Costs.merit(edge)));
        let (shown, others) = moves.split_at(lines.clamp(1, moves.len()));
        let bar = shown[shown.len() - 1].value();
        let both_ways = |edge| {
            [Trend::Down, Trend::Up].map(|it| self.step(edge, it, bar, self.tolls[it as usize]))
        };
        let challenge = self
            .challenger(others, bar)
            .map(|edge| self.step(edge, Trend::Up, bar, PLY));
        let steps = shown.iter().flat_map(both_ways).chain(challenge);
        steps.min_by_key(|step| step.cost).expect("there is a move")
    }

    /// Gives the moves of a new node what the tests of the `leaf` in its place have shown. From their
    /// first values they would have to find all that again, at several times the cost.
    pub(super) fn hand_down(self, leaf: &Edge, node: &mut Node, hash_move: Option<usize>) {
        let [up, down] = leaf.costs;
        if !(1..=DEEPEST_HEIRLOOM).contains(&up.max(down)) || value::is_decisive(leaf.value()) {
            return;
        }
        let (best, toll) = (-leaf.value(), toll(node));
        let heir = hash_move.unwrap_or(best_of(node).place.into());
        // A leaf's costs are whole plies.
        let plies = |cost: Cost| (cost.max(0) + PLY - 1) / PLY * PLY;
        for edge in node.edges.iter_mut().filter(|it| !it.is_final) {
            if usize::from(edge.place) == heir {
                (edge.value, edge.work) = (best as i16, leaf.work / 2);
                edge.costs[Trend::Down as usize] = plies(up - toll);
            }
            edge.value = edge.value.min(best as i16);
            edge.costs[Trend::Up as usize] = plies(down - toll - self.of(best - edge.value()));
        }
    }

    /// Brings a node's summary up to date, and gives it.
    pub(super) fn summarise(self, node: &mut Node) -> Summary {
        let best = best_of(node);
        let cost = |trend| self.step_beside(best, node, trend).cost;
        node.summary = (
            value::rebase(-best.value(), -1) as i16,
            [cost(Trend::Up), cost(Trend::Down)],
        );
        node.summary
    }
}

/// An only move costs no depth.
fn toll(node: &Node) -> Cost {
    PLY * Cost::from(node.edges.len() > 1)
}

/// Of equal values, the better tested leads.
fn best_of(node: &Node) -> &Edge {
    let merit =
        |edge: &Edge| i64::from(edge.value) << 32 | i64::from(edge.costs[Trend::Down as usize]);
    let better = |best, edge| {
        if merit(edge) > merit(best) {
            edge
        } else {
            best
        }
    };
    node.edges.iter().fold(&node.edges[0], better)
}
