//! A network in training, with its optimiser: Adam, with decoupled weight decay.

use std::fs;
use std::path::Path;

use damka_engine::draughts::Variant;
use damka_engine::training::{Format, HEADS, Parameters, Shape, WEIGHT_LIMIT, with_widest_vectors};
use damka_files::{FileError, Kind};
use rand::Rng;

use super::centring::Centring;
use super::growth;
use crate::error::TrainError;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.02;
/// Keeps running means away from denormal numbers, which are slow, and divisions away from zero.
const TINY: f32 = 1e-12;

const FORMAT: Format = Format {
    magic: *b"DAMKAOPT",
    name: "checkpoint",
    version: 1,
    largest: 64 << 20,
};

#[derive(Debug, PartialEq)]
pub(crate) struct Learner {
    pub(crate) net: Parameters<f32>,
    /// The running means of each weight's slope, and of its square.
    mean: Parameters<f32>,
    square: Parameters<f32>,
    steps: u32,
}

impl Learner {
    pub(crate) fn new(net: Parameters<f32>) -> Self {
        let zero = Parameters::zero(*net.shape());
        Self {
            net,
            mean: zero.clone(),
            square: zero,
            steps: 0,
        }
    }

    /// Makes a start in which every unit is active for some positions.
    pub(crate) fn random(shape: Shape, random: &mut impl Rng) -> Self {
        let mut net = Parameters::zero(shape);
        let first = shape.heads[0];
        for (span, reach) in [
            (shape.wide, 0.1),
            (first.middle, 0.15),
            (first.top, 0.4),
            (first.out, 0.3),
        ] {
            net[span].fill_with(|| random.random_range(-reach..reach));
        }
        net[shape.wide_bias].fill(0.4);
        // Heads that start alike ask the same of the wide layer.
        let start = net.clone();
        for head in shape.heads {
            for (span, from) in [
                (head.middle, first.middle),
                (head.top, first.top),
                (head.out, first.out),
            ] {
                net[span].copy_from_slice(&start[from]);
            }
            net[head.middle_bias].fill(0.4);
            net[head.top_bias].fill(0.3);
        }
        Self::new(net)
    }

    /// Goes on with a larger network, which starts with the same values.
    pub(crate) fn grown(self, shape: Shape, random: &mut impl Rng) -> Self {
        match *self.net.shape() == shape {
            true => self,
            false => Self::new(growth::grow(&self.net, Self::random(shape, random).net)),
        }
    }

    /// Moves the network against the sum of `gradients`, and clears those.
    pub(crate) fn step(
        &mut self,
        gradients: &mut [&mut Parameters<f32>],
        rate: f32,
        centring: &Centring,
    ) {
        self.steps = self.steps.saturating_add(1);
        let faded = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let stride = rate * faded(SQUARE_DECAY).sqrt() / faded(MEAN_DECAY);
        let (total, others) = gradients.split_first_mut().expect("there is a thread");
        with_widest_vectors(
            #[inline(always)]
            |_| {
                for other in others {
                    for (total, other) in total.values_mut().iter_mut().zip(other.values_mut()) {
                        *total += std::mem::take(other);
                    }
                }
                centring.apply(total);
                let moments = (self.mean.values_mut().iter_mut()).zip(self.square.values_mut());
                // Each slope becomes a step.
                for (slope, (mean, square)) in total.values_mut().iter_mut().zip(moments) {
                    *mean += (1.0 - MEAN_DECAY) * (*slope + TINY - *mean);
                    *square += (1.0 - SQUARE_DECAY) * (*slope * *slope + TINY - *square);
                    *slope = stride * *mean / square.sqrt();
                }
                centring.apply(total);
                for (weight, step) in self.net.values_mut().iter_mut().zip(total.values_mut()) {
                    let moved = *weight * (1.0 - rate * WEIGHT_DECAY) - std::mem::take(step);
                    *weight = moved.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
                }
            },
        );
    }

    /// Writes a checkpoint. docs/training.md gives the format.
    pub(crate) fn save(&self, path: &Path, variant: &Variant) -> Result<(), FileError> {
        let parts = [&self.net, &self.mean, &self.square];
        let numbers = parts
            .into_iter()
            .flat_map(Parameters::values)
            .map(|it| it.to_bits());
        let words = [self.net.shape().width as u32, self.steps]
            .into_iter()
            .chain(numbers);
        let contents = Vec::from_iter(words.flat_map(u32::to_le_bytes));
        damka_files::replace(
            path,
            Kind::CHECKPOINT,
            &FORMAT.pack(&variant.identity(), &contents),
        )
    }

    pub(crate) fn load(path: &Path, variant: &Variant) -> Result<Self, TrainError> {
        let bytes = fs::read(path).map_err(FileError::of("read", path))?;
        let (game, contents) = FORMAT.unpack(&bytes).map_err(TrainError::unusable(path))?;
        let mut words = contents
            .as_chunks()
            .0
            .iter()
            .map(|it| u32::from_le_bytes(*it));
        let width = words.next().unwrap_or(0) as usize;
        // The length tells the number of phases, and whether there are patterns.
        let shape = (1..=HEADS)
            .flat_map(|phases| [(phases, 0), (phases, variant.patterns().count())])
            .filter_map(|(phases, patterns)| {
                Shape::new(variant.input_count(), width, phases, patterns)
            })
            .find(|shape| words.len() == 1 + 3 * shape.len);
        let (shape, steps) = (shape.zip(words.next()))
            .filter(|_| game == variant.identity())
            .ok_or_else(|| {
                TrainError::unusable(path)(format!("it is no checkpoint of {}", variant.name()))
            })?;
        let [net, mean, square] = [(); 3].map(|()| {
            let mut part = Parameters::zero(shape);
            for (value, word) in part.values_mut().iter_mut().zip(&mut words) {
                *value = f32::from_bits(word);
            }
            part
        });
        Ok(Self {
            net,
            mean,
            square,
            steps,
        })
    }
}

#[cfg(test)]
mod tests {
    use damka_engine::Weights;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_larger_network_starts_with_the_same_values() {
        let (variant, random) = (
            Variant::named("russian").unwrap(),
            &mut ChaCha8Rng::seed_from_u64(1),
        );
        let mut learner = Learner::random(Shape::new(128, 256, 2, 0).unwrap(), random);
        let small = Weights::quantise(variant, &learner.net, 1_000);
        for (width, phases) in [(512, 2), (512, 4), (1_024, 4)] {
            learner = learner.grown(Shape::new(128, width, phases, 18).unwrap(), random);
            let large =
                Weights::from_bytes(&Weights::quantise(variant, &learner.net, 1_000).to_bytes())
                    .unwrap();
            for count in 2..24 {
                let inputs = Vec::from_iter((0..count).map(|it| 5 * it));
                assert_eq!(large.evaluate(&inputs), small.evaluate(&inputs));
            }
        }
    }

    #[test]
    fn a_checkpoint_holds_the_optimiser_too() {
        let (shape, random) = (
            Shape::new(128, 256, 2, 18).unwrap(),
            &mut ChaCha8Rng::seed_from_u64(1),
        );
        let mut learner = Learner::random(shape, random);
        learner.step(
            &mut [&mut Learner::random(shape, random).net],
            0.01,
            &Centring::new(&shape),
        );
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("checkpoint");
        let [russian, pool] = ["russian", "pool"].map(|it| Variant::named(it).unwrap());
        learner.save(file, russian).unwrap();
        assert!(Learner::load(file, russian).unwrap() == learner);
        assert!(Learner::load(file, pool).is_err());
    }
}
