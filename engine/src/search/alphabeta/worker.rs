//! The state of one search thread, and how it learns that time is up.

use std::sync::atomic::Ordering::Relaxed;

use super::ordering::Ranks;
use super::{EvalCache, History, Memory, Team};
use crate::cpu::Cpu;
use crate::eval::Evaluate;
use crate::games::Tactics;
use crate::play::Play;
use crate::search::table::SharedTable;
use crate::search::value::{MAX_EVAL, Value};

/// The longest line, extensions and quiescence included.
pub(super) const MAX_PLY: usize = 200;

pub(super) struct Worker<'a, G: Tactics, E, C> {
    pub(super) cpu: C,
    pub(super) team: &'a Team<'a>,
    pub(super) game: G,
    pub(super) table: SharedTable<'a>,
    pub(super) history: &'a mut History,
    pub(super) evaluator: E,
    evaluations: &'a mut EvalCache,
    /// The moves of every position on the current line.
    pub(super) moves: Vec<G::Move>,
    /// The ranks of those moves.
    pub(super) order: Vec<Ranks>,
    /// By ply: the slot of the move that led there.
    pub(super) slots: [usize; MAX_PLY + 1],
    /// The keys of the game's last positions and then of the current line, by ply.
    pub(super) keys: Vec<u64>,
    /// The index of the root in `keys`.
    pub(super) root_index: usize,
    /// By ply: the best line found from there, backwards, as places in the move lists.
    pub(super) lines: Vec<Vec<usize>>,
    pub(super) deepest_ply: usize,
    /// The most pieces of a position in the endgame tables; 0 without them.
    pub(super) table_pieces: u32,
    /// Those that are not yet in the team's count.
    pub(super) table_hits: u64,
    /// Once set, every value on its way up is meaningless.
    pub(super) aborted: bool,
    nodes: u64,
    nodes_reported: u64,
    next_poll: u64,
    /// The count of nodes at which the current part of the search is given up.
    ceiling: u64,
}

impl<'a, G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'a, G, E, C> {
    pub(super) fn new(
        cpu: C,
        team: &'a Team<'a>,
        play: &Play<G>,
        evaluator: E,
        memory: &'a mut Memory,
    ) -> Self {
        let played = play.repeatable().iter().chain([&play.position]);
        let mut keys: Vec<u64> = played.map(|earlier| play.game.key(earlier)).collect();
        let root_index = keys.len() - 1;
        keys.resize(root_index + MAX_PLY + 1, 0);
        Self {
            cpu,
            team,
            game: play.game.clone(),
            table: team.table,
            history: &mut memory.history,
            evaluator,
            evaluations: &mut memory.evaluations,
            moves: Vec::with_capacity(1_024),
            order: Vec::with_capacity(MAX_PLY),
            slots: [0; MAX_PLY + 1],
            keys,
            root_index,
            lines: vec![Vec::new(); MAX_PLY + 2],
            deepest_ply: 0,
            table_pieces: team.tables.map_or(0, |prober| prober.pieces),
            table_hits: 0,
            aborted: false,
            nodes: 0,
            nodes_reported: 0,
            ceiling: u64::MAX,
            // The first nodes are searched even if time is up, so that the move is no blunder.
            next_poll: team
                .limits
                .nodes
                .map_or(G::POLL_INTERVAL, |limit| limit.min(G::POLL_INTERVAL)),
        }
    }

    /// Makes a move and counts it as a node. `None` if the search has to end.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &G::Position, mv: G::Move) -> Option<G::Position> {
        if self.nodes >= self.next_poll && self.poll() {
            return None;
        }
        self.nodes += 1;
        Some(self.game.play(position, mv))
    }

    /// As [`Self::play`], for a move from `ply` whose replies are going to be ordered.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        ply: usize,
    ) -> Option<G::Position> {
        self.slots[ply + 1] = self.game.move_slot(position, mv);
        self.play(position, mv)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &G::Position) -> Value {
        let is_learned = self.evaluator.is_learned();
        let mut evaluate = std::convert::identity(
            #[inline(always)]
            || {
                let mut value = self.evaluator.evaluate(self.cpu, position);
                if let Some(handicap) = self.team.handicap {
                    value += handicap.misjudgement(self.game.key(position));
                }
                value.clamp(-MAX_EVAL, MAX_EVAL)
            },
        );
        if is_learned {
            self.evaluations.get_or(self.game.key(position), evaluate)
        } else {
            evaluate()
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_evaluation(&self, position: &G::Position) {
        if self.evaluator.is_learned() {
            self.evaluations.prefetch(self.game.key(position));
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Makes the next node look at the clock.
    pub(super) fn poll_soon(&mut self) {
        self.next_poll = self.next_poll.min(self.nodes.max(G::POLL_INTERVAL));
    }

    /// Starts a part of the search, which is aborted after `nodes` more.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.ceiling = self.nodes + nodes;
        self.next_poll = self.next_poll.min(self.ceiling);
        self.aborted = false;
    }

    /// Adds this thread's new nodes to the team's, and gives the total.
    pub(super) fn report_nodes(&mut self) -> u64 {
        let new = self.nodes - self.nodes_reported;
        self.nodes_reported = self.nodes;
        if self.table_hits > 0 {
            (self.team.table_hits).fetch_add(std::mem::take(&mut self.table_hits), Relaxed);
        }
        self.team.nodes.fetch_add(new, Relaxed) + new
    }

    /// Those of all threads, this one's latest included.
    pub(super) fn report_table_hits(&mut self) -> u64 {
        self.report_nodes();
        self.team.table_hits.load(Relaxed)
    }

    /// Whether the search has to end.
    #[cold]
    fn poll(&mut self) -> bool {
        let team = self.team;
        let nodes_left = team
            .limits
            .nodes
            .unwrap_or(u64::MAX)
            .saturating_sub(self.report_nodes())
            .min(self.ceiling - self.nodes);
        let is_late = team.budget.is_some_and(|budget| {
            team.control
                .clock_used()
                .is_some_and(|used| used >= budget.deadline)
        });
        let is_told = is_late || team.control.is_stopped() || team.finished.load(Relaxed);
        self.aborted = nodes_left == 0 || (is_told && self.nodes >= G::POLL_INTERVAL);
        if !self.aborted {
            self.next_poll = self.nodes + nodes_left.min(G::POLL_INTERVAL);
        }
        self.aborted
    }
}
