//! The generations of one variant in a folder: self-play, a fit and a gate match for each.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use damka_arena::{Sprt, Tally};
use damka_files::{FileError, Guard, Kind};
use damka_jobs::Shard;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::data::Chunk;
use crate::error::TrainError;
use crate::fit::Ties;
use crate::ledger::Ledger;
use crate::pupil::Pupil;
use crate::record;
use crate::selfplay::Amount;
use crate::source::Source;
use crate::student::Schedule;
use crate::trainer::{Event, Trainer};

const CHECKPOINT: &str = "optimiser.state";
const GATE: &str = "gate.json";

/// How one generation is made.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Stage {
    /// Its self-play.
    pub selfplay: Amount,
    /// Its fit.
    pub fit: Schedule,
    /// The fit is to the games of this many latest generations.
    pub window: u32,
    /// The most pairs of games against the best weights. With 0 the candidate is accepted unseen.
    pub gate_pairs: u32,
}

/// A finished generation, as its `gate.json` has it.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Generation {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// Its place among the stages of a campaign, from 0.
    #[serde(default)]
    pub(crate) stage: usize,
    #[serde(default)]
    pub(crate) core_seconds: f64,
}

impl Generation {
    fn is_accepted(&self) -> bool {
        self.wins >= self.losses
    }

    /// The Elo that it added to the best weights. One more draw keeps a clean sweep finite.
    pub(crate) fn gain(&self) -> f64 {
        let points = |won: u64| won as f64 + (self.draws + 1) as f64 / 2.0;
        (400.0 * (points(self.wins) / points(self.losses)).log10()).max(0.0)
    }
}

/// What a campaign does beyond a plain run.
#[derive(Clone, Copy)]
pub(crate) struct InCampaign<'a> {
    pub(crate) stage: usize,
    pub(crate) sprt: Sprt,
    pub(crate) borrowed: &'a [Chunk],
}

fn generation_folder(dir: &Path, generation: usize) -> PathBuf {
    dir.join(format!("generation-{generation:03}"))
}

/// The games that are left of the finished generations in `dir`, which need not exist.
pub(crate) fn kept_games(pupil: Pupil, dir: &Path) -> Result<Vec<Chunk>, FileError> {
    let finished = (1..).take_while(|&it| generation_folder(dir, it).join(GATE).exists());
    games_of(pupil, dir, finished)
}

fn games_of(
    pupil: Pupil,
    dir: &Path,
    generations: impl Iterator<Item = usize>,
) -> Result<Vec<Chunk>, FileError> {
    let mut chunks = Vec::new();
    for generation in generations {
        chunks.extend(Chunk::list(pupil, &generation_folder(dir, generation))?);
    }
    Ok(chunks)
}

pub(crate) struct Lineage<'a> {
    pub(crate) trainer: Trainer<'a>,
    dir: PathBuf,
    pub(crate) finished: Vec<Generation>,
}

impl Trainer<'_> {
    /// Trains in `dir` until it has so many generations. Its `best.weights` is the outcome.
    pub fn run(&self, dir: &Path, generations: u32, stage: &Stage) -> Result<(), TrainError> {
        let mut lineage = Lineage::open(*self, dir.into())?;
        let _lock = damka_files::JobLock::acquire(&dir.join("run.json"))?;
        lineage.publish()?;
        (1..=lineage.finished.len()).try_for_each(|number| lineage.tell(number))?;
        while lineage.finished.len() < generations as usize {
            lineage.advance(stage, None)?;
        }
        Ok(())
    }
}

