//! The geometry that draughts is compiled for.
//!
//! Seat 0 always sits on the low bits and moves up. On a diagonal board the square in column `x`
//! and row `y` is bit `(13 y + x) / 2`, whatever the board's size. Every step is then one shift
//! (6 and 7 on the diagonals, 1 and 13 between the dark squares of a row or column), and a step
//! off the side lands on an unused bit. The Turkish board fills its word, as bit `8 y + x`.
//! Any other board on which every square is played has bit `11 y + x`.

use std::fmt::Debug;

use super::bits::{Bit, Bits};
use super::board::{Board, Played};
use super::gait::{Gait, Ways};

/// The change of bit index in one step. Positive directions lead away from seat 0.
pub(crate) type Direction = i32;

/// Runs a block for each direction of a constant list, unrolled so that every shift is a constant.
macro_rules! each_direction {
    ($direction:ident in $list:expr => $body:block) => {
        each_direction!(@unroll $direction, $list, $body, 0 1 2 3 4 5 6 7)
    };
    (@unroll $direction:ident, $list:expr, $body:block, $($index:literal)+) => {{
        $(if let Some(&$direction) = $list.get($index as usize) $body)+
    }};
}
pub(crate) use each_direction;

/// Evaluates an expression with a name for the [`Family`] of a variant.
macro_rules! family_of {
    ($variant:expr, $family:ident => $body:expr) => {
        family_of!(@arms $variant, $family, $body, Flying Wide Spanish Short Frisian Thai Turkish AnyDark AnyWide AnyFull)
    };
    (@arms $variant:expr, $family:ident, $body:expr, $($name:ident)+) => {
        match $variant.family {
            $($crate::games::draughts::family::FamilyName::$name { .. } => {
                type $family = $crate::games::draughts::family::$name;
                $body
            })+
        }
    };
}
pub(crate) use family_of;

/// A [`Family`] as a value, for the table of variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FamilyName {
    Flying,
    Wide,
    Spanish,
    Short,
    Frisian,
    Thai,
    Turkish,
    AnyDark(Gait),
    AnyWide(Gait),
    AnyFull(Gait),
}

impl FamilyName {
    /// The quickest family that has these rules.
    pub(super) fn fitting(board: &Board, gait: Gait, men_capture_kings: bool) -> Self {
        let is_full = board.played == Played::All;
        let is_narrow = Self::is_narrow(board);
        // Compiled code for flying kings never asks whether a victim is immune.
        let known = (men_capture_kings || !gait.flies()).then_some(gait);
        match known {
            Some(Gait::TURKISH) if is_full && board.columns.max(board.rows) <= 8 => Self::Turkish,
            Some(Gait::FLYING) if !is_full && !is_narrow => Self::Wide,
            _ if is_full || !is_narrow => Self::general(board, gait),
            Some(Gait::FLYING) => Self::Flying,
            Some(Gait::SPANISH) => Self::Spanish,
            Some(Gait::SHORT) => Self::Short,
            Some(Gait::THAI) => Self::Thai,
            Some(Gait::FRISIAN) if board.columns < 12 => Self::Frisian,
            _ => Self::general(board, gait),
        }
    }

    /// The family for this board that reads the gait at run time.
    pub(super) fn general(board: &Board, gait: Gait) -> Self {
        match board.played {
            Played::All => Self::AnyFull(gait),
            _ if Self::is_narrow(board) => Self::AnyDark(gait),
            _ => Self::AnyWide(gait),
        }
    }

    /// Whether its dark squares fit one word.
    fn is_narrow(board: &Board) -> bool {
        Flying::bit(board.columns - 1, board.rows - 1) < 64
    }

    pub(super) fn gait(self) -> Gait {
        match self {
            Self::Flying | Self::Wide => Gait::FLYING,
            Self::Spanish => Gait::SPANISH,
            Self::Short => Gait::SHORT,
            Self::Frisian => Gait::FRISIAN,
            Self::Thai => Gait::THAI,
            Self::Turkish => Gait::TURKISH,
            Self::AnyDark(gait) | Self::AnyWide(gait) | Self::AnyFull(gait) => gait,
        }
    }

    pub(super) fn is_general(self) -> bool {
        matches!(self, Self::AnyDark(_) | Self::AnyWide(_) | Self::AnyFull(_))
    }
}

const DIAGONALS: &[Direction] = &[6, 7, -6, -7];
const EIGHT_WAYS: &[Direction] = &[6, 7, -6, -7, 1, -1, 13, -13];
const ORTHOGONALS: &[Direction] = &[8, 1, -1, -8];
const QUEEN: &[Direction] = &[11, 1, -1, -11, 10, 12, -10, -12];

/// The pitch of the boards on which only the dark squares are played.
const DARK: u8 = 13;

