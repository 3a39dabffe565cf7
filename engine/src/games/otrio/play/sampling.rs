//! Monte Carlo tree search in which each player seeks its own share of the point.
//!
//! As for two players, each thread grows its own tree, a node of a limit is one playout, and each
//! depth doubles their number.

use std::cmp::Reverse;
use std::ops::Range;

use rand::{Rng, SeedableRng};

use super::{Root, sensible_moves};
use crate::games::Random;
use crate::games::otrio::board::Prospects;
use crate::games::otrio::lines::{Slots, each};
use crate::games::otrio::{Board, End};
use crate::search::{Job, Report, Score, mcts};
use crate::state::Seat;

const EXPLORATION: f32 = 0.5;
const PLAYOUTS_TO_BRANCH: u32 = 2;
const POLL_INTERVAL: u64 = 16;

/// An opponent is taken to move at random once in so many moves. A player that trusted the others
/// would set no traps, and would leave every block to the last who can make it.
const MOVES_TO_A_SLIP: u32 = 10;

/// A draw among two, three or four shares it evenly.
const POINTS: u64 = 12;

struct Node {
    slot: Slots,
    playouts: u32,
    /// For the seat that makes the move.
    points: u64,
    children: Range<u32>,
}

pub(super) fn search(root: &Root<'_>, job: Job<'_>, bytes: usize) -> Report {
    let (threads, seed) = (job.memories.len(), job.settings.seed.unwrap_or(0));
    let share = mcts::playouts_for_each_thread(&job);
    let tree = |nth| {
        Tree::new(
            root,
            bytes / threads / size_of::<Node>(),
            seed.wrapping_add(nth),
        )
    };
    let mut trees = Vec::from_iter((0..threads as u64).map(tree));
    let goes_on = |tree: &Tree<'_>| {
        let playouts = tree.playouts();
        playouts < share
            && !(playouts % POLL_INTERVAL == 1 && (root.pace.is_up() || tree.is_settled()))
    };
    let help = |helper: &mut Tree<'_>| {
        while goes_on(helper) {
            helper.sample();
        }
    };
    mcts::lead_with_helpers(&mut trees, help, |leader| {
        while goes_on(&leader[0]) {
            leader[0].sample();
            if mcts::completes_depth(leader[0].playouts()) {
                (job.progress)(&report(root, leader));
            }
        }
    });
    report(root, &trees)
}

fn report(root: &Root<'_>, trees: &[Tree<'_>]) -> Report {
    let merged = |(nth, slot): (usize, Slots)| {
        let nodes = trees.iter().map(|tree| &tree.nodes[1 + nth]);
        let playouts: u64 = nodes.clone().map(|node| u64::from(node.playouts)).sum();
        (
            playouts,
            nodes.map(|node| node.points).sum::<u64>(),
            nth,
            slot,
        )
    };
    let mut ranked = Vec::from_iter(each(root.moves).enumerate().map(merged));
    ranked.sort_by_key(|&(playouts, points, ..)| Reverse((playouts, points)));
    let line = |&(playouts, points, nth, slot): &(u64, u64, usize, Slots)| {
        // An even share scores 0.
        let rivals = root.game.seats as u64 - 1;
        let odds = (rivals * points + POINTS) as f64 / (POINTS * playouts - points + POINTS) as f64;
        match root.board.play(slot).winner() {
            Some(_) => (Score::Win(1), vec![slot]),
            None => (
                Score::Eval(mcts::score_of_odds(odds)),
                trees[0].line_from(1 + nth),
            ),
        }
    };
    let playouts = trees.iter().map(Tree::playouts).sum();
    Report {
        table_hits: trees.iter().map(|tree| tree.table_hits).sum(),
        ..root.report(mcts::depth_of(playouts), playouts, ranked.iter().map(line))
    }
}

struct Tree<'a> {
    root: &'a Root<'a>,
    nodes: Vec<Node>,
    capacity: usize,
    random: Random,
    /// The nodes of the current walk, each with the seat that made its move.
    path: Vec<(usize, Seat)>,
    table_hits: u64,
}

