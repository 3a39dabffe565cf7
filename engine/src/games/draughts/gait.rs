//! How the pieces move, as data. A compiled family has it as a constant, and the others read it.

/// How far a king moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KingRange {
    /// As far as a man.
    OneStep,
    /// Over any number of empty squares, before and after a victim.
    Flying,
    /// Flies, but lands directly behind each victim.
    FlyingShortLanding,
}

/// When captured pieces leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// All together, so that they block the way until then.
    AfterMove,
    /// Each as it is jumped.
    AtOnce {
        /// Whether the next jump may go straight back.
        may_reverse: bool,
    },
}

/// A set of directions, as the mover sees them. Left and right always go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ways(pub(super) u8);

impl Ways {
    pub(super) const FORWARD_DIAGONAL: Self = Self(1);
    pub(super) const BACKWARD_DIAGONAL: Self = Self(2);
    pub(super) const FORWARD: Self = Self(4);
    pub(super) const BACKWARD: Self = Self(8);
    pub(super) const SIDEWAYS: Self = Self(16);
    pub(super) const DIAGONAL: Self = Self::FORWARD_DIAGONAL.and(Self::BACKWARD_DIAGONAL);
    pub(super) const ORTHOGONAL: Self = Self::FORWARD.and(Self::BACKWARD).and(Self::SIDEWAYS);

    pub(super) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The names of some sets that make it up, of which the earlier ones are preferred.
    pub(super) fn names<'a>(mut self, names: &[(Self, &'a str)]) -> Vec<&'a str> {
        let mut takes = |part: Self| {
            let has = self.0 & part.0 == part.0;
            self.0 &= !(part.0 * u8::from(has));
            has
        };
        Vec::from_iter(names.iter().filter(|it| takes(it.0)).map(|it| it.1))
    }

    /// The place of a single one among all five.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// Whether they have a direction in common.
    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The rules that move generation is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gait {
    pub(super) men_move: Ways,
    pub(super) men_capture: Ways,
    pub(super) kings_move: Ways,
    pub(super) kings_capture: Ways,
    pub(super) king_range: KingRange,
    pub(super) removal: Removal,
    /// Whether a side with a man may move the same king only three times in a row.
    pub(super) limits_king_moves: bool,
    pub(super) is_capture_optional: bool,
    /// Whether a capture ends when its man reaches the far row.
    pub(super) stops_on_far_row: bool,
    /// Whether a side that is down to one piece has lost.
    pub(super) needs_two_pieces: bool,
}

impl Gait {
    pub(super) const FLYING: Self = Self {
        men_move: Ways::FORWARD_DIAGONAL,
        men_capture: Ways::DIAGONAL,
        kings_move: Ways::DIAGONAL,
        kings_capture: Ways::DIAGONAL,
        king_range: KingRange::Flying,
        removal: Removal::AfterMove,
        limits_king_moves: false,
        is_capture_optional: false,
        stops_on_far_row: false,
        needs_two_pieces: false,
    };
    pub(super) const SPANISH: Self = Self {
        men_capture: Ways::FORWARD_DIAGONAL,
        ..Self::FLYING
    };
    pub(super) const SHORT: Self = Self {
        king_range: KingRange::OneStep,
        ..Self::SPANISH
    };
    pub(super) const FRISIAN: Self = Self {
        men_capture: Ways::DIAGONAL.and(Ways::ORTHOGONAL),
        kings_capture: Ways::DIAGONAL.and(Ways::ORTHOGONAL),
        limits_king_moves: true,
        ..Self::FLYING
    };
    pub(super) const THAI: Self = Self {
        king_range: KingRange::FlyingShortLanding,
        removal: Removal::AtOnce { may_reverse: true },
        ..Self::SPANISH
    };
    pub(super) const TURKISH: Self = Self {
        men_move: Ways::FORWARD.and(Ways::SIDEWAYS),
        men_capture: Ways::FORWARD.and(Ways::SIDEWAYS),
        kings_move: Ways::ORTHOGONAL,
        kings_capture: Ways::ORTHOGONAL,
        removal: Removal::AtOnce { may_reverse: false },
        ..Self::FLYING
    };

    #[inline(always)]
    pub(super) fn flies(self) -> bool {
        self.king_range != KingRange::OneStep
    }

    /// The same in every release, since stored tables hold a checksum of them.
    pub(super) fn numbers(self) -> [u8; 10] {
        let range = match self.king_range {
            KingRange::OneStep => 0,
            KingRange::Flying => 1,
            KingRange::FlyingShortLanding => 2,
        };
        let removal = match self.removal {
            Removal::AfterMove => 0,
            Removal::AtOnce { may_reverse } => 1 + u8::from(may_reverse),
        };
        let [a, b, c, d] = [
            self.men_move,
            self.men_capture,
            self.kings_move,
            self.kings_capture,
        ]
        .map(|it| it.0);
        let [e, f, g, h] = [
            self.limits_king_moves,
            self.is_capture_optional,
            self.stops_on_far_row,
            self.needs_two_pieces,
        ]
        .map(u8::from);
        [a, b, c, d, range, removal, e, f, g, h]
    }

    /// Whether a man can step sideways, and so back again.
    #[inline(always)]
    pub(super) fn has_sideways_men(self) -> bool {
        self.men_move.meets(Ways::SIDEWAYS)
    }
}
