//! The networks' products in vectors of 512 bits, of which one holds the whole middle layer.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi32, _mm512_castsi256_si512, _mm512_cvtepi32_epi16, _mm512_dpbusds_epi32,
    _mm512_dpwssds_epi32, _mm512_madd_epi16, _mm512_max_epi16, _mm512_max_epi32, _mm512_min_epi16,
    _mm512_min_epi32, _mm512_mulhi_epu16, _mm512_permutexvar_epi32, _mm512_reduce_add_epi32,
    _mm512_set1_epi16, _mm512_set1_epi32, _mm512_setzero_si512, _mm512_slli_epi16,
    _mm512_srai_epi32,
};

use zerocopy::transmute;

use super::{Sums, Taps, fours};
use crate::network::conv::{BATCH_OF_CELLS, CHANNELS, Kernel, Planes};
use crate::network::head::{Head, MIDDLE_SHIFT, PAIR_SHIFT, TOP_SHIFT, UNIT_ONE, Units};
use crate::network::parameters::{MIDDLE, ONE, PAIRS, TOP};

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
#[inline]
pub(super) fn output(head: &Head, blocks: &[Units]) -> [i32; 2] {
    let middle = middle(head, blocks);
    let twos = _mm512_castsi256_si512(_mm512_cvtepi32_epi16(middle));
    let mut top: [__m512i; TOP / 16] = transmute!(head.top_bias);
    for (index, weights) in (0..).zip(&head.top) {
        let two = _mm512_permutexvar_epi32(_mm512_set1_epi32(index), twos);
        for (sum, &weights) in top.iter_mut().zip(weights.as_chunks::<16>().0) {
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(two, transmute!(weights)));
        }
    }
    let mut outputs = [0; 2];
    for (nth, output) in outputs.iter_mut().enumerate() {
        let mut total = _mm512_setzero_si512();
        for (sum, &weights) in top.into_iter().zip(head.out[nth].as_chunks::<16>().0) {
            // The high half of each unit is zero, so this multiplies the low halves alone.
            let terms = _mm512_madd_epi16(units::<{ TOP_SHIFT as u32 }>(sum), transmute!(weights));
            total = _mm512_add_epi32(total, terms);
        }
        *output = _mm512_reduce_add_epi32(total).wrapping_add(head.out_bias[nth]);
    }
    outputs
}

#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn pairs(Units(wide): &Units) -> [__m512i; PAIRS / 32] {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ONE));
    let clipped = |index| _mm512_min_epi16(_mm512_max_epi16(vector(wide, index), zero), one);
    let mut pairs = [zero; PAIRS / 32];
    for (index, pair) in pairs.iter_mut().enumerate() {
        let shifted = _mm512_slli_epi16::<{ PAIR_SHIFT as u32 }>(clipped(index));
        *pair = _mm512_mulhi_epu16(shifted, clipped(PAIRS / 32 + index));
    }
    pairs
}

/// Each diagonal gives a part of every unit's sum, so no vector has to be added across.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
#[inline]
fn middle(head: &Head, blocks: &[Units]) -> __m512i {
    let lanes: __m512i = transmute!(std::array::from_fn::<i32, MIDDLE, _>(|lane| lane as i32));
    let mut sums: __m512i = transmute!(head.middle_bias);
    for (block, weights) in blocks.iter().zip(&head.middle) {
        let pairs = pairs(block);
        for (turn, diagonal) in (0..).zip(&weights.diagonals) {
            let mut parts = _mm512_setzero_si512();
            for (index, &pair) in pairs.iter().enumerate() {
                // It cannot saturate. The compiler would split the plain instruction in two.
                parts = _mm512_dpwssds_epi32(parts, pair, vector(diagonal, index));
            }
            let turned_back = _mm512_add_epi32(lanes, _mm512_set1_epi32(-turn));
            sums = _mm512_add_epi32(sums, _mm512_permutexvar_epi32(turned_back, parts));
        }
    }
    units::<{ MIDDLE_SHIFT as u32 }>(sums)
}

#[target_feature(enable = "avx512f")]
#[inline]
fn units<const SHIFT: u32>(sums: __m512i) -> __m512i {
    let floored = _mm512_max_epi32(_mm512_srai_epi32::<SHIFT>(sums), _mm512_setzero_si512());
    _mm512_min_epi32(floored, _mm512_set1_epi32(UNIT_ONE))
}

#[inline(always)]
fn vector(values: &[i16], index: usize) -> __m512i {
    transmute!(values.as_chunks::<32>().0[index])
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
#[inline]
pub(super) fn convolve(kernel: &Kernel, input: &[Planes], taps: &Taps) -> Sums {
    let mut sums = [[_mm512_setzero_si512(); CHANNELS / 16]; BATCH_OF_CELLS];
    for (tap, weights) in kernel.0.iter().enumerate() {
        let mut cells = [fours(input, taps[0][tap]); BATCH_OF_CELLS];
        for (cell, taps) in cells.iter_mut().zip(taps) {
            *cell = fours(input, taps[tap]);
        }
        for (nth, &weights) in weights.iter().enumerate() {
            let weights: [__m512i; CHANNELS / 16] = transmute!(weights);
            for (sums, cell) in sums.iter_mut().zip(cells) {
                let four = _mm512_set1_epi32(i32::from_le_bytes(cell[nth]));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm512_dpbusds_epi32(*sum, four, weights);
                }
            }
        }
    }
    transmute!(sums)
}
