//! Scores as search holds them: one integer, with wins and losses at the far ends.

use super::report::Score;
use crate::game::Verdict;

pub(crate) type Value = i32;

pub(crate) const DRAW: Value = 0;
/// The bound on evaluations.
pub(crate) const MAX_EVAL: Value = 7_999;
/// A win that only a table knows lies within 500 of this.
pub(crate) const TABLE_WIN: Value = 8_500;
/// A win at the root. Each ply to the end of the game takes one off.
pub(crate) const WIN: Value = 30_000;
pub(crate) const INFINITY: Value = WIN + 1;

/// The value of a game that ends `ply` plies from the root.
#[inline(always)]
pub(crate) fn of_verdict(verdict: Verdict, ply: usize) -> Value {
    match verdict {
        Verdict::Win => WIN - ply as Value,
        Verdict::Loss => ply as Value - WIN,
        Verdict::Draw => DRAW,
        Verdict::Payoff(payoff) => payoff,
    }
}

/// Whether it is a win or a loss, if only in a table.
#[inline(always)]
pub(crate) fn is_decisive(value: Value) -> bool {
    value.abs() > MAX_EVAL
}

/// Whether a shallow search may settle how it compares with `beta`. A win or a loss has to be proven.
#[inline(always)]
pub(crate) fn may_be_guessed(value: Value, beta: Value) -> bool {
    !is_decisive(value) && !is_decisive(beta)
}

/// Whether it counts the plies to the end of the game.
#[inline(always)]
pub(crate) fn has_distance(value: Value) -> bool {
    value.abs() > TABLE_WIN + 500
}

/// The plies to the end of the game, for a value that has them.
#[inline(always)]
pub(crate) fn distance(value: Value) -> u32 {
    (WIN - value.abs()).unsigned_abs()
}

/// Counts a distance from a root that lies `plies` further down the line.
#[inline(always)]
pub(crate) fn rebase(value: Value, plies: Value) -> Value {
    if has_distance(value) {
        value + value.signum() * plies
    } else {
        value
    }
}

pub(crate) fn to_score(value: Value) -> Score {
    match value {
        _ if !is_decisive(value) => Score::Eval(value),
        _ if !has_distance(value) => Score::Table(value),
        1.. => Score::Win(distance(value)),
        _ => Score::Loss(distance(value)),
    }
}

pub(crate) fn of_score(score: Score) -> Value {
    match score {
        Score::Eval(value) | Score::Table(value) => value,
        Score::Win(plies) => of_verdict(Verdict::Win, plies as usize),
        Score::Loss(plies) => of_verdict(Verdict::Loss, plies as usize),
    }
}

/// Whether a search this deep can trust a result that lies `plies` away. Reductions can hide a
/// shorter win, so it has to go well past it.
pub(crate) fn is_past_doubt(plies: u32, depth: u32) -> bool {
    depth > 2 * plies + 8
}
