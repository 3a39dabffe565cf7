//! The networks' products in vectors of 256 bits.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi32, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_max_epi16, _mm256_max_epi32, _mm256_min_epi16, _mm256_min_epi32, _mm256_mulhi_epu16,
    _mm256_packs_epi32, _mm256_permute2x128_si256, _mm256_permute4x64_epi64, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256, _mm256_slli_epi16, _mm256_srai_epi32,
};

use zerocopy::transmute;

use super::{Sums, Taps, fours};
use crate::network::conv::{BATCH_OF_CELLS, CHANNELS, Kernel, Planes};
use crate::network::head::{Head, MIDDLE_SHIFT, PAIR_SHIFT, TOP_SHIFT, UNIT_ONE, Units};
use crate::network::parameters::{MIDDLE, ONE, PAIRS, TOP};

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn output(head: &Head, blocks: &[Units]) -> [i32; 2] {
    let mut top: [__m256i; TOP / 8] = transmute!(head.top_bias);
    for (two, weights) in middle(head, blocks).into_iter().zip(&head.top) {
        let two = _mm256_set1_epi32(two);
        for (sum, &weights) in top.iter_mut().zip(weights.as_chunks::<8>().0) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(two, transmute!(weights)));
        }
    }
    let mut outputs = [0; 2];
    for (nth, output) in outputs.iter_mut().enumerate() {
        let mut total = _mm256_setzero_si256();
        for (sum, &weights) in top.into_iter().zip(head.out[nth].as_chunks::<8>().0) {
            // The high half of each unit is zero, so this multiplies the low halves alone.
            let terms = _mm256_madd_epi16(units::<TOP_SHIFT>(sum), transmute!(weights));
            total = _mm256_add_epi32(total, terms);
        }
        let total: [i32; 8] = transmute!(total);
        *output = total
            .into_iter()
            .fold(head.out_bias[nth], i32::wrapping_add);
    }
    outputs
}

#[target_feature(enable = "avx2")]
#[inline]
fn pairs(Units(wide): &Units) -> [__m256i; PAIRS / 16] {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ONE));
    let clipped = |index| _mm256_min_epi16(_mm256_max_epi16(vector(wide, index), zero), one);
    let mut pairs = [zero; PAIRS / 16];
    for (index, pair) in pairs.iter_mut().enumerate() {
        let shifted = _mm256_slli_epi16::<PAIR_SHIFT>(clipped(index));
        *pair = _mm256_mulhi_epu16(shifted, clipped(PAIRS / 16 + index));
    }
    pairs
}

/// The middle layer, with two units in each number.
#[target_feature(enable = "avx2")]
#[inline]
fn middle(head: &Head, blocks: &[Units]) -> [i32; MIDDLE / 2] {
    let mut halves: [__m256i; MIDDLE / 8] = transmute!(head.middle_bias);
    for (block, weights) in blocks.iter().zip(&head.middle) {
        let pairs = pairs(block);
        for (half, rows) in halves.iter_mut().zip(weights.rows.as_chunks::<8>().0) {
            let mut totals = [_mm256_setzero_si256(); 8];
            for (index, &pair) in pairs.iter().enumerate() {
                for (total, row) in totals.iter_mut().zip(rows) {
                    *total = _mm256_add_epi32(*total, _mm256_madd_epi16(pair, vector(row, index)));
                }
            }
            let [a, b, c, d, e, f, g, h] = totals;
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let second = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            let sums = _mm256_add_epi32(
                _mm256_permute2x128_si256::<0x20>(first, second),
                _mm256_permute2x128_si256::<0x31>(first, second),
            );
            *half = _mm256_add_epi32(*half, sums);
        }
    }
    // Packing takes four units from each half in turn, which the permutation undoes.
    let packed = _mm256_packs_epi32(
        units::<MIDDLE_SHIFT>(halves[0]),
        units::<MIDDLE_SHIFT>(halves[1]),
    );
    transmute!(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed))
}

#[target_feature(enable = "avx2")]
#[inline]
fn units<const SHIFT: i32>(sums: __m256i) -> __m256i {
    let floored = _mm256_max_epi32(_mm256_srai_epi32::<SHIFT>(sums), _mm256_setzero_si256());
    _mm256_min_epi32(floored, _mm256_set1_epi32(UNIT_ONE))
}

#[inline(always)]
fn vector(values: &[i16], index: usize) -> __m256i {
    transmute!(values.as_chunks::<16>().0[index])
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn convolve(kernel: &Kernel, input: &[Planes], taps: &Taps) -> Sums {
    let (mut all, ones) = (
        [[_mm256_setzero_si256(); CHANNELS / 8]; BATCH_OF_CELLS],
        _mm256_set1_epi16(1),
    );
    // The sums of two cells are as many as the registers hold.
    for (two, taps) in all
        .as_chunks_mut::<2>()
        .0
        .iter_mut()
        .zip(taps.as_chunks::<2>().0)
    {
        let mut sums = *two;
        for (tap, weights) in kernel.0.iter().enumerate() {
            let cells = [fours(input, taps[0][tap]), fours(input, taps[1][tap])];
            for (nth, weights) in weights.iter().enumerate() {
                for (sums, cell) in sums.iter_mut().zip(cells) {
                    let four = _mm256_set1_epi32(i32::from_le_bytes(cell[nth]));
                    for (sum, &weights) in sums.iter_mut().zip(weights.as_chunks::<8>().0) {
                        let pairs = _mm256_maddubs_epi16(four, transmute!(weights));
                        *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
                    }
                }
            }
        }
        *two = sums;
    }
    transmute!(all)
}
