//! Branching a node, and backward induction from there to the root.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::cpu::{Baseline, Modern};
use crate::game::{Evaluate, Play, Tactics};
use crate::search::TreeMemory;
use crate::search::level::Handicap;
use crate::search::tree::{self, EXCLUDED, Leaf, Node, NodeId, ROOT, Tree};
use crate::search::value::{self, DRAW, MAX_EVAL, Value};
use crate::search::{Limits, MAX_MOVES, Meter};

/// Few nodes are branched, so only those keep their position. The memory is shared out for this many
/// nodes to each of them.
const NODES_PER_POSITION: usize = 3;

/// A label in fixed point, and its node. Of equal labels the older leads.
pub(super) type Candidate = (i32, Reverse<NodeId>);

/// What these methods note about a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// The index of its position, once it is branched.
    position: u32,
    /// Whether an arc on the path to it is a capture.
    pub(super) follows_capture: bool,
    /// Whether the tree goes on through it to the depth of the cut rule, or to the end of the game.
    pub(super) is_deep: bool,
}

pub(super) struct Notes<P> {
    pub(super) marks: Vec<Mark>,
    pub(super) frontier: BinaryHeap<Candidate>,
    positions: Vec<P>,
}

impl<P> Default for Notes<P> {
    fn default() -> Self {
        Self {
            marks: Vec::new(),
            frontier: BinaryHeap::new(),
            positions: Vec::new(),
        }
    }
}

pub(super) struct Grower<'a, G: Tactics, E> {
    pub(super) play: &'a Play<G>,
    pub(super) tree: &'a mut Tree,
    pub(super) notes: &'a mut Notes<G::Position>,
    pub(super) meter: Meter<'a>,
    moves: Vec<G::Move>,
    /// The game's last positions, as [`Play::drawing_keys`] gives them, up to the one before the root.
    drawing_keys: Vec<u64>,
    /// The evaluation at the root, from which path sums count.
    pub(super) origin: Value,
    leaves: Vec<Leaf>,
    evaluator: E,
    handicap: Option<Handicap>,
    cut_depth: usize,
    max_positions: usize,
}

