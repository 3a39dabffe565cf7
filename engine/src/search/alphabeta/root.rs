//! Iterative deepening: the root moves, aspiration windows, MultiPV, and when to stop.

use std::cmp::Reverse;

use parking_lot::Mutex;

use super::Shared;
use super::explorer::Explorer;
use super::node::Window;
use crate::game::MoveId;
use crate::search::Parameter::{
    AspirationWindow, TimeByChange, TimeByFall, TimeByNodes, TimeShare,
};
use crate::search::value::{self, INFINITY, Value};
use crate::search::{Line, MAX_DEPTH, MAX_MOVES, Report};

/// The first depth that is searched with a narrow window.
const ASPIRATION_DEPTH: i32 = 5;

/// The depth for a move that is forced: enough to give it a score and a reply.
const FORCED_DEPTH: i32 = 4;

/// Fewer nodes barely mark the table, and looking at it would take a tenth of their time.
const NODES_TO_SAMPLE_TABLE: u64 = 4_096;

/// The share of the nodes that the best move takes in an ordinary position.
const USUAL_SHARE_OF_NODES: f64 = 0.6;

struct RootMove {
    id: MoveId,
    value: Value,
    /// Those that it has taken at all depths.
    nodes: u64,
    /// The best line after it.
    replies: Vec<MoveId>,
}

pub(super) struct Root<'a> {
    explorer: Box<dyn Explorer + 'a>,
    shared: &'a Shared<'a>,
    /// The best move is first.
    moves: Vec<RootMove>,
}

impl<'a> Root<'a> {
    /// Gives each move a first value, so that there is an answer however soon the search ends.
    ///
    /// The draw counters are left out of it. When they draw every move, the order that remains is
    /// that of a game that goes on, which is safe if the opponent counts differently.
    pub(super) fn new(mut explorer: Box<dyn Explorer + 'a>, shared: &'a Shared<'a>) -> Self {
        let (count, mut moves) = (explorer.count_moves(), Vec::new());
        for place in (0..count).filter(|&place| shared.limits.admits(place, count)) {
            moves.push(RootMove {
                id: MoveId(place),
                value: explorer.first_value(place),
                nodes: 0,
                replies: Vec::new(),
            });
            if explorer.is_out_of_time() {
                break;
            }
            if moves.len() > MAX_MOVES {
                sort(&mut moves);
                moves.truncate(MAX_MOVES / 2);
            }
        }
        sort(&mut moves);
        Self {
            explorer,
            shared,
            moves,
        }
    }

    /// The last iteration that may be run. Of a position with too many moves there is none.
    fn last_depth(&mut self) -> i32 {
        let limit = self
            .shared
            .limits
            .depth
            .unwrap_or(MAX_DEPTH)
            .clamp(1, MAX_DEPTH);
        if self.explorer.count_moves() > MAX_MOVES {
            0
        } else {
            limit as i32
        }
    }

    /// Searches until a limit is reached, reporting each finished depth.
    pub(super) fn lead(mut self, multi_pv: usize, progress: &mut dyn FnMut(&Report)) -> Report {
        let lines = multi_pv.clamp(1, self.moves.len());
        let mut report = self.report(0, lines);
        let mut instability = 0.0;
        for depth in 1..=self.last_depth() {
            let (previous_move, previous_value) = (self.moves[0].id, self.moves[0].value);
            self.iterate(depth, lines);
            if self.explorer.is_aborted() {
                // One line may have been improved on; several would mix two depths.
                if lines == 1 {
                    report = self.report(report.depth, 1);
                }
                break;
            }
            report = self.report(depth as u32, lines);
            progress(&report);
            instability =
                instability / 2.0 + f64::from(u8::from(self.moves[0].id != previous_move));
            if self.has_enough(
                depth,
                lines,
                instability,
                previous_value - self.moves[0].value,
            ) {
                break;
            }
        }
        self.explorer.publish();
        report
    }

    /// Fills the hash table for the leading thread, and keeps the `deepest` result of any helper.
    pub(super) fn help(mut self, index: usize, deepest: &Mutex<Report>) {
        // Every other helper runs a ply ahead, so that the threads drift apart.
        for depth in 1 + (index as i32 + 1) % 2..=MAX_DEPTH as i32 * self.last_depth().signum() {
            self.iterate(depth, 1);
            if self.explorer.is_aborted() {
                break;
            }
            let mut deepest = deepest.lock();
            if depth.unsigned_abs() > deepest.depth {
                *deepest = self.report(depth.unsigned_abs(), 1);
            }
        }
        self.explorer.publish();
    }

