//! Picking leaves by a learned prior and the mean of the values behind each move (PUCT).
//!
//! Means forgive an evaluation its errors, where minimax would seek them out. Proofs are backed up
//! exactly, and the more often a node is visited, the harder the game looks for one there.
//! A *node* of a report or a limit is one evaluation, or as much time spent on a proof.

use super::crew::{Claim, Common, Crew, Grower, Recruit, Standing};
use super::graph::{CERTAIN, Edge, Graph, MAX_TREE_PLY, Node, Path};
use crate::search::value::{self, TABLE_WIN, Value};
use crate::search::{Helpers, Limits, Line, Meter, Report};

/// How much a prior counts against a mean, which lies between -1 and 1.
const EXPLORATION: f32 = 1.5;

/// That holds at this spread. Where the evaluation is surer, the search stays with the best moves.
const USUAL_SPREAD: f32 = 0.2;
const LEAST_SPREAD: f32 = 0.03;

/// How much worse than its node an untried move is taken to be, once the tried ones have all the prior.
const UNTRIED_LOSS: f32 = 0.3;

/// The visits at which a node is first scrutinised. Each further time takes four times as many.
const FIRST_SCRUTINY: u64 = 8;

/// From so many visits on, a node has every move that could matter.
const VISITS_FOR_ALL_MOVES: u64 = 512;

/// The visits of the root at depth 0. Each depth doubles them.
const FIRST_VISITS: u64 = 4;

/// What a game says of a position that is not over.
pub(crate) struct Advice {
    /// For the side to move: see [`CERTAIN`].
    pub(crate) lead: Value,
    /// How far from that a search is likely to end up.
    pub(crate) spread: Value,
    /// Whether no move that is left out could be better than all those listed.
    pub(crate) is_whole: bool,
}

/// A request to look for a proof.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scrutiny {
    /// The most nodes to spend beyond a glance.
    pub(crate) nodes: u64,
    /// The mean so far, for the side to move.
    pub(crate) lead: Value,
    /// Whether every move that could matter has to be added.
    pub(crate) completes: bool,
    /// Whether moves that cannot matter have to stay.
    pub(crate) keeps_all: bool,
}

/// A game with a learned prior, as one thread sees it. A path has the places of the moves from the root.
pub(crate) trait Adviser: Send {
    fn root_key(&self) -> u64;

    /// Lists the likely moves, or with `lists_all` all moves, the likeliest first.
    fn advise(&mut self, path: &[usize], lists_all: bool, edges: &mut Vec<Edge>) -> Advice;

    /// Proves edges, drops those that cannot matter, and adds some that may. One at least stays.
    /// Gives the nodes that this took, and whether the list is whole now.
    fn scrutinise(&mut self, path: &[usize], how: Scrutiny, edges: &mut Vec<Edge>) -> (u64, bool);
}

struct Visitor<'a> {
    adviser: &'a mut dyn Adviser,
    limits: &'a Limits,
    lines: usize,
    path: Path,
    /// The node at the end of the path, and what is to be done there if it exists.
    key: u64,
    scrutiny: Option<Scrutiny>,
    /// What the work has found.
    node: Node,
    edges: Vec<Edge>,
    nodes: u64,
}

