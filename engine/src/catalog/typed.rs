//! What the engine asks of a game in progress, beside its public methods.

use std::any::Any;

use crate::game::{MoveId, Play};
use crate::games::draughts::Style;
use crate::games::{EndingFacts, Playable, Probe, Resources, TableSource};
use crate::network::Network;
use crate::network::conv::{ConvNetwork, Judgement};
use crate::search::bestfirst::{Trail, trail_from};
use crate::search::endgame::{Proofs, Ruling};
use crate::search::{self, Control, Job, Meter, Report};
use crate::solve::{Solution, Task};

/// Other crates cannot name this trait, so they cannot implement [`GameState`](super::GameState), and it is free to
/// grow. They add a game by [`Rules`](crate::game::Rules).
pub trait Sealed {
    fn typed(&self) -> Typed<'_>;
}

/// The way from a [`GameState`](super::GameState) back to its concrete types.
pub struct Typed<'a>(pub(crate) &'a dyn TypedPlay);

/// [`Playable`] as an object.
pub(crate) trait TypedPlay: Any {
    fn search(&self, job: Job<'_>, resources: Resources<'_>) -> Report;
    fn solve(&self, task: &Task<'_>, tables: Option<&dyn TableSource>) -> Option<Solution>;
    fn probe(&self, tables: &dyn TableSource) -> Option<Probe>;
    fn table_move(&self, tables: &dyn TableSource) -> Option<MoveId>;
    fn ruling(
        &self,
        tables: &dyn TableSource,
        proofs: &mut Proofs,
        meter: Meter<'_>,
        nodes: &mut u64,
    ) -> Option<Ruling>;
    fn evaluate(&self, network: Option<&Network>, style: Style) -> Option<i32>;
    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64>;
    fn judge(&self, network: &ConvNetwork) -> Option<Judgement>;
    fn trail(&self) -> Box<dyn Trail + '_>;
    fn flaw(&self) -> Option<&'static str>;
    fn ending_facts(&self) -> EndingFacts;
}

impl<G: Playable> TypedPlay for Play<G> {
    fn search(&self, job: Job<'_>, resources: Resources<'_>) -> Report {
        match self.legal.is_empty() {
            true => Report::default(),
            false => G::search(self, job, resources),
        }
    }

    fn solve(&self, task: &Task<'_>, tables: Option<&dyn TableSource>) -> Option<Solution> {
        G::solve(self, task, tables)
    }

    fn probe(&self, tables: &dyn TableSource) -> Option<Probe> {
        G::probe(self, tables)
    }

    fn table_move(&self, tables: &dyn TableSource) -> Option<MoveId> {
        G::table_move(self, tables)
    }

    fn ruling(
        &self,
        tables: &dyn TableSource,
        proofs: &mut Proofs,
        meter: Meter<'_>,
        nodes: &mut u64,
    ) -> Option<Ruling> {
        G::ruling(self, tables, proofs, meter, nodes)
    }

    fn evaluate(&self, network: Option<&Network>, style: Style) -> Option<i32> {
        G::evaluate(self, network, style)
    }

    fn judge(&self, network: &ConvNetwork) -> Option<Judgement> {
        G::judge(self, network)
    }

    fn trail(&self) -> Box<dyn Trail + '_> {
        trail_from(self)
    }

    fn flaw(&self) -> Option<&'static str> {
        G::flaw(self)
    }

    fn ending_facts(&self) -> EndingFacts {
        G::ending_facts(self)
    }

    fn count_leaves(&self, depth: u32, control: &Control) -> Option<u64> {
        search::count_leaves(&self.game, &self.position, depth, control)
    }
}
