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
    ReverseFutilityDepth: 0..=12 => [6, 5, 1, 5];
    /// What the mover is unlikely to lose
    ReverseFutilityBase: -100..=300 => [-5, -9, -1, 0];
    /// How much more that is for each ply
    ReverseFutilityPerPly: 0..=300 => [10, 11, 15, 10];
    /// How much more for each 16 of the evaluation's spread
    ReverseFutilityBySpread: 0..=200 => [30, 29, 65, 32];
    /// How much more under a threat
    ReverseFutilityThreatened: 0..=1_000 => [30, 38, 94, 24];
    /// How much less if the evaluation has risen since the mover's last turn
    ReverseFutilityImproving: 0..=100 => [9, 12, 9, 9];
    /// The greatest depth of razoring
    RazorDepth: 0..=12 => [2, 2, 3, 3];
    /// What even a combination is unlikely to gain
    RazorBase: 0..=300 => [28, 12, 40, 22];
    /// How much more that is for each ply
    RazorPerPly: 0..=300 => [30, 36, 66, 72];
    /// How much more for each 16 of the evaluation's spread
    RazorBySpread: 0..=200 => [22, 20, 74, 37];
    /// The greatest depth of futility pruning
    FutilityDepth: 0..=12 => [6, 8, 6, 6];
    /// What a move is unlikely to gain if it neither offers nor threatens a capture
    FutilityBase: -100..=300 => [-13, -11, 1, 0];
    /// How much more that is for each ply
    FutilityPerPly: 0..=300 => [12, 9, 10, 10];
    /// How much more for each 16 of the evaluation's spread
    FutilityBySpread: 0..=200 => [31, 38, 6, 24];
    /// How far the answer to a threat at the horizon is likely to be from the evaluation
    ThreatMargin: 0..=300 => [4, 6, 10, 9];
    /// How much more for each 16 of the evaluation's spread
    ThreatBySpread: 0..=200 => [11, 14, 2, 8];
    /// How far one more ply may be from an unsure evaluation, for each 16 of its spread
    HorizonBySpread: 0..=200 => [17, 16, 7, 21];
    /// What is taken off that
    HorizonBase: 0..=300 => [22, 26, 66, 36];
    /// The least depth at which a shallow search may stand in for the full one
    ProbCutDepth: 2..=20 => [5, 4, 9, 6];
    /// The depth of that search, in 64ths of the full one's
    ProbCutShare: 0..=56 => [21, 14, 46, 10];
    /// By how much, for each ply, it has to beat beta
    ProbCutMargin: 0..=100 => [9, 10, 1, 15];
    /// How far above beta the evaluation has to be for it to be tried
    ProbCutLead: -100..=300 => [32, 28, 46, 15];
    /// The moves that are tried before quiet ones are passed over
    MovesBase: 1..=64 => [5, 5, 2, 7];
    /// How many more for each 16 of the depth's square
    MovesGrowth: 0..=256 => [16, 18, 16, 10];
    /// The least depth at which a move that is far better than the others is extended
    SingularDepth: 4..=128 => [6, 6, 6, 6];
    /// How much better it has to be, for each 8 plies
    SingularMargin: 0..=200 => [9, 8, 4, 19];
    /// The least depth at which it is a cutoff if one of those others beats beta too
    MultiCutDepth: 4..=128 => [6, 6, 128, 128];
    /// The least depth at which moves are reduced
    ReductionDepth: 1..=10 => [3, 3, 1, 3];
    /// The moves that are not reduced on the principal variation
    UnreducedMoves: 1..=10 => [3, 3, 3, 3];
    /// The reduction of any late move, in 64ths of a ply like those below
    ReductionBase: -256..=256 => [105, 79, 172, 82];
    /// Its growth with the depth and the moves that were tried
    ReductionGrowth: 0..=256 => [76, 69, 48, 70];
    /// Its growth for each 64 that the evaluation is below alpha
    ReductionByDeficit: 0..=512 => [145, 193, 73, 125];
    /// The largest such deficit that counts
    LargestDeficit: 0..=300 => [80, 80, 80, 80];
    /// The largest surplus that counts
    LargestSurplus: 0..=300 => [40, 40, 40, 40];
    /// Its growth for each 64 that the evaluation after the move is below alpha
    ReductionByResult: 0..=1_024 => [107, 124, 427, 139];
    /// The largest such distance that counts, either way
    LargestResult: 0..=300 => [60, 60, 60, 60];
    /// Its fall for each 16 that the evaluation's spread is above the usual
    ReductionBySpread: 0..=512 => [96, 99, 0, 0];
    /// The largest spread that counts
    LargestSpread: 0..=63 => [32, 32, 32, 32];
    /// What is added if the evaluation has risen since the mover's last turn
    ReductionImproving: -256..=256 => [-27, -30, -19, -19];
    /// What is added under a threat
    ReductionThreatened: -256..=256 => [-13, -32, -202, -52];
    /// What is added if there are kings
    ReductionWithKings: -256..=256 => [-15, -32, -223, -58];
    /// What is added on the principal variation
    ReductionOnPv: -256..=256 => [-18, -16, -8, -8];
    /// What is added if there is no evaluation
    ReductionUnjudged: -256..=256 => [-30, -23, -28, 2];
    /// What is added for a move that offers a capture
    ReductionOfOffer: -256..=256 => [-61, 24, 3, -64];
    /// What is added for a move that threatens one
    ReductionOfThreat: -256..=256 => [-97, -76, 51, -7];
    /// What is taken off for the best history
    ReductionByHistory: 0..=512 => [75, 70, 194, 41];
    /// The least depth at which a position without a hash move loses a ply
    IirDepth: 2..=30 => [8, 10, 4, 7];
    /// The 1,024ths by which a result moves a move's history
    HistoryBase: 0..=300 => [50, 50, 50, 50];
    /// How many more for each ply
    HistoryPerPly: 0..=60 => [11, 11, 11, 11];
    /// The weight of a move's history anywhere, in 64ths
    HistoryAnywhere: 0..=128 => [18, 18, 18, 18];
    /// That of its history as a reply to the last move
    HistoryAsReply: 0..=128 => [28, 28, 28, 28];
    /// That of its history among the same neighbours
    HistoryInNarrowShape: 0..=128 => [14, 14, 14, 14];
    /// That of its history with the same pieces within two steps
    HistoryInWideShape: 0..=128 => [25, 25, 25, 25];
    /// How fast the last one moves, in 64ths of the others' pace
    WideShapeHaste: 0..=512 => [150, 150, 150, 150];
    /// How fast errors of the evaluation are learned
    CorrectionRate: 0..=100 => [12, 15, 12, 13];
    /// The largest error that counts
    LargestError: 0..=300 => [44, 44, 44, 44];
    /// The most that the errors with the same men correct an evaluation by
    CorrectionByMen: 0..=300 => [39, 33, 27, 52];
    /// Half of that for the errors with the same halves of the board
    CorrectionByHalves: 0..=300 => [33, 38, 57, 36];
    /// Half of the first window at the root
    AspirationWindow: 1..=200 => [8, 12, 3, 11];
    /// The moves that the remaining time is spread over when no control is in sight
    MovesAhead: 4..=60 => [22, 22, 22, 22];
    /// The percent of a move's time after which no new depth is begun
    TimeShare: 10..=200 => [61, 61, 61, 61];
    /// The percent by which a change of the best move stretches that
    TimeByChange: 0..=300 => [50, 50, 50, 50];
    /// The percent by which that falls as the best move goes from no nodes to all
    TimeByNodes: 0..=200 => [135, 85, 156, 135];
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