impl<'a> Lineage<'a> {
    /// Begins a lineage in `dir`, or reads how far it has come.
    pub(crate) fn open(trainer: Trainer<'a>, dir: PathBuf) -> Result<Self, TrainError> {
        let start = trainer.from.load(trainer.pupil)?;
        let [settings, first, best] =
            ["run.json", "start.weights", "best.weights"].map(|it| dir.join(it));
        if let Some(foreign) = [&first, &best]
            .into_iter()
            .find(|it| it.exists() && !settings.exists())
        {
            return Err(TrainError::NotOurs(foreign.clone()));
        }
        let (game, from) = (trainer.pupil.identity(), trainer.from.to_string());
        let settings = json!({ "format": 1, "game": game, "seed": trainer.seed, "from": from });
        record::begin_or_resume(&dir, "run.json", &settings)?;
        // The start is copied, since the shipped weights change from release to release.
        if let Some(weights) = start.filter(|_| !first.exists()) {
            damka_files::replace(&first, Kind::WEIGHTS, &weights.to_bytes())?;
        }
        let mut lineage = Self {
            trainer,
            dir,
            finished: Vec::new(),
        };
        loop {
            let path = lineage.folder(lineage.finished.len() + 1).join(GATE);
            let text = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(lineage),
                read => read.map_err(FileError::of("read", &path))?,
            };
            (lineage.finished)
                .push(serde_json::from_slice(&text).map_err(TrainError::unusable(&path))?);
        }
    }

    fn folder(&self, generation: usize) -> PathBuf {
        generation_folder(&self.dir, generation)
    }

    /// The weights of a generation, where 0 stands for the start.
    fn weights(&self, generation: usize) -> PathBuf {
        match generation {
            0 => self.dir.join("start.weights"),
            _ => self.folder(generation).join("candidate.weights"),
        }
    }

    fn best(&self) -> Source {
        let place = self.finished.iter().rposition(Generation::is_accepted);
        let path = self.weights(place.map_or(0, |it| it + 1));
        match place.is_some() || path.exists() {
            true => Source::File(path),
            false => Source::Nothing,
        }
    }

    /// Copies the best weights to `best.weights`, unless somebody else has put a file there.
    pub(crate) fn publish(&self) -> Result<(), TrainError> {
        let path = self.dir.join("best.weights");
        let output = Guard::reading(self.trainer.from.file()).output(&path, Kind::WEIGHTS)?;
        let mut own = (0..=self.finished.len())
            .rev()
            .flat_map(|it| fs::read(self.weights(it)));
        if fs::read(&path).is_ok_and(|found| !own.any(|it| it == found)) {
            return Err(TrainError::NotOurs(path));
        }
        if let Some(best) = self.best().file() {
            output.replace(&fs::read(best).map_err(FileError::of("read", best))?)?;
        }
        Ok(())
    }

    /// Plays a share of the next generation's games.
    pub(crate) fn play(&self, amount: &Amount, shard: Shard) -> Result<(), TrainError> {
        let (number, from) = (self.finished.len() + 1, &self.best());
        let seed = self.trainer.seed.wrapping_add((number as u64) << 32);
        Trainer {
            from,
            seed,
            ..self.trainer
        }
        .selfplay(amount, &self.folder(number), shard)
    }

    /// Makes the next generation, or what is missing of it.
    pub(crate) fn advance(
        &mut self,
        stage: &Stage,
        campaign: Option<InCampaign<'_>>,
    ) -> Result<(), TrainError> {
        let (number, from) = (self.finished.len() + 1, &self.best());
        let (folder, candidate) = (self.folder(number), self.weights(number));
        let seed = self.trainer.seed.wrapping_add(number as u64);
        let (trainer, ledger) = (
            Trainer {
                from,
                seed,
                ..self.trainer
            },
            Ledger::new(&candidate),
        );
        let oldest = number.saturating_sub(stage.window as usize) + 1;
        if !candidate.exists() {
            self.play(&stage.selfplay, Shard::WHOLE)?;
            let chunks = games_of(trainer.pupil, &self.dir, oldest..=number)?;
            let earlier = self.folder(number - 1).join(CHECKPOINT);
            let ties = campaign.map_or_else(Ties::default, |it| Ties {
                earlier_checkpoint: earlier.exists().then_some(earlier),
                checkpoint: Some(folder.join(CHECKPOINT)),
                borrowed: it.borrowed,
            });
            ledger.time(|| trainer.fit_with(&ties, &stage.fit, chunks, &candidate))?;
        }
        let (nodes, sprt) = (
            stage.selfplay.nodes.max(1).saturating_mul(2),
            campaign.map(|it| it.sprt),
        );
        let Tally {
            wins,
            draws,
            losses,
            ..
        } = ledger.time(|| trainer.gate(&candidate, nodes, stage.gate_pairs, sprt))?;
        let (stage, core_seconds) = (campaign.map_or(0, |it| it.stage), Ledger::total(&folder)?);
        let generation = Generation {
            wins,
            draws,
            losses,
            stage,
            core_seconds,
        };
        let text = format!("{}\n", json!(generation));
        damka_files::replace(&folder.join(GATE), Kind::STATE, text.as_bytes())?;
        self.finished.push(generation);
        self.publish()?;
        if campaign.is_some() {
            self.discard_before(oldest)?;
        }
        self.tell(number)
    }

    /// Deletes the games and checkpoints that no later fit reads.
    fn discard_before(&self, oldest: usize) -> Result<(), FileError> {
        for folder in (1..oldest).map(|it| self.folder(it)) {
            let checkpoint = Some(folder.join(CHECKPOINT)).filter(|it| it.exists());
            let chunks = Chunk::list(self.trainer.pupil, &folder)?;
            for path in chunks.into_iter().map(|it| it.path).chain(checkpoint) {
                fs::remove_file(&path).map_err(FileError::of("remove", &path))?;
            }
        }
        Ok(())
    }

    fn tell(&self, number: usize) -> Result<(), TrainError> {
        let generation = self.finished[number - 1];
        let Generation {
            wins,
            draws,
            losses,
            ..
        } = generation;
        let (generation, accepted) = (number as u32, generation.is_accepted());
        Ok((self.trainer.observer)(Event::Gated {
            generation,
            wins,
            draws,
            losses,
            accepted,
        })?)
    }
}
