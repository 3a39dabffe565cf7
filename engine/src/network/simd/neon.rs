//! The networks' products in the 128-bit vectors of Arm.

use std::arch::aarch64::{
    int8x16_t, int16x8_t, int32x4_t, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s8,
    vget_low_s16, vmaxq_s16, vmaxq_s32, vminq_s16, vminq_s32, vmlal_high_s16, vmlal_s16, vmlaq_s32,
    vmovn_s32, vmull_high_s8, vmull_high_s16, vmull_s8, vmull_s16, vpadalq_s16, vpaddq_s16,
    vpaddq_s32, vqdmulhq_s16, vreinterpretq_s8_s32, vreinterpretq_s16_s32, vshlq_n_s16,
    vshrq_n_s32,
};

use zerocopy::transmute;

use super::{Sums, Taps, fours};
use crate::network::conv::{BATCH_OF_CELLS, CHANNELS, Kernel, Planes};
use crate::network::head::{Head, MIDDLE_SHIFT, PAIR_SHIFT, TOP_SHIFT, UNIT_ONE, Units};
use crate::network::parameters::{MIDDLE, ONE, PAIRS, TOP};

#[target_feature(enable = "neon")]
#[inline]
pub(super) fn output(head: &Head, blocks: &[Units]) -> [i32; 2] {
    let mut top: [int32x4_t; TOP / 4] = transmute!(head.top_bias);
    for (two, weights) in middle(head, blocks).into_iter().zip(&head.top) {
        let two = vreinterpretq_s16_s32(vdupq_n_s32(two));
        for (sum, &weights) in top.iter_mut().zip(weights.as_chunks::<4>().0) {
            let weights: int16x8_t = transmute!(weights);
            let low = vmull_s16(vget_low_s16(two), vget_low_s16(weights));
            *sum = vaddq_s32(*sum, vpaddq_s32(low, vmull_high_s16(two, weights)));
        }
    }
    let mut outputs = [0; 2];
    for (nth, output) in outputs.iter_mut().enumerate() {
        let mut total = vdupq_n_s32(0);
        for (sum, &weights) in top.into_iter().zip(head.out[nth].as_chunks::<4>().0) {
            total = vmlaq_s32(total, units::<TOP_SHIFT>(sum), transmute!(weights));
        }
        *output = vaddvq_s32(total).wrapping_add(head.out_bias[nth]);
    }
    outputs
}

/// The middle layer, with two units in each number.
#[target_feature(enable = "neon")]
#[inline]
fn middle(head: &Head, blocks: &[Units]) -> [i32; MIDDLE / 2] {
    // There are registers enough for a sum of every unit.
    let mut totals = [vdupq_n_s32(0); MIDDLE];
    for (Units(wide), weights) in blocks.iter().zip(&head.middle) {
        let clipped = |index| {
            vminq_s16(
                vmaxq_s16(vector(wide, index), vdupq_n_s16(0)),
                vdupq_n_s16(ONE),
            )
        };
        for index in 0..PAIRS / 8 {
            // The instruction doubles the product, which stands for one step of the shift.
            let pairs = vqdmulhq_s16(
                vshlq_n_s16::<{ PAIR_SHIFT - 1 }>(clipped(index)),
                clipped(PAIRS / 8 + index),
            );
            for (total, row) in totals.iter_mut().zip(&weights.rows) {
                let low = vmlal_s16(
                    *total,
                    vget_low_s16(pairs),
                    vget_low_s16(vector(row, index)),
                );
                *total = vmlal_high_s16(low, pairs, vector(row, index));
            }
        }
    }
    let biases: [int32x4_t; MIDDLE / 4] = transmute!(head.middle_bias);
    let mut packed = [vget_low_s16(vdupq_n_s16(0)); MIDDLE / 4];
    for ((four, &[a, b, c, d]), bias) in packed.iter_mut().zip(totals.as_chunks().0).zip(biases) {
        let sums = vaddq_s32(bias, vpaddq_s32(vpaddq_s32(a, b), vpaddq_s32(c, d)));
        *four = vmovn_s32(units::<MIDDLE_SHIFT>(sums));
    }
    transmute!(packed)
}

#[target_feature(enable = "neon")]
#[inline]
fn units<const SHIFT: i32>(sums: int32x4_t) -> int32x4_t {
    vminq_s32(
        vmaxq_s32(vshrq_n_s32::<SHIFT>(sums), vdupq_n_s32(0)),
        vdupq_n_s32(UNIT_ONE),
    )
}

#[inline(always)]
fn vector(values: &[i16], index: usize) -> int16x8_t {
    transmute!(values.as_chunks::<8>().0[index])
}

#[target_feature(enable = "neon")]
#[inline]
pub(super) fn convolve(kernel: &Kernel, input: &[Planes], taps: &Taps) -> Sums {
    let mut all = [[vdupq_n_s32(0); CHANNELS / 4]; BATCH_OF_CELLS];
    for (stored, taps) in all.iter_mut().zip(taps) {
        let mut sums = *stored;
        for (&tap, weights) in taps.iter().zip(&kernel.0) {
            for (&four, weights) in fours(input, tap).iter().zip(weights) {
                let four = vreinterpretq_s8_s32(vdupq_n_s32(i32::from_le_bytes(four)));
                for (sum, &weights) in sums.iter_mut().zip(weights.as_chunks::<4>().0) {
                    let weights: int8x16_t = transmute!(weights);
                    let low = vmull_s8(vget_low_s8(four), vget_low_s8(weights));
                    *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(four, weights)));
                }
            }
        }
        *stored = sums;
    }
    transmute!(all)
}
