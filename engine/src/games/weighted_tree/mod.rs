//! Chernov's model game: the players walk down a tree, and each arc pays the one who takes it.

mod listed;
mod notation;
mod random;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::cpu::Cpu;
use crate::base::error::SpecError;
use crate::base::parameters::Parameters;
use crate::game::{Evaluate, Game, Play, Seat, Tactics, Verdict};
use crate::games::{Playable, Resources, TableSource};
use crate::search::chernov::Weighting;
use crate::search::value::MAX_EVAL;
use crate::search::{self, Algorithm, Job, Report};
use crate::solve::{Solution, Solvable, Task};
use listed::ListedTree;
use random::RandomTree;

/// The most arcs from the root to a leaf.
const MAX_DEPTH: u32 = 100;
/// The most arcs from one node.
const MAX_BRANCHING: u32 = 1_000;

/// The game `tree`: a tree with a weight on each arc, from a file or from a seed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WeightedTree(Source);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Source {
    Random(RandomTree),
    Listed(Arc<ListedTree>),
}

/// A node's number within its source. The root is 0.
type NodeNumber = u128;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    node: NodeNumber,
    /// What the mover has been paid so far, less what it has paid.
    balance: i32,
    ply: u32,
}

impl WeightedTree {
    pub(crate) const NAME: &str = "tree";
    pub(crate) const SUMMARY: &str = "Two players take turns to walk down a tree, and each arc's \
        weight is paid to the mover by the opponent. Whoever is ahead at a leaf wins. Parameters: \
        branching=3 (or a range, 1-5), depth=10, low=0, high=100 and seed=1 for a random tree \
        with uniform weights; or file=F, with a line 'PARENT CHILD WEIGHT' for each arc.";

    pub(crate) fn new(parameters: &mut Parameters<'_>) -> Result<Self, SpecError> {
        Ok(Self(match parameters.file()? {
            Some(file) => Source::Listed(Arc::new(ListedTree::read(&file)?)),
            None => Source::Random(RandomTree::new(parameters)?),
        }))
    }

    /// The file that it was read from, if any.
    pub(crate) fn path(&self) -> Option<&str> {
        match &self.0 {
            Source::Random(_) => None,
            Source::Listed(tree) => Some(&tree.path),
        }
    }

    /// The arcs on the longest path.
    pub fn depth(&self) -> u32 {
        match &self.0 {
            Source::Random(tree) => tree.depth,
            Source::Listed(tree) => tree.depth,
        }
    }

    /// The range that the weights lie in.
    pub fn weights(&self) -> RangeInclusive<i32> {
        match &self.0 {
            Source::Random(tree) => tree.weights.clone(),
            Source::Listed(tree) => tree.weights.clone(),
        }
    }

    /// The tree of the same shape whose seed is `offset` higher. A tree from a file stays as it is.
    pub fn reseeded(&self, offset: u64) -> Self {
        let mut tree = self.clone();
        if let Source::Random(random) = &mut tree.0 {
            random.seed = random.seed.wrapping_add(offset);
        }
        tree
    }

    fn arcs_from(&self, position: &Position) -> u32 {
        match &self.0 {
            Source::Random(tree) => tree.arcs_from(position.node, position.ply),
            Source::Listed(tree) => tree.arcs_from(position.node),
        }
    }

    fn mean_branching(&self) -> f64 {
        match &self.0 {
            Source::Random(tree) => tree.mean_branching(),
            Source::Listed(tree) => tree.mean_branching(),
        }
    }
}

/// Its spec.
impl fmt::Display for WeightedTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Random(tree) => write!(f, "{}:{tree}", Self::NAME),
            Source::Listed(tree) => write!(f, "{}:file={}", Self::NAME, tree.path),
        }
    }
}

impl Game for WeightedTree {
    type Position = Position;
    /// The arc's place among those of its node.
    type Move = u32;

    fn initial(&self) -> Position {
        Position {
            node: 0,
            balance: 0,
            ply: 0,
        }
    }

    fn mover(&self, position: &Position) -> Seat {
        position.ply as Seat % 2
    }

    fn moves(&self, position: &Position, out: &mut Vec<u32>) {
        out.extend(0..self.arcs_from(position));
    }

    fn count_moves(&self, positions: &[Position], _: &mut Vec<u32>) -> u64 {
        positions
            .iter()
            .map(|it| u64::from(self.arcs_from(it)))
            .sum()
    }

    fn play(&self, position: &Position, place: u32) -> Position {
        let (node, weight) = match &self.0 {
            Source::Random(tree) => tree.follow(position.node, place),
            Source::Listed(tree) => tree.follow(position.node, place),
        };
        Position {
            node,
            balance: -(position.balance + weight),
            ply: position.ply + 1,
        }
    }

    fn key(&self, position: &Position) -> u64 {
        random::scramble(position.node, 0)
    }

    fn verdict(&self, position: &Position) -> Verdict {
        Verdict::Payoff(position.balance)
    }
}

/// No arc is forcing.
impl Tactics for WeightedTree {
    const MOST_PLIES_OF_DOUBT: u8 = 8;

    fn arc_weights(&self) -> RangeInclusive<i32> {
        self.weights()
    }

    fn is_forced(&self, _: &Position) -> bool {
        false
    }

    fn can_move(&self, position: &Position) -> bool {
        self.arcs_from(position) > 0
    }

    fn move_slot(&self, _: &Position, _: u32) -> usize {
        0
    }
}

impl Solvable for WeightedTree {
    const HAS_PAYOFFS: bool = true;
}

/// The path sum, and for a mover who has one move more to make than the opponent, a tempo.
#[derive(Clone)]
pub(crate) struct PathSum {
    depth: u32,
    tempo: i32,
}

impl Evaluate<WeightedTree> for PathSum {
    fn evaluate(&mut self, _: impl Cpu, position: &Position) -> i32 {
        let moves_last = (self.depth - position.ply) % 2 == 1;
        (position.balance + self.tempo * i32::from(moves_last)).clamp(-MAX_EVAL, MAX_EVAL)
    }

    fn is_learned(&self) -> bool {
        false
    }
}

impl Playable for WeightedTree {
    fn search(play: &Play<Self>, job: Job<'_>, _: Resources<'_>) -> Report {
        let weighting = Weighting::new(play.game.weights(), &job.settings.chernov);
        let evaluator = PathSum {
            depth: play.game.depth(),
            tempo: match job.settings.algorithm {
                Algorithm::Method1 | Algorithm::Method2 | Algorithm::Fast => 0,
                _ => weighting.nu(play.game.mean_branching()).round() as i32,
            },
        };
        search::run(play, evaluator, None, job)
    }

    fn solve(play: &Play<Self>, task: &Task<'_>, _: Option<&dyn TableSource>) -> Option<Solution> {
        Some(task.run(play))
    }
}
