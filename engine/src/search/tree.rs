//! The tree that Chernov's methods grow, and that traces show.

use std::ops::Range;

use super::limits::MAX_MOVES;
use super::meter::Meter;
use super::report::{Line, Report, Score};
use super::value::{self, INFINITY, Value};
use crate::game::MoveId;

pub(crate) type NodeId = u32;

pub(crate) const ROOT: NodeId = 0;

/// The value of a root move that the caller has ruled out, or that there was no time for.
pub(crate) const EXCLUDED: Value = -INFINITY;

/// In [`Node::first`], for a node that is never to be branched.
const FINAL: NodeId = NodeId::MAX;

/// A new node. Its value is for the side that moved to it, as all values in the tree are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub(crate) value: Value,
    /// Whether the game ends here.
    pub(crate) is_final: bool,
}

impl Leaf {
    pub(crate) fn ending(value: Value) -> Self {
        Self {
            value,
            is_final: true,
        }
    }

    pub(crate) fn open(value: Value) -> Self {
        Self {
            value,
            is_final: false,
        }
    }
}

/// A node as the searches hold it.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub(crate) parent: NodeId,
    /// The children are neighbours, in the order of the moves.
    first: NodeId,
    count: u16,
    ply: u16,
    estimate: i16,
    value: i16,
}

impl Node {
    pub(crate) fn value(&self) -> Value {
        self.value.into()
    }

    pub(crate) fn ply(&self) -> usize {
        self.ply.into()
    }

    pub(crate) fn is_final(&self) -> bool {
        self.first == FINAL
    }

    pub(crate) fn children(&self) -> Range<NodeId> {
        self.first..self.first + NodeId::from(self.count)
    }
}

/// The tree of a search, as `Engine::tree` gives it.
#[derive(Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    capacity: usize,
    deepest_ply: usize,
}

/// One node of a [`Tree`]. Its scores are for the side that moves at the root.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeNode {
    /// Nodes are numbered in the order of their making, from 0 for the root.
    pub number: usize,
    /// The number of its parent and the move from there, unless it is the root.
    pub parent: Option<(usize, MoveId)>,
    /// The moves from the root.
    pub ply: usize,
    /// Its score when it was made.
    pub estimate: Score,
    /// Its score by backward induction.
    pub value: Score,
    /// Whether the game ends here.
    pub is_final: bool,
}

impl Tree {
    /// Every node, depth first, so that a game can follow by playing and taking back.
    pub fn walk(&self) -> impl Iterator<Item = TreeNode> {
        let mut pending = vec![ROOT];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            let node = &self[id];
            let is_wanted = |&child: &NodeId| self[child].value() != EXCLUDED;
            pending.extend(node.children().rev().filter(is_wanted));
            let sign = if node.ply % 2 == 1 { 1 } else { -1 };
            Some(TreeNode {
                number: id as usize,
                parent: (id != ROOT).then(|| (node.parent as usize, MoveId(self.place(id)))),
                ply: node.ply(),
                estimate: value::to_score(sign * Value::from(node.estimate)),
                value: value::to_score(sign * node.value()),
                is_final: node.is_final(),
            })
        })
    }

    /// Starts again with only a root, which the mover there values at `estimate`.
    pub(crate) fn plant(&mut self, estimate: Value, capacity: usize) {
        self.capacity = capacity.min(FINAL as usize - MAX_MOVES);
        self.deepest_ply = 0;
        reserve(&mut self.nodes, self.capacity);
        self.push(ROOT, 0, Leaf::open(-estimate));
    }

    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
    }

    pub(crate) fn len(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    /// In thousandths.
    pub(crate) fn fullness(&self) -> u32 {
        (1_000 * self.nodes.len() as u64 / self.capacity.max(1) as u64).min(1_000) as u32
    }

    pub(crate) fn has_room_for(&self, children: usize) -> bool {
        self.nodes.len() + children <= self.capacity
    }

    pub(crate) fn branch(&mut self, id: NodeId, children: &[Leaf]) {
        let first = self.len();
        let node = &mut self.nodes[id as usize];
        (node.first, node.count) = (first, children.len() as u16);
        let ply = node.ply + 1;
        self.deepest_ply = self.deepest_ply.max(ply.into());
        children.iter().for_each(|&leaf| self.push(id, ply, leaf));
    }

    fn push(&mut self, parent: NodeId, ply: u16, leaf: Leaf) {
        self.nodes.push(Node {
            parent,
            first: if leaf.is_final { FINAL } else { ROOT },
            count: 0,
            ply,
            estimate: leaf.value as i16,
            value: leaf.value as i16,
        });
    }

    /// Says whether that changed it.
    pub(crate) fn set_value(&mut self, id: NodeId, value: Value) -> bool {
        std::mem::replace(&mut self.nodes[id as usize].value, value as i16) != value as i16
    }

    /// The place of the move that leads to a node.
    pub(crate) fn place(&self, id: NodeId) -> usize {
        (id - self[self[id].parent].first) as usize
    }

    /// The line that starts with a move at the root and follows the backed-up values.
    pub(crate) fn line(&self, first: NodeId) -> Line {
        let next = |&id: &NodeId| {
            let mut children = self[id].children();
            children.find(|&child| self[child].value() == -self[id].value())
        };
        let nodes = std::iter::successors(Some(first), next);
        Line {
            score: value::to_score(self[first].value()),
            moves: nodes.map(|id| MoveId(self.place(id))).collect(),
        }
    }

    pub(crate) fn report(
        &self,
        meter: &Meter<'_>,
        depth: u32,
        nodes: u64,
        lines: Vec<Line>,
    ) -> Report {
        Report {
            depth,
            selective_depth: (self.deepest_ply as u32).max(depth),
            nodes,
            elapsed: meter.control.elapsed(),
            hash_full: self.fullness(),
            lines,
            ..Report::default()
        }
    }

    /// The lines of the `count` root moves with the highest `merit`. Of equals, the first leads.
    pub(crate) fn lines(&self, count: usize, merit: &dyn Fn(NodeId) -> [i32; 2]) -> Vec<Line> {
        let mut moves: Vec<NodeId> = self[ROOT].children().collect();
        moves.retain(|&id| self[id].value() != EXCLUDED);
        moves.sort_by_key(|&id| std::cmp::Reverse(merit(id)));
        let best = moves.into_iter().take(count.max(1));
        best.map(|id| self.line(id)).collect()
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

/// Empties `items` and reserves addresses for them all, so that growth never stops to copy.
/// Memory is taken only as it is filled.
pub(crate) fn reserve<T>(items: &mut Vec<T>, capacity: usize) {
    items.clear();
    // If the system refuses so much at once, the vector grows step by step.
    let _ = items.try_reserve_exact(capacity);
}