impl<'a> Tree<'a> {
    fn new(root: &'a Root<'a>, capacity: usize, seed: u64) -> Self {
        let mut tree = Self {
            root,
            nodes: vec![Node::new(0)],
            capacity: capacity.min(u32::MAX as usize),
            random: Random::seed_from_u64(seed),
            path: Vec::new(),
            table_hits: 0,
        };
        tree.branch(0, root.moves);
        tree
    }

    fn playouts(&self) -> u64 {
        self.nodes[0].playouts.into()
    }

    /// Whether every move to choose from ends the game.
    fn is_settled(&self) -> bool {
        each(self.root.moves).all(|slot| self.root.board.play(slot).moves() == 0)
    }

    fn children(&self, id: usize) -> Range<usize> {
        let children = &self.nodes[id].children;
        children.start as usize..children.end as usize
    }

    fn branch(&mut self, id: usize, moves: Slots) {
        let first = self.nodes.len() as u32;
        self.nodes.extend(each(moves).map(Node::new));
        self.nodes[id].children = first..self.nodes.len() as u32;
    }

    fn line_from(&self, id: usize) -> Vec<Slots> {
        let most_tried = |&id: &usize| {
            let best = self
                .children(id)
                .max_by_key(|&child| self.nodes[child].playouts);
            best.filter(|&child| self.nodes[child].playouts > 0)
        };
        std::iter::successors(Some(id), most_tried)
            .map(|id| self.nodes[id].slot)
            .collect()
    }

    fn sample(&mut self) {
        let (game, mut board, mut id) = (self.root.game, *self.root.board, 0);
        self.path.clear();
        while board.moves() != 0 {
            if self.slips(&board) {
                board = board.play(self.any_of(board.moves()));
                break;
            }
            let is_ripe = self.nodes[id].playouts >= PLAYOUTS_TO_BRANCH
                && self.nodes.len() + 27 <= self.capacity;
            if is_ripe && self.children(id).is_empty() {
                self.branch(id, sensible_moves(&board, &Prospects::of(&board)));
            }
            let Some(child) = self.most_urgent(id) else {
                break;
            };
            self.path.push((child, game.seat(board.mover())));
            (id, board) = (child, board.play(self.nodes[child].slot));
        }
        let winner = self.playout(board).winner();
        self.nodes[0].playouts += 1;
        for &(id, seat) in &self.path {
            self.nodes[id].playouts += 1;
            self.nodes[id].points += winner.map_or(POINTS / game.seats as u64, |it| {
                POINTS * u64::from(it == seat)
            });
        }
    }

    fn most_urgent(&self, id: usize) -> Option<usize> {
        let log_playouts = ((self.nodes[id].playouts + 2) as f32).ln();
        let urgency = |child: usize| {
            let (node, tries) = (&self.nodes[child], (self.nodes[child].playouts + 1) as f32);
            (node.points + POINTS) as f32 / POINTS as f32 / tries
                + EXPLORATION * (log_playouts / tries).sqrt()
        };
        // The bits of positive numbers sort as they do.
        self.children(id)
            .max_by_key(|&child| urgency(child).to_bits())
    }

    fn playout(&mut self, mut board: Board) -> End {
        if let Some(end) = self
            .root
            .layers
            .filter(|_| board.moves() != 0)
            .and_then(|it| it.end(&board))
        {
            self.table_hits += 1;
            return end;
        }
        loop {
            if let Some(end) = self.root.game.end(&board) {
                return end;
            }
            let moves = match self.slips(&board) {
                true => board.moves(),
                false => sensible_moves(&board, &Prospects::of(&board)),
            };
            board = board.play(self.any_of(moves));
        }
    }

    fn slips(&mut self, board: &Board) -> bool {
        let game = self.root.game;
        game.seat(board.mover()) != game.seat(self.root.board.mover())
            && self.random.random_ratio(1, MOVES_TO_A_SLIP)
    }

    fn any_of(&mut self, slots: Slots) -> Slots {
        let nth = self.random.random_range(..slots.count_ones());
        each(slots).nth(nth as usize).expect("it has that many")
    }
}

impl Node {
    fn new(slot: Slots) -> Self {
        Self {
            slot,
            playouts: 0,
            points: 0,
            children: 0..0,
        }
    }
}
