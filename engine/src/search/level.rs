//! Playing below full strength.
//!
//! A weak level looks less far ahead and misjudges positions, each always by the same amount. So it
//! overlooks combinations and follows bad plans, as people do, but gives no piece away for nothing.

use super::limits::Limits;
use super::value::Value;

/// Full strength.
pub const MAX_LEVEL: u8 = 20;

/// The most nodes a move at each lower level. With [`ERRORS`], they make the steps even in Elo.
const NODES: [u64; MAX_LEVEL as usize - 1] = [
    30, 45, 65, 95, 140, 190, 250, 320, 410, 510, 630, 780, 970, 1_250, 1_650, 2_300, 3_600, 8_000,
    40_000,
];

/// The largest misjudgement at each lower level.
const ERRORS: [Value; MAX_LEVEL as usize - 1] = [
    90, 80, 68, 58, 51, 46, 41, 37, 33, 30, 27, 24, 21, 18, 15, 12, 8, 4, 1,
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

    /// The error in judging the position with this key.
    #[inline(always)]
    pub(crate) fn misjudgement(self, key: u64) -> Value {
        let reach = ERRORS[usize::from(self.level) - 1];
        let random = (key ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
        ((random as Value * (2 * reach + 1)) >> 16) - reach
    }
}
