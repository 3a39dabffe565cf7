//! Scores as search holds them: one integer, with wins and losses at the far ends.

use super::report::Score;
use crate::games::Verdict;

pub(crate) type Value = i32;

pub(crate) const DRAW: Value = 0;
/// The bound on evaluations.
pub(crate) const MAX_EVAL: Value = 7_999;
/// A win at the root. Each ply to the end of the game takes one off.
pub(crate) const WIN: Value = 30_000;
pub(crate) const INFINITY: Value = WIN + 1;

/// The value of a game that ends `ply` plies from the root.
#[inline(always)]
pub(crate) fn of_verdict(verdict: Verdict, ply: usize) -> Value {
    match verdict {
        Verdict::Win => WIN - ply as Value,
        Verdict::Loss => ply as Value - WIN,
        Verdict::Payoff(payoff) => payoff,
    }
}

#[inline(always)]
pub(crate) fn is_decisive(value: Value) -> bool {
    value.abs() > MAX_EVAL
}

/// The plies to the end of the game, for a decisive value.
#[inline(always)]
pub(crate) fn distance(value: Value) -> u32 {
    (WIN - value.abs()).unsigned_abs()
}

/// Counts a decisive value from a root that lies `plies` further down the line.
#[inline(always)]
pub(crate) fn rebase(value: Value, plies: Value) -> Value {
    if is_decisive(value) {
        value + value.signum() * plies
    } else {
        value
    }
}

pub(crate) fn to_score(value: Value) -> Score {
    match value {
        _ if !is_decisive(value) => Score::Eval(value),
        1.. => Score::Win(distance(value)),
        _ => Score::Loss(distance(value)),
    }
}

pub(crate) fn of_score(score: Score) -> Value {
    match score {
        Score::Eval(value) => value,
        Score::Win(plies) => of_verdict(Verdict::Win, plies as usize),
        Score::Loss(plies) => of_verdict(Verdict::Loss, plies as usize),
    }
}

/// Whether a search this deep can trust a result that lies `plies` away. Reductions can hide a
/// shorter win, so it has to go well past it.
pub(crate) fn is_past_doubt(plies: u32, depth: u32) -> bool {
    depth > 2 * plies + 8
}
