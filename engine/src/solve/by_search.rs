//! Games that can go round in circles are solved by their tables, or by a search that finds the end.

use std::sync::atomic::Ordering::Relaxed;

use super::{Attempt, BY_THE_RULES, Effort, Exhausted, Finding, Solution, SolveOptions};
use crate::engine::Engine;
use crate::search::{Limits, Report, Score};
use crate::state::{GameState, MoveId};
use crate::tables::Wdl;

pub(super) fn solve(
    state: &dyn GameState,
    options: &SolveOptions,
    effort: &Effort<'_>,
) -> Solution {
    let mut engine = Engine::new();
    engine.settings.threads = options.threads;
    if engine
        .set_hash(options.memory_mib.clamp(1, crate::MAX_HASH_MIB))
        .is_err()
    {
        return Solution::cut_short(Exhausted::Memory);
    }
    let mut find = |state: &dyn GameState| find(&mut engine, state, options, effort);
    let finding = match find(state) {
        Ok(finding) => finding,
        Err(limit) => return Solution::cut_short(limit),
    };
    let mut wins = |id| {
        let mut next = state.fork();
        next.play(id);
        find(&*next)
            .map(|it| (it.result == Wdl::Loss).then_some(id))
            .transpose()
    };
    let candidates = state
        .legal_moves()
        .into_iter()
        .filter(|_| finding.result == Wdl::Win);
    let winning: Option<Attempt<_>> = options
        .all_moves
        .then(|| candidates.filter_map(&mut wins).collect());
    Solution {
        result: Some(finding.result),
        method: finding.method,
        best_move: finding.best,
        exhausted: winning.as_ref().and_then(|it| it.as_ref().err().copied()),
        winning_moves: winning.and_then(Result::ok),
        ..Solution::default()
    }
}

fn find(
    engine: &mut Engine,
    state: &dyn GameState,
    options: &SolveOptions,
    effort: &Effort<'_>,
) -> Attempt<Finding<MoveId>> {
    if let Some(outcome) = state.outcome() {
        let result = match outcome.winner() {
            None => Wdl::Draw,
            Some(seat) if state.turn().includes(seat) => Wdl::Win,
            Some(_) => Wdl::Loss,
        };
        return Ok(Finding::new(result, None, BY_THE_RULES));
    }
    if let Some((tables, probe)) = options
        .tables
        .as_ref()
        .and_then(|it| Some((it, it.probe(state)?)))
    {
        let best = tables
            .best_line(state)
            .first()
            .copied()
            .filter(|_| probe.result != Wdl::Loss);
        return Ok(Finding::new(
            probe.result,
            best,
            "endgame tables, which ignore the move-count draws",
        ));
    }
    let limits = Limits {
        move_time: effort.deadline,
        analyse: true,
        ..Limits::default()
    };
    let before = effort.nodes.load(Relaxed);
    let mut count = |report: &Report| effort.nodes.store(before + report.nodes, Relaxed);
    let report = engine.search(state, &limits, effort.control, &mut count);
    count(&report);
    let score = report.lines[0].score;
    score.plies_to_end().ok_or(Exhausted::Time)?;
    Ok(Finding::decided(
        matches!(score, Score::Win(_)),
        report.best_move(),
        "alpha-beta",
    ))
}
