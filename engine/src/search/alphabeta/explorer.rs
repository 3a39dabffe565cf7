//! A search thread with its game's types hidden, so that what steers it is compiled only once.

use super::node::Window;
use super::reductions::MoveHints;
use super::worker::{MAX_PLY, Worker};
use super::{Shared, ThreadData};
use crate::base::cpu::{Baseline, Cpu, Modern};
use crate::game::{Evaluate, Game, MoveId, Play, Tactics};
use crate::search::endgame::Prober;
use crate::search::tree::Leaf;
use crate::search::value::{self, DRAW, INFINITY, Value};

/// A game as the root and best-first search see it. One call does the work of many nodes, so it can
/// be virtual.
///
/// It has a current node, which is the root at first. Moves are given by their place in that
/// node's list, and their values are for the side that makes them.
pub(crate) trait Explorer {
    /// Makes the current node the one that these moves lead to from the root.
    fn go_to(&mut self, path: &[usize]);

    /// Lists the moves of the current node, and counts them.
    fn count_moves(&mut self) -> usize;

    /// The [`line_key`] of the current node, or of the one after a move.
    fn line_key(&self, place: Option<usize>) -> u64;

    /// The static evaluation, for the side to move.
    fn evaluate(&mut self) -> Value;

    /// A first value for a move at the root, by quiescence search and without the draw counters.
    fn first_value(&mut self, place: usize) -> Value;

    /// Searches a move at the root after `tried` others.
    fn search_move(&mut self, place: usize, window: Window, tried: usize) -> Value;

    /// The best line after the move that was searched last.
    fn replies(&self) -> Vec<MoveId>;

    /// The node after a move, with its forced moves played out in at most `most_nodes`.
    fn leaf(&mut self, place: usize, most_nodes: u64) -> Leaf;

    /// Asks whether the current node's value, for the side that moved to it, is above `bar`. An
    /// answer above it is a lower bound, and any other an upper one. `None` if it was aborted.
    fn test(&mut self, bar: Value, depth: u8, most_nodes: u64) -> Option<Value>;

    /// The move that such tests have found best in the current node, if the hash table still has it.
    fn hash_move(&self) -> Option<usize>;

    /// Whether the last call was cut short by any limit, so that its value means nothing.
    fn is_aborted(&self) -> bool;

    /// Whether that limit was the clock or a stop.
    fn is_out_of_time(&self) -> bool;

    /// The moves that this thread has made.
    fn nodes(&self) -> u64;

    /// The length of the longest principal line that was tried.
    fn deepest_ply(&self) -> usize;

    /// Adds this thread's counts to the shared ones, and gives the nodes and table hits of all.
    fn publish(&mut self) -> (u64, u64);
}

/// A key for all that the value of a position depends on: its counters too, and those of the
/// `earlier` positions that could come back. Lines with one key can share a node whatever the draw rules.
pub(crate) fn line_key<G: Game>(game: &G, position: &G::Position, earlier: &[u64]) -> u64 {
    let repeatable = earlier.iter().rev().take(game.reversible_plies(position));
    let history = repeatable.fold(0_u64, |sum, &key| sum.wrapping_add(key));
    game.key_with_counters(position) ^ history.wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Makes an [`Explorer`] for each thread.
pub(crate) trait Explorable: Sync {
    /// The number of legal moves at the root.
    fn root_moves(&self) -> usize;

    fn explorer<'a>(
        &'a self,
        shared: &'a Shared<'a>,
        data: &'a mut ThreadData,
    ) -> Box<dyn Explorer + 'a>;
}

/// What is searched, and what judges the ends of its lines.
pub(crate) struct Subject<'a, G: Tactics, E> {
    pub(crate) play: &'a Play<G>,
    pub(crate) evaluator: E,
    pub(crate) prober: Option<Prober<'a, G>>,
}

impl<G: Tactics, E: Evaluate<G>> Explorable for Subject<'_, G, E> {
    fn root_moves(&self) -> usize {
        self.play.legal.len()
    }

    fn explorer<'a>(
        &'a self,
        shared: &'a Shared<'a>,
        data: &'a mut ThreadData,
    ) -> Box<dyn Explorer + 'a> {
        if const { G::IS_INLINED && cfg!(target_arch = "x86_64") }
            && let Some(cpu) = Modern::detect()
        {
            Box::new(Cursor::new(Worker::new(cpu, shared, self, data), self.play))
        } else {
            Box::new(Cursor::new(
                Worker::new(Baseline, shared, self, data),
                self.play,
            ))
        }
    }
}

struct Cursor<'a, G: Tactics, E, C> {
    worker: Worker<'a, G, E, C>,
    root_moves: &'a [G::Move],
    is_root_forced: bool,
    /// The positions from the root to the current node.
    line: Vec<G::Position>,
    /// The places of the moves between them.
    places: Vec<usize>,
    /// The moves of the current node once they have been counted, unless it is the root.
    moves: Vec<G::Move>,
}

impl<'a, G: Tactics, E: Evaluate<G>, C: Cpu> Cursor<'a, G, E, C> {
    fn new(worker: Worker<'a, G, E, C>, play: &'a Play<G>) -> Self {
        Self {
            worker,
            root_moves: &play.legal,
            is_root_forced: play.game.is_forced(&play.position),
            line: vec![play.position_to_search()],
            places: Vec::new(),
            moves: Vec::new(),
        }
    }

