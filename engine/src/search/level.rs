//! Playing below full strength.
//!
//! A weak level looks less far ahead and misjudges positions, each always by the same amount. So it
//! overlooks combinations and follows bad plans, as people do, but gives no piece away for nothing.

use super::limits::Limits;
use super::value::Value;

/// Full strength.
pub const MAX_LEVEL: u8 = 20;

/// The most nodes a move at each lower level. The steps widen, since the top ones are worth less.
const NODES: [u64; MAX_LEVEL as usize - 1] = [
    50, 70, 100, 140, 200, 280, 400, 560, 800, 1_100, 1_600, 2_300, 3_300, 5_000, 8_000, 16_000,
    40_000, 120_000, 500_000,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handicap {
    level: u8,
    seed: u64,
}

impl Handicap {
    /// `None` at full strength.
    pub(crate) fn new(level: u8, seed: u64) -> Option<Self> {
        (level < MAX_LEVEL).then_some(Self {
            level: level.max(1),
            seed,
        })
    }

    /// `limits`, cut down to this level.
    pub(crate) fn limit(self, limits: &Limits) -> Limits {
        let nodes = NODES[usize::from(self.level) - 1];
        Limits {
            depth: Some(limits.depth.unwrap_or(u32::MAX).min(self.level.into())),
            nodes: Some(limits.nodes.unwrap_or(u64::MAX).min(nodes)),
            ..limits.clone()
        }
    }

    /// The error in judging the position with this key: up to 72 at level 1, and none from level 18.
    #[inline(always)]
    pub(crate) fn misjudgement(self, key: u64) -> Value {
        let reach = Value::from(MAX_LEVEL - self.level).pow(2) / 5;
        let random = (key ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
        ((random as Value * (2 * reach + 1)) >> 16) - reach
    }
}