/// Searches with a thread for each adviser.
pub(crate) fn follow_advice(
    threads: &Helpers,
    advisers: Vec<&mut dyn Adviser>,
    graph: &mut Graph,
    (limits, lines, meter): (&Limits, usize, Meter<'_>),
    progress: &mut dyn FnMut(&Report),
) -> Report {
    let mut visitors = advisers.into_iter().map(|adviser| Visitor {
        adviser,
        limits,
        lines,
        path: Path::default(),
        key: 0,
        scrutiny: None,
        node: Node::default(),
        edges: Vec::new(),
        nodes: 0,
    });
    let mut leader = visitors.next().expect("an engine has a thread");
    let helpers = visitors.map(|visitor| -> Recruit<'_> { Box::new(move || Box::new(visitor)) });
    Crew::new(graph, meter, limits.depth).run(
        &mut leader,
        threads,
        helpers.collect(),
        &|| {},
        progress,
    )
}

fn visits(node: &Node) -> u64 {
    1 + node.edges.iter().map(|it| u64::from(it.work)).sum::<u64>()
}

/// The value of a node for the side to move, and whether that is proven.
fn value_of(node: &Node) -> (Value, bool) {
    let (mut sum, mut count, mut best, mut is_open) = (i64::from(node.estimate), 1, None, false);
    for edge in &node.edges {
        if edge.is_proven() {
            best = best.max(Some(edge.value()));
        } else {
            sum += i64::from(edge.work) * i64::from(edge.value);
            (count, is_open) = (count + i64::from(edge.work), true);
        }
    }
    match best {
        Some(best @ 1..) => (best, true),
        _ if is_open => ((sum / count) as Value, false),
        // The moves that were left out might take longer to lose.
        _ if node.is_whole => (-TABLE_WIN, true),
        _ => (-CERTAIN, false),
    }
}

/// The open edge with the highest upper confidence bound.
fn most_urgent(node: &Node, lead: Value, visits: u64) -> Option<usize> {
    let share = |value: Value| value as f32 / CERTAIN as f32;
    let prior = |edge: &Edge| f32::from(edge.prior) / f32::from(u16::MAX);
    let open = || node.edges.iter().enumerate().filter(|it| !it.1.is_proven());
    let (mut tried, mut total) = (0.0, f32::MIN_POSITIVE);
    for (_, edge) in open() {
        tried += prior(edge) * f32::from(edge.work > 0);
        total += prior(edge);
    }
    let untried = share(lead) - UNTRIED_LOSS * (tried / total).sqrt();
    let doubt = (share(node.spread.into()) + LEAST_SPREAD) / USUAL_SPREAD;
    let reach = EXPLORATION * (doubt * visits as f32).sqrt() / total;
    let urgency = |edge: &Edge| {
        let (walks, busy) = (edge.work as f32, f32::from(edge.busy));
        let mean = if edge.work > 0 {
            share(edge.value())
        } else {
            untried
        };
        // A walk that is under way counts as a loss, so that the other threads go elsewhere.
        mean - (mean + 1.0) * busy / (walks + busy).max(1.0)
            + reach * prior(edge) / (1.0 + walks + busy)
    };
    let urgencies = open().map(|(nth, edge)| (nth, urgency(edge)));
    urgencies
        .reduce(|best, it| if it.1 > best.1 { it } else { best })
        .map(|it| it.0)
}

impl Visitor<'_> {
    /// Whether the moves at the root are wanted for their own sake, and not only the best.
    fn shows_all(&self) -> bool {
        self.lines > 1 || !self.limits.root_moves.is_empty()
    }

    fn is_settled(&self, root: &Node) -> bool {
        let wins = root
            .edges
            .iter()
            .filter(|it| it.is_proven() && it.value > 0);
        wins.count() >= self.lines || (root.is_whole && root.edges.iter().all(Edge::is_proven))
    }

    fn advise(&mut self, lists_all: bool) {
        self.edges.clear();
        let advice = (self.adviser).advise(&self.path.places, lists_all, &mut self.edges);
        for edge in self.edges.iter_mut().filter(|it| !it.is_proven()) {
            (edge.value, edge.estimate) = (advice.lead as i16, advice.lead as i16);
        }
        self.nodes = 1;
        self.node = Node {
            estimate: advice.lead as i16,
            spread: advice.spread as i16,
            is_whole: advice.is_whole,
            ..Node::default()
        };
    }

    /// Stores the node that was found, whose edges take over what the graph has on them.
    fn store(&mut self, graph: &mut Graph) {
        if let Some(old) = graph.touch(self.key) {
            for edge in &mut self.edges {
                if let Some(&mut known) = old.edge_mut(edge.place.into()) {
                    (edge.work, edge.busy) = (known.work, known.busy);
                    if !edge.is_proven() {
                        (edge.value, edge.costs) = (known.value, known.costs);
                    }
                }
            }
        }
        let node = Node {
            edges: self.edges.as_slice().into(),
            ..std::mem::take(&mut self.node)
        };
        graph.insert(self.key, node);
    }

    /// Ends the walk, which adds `walks` to each edge. Some of the nodes may be gone by now.
    fn back_up(&self, graph: &mut Graph, walks: u32) {
        let mut below = graph.get(self.key).map(value_of);
        for (key, place) in self.path.steps() {
            below = graph.touch(key).map(|node| {
                if let Some(edge) = node.edge_mut(place) {
                    edge.busy = edge.busy.saturating_sub(1);
                    edge.work = edge.work.saturating_add(walks);
                    match below.filter(|_| !edge.is_proven()) {
                        Some((value, true)) => edge.prove(value::rebase(-value, -1)),
                        Some((lead, false)) => edge.value = -lead as i16,
                        None => {}
                    }
                }
                value_of(node)
            });
        }
    }

    /// What is due in a node that a walk has come to, before any walk goes on from it.
    fn scrutiny_of(&self, node: &Node, lead: Value, nodes_left: u64) -> Option<Scrutiny> {
        let (visits, is_root) = (visits(node), self.path.places.is_empty());
        let is_spent = node.edges.iter().all(Edge::is_proven);
        let is_due = visits >> (2 * node.scrutinies.min(31)) >= FIRST_SCRUTINY;
        let completes = !node.is_whole && (is_spent || visits >= VISITS_FOR_ALL_MOVES);
        let can_find_more = is_root || node.scrutinies == 0 || completes;
        (is_spent || is_due && can_find_more).then_some(Scrutiny {
            nodes: if is_root { visits.min(nodes_left) } else { 0 },
            lead,
            completes,
            keeps_all: is_root && self.shows_all(),
        })
    }
}

impl Grower for Visitor<'_> {
    fn plant(&mut self, common: &mut Common<'_>) {
        common.graph.set_root(self.adviser.root_key(), self.limits);
        self.key = common.graph.root;
        if self.shows_all() || common.graph.get(self.key).is_none() {
            self.advise(self.shows_all());
            let count = self.edges.len();
            (self.edges).retain(|edge| self.limits.admits(edge.place.into(), count));
            self.store(common.graph);
            common.nodes = 1;
        }
    }

    fn review(&mut self, common: &mut Common<'_>) -> Standing {
        let root = common.graph.root();
        let is_finished = self.is_settled(root);
        Standing {
            depth: (visits(root) / FIRST_VISITS)
                .max(1 + u64::from(is_finished))
                .ilog2(),
            is_finished,
        }
    }

    fn lines(&self, common: &Common<'_>) -> Vec<Line> {
        common.graph.lines(common.graph.root, self.lines)
    }

    fn claim(&mut self, common: &mut Common<'_>) -> Claim {
        let graph = &mut *common.graph;
        let nodes_left = (self.limits.nodes).map_or(u64::MAX, |most| most - common.nodes);
        if self.is_settled(graph.root()) {
            return Claim::Taken;
        }
        self.path.clear();
        (self.key, self.scrutiny) = (graph.root, None);
        // The edge that led here, as it was before this walk.
        let mut last: Option<Edge> = None;
        while let Some(node) = graph.touch(self.key) {
            let (lead, is_proven) = value_of(node);
            // The first walk along an edge that joins a known node only fetches its value.
            let is_known = last.is_some_and(|it| is_proven || it.work == 0);
            if is_known || self.path.places.len() >= MAX_TREE_PLY {
                self.back_up(graph, 1);
                common.nodes += 1;
                return Claim::Nothing;
            }
            let lead = lead.clamp(-CERTAIN, CERTAIN);
            self.scrutiny = self.scrutiny_of(node, lead, nodes_left);
            if self.scrutiny.is_some() {
                // A node that has become the root may be several scrutinies behind.
                node.scrutinies = (visits(node) / FIRST_SCRUTINY).max(1).ilog(4) as u8 + 1;
                self.edges.clear();
                self.edges.extend(&node.edges);
                return Claim::Leaf;
            }
            let nth = most_urgent(node, lead, visits(node)).expect("a spent node is scrutinised");
            let edge = &mut node.edges[nth];
            self.path.push(self.key, edge);
            (self.key, last) = (edge.key, Some(*edge));
            edge.busy += 1;
        }
        if last.is_some_and(|it| it.busy > 0) {
            self.back_up(graph, 0);
            return Claim::Taken;
        }
        common.deepest_ply = common.deepest_ply.max(self.path.places.len());
        Claim::Leaf
    }

    fn work(&mut self) {
        match self.scrutiny {
            // The game would speak of moves that are ruled out.
            Some(_) if self.path.places.is_empty() && !self.limits.root_moves.is_empty() => {
                (self.nodes, self.node.is_whole) = (0, true);
            }
            Some(how) => {
                (self.nodes, self.node.is_whole) =
                    (self.adviser).scrutinise(&self.path.places, how, &mut self.edges);
            }
            None => self.advise(false),
        }
    }

    fn record(&mut self, common: &mut Common<'_>) {
        common.nodes = (common.nodes + self.nodes).min(self.limits.nodes.unwrap_or(u64::MAX));
        match (self.scrutiny, common.graph.get(self.key)) {
            (Some(_), Some(old)) => {
                let Node {
                    estimate,
                    spread,
                    scrutinies,
                    ..
                } = *old;
                self.node = Node {
                    estimate,
                    spread,
                    scrutinies,
                    ..std::mem::take(&mut self.node)
                };
                self.store(common.graph);
            }
            (None, None) => self.store(common.graph),
            // The node has been recycled, or another thread has made it first.
            _ => {}
        }
        self.back_up(common.graph, self.scrutiny.is_none().into());
    }
}
