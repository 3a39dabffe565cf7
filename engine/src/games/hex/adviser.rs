//! Hex as best-first search sees it: the network's priors, and the solver's knowledge.

use std::any::Any;
use std::sync::atomic::AtomicU64;

use super::board::Board;
use super::proof_search::solve;
use super::solver::{Glance, Proof, Search, Tools};
use super::{Hex, Position, SWAP, theorems};
use crate::base::hash::hash_of;
use crate::game::Rules;
use crate::games::set::Set;
use crate::network::conv::ConvNetwork;
use crate::search::bestfirst::{Advice, Adviser, CERTAIN, Edge, Scrutiny, Steering, follow_advice};
use crate::search::value::{TABLE_WIN, Value, WIN};
use crate::search::{Job, Meter, Report};
use crate::solve::{Effort, Memo};

/// A new node lists at most so many moves, and none with less of the best one's prior than this.
const LIKELY_MOVES: usize = 20;
const LEAST_SHARE: f32 = 0.004;

/// The prior of a move that is added later, and how many are added unasked.
const LATE_PRIOR: u16 = 40;
const FEW_MOVES: usize = 4;

/// The solver's results get one part in so many of the memory.
pub(crate) const MEMO_SHARE: usize = 4;

/// The most that the open lines of one try take beside that.
const FRONTIER_BYTES: usize = 1 << 20;

/// The solver is tried at the root from this lead on, and always with so few empty cells.
const CLEAR_LEAD: Value = CERTAIN * 8 / 10;
const FEW_CELLS: usize = 40;

/// What lasts from one search to the next.
struct Desk<const N: usize> {
    board: Board<N>,
    memo: Memo<Proof<N>>,
    /// By thread.
    tools: Vec<Tools<N>>,
}

struct HexAdviser<'a, const N: usize> {
    hex: &'a Hex,
    root: &'a Position,
    meter: Meter<'a>,
    search: Search<'a, N>,
    /// Moves with their weights.
    ranked: Vec<(f32, u16)>,
}

pub(super) fn search<const N: usize>(
    hex: &Hex,
    root: &Position,
    network: &ConvNetwork,
    job: Job<'_>,
) -> Report {
    let moves = hex.empty(root).len() + usize::from(hex.may_swap(root));
    let (meter, memo_bytes) = (job.stepwise_meter(moves), job.trees.bytes / MEMO_SHARE);
    let graph = job.trees.graph_for(Steering::Priors, memo_bytes);
    let kept = graph
        .aids
        .take()
        .and_then(|it| (it as Box<dyn Any>).downcast().ok());
    let mut desk: Box<Desk<N>> = kept.unwrap_or_else(|| {
        Box::new(Desk {
            board: Board::new(hex.board.rows, hex.board.columns),
            memo: Memo::new(memo_bytes),
            tools: Vec::new(),
        })
    });
    let Desk { board, memo, tools } = &mut *desk;
    tools.resize_with(job.threads.len(), || Tools::new(board));
    let mut advisers = Vec::from_iter(tools.iter_mut().map(|tools| HexAdviser {
        hex,
        root,
        meter,
        search: Search::new(board, memo, Some(network), tools),
        ranked: Vec::new(),
    }));
    let advisers = advisers
        .iter_mut()
        .map(|it| it as &mut dyn Adviser)
        .collect();
    let report = follow_advice(
        job.helpers,
        advisers,
        graph,
        (job.limits, job.settings.multi_pv, meter),
        job.progress,
    );
    graph.aids = Some(desk);
    report
}

impl<const N: usize> HexAdviser<'_, N> {
    fn position_at(&self, path: &[usize]) -> Position {
        path.iter().fold(*self.root, |position, &place| {
            self.hex.play(&position, self.move_at(&position, place))
        })
    }

    fn move_at(&self, position: &Position, place: usize) -> u16 {
        let cell = self.hex.empty(position).resized::<N>().members().nth(place);
        cell.map_or(SWAP, |cell| cell as u16)
    }

    fn edge(&self, position: &Position, mv: u16, prior: u16) -> Edge {
        let next = self.hex.play(position, mv);
        let mut edge = Edge::new(
            self.hex.empty(position).count_below(mv.into()),
            hash_of(&next),
            0,
        );
        edge.prior = prior;
        if next.connected.is_some() {
            edge.end(WIN - 1);
        }
        edge
    }

    /// Whether the swap rule makes the worth of the moves other than in plain Hex.
    fn is_swap_ahead(&self, position: &Position) -> bool {
        let hex = self.hex;
        hex.may_swap(position) || (hex.has_swap && !position.is_swapped && hex.is_new(position))
    }

    /// Gives what can be proven, and the nodes that this took.
    fn examine(&mut self, position: &Position, how: Scrutiny) -> (Glance<N>, u64) {
        if let Some(finding) = theorems::constructive(self.hex, position) {
            let proof = finding
                .best
                .map(|cell| Proof::win(Some(cell.into()), Set::EMPTY));
            return (Glance::Decided(proof.unwrap_or(Proof::loss(Set::EMPTY))), 0);
        }
        let (board, spent) = (self.search.board, AtomicU64::new(0));
        let filled = board.fill(position.stones.map(Set::resized), board.all);
        let known = self
            .search
            .recall(filled.stones, position.turn)
            .map(Glance::Decided);
        let glance = known.unwrap_or_else(|| self.search.glance(filled.stones, position.turn));
        let is_ripe = how.lead.abs() >= CLEAR_LEAD || self.hex.empty(position).len() <= FEW_CELLS;
        if matches!(glance, Glance::Decided(_)) || how.nodes == 0 || !is_ripe {
            return (glance, 1);
        }
        let mut meter = self.meter;
        meter.node_limit = how.nodes * self.search.cost_of_judging() / 2;
        let effort = Effort {
            meter,
            nodes: &spent,
            threads: 1,
            bytes: FRONTIER_BYTES,
        };
        let proof = solve(&mut self.search, &filled, position.turn, &effort);
        (
            proof.map_or(glance, Glance::Decided),
            1 + spent.into_inner() / self.search.cost_of_judging(),
        )
    }
}

