//! Two forests without a common edge, as large as they can be, by Edmonds's matroid partition.

use std::collections::VecDeque;

/// Vertices in groups.
#[derive(Clone)]
pub(super) struct Partition {
    parents: Vec<u32>,
    count: usize,
}

impl Partition {
    pub(super) fn new(count: usize) -> Self {
        let parents = (0..count as u32).collect();
        Self { parents, count }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let parent = self.parents[vertex as usize];
            self.parents[vertex as usize] = self.parents[parent as usize];
            vertex = parent;
        }
        vertex
    }

    /// Whether they were apart.
    pub(super) fn join(&mut self, ends: [u32; 2]) -> bool {
        let [from, to] = ends.map(|end| self.root(end));
        self.parents[from as usize] = to;
        self.count -= usize::from(from != to);
        from != to
    }
}

#[derive(Clone)]
pub(super) struct Forests {
    vertices: usize,
    edges: Vec<[u32; 2]>,
    /// By edge: the forest that has it.
    homes: Vec<Option<usize>>,
    /// Those that are in neither, but have not been removed.
    spare: Vec<usize>,
}

/// A vertex in a forest whose trees hang from roots.
#[derive(Clone, Copy, Default)]
struct Hook {
    root: u32,
    depth: u32,
    parent: u32,
    edge: usize,
}

impl Forests {
    /// With the edges that fit without an exchange. [`grow`](Self::grow) places the rest.
    pub(super) fn new(vertices: usize, edges: Vec<[u32; 2]>) -> Self {
        let mut groups = [(); 2].map(|()| Partition::new(vertices));
        let home = |&ends| groups.iter_mut().position(|forest| forest.join(ends));
        let homes = Vec::from_iter(edges.iter().map(home));
        let spare = (0..edges.len())
            .filter(|&edge| homes[edge].is_none())
            .collect();
        Self {
            vertices,
            edges,
            homes,
            spare,
        }
    }

    /// The edges in both forests together.
    pub(super) fn size(&self) -> usize {
        self.homes.iter().flatten().count()
    }

    /// Places one spare edge if any can be. Otherwise gives the edges that they span.
    pub(super) fn grow(&mut self) -> Result<(), Vec<usize>> {
        let placed = self.place_one_of(&self.spare.clone())?;
        self.spare.retain(|&edge| edge != placed);
        Ok(())
    }

    /// Places a new edge, or else gives the edges that span it in both forests.
    pub(super) fn add(&mut self, ends: [u32; 2]) -> Result<(), Vec<usize>> {
        self.edges.push(ends);
        self.homes.push(None);
        let new = self.edges.len() - 1;
        self.place_one_of(&[new])
            .map(|_| ())
            .inspect_err(|_| self.spare.push(new))
    }

    pub(super) fn remove(&mut self, edge: usize) {
        self.spare.retain(|&other| other != edge);
        if self.homes[edge].take().is_some() {
            // A spare edge may take its place.
            let _ = self.grow();
        }
    }

    /// Looks for the shortest chain of exchanges that makes room, and makes them.
    fn place_one_of(&mut self, sources: &[usize]) -> Result<usize, Vec<usize>> {
        let hooks = [0, 1].map(|forest| self.hooks(forest));
        // By edge: the one that would take its place. A source has itself.
        let mut ousted_by = vec![None; self.edges.len()];
        sources
            .iter()
            .for_each(|&edge| ousted_by[edge] = Some(edge));
        let mut queue = VecDeque::from_iter(sources.iter().copied());
        while let Some(edge) = queue.pop_front() {
            for forest in (0..2).filter(|&forest| self.homes[edge] != Some(forest)) {
                let hooks = &hooks[forest];
                let [mut low, mut high] = self.edges[edge].map(|end| end as usize);
                if hooks[low].root != hooks[high].root {
                    return Ok(self.exchange(edge, forest, &ousted_by));
                }
                while low != high {
                    if hooks[low].depth < hooks[high].depth {
                        (low, high) = (high, low);
                    }
                    if ousted_by[hooks[low].edge].is_none() {
                        ousted_by[hooks[low].edge] = Some(edge);
                        queue.push_back(hooks[low].edge);
                    }
                    low = hooks[low].parent as usize;
                }
            }
        }
        Err((0..self.edges.len())
            .filter(|&edge| ousted_by[edge].is_some())
            .collect())
    }

    /// Moves an edge into a forest, and each one before it in the chain into the gap. Gives the last.
    fn exchange(
        &mut self,
        mut edge: usize,
        mut forest: usize,
        ousted_by: &[Option<usize>],
    ) -> usize {
        while let (Some(left), Some(next)) = (self.homes[edge].replace(forest), ousted_by[edge]) {
            (edge, forest) = (next, left);
        }
        edge
    }

    fn hooks(&self, forest: usize) -> Vec<Hook> {
        // Each vertex's edges as a linked list of their ends, two to an edge.
        let (mut firsts, mut nexts) = (vec![None; self.vertices], vec![None; 2 * self.edges.len()]);
        for edge in (0..self.edges.len()).filter(|&edge| self.homes[edge] == Some(forest)) {
            for (end, &vertex) in (2 * edge..).zip(&self.edges[edge]) {
                nexts[end] = firsts[vertex as usize].replace(end);
            }
        }
        let (mut hooks, mut pending) = (vec![Hook::default(); self.vertices], Vec::new());
        for root in 0..self.vertices as u32 {
            if hooks[root as usize].depth == 0 {
                hooks[root as usize] = Hook {
                    root,
                    depth: 1,
                    ..Hook::default()
                };
                pending.push(root);
            }
            while let Some(parent) = pending.pop() {
                let depth = hooks[parent as usize].depth + 1;
                for end in std::iter::successors(firsts[parent as usize], |&end| nexts[end]) {
                    let (edge, child) = (end / 2, self.edges[end / 2][1 - end % 2]);
                    if hooks[child as usize].depth == 0 {
                        hooks[child as usize] = Hook {
                            root,
                            depth,
                            parent,
                            edge,
                        };
                        pending.push(child);
                    }
                }
            }
        }
        hooks
    }
}
