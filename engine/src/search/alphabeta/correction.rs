//! Correction history: how far searches have differed from the evaluation where parts of the board
//! were the same.

use crate::game::Structures;
use crate::search::Parameter::{CorrectionByHalves, CorrectionByMen, CorrectionRate, LargestError};
use crate::search::Tuning;
use crate::search::value::Value;

const INDEX_BITS: u32 = 13;
const TABLES: usize = size_of::<Structures>() / size_of::<u64>();

/// Entries stay within plus and minus this, and move by at most a quarter of it.
const LIMIT: i32 = 4_096;

#[derive(Clone, Debug)]
pub(super) struct Corrections(Box<[[i16; 1 << INDEX_BITS]; TABLES]>);

impl Default for Corrections {
    fn default() -> Self {
        let tables = vec![[0; 1 << INDEX_BITS]; TABLES].into_boxed_slice();
        Self(tables.try_into().expect("the lengths are equal"))
    }
}

#[inline(always)]
fn index(key: u64) -> usize {
    (key >> (u64::BITS - INDEX_BITS)) as usize
}

impl Corrections {
    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    /// What is to be added to the evaluation.
    #[inline(always)]
    pub(super) fn of(&self, tuning: &Tuning, keys: Structures) -> Value {
        let entry = |nth: usize| i32::from(self.0[nth][index(keys[nth])]);
        let (men, halves) = (
            entry(0) + entry(1),
            entry(2) + entry(3) + entry(4) + entry(5),
        );
        (men * tuning[CorrectionByMen] + halves * tuning[CorrectionByHalves]) / (2 * LIMIT)
    }

    /// Learns that a search of `depth` was `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn record(&mut self, tuning: &Tuning, keys: Structures, error: Value, depth: i32) {
        let error = error.min(tuning[LargestError]).max(-tuning[LargestError]);
        let step = (error * depth.min(8) * tuning[CorrectionRate] / 4).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, key) in self.0.iter_mut().zip(keys) {
            let entry = &mut table[index(key)];
            *entry += (step - i32::from(*entry) * step.abs() / LIMIT) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_error_is_corrected_for_its_structure_alone() {
        let (tuning, mut corrections) = (&Tuning::default(), Corrections::default());
        let [keys, others] = [u64::MAX, 0].map(|it| [it; TABLES]);
        for _ in 0..1_000 {
            corrections.record(tuning, keys, -30 - corrections.of(tuning, keys), 4);
        }
        assert!((-33..=-27).contains(&corrections.of(tuning, keys)));
        assert_eq!(corrections.of(tuning, others), 0);
    }
}
