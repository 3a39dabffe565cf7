//! Connects draughts to search and to its endgame tables.

use super::bits::Bits;
use super::endings::Ending;
use super::evaluation::{Evaluation, Style};
use super::family::Family;
use super::gait::Ways;
use super::position::Position;
use super::rules::Draughts;
use super::variant::{Goal, Variant};
use crate::base::cpu::Baseline;
use crate::game::{
    Evaluate, MAX_TABLE_PIECES, Measure, MoveId, Play, TableValue, Tablebase, Tactics, Wdl,
};
use crate::games::{EndingFacts, Playable, Probe, Resources, TableSource};
use crate::network::Network;
use crate::search::TuningGroup;
use crate::search::endgame::{self, Prober, Proofs, Ruling};
use crate::search::{self, Algorithm, Job, Meter, Report};
use crate::solve::{Solution, Task};

/// The endgame tables of any variants.
pub trait DraughtsTables: Sync {
    /// The most pieces of any of its tables for this variant.
    fn pieces(&self, variant: &Variant) -> u32;

    /// The value of a position without a capture, in which both sides have a piece. Unless it
    /// `may_read`, only what is in memory is looked at.
    fn get(
        &self,
        variant: &'static Variant,
        ending: &Ending<u128>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue>;
}

/// Those of one variant.
struct VariantTables<'a, F: Family>(&'a Draughts<F>, &'a dyn DraughtsTables);

impl<F: Family> VariantTables<'_, F> {
    /// `None` if the variant has no table of at most `most_pieces`.
    fn prober(&self, most_pieces: u32) -> Option<Prober<'_, Draughts<F>>> {
        let pieces = self.1.pieces(self.0.variant).min(most_pieces);
        (pieces >= 2).then_some(Prober {
            tablebase: self,
            pieces,
            ends_lines: true,
        })
    }
}

impl<F: Family> Tablebase<Draughts<F>> for VariantTables<'_, F> {
    fn can_store(&self, position: &Position<F::Bits>) -> bool {
        position.own.any() && position.enemy.any() && !self.0.is_broken_through(position)
    }

    fn stored(
        &self,
        position: &Position<F::Bits>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue> {
        let ending = (self.can_store(position)).then(|| Draughts::<F>::ending_of(position))?;
        self.1.get(self.0.variant, &ending, measure, may_read)
    }
}

impl<F: Family> Playable for Draughts<F> {
    fn search(play: &Play<Self>, job: Job<'_>, resources: Resources<'_>) -> Report {
        let Resources {
            network,
            style,
            tables,
            table_pieces,
            proofs,
            ..
        } = resources;
        let tables = tables.map(|tables| VariantTables(&play.game, tables));
        let search = |prober, job: Job<'_>| {
            let has_tempo = job.settings.algorithm == Algorithm::BestFirst;
            search::run(
                play,
                Evaluation::new(&play.game, network, style, has_tempo),
                prober,
                job,
            )
        };
        match tables.as_ref().and_then(|it| it.prober(table_pieces)) {
            Some(prober) => endgame::search(play, prober, proofs, job, &search),
            None => search(None, job),
        }
    }

    fn evaluate(play: &Play<Self>, network: Option<&Network>, style: Style) -> Option<i32> {
        Some(Evaluation::new(&play.game, network, style, false).evaluate(Baseline, &play.position))
    }

    fn solve(_: &Play<Self>, _: &Task<'_>, _: Option<&dyn TableSource>) -> Option<Solution> {
        None
    }

    fn ending_facts(Play { game, position, .. }: &Play<Self>) -> EndingFacts {
        EndingFacts {
            pieces: game.pieces(position),
            plies_safe_from_draws: game.plies_safe_from_draws(position),
        }
    }

    fn probe(play: &Play<Self>, tables: &dyn TableSource) -> Option<Probe> {
        let tables = VariantTables(&play.game, tables);
        let prober = tables.prober(MAX_TABLE_PIECES)?;
        let value = |measure| prober.value(&play.game, &play.position, measure);
        let result = value(Measure::Outcome)?.wdl();
        let plies = |measure| {
            Some(
                (result != Wdl::Draw)
                    .then(|| value(measure))??
                    .plies()
                    .into(),
            )
        };
        Some(Probe {
            plies_to_end: plies(Measure::End),
            plies_to_conversion: plies(Measure::Conversion),
            ..Probe::of(result, play.position.mover())
        })
    }

    fn table_move(play: &Play<Self>, tables: &dyn TableSource) -> Option<MoveId> {
        let tables = VariantTables(&play.game, tables);
        let prober = tables.prober(MAX_TABLE_PIECES)?;
        Some(
            prober
                .best_move(&play.game, &play.position, prober.best_measure(play))?
                .0,
        )
    }

    fn ruling(
        play: &Play<Self>,
        tables: &dyn TableSource,
        proofs: &mut Proofs,
        meter: Meter<'_>,
        nodes: &mut u64,
    ) -> Option<Ruling> {
        let tables = VariantTables(&play.game, tables);
        endgame::ruling(play, tables.prober(MAX_TABLE_PIECES)?, proofs, meter, nodes)
    }
}

impl Variant {
    pub(crate) fn tuning_group(&self) -> TuningGroup {
        let gait = self.family.gait();
        match self.goal {
            Goal::Giveaway => TuningGroup::Giveaway,
            _ if gait.men_move.meets(Ways::ORTHOGONAL) => TuningGroup::Orthogonal,
            _ if gait.flies() => TuningGroup::FlyingKings,
            _ => TuningGroup::ShortKings,
        }
    }
}
