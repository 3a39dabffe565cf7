//! The layers after the wide one, in whole numbers, so that every processor gets the same result.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use std::array::from_fn;

use super::parameters::{MIDDLE, ONE, PAIRS, TOP, Tail, WIDE};

const WEIGHT_BITS: i32 = ONE.ilog2() as i32;

/// A pair is the high half of a 16-bit product, with one factor first shifted left by this.
pub(super) const PAIR_SHIFT: i32 = 5;
const PAIR_BITS: i32 = 2 * WEIGHT_BITS + PAIR_SHIFT - 16;

const UNIT_BITS: i32 = 12;
/// The value 1 in the middle and the top layer.
pub(super) const UNIT_ONE: i32 = 1 << UNIT_BITS;

/// The shifts that turn the sums of those layers into units.
pub(super) const MIDDLE_SHIFT: i32 = PAIR_BITS + WEIGHT_BITS - UNIT_BITS;
pub(super) const TOP_SHIFT: i32 = WEIGHT_BITS;

/// The value 1 in the output.
pub(super) const OUTPUT_ONE: i64 = 1 << (UNIT_BITS + WEIGHT_BITS);

/// One head's weights, laid out for vector code. Each bias is in the units of its sum.
#[derive(PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Head {
    pub(super) middle: [[i16; PAIRS]; MIDDLE],
    /// The same weights. In row `r`, those of pairs `2n` and `2n + 1` lead to unit `n + r`, wrapped.
    pub(super) middle_diagonals: [[i16; PAIRS]; MIDDLE],
    pub(super) middle_bias: [i32; MIDDLE],
    /// For each two middle units and each top unit, the weights between them.
    pub(super) top: [[[i16; 2]; TOP]; MIDDLE / 2],
    pub(super) top_bias: [i32; TOP],
    pub(super) out: [i32; TOP],
    pub(super) out_bias: i32,
}

impl Head {
    pub(super) fn new(middle: &[[i16; PAIRS]; MIDDLE], tail: &Tail<i16>) -> Self {
        Self {
            middle: *middle,
            middle_diagonals: from_fn(|row| {
                from_fn(|pair| middle[(pair / 2 + row) % MIDDLE][pair])
            }),
            middle_bias: tail.middle_bias.map(|bias| i32::from(bias) << PAIR_BITS),
            top: from_fn(|two| from_fn(|unit| from_fn(|nth| tail.top[2 * two + nth][unit]))),
            top_bias: tail.top_bias.map(|bias| i32::from(bias) << UNIT_BITS),
            out: tail.out.map(i32::from),
            out_bias: i32::from(tail.out_bias[0]) << UNIT_BITS,
        }
    }

    /// The output for these sums of the wide layer, on any processor.
    #[inline(always)]
    pub(super) fn output(&self, wide: &[i16; WIDE]) -> i32 {
        let clipped = |unit: usize| u32::from(wide[unit].clamp(0, ONE).cast_unsigned());
        let pairs: [i16; PAIRS] =
            from_fn(|unit| (((clipped(unit) << PAIR_SHIFT) * clipped(PAIRS + unit)) >> 16) as i16);
        let middle: [i32; MIDDLE] = from_fn(|unit| {
            let terms = pairs.iter().zip(&self.middle[unit]);
            let terms = terms.map(|(&pair, &weight)| i32::from(pair) * i32::from(weight));
            (terms.fold(self.middle_bias[unit], i32::wrapping_add) >> MIDDLE_SHIFT)
                .clamp(0, UNIT_ONE)
        });
        let mut top = self.top_bias;
        for (&[first, second], weights) in middle.as_chunks().0.iter().zip(&self.top) {
            for (sum, &[a, b]) in top.iter_mut().zip(weights) {
                *sum = sum.wrapping_add(first * i32::from(a) + second * i32::from(b));
            }
        }
        let terms = top.iter().zip(&self.out);
        terms
            .map(|(sum, weight)| (sum >> TOP_SHIFT).clamp(0, UNIT_ONE) * weight)
            .fold(self.out_bias, i32::wrapping_add)
    }
}
