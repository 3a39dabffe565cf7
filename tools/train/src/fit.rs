//! Fits a network to chunks of training data.

use std::path::{Path, PathBuf};

use damka_engine::Weights;
use damka_files::{Guard, Kind, with_suffix};
use damka_jobs::Workers;
use damka_report::plot::{self, Panel};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::data::{self, Chunk};
use crate::draughts::DraughtsStudent;
use crate::error::TrainError;
use crate::hex::HexStudent;
use crate::pupil::Pupil;
use crate::student::{Schedule, Student};
use crate::trainer::{Event, Trainer};

/// One position in this many, from the last games of each chunk, is held out, up to a limit.
const HELD_OUT_SHARE: usize = 50;

/// Batches grow only once a fit has so many steps.
const ENOUGH_STEPS: u64 = 2_000;

/// What ties a fit to the others of a campaign.
#[derive(Default)]
pub(crate) struct Ties<'a> {
    /// The files in which the optimiser's state passes from one fit to the next.
    pub(crate) earlier_checkpoint: Option<PathBuf>,
    pub(crate) checkpoint: Option<PathBuf>,
    /// Games of related variants. The last epoch leaves them out, to unlearn their rules.
    pub(crate) borrowed: &'a [Chunk],
}

impl Trainer<'_> {
    /// Fits weights to the chunks in `folders`, and writes them to `out` with a plot of the loss.
    pub fn fit(
        &self,
        schedule: &Schedule,
        folders: &[PathBuf],
        out: &Path,
    ) -> Result<(), TrainError> {
        let mut chunks = Vec::new();
        for folder in folders {
            let found = Chunk::list(self.pupil, folder)?;
            if found.is_empty() {
                return Err(TrainError::NoData(folder.clone()));
            }
            chunks.extend(found);
        }
        self.fit_with(&Ties::default(), schedule, chunks, out)
    }

    pub(crate) fn fit_with(
        &self,
        ties: &Ties<'_>,
        schedule: &Schedule,
        chunks: Vec<Chunk>,
        out: &Path,
    ) -> Result<(), TrainError> {
        let mut guard = Guard::reading(self.from.file());
        let weights_file = guard.output(out, Kind::WEIGHTS)?;
        let plot_file = guard.output(&with_suffix(out, ".svg"), Kind::PLOT)?;
        let mut fit = Fit {
            trainer: self,
            schedule,
            workers: Workers::new(vec![(); self.threads])?,
            random: ChaCha8Rng::seed_from_u64(self.seed),
            seen: 0,
            planned: 0,
        };
        let (weights, panels) = match self.pupil {
            Pupil::Draughts(variant) => {
                let earlier = ties.earlier_checkpoint.as_deref();
                let mut student =
                    DraughtsStudent::new(variant, self, earlier, schedule, &mut fit.random)?;
                let fitted = fit.run(&mut student, chunks, ties.borrowed)?;
                (ties.checkpoint.iter()).try_for_each(|it| student.save(it))?;
                fitted
            }
            Pupil::Hex { .. } => {
                let mut student = HexStudent::new(self, schedule, &mut fit.random)?;
                fit.run(&mut student, chunks, ties.borrowed)?
            }
        };
        plot_file.replace(plot::svg(&panels)?.as_bytes())?;
        Ok(weights_file.replace(&weights.to_bytes())?)
    }
}

struct Fit<'a> {
    trainer: &'a Trainer<'a>,
    schedule: &'a Schedule,
    workers: Workers<()>,
    random: ChaCha8Rng,
    /// The positions learned from so far, and in the end.
    seen: u64,
    planned: u64,
}

impl Fit<'_> {
    /// Gives the weights, and plots of the loss.
    fn run<S: Student>(
        &mut self,
        student: &mut S,
        mut own: Vec<Chunk>,
        borrowed: &[Chunk],
    ) -> Result<(Weights, [Panel; 2]), TrainError> {
        let observer = self.trainer.observer;
        own.shuffle(&mut self.random);
        let (mut samples, mut own_positions, mut borrowed_positions) = (Vec::new(), 0, 0);
        for chunk in &own {
            let [training, held] = read(student, chunk)?;
            own_positions += training.len() as u64;
            samples.extend(held.into_iter().take(S::MOST_HELD_OUT - samples.len()));
        }
        for chunk in borrowed.iter().filter(|_| self.schedule.epochs > 1) {
            borrowed_positions += read(student, chunk)?[0].len() as u64;
        }
        let loss_of = |student: &mut S| student.loss(&samples) / samples.len().max(1) as f64;
        let epochs = u64::from(self.schedule.epochs);
        self.planned = own_positions * epochs + borrowed_positions * epochs.saturating_sub(1);
        observer(Event::Begun(self.planned))?;

        let [mut held, mut training] = ["Held-out loss", "Training loss"].map(|title| Panel {
            title: title.to_owned(),
            x_label: "epoch",
            y_label: "mean loss",
            ..Panel::default()
        });
        held.line.push((0.0, loss_of(student)));
        // One pool serves all epochs, since the system would have to clear fresh memory for each.
        let mut pool = Vec::new();
        for epoch in 1..=self.schedule.epochs {
            let (mut chunks, mut positions) = (own.clone(), own_positions);
            if epoch < self.schedule.epochs {
                chunks.extend_from_slice(borrowed);
                positions += borrowed_positions;
            }
            chunks.shuffle(&mut self.random);
            let (loss, held_out_loss) = (
                self.epoch(student, &chunks, &mut pool)? / positions.max(1) as f64,
                loss_of(student),
            );
            training.line.push((epoch.into(), loss));
            held.line.push((epoch.into(), held_out_loss));
            observer(Event::Fitted {
                epoch,
                positions,
                loss,
                held_out_loss,
            })?;
        }
        Ok((student.weights(&samples), [held, training]))
    }

    /// Makes one pass over the data, a pool at a time. Gives the sum of the errors.
    fn epoch<S: Student>(
        &mut self,
        student: &mut S,
        chunks: &[Chunk],
        pool: &mut Vec<S::Sample>,
    ) -> Result<f64, TrainError> {
        let batch = ((self.planned / ENOUGH_STEPS) as usize).clamp(S::BATCH[0], S::BATCH[1]);
        let mut error = 0.0;
        for (index, chunk) in chunks.iter().enumerate() {
            let [training, _] = read(student, chunk)?;
            pool.extend(training);
            if pool.len() >= S::POOL || index + 1 == chunks.len() {
                pool.shuffle(&mut self.random);
                error += pool
                    .chunks(batch)
                    .map(|it| self.learn(student, it))
                    .sum::<f64>();
                pool.clear();
            }
        }
        Ok(error)
    }

    fn learn<S: Student>(&mut self, student: &mut S, batch: &[S::Sample]) -> f64 {
        // A short rise lets the optimiser measure the gradients before it trusts them.
        let done = self.seen as f32 / self.planned as f32;
        let rate = self.schedule.rate * (1.0 - done).min(0.02 + 50.0 * done);
        let error = student.learn(batch, rate, &self.workers);
        self.seen += batch.len() as u64;
        self.trainer.advance(batch.len() as u64);
        error
    }
}

/// A chunk's positions for training, and those held out.
fn read<S: Student>(student: &S, chunk: &Chunk) -> Result<[Vec<S::Sample>; 2], TrainError> {
    let mut training = data::read_chunk(&chunk.path, chunk.pupil, |rest| student.read(rest))?;
    let held_out = training.split_off(training.len() - training.len() / HELD_OUT_SHARE);
    Ok([training, held_out])
}