    fn move_at(&self, place: usize) -> G::Move {
        match self.places.is_empty() {
            true => self.root_moves[place],
            false => self.moves[place],
        }
    }

    /// The position after a move of the current node. It counts as no node.
    #[inline(never)]
    fn after(&self, place: usize) -> G::Position {
        (self.worker.game).play(&self.line[self.places.len()], self.move_at(place))
    }

    /// The value for the mover by quiescence search, or by evaluation alone if that is aborted.
    fn settle(&mut self, next: &G::Position, ply: usize, may_extend: bool) -> Value {
        let worker = &mut self.worker;
        let value = (!worker.aborted)
            .then(|| worker.quiesce_cold(next, ply, -INFINITY, INFINITY, may_extend));
        value
            .filter(|_| !worker.aborted)
            .unwrap_or_else(|| worker.evaluate_cold(next))
    }
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Explorer for Cursor<'_, G, E, C> {
    fn go_to(&mut self, path: &[usize]) {
        debug_assert!(path.len() < MAX_PLY);
        let pairs = self.places.iter().zip(path);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        self.places.truncate(shared);
        self.line.truncate(shared + 1);
        for &place in &path[shared..] {
            self.count_moves();
            let (next, ply) = (self.after(place), self.places.len());
            self.worker.slots[ply + 1] =
                (self.worker.game).move_slot(&self.line[ply], self.move_at(place));
            self.places.push(place);
            let index = self.worker.root_index + self.places.len();
            self.worker.keys[index] = self.worker.game.key(&next);
            self.line.push(next);
        }
    }

    fn count_moves(&mut self) -> usize {
        if self.places.is_empty() {
            return self.root_moves.len();
        }
        self.moves.clear();
        (self.worker.game).list_moves(&self.line[self.places.len()], &mut self.moves);
        self.moves.len()
    }

    fn line_key(&self, place: Option<usize>) -> u64 {
        let (Worker { game, keys, .. }, ply) = (&self.worker, self.places.len());
        let here = self.worker.root_index + ply;
        match place {
            Some(place) => line_key(game, &self.after(place), &keys[..=here]),
            None => line_key(game, &self.line[ply], &keys[..here]),
        }
    }

    fn evaluate(&mut self) -> Value {
        self.worker.evaluate_cold(&self.line[self.places.len()])
    }

    fn first_value(&mut self, place: usize) -> Value {
        let game = &self.worker.game;
        let next = game.play(
            &game.without_draw_counts(&self.line[0]),
            self.root_moves[place],
        );
        self.worker.count_node();
        -self.settle(&next, 1, false)
    }

    fn search_move(&mut self, place: usize, window: Window, tried: usize) -> Value {
        let (next, Window { alpha, depth, .. }) = (self.after(place), window);
        let worker = &mut self.worker;
        if !worker.count_node() {
            return DRAW;
        }
        worker.slots[1] = worker.game.move_slot(&self.line[0], self.root_moves[place]);
        worker.root_depth = depth as usize;
        if tried > 0 {
            let reduction = match self.is_root_forced {
                true => 0,
                false => {
                    worker.late_move_reduction::<true>(&next, window, tried, MoveHints::default())
                }
            };
            let value =
                worker.descend_cold::<false>(&next, 1, Window::above(alpha, depth - 1 - reduction));
            if value <= alpha {
                return value;
            }
        }
        worker.descend_cold::<true>(
            &next,
            1,
            Window {
                depth: depth - 1,
                ..window
            },
        )
    }

    fn replies(&self) -> Vec<MoveId> {
        Vec::from_iter(self.worker.lines[1].iter().rev().copied().map(MoveId))
    }

    fn leaf(&mut self, place: usize, most_nodes: u64) -> Leaf {
        let (next, ply) = (self.after(place), self.places.len() + 1);
        self.worker.allow(most_nodes);
        self.worker.count_node();
        let game = &self.worker.game;
        if game.is_decided(&next) {
            Leaf::ending(-value::of_verdict(game.verdict(&next), ply))
        } else if game.plies_to_draw(&next) == 0 || self.worker.repeats(&next, ply) {
            Leaf::ending(DRAW)
        } else {
            Leaf::open(-self.settle(&next, ply, true))
        }
    }

    fn test(&mut self, bar: Value, depth: u8, most_nodes: u64) -> Option<Value> {
        let (ply, window) = (self.places.len(), Window::above(bar, depth.into()));
        self.worker.allow(most_nodes);
        self.worker.root_depth = ply + usize::from(depth);
        let value = self
            .worker
            .descend_cold::<false>(&self.line[ply], ply, window);
        (!self.worker.aborted).then_some(value)
    }

    fn hash_move(&self) -> Option<usize> {
        let key = self.worker.game.key(&self.line[self.places.len()]);
        self.worker.hash_table.probe(key)?.best_move()
    }

    fn is_aborted(&self) -> bool {
        self.worker.aborted
    }

    fn is_out_of_time(&self) -> bool {
        self.worker.counts.is_out_of_time
    }

    fn nodes(&self) -> u64 {
        self.worker.counts.nodes
    }

    fn deepest_ply(&self) -> usize {
        self.worker.deepest_ply
    }

    fn publish(&mut self) -> (u64, u64) {
        self.worker.counts.publish()
    }
}
