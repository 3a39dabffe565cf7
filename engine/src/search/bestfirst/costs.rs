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

/// The extra cost of showing that a best move is better still. That changes no decision at once,
/// but it gives the move something to fall back on.
const ENCORE: Cost = 3 * PLY / 2;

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
    most: Cost,
    /// The gap that costs half of that.
    half_gap: Value,
}

impl Penalty {
    /// `spread` is the width of the range that the weights of arcs lie in.
    pub(crate) fn new(most_plies: u8, spread: f64) -> Self {
        Self {
            most: PLY * Cost::from(most_plies),
            half_gap: ((0.4 * spread) as Value).max(1),
        }
    }

    fn of(self, gap: Value) -> Cost {
        self.most * gap / (gap + self.half_gap)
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
        // An only move costs no depth.
        self.step(
            edge,
            trend.reversed(),
            best.value(),
            PLY * Cost::from(node.edges.len() > 1),
        )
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
            [(Trend::Down, PLY), (Trend::Up, PLY + ENCORE)]
                .map(|(trend, toll)| self.step(edge, trend, bar, toll))
        };
        let challenge = self
            .challenger(others, bar)
            .map(|edge| self.step(edge, Trend::Up, bar, PLY));
        let steps = shown.iter().flat_map(both_ways).chain(challenge);
        steps.min_by_key(|step| step.cost).expect("there is a move")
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
