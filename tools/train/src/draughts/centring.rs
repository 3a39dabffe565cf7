//! Keeps the optimiser from moving all of a unit's weights the same way.
//!
//! Inputs are never negative, so such a move shifts the unit's sum by far more than any other of its
//! size. It makes the slopes noisy, and hides what each input has to teach.

use damka_engine::training::{Parameters, Shape};

use super::examples::Examples;

/// The share of such a move that is taken away.
const DAMPING: f32 = 0.9;

/// The examples that tell the mean position.
const ENOUGH: usize = 100_000;

pub(super) struct Centring {
    /// By phase and input: how often it was on.
    counts: Vec<f32>,
    seen: usize,
}

impl Centring {
    pub(super) fn new(shape: &Shape) -> Self {
        let counts = vec![0.0; shape.rows()];
        Self { counts, seen: 0 }
    }

    pub(super) fn observe(&mut self, shape: &Shape, examples: &Examples) {
        for example in examples.list.iter().take(ENOUGH - self.seen) {
            self.seen += 1;
            for &input in examples.inputs(example) {
                self.counts[shape.first_row(example.head) + usize::from(input)] += 1.0;
            }
        }
    }

    /// Damps the part of the wide layer's slopes or steps that lies along the mean position.
    #[inline(always)]
    pub(super) fn apply(&self, change: &mut Parameters<f32>) {
        let Shape {
            inputs,
            width,
            wide,
            ..
        } = *change.shape();
        for (rows, counts) in change[wide]
            .chunks_mut(inputs * width)
            .zip(self.counts.chunks(inputs))
        {
            let square: f32 = counts.iter().map(|it| it * it).sum();
            let mut along = vec![0.0_f32; width];
            for (row, &count) in rows.chunks(width).zip(counts) {
                along
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, it)| *sum += count * it);
            }
            for (row, &count) in rows.chunks_mut(width).zip(counts) {
                let factor = DAMPING * count / square.max(1.0);
                row.iter_mut()
                    .zip(&along)
                    .for_each(|(it, sum)| *it -= factor * sum);
            }
        }
    }
}
