//! The networks' products in the 128-bit vectors of WebAssembly.

use std::arch::wasm32::{
    i8x16_bitmask, i8x16_gt, i8x16_narrow_i16x8, i16x8_extend_high_i8x16, i16x8_extend_low_i8x16,
    i16x8_max, i16x8_min, i16x8_narrow_i32x4, i16x8_shl, i16x8_shuffle, i16x8_splat, i32x4_add,
    i32x4_dot_i16x8, i32x4_max, i32x4_min, i32x4_shr, i32x4_shuffle, i32x4_splat,
    u32x4_extmul_high_u16x8, u32x4_extmul_low_u16x8, v128,
};

use zerocopy::transmute;

use super::{Sums, Taps, fours};
use crate::network::conv::{BATCH_OF_CELLS, CHANNELS, Kernel, Planes};
use crate::network::head::{Head, MIDDLE_SHIFT, PAIR_SHIFT, TOP_SHIFT, UNIT_ONE, Units};
use crate::network::parameters::{MIDDLE, ONE, PAIRS, TOP};

#[inline]
pub(super) fn output(head: &Head, blocks: &[Units]) -> [i32; 2] {
    let mut top: [v128; TOP / 4] = transmute!(head.top_bias);
    for (two, weights) in middle(head, blocks).into_iter().zip(&head.top) {
        for (sum, &weights) in top.iter_mut().zip(weights.as_chunks::<4>().0) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(two), transmute!(weights)));
        }
    }
    let mut outputs = [0; 2];
    for (nth, output) in outputs.iter_mut().enumerate() {
        let mut total = i32x4_splat(0);
        for (sum, &weights) in top.into_iter().zip(head.out[nth].as_chunks::<4>().0) {
            // The high half of each unit is zero, so this multiplies the low halves alone.
            total = i32x4_add(
                total,
                i32x4_dot_i16x8(units(sum, TOP_SHIFT), transmute!(weights)),
            );
        }
        let total: [i32; 4] = transmute!(total);
        *output = total
            .into_iter()
            .fold(head.out_bias[nth], i32::wrapping_add);
    }
    outputs
}

#[inline(always)]
fn pairs(Units(wide): &Units) -> [v128; PAIRS / 8] {
    let clipped = |index| {
        i16x8_min(
            i16x8_max(vector(wide, index), i16x8_splat(0)),
            i16x8_splat(ONE),
        )
    };
    std::array::from_fn(|index| {
        let (one, other) = (
            i16x8_shl(clipped(index), PAIR_SHIFT as u32),
            clipped(PAIRS / 8 + index),
        );
        // There is no instruction for the high halves of products, so they are picked out.
        i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(
            u32x4_extmul_low_u16x8(one, other),
            u32x4_extmul_high_u16x8(one, other),
        )
    })
}

/// The middle layer, with two units in each number. Narrow vectors make it pay to look for the
/// pairs that are not zero.
#[inline(always)]
fn middle(head: &Head, blocks: &[Units]) -> [i32; MIDDLE / 2] {
    let mut fours: [v128; MIDDLE / 4] = transmute!(head.middle_bias);
    for (block, weights) in blocks.iter().zip(&head.middle) {
        let pairs = pairs(block);
        let mut active = 0;
        for (nth, &[a, b, c, d]) in pairs.as_chunks().0.iter().enumerate() {
            let bytes = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
            active |= u64::from(i8x16_bitmask(i8x16_gt(bytes, i32x4_splat(0)))) << (16 * nth);
        }
        let twos: &[i32; PAIRS / 2] = zerocopy::transmute_ref!(&pairs);
        while active != 0 {
            let nth = active.trailing_zeros() as usize;
            active &= active - 1;
            let two = i32x4_splat(twos[nth]);
            for (sum, &weights) in fours
                .iter_mut()
                .zip(weights.columns[nth].as_chunks::<4>().0)
            {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(two, transmute!(weights)));
            }
        }
    }
    let [a, b, c, d] = fours.map(|sums| units(sums, MIDDLE_SHIFT));
    transmute!([i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)])
}

#[inline(always)]
fn units(sums: v128, shift: i32) -> v128 {
    i32x4_min(
        i32x4_max(i32x4_shr(sums, shift as u32), i32x4_splat(0)),
        i32x4_splat(UNIT_ONE),
    )
}

#[inline(always)]
fn vector(values: &[i16], index: usize) -> v128 {
    transmute!(values.as_chunks::<8>().0[index])
}

#[inline]
pub(super) fn convolve(kernel: &Kernel, input: &[Planes], taps: &Taps) -> Sums {
    let all: [[v128; CHANNELS / 4]; BATCH_OF_CELLS] = taps.map(|taps| {
        // Each channel has two sums, which are joined at the end.
        let mut sums = [[i32x4_splat(0); 2]; CHANNELS / 4];
        for (&tap, weights) in taps.iter().zip(&kernel.0) {
            for (&four, weights) in fours(input, tap).iter().zip(weights) {
                let four = i16x8_extend_low_i8x16(i32x4_splat(i32::from_le_bytes(four)));
                for ([low, high], &weights) in sums.iter_mut().zip(weights.as_chunks::<4>().0) {
                    let weights: v128 = transmute!(weights);
                    *low = i32x4_add(*low, i32x4_dot_i16x8(four, i16x8_extend_low_i8x16(weights)));
                    *high = i32x4_add(
                        *high,
                        i32x4_dot_i16x8(four, i16x8_extend_high_i8x16(weights)),
                    );
                }
            }
        }
        sums.map(|[low, high]| {
            i32x4_add(
                i32x4_shuffle::<0, 2, 4, 6>(low, high),
                i32x4_shuffle::<1, 3, 5, 7>(low, high),
            )
        })
    });
    transmute!(all)
}
