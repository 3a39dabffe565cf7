//! Iterative deepening: the root moves, aspiration windows, MultiPV, and when to stop.

use std::cmp::Reverse;

use super::node::Window;
use super::reductions::Promise;
use super::worker::Worker;
use crate::cpu::Cpu;
use crate::eval::Evaluate;
use crate::games::Tactics;
use crate::play::Play;
use crate::search::value::{self, INFINITY, Value};
use crate::search::{Line, MAX_DEPTH, Report};
use crate::state::MoveId;

/// The first depth that is searched with a narrow window, and half of that window.
const ASPIRATION_DEPTH: i32 = 5;
const ASPIRATION_WINDOW: Value = 12;

/// The depth for a move that is forced: enough to give it a score and a reply.
const FORCED_DEPTH: i32 = 4;

/// Fewer nodes barely mark the table, and looking at it would take a tenth of their time.
const NODES_TO_SAMPLE_TABLE: u64 = 4_096;

struct RootMove<M> {
    mv: M,
    value: Value,
    /// The move, and the best line after it.
    line: Vec<MoveId>,
}

pub(super) struct Root<'a, G: Tactics, E, C> {
    worker: Worker<'a, G, E, C>,
    position: G::Position,
    /// Best first.
    moves: Vec<RootMove<G::Move>>,
    is_forced: bool,
}

impl<'a, G: Tactics, E: Evaluate<G>, C: Cpu> Root<'a, G, E, C> {
    pub(super) fn new(worker: Worker<'a, G, E, C>, play: &Play<G>) -> Self {
        let position = play.position_to_search();
        let moves = (play.legal.iter().enumerate())
            .filter(|&(place, _)| worker.team.limits.admits(place, play.legal.len()))
            .map(|(place, &mv)| RootMove {
                mv,
                value: 0,
                line: vec![MoveId(place)],
            })
            .collect();
        let is_forced = play.game.is_forced(&position);
        let mut root = Self {
            worker,
            position,
            moves,
            is_forced,
        };
        root.order_by_quiescence();
        root
    }

    /// Gives each move a first value, so that there is an answer however soon the search ends.
    ///
    /// The draw counters are left out. When they draw every move, the order that remains is that
    /// of a game that goes on, which is safe if the opponent counts differently.
    fn order_by_quiescence(&mut self) {
        let worker = &mut self.worker;
        let position = worker.game.without_draw_counts(&self.position);
        for candidate in &mut self.moves {
            let next = worker.play(&position, candidate.mv);
            let resolved = next.map(|next| -worker.quiesce(&next, 1, -INFINITY, INFINITY, false));
            candidate.value = match resolved {
                Some(value) if !worker.aborted => value,
                _ => -worker.evaluate(&worker.game.play(&position, candidate.mv)),
            };
        }
        self.moves.sort_by_key(|candidate| Reverse(candidate.value));
    }

    /// Searches until a limit is reached, reporting each finished depth.
    pub(super) fn lead(mut self, multi_pv: usize, progress: &mut dyn FnMut(&Report)) -> Report {
        let limits = self.worker.team.limits;
        let lines = multi_pv.clamp(1, self.moves.len());
        let last_depth = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as i32;
        let mut report = self.report(0, lines);
        let mut unrest = 0.0;
        for depth in 1..=last_depth {
            let (previous_move, previous_value) = (self.moves[0].mv, self.moves[0].value);
            self.iterate(depth, lines);
            if self.worker.aborted {
                // One line may have been improved on; several would mix two depths.
                if lines == 1 {
                    report = self.report(report.depth, 1);
                }
                break;
            }
            report = self.report(depth as u32, lines);
            progress(&report);
            unrest = unrest / 2.0 + f64::from(u8::from(self.moves[0].mv != previous_move));
            if self.has_enough(depth, lines, unrest, previous_value - self.moves[0].value) {
                break;
            }
        }
        self.worker.report_nodes();
        report
    }

    /// Fills the hash table for the leading thread.
    pub(super) fn help(mut self, index: usize) {
        // Every other helper runs a ply ahead, so that the threads drift apart.
        for depth in 1 + (index as i32 + 1) % 2..=MAX_DEPTH as i32 {
            self.iterate(depth, 1);
            if self.worker.aborted {
                break;
            }
        }
        self.worker.report_nodes();
    }

