//! Searches the moves of one position in turn.

use super::node::Window;
use super::ordering::Picker;
use super::pruning::Outlook;
use super::reductions::MoveHints;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::value::{self, INFINITY, Value};

/// The moves of a position, and what is known about them before any is searched.
pub(super) struct MoveList {
    pub(super) picker: Picker,
    pub(super) count: usize,
    pub(super) is_forced: bool,
    pub(super) outlook: Option<Outlook>,
    pub(super) first: FirstMove,
}

/// What is done with the move that is picked first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstMove {
    AsUsual,
    Extended,
    Excluded,
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Searches the moves. Gives the best value and that move's place among them.
    #[inline(always)]
    pub(super) fn try_moves<const PV: bool>(
        &mut self,
        position: &G::Position,
        ply: usize,
        window: Window,
        list: MoveList,
    ) -> (Value, usize) {
        let MoveList {
            mut picker,
            count,
            is_forced,
            outlook,
            first,
        } = list;
        let Window {
            mut alpha,
            beta,
            depth,
        } = window;
        // Under a threat the quiet moves are the ones that matter.
        let calm = outlook.filter(|it| !PV && !it.is_threatened);
        let futility_bound = calm.and_then(|it| self.futility_bound(it.estimate, window));
        let enough = calm.map_or(count, |_| self.late_move_limit(depth));
        let (mut best, mut best_place) = (-INFINITY, 0);
        for tried in usize::from(first == FirstMove::Excluded)..count {
            let depth = depth + i32::from(tried == 0 && first == FirstMove::Extended);
            let rank = self.pick(position, &mut picker, tried);
            let place = rank.place();
            let Some(next) = self.enter(position, self.moves[picker.start + place], ply) else {
                break;
            };
            // Futility pruning and late move pruning.
            if (futility_bound.is_some() || tried >= enough)
                && !value::is_decisive(best)
                && self.is_quiet(&next)
            {
                best = best.max(futility_bound.unwrap_or(best));
                continue;
            }
            // A null-window search with a late move reduction, repeated in full if it beats alpha.
            let mut value = INFINITY;
            if !PV || tried > 0 {
                let mut reduction = if is_forced {
                    0
                } else {
                    let hints = MoveHints {
                        history: rank.score(),
                        outlook,
                    };
                    self.late_move_reduction::<PV>(&next, Window { alpha, ..window }, tried, hints)
                };
                loop {
                    let window = Window::above(alpha, depth - 1 - reduction);
                    value = if PV {
                        self.descend_cold::<false>(&next, ply + 1, window)
                    } else {
                        self.descend(&next, ply + 1, window)
                    };
                    if value <= alpha || reduction == 0 {
                        break;
                    }
                    reduction = 0;
                }
            }
            // On the principal variation, a move that may be the best gets the whole window.
            if PV && value > alpha && (tried == 0 || value < beta) {
                value = self.descend_cold::<true>(
                    &next,
                    ply + 1,
                    Window {
                        alpha,
                        beta,
                        depth: depth - 1,
                    },
                );
            }
            if self.aborted {
                break;
            }
            if value > best {
                (best, best_place) = (value, place);
                if value >= beta {
                    if !is_forced {
                        self.record_cutoff(position, &picker, tried, depth);
                    }
                    break;
                }
                if PV && value > alpha {
                    alpha = value;
                    self.extend_line(ply, place);
                }
            }
        }
        (best, best_place)
    }
}
