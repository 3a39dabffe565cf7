//! The work on the cheapest leaf: a deeper search if that is cheap, or else branching.

use std::time::Duration;

use super::costs::{PLY, Penalty, SHARES, Step, Trend};
use super::crew::{Claim, Common, Crew, Grower, Recruit, Standing};
use super::graph::{Cost, Edge, Graph, MAX_TREE_PLY, Node, PROVEN, Path, Steering};
use crate::search::alphabeta::{Explorable, Explorer, Shared};
use crate::search::value::{self, INFINITY, Value};
use crate::search::{Job, Limits, Line, MAX_MOVES, Meter, Report};

/// A search that is to be longer than this still branches in its first second, since it may be stopped.
const FARTHEST_FORECAST: u64 = 10_000_000;

/// A smaller allowance is not worth a search. Playing out captures may always take this much.
const LEAST_ALLOWANCE: u64 = 32;

/// The deepest search at a leaf.
const MAX_LEAF_DEPTH: Cost = 40;

/// A leaf is branched only if there is room for a node of so many moves.
const USUAL_MOVES: usize = 16;

/// What is the same for every thread.
#[derive(Clone, Copy)]
struct Plan<'a> {
    penalty: Penalty,
    limits: &'a Limits,
    meter: Meter<'a>,
    lines: usize,
    has_helpers: bool,
    /// One search at the frontier gets at most one in this many of the nodes.
    shares: u64,
    /// The graph's clock at the start.
    started: u64,
}

/// A leaf that a thread has taken.
struct Task {
    step: Step,
    /// What the steps to it give up in all.
    gap: Value,
    /// How much less it costs than the level that the search has reached.
    spare: Cost,
    /// The most nodes for one search, and those that are left in all.
    allowance: u64,
    nodes_left: u64,
    /// The most bytes of a node in its place.
    room: usize,
}

impl Task {
    /// A ply more takes about twice the nodes.
    fn is_worth_deepening(&self, leaf: &Edge) -> bool {
        let nodes = (2 * u64::from(leaf.work)).max(LEAST_ALLOWANCE);
        nodes <= self.allowance && leaf.next_depth(self.step.trend) <= MAX_LEAF_DEPTH
    }
}

enum Finding {
    /// The leaf with its new value and costs.
    Tested(Edge),
    Branched(Node),
    /// The limits leave no room for the work.
    Late,
}

struct Growth<'a> {
    explorer: Box<dyn Explorer + 'a>,
    plan: Plan<'a>,
    path: Path,
    /// The key that the path leads to.
    end: u64,
    task: Option<Task>,
    finding: Finding,
    root_moves: Vec<Edge>,
    /// The nodes when the latest forecast was made, and that forecast.
    forecast: (u64, u64),
    /// The best moves when the level was last reached.
    best: Vec<Edge>,
}

pub(crate) fn search(subject: &dyn Explorable, penalty: Penalty, job: Job<'_>) -> Report {
    let shared = &Shared::new(&job);
    let (meter, root_moves) = (job.meter(), subject.root_moves());
    let plan = Plan {
        penalty,
        limits: job.limits,
        meter,
        lines: job.settings.multi_pv,
        has_helpers: job.threads.len() > 1,
        // An analysis is there for its tree, and threads need leaves enough to keep apart.
        shares: match job.limits.analyse {
            true => SHARES,
            false => (penalty.shares * job.threads.len().pow(2) as u64).min(SHARES),
        },
        started: job.trees.graph.clock,
    };
    let growth = move |data| Growth {
        explorer: subject.explorer(shared, data),
        plan,
        path: Path::default(),
        end: 0,
        task: None,
        finding: Finding::Late,
        root_moves: Vec::new(),
        forecast: (0, 0),
        best: Vec::new(),
    };
    let crews_meter = job.stepwise_meter(root_moves);
    let (leader, helpers) = (job.threads.split_first_mut()).expect("an engine has a thread");
    let mut leader = growth(leader);
    let recruit = |data| -> Recruit<'_> { Box::new(move || Box::new(growth(data))) };
    let graph = job.trees.graph_for(Steering::Costs, 0);
    Crew::new(graph, crews_meter, job.limits.depth).run(
        &mut leader,
        job.helpers,
        helpers.iter_mut().map(recruit).collect(),
        &|| shared.finish(),
        job.progress,
    )
}

