//! The positions that best-first search has branched, by key.
//!
//! An edge holds a summary of all that lies behind it. So any node can be dropped at any time: the
//! edges that led to it become leaves again, and keep what was learnt.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use crate::game::MoveId;
use crate::search::mcts::score_of_odds;
use crate::search::value::{MAX_EVAL, Value, is_decisive, to_score};
use crate::search::{Limits, Line, Score};

/// The longest line of nodes. With a leaf's search it stays within alpha-beta's longest line.
pub(super) const MAX_TREE_PLY: usize = 120;

/// What a node takes beside its edges: its entry in a half-full map, and the allocator's header.
const NODE_BYTES: usize = 2 * size_of::<(u64, Node)>() + 16;

/// The node to recycle is the stalest of so many.
const CANDIDATES: usize = 12;

pub(super) type Cost = i32;

/// The cost of moving a value that is proven not to move.
pub(super) const PROVEN: Cost = Cost::MAX / 2;

/// How the leaves of a graph are picked, which gives its numbers their meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Steering {
    #[default]
    Costs,
    Priors,
}

/// A move. Its values are for the side that makes it, and count distances from the node that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edge {
    /// That of the node which it leads to, or would.
    pub(super) key: u64,
    /// By trend: the least cost from here of a leaf that could move the value that way.
    pub(super) costs: [Cost; 2],
    /// By costs, the nodes of the leaf's latest search. By priors, the walks along it.
    pub(super) work: u32,
    pub(crate) place: u16,
    /// The chance that it is the best move, in 65,535ths.
    pub(crate) prior: u16,
    pub(super) value: i16,
    /// Its first value.
    pub(super) estimate: i16,
    /// The threads that are at work behind it.
    pub(super) busy: u16,
    /// Whether the game ends here.
    pub(super) is_final: bool,
}

impl Edge {
    pub(crate) fn new(place: usize, key: u64, value: Value) -> Self {
        Self {
            key,
            place: place as u16,
            value: value as i16,
            estimate: value as i16,
            ..Self::default()
        }
    }

    pub(crate) fn prove(&mut self, value: Value) {
        (self.value, self.costs) = (value as i16, [PROVEN; 2]);
    }

    /// Notes that the game ends here, with this value.
    pub(crate) fn end(&mut self, value: Value) {
        self.prove(value);
        (self.estimate, self.is_final) = (self.value, true);
    }

    pub(super) fn value(&self) -> Value {
        self.value.into()
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.costs == [PROVEN; 2]
    }
}

/// By costs: the value and the costs of any edge to a node.
pub(super) type Summary = (i16, [Cost; 2]);

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub(super) summary: Summary,
    /// There is at least one.
    pub(super) edges: Box<[Edge]>,
    /// The evaluation for the side to move, and how far off it is likely to be.
    pub(super) estimate: i16,
    pub(super) spread: i16,
    /// Whether no move that is left out could be better than all the edges.
    pub(super) is_whole: bool,
    /// The times that it was scrutinised for a proof.
    pub(super) scrutinies: u8,
    /// The graph's clock when it was made, and when a walk last came by.
    pub(super) birth: u64,
    pub(super) stamp: u64,
}

impl Node {
    pub(super) fn bytes(edges: usize) -> usize {
        NODE_BYTES + edges * size_of::<Edge>()
    }

    pub(super) fn edge_mut(&mut self, place: usize) -> Option<&mut Edge> {
        (self.edges.iter_mut()).find(|edge| usize::from(edge.place) == place)
    }
}

/// The way from the root to a leaf: each node's key, and the place of the move from there.
#[derive(Default)]
pub(super) struct Path {
    pub(super) keys: Vec<u64>,
    pub(super) places: Vec<usize>,
}

impl Path {
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.places.clear();
    }

    pub(super) fn push(&mut self, key: u64, edge: &Edge) {
        self.keys.push(key);
        self.places.push(edge.place.into());
    }

    /// From the leaf up.
    pub(super) fn steps(&self) -> impl Iterator<Item = (u64, usize)> {
        (self.keys.iter().copied().zip(self.places.iter().copied())).rev()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// A hash map would pause to grow. Keys are random, so neighbours here are a fair sample.
    nodes: BTreeMap<u64, Node>,
    bytes: usize,
    capacity: usize,
    /// The key at which the look for a node to recycle goes on.
    hand: u64,
    /// It counts the walks.
    pub(super) clock: u64,
    /// That of the latest search, which is never recycled.
    pub(super) root: u64,
    pub(crate) steering: Steering,
    /// The nodes of all searches of that root in a row.
    pub(crate) effort: u64,
    /// What a game keeps for its leaves, and forgets with the graph.
    pub(crate) aids: Option<Box<dyn Any + Send + Sync>>,
}

impl Graph {
    /// Gets ready for a search within `capacity` bytes.
    pub(crate) fn begin(&mut self, steering: Steering, capacity: usize) {
        if self.steering != steering {
            (self.nodes, self.bytes) = Default::default();
        }
        (self.steering, self.capacity) = (steering, capacity);
    }

