//! The state of one search thread, and how it learns that time is up.

use std::sync::atomic::Ordering::Relaxed;

use super::explorer::Subject;
use super::ordering::Ranks;
use super::{Corrections, EvalCache, History, Shared, ThreadData};
use crate::base::cpu::Cpu;
use crate::game::{Estimate, Evaluate, Tactics};
use crate::search::endgame::Prober;
use crate::search::transposition::SharedTable;
use crate::search::value::{INFINITY, MAX_EVAL, Value};
use crate::search::{Meter, Tuning};

/// The longest line, extensions and quiescence included.
pub(super) const MAX_PLY: usize = 200;

pub(super) struct Worker<'a, G: Tactics, E, C> {
    pub(super) cpu: C,
    pub(super) shared: &'a Shared<'a>,
    pub(super) tuning: Tuning,
    pub(super) game: G,
    pub(super) hash_table: SharedTable<'a>,
    pub(super) prober: Option<Prober<'a, G>>,
    pub(super) history: &'a mut History,
    pub(super) corrections: &'a mut Corrections,
    pub(super) evaluator: E,
    evaluations: &'a mut EvalCache,
    /// The moves of every position on the current line.
    pub(super) moves: Vec<G::Move>,
    /// The ranks of those moves.
    pub(super) order: Vec<Ranks>,
    /// By ply: the slot of the move that led there.
    pub(super) slots: [usize; MAX_PLY + 1],
    /// By ply, from two before the root: the latest evaluation with that side to move.
    pub(super) evaluations_on_line: [Value; MAX_PLY + 2],
    /// The place of a move that the next position to be searched has to do without.
    pub(super) excluded: Option<usize>,
    /// The depth of the search that this line is part of. It limits the extensions.
    pub(super) root_depth: usize,
    /// The keys of the game's last positions that a repetition would draw in, with 0 for the others,
    /// and then those of the current line, by ply.
    pub(super) keys: Vec<u64>,
    /// The index of the root in `keys`.
    pub(super) root_index: usize,
    /// By ply: the best line found from there, backwards, as places in the move lists.
    pub(super) lines: Vec<Vec<usize>>,
    pub(super) deepest_ply: usize,
    /// The most pieces of a position in the endgame tables; 0 without them.
    pub(super) table_pieces: u32,
    /// Once set, every value on its way up is meaningless.
    pub(super) aborted: bool,
    pub(super) counts: NodeCounts<'a>,
}

impl<'a, G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'a, G, E, C> {
    pub(super) fn new(
        cpu: C,
        shared: &'a Shared<'a>,
        subject: &Subject<'a, G, E>,
        data: &'a mut ThreadData,
    ) -> Self {
        let Subject {
            play,
            evaluator,
            prober,
        } = subject;
        let mut keys = play.keys_to_search();
        let root_index = keys.len() - 1;
        keys.resize(root_index + MAX_PLY + 1, 0);
        Self {
            cpu,
            shared,
            tuning: shared.tuning,
            game: play.game.clone(),
            hash_table: shared.hash_table,
            prober: *prober,
            history: &mut data.history,
            corrections: &mut data.corrections,
            evaluator: evaluator.clone(),
            evaluations: &mut data.evaluations,
            moves: Vec::with_capacity(1_024),
            order: Vec::with_capacity(MAX_PLY),
            slots: [0; MAX_PLY + 1],
            evaluations_on_line: [INFINITY; _],
            excluded: None,
            root_depth: 0,
            keys,
            root_index,
            lines: vec![Vec::new(); MAX_PLY + 2],
            deepest_ply: 0,
            table_pieces: prober.map_or(0, |prober| prober.pieces),
            aborted: false,
            counts: NodeCounts::new(shared),
        }
    }

    /// Counts a node, unless the search has to end.
    #[inline(always)]
    pub(super) fn count_node(&mut self) -> bool {
        if self.counts.nodes >= self.counts.next_poll && self.counts.poll() {
            self.aborted = true;
            return false;
        }
        self.counts.nodes += 1;
        true
    }

    /// Makes a move and counts it as a node. `None` if the search has to end.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &G::Position, mv: G::Move) -> Option<G::Position> {
        if !self.count_node() {
            return None;
        }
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
    pub(super) fn estimate(&mut self, position: &G::Position) -> Estimate {
        let is_learned = self.evaluator.is_learned();
        let mut anew = std::convert::identity(
            #[inline(always)]
            || {
                let mut estimate = self.evaluator.estimate(self.cpu, position);
                if let Some(handicap) = self.shared.handicap {
                    estimate.value += handicap.misjudgement(self.game.key(position));
                }
                estimate.value = estimate.value.clamp(-MAX_EVAL, MAX_EVAL);
                estimate
            },
        );
        if !is_learned {
            return anew();
        }
        let mut estimate = self.evaluations.get_or(self.game.key(position), anew);
        if self.shared.selective {
            let correction = self
                .corrections
                .of(&self.tuning, self.game.structures(position));
            estimate.value = (estimate.value + correction).clamp(-MAX_EVAL, MAX_EVAL);
        }
        estimate
    }

    #[inline(always)]
    pub(super) fn prefetch_evaluation(&self, position: &G::Position) {
        if self.evaluator.is_learned() {
            self.evaluations.prefetch(self.game.key(position));
        }
    }

    /// The value of [`Self::estimate`], for callers off the hot path.
    #[inline(never)]
    pub(super) fn evaluate_cold(&mut self, position: &G::Position) -> Value {
        self.cpu.run(
            #[inline(always)]
            move || self.estimate(position).value,
        )
    }

    /// Starts a part of the search, which is aborted after `nodes` more.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.counts.ceiling = self.counts.nodes + nodes;
        self.counts.next_poll = self.counts.next_poll.min(self.counts.ceiling);
        self.aborted = false;
    }
}

/// One thread's counts, which also tell it when to look at its limits.
pub(super) struct NodeCounts<'a> {
    pub(super) nodes: u64,
    /// The table hits that have yet to be published.
    pub(super) table_hits: u64,
    pub(super) is_out_of_time: bool,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    nodes_published: u64,
    next_poll: u64,
    /// The count of nodes at which the current part of the search is given up.
    ceiling: u64,
}

impl<'a> NodeCounts<'a> {
    fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            nodes: 0,
            table_hits: 0,
            is_out_of_time: false,
            shared,
            meter: shared.meter,
            nodes_published: 0,
            next_poll: 0,
            ceiling: u64::MAX,
        }
    }

    /// Makes the next node look at the clock.
    pub(super) fn poll_soon(&mut self) {
        self.next_poll = self.next_poll.min(self.nodes);
    }

    /// Adds the new counts to the shared ones, and gives the nodes and table hits of all threads.
    pub(super) fn publish(&mut self) -> (u64, u64) {
        let nodes = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        let hits = std::mem::take(&mut self.table_hits);
        (
            self.shared.nodes.fetch_add(nodes, Relaxed) + nodes,
            self.shared.table_hits.fetch_add(hits, Relaxed) + hits,
        )
    }

    /// Whether the search has to end.
    #[cold]
    fn poll(&mut self) -> bool {
        let nodes_left = self.meter.node_limit.saturating_sub(self.publish().0);
        let nodes_left = nodes_left.min(self.ceiling - self.nodes);
        let is_wanted = !self.is_out_of_time && !self.shared.is_finished.load(Relaxed);
        let stride = self.meter.look(self.nodes).filter(|_| is_wanted);
        self.is_out_of_time = stride.is_none();
        self.next_poll = self.nodes + nodes_left.min(stride.unwrap_or(0));
        self.next_poll == self.nodes
    }
}