impl<const N: usize> Adviser for HexAdviser<'_, N> {
    fn root_key(&self) -> u64 {
        hash_of(self.root)
    }

    fn advise(&mut self, path: &[usize], lists_all: bool, edges: &mut Vec<Edge>) -> Advice {
        let (hex, position) = (self.hex, self.position_at(path));
        let (empty, is_swap_ahead) = (hex.empty(&position), self.is_swap_ahead(&position));
        let judgement = (self
            .search
            .judge(position.stones.map(Set::resized), position.turn))
        .expect("it has a network");
        let (mut lead, spread) = ((judgement.value / 2.0).tanh(), judgement.spread);
        self.ranked.clear();
        self.ranked.extend(
            empty
                .members()
                .map(|cell| (judgement.priors[cell], cell as u16)),
        );
        let best = self.ranked.iter().fold(f32::MIN, |best, it| best.max(it.0));
        if hex.may_swap(&position) {
            self.ranked.push((best + 1.0, SWAP));
            lead = lead.abs();
        } else if is_swap_ahead {
            // The network knows the strongest first moves, and here the most even one is wanted.
            self.ranked.iter_mut().for_each(|it| it.0 = best);
            lead = 0.0;
        }
        let (count, lists_all) = (self.ranked.len(), lists_all || is_swap_ahead);
        // A move that connects has to be listed, whatever the network thinks of it.
        let joining = hex
            .board
            .joining(position.turn, position.stones[position.turn]);
        for (logit, _) in self
            .ranked
            .iter_mut()
            .filter(|it| it.1 != SWAP && joining.has(it.1.into()))
        {
            *logit = best + 1.0;
        }
        self.ranked
            .retain(|it| lists_all || it.0 >= best + LEAST_SHARE.ln());
        self.ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.ranked
            .truncate(if lists_all { count } else { LIKELY_MOVES });
        self.ranked
            .iter_mut()
            .for_each(|it| it.0 = (it.0 - best).exp());
        let scale = f32::from(u16::MAX) / self.ranked.iter().map(|it| it.0).sum::<f32>();
        let edge =
            |&(weight, mv): &(f32, u16)| self.edge(&position, mv, ((weight * scale) as u16).max(1));
        edges.extend(self.ranked.iter().map(edge));
        Advice {
            lead: (lead * CERTAIN as f32) as Value,
            spread: (2.0 * spread * CERTAIN as f32) as Value,
            is_whole: edges.len() == count,
        }
    }

    fn scrutinise(&mut self, path: &[usize], how: Scrutiny, edges: &mut Vec<Edge>) -> (u64, bool) {
        let position = self.position_at(path);
        if self.is_swap_ahead(&position) {
            return (0, true);
        }
        let (glance, nodes) = self.examine(&position, how);
        let cells = Vec::from_iter(self.hex.empty(&position).members());
        let cell_of = |edge: &Edge| cells[usize::from(edge.place)];
        let listed: Set<N> = edges.iter().map(cell_of).collect();
        let (sound, wins) = match glance {
            Glance::Open { sound, .. } => (sound, false),
            Glance::Decided(Proof {
                mover_wins: false, ..
            }) => (Set::EMPTY, false),
            // Where any move wins, the likeliest is the one that gets on with it.
            Glance::Decided(Proof { by, .. }) => {
                (Set::of(by.map_or(cell_of(&edges[0]), usize::from)), true)
            }
        };
        let missing = sound - listed;
        let adds = how.completes || missing.len() <= FEW_MOVES || !sound.meets(listed);
        if adds {
            edges.extend(
                missing
                    .members()
                    .map(|cell| self.edge(&position, cell as u16, LATE_PRIOR)),
            );
        }
        let open = edges.iter_mut().filter(|it| !it.is_proven());
        if wins || sound.is_empty() {
            let proven = open.filter(|it| !wins || sound.has(cell_of(it)));
            proven.for_each(|it| it.prove(if wins { TABLE_WIN } else { -TABLE_WIN }));
        } else if !how.keeps_all {
            edges.retain(|it| it.is_proven() || sound.has(cell_of(it)));
        }
        (nodes, adds)
    }
}
