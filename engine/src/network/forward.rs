//! Runs the quantised network. The loops are shaped for the compiler to vectorise.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use super::head::OUTPUT_ONE;
use super::parameters::{DIRECT_GAIN, MAX_INPUTS, ONE, WIDE};
use super::simd;
use super::weights::{Network, Weights};
use crate::cpu::Cpu;

/// As many sums of the wide layer as stay in registers.
const BLOCK: usize = 128;

/// The sums that depend directly on the inputs.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Accumulator {
    wide: [i16; WIDE],
    direct: i32,
}

impl Accumulator {
    /// For an empty board.
    pub(crate) fn new(weights: &Weights) -> Self {
        Self {
            wide: weights.0.parameters.wide_bias,
            direct: 0,
        }
    }

    /// Switches the first input of each pair off and the second on. Either may be `NO_INPUT`.
    #[inline(always)]
    pub(crate) fn update(&mut self, weights: &Weights, changes: &[[u16; 2]]) {
        let parameters = &*weights.0.parameters;
        let index = |input: u16| usize::from(input).min(MAX_INPUTS);
        for (block, stored) in self.wide.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut sums = *stored;
            for &[off, on] in changes {
                if block == 0 {
                    let direct = |input| i32::from(parameters.direct[index(input)]);
                    self.direct += direct(on) - direct(off);
                }
                let off = &parameters.wide[index(off)].as_chunks::<BLOCK>().0[block];
                let on = &parameters.wide[index(on)].as_chunks::<BLOCK>().0[block];
                sums = std::array::from_fn(
                    #[inline(always)]
                    |unit| sums[unit].wrapping_add(on[unit]).wrapping_sub(off[unit]),
                );
            }
            *stored = sums;
        }
    }

    /// The value for the mover, with a man at about 100.
    #[inline(always)]
    pub(crate) fn value(&self, cpu: impl Cpu, weights: &Weights, head: usize) -> i32 {
        let Network {
            heads, logit_value, ..
        } = &*weights.0;
        let output = simd::output(cpu, &heads[head], &self.wide);
        let logit =
            output as f32 / OUTPUT_ONE + self.direct as f32 * (DIRECT_GAIN / f32::from(ONE));
        (logit * logit_value) as i32
    }
}
