//! Short searches at the leaves of the best-first tree.

use super::Team;
use super::node::Window;
use super::worker::{MAX_PLY, Worker};
use crate::cpu::{Baseline, Cpu, Modern};
use crate::eval::Evaluate;
use crate::games::Tactics;
use crate::play::Play;
use crate::search::Job;
use crate::search::bestfirst::Frontier;
use crate::search::tree::Leaf;
use crate::search::value::{self, DRAW, INFINITY, Value};

/// Calls `grow` with the frontier of `play`, and with the job, whose memories it has borrowed.
pub(crate) fn with_frontier<G: Tactics, E: Evaluate<G>, R>(
    play: &Play<G>,
    evaluator: E,
    mut job: Job<'_>,
    grow: impl FnOnce(&mut dyn Frontier, Job<'_>) -> R,
) -> R {
    let team = &Team::new(&job);
    let memory = &mut std::mem::take(&mut job.memories)[0];
    if G::IS_INLINED
        && let Some(cpu) = Modern::detect()
    {
        let worker = Worker::new(cpu, team, play, evaluator, memory);
        grow(&mut Explorer::new(worker, play), job)
    } else {
        let worker = Worker::new(Baseline, team, play, evaluator, memory);
        grow(&mut Explorer::new(worker, play), job)
    }
}

struct Explorer<'a, G: Tactics, E, C> {
    worker: Worker<'a, G, E, C>,
    /// The positions from the root to the current node.
    line: Vec<G::Position>,
    /// The places of the moves between them.
    places: Vec<usize>,
    /// The moves of the current node, once they have been asked for.
    moves: Vec<G::Move>,
}

impl<'a, G: Tactics, E: Evaluate<G>, C: Cpu> Explorer<'a, G, E, C> {
    fn new(worker: Worker<'a, G, E, C>, play: &Play<G>) -> Self {
        Self {
            worker,
            line: vec![play.position_to_search()],
            places: Vec::new(),
            moves: Vec::new(),
        }
    }

    fn position(&self) -> G::Position {
        self.line[self.places.len()].clone()
    }
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Frontier for Explorer<'_, G, E, C> {
    fn go_to(&mut self, path: &[usize]) {
        debug_assert!(path.len() < MAX_PLY);
        let pairs = self.places.iter().zip(path);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        self.places.truncate(shared);
        self.line.truncate(shared + 1);
        for &place in &path[shared..] {
            self.count_moves();
            let worker = &self.worker;
            let next = worker.game.play(&self.position(), self.moves[place]);
            self.places.push(place);
            let index = worker.root_index + self.places.len();
            self.worker.keys[index] = self.worker.game.key(&next);
            self.line.push(next);
        }
    }

    fn count_moves(&mut self) -> usize {
        self.moves.clear();
        self.worker.game.moves(&self.position(), &mut self.moves);
        self.moves.len()
    }

    fn evaluate(&mut self) -> Value {
        self.worker.evaluate(&self.position())
    }

    fn leaf(&mut self, place: usize, most_nodes: u64) -> Leaf {
        let (position, ply) = (self.position(), self.places.len() + 1);
        let worker = &mut self.worker;
        worker.allow(most_nodes);
        let counted = worker.play(&position, self.moves[place]);
        let game = &worker.game;
        let next = counted.unwrap_or_else(|| game.play(&position, self.moves[place]));
        if game.is_decided(&next) {
            Leaf::ending(-value::of_verdict(game.verdict(&next), ply))
        } else if game.plies_to_draw(&next) == 0 || worker.repeats(&next, ply) {
            Leaf::ending(DRAW)
        } else {
            let value = worker.quiesce(&next, ply, -INFINITY, INFINITY, true);
            Leaf::open(-if worker.aborted {
                worker.evaluate(&next)
            } else {
                value
            })
        }
    }

    fn test(&mut self, bar: Value, depth: u8, most_nodes: u64) -> Option<Value> {
        let (position, ply) = (self.position(), self.places.len());
        self.worker.allow(most_nodes);
        let window = Window::above(bar, depth.into());
        let value = self.worker.descend::<false>(&position, ply, window);
        (!self.worker.aborted).then_some(value)
    }

    fn table_hits(&mut self) -> u64 {
        self.worker.report_table_hits()
    }

    fn nodes(&self) -> u64 {
        self.worker.nodes()
    }
}
