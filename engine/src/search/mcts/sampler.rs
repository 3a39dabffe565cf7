//! One tree, and the playouts that grow it.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::node::Node;
use crate::games::{MOVE_SLOTS, Owners, Random, Tactics};
use crate::play::Play;
use crate::search::tree;
use crate::search::value::{self, DRAW, Value};
use crate::state::{MoveId, Seat};

const ROOT: usize = 0;
const NOBODY: u8 = u8::MAX;

/// A leaf gets children after this many playouts, since most never get another.
const PLAYOUTS_TO_BRANCH: u32 = 3;

/// Deeper leaves get no children, and a longer playout is a draw.
const MAX_PLIES: usize = 400;

pub(super) struct Sampler<'a, G: Tactics> {
    play: &'a Play<G>,
    nodes: &'a mut Vec<Node<G::Move>>,
    capacity: usize,
    random: Random,
    /// The nodes from the root to the current one.
    path: Vec<usize>,
    /// The keys of the positions that could come back.
    keys: Vec<u64>,
    moves: Vec<G::Move>,
    owners: Owners,
}

impl<'a, G: Tactics> Sampler<'a, G> {
    /// The root gets the legal moves at `places`, whatever the capacity.
    pub(super) fn new(
        play: &'a Play<G>,
        places: &[usize],
        nodes: &'a mut Vec<Node<G::Move>>,
        capacity: usize,
        seed: u64,
    ) -> Self {
        let capacity = capacity.min(u32::MAX as usize);
        tree::reserve(nodes, capacity);
        // No move leads to the root, so this one is never read.
        nodes.push(Node::new(play.legal[0], 0));
        let mut sampler = Self {
            play,
            nodes,
            capacity,
            random: Random::seed_from_u64(seed),
            path: Vec::new(),
            keys: Vec::new(),
            moves: places.iter().map(|&place| play.legal[place]).collect(),
            owners: [NOBODY; MOVE_SLOTS],
        };
        sampler.attach(ROOT, &play.position);
        sampler
    }

    pub(super) fn playouts(&self) -> u64 {
        self.nodes[ROOT].own.playouts.into()
    }

    /// In thousandths.
    pub(super) fn fullness(&self) -> u32 {
        (1_000 * self.nodes.len() as u64 / self.capacity.max(1) as u64).min(1_000) as u32
    }

    pub(super) fn is_solved(&self, in_every_move: bool) -> bool {
        self.nodes[ROOT].proof.is_some()
            && (!in_every_move || self.children(ROOT).iter().all(|it| it.proof.is_some()))
    }

    pub(super) fn root_child(&self, nth: usize) -> &Node<G::Move> {
        &self.children(ROOT)[nth]
    }

    /// The best play after a move from the root, as far as it was tried.
    pub(super) fn line_after(&self, nth: usize) -> Vec<MoveId> {
        let (game, mut node) = (&self.play.game, self.root_child(nth));
        let (mut position, mut line) = (self.play.position_to_search(), Vec::new());
        loop {
            let children = &self.nodes[node.children.start as usize..node.children.end as usize];
            let tried = children.iter().filter(|child| child.own.playouts > 0);
            let Some(best) = tried.max_by_key(|child| child.tally().merit()) else {
                return line;
            };
            let mut legal = Vec::new();
            position = game.play(&position, node.mv);
            game.moves(&position, &mut legal);
            line.extend(legal.iter().position(|&mv| mv == best.mv).map(MoveId));
            node = best;
        }
    }

    /// Walks down to a leaf, plays on from there, and notes the result along the way.
    pub(super) fn sample(&mut self) {
        let game = &self.play.game;
        let (mut id, mut position) = (ROOT, self.play.position_to_search());
        self.owners.fill(NOBODY);
        self.path.clear();
        self.path.push(ROOT);
        self.keys.clear();
        self.keys.extend(
            self.play
                .repeatable()
                .iter()
                .map(|earlier| game.key(earlier)),
        );
        while id == ROOT || self.descends(id, &position) {
            self.keys
                .extend(game.cycles_draw().then(|| game.key(&position)));
            id = self.most_urgent(id);
            self.owners[usize::from(self.nodes[id].slot)] = game.mover(&position) as u8;
            position = game.play(&position, self.nodes[id].mv);
            self.path.push(id);
            if self.nodes[id].own.playouts == 0 {
                self.nodes[id].proof = self
                    .ending(&position, self.path.len() - 1)
                    .map(|it| -it as i16);
            }
        }
        let last_mover = 1 - game.mover(&position);
        let (points, has_owners) = match self.nodes[id].proof {
            Some(proof) => (points_of(proof.into()), false),
            None => self.playout(position, last_mover),
        };
        self.back_up(points, last_mover, has_owners);
    }

