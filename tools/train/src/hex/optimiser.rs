//! Moves the convolutional network against its gradient.
//!
//! A kernel steps by Muon (Jordan and others, 2024): along its running mean slope, made orthogonal so
//! that no direction is neglected. All else steps by Adam.

use std::array::from_fn;
use std::slice::{from_mut, from_ref};

use damka_engine::training::{CHANNELS, ConvParameters, Row, with_best_instructions};
use rand::Rng;

use super::products::{Kernel, add_scaled};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.05;
/// Keeps divisions away from zero.
const TINY: f32 = 1e-12;

/// With this, a kernel's weights move about as far as Adam would move them.
const MUON_GAIN: f32 = 3.0;

/// The size that no weight may exceed, so that a file can hold it.
const LIMIT: f32 = 7.9;

pub(super) struct Optimiser {
    /// The running means of each weight's slope, and of its square.
    mean: ConvParameters,
    square: ConvParameters,
    steps: i32,
}

/// Makes a start in which each block passes on what it gets, and the values are level.
pub(super) fn random_network(blocks: usize, random: &mut impl Rng) -> ConvParameters {
    let mut net = ConvParameters::zero(blocks);
    let mut scatter = |rows: &mut [Row], reach: f32| {
        rows.as_flattened_mut()
            .fill_with(|| random.random_range(-reach..reach));
    };
    for (nth, layer) in net.layers.iter_mut().enumerate() {
        scatter(
            layer.weights.as_flattened_mut(),
            if nth > 0 && nth % 2 == 0 { 0.03 } else { 0.15 },
        );
    }
    scatter(net.head.hidden.as_flattened_mut(), 0.15);
    scatter(&mut net.head.out, 0.05);
    scatter(from_mut(&mut net.head.prior), 0.1);
    net.head.hidden_bias.fill(0.3);
    net
}

impl Optimiser {
    pub(super) fn new(blocks: usize) -> Self {
        Self {
            mean: ConvParameters::zero(blocks),
            square: ConvParameters::zero(blocks),
            steps: 0,
        }
    }

    pub(super) fn step(&mut self, net: &mut ConvParameters, gradient: &ConvParameters, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let stride = rate * (1.0 - SQUARE_DECAY.powi(self.steps)).sqrt()
            / (1.0 - MEAN_DECAY.powi(self.steps));
        let adam = |weights: &mut [Row], slopes: &[Row], means: &mut [Row], squares: &mut [Row]| {
            let moments = means
                .as_flattened_mut()
                .iter_mut()
                .zip(squares.as_flattened_mut());
            for ((weight, slope), (mean, square)) in weights
                .as_flattened_mut()
                .iter_mut()
                .zip(slopes.as_flattened())
                .zip(moments)
            {
                *mean += (1.0 - MEAN_DECAY) * (slope + TINY - *mean);
                *square += (1.0 - SQUARE_DECAY) * (slope * slope + TINY - *square);
                *weight = (*weight - stride * *mean / square.sqrt()).clamp(-LIMIT, LIMIT);
            }
        };
        adam(
            net.head.rows_mut(),
            gradient.head.rows(),
            self.mean.head.rows_mut(),
            self.square.head.rows_mut(),
        );
        let moments = self.mean.layers.iter_mut().zip(&mut self.square.layers);
        for ((layer, slopes), (mean, square)) in
            net.layers.iter_mut().zip(&gradient.layers).zip(moments)
        {
            adam(
                from_mut(&mut layer.bias),
                from_ref(&slopes.bias),
                from_mut(&mut mean.bias),
                from_mut(&mut square.bias),
            );
            with_best_instructions(
                #[inline(always)]
                || muon(&mut layer.weights, &slopes.weights, &mut mean.weights, rate),
            );
        }
    }
}

#[inline(always)]
fn muon(weights: &mut Kernel, slopes: &Kernel, mean: &mut Kernel, rate: f32) {
    let mut direction = *slopes;
    let (rows, mut squares) = (direction.as_flattened_mut(), [TINY; CHANNELS]);
    for (row, mean) in rows.iter_mut().zip(mean.as_flattened_mut()) {
        for channel in 0..CHANNELS {
            mean[channel] = MEAN_DECAY * mean[channel] + row[channel] + TINY;
            // It looks a step ahead, as Nesterov's method does.
            row[channel] += MEAN_DECAY * mean[channel];
            squares[channel] += row[channel] * row[channel];
        }
    }
    let norm = squares.iter().sum::<f32>().sqrt();
    rows.as_flattened_mut()
        .iter_mut()
        .for_each(|it| *it /= norm);
    orthogonalise(rows);
    for (weight, step) in weights
        .as_flattened_mut()
        .as_flattened_mut()
        .iter_mut()
        .zip(rows.as_flattened())
    {
        *weight =
            (*weight - rate * (WEIGHT_DECAY * *weight + MUON_GAIN * step)).clamp(-LIMIT, LIMIT);
    }
}

/// Brings all singular values near 1, by five steps of Newton and Schulz. None may be above 1 at first.
#[inline(always)]
fn orthogonalise(rows: &mut [Row]) {
    type Square = [Row; CHANNELS];
    #[inline(always)]
    fn times(row: &Row, square: &Square) -> Row {
        let mut sums = [0.0; CHANNELS];
        for (&factor, other) in row.iter().zip(square) {
            add_scaled(&mut sums, other, factor);
        }
        sums
    }
    for _ in 0..5 {
        let mut gram: Square = [[0.0; CHANNELS]; CHANNELS];
        for row in &*rows {
            for (sums, &factor) in gram.iter_mut().zip(row) {
                add_scaled(sums, row, factor);
            }
        }
        let mut polynomial = gram;
        for (nth, row) in polynomial.iter_mut().enumerate() {
            let squared = times(row, &gram);
            *row = from_fn(|it| {
                3.4445 * f32::from(it == nth) - 4.775 * row[it] + 2.0315 * squared[it]
            });
        }
        for row in &mut *rows {
            *row = times(row, &polynomial);
        }
    }
}
