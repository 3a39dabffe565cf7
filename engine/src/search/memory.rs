//! The memory of the searches that grow a tree or a graph.

use std::any::Any;

use once_cell::sync::OnceCell;

use super::bestfirst::{Graph, Steering};
use super::tree::Tree;

/// It is kept for the next search, since giving it back to the system can take longer than a move may.
#[derive(Debug, Default)]
pub(crate) struct TreeMemory {
    /// The most that a search may fill.
    pub(crate) bytes: usize,
    tree: Tree,
    /// What the method keeps beside the tree.
    notes: Option<Box<dyn Any + Send + Sync>>,
    /// Best-first search goes on from this.
    pub(crate) graph: Graph,
    /// If the latest search grew the graph: its tree, once that is asked for.
    unfolded: Option<OnceCell<Option<Tree>>>,
}

impl TreeMemory {
    pub(crate) fn of(bytes: usize) -> Self {
        Self {
            bytes,
            ..Self::default()
        }
    }

    pub(crate) fn parts<N: Any + Default + Send + Sync>(&mut self) -> (&mut Tree, &mut N) {
        let kept = self.notes.take().filter(|notes| notes.is::<N>());
        let notes = self
            .notes
            .insert(kept.unwrap_or_else(|| Box::<N>::default()));
        let notes = notes.downcast_mut().expect("its type was just checked");
        (&mut self.tree, notes)
    }

    /// The graph, which has to leave `spared` bytes to the game.
    pub(crate) fn graph_for(&mut self, steering: Steering, spared: usize) -> &mut Graph {
        self.unfolded = Some(OnceCell::new());
        self.graph.begin(steering, self.bytes - spared);
        &mut self.graph
    }

    /// The tree of the latest search, if that grew one.
    pub(crate) fn tree(&self) -> Option<&Tree> {
        match &self.unfolded {
            Some(tree) => tree.get_or_init(|| self.graph.unfold()).as_ref(),
            None => Some(&self.tree).filter(|tree| tree.len() > 0),
        }
    }

    pub(crate) fn forget_tree(&mut self) {
        self.tree.clear();
        self.unfolded = None;
    }
}