    /// A root with only some of its moves has a key of its own, since its value holds nowhere else.
    pub(super) fn set_root(&mut self, key: u64, limits: &Limits) {
        let places = limits.root_moves.iter().map(|id| id.0 as u64 + 1);
        let root = places.fold(key, |key, it| {
            (key ^ it).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        if std::mem::replace(&mut self.root, root) != root {
            self.effort = 0;
        }
        self.touch(self.root);
    }

    pub(super) fn get(&self, key: u64) -> Option<&Node> {
        self.nodes.get(&key)
    }

    /// The same, for a walk that comes by.
    pub(super) fn touch(&mut self, key: u64) -> Option<&mut Node> {
        let node = self.nodes.get_mut(&key)?;
        node.stamp = self.clock;
        Some(node)
    }

    pub(super) fn root(&self) -> &Node {
        &self.nodes[&self.root]
    }

    /// The node behind an edge, unless that is a leaf.
    pub(super) fn child(&self, edge: &Edge) -> Option<&Node> {
        self.get(edge.key).filter(|_| !edge.is_final)
    }

    /// Puts a node in, in place of any with its key. Only a root may exceed the capacity.
    pub(super) fn insert(&mut self, key: u64, node: Node) {
        let birth = self.remove(key).map_or(self.clock, |old| old.birth);
        let (bytes, stamp) = (Node::bytes(node.edges.len()), self.clock);
        if self.make_room(bytes, u64::MAX) || key == self.root {
            self.bytes += bytes;
            self.nodes.insert(
                key,
                Node {
                    birth,
                    stamp,
                    ..node
                },
            );
        }
    }

    pub(super) fn remove(&mut self, key: u64) -> Option<Node> {
        let node = self.nodes.remove(&key)?;
        self.bytes -= Node::bytes(node.edges.len());
        Some(node)
    }

    /// Frees so many bytes, if nodes that no walk has needed `since` then are found to give them.
    pub(super) fn make_room(&mut self, bytes: usize, since: u64) -> bool {
        while self.bytes + bytes > self.capacity {
            let ahead = self.nodes.range((Excluded(self.hand), Unbounded));
            let candidates = ahead.chain(self.nodes.range(..=self.hand)).take(CANDIDATES);
            let stalest = candidates
                .inspect(|(key, _)| self.hand = **key)
                .filter(|(key, node)| node.stamp < since && **key != self.root)
                .min_by_key(|(_, node)| node.stamp);
            match stalest {
                Some((&key, _)) => self.remove(key),
                None => return false,
            };
        }
        true
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether no edge is still marked as worked on.
    #[cfg(test)]
    pub(crate) fn is_idle(&self) -> bool {
        (self.nodes.values()).all(|node| node.edges.iter().all(|edge| edge.busy == 0))
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// In thousandths.
    pub(super) fn fullness(&self) -> u32 {
        (1_000 * self.bytes as u64 / self.capacity.max(1) as u64).min(1_000) as u32
    }

    /// The best `count` lines from a node. Of equals, the first leads.
    pub(crate) fn lines(&self, key: u64, count: usize) -> Vec<Line> {
        let mut edges = Vec::from_iter(self.get(key).into_iter().flat_map(|it| &it.edges));
        edges.sort_by_key(|edge| Reverse(self.steering.merit(edge)));
        edges
            .into_iter()
            .take(count.max(1))
            .map(|it| self.line(it))
            .collect()
    }

    /// The line that starts with an edge, and goes on with the best ones.
    pub(super) fn line(&self, first: &Edge) -> Line {
        let next = |edge: &&Edge| {
            let best =
                (self.child(edge)?.edges.iter()).min_by_key(|it| Reverse(self.steering.merit(it)));
            best.filter(|it| self.steering == Steering::Costs || it.work > 0 || it.is_proven())
        };
        let edges = std::iter::successors(Some(first), next).take(MAX_TREE_PLY);
        Line {
            moves: edges.map(|edge| MoveId(edge.place.into())).collect(),
            score: self.steering.score(first.value()),
        }
    }
}

impl Steering {
    /// Higher for the move that is to be played.
    pub(super) fn merit(self, edge: &Edge) -> [i64; 3] {
        let (value, [_, to_lower]) = (i64::from(edge.value), edge.costs);
        match self {
            // Of equal values, the better tested leads.
            Self::Costs => [value, to_lower.into(), 0],
            // A mean of few walks is not to be trusted. Of lost moves, that which resisted longest leads.
            Self::Priors if edge.is_proven() => [value, edge.work.into(), 0],
            Self::Priors => [0, edge.work.into(), value],
        }
    }

    pub(super) fn score(self, value: Value) -> Score {
        match self {
            Self::Priors if !is_decisive(value) => Score::Eval(score_of_lead(value)),
            _ => to_score(value),
        }
    }
}

/// By priors, a value is the chance of a win less that of a loss, in so many parts.
pub(crate) const CERTAIN: Value = MAX_EVAL;

/// Such a value on the scale of Monte Carlo tree search.
fn score_of_lead(lead: Value) -> Value {
    score_of_odds(f64::from(CERTAIN + 1 + lead) / f64::from(CERTAIN + 1 - lead))
}
