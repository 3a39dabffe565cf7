//! Runs the quantised network. The loops are shaped for the compiler to vectorise.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use super::head::{OUTPUT_ONE, Units};
use super::parameters::{BLOCK, DIRECT_GAIN, ONE};
use super::quantised::Network;
use super::simd;
use crate::base::cpu::{Baseline, Cpu, Vectors};

/// Turns the direct sum into the units of the head's output.
const DIRECT_SCALE: i64 = DIRECT_GAIN as i64 * OUTPUT_ONE / ONE as i64;

/// The sums that depend directly on the inputs.
#[derive(Clone, Debug)]
pub(crate) struct Accumulator {
    /// By block.
    wide: Box<[Units]>,
    direct: i32,
}

impl Network {
    /// The value for the mover when these inputs are on, with a man at about 100.
    pub(crate) fn evaluate(&self, inputs: &[u16], head: usize) -> i32 {
        let mut accumulator = Accumulator::new(self);
        let first = self.shape().phase(head) * self.shape().inputs;
        accumulator.update(Baseline, self, || {
            (inputs.iter()).map(|&on| [self.no_input(), first + usize::from(on)])
        });
        accumulator.value(Baseline, self, head)
    }
}

impl Accumulator {
    /// Makes the sums of an empty board.
    pub(crate) fn new(network: &Network) -> Self {
        let biases = &network.parameters[network.parameters.shape().wide_bias];
        Self {
            wide: biases.as_chunks().0.iter().copied().map(Units).collect(),
            direct: 0,
        }
    }

    /// Switches the first row of each pair off and the second on. The pairs are listed anew for
    /// each block, since a block fills the registers.
    #[inline(always)]
    pub(crate) fn update<I: Iterator<Item = [usize; 2]>>(
        &mut self,
        cpu: impl Cpu,
        network: &Network,
        changes: impl Fn() -> I,
    ) {
        let before = self.direct;
        for (Units(stored), rows) in self.wide.iter_mut().zip(&network.wide) {
            let (mut direct, directs) = (before, &network.direct[..rows.len()]);
            let mut apply = std::convert::identity(
                #[inline(always)]
                |wide: &mut [i16; BLOCK]| {
                    for [off, on] in changes() {
                        direct += i32::from(directs[on]) - i32::from(directs[off]);
                        exchange(wide, &rows[off], &rows[on]);
                    }
                },
            );
            match cpu.vectors() {
                // Narrow registers cannot hold a block, so a copy would only cost time.
                Vectors::OfTarget => apply(stored),
                _ => {
                    let mut in_registers = *stored;
                    apply(&mut in_registers);
                    *stored = in_registers;
                }
            }
            self.direct = direct;
        }
    }

    /// The value for the mover, with a man at about 100.
    #[inline(always)]
    pub(crate) fn value(&self, cpu: impl Cpu, network: &Network, head: usize) -> i32 {
        let Network {
            heads, logit_value, ..
        } = network;
        let output = simd::output(cpu, &heads[head], &self.wide);
        let logit = i64::from(output) + i64::from(self.direct) * DIRECT_SCALE;
        (logit * i64::from(*logit_value) / OUTPUT_ONE) as i32
    }
}

#[inline(always)]
fn exchange(wide: &mut [i16; BLOCK], Units(off): &Units, Units(on): &Units) {
    for unit in 0..BLOCK {
        wide[unit] = wide[unit].wrapping_add(on[unit]).wrapping_sub(off[unit]);
    }
}
