//! The products between the wide layer and the next, which take most of an evaluation's time.
//!
//! The compiler does not find the instruction that multiplies and adds pairs, so it is spelt out.

use super::parameters::{MIDDLE, ONE, PAIRS, WIDE};
use crate::cpu::Cpu;

/// A pair is the high half of a 16-bit product, with one factor first shifted left by this.
const PAIR_SHIFT: i32 = 5;

/// The value 1 in the results of [`products`].
pub(super) const PRODUCT_ONE: f32 = ((ONE as u64).pow(3) >> (16 - PAIR_SHIFT)) as f32;

/// For each row, its dot product with the pairs of the clipped `sums`.
#[inline(always)]
pub(super) fn products(
    cpu: impl Cpu,
    sums: &[i16; WIDE],
    rows: &[[i16; PAIRS]; MIDDLE],
) -> [i32; MIDDLE] {
    #[cfg(target_arch = "x86_64")]
    if cpu.modern().is_some() {
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: a `Modern` exists only on a processor with AVX2.
        return unsafe { with_avx2(sums, rows) };
    }
    let _ = cpu;
    let clipped = |unit: usize| u32::from(sums[unit].clamp(0, ONE).cast_unsigned());
    let pairs: [i16; PAIRS] = std::array::from_fn(|unit| {
        (((clipped(unit) << PAIR_SHIFT) * clipped(PAIRS + unit)) >> 16) as i16
    });
    rows.each_ref().map(|row| {
        let terms = pairs
            .iter()
            .zip(row)
            .map(|(&a, &b)| i32::from(a) * i32::from(b));
        terms.fold(0, i32::wrapping_add)
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn with_avx2(sums: &[i16; WIDE], rows: &[[i16; PAIRS]; MIDDLE]) -> [i32; MIDDLE] {
    use std::arch::x86_64::{
        __m256i, _mm256_add_epi32, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_max_epi16,
        _mm256_min_epi16, _mm256_mulhi_epu16, _mm256_permute2x128_si256, _mm256_set1_epi16,
        _mm256_setzero_si256, _mm256_slli_epi16,
    };
    use zerocopy::transmute;

    let vector =
        |values: &[i16], index: usize| -> __m256i { transmute!(values.as_chunks::<16>().0[index]) };
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ONE));
    let clipped = |index| _mm256_min_epi16(_mm256_max_epi16(vector(sums, index), zero), one);
    let mut pairs = [zero; PAIRS / 16];
    for (index, pair) in pairs.iter_mut().enumerate() {
        let shifted = _mm256_slli_epi16::<PAIR_SHIFT>(clipped(index));
        *pair = _mm256_mulhi_epu16(shifted, clipped(PAIRS / 16 + index));
    }
    let mut products = [zero; MIDDLE / 8];
    for (eight, rows) in products.iter_mut().zip(rows.as_chunks::<8>().0) {
        let mut totals = [zero; 8];
        for (index, &pair) in pairs.iter().enumerate() {
            for (total, row) in totals.iter_mut().zip(rows) {
                *total = _mm256_add_epi32(*total, _mm256_madd_epi16(pair, vector(row, index)));
            }
        }
        let [a, b, c, d, e, f, g, h] = totals;
        let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        let second = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
        *eight = _mm256_add_epi32(
            _mm256_permute2x128_si256::<0x20>(first, second),
            _mm256_permute2x128_si256::<0x31>(first, second),
        );
    }
    transmute!(products)
}
