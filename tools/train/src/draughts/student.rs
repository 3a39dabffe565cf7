//! A network of draughts while it is fitted.

use std::path::Path;

use damka_engine::Weights;
use damka_engine::draughts::Variant;
use damka_engine::training::{BLOCK, PieceKind, Shape, with_widest_vectors};
use damka_files::FileError;
use damka_jobs::Workers;
use rand_chacha::ChaCha8Rng;

use super::backprop::Backprop;
use super::centring::Centring;
use super::examples::{Examples, Target};
use super::learner::Learner;
use super::sample::Sample;
use crate::error::TrainError;
use crate::student::{Schedule, Student};
use crate::trainer::Trainer;

/// The positions in which the worth of a man is measured.
const SCALING_SAMPLES: usize = 25_000;

pub(crate) struct DraughtsStudent {
    variant: &'static Variant,
    result_weight: f32,
    learner: Learner,
    centring: Centring,
    /// The memory for each thread's share of a batch.
    shares: Vec<(Backprop, Examples)>,
}

/// Every other position is mirrored, where that can be done. Each pass has them in another order.
fn list(examples: &mut Examples, samples: &[Sample], result_weight: f32) {
    examples.clear();
    with_widest_vectors(
        #[inline(always)]
        |_| {
            for (nth, sample) in samples.iter().enumerate() {
                examples.push_mirrored_if(
                    nth % 2 == 1,
                    #[inline(always)]
                    |it| sample.list_inputs(it),
                    sample.target(result_weight),
                );
            }
        },
    );
    examples.sort();
}

impl Student for DraughtsStudent {
    type Sample = Sample;

    const BATCH: [usize; 2] = [2_048, 8_192];
    const POOL: usize = 4_000_000;
    const MOST_HELD_OUT: usize = 100_000;

    fn read(&self, rest: &mut &[u8]) -> Option<Sample> {
        Sample::read(self.variant, rest)
    }

    fn learn(&mut self, batch: &[Sample], rate: f32, workers: &Workers<()>) -> f64 {
        let parts = batch.chunks(batch.len().div_ceil(self.shares.len()));
        let parts = Vec::from_iter(parts.zip(&mut self.shares));
        let errors = workers.map(
            parts,
            || {},
            |(), (samples, (backprop, examples))| {
                list(examples, samples, self.result_weight);
                backprop.learn(&self.learner.net, examples)
            },
        );
        self.centring
            .observe(self.learner.net.shape(), &self.shares[0].1);
        let mut gradients = Vec::from_iter(self.shares.iter_mut().map(|it| &mut it.0.gradient));
        self.learner.step(&mut gradients, rate, &self.centring);
        errors.iter().sum()
    }

    fn loss(&mut self, samples: &[Sample]) -> f64 {
        let mut examples = self.no_examples();
        list(&mut examples, samples, self.result_weight);
        self.judge(&examples).1
    }

    fn weights(&mut self, samples: &[Sample]) -> Weights {
        let logit_value = self.logit_value(samples);
        Weights::quantise(self.variant, &self.learner.net, logit_value)
    }
}

impl DraughtsStudent {
    pub(crate) fn new(
        variant: &'static Variant,
        trainer: &Trainer<'_>,
        checkpoint: Option<&Path>,
        schedule: &Schedule,
        random: &mut ChaCha8Rng,
    ) -> Result<Self, TrainError> {
        let start = match checkpoint {
            Some(path) => Some(Learner::load(path, variant)?),
            None => (trainer.from.load(trainer.pupil)?)
                .and_then(|it| it.parameters())
                .map(Learner::new),
        };
        let least = start.as_ref().map(|it| *it.net.shape());
        let (width, phases) = least.map_or((BLOCK, 1), |it| (it.width, it.phases));
        let has_patterns = schedule.patterns || least.is_some_and(|it| it.patterns > 0);
        let patterns = usize::from(has_patterns) * variant.patterns().count();
        let shape_of = |width, phases| Shape::new(variant.input_count(), width, phases, patterns);
        let shape = shape_of(schedule.width.unwrap_or(width), phases)
            .filter(|it| it.width >= width)
            .ok_or(TrainError::Width { least: width })?;
        let shape = shape_of(shape.width, schedule.phases.unwrap_or(phases))
            .filter(|it| it.phases >= phases)
            .ok_or(TrainError::Phases { least: phases })?;
        Ok(Self {
            variant,
            result_weight: schedule.result_weight,
            learner: match start {
                Some(learner) => learner.grown(shape, random),
                None => Learner::random(shape, random),
            },
            centring: Centring::new(&shape),
            shares: (0..trainer.threads)
                .map(|_| (Backprop::new(shape), Examples::new(variant, has_patterns)))
                .collect(),
        })
    }

    pub(crate) fn save(&self, checkpoint: &Path) -> Result<(), FileError> {
        self.learner.save(checkpoint, self.variant)
    }

    fn no_examples(&self) -> Examples {
        Examples::new(self.variant, self.learner.net.shape().patterns > 0)
    }

    fn judge(&mut self, examples: &Examples) -> (Vec<[f32; 2]>, f64) {
        self.shares[0].0.judge(&self.learner.net, examples)
    }

    /// The scale at which the mover loses 100 on average, in level positions, if a man is removed.
    fn logit_value(&mut self, samples: &[Sample]) -> u16 {
        let mut pairs = self.no_examples();
        for (index, sample) in samples.iter().enumerate().take(SCALING_SAMPLES) {
            let mut inputs = Vec::new();
            sample.list_inputs(&mut inputs);
            let is_own_man = |kind: PieceKind| kind.is_own && !kind.is_king;
            let own_men = (0..inputs.len()).filter(|&at| is_own_man(PieceKind::of(inputs[at])));
            let own_men = Vec::from_iter(own_men);
            if own_men.len() >= 3 {
                pairs.push(|list| list.extend(&inputs), Target::default());
                inputs.remove(own_men[index % own_men.len()]);
                pairs.push(|list| list.extend(&inputs), Target::default());
            }
        }
        let (logits, _) = self.judge(&pairs);
        let level = logits
            .as_chunks()
            .0
            .iter()
            .filter(|[[before, _], _]| before.abs() < 0.5);
        let losses = Vec::from_iter(level.map(|[[before, _], [after, _]]| before - after));
        let man = losses.iter().sum::<f32>() / losses.len().max(1) as f32;
        // In the giveaway games a man has no steady worth to scale by.
        let scale = if man > 0.5 {
            100.0 / man
        } else {
            Weights::USUAL_LOGIT_VALUE
        };
        scale.round() as u16
    }
}
