//! Games that can go round in circles are solved by their tables, and by two searches in turn.
//!
//! Alpha-beta is quick to find a forced end. Proof-number search rests on the tables, and shows draws.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Engine, Settings};
use crate::catalog::{GameState, Tables};
use crate::game::{DrawRules, MoveId, Wdl};
use crate::games::Probe;
use crate::games::draughts::Style;
use crate::proof::{Evaluator, WinSearch};
use crate::search::alphabeta::ProvenMates;
use crate::search::endgame::Proofs;
use crate::search::transposition::MAX_HASH_MIB;
use crate::search::{Limits, Report, Score};
use crate::solve::{
    Attempt, BY_THE_RULES, Effort, Exhausted, Finding, Solution, SolveMethod, Task,
};

/// Each method gets so many nodes in the first round, and four times as many in each later one.
const FIRST_NODES: u64 = 50_000;
/// Once the result without the draw rules is known, the rounds end here.
const LAST_NODES_FOR_COUNTERS: u64 = 60_000_000;

const PROOF_NUMBERS: &str = "proof-number search";

/// The evaluation that steers a proof-number search.
pub(super) fn evaluator(state: &dyn GameState) -> impl Fn(&dyn GameState) -> i32 + Sync + use<> {
    let weights = Settings::default().weights_for(state.spec());
    move |state| {
        let network = weights.as_ref().and_then(|it| it.network());
        state.typed().0.evaluate(network, Style::None).unwrap_or(0)
    }
}

pub(super) fn solve(state: &dyn GameState, task: &Task<'_>, tables: Option<&Tables>) -> Solution {
    let (effort, mut engine, evaluate) = (&task.effort, Engine::new(), &evaluator(state));
    engine.settings.threads = effort.threads;
    engine.settings.move_overhead = Duration::ZERO;
    if engine
        .set_hash((effort.bytes >> 22).clamp(1, MAX_HASH_MIB))
        .is_err()
    {
        return Solution::cut_short(Exhausted::Memory);
    }
    let tables = tables.filter(|_| task.method != SolveMethod::AlphaBeta);
    let mut solver = Solver {
        engine,
        task,
        tables,
        evaluate,
        unruled: None,
    };
    let finding = match solver.find(state, u64::MAX) {
        Ok(finding) => finding,
        Err(limit) => {
            let result_without_draw_rules = solver.unruled;
            return Solution {
                result_without_draw_rules,
                ..Solution::cut_short(limit)
            };
        }
    };
    let moves = task.all_moves.then(|| solver.each_move(state, &finding));
    let solution = Solution {
        result: Some(finding.result),
        method: finding.method,
        best_move: finding.best,
        ..Solution::default()
    };
    moves.into_iter().fold(solution, Solution::with_moves)
}

struct Solver<'a> {
    engine: Engine,
    task: &'a Task<'a>,
    tables: Option<&'a Tables>,
    evaluate: Evaluator<'a>,
    /// The latest position's result if no draw rule applied.
    unruled: Option<Wdl>,
}

/// The proof-number searches of one position.
#[derive(Default)]
struct Questions<'a> {
    /// Without the draw rules: whether the mover wins, and whether its opponent does.
    unruled: [Option<WinSearch<'a>>; 2],
    /// Whether that win stands under them.
    ruled: Option<WinSearch<'a>>,
}

impl<'a> Solver<'a> {
    /// The easy moves are done first, so that a hard one cannot take all the time.
    fn each_move(&mut self, state: &dyn GameState, root: &Finding<MoveId>) -> Vec<Attempt<Wdl>> {
        let moves = state
            .legal_moves()
            .into_iter()
            .filter(|_| state.outcome().is_none());
        let known = |id| (root.result == Wdl::Loss || root.best == Some(id)).then_some(root.result);
        let mut results = Vec::from_iter(moves.map(|id| known(id).ok_or(Exhausted::Nodes)));
        for most_nodes in [FIRST_NODES, 64 * FIRST_NODES, u64::MAX] {
            for (id, result) in (0..).map(MoveId).zip(&mut results) {
                if *result == Err(Exhausted::Nodes) {
                    let mut next = state.fork();
                    next.play(id);
                    *result = self.find(&*next, most_nodes).map(|it| it.result.opposite());
                }
            }
        }
        results
    }

