//! Proof-number search, on a graph in which transpositions and symmetric positions are one node.
//!
//! It stays in a subtree until that is clearly no longer the most promising, as df-pn does.

use std::ops::Range;

use foldhash::HashMap;

use super::{Answer, Attempt, Effort, Puzzle};

const METHOD: &str = "proof-number search";
const INFINITE: u32 = u32::MAX;

struct Node<P> {
    position: P,
    /// About the leaves that it takes to show that the mover succeeds, and that it fails.
    to_prove: u32,
    to_refute: u32,
    /// In [`Graph::arcs`]. Empty until it is expanded.
    arcs: Range<u32>,
}

struct Graph<'a, P: Puzzle> {
    puzzle: &'a P,
    effort: &'a Effort<'a>,
    /// What a position holds on the heap.
    position_bytes: usize,
    nodes: Vec<Node<P::Position>>,
    arcs: Vec<(P::Move, u32)>,
    by_key: HashMap<u64, u32>,
}

pub(crate) fn proof_number<P: Puzzle>(
    puzzle: &P,
    position: &P::Position,
    position_bytes: usize,
    effort: &Effort<'_>,
) -> Attempt<Answer<P::Move>> {
    if let Some(answer) = puzzle.examine(position, &mut Vec::new()) {
        return Ok(answer);
    }
    let mut graph = Graph {
        puzzle,
        effort,
        position_bytes,
        nodes: Vec::new(),
        arcs: Vec::new(),
        by_key: HashMap::default(),
    };
    let root = graph.node(position.clone(), 0, &mut Vec::new())?;
    graph.work(root, INFINITE, INFINITE, 0)?;
    let refuted = |&&(_, child): &&(_, u32)| graph.nodes[child as usize].to_refute == 0;
    Ok(match graph.arcs_of(root).iter().find(refuted) {
        Some(&(mv, _)) => Answer::success(Some(mv), METHOD),
        None => Answer::failure(METHOD),
    })
}

impl<P: Puzzle> Graph<'_, P> {
    fn arcs_of(&self, node: u32) -> &[(P::Move, u32)] {
        let Range { start, end } = self.nodes[node as usize].arcs;
        &self.arcs[start as usize..end as usize]
    }

    /// The node of a position, which was reached by the move of that `rank` among its siblings.
    fn node(
        &mut self,
        position: P::Position,
        rank: u32,
        scratch: &mut Vec<P::Move>,
    ) -> Attempt<u32> {
        self.effort.spend(self.puzzle.cost())?;
        let key = self.puzzle.key(&position);
        if let Some(&known) = self.by_key.get(&key) {
            return Ok(known);
        }
        scratch.clear();
        let (to_prove, to_refute, is_kept) = match self.puzzle.examine(&position, scratch) {
            Some(answer) if answer.succeeds => (0, INFINITE, false),
            Some(_) => (INFINITE, 0, false),
            None => (
                1,
                self.puzzle.resistance(&position, scratch.len()).max(1) + rank,
                true,
            ),
        };
        // Most positions need no search, and one node stands for all those with the same answer.
        let key = if is_kept { key } else { to_prove.into() };
        let number = *self.by_key.entry(key).or_insert(self.nodes.len() as u32);
        if number as usize == self.nodes.len() {
            self.nodes.push(Node {
                position,
                to_prove,
                to_refute,
                arcs: 0..0,
            });
        }
        Ok(number)
    }

    fn expand(&mut self, node: usize) -> Attempt<()> {
        // The map has up to twice the slots that it needs, and is copied when it grows.
        let per_node = size_of::<Node<P::Position>>() + self.position_bytes + 48;
        self.effort
            .hold(self.nodes.len() * per_node + size_of_val(&self.arcs[..]))?;
        let (mut moves, mut scratch, first) = (Vec::new(), Vec::new(), self.arcs.len());
        let position = self.nodes[node].position.clone();
        self.puzzle.examine(&position, &mut moves);
        for (rank, mv) in (0..).zip(moves) {
            let child = self.node(self.puzzle.play(&position, mv), rank, &mut scratch)?;
            if self.arcs[first..].iter().all(|&(_, other)| other != child) {
                self.arcs.push((mv, child));
            }
            if self.nodes[child as usize].to_refute == 0 {
                break;
            }
        }
        self.nodes[node].arcs = first as u32..self.arcs.len() as u32;
        Ok(())
    }

    /// Works on an open node until one of its numbers reaches its bound.
    fn work(
        &mut self,
        node: u32,
        prove_bound: u32,
        refute_bound: u32,
        depth: usize,
    ) -> Attempt<()> {
        self.effort.descend(depth)?;
        if self.arcs_of(node).is_empty() {
            self.expand(node as usize)?;
        }
        loop {
            let (mut best, mut least, mut second, mut sum) = (0, INFINITE, INFINITE, 0_u32);
            for &(_, number) in self.arcs_of(node) {
                let child = &self.nodes[number as usize];
                sum = sum.saturating_add(child.to_prove).min(INFINITE - 1);
                second = second.min(least.max(child.to_refute));
                if child.to_refute < least {
                    (best, least) = (number, child.to_refute);
                }
            }
            let to_refute = if least == 0 { INFINITE } else { sum };
            let here = &mut self.nodes[node as usize];
            (here.to_prove, here.to_refute) = (least, to_refute);
            if least >= prove_bound || to_refute >= refute_bound {
                return Ok(());
            }
            let child_prove_bound = refute_bound - (sum - self.nodes[best as usize].to_prove);
            let child_refute_bound = prove_bound.min(second.saturating_add(second / 4 + 1));
            self.work(best, child_prove_bound, child_refute_bound, depth + 1)?;
        }
    }
}