/// The lists of directions are unrolled. Where the gait is no constant, they hold all that it could allow.
pub(crate) trait Family: Copy + Debug + Send + Sync + 'static {
    type Bits: Bits;

    /// The change of bit index in a step straight forward.
    const PITCH: u8;
    /// `None` if it is read at run time.
    const GAIT: Option<Gait>;
    const CAPTURE_DIRECTIONS: &[Direction];
    const KING_DIRECTIONS: &[Direction];
    /// The plain moves of seat 0's men. Seat 1's are the opposite.
    const MAN_DIRECTIONS: &[Direction];

    const IS_GENERAL: bool = Self::GAIT.is_none();
    /// Whether a sideways step could pass from one row to the next, with no unused bit between.
    const WRAPS: bool = Self::PITCH == 8 || (Self::PITCH == DARK && Self::IS_GENERAL);

    /// Does `work` in place, or in a function of its own if the family is general. Its code is long,
    /// and a copy at every call would take minutes to compile.
    #[inline(always)]
    fn inline_if_fixed<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn call<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if Self::IS_GENERAL { call(work) } else { work() }
    }

    fn bit(x: u8, y: u8) -> Bit {
        match Self::PITCH {
            DARK => (DARK * y + x) / 2,
            pitch => pitch * y + x,
        }
    }

    /// What a direction is to seat 0.
    #[inline(always)]
    fn way(direction: Direction) -> Ways {
        match (direction.abs() == Self::PITCH.into(), direction) {
            (_, 1 | -1) => Ways::SIDEWAYS,
            (true, 0..) => Ways::FORWARD,
            (true, _) => Ways::BACKWARD,
            (false, 0..) => Ways::FORWARD_DIAGONAL,
            (false, _) => Ways::BACKWARD_DIAGONAL,
        }
    }

    /// Moves every square one step. The result may hold unused bits.
    #[inline(always)]
    fn step(squares: Self::Bits, direction: Direction) -> Self::Bits {
        let moved = if direction > 0 {
            squares << direction.unsigned_abs()
        } else {
            squares >> direction.unsigned_abs()
        };
        let first_column = const { line_patterns(128)[13 + Self::PITCH as usize] | 1 };
        match direction {
            1 if Self::WRAPS => moved & !Self::Bits::truncate(first_column),
            -1 if Self::WRAPS => moved & !Self::Bits::truncate(first_column >> 1),
            _ => moved,
        }
    }

    /// The run of empty squares that starts next to `from`.
    #[inline(always)]
    fn slide(from: Bit, direction: Direction, empty: Self::Bits) -> Self::Bits {
        // The line may wrap round the board, but an unused bit blocks it first.
        let line = const { line_patterns(Self::Bits::WIDTH) }[(direction + 13) as usize];
        let line = Self::Bits::truncate(line);
        let mut ray = if direction > 0 {
            line << u32::from(from)
        } else {
            line >> (Self::Bits::WIDTH - 1 - u32::from(from))
        };
        if Self::WRAPS && direction.abs() == 1 {
            let row = Self::Bits::truncate((1 << Self::PITCH) - 1);
            ray = ray & (row << u32::from(from - from % Self::PITCH));
        }
        let blockers = ray & !empty;
        if direction > 0 {
            ray & blockers.minus_one() & empty
        } else {
            ray & !blockers.up_to_highest()
        }
    }
}

/// For each direction from -13 to 13, the bits on its line from the lowest or highest bit.
const fn line_patterns(width: u32) -> [u128; 27] {
    let mut lines = [0; 27];
    let mut stride = 1;
    while stride <= 13 {
        let mut distance = stride;
        while distance < width {
            lines[13 + stride as usize] |= 1 << distance;
            lines[13 - stride as usize] |= 1 << (width - 1 - distance);
            distance += stride;
        }
        stride += 1;
    }
    lines
}

macro_rules! families {
    ($($(#[$doc:meta])* $name:ident: $bits:ty, $pitch:expr, $gait:expr, captures $captures:expr,
        kings $kings:expr, men $men:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name;

        impl Family for $name {
            type Bits = $bits;
            const PITCH: u8 = $pitch;
            const GAIT: Option<Gait> = $gait;
            const CAPTURE_DIRECTIONS: &[Direction] = $captures;
            const KING_DIRECTIONS: &[Direction] = $kings;
            const MAN_DIRECTIONS: &[Direction] = $men;
        }
    )+};
}

families! {
    /// Flying kings and backward captures, on boards to 10x10.
    Flying: u64, DARK, Some(Gait::FLYING), captures DIAGONALS, kings DIAGONALS, men &[6, 7];
    /// The same on larger boards.
    Wide: u128, DARK, Some(Gait::FLYING), captures DIAGONALS, kings DIAGONALS, men &[6, 7];
    /// Flying kings, and men that capture forward only.
    Spanish: u64, DARK, Some(Gait::SPANISH), captures DIAGONALS, kings DIAGONALS, men &[6, 7];
    /// Kings that move one step.
    Short: u64, DARK, Some(Gait::SHORT), captures DIAGONALS, kings DIAGONALS, men &[6, 7];
    /// Captures in eight directions.
    Frisian: u64, DARK, Some(Gait::FRISIAN), captures EIGHT_WAYS, kings DIAGONALS, men &[6, 7];
    /// Kings that stop behind each victim and may turn back.
    Thai: u64, DARK, Some(Gait::THAI), captures DIAGONALS, kings DIAGONALS, men &[6, 7];
    /// Rows and columns of all 64 squares.
    Turkish: u64, 8, Some(Gait::TURKISH), captures ORTHOGONALS, kings ORTHOGONALS, men &[8, 1, -1];
    /// Any rules on the dark squares of boards to 10x10.
    AnyDark: u64, DARK, None, captures EIGHT_WAYS, kings DIAGONALS, men &[6, 7];
    /// The same on larger boards.
    AnyWide: u128, DARK, None, captures EIGHT_WAYS, kings DIAGONALS, men &[6, 7];
    /// Any rules on all squares.
    AnyFull: u128, 11, None, captures QUEEN, kings QUEEN, men &[11, 1, -1, 10, 12];
}
