//! Whether a win in the tables is still one under the draw counters, and how long it then takes.
//!
//! The distance in the tables is a lower bound, and exact once no counter can run out before it.
//! In between, a depth-first search tries the bound, and raises it each time that it fails.

use std::collections::HashMap;

use super::Prober;
use crate::games::{Tactics, Verdict};
use crate::search::pace::Pace;
use crate::tables::{Measure, Wdl};

/// The plies of a game that the winner cannot win.
pub(super) const NEVER: u32 = u32::MAX / 2;

/// Keeps the memory of proofs within 40 MB.
const MAX_ENTRIES: usize = 800_000;

/// The least and the most plies that a win can take from a position.
#[derive(Clone, Copy, Debug)]
struct Span {
    least: u32,
    most: u32,
}

/// What is proven, by a position's key with its counters. It is kept from move to move, so that a
/// win that was announced is never lost for want of time.
#[derive(Debug, Default)]
pub(crate) struct Proofs(HashMap<u64, Span>);

pub(super) struct Prover<'a, G: Tactics> {
    pub(super) game: &'a G,
    pub(super) prober: Prober<'a>,
    pub(super) proofs: &'a mut Proofs,
    pub(super) pace: &'a Pace<'a>,
    /// The keys of the positions whose next occurrence draws the game.
    pub(super) spent_keys: &'a [u64],
    pub(super) nodes: u64,
    pub(super) node_limit: u64,
}

impl<G: Tactics> Prover<'_, G> {
    /// The plies of the shortest forced win if that takes at most `limit`, and otherwise a greater
    /// number. `None` if the budget ran out or a table failed.
    pub(super) fn shortest(&mut self, position: &G::Position, limit: u32) -> Option<u32> {
        if self.proofs.0.len() >= MAX_ENTRIES * 3 / 4 {
            self.proofs.0.retain(|_, span| span.most != NEVER);
        }
        let mut bound = self.span(position)?.least;
        while bound <= limit && bound < NEVER {
            match self.attempt(position, bound)? {
                plies if plies <= bound => return Some(plies),
                least => bound = least,
            }
        }
        Some(bound)
    }

    /// What is known without a search.
    fn span(&mut self, position: &G::Position) -> Option<Span> {
        let exactly = |plies| Span {
            least: plies,
            most: plies,
        };
        let game = self.game;
        if game.is_decided(position) {
            let has_winner = matches!(game.verdict(position), Verdict::Win | Verdict::Loss);
            return Some(exactly(if has_winner { 0 } else { NEVER }));
        } else if game.plies_to_draw(position) == 0 || self.spent_keys.contains(&game.key(position))
        {
            return Some(exactly(NEVER));
        } else if let Some(&known) = self.proofs.0.get(&game.key_with_counters(position)) {
            return Some(known);
        }
        let least = (self.prober.value(game, position, Measure::End)?.plies()).into();
        let is_safe = least <= game.plies_safe_from_draws(position) && self.spent_keys.is_empty();
        let most = if is_safe { least } else { NEVER };
        Some(Span { least, most })
    }

    /// A length of the win that is at most `bound`, or else a lower bound that is above it.
    fn attempt(&mut self, position: &G::Position, bound: u32) -> Option<u32> {
        let mut span = self.span(position)?;
        if span.most <= bound {
            return Some(span.most);
        } else if span.least > bound {
            return Some(span.least);
        }
        if self.nodes >= self.node_limit || self.pace.is_up() || self.proofs.0.len() >= MAX_ENTRIES
        {
            return None;
        }
        let (is_winner, successors) = self.candidates(position)?;
        let mut result = if is_winner { NEVER } else { 0 };
        for next in successors {
            let plies = (self.attempt(&next, bound - 1)? + 1).min(NEVER);
            result = if is_winner {
                result.min(plies)
            } else {
                result.max(plies)
            };
            if (result <= bound) == is_winner {
                break;
            }
        }
        if result <= bound {
            span.most = result;
        } else {
            span.least = result;
        }
        (self.proofs.0).insert(self.game.key_with_counters(position), span);
        Some(result)
    }

    /// Whether the mover is the winner, and the moves that keep the result, best first.
    fn candidates(&mut self, position: &G::Position) -> Option<(bool, Vec<G::Position>)> {
        let (mut moves, mut successors) = (Vec::new(), Vec::new());
        self.game.moves(position, &mut moves);
        self.nodes += moves.len() as u64;
        let result = self.prober.value(self.game, position, Measure::End)?.wdl();
        for mv in moves {
            let next = self.game.play(position, mv);
            let value = self.prober.value(self.game, &next, Measure::End)?;
            let value = value.before(Measure::End, false);
            successors.extend((value.wdl() == result).then_some((-value.merit(), next)));
        }
        successors.sort_by_key(|&(rank, _)| rank);
        Some((
            result == Wdl::Win,
            successors.into_iter().map(|(_, next)| next).collect(),
        ))
    }
}
