//! Principal variation search of one position.

use super::move_loop::{FirstMove, MoveList};
use super::singular::Alternatives;
use super::worker::{MAX_PLY, Worker};
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, NO_DRAW_IN_SIGHT, Tactics};
use crate::search::MAX_MOVES;
use crate::search::transposition::{Bound, Entry};
use crate::search::value::{self, DRAW, Value, WIN};

/// The bounds and the depth that a position is searched with.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(super) alpha: Value,
    pub(super) beta: Value,
    pub(super) depth: i32,
}

impl Window {
    /// The window that only asks whether the value is above `alpha`.
    #[inline(always)]
    pub(super) fn above(alpha: Value, depth: i32) -> Self {
        Self {
            alpha,
            beta: alpha + 1,
            depth,
        }
    }
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// The value, for the side that moved, of the move that led to `next`. Most moves come here:
    /// those of a null-window search.
    #[inline(always)]
    pub(super) fn descend(&mut self, next: &G::Position, ply: usize, window: Window) -> Value {
        let (alpha, beta, depth) = (-window.beta, -window.alpha, window.depth);
        if self.repeats(next, ply) {
            DRAW
        } else if depth <= 0 || ply >= MAX_PLY {
            -self.quiesce(next, ply, alpha, beta, true)
        } else {
            -self.search::<false>(next, ply, Window { alpha, beta, depth })
        }
    }

    /// The same for moves that seldom reach the horizon, and so need no copy of quiescence search.
    #[inline(always)]
    pub(super) fn descend_cold<const PV: bool>(
        &mut self,
        next: &G::Position,
        ply: usize,
        window: Window,
    ) -> Value {
        let (alpha, beta, depth) = (-window.beta, -window.alpha, window.depth);
        if PV {
            self.lines[ply].clear();
            self.deepest_ply = self.deepest_ply.max(ply);
        }
        if self.repeats(next, ply) {
            DRAW
        } else if depth <= 0 || ply >= MAX_PLY {
            -self.quiesce_cold(next, ply, alpha, beta, true)
        } else {
            -self.search::<PV>(next, ply, Window { alpha, beta, depth })
        }
    }