    fn children(&self, id: usize) -> &[Node<G::Move>] {
        let range = &self.nodes[id].children;
        &self.nodes[range.start as usize..range.end as usize]
    }

    /// Whether the walk goes on below a node, which gets its children if it is ripe.
    fn descends(&mut self, id: usize, position: &G::Position) -> bool {
        let node = &self.nodes[id];
        let (is_open, is_leaf) = (node.proof.is_none(), node.children.is_empty());
        let has_room =
            self.nodes.len() + self.moves.len() < self.capacity && self.path.len() < MAX_PLIES;
        if is_open && is_leaf && has_room && node.own.playouts >= PLAYOUTS_TO_BRANCH {
            self.list_moves(position);
            if self.nodes.len() + self.moves.len() <= self.capacity {
                self.attach(id, position);
            }
        }
        is_open && !self.nodes[id].children.is_empty()
    }

    fn list_moves(&mut self, position: &G::Position) {
        self.moves.clear();
        self.play.game.sensible_moves(position, &mut self.moves);
    }

    fn attach(&mut self, id: usize, position: &G::Position) {
        let (game, first) = (&self.play.game, self.nodes.len() as u32);
        self.nodes.extend(
            self.moves
                .iter()
                .map(|&mv| Node::new(mv, game.move_slot(position, mv))),
        );
        self.nodes[id].children = first..self.nodes.len() as u32;
    }

    fn most_urgent(&self, id: usize) -> usize {
        let log_visits = ((self.nodes[id].own.playouts + 2) as f32).ln();
        let (mut best, mut most) = (0, f32::MIN);
        for (nth, child) in self.children(id).iter().enumerate() {
            // Only the root is walked through once a move wins, and then for the sake of the others.
            let is_won = child
                .proof
                .is_some_and(|proof| value::is_decisive(proof.into()));
            let urgency = if is_won {
                -1.0
            } else {
                child.urgency(log_visits)
            };
            if urgency > most {
                (best, most) = (nth, urgency);
            }
        }
        self.nodes[id].children.start as usize + best
    }

    /// The value for the mover, if the game ends here.
    fn ending(&self, position: &G::Position, ply: usize) -> Option<Value> {
        let game = &self.play.game;
        if game.is_decided(position) {
            return Some(value::of_verdict(game.verdict(position), ply));
        }
        let repeats = game.cycles_draw() && self.keys.contains(&game.key(position));
        (repeats || game.plies_to_draw(position) == 0).then_some(DRAW)
    }

    /// The points of `seat`, and whether `owners` tells who made each move.
    fn playout(&mut self, mut position: G::Position, seat: Seat) -> (u32, bool) {
        let game = &self.play.game;
        for _ in 0..MAX_PLIES {
            if let Some(winner) = game.playout(&position, &mut self.random, &mut self.owners) {
                return (2 * u32::from(winner == seat), true);
            }
            self.list_moves(&position);
            let Some(&mv) = self.moves.choose(&mut self.random) else {
                let sign = if game.mover(&position) == seat { 1 } else { -1 };
                return (points_of(sign * game.verdict(&position).payoff()), false);
            };
            if game.plies_to_draw(&position) == 0 {
                break;
            }
            position = game.play(&position, mv);
        }
        (points_of(DRAW), false)
    }

    /// `points` are those of `seat`, which made the last move of the path.
    fn back_up(&mut self, mut points: u32, mut seat: Seat, has_owners: bool) {
        let mut is_proven = false;
        for &id in self.path.iter().rev() {
            let range = self.nodes[id].children.clone();
            let children = &mut self.nodes[range.start as usize..range.end as usize];
            for child in children.iter_mut().filter(|_| has_owners) {
                if usize::from(self.owners[usize::from(child.slot)]) == 1 - seat {
                    child.rave.add(2 - points);
                }
            }
            if is_proven {
                let best = children.iter().filter_map(|child| child.proof).max();
                let wins = best.is_some_and(|best| best > 0 && value::is_decisive(best.into()));
                let is_settled = wins || children.iter().all(|child| child.proof.is_some());
                self.nodes[id].proof = best.filter(|_| is_settled).map(|best| -best);
            }
            is_proven = self.nodes[id].proof.is_some();
            self.nodes[id].own.add(points);
            (points, seat) = (2 - points, 1 - seat);
        }
    }
}

fn points_of(value: Value) -> u32 {
    (1 + value.signum()).unsigned_abs()
}
