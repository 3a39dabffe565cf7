//! Trains many variants by one recipe, and gives each generation to the one that promises most.
//!
//! Every choice follows from the finished generations on the disk. So a rerun, or a job on another
//! machine, makes the same one.

use std::fs;
use std::path::Path;

use damka_arena::{Model, Sprt};
use damka_files::{FileError, JobLock, Kind};
use damka_jobs::Shard;
use damka_report::comparison::{self, Comparison, Curve};

use crate::error::TrainError;
use crate::lineage::{InCampaign, Lineage, kept_games};
use crate::recipe::Recipe;
use crate::trainer::{Event, Standing, Trainer};

/// The training of some variants, each in a folder of its own name.
pub struct Campaign<'a> {
    dir: &'a Path,
    recipe: &'a Recipe,
    first_stage: usize,
    lineages: Vec<Lineage<'a>>,
}

impl<'a> Campaign<'a> {
    /// Begins a campaign in `dir`, or reads how far it has come. No variant plays a stage before
    /// `first_stage`, which counts from 1.
    pub fn open(
        dir: &'a Path,
        recipe: &'a Recipe,
        first_stage: usize,
        trainers: &[Trainer<'a>],
    ) -> Result<Self, TrainError> {
        if !(1..=recipe.stages.len()).contains(&first_stage) {
            return Err(TrainError::NoStage(first_stage, recipe.stages.len()));
        }
        fs::create_dir_all(dir).map_err(FileError::of("create", dir))?;
        let open = |it: &Trainer<'a>| Lineage::open(*it, dir.join(it.pupil.name()));
        let lineages = trainers.iter().map(open).collect::<Result<_, _>>()?;
        Ok(Self {
            dir,
            recipe,
            first_stage: first_stage - 1,
            lineages,
        })
    }

    /// Gives each variant's standing.
    pub fn standings(&self) -> Vec<Standing> {
        let standing = |Lineage {
                            trainer, finished, ..
                        }: &Lineage<'_>| Standing {
            game: trainer.pupil.name(),
            generations: finished.len(),
            stage: (self.recipe.next_stage(finished, self.first_stage)).map(|it| it + 1),
            elo: finished.iter().fold(0.0, |sum, it| sum + it.gain()),
            core_hours: finished
                .iter()
                .fold(0.0, |sum, it| sum + it.core_seconds / 3_600.0),
        };
        self.lineages.iter().map(standing).collect()
    }

    /// Chooses the lineage and the stage of the next generation, and tells of it.
    fn choose(&self) -> Result<Option<(usize, usize)>, TrainError> {
        let stage = |place: usize| {
            (self.recipe).next_stage(&self.lineages[place].finished, self.first_stage)
        };
        let promise = |place: usize| self.recipe.promise(&self.lineages[place].finished);
        let open = (0..self.lineages.len()).filter_map(|place| Some((place, stage(place)?)));
        let next = open.min_by(|a, b| promise(b.0).total_cmp(&promise(a.0)));
        if let Some((place, _)) = next {
            (self.lineages[place].trainer.observer)(Event::Chosen(self.standings()[place]))?;
        }
        Ok(next)
    }

    /// Plays a share of the next generation's games, so that [`Self::run`] need not.
    pub fn play_shard(&self, shard: Shard) -> Result<(), TrainError> {
        (self.choose()?).map_or(Ok(()), |(place, stage)| {
            self.lineages[place].play(&self.recipe.stages[stage].selfplay, shard)
        })
    }

    /// Trains until every variant is finished, or until `is_enough` holds between two generations.
    pub fn run(&mut self, is_enough: impl Fn(&[Standing]) -> bool) -> Result<(), TrainError> {
        let _lock = JobLock::acquire(&self.dir.join("campaign"))?;
        let elo = self.recipe.gate_elo;
        let sprt = Sprt {
            elo0: -elo,
            elo1: elo,
            alpha: 0.02,
            beta: 0.02,
            model: Model::Logistic,
        };
        self.lineages.iter().try_for_each(Lineage::publish)?;
        while !is_enough(&self.standings())
            && let Some((place, stage)) = self.choose()?
        {
            let lineage = &mut self.lineages[place];
            let mut borrowed = Vec::new();
            for relative in self.recipe.relatives.of(lineage.trainer.pupil) {
                borrowed.extend(kept_games(relative, &self.dir.join(relative.name()))?);
            }
            let campaign = InCampaign {
                stage,
                sprt,
                borrowed: &borrowed,
            };
            lineage.advance(&self.recipe.stages[stage], Some(campaign))?;
            self.plot()?;
        }
        Ok(())
    }

    fn plot(&self) -> Result<(), TrainError> {
        let curve = |lineage: &Lineage<'_>| {
            let points = lineage
                .finished
                .iter()
                .scan((0.0, 0.0), |(hours, elo), it| {
                    (*hours, *elo) = (
                        *hours + it.core_seconds.max(1e-3) / 3_600.0,
                        *elo + it.gain(),
                    );
                    Some((*hours, *elo, 0.0))
                });
            Curve {
                name: lineage.trainer.pupil.name().to_owned(),
                points: points.collect(),
            }
        };
        let begun = Vec::from_iter(self.lineages.iter().filter(|it| !it.finished.is_empty()));
        let panels = Vec::from_iter(begun.chunks(6).map(|lineages| Comparison {
            title: "Gains at the gates".to_owned(),
            x_label: "core-hours",
            y_label: "Elo over the start",
            is_log_y: false,
            curves: lineages.iter().copied().map(curve).collect(),
        }));
        let picture = comparison::svg(&panels)?;
        Ok(damka_files::replace(
            &self.dir.join("elo.svg"),
            Kind::PLOT,
            picture.as_bytes(),
        )?)
    }
}
