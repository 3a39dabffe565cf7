//! A position of draughts with a score and a result.

use damka_engine::draughts::Variant;
use damka_engine::training::MAX_INPUTS;

use super::examples::Target;
use crate::data::{LOGIT_UNIT, share};

/// What is stored for a position without a result.
const NO_RESULT: u8 = 3;

/// One position, as the mover sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    /// A bit for each network input.
    inputs: [u8; MAX_INPUTS.next_multiple_of(64) / 8],
    /// What search thought of it.
    logit: i16,
    /// How the game ended, in half points.
    pub(super) result: Option<u8>,
}

impl Sample {
    pub(super) fn new(inputs: &[u16], logit: f32) -> Self {
        let mut sample = Self {
            inputs: [0; _],
            logit: (logit * LOGIT_UNIT) as i16,
            result: None,
        };
        for &input in inputs {
            sample.inputs[usize::from(input / 8)] |= 1 << (input % 8);
        }
        sample
    }

    /// Appends the inputs that are on.
    #[inline(always)]
    pub(super) fn list_inputs(&self, inputs: &mut Vec<u16>) {
        for (bytes, first) in self.inputs.as_chunks().0.iter().zip((0..).step_by(64)) {
            let mut word = u64::from_le_bytes(*bytes);
            inputs.extend((0..word.count_ones()).map(|_| {
                let lowest = word.trailing_zeros() as u16;
                word &= word - 1;
                first + lowest
            }));
        }
    }

    /// The share of the point to learn: the search's opinion, mixed with some of the result.
    #[inline(always)]
    pub(super) fn target(&self, result_weight: f32) -> Target {
        let logit = f32::from(self.logit) / LOGIT_UNIT;
        let searched = share(logit);
        let result = self
            .result
            .map_or(searched, |halves| f32::from(halves) / 2.0);
        let share = searched + result_weight * (result - searched);
        Target { share, logit }
    }

    pub(super) fn write(&self, variant: &Variant, out: &mut Vec<u8>) {
        out.extend(&self.inputs[..variant.input_count().div_ceil(8)]);
        out.extend(self.logit.to_le_bytes());
        out.push(self.result.unwrap_or(NO_RESULT));
    }

    /// Takes a record off `rest`.
    pub(super) fn read(variant: &Variant, rest: &mut &[u8]) -> Option<Self> {
        let stored = rest.split_off(..variant.input_count().div_ceil(8))?;
        let &[low, high, result @ 0..=NO_RESULT] = rest.split_off(..3)? else {
            return None;
        };
        let mut sample = Self {
            inputs: [0; _],
            logit: i16::from_le_bytes([low, high]),
            result: (result != NO_RESULT).then_some(result),
        };
        sample.inputs[..stored.len()].copy_from_slice(stored);
        Some(sample)
    }
}