    /// No round has more than `most_nodes`.
    fn find(&mut self, state: &dyn GameState, most_nodes: u64) -> Attempt<Finding<MoveId>> {
        if let Some(outcome) = state.outcome() {
            let result = Probe::won_by(outcome.winner(), state.turn().first()).result;
            return Ok(Finding::new(result, None, BY_THE_RULES));
        }
        let (effort, method) = (&self.task.effort, self.task.method);
        effort.spend(0)?;
        self.unruled = self
            .tables
            .and_then(|it| it.probe(state))
            .map(|it| it.result);
        // What is proven depends on the positions that the game has been through.
        self.engine.new_game();
        self.engine.mates = Some(ProvenMates::new(effort.bytes / 8));
        self.engine.settings.tables = self.tables.filter(|_| self.unruled.is_some()).cloned();
        let (mut proofs, mut questions) = (Proofs::within(effort.bytes / 8), Questions::default());
        let (mut has_numbers, mut has_depth) = (
            method != SolveMethod::AlphaBeta,
            method != SolveMethod::ProofNumber,
        );
        let mut nodes = FIRST_NODES;
        loop {
            if let Some(tables) = self
                .engine
                .settings
                .tables
                .as_ref()
                .filter(|_| method == SolveMethod::Auto)
            {
                let (mut meter, mut spent) = (effort.meter, 0);
                meter.node_limit = nodes;
                let ruling = (state.typed().0).ruling(&*tables.0, &mut proofs, meter, &mut spent);
                effort.nodes.fetch_add(spent, Relaxed);
                if let Some(ruling) = ruling {
                    let best = ruling.best.filter(|_| ruling.result != Wdl::Loss);
                    return Ok(Finding::new(ruling.result, best, "endgame tables"));
                }
            }
            let mut limit = Exhausted::Nodes;
            match has_depth.then(|| by_alpha_beta(&mut self.engine, state, nodes, effort)) {
                Some(Err(Exhausted::Depth)) => (has_depth, limit) = (false, Exhausted::Depth),
                Some(Err(Exhausted::Nodes)) | None => {}
                Some(found) => return found,
            }
            match has_numbers.then(|| self.by_proof_numbers(state, &mut questions, nodes)) {
                Some(Err(end @ (Exhausted::Memory | Exhausted::Depth))) => {
                    (has_numbers, limit) = (false, end)
                }
                Some(Err(Exhausted::Nodes)) | None => {}
                Some(found) => return found,
            }
            nodes = nodes.saturating_mul(4);
            let is_spent =
                nodes > most_nodes || (self.unruled.is_some() && nodes > LAST_NODES_FOR_COUNTERS);
            if is_spent || !(has_depth || has_numbers) {
                return Err(if is_spent { Exhausted::Nodes } else { limit });
            }
        }
    }

    /// Goes on with the `questions` for so many nodes.
    fn by_proof_numbers(
        &mut self,
        state: &dyn GameState,
        questions: &mut Questions<'a>,
        nodes: u64,
    ) -> Attempt<Finding<MoveId>> {
        let (effort, mover, tables, evaluate) = (
            self.task.effort,
            state.turn().first(),
            self.tables,
            self.evaluate,
        );
        let ask = |search: &mut Option<WinSearch<'a>>, attacker, counts| {
            let search = search
                .get_or_insert_with(|| WinSearch::new(state, attacker, counts, tables, evaluate));
            // Its nodes take several times as long as those of alpha-beta.
            let mut share = Effort {
                bytes: effort.bytes / 4,
                ..effort
            };
            share.meter.node_limit = effort.nodes.load(Relaxed).saturating_add(nodes / 4);
            Ok((search.run(&share)?, search.best_move(&*state.snapshot())))
        };
        let [own, other] = &mut questions.unruled;
        let (result, best) = match self.unruled {
            Some(result) if state.draw_rules() != DrawRules::None && result != Wdl::Draw => {
                (result, None)
            }
            _ => match (ask(own, mover, false), ask(other, 1 - mover, false)) {
                (Ok((true, best)), _) => (Wdl::Win, best),
                (_, Ok((true, _))) => (Wdl::Loss, None),
                (Ok((false, _)), Ok((false, best))) => (Wdl::Draw, best),
                (Err(Exhausted::Nodes), _) | (_, Err(Exhausted::Nodes)) => {
                    return Err(Exhausted::Nodes);
                }
                (Err(limit), _) | (_, Err(limit)) => return Err(limit),
            },
        };
        if result == Wdl::Draw || state.draw_rules() == DrawRules::None {
            let stored = || {
                state
                    .typed()
                    .0
                    .table_move(&*tables?.0)
                    .filter(|_| result != Wdl::Loss)
            };
            return Ok(Finding::new(result, best.or_else(stored), PROOF_NUMBERS));
        }
        (self.unruled, questions.unruled) = (Some(result), [None, None]);
        let winner = if result == Wdl::Win { mover } else { 1 - mover };
        let (wins, best) = ask(&mut questions.ruled, winner, true)?;
        // A move that wins without the draw rules does not lose with them.
        let stored = || state.typed().0.table_move(&*tables?.0);
        let best = best
            .filter(|_| wins == (winner == mover))
            .or_else(|| stored().filter(|_| winner == mover));
        Ok(Finding::new(
            if wins { result } else { Wdl::Draw },
            best,
            PROOF_NUMBERS,
        ))
    }
}

fn by_alpha_beta(
    engine: &mut Engine,
    state: &dyn GameState,
    nodes: u64,
    effort: &Effort<'_>,
) -> Attempt<Finding<MoveId>> {
    let limits = Limits {
        nodes: Some(nodes),
        move_time: effort.meter.budget.map(|it| it.deadline),
        analyse: true,
        ..Limits::default()
    };
    let before = effort.nodes.load(Relaxed);
    let mut count = |report: &Report| effort.nodes.store(before + report.nodes, Relaxed);
    let report = engine.search(state, &limits, effort.meter.control, &mut count);
    count(&report);
    match report.lines[0].score {
        Score::Win(_) => Ok(Finding::decided(true, report.best_move(), "alpha-beta")),
        // An iteration that was cut short has not shown that every move loses.
        Score::Loss(_) if !effort.meter.is_up() && report.nodes < nodes => {
            Ok(Finding::decided(false, None, "alpha-beta"))
        }
        _ if effort.meter.is_up() => Err(Exhausted::Time),
        _ if report.nodes >= nodes => Err(Exhausted::Nodes),
        _ => Err(Exhausted::Depth),
    }
}
