//! Runs the quantised network. The loops are shaped for the compiler to vectorise.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use super::head::{OUTPUT_ONE, Units};
use super::parameters::{BLOCK, DIRECT_GAIN, ONE, USUAL_SPREAD};
use super::patterns::{PATTERN_UNITS, States};
use super::quantised::{Network, PatternUnits};
use super::simd;
use crate::base::cpu::{Baseline, Cpu, Vectors};
use crate::game::Estimate;

/// Turns the direct sum into the units of the head's output.
const DIRECT_SCALE: i64 = DIRECT_GAIN as i64 * OUTPUT_ONE / ONE as i64;

/// The sums that depend directly on the inputs.
#[derive(Clone, Debug)]
pub(crate) struct Accumulator {
    /// By block.
    wide: Box<[Units]>,
    direct: i32,
    states: States,
    /// The part of the first block that comes from the patterns.
    of_patterns: PatternUnits,
}

impl Network {
    /// Judges the position in which these inputs are on.
    pub(crate) fn estimate(&self, inputs: &[u16], head: usize) -> Estimate {
        let mut accumulator = Accumulator::new(self);
        let first = self.shape().first_row(head);
        accumulator.update(Baseline, self, || {
            (inputs.iter()).map(|&on| [self.no_input(), first + usize::from(on)])
        });
        accumulator.estimate(Baseline, self, head)
    }
}

impl Accumulator {
    /// Makes the sums of an empty board.
    pub(crate) fn new(network: &Network) -> Self {
        let biases = &network.parameters[network.parameters.shape().wide_bias];
        Self {
            wide: biases.as_chunks().0.iter().copied().map(Units).collect(),
            direct: 0,
            states: States::EMPTY,
            of_patterns: PatternUnits([0; PATTERN_UNITS]),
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
        let before = (self.direct, self.states);
        for (Units(stored), rows) in self.wide.iter_mut().zip(&network.wide) {
            let (mut direct, mut states) = before;
            let (directs, digits) = (&network.direct[..rows.len()], &network.states[..rows.len()]);
            let mut apply = std::convert::identity(
                #[inline(always)]
                |wide: &mut [i16; BLOCK]| {
                    for [off, on] in changes() {
                        direct += i32::from(directs[on]) - i32::from(directs[off]);
                        states.exchange(&digits[off], &digits[on]);
                        exchange(wide, &rows[off].0, &rows[on].0);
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
            (self.direct, self.states) = (direct, states);
        }
        self.weigh_patterns(network);
    }

    /// A move changes so many patterns that they are all added up anew, which needs no branch.
    #[inline(always)]
    fn weigh_patterns(&mut self, network: &Network) {
        let mut sums = [0; PATTERN_UNITS];
        for (rows, &state) in network.patterns.iter().zip(&self.states.0) {
            exchange(&mut sums, &[0; _], &rows[usize::from(state)].0);
        }
        let mut fed = self.wide[0].0.as_chunks().0[0];
        exchange(&mut fed, &self.of_patterns.0, &sums);
        (self.wide[0].0.as_chunks_mut().0[0], self.of_patterns.0) = (fed, sums);
    }

    #[inline(always)]
    pub(crate) fn estimate(&self, cpu: impl Cpu, network: &Network, head: usize) -> Estimate {
        let [output, doublings] = simd::output(cpu, &network.heads[head], &self.wide);
        let logit = i64::from(output) + i64::from(self.direct) * DIRECT_SCALE;
        let scale = i64::from(network.logit_value);
        Estimate {
            value: (logit * scale / OUTPUT_ONE) as i32,
            spread: spread(doublings, scale),
        }
    }
}

/// Raises 2 to the second output, with straight lines between its whole powers.
#[inline(always)]
fn spread(doublings: i32, scale: i64) -> u8 {
    const USUAL: i64 = (USUAL_SPREAD * 256.0) as i64 * Estimate::SPREAD_OF_POINT as i64;
    let sixteenths = (doublings >> (OUTPUT_ONE.ilog2() - 4)).clamp(-8 * 16, 8 * 16) + 8 * 16;
    let power = i64::from(16 + sixteenths % 16) << (sixteenths / 16);
    ((power * scale * USUAL) >> (4 + 8 + 8)).min(u8::MAX.into()) as u8
}

#[inline(always)]
fn exchange<const N: usize>(wide: &mut [i16; N], off: &[i16; N], on: &[i16; N]) {
    for unit in 0..N {
        wide[unit] = wide[unit].wrapping_add(on[unit]).wrapping_sub(off[unit]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_of_the_second_output_doubles_the_spread() {
        // A quarter of a logit of 48 points is 12 points.
        for (halves, points) in [(-4, 3), (0, 12), (1, 18), (2, 24), (4, 48)] {
            assert_eq!(
                spread(halves * OUTPUT_ONE as i32 / 2, 48),
                points * Estimate::SPREAD_OF_POINT
            );
        }
        assert_eq!([i32::MIN, i32::MAX].map(|it| spread(it, 48)), [0, u8::MAX]);
    }
}