impl Grower for Growth<'_> {
    fn plant(&mut self, common: &mut Common<'_>) {
        let (graph, limits) = (&mut *common.graph, self.plan.limits);
        let earlier = graph.root;
        // What there was time for in one search is not all that the next may need.
        if graph.get(earlier).is_some_and(|root| !root.is_whole) {
            graph.remove(earlier);
        }
        graph.set_root(self.explorer.line_key(None), limits);
        if graph.get(graph.root).is_none() {
            let moves = self.explorer.count_moves();
            let places = (0..moves).filter(|&place| limits.admits(place, moves));
            graph.insert(graph.root, self.branch(places, LEAST_ALLOWANCE));
            common.is_over = !graph.root().is_whole;
        }
        (common.nodes, common.table_hits) = self.explorer.publish();
        common.deepest_ply = 1;
    }

    fn review(&mut self, common: &mut Common<'_>) -> Standing {
        let cost = self.first_step(common.graph).cost;
        // A value that has just changed makes some cheap leaves matter. Until those are done, the
        // answer from before is the better founded.
        if cost >= common.level {
            common.level = cost;
            self.best.clear();
            self.best
                .extend(self.root_moves.iter().take(self.plan.lines));
        }
        let depth = match common.level {
            PROVEN => common.deepest_ply as u32,
            level => (level / PLY) as u32,
        };
        let is_settled = |edge: &Edge| {
            value::has_distance(edge.value())
                && value::is_past_doubt(value::distance(edge.value()), depth)
        };
        Standing {
            depth,
            is_finished: common.level == PROVEN
                || (self.plan.limits.depth.is_none() && self.best.iter().all(is_settled)),
        }
    }

    fn lines(&self, common: &Common<'_>) -> Vec<Line> {
        self.best
            .iter()
            .map(|edge| common.graph.line(edge))
            .collect()
    }

    fn claim(&mut self, common: &mut Common<'_>) -> Claim {
        let (graph, penalty) = (&mut *common.graph, self.plan.penalty);
        let (mut step, mut gap) = (self.first_step(graph), 0);
        let spare = common.level - step.cost;
        if step.cost == PROVEN {
            return Claim::Taken;
        }
        self.path.clear();
        self.end = graph.root;
        loop {
            self.path.push(self.end, &step.edge);
            (self.end, gap) = (step.edge.key, gap + step.gap);
            if step.edge.busy > 0 {
                return Claim::Taken;
            }
            let Some(node) = graph.get(self.end).filter(|_| self.has_plies_left()) else {
                break;
            };
            // The node may have changed by way of another edge.
            if node.summary != (step.edge.value, step.edge.costs) {
                self.back_up(graph, |_| {});
                return Claim::Nothing;
            }
            step = penalty.cheapest_step(node, step.trend);
        }
        if self.plan.has_helpers {
            self.back_up(graph, |leaf| leaf.busy = 1);
        }
        // Each level of cost takes about as long as all before it, and comes by every node that matters.
        let since = self.plan.started + (graph.clock - self.plan.started) / 2;
        let is_deep = step.edge.next_depth(step.trend) > MAX_LEAF_DEPTH;
        let has_room =
            self.has_plies_left() && (is_deep || graph.make_room(Node::bytes(USUAL_MOVES), since));
        self.task = Some(Task {
            step,
            gap,
            spare,
            allowance: (graph.effort + common.nodes).max(self.expected_nodes(common.nodes))
                / self.plan.shares,
            nodes_left: (self.plan.limits.nodes).map_or(u64::MAX, |most| most - common.nodes),
            room: if has_room { graph.capacity() / 2 } else { 0 },
        });
        Claim::Leaf
    }

    fn work(&mut self) {
        let task = self.task.take().expect("it has claimed one");
        self.explorer.go_to(&self.path.places);
        let Step {
            mut edge, trend, ..
        } = task.step;
        let can_deepen = edge.next_depth(trend) <= MAX_LEAF_DEPTH;
        let moves = (!task.is_worth_deepening(&edge)).then(|| self.explorer.count_moves());
        self.finding = match moves {
            Some(moves) if moves as u64 > task.nodes_left => Finding::Late,
            Some(moves) if moves <= MAX_MOVES && Node::bytes(moves) <= task.room => {
                let mut node = self.branch(0..moves, task.allowance.max(LEAST_ALLOWANCE));
                (self.plan.penalty).hand_down(&edge, &mut node, self.explorer.hash_move());
                (node.is_whole.then_some(node)).map_or(Finding::Late, Finding::Branched)
            }
            // With its memory full, a search that runs out goes on next time from the hash table.
            _ if can_deepen => {
                // It would stay the cheapest leaf, so the walks in between are saved.
                let (value, most) = (edge.value, edge.cost(trend) + task.spare);
                edge = self.deepen(&task, edge);
                while edge.value == value
                    && edge.cost(trend) <= most
                    && task.is_worth_deepening(&edge)
                    && !self.explorer.is_aborted()
                {
                    edge = self.deepen(&task, edge);
                }
                Finding::Tested(edge)
            }
            _ => {
                edge.prove(edge.value());
                Finding::Tested(edge)
            }
        };
        self.task = Some(task);
    }

    fn record(&mut self, common: &mut Common<'_>) {
        let mut leaf = self.task.take().expect("it has claimed one").step.edge;
        match std::mem::replace(&mut self.finding, Finding::Late) {
            Finding::Tested(edge) => leaf = edge,
            // Another thread may have come to the same position first, and be at work in it.
            Finding::Branched(_) if common.graph.get(leaf.key).is_some() => {}
            Finding::Branched(node) => {
                common.graph.insert(leaf.key, node);
                common.deepest_ply = common.deepest_ply.max(self.path.places.len() + 1);
            }
            Finding::Late => common.is_over = true,
        }
        self.back_up(common.graph, |edge| *edge = leaf);
        (common.nodes, common.table_hits) = self.explorer.publish();
    }
}

