//! Which node to branch next: Method I, Method II and the fast mode.

use std::cmp::Reverse;

use super::expectation::{DeltaTable, Weighting};
use super::grower::Grower;
use super::{ChernovSettings, Label};
use crate::engine::Algorithm;
use crate::eval::Evaluated;
use crate::games::Tactics;
use crate::play::Play;
use crate::search::pace::Pace;
use crate::search::tree::{Arena, EXCLUDED, NodeId, ROOT};
use crate::search::value;
use crate::search::{Job, Report};

/// The longest line, which ends the search of a game without draw rules.
const MAX_PLY: u32 = 1_000;

/// The plies that the fast mode builds in full.
const FULL_PLIES: u32 = 2;

/// The branchings between two looks at the clock.
const POLL_INTERVAL: u32 = 64;

/// Method II reports when it has this many arcs, and then whenever they have doubled.
const FIRST_REPORT: u64 = 1_024;

/// The steps that a label keeps of one unit of score.
const LABEL_RESOLUTION: f64 = 4_096.0;

struct Search<'a, 'job, G: Tactics + Evaluated> {
    grower: Grower<'a, G, G::Evaluator>,
    job: Job<'job>,
    pace: Pace<'job>,
    last_ply: u32,
    branchings: u32,
}

pub(crate) fn search<G: Tactics + Evaluated>(
    play: &Play<G>,
    job: Job<'_>,
    arena: &mut Arena,
) -> Report {
    let (algorithm, settings) = (job.settings.algorithm, &job.settings.chernov);
    let cut_depth = settings.cut_depth * u32::from(algorithm == Algorithm::Method2);
    let evaluator = play.game.evaluator(job.settings);
    let mut search = Search {
        grower: Grower::new(play, evaluator, &job, arena, cut_depth),
        pace: Pace::new(&job, play.legal.len()),
        last_ply: job.limits.depth.unwrap_or(MAX_PLY).clamp(1, MAX_PLY),
        branchings: 0,
        job,
    };
    match algorithm {
        Algorithm::Method2 => search.by_labels(settings),
        Algorithm::Fast => search.by_levels(FULL_PLIES, settings.horizon),
        _ => search.by_levels(MAX_PLY, MAX_PLY),
    }
}

impl<G: Tactics + Evaluated> Search<'_, '_, G> {
    /// Branches a node, unless a limit has been reached.
    fn branch(&mut self, id: NodeId) -> bool {
        self.branchings = self.branchings.wrapping_add(1);
        let is_up = self.branchings.is_multiple_of(POLL_INTERVAL) && self.pace.is_up();
        !is_up && self.grower.branch(id, self.pace.node_limit)
    }

    /// Builds `full_plies` levels whole, and then only lines with a capture, up to `horizon`.
    ///
    /// An unfinished level would compare lines that end on different movers, so it has no say.
    fn by_levels(&mut self, full_plies: u32, horizon: u32) -> Report {
        let mut level = self.grower.tree[ROOT].children();
        let mut report = self.report(1);
        'growing: for ply in 1..self.last_ply.min(horizon) {
            (self.job.progress)(&report);
            for id in level.clone() {
                let is_wanted = !self.grower.tree[id].is_final()
                    && (ply < full_plies || self.grower.notes.marks[id as usize].follows_capture);
                if is_wanted && !self.branch(id) {
                    break 'growing;
                }
            }
            level = level.end..self.grower.tree.len();
            if level.is_empty() {
                break;
            }
            report = self.report(ply + 1);
            if value::has_distance(self.grower.tree[ROOT].value()) && report.lines.len() == 1 {
                break;
            }
        }
        let tree = &self.grower.tree;
        (self.pace).report(tree, report.depth, self.grower.arcs(), report.lines)
    }

    fn by_labels(&mut self, settings: &ChernovSettings) -> Report {
        let weighting = Weighting::new(self.grower.play.game.arc_weights(), settings);
        let mut labeller = Labeller {
            label: settings.label,
            weighting,
            deltas: DeltaTable::default(),
            replies: Vec::new(),
        };
        let (mut branched, mut next_report) = (ROOT, FIRST_REPORT);
        loop {
            for (place, id) in self.grower.tree[branched].children().enumerate() {
                let node = &self.grower.tree[id];
                if !node.is_final() && node.ply() < self.last_ply as usize {
                    let label = labeller.label(&mut self.grower, id, place) * LABEL_RESOLUTION;
                    let candidate = (label.round() as i32, Reverse(id));
                    self.grower.notes.frontier.push(candidate);
                }
            }
            match self.grower.notes.frontier.pop() {
                Some((_, Reverse(best))) if self.branch(best) => branched = best,
                _ => return self.report_by_cut_rule(settings),
            }
            if self.grower.arcs() >= next_report {
                next_report = 2 * self.grower.arcs();
                let report = self.report_by_cut_rule(settings);
                (self.job.progress)(&report);
            }
        }
    }

    fn report(&self, depth: u32) -> Report {
        let tree = &self.grower.tree;
        let lines = tree.lines(self.job.settings.multi_pv, |id| tree[id].value());
        self.pace.report(tree, depth, self.grower.arcs(), lines)
    }

    /// Section 2: the deep arcs are played if they score enough, and otherwise the shallow ones.
    /// The depth is that of the best line.
    fn report_by_cut_rule(&self, settings: &ChernovSettings) -> Report {
        let (tree, marks) = (&self.grower.tree, &self.grower.notes.marks);
        let wants_deep = -tree[ROOT].value() >= settings.cut_value;
        let merit = |id: NodeId| {
            let value = tree[id].value();
            let is_allowed = marks[id as usize].is_deep == wants_deep && value != EXCLUDED;
            (is_allowed, value)
        };
        let lines = tree.lines(self.job.settings.multi_pv, merit);
        let depth = lines[0].moves.len() as u32;
        self.pace.report(tree, depth, self.grower.arcs(), lines)
    }
}

struct Labeller {
    label: Label,
    weighting: Weighting,
    deltas: DeltaTable,
    replies: Vec<u32>,
}

impl Labeller {
    /// The label of a node that the latest branching made, at `place`. Counting arcs is free.
    fn label<G: Tactics + Evaluated>(
        &mut self,
        grower: &mut Grower<'_, G, G::Evaluator>,
        id: NodeId,
        place: usize,
    ) -> f64 {
        let node = &grower.tree[id];
        let sign = if node.ply() % 2 == 0 { 1.0 } else { -1.0 };
        let sum = -sign * f64::from(node.value()) - f64::from(grower.origin);
        match self.label {
            Label::Sum => return sum,
            Label::Absolute => return sum.abs(),
            Label::Mu | Label::Gamma => {}
        }
        let (game, position) = (&grower.play.game, &grower.successors[place]);
        grower.moves.clear();
        game.moves(position, &mut grower.moves);
        let arcs = grower.moves.len();
        self.replies.clear();
        if self.label == Label::Gamma {
            for index in 0..arcs {
                let next = game.play(position, grower.moves[index]);
                let replies = game.count_moves(&next, &mut grower.moves);
                self.replies.push(replies as u32);
            }
        }
        // Theorem 4.2 needs a reply to every arc. Where one ends the game, mu stands in.
        if self.replies.is_empty() || self.replies.contains(&0) {
            sum + sign * self.weighting.nu(arcs as f64)
        } else {
            sum + sign * self.deltas.delta(self.weighting, &mut self.replies)
        }
    }
}
