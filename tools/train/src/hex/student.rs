//! The network of Hex while it is fitted.

use damka_engine::Weights;
use damka_engine::training::{ConvLayer, ConvParameters, HexPainter};
use damka_jobs::Workers;
use rand::Rng;

use super::backprop::Backprop;
use super::optimiser::{Optimiser, random_network};
use super::products::reversed;
use super::sample::Sample;
use crate::error::TrainError;
use crate::student::{Schedule, Student};
use crate::trainer::Trainer;

/// The residual blocks of a network that starts from nothing.
const BLOCKS: usize = 6;

pub(crate) struct HexStudent {
    net: ConvParameters,
    optimiser: Optimiser,
    /// By thread.
    shares: Vec<Share>,
}

struct Share {
    backprop: Backprop,
    /// By side, from 1.
    painters: Vec<HexPainter>,
    result_weight: f32,
}

impl Share {
    /// Gives the sum of the losses. Every other board is turned round, and the samples come in a new
    /// order each time, so the network sees each both ways.
    fn run(
        &mut self,
        net: &ConvParameters,
        reversed: Option<&[ConvLayer]>,
        samples: &[Sample],
    ) -> f64 {
        let loss = |(nth, sample): (usize, &Sample)| {
            let picture =
                self.painters[sample.side - 1].paint(sample.colours(), sample.mover, nth % 2 == 1);
            let [searched, sequel] = sample.shares();
            let target = searched + self.result_weight * (sequel - searched);
            f64::from(self.backprop.run(net, reversed, picture, (sample, target)))
        };
        samples.iter().enumerate().map(loss).sum()
    }
}

impl HexStudent {
    pub(crate) fn new(
        trainer: &Trainer<'_>,
        schedule: &Schedule,
        random: &mut impl Rng,
    ) -> Result<Self, TrainError> {
        if schedule.width.is_some() {
            return Err(TrainError::NotForHex("--width"));
        } else if schedule.phases.is_some() {
            return Err(TrainError::NotForHex("--phases"));
        } else if schedule.patterns {
            return Err(TrainError::NotForHex("--patterns"));
        }
        let start = (trainer.from.load(trainer.pupil)?).and_then(|it| it.hex_parameters().cloned());
        let net = start.unwrap_or_else(|| random_network(BLOCKS, random));
        Ok(Self::of(net, trainer.threads, schedule.result_weight))
    }

    fn of(net: ConvParameters, threads: usize, result_weight: f32) -> Self {
        let share = |_| Share {
            backprop: Backprop::new(net.blocks()),
            painters: (1..)
                .map_while(|side| HexPainter::new(side, side))
                .collect(),
            result_weight,
        };
        Self {
            optimiser: Optimiser::new(net.blocks()),
            shares: (0..threads).map(share).collect(),
            net,
        }
    }

    fn reversed_layers(&self) -> Vec<ConvLayer> {
        let reverse = |layer: &ConvLayer| ConvLayer {
            weights: reversed(&layer.weights),
            bias: layer.bias,
        };
        self.net.layers.iter().map(reverse).collect()
    }
}

impl Student for HexStudent {
    type Sample = Sample;

    const BATCH: [usize; 2] = [256; 2];
    const POOL: usize = 800_000;
    const MOST_HELD_OUT: usize = 5_000;

    fn read(&self, rest: &mut &[u8]) -> Option<Sample> {
        Sample::read(rest)
    }

    fn learn(&mut self, batch: &[Sample], rate: f32, workers: &Workers<()>) -> f64 {
        let reversed = self.reversed_layers();
        let parts = batch.chunks(batch.len().div_ceil(self.shares.len()));
        let parts = Vec::from_iter(parts.zip(&mut self.shares));
        let losses = workers.map(
            parts,
            || {},
            |(), (samples, share)| share.run(&self.net, Some(&reversed), samples),
        );
        let mut gradient = ConvParameters::zero(self.net.blocks());
        for share in &mut self.shares {
            let pairs = gradient
                .values_mut()
                .zip(share.backprop.gradient.values_mut());
            pairs.for_each(|(total, slope)| *total += std::mem::take(slope));
        }
        self.optimiser.step(&mut self.net, &gradient, rate);
        losses.iter().sum()
    }

    fn loss(&mut self, samples: &[Sample]) -> f64 {
        self.shares[0].run(&self.net, None, samples)
    }

    fn weights(&mut self, _: &[Sample]) -> Weights {
        Weights::quantise_hex(&self.net)
    }
}

#[cfg(test)]
mod tests {
    use damka_engine::{DrawRules, GameState};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::pupil::Pupil;

    /// A small network, and a position that has chains of both colours and White to move.
    fn case() -> (HexStudent, Box<dyn GameState>, [Sample; 1]) {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        let mut net = random_network(2, &mut random);
        net.values_mut()
            .for_each(|it| *it += random.random_range(-0.05..0.05));
        // The spread's slope is no part of the loss.
        net.head.out[1].fill(0.0);
        let mut state = Pupil::Hex { side: 5 }.spec().start(DrawRules::None);
        state.set_fen("w:c2,c3,b4,e5:d1,d2,a3").unwrap();
        let cell = |it: &damka_engine::Cell| {
            it.pieces
                .first()
                .map_or(Ok(f32::from(it.x) / 2.0), |it| Err(it.0))
        };
        let sample = Sample::new(
            5,
            1,
            &Vec::from_iter(state.cells().iter().map(cell)),
            2.0,
            true,
        );
        (HexStudent::of(net, 1, 0.0), state, [sample])
    }

    #[test]
    fn the_gradient_equals_the_slope_of_the_loss() {
        let (mut student, _, samples) = case();
        let reversed = student.reversed_layers();
        student.shares[0].run(&student.net, Some(&reversed), &samples);
        let slopes = Vec::from_iter(student.shares[0].backprop.gradient.values().copied());
        // The last row leads to the spread.
        for (part, slopes) in slopes[..slopes.len() - 32].chunks(800).enumerate() {
            let steepest = slopes
                .iter()
                .enumerate()
                .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            let (nth, &slope) = steepest.unwrap();
            let mut loss_after = |step: f32| {
                *student.net.values_mut().nth(800 * part + nth).unwrap() += step;
                student.loss(&samples) as f32
            };
            let measured = (loss_after(0.0005) - loss_after(-0.001)) / 0.001;
            loss_after(0.0005);
            assert!(
                slope != 0.0 && (measured / slope - 1.0).abs() < 0.1,
                "{part}: {measured} {slope}"
            );
        }
    }

    #[test]
    fn the_engine_gives_nearly_the_same_judgement_in_whole_numbers() {
        let (mut student, state, samples) = case();
        let weights = Weights::from_bytes(&student.weights(&[]).to_bytes()).unwrap();
        student.loss(&samples);
        let (exact, rounded) = (
            &student.shares[0].backprop.judgement,
            weights.judge(&*state).unwrap(),
        );
        assert!(
            (exact.value - rounded.value).abs() < 0.02,
            "{exact:?} {rounded:?}"
        );
        // The trainer has left each prior's excess over its target.
        let total: f32 = samples[0]
            .moves()
            .map(|(cell, _)| rounded.priors[cell].exp())
            .sum();
        let wanted: f32 = samples[0].moves().map(|it| it.1).sum();
        for (cell, weight) in samples[0].moves() {
            let ratio = (exact.priors[cell] + weight / wanted) * total / rounded.priors[cell].exp();
            assert!((ratio - 1.0).abs() < 0.05, "{cell}: {ratio}");
        }
    }
}