    /// Whether another iteration is not worth starting.
    fn has_enough(&self, depth: i32, lines: usize, unrest: f64, fall: Value) -> bool {
        let team = self.worker.team;
        let is_settled = |candidate: &RootMove<G::Move>| {
            value::has_distance(candidate.value)
                && value::is_past_doubt(value::distance(candidate.value), depth.unsigned_abs())
        };
        if team.limits.depth.is_none() && self.moves[..lines].iter().all(is_settled) {
            return true;
        }
        let (Some(budget), false) = (team.budget, team.control.is_pondering()) else {
            return false;
        };
        if self.moves.len() == 1 && !team.limits.analyse {
            return depth >= FORCED_DEPTH;
        }
        // The next iteration takes about as long as all before it. A best move that keeps
        // changing, or a value that falls, earns more time.
        let share = 0.55 * (1.0 + 0.5 * unrest) * (1.0 + f64::from(fall.clamp(0, 40)) / 40.0);
        budget
            .target
            .is_some_and(|target| team.control.elapsed() >= target.mul_f64(share))
    }

    fn iterate(&mut self, depth: i32, lines: usize) {
        for first in 0..lines {
            self.aspire(first, depth);
            if self.worker.aborted {
                return;
            }
            self.moves[..=first].sort_by_key(|candidate| Reverse(candidate.value));
        }
    }

    /// Finds the best of the moves from `first` on, starting with a window round its last value.
    fn aspire(&mut self, first: usize, depth: i32) {
        let expected = self.moves[first].value;
        let is_narrow = depth >= ASPIRATION_DEPTH && !value::is_decisive(expected);
        let mut reach = if is_narrow {
            ASPIRATION_WINDOW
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
                _ if self.worker.aborted => return,
                _ if value <= alpha => alpha = value - reach,
                _ if value >= beta => beta = value + reach,
                _ => return,
            }
        }
    }

    /// Each move that raises alpha moves up to `first`, so that an aborted pass still counts.
    fn search_moves(&mut self, first: usize, window: Window) -> Value {
        let Window {
            mut alpha,
            beta,
            depth,
        } = window;
        let mut best = -INFINITY;
        for index in first..self.moves.len() {
            let worker = &mut self.worker;
            let Some(next) = worker.enter(&self.position, self.moves[index].mv, 0) else {
                break;
            };
            let reduction = if self.is_forced {
                0
            } else {
                worker.reduction::<true>(&next, depth, index - first, Promise::default())
            };
            let mut value = INFINITY;
            if index > first {
                value =
                    worker.descend::<false>(&next, 1, Window::above(alpha, depth - 1 - reduction));
            }
            if value > alpha {
                value = worker.descend::<true>(
                    &next,
                    1,
                    Window {
                        alpha,
                        beta,
                        depth: depth - 1,
                    },
                );
            }
            if worker.aborted {
                break;
            }
            best = best.max(value);
            if value > alpha {
                alpha = value;
                let candidate = &mut self.moves[index];
                candidate.value = value;
                candidate.line.truncate(1);
                candidate
                    .line
                    .extend(worker.lines[1].iter().rev().map(|&place| MoveId(place)));
                self.moves[first..=index].rotate_right(1);
                if value >= beta {
                    break;
                }
            }
        }
        best
    }

    fn report(&mut self, depth: u32, lines: usize) -> Report {
        let line = |candidate: &RootMove<G::Move>| Line {
            score: value::to_score(candidate.value),
            moves: candidate.line.clone(),
        };
        let nodes = self.worker.report_nodes();
        Report {
            depth,
            selective_depth: (self.worker.deepest_ply as u32).max(depth),
            nodes,
            table_hits: self.worker.report_table_hits(),
            elapsed: self.worker.team.control.elapsed(),
            hash_full: if nodes < NODES_TO_SAMPLE_TABLE {
                0
            } else {
                self.worker.table.fullness()
            },
            lines: self.moves[..lines].iter().map(line).collect(),
            ..Report::default()
        }
    }
}
