//! Singular extensions: a move that is far better than all others is searched a ply deeper.

use super::node::Window;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::Parameter::{SingularDepth, SingularMargin};
use crate::search::transposition::{Bound, Entry};
use crate::search::value;

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Whether a shallow search without the move at `place` stays well below the stored value.
    #[inline(always)]
    pub(super) fn is_singular(
        &mut self,
        position: &G::Position,
        ply: usize,
        depth: i32,
        entry: Entry,
        place: usize,
    ) -> bool {
        let is_candidate = depth >= self.tuning[SingularDepth]
            && self.trusts_evaluation()
            && ply < 2 * self.root_depth
            && entry.is(Bound::Lower)
            && entry.depth() >= depth - 3
            && !value::is_decisive(entry.value());
        if !is_candidate {
            return false;
        }
        let bar = entry.value() - self.tuning[SingularMargin] * depth / 8 - 1;
        self.excluded = Some(place);
        self.search::<false>(position, ply, Window::above(bar, (depth - 1) / 2)) <= bar
    }
}
