//! The layers after the wide one, in whole numbers, so that every processor gets the same result.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use std::array::from_fn;

use super::parameters::{BLOCK, HeadShape, MIDDLE, ONE, PAIRS, Parameters, TOP};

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

/// A number for each unit of one block of the wide layer.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Units(pub(super) [i16; BLOCK]);

/// The weights from one block's pairs to the middle layer.
#[repr(C, align(64))]
pub(super) struct Middle {
    pub(super) rows: [[i16; PAIRS]; MIDDLE],
    /// The same weights. In row `r`, those of pairs `2n` and `2n + 1` lead to unit `n + r`, wrapped.
    pub(super) diagonals: [[i16; PAIRS]; MIDDLE],
    /// The same weights for each two pairs and each unit, so that pairs that are zero can be passed over.
    #[cfg(target_family = "wasm")]
    pub(super) columns: [[[i16; 2]; MIDDLE]; PAIRS / 2],
}

/// One head's weights, laid out for vector code. Each bias is in the units of its sum.
#[repr(C, align(64))]
pub(super) struct Head {
    pub(super) middle_bias: [i32; MIDDLE],
    /// For each two middle units and each top unit, the weights between them.
    pub(super) top: [[[i16; 2]; TOP]; MIDDLE / 2],
    pub(super) top_bias: [i32; TOP],
    /// For the value and for the spread.
    pub(super) out: [[i32; TOP]; 2],
    pub(super) out_bias: [i32; 2],
    /// By block.
    pub(super) middle: Vec<Middle>,
}

impl Head {
    pub(super) fn new(parameters: &Parameters<i16>, shape: &HeadShape) -> Self {
        let (rows, top) = (
            parameters[shape.middle].as_chunks().0,
            &parameters[shape.top],
        );
        let blocks = rows.len() / MIDDLE;
        let middle = |block| {
            let rows: [[i16; PAIRS]; MIDDLE] = from_fn(|unit| rows[unit * blocks + block]);
            let diagonals = from_fn(|row| from_fn(|pair| rows[(pair / 2 + row) % MIDDLE][pair]));
            Middle {
                rows,
                diagonals,
                #[cfg(target_family = "wasm")]
                columns: from_fn(|two| from_fn(|unit| rows[unit].as_chunks().0[two])),
            }
        };
        Self {
            middle: (0..blocks).map(middle).collect(),
            middle_bias: (parameters.array(shape.middle_bias)).map(|it| i32::from(it) << PAIR_BITS),
            top: from_fn(|two| from_fn(|unit| from_fn(|nth| top[(2 * two + nth) * TOP + unit]))),
            top_bias: (parameters.array(shape.top_bias)).map(|it| i32::from(it) << UNIT_BITS),
            out: [shape.out, shape.spread].map(|it| parameters.array(it).map(i32::from)),
            out_bias: [shape.out_bias, shape.spread_bias]
                .map(|it| i32::from(parameters[it][0]) << UNIT_BITS),
        }
    }

    /// The outputs for these sums of the wide layer, on any processor.
    #[inline(always)]
    pub(super) fn output(&self, blocks: &[Units]) -> [i32; 2] {
        let mut middle = self.middle_bias;
        for (Units(wide), weights) in blocks.iter().zip(&self.middle) {
            let clipped = |unit: usize| u32::from(wide[unit].clamp(0, ONE).cast_unsigned());
            let pairs: [i16; PAIRS] = from_fn(|unit| {
                (((clipped(unit) << PAIR_SHIFT) * clipped(PAIRS + unit)) >> 16) as i16
            });
            for (sum, row) in middle.iter_mut().zip(&weights.rows) {
                let terms = pairs.iter().zip(row);
                let terms = terms.map(|(&pair, &weight)| i32::from(pair) * i32::from(weight));
                *sum = terms.fold(*sum, i32::wrapping_add);
            }
        }
        let middle = middle.map(|sum| (sum >> MIDDLE_SHIFT).clamp(0, UNIT_ONE));
        let mut top = self.top_bias;
        for (&[first, second], weights) in middle.as_chunks().0.iter().zip(&self.top) {
            for (sum, &[a, b]) in top.iter_mut().zip(weights) {
                *sum = sum.wrapping_add(first * i32::from(a) + second * i32::from(b));
            }
        }
        let top = top.map(|sum| (sum >> TOP_SHIFT).clamp(0, UNIT_ONE));
        from_fn(|nth| {
            let terms = top
                .iter()
                .zip(&self.out[nth])
                .map(|(unit, weight)| unit * weight);
            terms.fold(self.out_bias[nth], i32::wrapping_add)
        })
    }
}
