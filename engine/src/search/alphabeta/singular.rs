//! Singular extensions and multi-cut, which both rest on a shallow search without the hash move.

use super::node::Window;
use super::worker::Worker;
use crate::base::cpu::Cpu;
use crate::game::{Evaluate, Tactics};
use crate::search::Parameter::{MultiCutDepth, SingularDepth, SingularMargin};
use crate::search::transposition::{Bound, Entry};
use crate::search::value;

/// How the other moves compare with the hash move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alternatives {
    /// All are far worse, so the hash move is singular.
    FarWorse,
    /// One is about as good and beats beta, so the position hardly depends on either.
    AboveBeta,
    Unremarkable,
}

impl<G: Tactics, E: Evaluate<G>, C: Cpu> Worker<'_, G, E, C> {
    /// Searches without the move at `place`, if the stored value is fit to compare with.
    #[inline(always)]
    pub(super) fn alternatives(
        &mut self,
        position: &G::Position,
        ply: usize,
        Window { beta, depth, .. }: Window,
        entry: Entry,
        place: usize,
    ) -> Alternatives {
        let is_candidate = depth >= self.tuning[SingularDepth]
            && self.trusts_evaluation()
            && ply < 2 * self.root_depth
            && entry.is(Bound::Lower)
            && entry.depth() >= depth - 3
            && !value::is_decisive(entry.value());
        if !is_candidate {
            return Alternatives::Unremarkable;
        }
        let bar = entry.value() - self.tuning[SingularMargin] * depth / 8 - 1;
        self.excluded = Some(place);
        let value = self.search::<false>(position, ply, Window::above(bar, (depth - 1) / 2));
        let may_cut = depth >= self.tuning[MultiCutDepth] && value::may_be_guessed(value, beta);
        if value <= bar {
            Alternatives::FarWorse
        } else if value >= beta && may_cut {
            Alternatives::AboveBeta
        } else {
            Alternatives::Unremarkable
        }
    }
}