impl<'a, G: Tactics, E: Evaluate<G>> Grower<'a, G, E> {
    /// The arcs from the root are known from the start, whatever the limit on nodes.
    pub(super) fn new(
        play: &'a Play<G>,
        evaluator: E,
        (limits, meter, handicap): (&Limits, Meter<'a>, Option<Handicap>),
        memory: &'a mut TreeMemory,
        cut_depth: u32,
    ) -> Self {
        let node_bytes = size_of::<Node>() + size_of::<Mark>() + size_of::<Candidate>();
        let position_bytes = size_of::<G::Position>() + play.game.heap_bytes(&play.position);
        let max_positions = memory.bytes / (NODES_PER_POSITION * node_bytes + position_bytes);
        let capacity = NODES_PER_POSITION * max_positions;
        let (tree, notes) = memory.parts::<Notes<G::Position>>();
        let mut frontier = std::mem::take(&mut notes.frontier).into_vec();
        tree::reserve(&mut frontier, capacity);
        tree::reserve(&mut notes.marks, capacity);
        tree::reserve(&mut notes.positions, max_positions);
        notes.frontier = frontier.into();
        notes.marks.push(Mark::default());
        let mut grower = Self {
            play,
            tree,
            notes,
            meter,
            drawing_keys: play.drawing_keys(),
            moves: play.legal.clone(),
            origin: 0,
            leaves: Vec::new(),
            evaluator,
            handicap,
            cut_depth: cut_depth as usize,
            max_positions,
        };
        grower.drawing_keys.pop();
        let position = play.position_to_search();
        grower.origin = grower.evaluate(&position);
        grower.tree.plant(grower.origin, capacity);
        grower.weigh_arcs(ROOT, &position, Some(limits));
        grower.attach(ROOT, &position);
        grower
    }

    pub(super) fn arcs(&self) -> u64 {
        u64::from(self.tree.len() - 1)
    }

    /// Builds every arc from a node, unless they would pass the limit on nodes, or not fit in memory or time.
    pub(super) fn branch(&mut self, id: NodeId) -> bool {
        let game = &self.play.game;
        let before = self.position_of(self.tree[id].parent).clone();
        self.moves.clear();
        game.list_moves(&before, &mut self.moves);
        let position = game.play(&before, self.moves[self.tree.place(id)]);
        self.moves.clear();
        game.list_moves(&position, &mut self.moves);
        let fits = self.arcs() + self.moves.len() as u64 <= self.meter.node_limit
            && self.moves.len() <= MAX_MOVES
            && self.tree.has_room_for(self.moves.len())
            && self.notes.positions.len() < self.max_positions;
        let is_whole = fits && self.weigh_arcs(id, &position, None);
        if is_whole {
            self.attach(id, &position);
        }
        is_whole
    }

    pub(super) fn position_of(&self, branched: NodeId) -> &G::Position {
        &self.notes.positions[self.notes.marks[branched as usize].position as usize]
    }

    /// Fills `leaves` from `moves`, and says whether there was time for all.
    fn weigh_arcs(&mut self, id: NodeId, position: &G::Position, limits: Option<&Limits>) -> bool {
        self.notes.marks[id as usize].position = self.notes.positions.len() as u32;
        self.notes.positions.push(position.clone());
        self.leaves.clear();
        let (game, ply, count) = (&self.play.game, self.tree[id].ply() + 1, self.moves.len());
        let mut is_late = false;
        for place in 0..count {
            if is_late || limits.is_some_and(|limits| !limits.admits(place, count)) {
                self.leaves.push(Leaf::ending(EXCLUDED));
                continue;
            }
            let next = game.play(position, self.moves[place]);
            let leaf = if game.is_decided(&next) {
                Leaf::ending(-value::of_verdict(game.verdict(&next), ply))
            } else if game.plies_to_draw(&next) == 0 || self.repeats(id, &next) {
                Leaf::ending(DRAW)
            } else {
                Leaf::open(-self.evaluate(&next))
            };
            self.leaves.push(leaf);
            is_late = self.meter.tick();
        }
        !is_late
    }

    fn attach(&mut self, id: NodeId, position: &G::Position) {
        self.tree.branch(id, &self.leaves);
        let follows_capture =
            self.notes.marks[id as usize].follows_capture || self.play.game.is_forced(position);
        let reaches_cut = self.tree[id].ply() + 1 >= self.cut_depth;
        self.notes.marks.extend(self.leaves.iter().map(|leaf| Mark {
            position: 0,
            follows_capture,
            is_deep: (reaches_cut || leaf.is_final) && leaf.value != EXCLUDED,
        }));
        self.back_up(id);
    }

    /// Kuhn's algorithm, as far up as it changes anything.
    fn back_up(&mut self, mut id: NodeId) {
        loop {
            let (tree, marks) = (&*self.tree, &mut self.notes.marks);
            let is_deep = |child: NodeId| marks[child as usize].is_deep;
            let children = tree[id].children();
            let has_deep_arc = children.clone().any(is_deep);
            // Only the root's player can forbid itself an arc.
            let cuts = has_deep_arc && tree[id].ply() % 2 == 0;
            let allowed = children.filter(|&child| !cuts || is_deep(child));
            let best = allowed.map(|child| tree[child].value()).max();
            let was_deep = std::mem::replace(&mut marks[id as usize].is_deep, has_deep_arc);
            let changed = self.tree.set_value(id, -best.expect("it has arcs"));
            if id == ROOT || (!changed && was_deep == has_deep_arc) {
                return;
            }
            id = self.tree[id].parent;
        }
    }

    /// Whether the position after a move from node `id` is a draw by repetition.
    fn repeats(&self, id: NodeId, next: &G::Position) -> bool {
        let game = &self.play.game;
        let plies = game.reversible_plies(next);
        if plies < 4 || !game.cycles_draw() {
            return false;
        }
        let parent = |&id: &NodeId| (id != ROOT).then(|| self.tree[id].parent);
        let in_tree =
            std::iter::successors(Some(id), parent).map(|id| game.key(self.position_of(id)));
        let earlier = in_tree.chain(self.drawing_keys.iter().rev().copied());
        let key = game.key(next);
        (earlier.take(plies).skip(3).step_by(2)).any(|other| other == key)
    }

    #[inline(never)]
    fn evaluate(&mut self, position: &G::Position) -> Value {
        let value = match Modern::detect() {
            Some(cpu) => self.evaluator.evaluate(cpu, position),
            None => self.evaluator.evaluate(Baseline, position),
        };
        let error = |handicap: Handicap| handicap.misjudgement(self.play.game.key(position));
        (value + self.handicap.map_or(0, error)).clamp(-MAX_EVAL, MAX_EVAL)
    }
}