    /// Whether the position is a draw by repetition. One that this line has passed through counts
    /// at once, since whoever could do better would have done so then.
    #[inline(always)]
    pub(super) fn repeats(&self, position: &G::Position, ply: usize) -> bool {
        let plies = self.game.reversible_plies(position);
        if plies < 4 || !self.game.cycles_draw() {
            return false;
        }
        let here = self.root_index + ply;
        let key = self.game.key(position);
        let earlier = &self.keys[here.saturating_sub(plies)..here];
        earlier
            .iter()
            .rev()
            .skip(3)
            .step_by(2)
            .any(|&other| other == key)
    }

    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        position: &G::Position,
        ply: usize,
        window: Window,
    ) -> Value {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (moves, order) = (self.moves.len(), self.order.len());
                let value = self.visit::<PV>(position, ply, window);
                self.moves.truncate(moves);
                self.order.truncate(order);
                value
            },
        )
    }

    /// Leaves its moves on the stacks for [`Self::search`] to drop.
    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        position: &G::Position,
        ply: usize,
        window: Window,
    ) -> Value {
        let Window { alpha, beta, depth } = window;
        let excluded = self.excluded.take();
        let position_key = self.game.key(position);
        self.keys[self.root_index + ply] = position_key;
        let plies_to_draw = self.game.plies_to_draw(position);
        let key = table_key(position_key, plies_to_draw, depth);
        // The entry is read last, so that the other work hides its way from memory.
        self.hash_table.prefetch(key);
        self.prefetch_evaluation(position);

        // Step 1. Endgame tables.
        let is_forced = self.game.is_forced(position);
        if !is_forced
            && self.is_in_tables(position)
            && let Some(value) = self.table_value(position, depth)
        {
            return value;
        }

        // Step 2. Static evaluation, reverse futility pruning and razoring.
        let outlook = self.outlook(position, ply, window, is_forced);
        let may_cut = !PV && excluded.is_none();
        if may_cut
            && let Some(outlook) = outlook
            && let Some(value) = self
                .reverse_futility(outlook, window)
                .or_else(|| self.razoring(outlook, window))
        {
            return value;
        }

        // Step 3. Move generation, and the end of the game.
        let start = self.moves.len();
        if is_forced {
            self.game.forced_moves(position, &mut self.moves);
        } else {
            self.game.quiet_moves(position, &mut self.moves);
        }
        let count = self.moves.len() - start;
        if count == 0 {
            return value::of_verdict(self.game.verdict(position), ply);
        }
        if plies_to_draw == 0 {
            return DRAW;
        }
        if count > MAX_MOVES {
            return self.evaluate_cold(position);
        }

        // Step 4. Mate distance pruning: no result from here on can beat a win that is already known to be shorter.
        let best_possible = WIN - ply as Value - 1;
        if alpha >= best_possible {
            return best_possible;
        }
        if beta <= -best_possible {
            return -best_possible;
        }

        // Step 5. One-reply extension. The value is stored with the position that follows.
        if count == 1 {
            let Some(next) = self.enter(position, self.moves[start], ply) else {
                return DRAW;
            };
            let value = self.descend_cold::<PV>(&next, ply + 1, window);
            if PV {
                self.extend_line(ply, 0);
            }
            return value;
        }

        // Step 6. The hash table.
        let entry = self.hash_table.probe(key);
        if may_cut
            && let Some(value) = entry.and_then(|it| self.cutoff(it, ply, window, plies_to_draw))
            && (!value::has_distance(value) || self.is_proven(position, ply, value))
        {
            return value;
        }
        let mut hash_move = entry
            .and_then(Entry::best_move)
            .filter(|&place| place < count);

        // Step 7. ProbCut.
        if may_cut && let Some(shallow) = self.probcut_window(window, outlook, entry) {
            let value = self.search::<false>(position, ply, shallow);
            if value > shallow.alpha {
                return if value::is_decisive(value) {
                    value
                } else {
                    value - (shallow.alpha - alpha)
                };
            }
            hash_move = hash_move.or_else(|| {
                self.hash_table
                    .probe(key)?
                    .best_move()
                    .filter(|&place| place < count)
            });
        }

        // Step 8. Internal iterative reduction.
        let depth = match hash_move {
            Some(_) => depth,
            None => depth - self.internal_iterative_reduction(depth),
        };
        let window = Window { depth, ..window };

        // Step 9. Singular extension and multi-cut.
        let first = match (excluded, entry, hash_move) {
            (Some(_), ..) => FirstMove::Excluded,
            (_, Some(entry), Some(place)) => {
                match self.alternatives(position, ply, window, entry, place) {
                    Alternatives::AboveBeta if !PV => return beta,
                    Alternatives::FarWorse => FirstMove::Extended,
                    _ => FirstMove::AsUsual,
                }
            }
            _ => FirstMove::AsUsual,
        };

        // Step 10. The moves.
        let list = MoveList {
            picker: self.picker(ply, start, excluded.or(hash_move)),
            count,
            is_forced,
            outlook,
            first,
        };
        let (best, best_place) = self.try_moves::<PV>(position, ply, window, list);
        let best = if PV {
            best
        } else {
            self.softened_fail_high(best, window)
        };

        // Step 11. The result goes into the hash table and the correction history.
        if !self.aborted && excluded.is_none() {
            let (bound, best_move) = match best {
                _ if best <= alpha => (Bound::Upper, hash_move),
                _ if best >= beta => (Bound::Lower, Some(best_place)),
                _ => (Bound::Exact, Some(best_place)),
            };
            if let Some(outlook) = outlook.filter(|_| !value::is_decisive(best)) {
                // A bound tells of an error only if the evaluation is on its wrong side.
                let error = best - outlook.estimate.value;
                if bound.settles_sign_of(error) {
                    self.corrections.record(
                        &self.tuning,
                        self.game.structures(position),
                        error,
                        depth,
                    );
                }
            }
            let stored = value::rebase(best, ply as Value);
            self.hash_table
                .store(key, Entry::new(stored, best_move, depth, bound));
            if value::has_distance(best) && bound.settles_sign_of(best) {
                self.note_mate(position, stored);
            }
        }
        best
    }

    /// The key under which a win or a loss is proven. The counters are part of it unless the game
    /// ends before any of them can matter.
    fn mate_key(&self, position: &G::Position, value: Value) -> u64 {
        match value::distance(value) <= self.game.plies_safe_from_draws(position) {
            true => self.game.key(position),
            false => !self.game.key_with_counters(position),
        }
    }

    /// Whether a win or a loss from the hash table may be believed.
    #[cold]
    fn is_proven(&self, position: &G::Position, ply: usize, value: Value) -> bool {
        let value = value::rebase(value, ply as Value);
        (self.shared.mates).is_none_or(|it| it.confirm(self.mate_key(position, value), value))
    }

    #[cold]
    fn note_mate(&self, position: &G::Position, value: Value) {
        if let Some(mates) = self.shared.mates {
            mates.insert(self.mate_key(position, value), value);
        }
    }

    /// The stored value, if it settles the search.
    #[inline(always)]
    fn cutoff(
        &self,
        entry: Entry,
        ply: usize,
        window: Window,
        plies_to_draw: u32,
    ) -> Option<Value> {
        let stored = entry.value();
        let value = value::rebase(stored, -(ply as Value));
        let settles = entry.is(if value >= window.beta {
            Bound::Lower
        } else {
            Bound::Upper
        });
        let applies = if self.shared.selective {
            // A win found with other counters may take longer than these allow.
            entry.depth() >= window.depth
                && !(value::has_distance(stored) && value::distance(stored) > plies_to_draw)
        } else {
            entry.depth() == window.depth && !self.game.cycles_draw()
        };
        (settles && applies).then_some(value)
    }

    /// Makes the line at `ply` the move at `place`, followed by the line after it.
    pub(super) fn extend_line(&mut self, ply: usize, place: usize) {
        self.lines.swap(ply, ply + 1);
        self.lines[ply].push(place);
    }
}

/// Once a counter's draw is within reach, the value depends on the count, so the key must too.
#[inline(always)]
fn table_key(position_key: u64, plies_to_draw: u32, depth: i32) -> u64 {
    let is_near = plies_to_draw < NO_DRAW_IN_SIGHT && plies_to_draw <= depth.unsigned_abs().max(10);
    let count = if is_near { u64::from(plies_to_draw) } else { 0 };
    position_key ^ count.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
