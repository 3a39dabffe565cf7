//! What sets one draughts variant apart from another.

use super::board::{Board, Colour, Corner, Piece, Square};
use super::draw_rules::DrawRuleSet;
use super::family::FamilyName;
use super::variants::VARIANTS;

/// The rules of one draughts variant. Two are equal if they differ in nothing but their names.
#[derive(Clone, Debug, Eq)]
pub struct Variant {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) game_type: Option<u8>,
    pub(crate) family: FamilyName,
    pub(crate) board: Board,
    pub(crate) first_mover: Colour,
    pub(crate) start: Start,
    pub(crate) capture_sign: char,
    pub(crate) men_capture_kings: bool,
    pub(crate) priority: Priority,
    pub(crate) promotion: Promotion,
    /// Whether a king whose last victim is a king must stop right behind it.
    pub(crate) halts_behind_king: bool,
    pub(crate) goal: Goal,
    pub(crate) federation_draws: &'static DrawRuleSet,
    pub(crate) lidraughts_draws: &'static DrawRuleSet,
    pub(crate) origin: Origin,
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        let rules = |it: &Self| {
            let board = (
                it.family,
                it.board,
                it.first_mover,
                it.start,
                it.capture_sign,
            );
            let captures = (
                it.men_capture_kings,
                it.priority,
                it.promotion,
                it.halts_behind_king,
            );
            (
                board,
                captures,
                it.goal,
                it.federation_draws,
                it.lidraughts_draws,
            )
        };
        std::ptr::eq(self, other) || rules(self) == rules(other)
    }
}

/// The first position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// The rows that a side's men fill, counted from its own edge: first and last.
    Rows(u8, u8),
    /// What stands on each square.
    Pieces(&'static [Option<Piece>]),
}

/// What a variant from a file has beside its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// The spec that loads it, with the path and a hash of its file.
    pub(crate) file: Option<(String, (String, u64))>,
    /// The built-in variant whose network it plays with until it has its own.
    pub(crate) lender: Option<&'static Variant>,
    pub(crate) table_name: Option<&'static str>,
}

impl Origin {
    pub(super) const BUILT_IN: Self = Self {
        file: None,
        lender: None,
        table_name: None,
    };
}

/// Which captures a player may choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// Any.
    Free,
    /// Those that take the most pieces.
    MostPieces,
    /// A king's, if there is one.
    KingFirst,
    /// Most pieces, then most kings.
    MostPiecesThenKings,
    /// Most pieces, then by a king, then most kings, then kings earliest.
    Italian,
    /// Highest value, then by a king. `n` kings count between `2n - 1` and `2n` men.
    Frisian,
}

/// When a man that reaches the far row in a capture is crowned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promotion {
    /// Only if the move ends there.
    AtEnd,
    /// At once, and it goes on as a king.
    InPassing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// A side without a move loses.
    LastMove,
    /// A side without a move wins.
    Giveaway,
    /// As `LastMove`, and the first king wins.
    FirstKing,
}

impl Priority {
    /// The rule in words, as a clause.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Free => "any capture may be chosen",
            Self::MostPieces => "the capture must take the most pieces",
            Self::KingFirst => "a king's capture comes before a man's",
            Self::MostPiecesThenKings => {
                "the capture must take the most pieces, then the most kings"
            }
            Self::Italian => {
                "the capture must take the most pieces, then be by a king, then take the most \
                 kings, then take them earliest"
            }
            Self::Frisian => {
                "the capture must take the highest value (a king is just under two men), then be \
                 by a king"
            }
        }
    }
}

impl Variant {
    pub(crate) const COUNT: usize = 17;

    /// The 17 built-in variants, international draughts first.
    pub fn all() -> &'static [Variant] {
        &VARIANTS
    }

    /// The place among [`Self::all`] of the variant with the same rules, if there is one.
    pub(crate) fn index(&self) -> Option<usize> {
        VARIANTS.iter().position(|it| it == self)
    }

    /// Its name in a game spec.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Other names for it.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// Its number in PDN's `GameType` tag, or the one that lidraughts uses.
    pub fn game_type(&self) -> Option<u8> {
        self.game_type
    }

    /// The number of rows or of columns, whichever is greater.
    pub fn size(&self) -> u8 {
        self.columns().max(self.rows())
    }

    /// The number of columns.
    pub fn columns(&self) -> u8 {
        self.board.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> u8 {
        self.board.rows
    }

    /// The number of squares that are played on.
    pub fn square_count(&self) -> u8 {
        self.board.square_count()
    }

    /// The colour that starts, which is seat 0's.
    pub fn first_mover(&self) -> Colour {
        self.first_mover
    }

    /// Whether the first mover's men start on the low square numbers.
    pub fn first_mover_starts_low(&self) -> bool {
        (self.board.first_square == Corner::TopLeft) != (self.first_mover == self.board.bottom)
    }

    /// Whether squares are written like `c3`, not as numbers.
    pub fn is_algebraic(&self) -> bool {
        self.board.algebraic
    }

    /// A square in the variant's notation. One that is off the board stays a number.
    pub fn square_name(&self, square: Square) -> String {
        if self.board.algebraic && self.has_square(square) {
            let (x, y) = self.board.coordinates(square);
            format!("{}{}", char::from(b'a' + x), y + 1)
        } else {
            square.to_string()
        }
    }

    pub(crate) fn has_square(&self, square: Square) -> bool {
        (1..=self.square_count()).contains(&square)
    }

    /// Where the sides start unequal, their mean.
    pub(crate) fn men_per_side(&self) -> u8 {
        match self.start {
            Start::Rows(first, last) => {
                self.board.squares_in(last + 1) - self.board.squares_in(first)
            }
            Start::Pieces(pieces) => pieces.iter().flatten().count().div_ceil(2) as u8,
        }
    }
}
