//! Every margin and reduction of alpha-beta, for each group of variants. docs/tuning.md says how they are found.

use std::collections::BTreeMap;
use std::ops::{Index, RangeInclusive};

/// Variants that are tuned together. Games other than draughts go with the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum TuningGroup {
    #[default]
    FlyingKings,
    ShortKings,
    Giveaway,
    Orthogonal,
}

/// A row is a line of help, then `Name: range => [its value in each group];`.
macro_rules! parameters {
    ($(#[doc = $help:literal] $name:ident: $range:expr => $values:expr;)+) => {
        /// A number of the search that can be tuned. The list may change in any release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Parameter {
            $(#[doc = $help] $name),+
        }

        impl Parameter {
            /// Every parameter.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// Its name as an option.
            pub fn name(self) -> &'static str {
                [$(stringify!($name)),+][self as usize]
            }

            /// One line that says what it is.
            pub fn help(self) -> &'static str {
                [$($help),+][self as usize].trim_ascii()
            }

            /// The values that the search is sound with.
            pub fn range(self) -> RangeInclusive<i32> {
                [$($range),+][self as usize].clone()
            }
        }

        static VALUES: &[[i32; 4]] = &[$($values),+];
    };
}

parameters! {
    /// The greatest depth of reverse futility pruning
    ReverseFutilityDepth: 0..=12 => [3, 3, 3, 3];
    /// What the mover is unlikely to lose
    ReverseFutilityBase: 0..=300 => [21, 21, 21, 21];
    /// How much more that is for each ply
    ReverseFutilityPerPly: 0..=300 => [15, 15, 15, 15];
    /// The greatest depth of futility pruning
    FutilityDepth: 0..=12 => [3, 3, 3, 3];
    /// What a move is unlikely to gain if it neither offers nor threatens a capture
    FutilityBase: 0..=300 => [23, 23, 23, 23];
    /// How much more that is for each ply
    FutilityPerPly: 0..=300 => [13, 13, 13, 13];
    /// How far the answer to a threat at the horizon is likely to be from the evaluation
    ThreatMargin: 0..=300 => [9, 9, 9, 9];
    /// The least depth at which a shallow search may stand in for the full one
    ProbCutDepth: 2..=20 => [4, 4, 4, 4];
    /// The depth of that search, in 64ths of the full one's
    ProbCutShare: 0..=56 => [20, 20, 20, 20];
    /// By how much, for each ply, it has to beat beta
    ProbCutMargin: 0..=100 => [11, 11, 11, 11];
    /// How far above beta the evaluation has to be for it to be tried
    ProbCutLead: -100..=300 => [22, 22, 22, 22];
    /// The moves that are tried at depth 1
    MovesAtOne: 1..=64 => [6, 6, 6, 6];
    /// The moves that are tried at depth 2
    MovesAtTwo: 1..=64 => [9, 9, 9, 9];
    /// The least depth at which moves are reduced
    ReductionDepth: 1..=10 => [3, 3, 3, 3];
    /// The moves that are not reduced on the principal variation
    UnreducedMoves: 1..=10 => [3, 3, 3, 3];
    /// The reduction of any late move, in 64ths of a ply like those below
    ReductionBase: -256..=256 => [60, 60, 60, 60];
    /// Its growth with the depth and the moves that were tried
    ReductionGrowth: 0..=256 => [76, 76, 76, 76];
    /// Its growth for each 64 that the evaluation is below alpha
    ReductionByDeficit: 0..=512 => [104, 104, 104, 104];
    /// The largest such deficit that counts
    LargestDeficit: 0..=300 => [80, 80, 80, 80];
    /// The largest surplus that counts
    LargestSurplus: 0..=300 => [40, 40, 40, 40];
    /// What is added on the principal variation
    ReductionOnPv: -256..=256 => [-14, -14, -14, -14];
    /// What is added elsewhere if there is no evaluation
    ReductionUnjudged: -256..=256 => [12, 12, 12, 12];
    /// What is added for a move that offers a capture
    ReductionOfOffer: -256..=256 => [0, 40, 0, 0];
    /// What is added for a move that threatens one
    ReductionOfThreat: -256..=256 => [-44, -44, -44, -44];
    /// What is taken off for the best history
    ReductionByHistory: 0..=512 => [96, 96, 96, 96];
    /// The least depth at which a position without a hash move loses a ply
    IirDepth: 2..=30 => [9, 9, 9, 9];
    /// The 1,024ths by which a result moves a move's history
    HistoryBase: 0..=300 => [44, 44, 44, 44];
    /// How many more for each ply
    HistoryPerPly: 0..=60 => [10, 10, 10, 10];
    /// Half of the first window at the root
    AspirationWindow: 1..=200 => [12, 12, 12, 12];
    /// The moves that the remaining time is spread over when no control is in sight
    MovesAhead: 4..=60 => [22, 22, 22, 22];
    /// The percent of a move's time after which no new depth is begun
    TimeShare: 10..=200 => [55, 55, 55, 55];
    /// The percent by which a change of the best move stretches that
    TimeByChange: 0..=300 => [50, 50, 50, 50];
    /// The fall of the value that doubles it
    TimeByFall: 1..=300 => [40, 40, 40, 40];
}

/// A value for each parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning([i32; Parameter::ALL.len()]);

impl Tuning {
    /// The group's values, except for those that are `given`.
    pub(crate) fn new(group: TuningGroup, given: &BTreeMap<Parameter, i32>) -> Self {
        let mut values = std::array::from_fn(|nth| VALUES[nth][group as usize]);
        for (&parameter, &value) in given {
            let (least, most) = parameter.range().into_inner();
            values[parameter as usize] = value.clamp(least, most);
        }
        Self(values)
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::new(TuningGroup::default(), &BTreeMap::new())
    }
}

impl Index<Parameter> for Tuning {
    type Output = i32;

    #[inline(always)]
    fn index(&self, parameter: Parameter) -> &i32 {
        &self.0[parameter as usize]
    }
}
