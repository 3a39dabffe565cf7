//! The graph as a tree, for traces.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::graph::Graph;
use crate::search::tree::{EXCLUDED, Leaf, NodeId, ROOT, Tree};
use crate::search::value::{self, Value};

impl Graph {
    /// The nodes behind the latest root, in the order of their making. One that several moves lead
    /// to is branched after only one of them.
    pub(crate) fn unfold(&self) -> Option<Tree> {
        let shown = |value: i16, ply: usize| {
            value::rebase(self.steering.score(value.into()).value(), -(ply as Value))
        };
        let (root, mut tree) = (self.get(self.root)?, Tree::default());
        tree.plant(shown(root.estimate, 0), 0);
        tree.set_value(ROOT, -self.lines(self.root, 1)[0].score.value());
        let mut seen = HashSet::from([self.root]);
        let mut pending = BinaryHeap::from([Reverse((0, ROOT, self.root))]);
        while let Some(Reverse((_, id, key))) = pending.pop() {
            let (edges, first, ply) = (&self.get(key)?.edges, tree.len(), tree[id].ply());
            let places = edges.iter().map(|it| usize::from(it.place) + 1).max()?;
            let mut leaves = vec![Leaf::ending(EXCLUDED); places];
            for edge in edges {
                leaves[usize::from(edge.place)] = Leaf {
                    value: shown(edge.estimate, ply),
                    is_final: edge.is_final,
                };
            }
            tree.branch(id, &leaves);
            for edge in edges {
                let id = first + NodeId::from(edge.place);
                tree.set_value(id, shown(edge.value, ply));
                let child = self.child(edge).filter(|_| seen.insert(edge.key));
                pending.extend(child.map(|node| Reverse((node.birth, id, edge.key))));
            }
        }
        Some(tree)
    }
}