impl Growth<'_> {
    fn first_step(&mut self, graph: &Graph) -> Step {
        (self.plan.penalty).first_step(graph.root(), self.plan.lines, &mut self.root_moves)
    }

    /// The nodes that the limits will allow in all, if the speed stays as it has been.
    fn expected_nodes(&mut self, nodes: u64) -> u64 {
        let Plan { limits, meter, .. } = self.plan;
        // Reading the clock for every leaf would take too long.
        if nodes >= 2 * self.forecast.0 {
            let by_time = meter.budget.map(|it| {
                let used = meter.control.elapsed().max(Duration::from_micros(1));
                (nodes as f64 * it.target.unwrap_or(it.deadline).div_duration_f64(used)) as u64
            });
            let least = by_time.into_iter().chain(limits.nodes).min();
            self.forecast = (nodes, least.filter(|_| limits.depth.is_none()).unwrap_or(0));
        }
        self.forecast.1.min(FARTHEST_FORECAST)
    }

    fn has_plies_left(&self) -> bool {
        self.path.places.len() < MAX_TREE_PLY
    }

    /// Changes the last edge of the path, and brings all of them up to date. Some of their nodes
    /// may have been recycled since the walk.
    fn back_up(&self, graph: &mut Graph, change: impl FnOnce(&mut Edge)) {
        let (penalty, mut change) = (self.plan.penalty, Some(change));
        let below = graph.touch(self.end).filter(|_| self.has_plies_left());
        let mut summary = below.map(|node| penalty.summarise(node));
        for (key, place) in self.path.steps() {
            let change = change.take();
            summary = graph.touch(key).and_then(|node| {
                let edge = node.edge_mut(place)?;
                let before = *edge;
                change.into_iter().for_each(|change| change(edge));
                (edge.value, edge.costs) = summary.unwrap_or((edge.value, edge.costs));
                Some(if *edge == before {
                    node.summary
                } else {
                    penalty.summarise(node)
                })
            });
        }
    }

    /// Makes a node of the explorer's position, with as many of the moves as there is time for.
    fn branch(&mut self, places: impl Iterator<Item = usize>, allowance: u64) -> Node {
        let (ply, mut edges) = (self.path.places.len() as Value, Vec::new());
        let mut places = places.peekable();
        while let Some(place) =
            places.next_if(|_| edges.is_empty() || !self.explorer.is_out_of_time())
        {
            let leaf = self.explorer.leaf(place, allowance);
            let (key, value) = (
                self.explorer.line_key(Some(place)),
                value::rebase(leaf.value, ply),
            );
            let mut edge = Edge::new(place, key, value);
            if leaf.is_final {
                edge.end(value);
            }
            edges.push(edge);
        }
        Node {
            edges: edges.into(),
            estimate: if ply == 0 {
                self.explorer.evaluate() as i16
            } else {
                0
            },
            is_whole: places.peek().is_none(),
            ..Node::default()
        }
    }

    /// Asks a ply deeper whether a leaf's value moves by more than its gap, and so matters.
    ///
    /// That costs far less than finding the value, and mostly the answer is no.
    fn deepen(&mut self, task: &Task, mut edge: Edge) -> Edge {
        let trend = task.step.trend;
        let (started, ply) = (self.explorer.nodes(), self.path.places.len() as Value - 1);
        let (old, depth) = (value::rebase(edge.value(), -ply), edge.next_depth(trend));
        let bar = match trend {
            Trend::Up => edge.value() + task.gap,
            Trend::Down => edge.value() - task.gap - 1,
        };
        // The gap may reach from an estimate to a win, whose distance the test counts from the root.
        let bar = value::rebase(bar.clamp(-INFINITY, INFINITY - 1), -ply);
        let allowance = task.allowance.max(LEAST_ALLOWANCE);
        if let Some(bound) = self.explorer.test(bar, depth as u8, allowance) {
            let (value, has_moved) = match trend {
                Trend::Up if bound <= bar => (bound.min(old), false),
                Trend::Down if bound > bar => (bound.max(old), false),
                _ => (bound, true),
            };
            // A recycled node may have left a proof for the other trend, which was about the old value.
            let other = &mut edge.costs[trend.reversed() as usize];
            if has_moved || (value != old && *other == PROVEN) {
                *other = PLY * depth;
            }
            // A value that has moved is only a bound, and may move further at the same depth.
            edge.costs[trend as usize] = PLY * (depth - Cost::from(has_moved));
            edge.value = value::rebase(value, ply) as i16;
        }
        edge.work = u32::try_from(self.explorer.nodes() - started).unwrap_or(u32::MAX);
        edge
    }
}