    /// Whether another iteration is not worth starting.
    fn has_enough(&self, depth: i32, lines: usize, instability: f64, fall: Value) -> bool {
        let Shared {
            limits,
            meter,
            mates,
            tuning,
            ..
        } = self.shared;
        if mates.is_some() && value::has_distance(self.moves[0].value) {
            return true;
        }
        let is_settled = |candidate: &RootMove| {
            value::has_distance(candidate.value)
                && value::is_past_doubt(value::distance(candidate.value), depth.unsigned_abs())
        };
        if limits.depth.is_none() && self.moves[..lines].iter().all(is_settled) {
            return true;
        }
        let nodes = self.explorer.nodes();
        if limits.enough_nodes.is_some_and(|enough| nodes >= enough) {
            return true;
        }
        let (Some(budget), false) = (meter.budget, meter.control.is_pondering()) else {
            return false;
        };
        if self.moves.len() == 1 && !limits.analyse {
            return depth >= FORCED_DEPTH;
        }
        // The next iteration takes about as long as all before it. A best move that keeps
        // changing, or a value that falls, earns more time. One whose rivals are refuted with few
        // nodes is obvious, and gets less.
        let [usual, by_change, by_fall, by_nodes] =
            [TimeShare, TimeByChange, TimeByFall, TimeByNodes].map(|it| f64::from(tuning[it]));
        let dominance = self.moves[0].nodes as f64 / nodes.max(1) as f64 - USUAL_SHARE_OF_NODES;
        let share = usual / 100.0
            * (1.0 - by_nodes / 100.0 * dominance)
            * (1.0 + by_change / 100.0 * instability)
            * (1.0 + (f64::from(fall) / by_fall).clamp(0.0, 1.0));
        budget
            .target
            .is_some_and(|target| meter.control.elapsed() >= target.mul_f64(share))
    }

    fn iterate(&mut self, depth: i32, lines: usize) {
        for first in 0..lines {
            self.aspiration_search(first, depth);
            if self.explorer.is_aborted() {
                return;
            }
            sort(&mut self.moves[..=first]);
        }
    }

    /// Finds the best of the moves from `first` on, starting with a window round its last value.
    fn aspiration_search(&mut self, first: usize, depth: i32) {
        let expected = self.moves[first].value;
        let is_narrow = depth >= ASPIRATION_DEPTH && !value::is_decisive(expected);
        let mut reach = if is_narrow {
            self.shared.tuning[AspirationWindow]
        } else {
            2 * INFINITY
        };
        let (mut alpha, mut beta) = (expected - reach, expected + reach);
        loop {
            let window = Window {
                alpha: alpha.max(-INFINITY),
                beta: beta.min(INFINITY),
                depth,
            };
            let value = self.search_moves(first, window);
            reach *= 2;
            match value {
                _ if self.explorer.is_aborted() => return,
                _ if value <= alpha => alpha = value - reach,
                _ if value >= beta => beta = value + reach,
                _ => return,
            }
        }
    }

    /// Each move that raises alpha moves up to `first`, so that an aborted pass still counts.
    fn search_moves(&mut self, first: usize, mut window: Window) -> Value {
        let mut best = -INFINITY;
        for index in first..self.moves.len() {
            let before = self.explorer.nodes();
            let value = (self.explorer).search_move(self.moves[index].id.0, window, index - first);
            self.moves[index].nodes += self.explorer.nodes() - before;
            if self.explorer.is_aborted() {
                break;
            }
            best = best.max(value);
            if value > window.alpha {
                window.alpha = value;
                let candidate = &mut self.moves[index];
                (candidate.value, candidate.replies) = (value, self.explorer.replies());
                self.moves[first..=index].rotate_right(1);
                if value >= window.beta {
                    break;
                }
            }
        }
        best
    }

    fn report(&mut self, depth: u32, lines: usize) -> Report {
        let line = |candidate: &RootMove| Line {
            score: value::to_score(candidate.value),
            moves: [&[candidate.id], &candidate.replies[..]].concat(),
        };
        let (nodes, table_hits) = self.explorer.publish();
        Report {
            depth,
            selective_depth: (self.explorer.deepest_ply() as u32).max(depth),
            nodes,
            table_hits,
            elapsed: self.shared.meter.control.elapsed(),
            hash_full: if nodes < NODES_TO_SAMPLE_TABLE {
                0
            } else {
                self.shared.hash_table.fullness()
            },
            lines: self.moves[..lines].iter().map(line).collect(),
            ..Report::default()
        }
    }
}

fn sort(moves: &mut [RootMove]) {
    moves.sort_by_key(|candidate| Reverse(candidate.value));
}
