//! The products of a convolution in floating point, which are nearly all of the time of a fit.
//!
//! Each keeps `ROWS` rows of sums in registers: 8 if there are 32 of 512 bits, and else 2. Each
//! `black_box` keeps the compiler from making vectors across a loop in which the rows are not.

use std::array::from_fn;
use std::hint::black_box;

use damka_engine::training::{CHANNELS, Row, TAPS, with_widest_vectors};

pub(super) type Kernel = [[Row; CHANNELS]; TAPS];

/// A cell's channels, aligned for vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Cell(pub(super) Row);

impl Cell {
    pub(super) const ZERO: Self = Self([0.0; CHANNELS]);
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut Row, row: &Row, factor: f32) {
    for channel in 0..CHANNELS {
        sums[channel] = row[channel].mul_add(factor, sums[channel]);
    }
}

/// Adds to each cell of `output` the sum of its taps' channels times their weights.
#[inline(never)]
pub(super) fn convolve(kernel: &Kernel, taps: &[[u16; TAPS]], input: &[Cell], output: &mut [Cell]) {
    with_widest_vectors(
        #[inline(always)]
        |is_wide| match is_wide {
            true => convolve_by::<8>(kernel, taps, input, output),
            false => convolve_by::<2>(kernel, taps, input, output),
        },
    );
}

/// Adds the slopes of the weights, given those of the output.
#[inline(never)]
pub(super) fn correlate(
    slopes: &mut Kernel,
    taps: &[[u16; TAPS]],
    input: &[Cell],
    at_output: &[Cell],
) {
    with_widest_vectors(
        #[inline(always)]
        |is_wide| match is_wide {
            true => correlate_by::<8>(slopes, taps, input, at_output),
            false => correlate_by::<2>(slopes, taps, input, at_output),
        },
    );
}

/// Adds `row` times each factor to that factor's sums. A loop would leave those in memory.
#[inline(always)]
fn add_products<const ROWS: usize>(sums: &mut [Row; ROWS], row: Row, factors: &[f32; ROWS]) {
    macro_rules! each {
        ($($nth:literal)*) => {
            $(if let (Some(sums), Some(&factor)) = (sums.get_mut($nth), factors.get($nth)) {
                add_scaled(sums, &row, factor);
            })*
        };
    }
    each!(0 1 2 3 4 5 6 7);
}

#[inline(always)]
fn convolve_by<const ROWS: usize>(
    kernel: &Kernel,
    taps: &[[u16; TAPS]],
    input: &[Cell],
    output: &mut [Cell],
) {
    for (taps, output) in taps
        .as_chunks::<ROWS>()
        .0
        .iter()
        .zip(output.as_chunks_mut::<ROWS>().0)
    {
        let mut sums = [[0.0; CHANNELS]; ROWS];
        sums.iter_mut()
            .zip(&*output)
            .for_each(|(sums, cell)| *sums = cell.0);
        for (tap, weights) in kernel.iter().enumerate() {
            let mut cells = [&input[0]; ROWS];
            for nth in 0..ROWS {
                cells[nth] = &input[usize::from(taps[nth][tap])];
            }
            for (channel, &weights) in black_box(&weights[..]).iter().enumerate() {
                let mut factors = [0.0; ROWS];
                for nth in 0..ROWS {
                    factors[nth] = cells[nth].0[channel % CHANNELS];
                }
                add_products(&mut sums, weights, &factors);
            }
        }
        output
            .iter_mut()
            .zip(sums)
            .for_each(|(cell, sums)| cell.0 = sums);
    }
}

#[inline(always)]
fn correlate_by<const ROWS: usize>(
    slopes: &mut Kernel,
    taps: &[[u16; TAPS]],
    input: &[Cell],
    at_output: &[Cell],
) {
    for (tap, slopes) in slopes.iter_mut().enumerate() {
        for (part, stored) in slopes.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            let mut sums = *stored;
            for (taps, &Cell(at_output)) in taps.iter().zip(at_output) {
                let channels = &input[usize::from(taps[tap])].0.as_chunks::<ROWS>().0[part];
                add_products(&mut sums, at_output, channels);
            }
            *stored = sums;
        }
    }
}

/// The kernel that takes slopes from a layer's output to its input: each tap is the opposite one, transposed.
pub(super) fn reversed(kernel: &Kernel) -> Kernel {
    from_fn(|tap| {
        let opposite = if tap == 0 { 0 } else { 1 + (tap + 2) % 6 };
        from_fn(|to| from_fn(|from| kernel[opposite][from][to]))
    })
}
