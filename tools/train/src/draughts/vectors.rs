//! Arithmetic on short lists, shaped so that the compiler makes vector code of it.
//!
//! It fails at that where a list's own numbers are added up, so nothing here does so. Every sum has a
//! fixed order, and every processor gets the same result. Each `black_box` puts a result in memory,
//! without which the compiler falls back to scalar code.

use std::hint::black_box;

use damka_engine::training::MIDDLE;

/// As many numbers as eight vector registers hold.
pub(crate) const STRIP: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Strip(pub(crate) [f32; STRIP]);

impl Strip {
    pub(crate) const ZERO: Self = Self([0.0; STRIP]);
}

/// The activation function. Written with comparisons, it is two vector instructions.
#[inline(always)]
pub(crate) fn clip(sum: f32) -> f32 {
    let floored = if sum > 0.0 { sum } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
}

#[inline(always)]
pub(crate) fn is_sloped(activation: f32) -> bool {
    (activation > 0.0) & (activation < 1.0)
}

/// The slope before a unit, which is none if the unit is clipped.
#[inline(always)]
pub(crate) fn gated(slope: f32, activation: f32) -> f32 {
    if is_sloped(activation) { slope } else { 0.0 }
}

#[inline(always)]
pub(crate) fn clipped<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = clip(*sum);
    }
    black_box(sums)
}

#[inline(always)]
pub(crate) fn all_gated<const N: usize>(mut slopes: [f32; N], activations: &[f32; N]) -> [f32; N] {
    for unit in 0..N {
        slopes[unit] = gated(slopes[unit], activations[unit]);
    }
    black_box(slopes)
}

#[inline(always)]
pub(crate) fn add<const N: usize>(target: &mut [f32; N], source: &[f32; N]) {
    for index in 0..N {
        target[index] += source[index];
    }
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(target: &mut [f32; N], source: &[f32; N], factor: f32) {
    for index in 0..N {
        target[index] = source[index].mul_add(factor, target[index]);
    }
}

#[inline(always)]
pub(crate) fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut eight = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        eight = std::array::from_fn(|lane| eight[lane] + one[lane] * other[lane]);
    }
    black_box(eight).iter().sum()
}

/// Gives the sum of rows of middle units, each times its factor. A strip holds four rows, which have
/// a sum each, so that no addition waits for the one before.
#[inline(always)]
pub(crate) fn weigh<'a>(terms: impl Iterator<Item = (&'a [f32; 4], &'a Strip)>) -> [f32; MIDDLE] {
    let mut sums = [[0.0; MIDDLE]; 4];
    for (factors, Strip(rows)) in terms {
        for nth in 0..4 {
            add_scaled(&mut sums[nth], &rows.as_chunks().0[nth], factors[nth]);
        }
    }
    // Kept in memory for a moment, the sums stay vectors whatever is done with them next.
    let [mut total, others @ ..] = black_box(sums);
    others.iter().for_each(|sum| add(&mut total, sum));
    total
}
