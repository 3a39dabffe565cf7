//! Boards as people see them: colours, square numbers and coordinates.

use std::fmt;

/// A square by its number in the variant, from 1.
///
/// Variants with algebraic notation count from the top left as White sees it: b8 is 1, or a8 in
/// Turkish draughts.
pub type Square = u8;

/// A side's colour in FEN and PDN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// `W`
    White,
    /// `B`
    Black,
}

impl Colour {
    /// The other colour.
    pub fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

/// A man or a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub colour: Colour,
    /// Whether it is crowned.
    pub king: bool,
}

/// A position as plain data, not yet checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The side to move.
    pub turn: Colour,
    /// What stands on each square: square `n` is at index `n - 1`.
    pub squares: Vec<Option<Piece>>,
}

/// The squares that are played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Played {
    /// Those coloured like the bottom left corner.
    LikeBottomLeft,
    LikeBottomRight,
    All,
}

/// Where the numbering starts. It runs along the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Corner {
    TopLeft,
    BottomRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) columns: u8,
    pub(crate) rows: u8,
    pub(crate) played: Played,
    pub(crate) first_square: Corner,
    /// The side that diagrams show at the bottom.
    pub(crate) bottom: Colour,
    /// Whether squares are written like `c3`.
    pub(crate) algebraic: bool,
}

impl Board {
    /// One in so many squares is played on.
    fn spacing(&self) -> u8 {
        if self.played == Played::All { 1 } else { 2 }
    }

    fn is_played(&self, x: u8, y: u8) -> bool {
        self.played == Played::All || ((x + y) % 2 == 1) == (self.played == Played::LikeBottomRight)
    }

    pub(crate) fn square_count(&self) -> u8 {
        self.squares_in(self.rows)
    }

    /// The squares that are played on in so many rows at a side's own edge.
    pub(crate) fn squares_in(&self, rows: u8) -> u8 {
        (self.columns * rows).div_ceil(self.spacing())
    }

    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        1..=self.square_count()
    }

    /// The squares in the order of their names.
    pub(crate) fn squares_by_name(&self) -> Vec<Square> {
        let mut squares = Vec::from_iter(self.squares());
        if self.algebraic {
            squares.sort_by_key(|&square| self.coordinates(square));
        }
        squares
    }

    /// Column from the left and row from the bottom, both from 0.
    pub(crate) fn coordinates(&self, square: Square) -> (u8, u8) {
        let index = match self.first_square {
            Corner::TopLeft => square - 1,
            Corner::BottomRight => self.square_count() - square,
        };
        let place = index * self.spacing();
        let (x, y) = (place % self.columns, self.rows - 1 - place / self.columns);
        (x + u8::from(!self.is_played(x, y)), y)
    }

    pub(crate) fn square_at(&self, x: u8, y: u8) -> Option<Square> {
        (x < self.columns && y < self.rows && self.is_played(x, y)).then_some(())?;
        let index = ((self.rows - 1 - y) * self.columns + x) / self.spacing();
        Some(match self.first_square {
            Corner::TopLeft => index + 1,
            Corner::BottomRight => self.square_count() - index,
        })
    }

    /// Coordinates for `viewer` at the bottom, mirrored if need be so that `(0, 0)` is played on.
    pub(crate) fn coordinates_for(&self, viewer: Colour, square: Square) -> (u8, u8) {
        let (x, y) = self.coordinates(square);
        let turned = viewer != self.bottom;
        let mirrored = turned != (self.played == Played::LikeBottomRight);
        let flip = |value, flipped, size: u8| if flipped { size - 1 - value } else { value };
        (flip(x, mirrored, self.columns), flip(y, turned, self.rows))
    }
}
