//! Positions as PDN FEN, such as `B:W27,33,K45:B8-10,K16`.
//!
//! [`super::fen_counters`] reads the fields that may follow the pieces.

use nom::Parser;
use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;

use super::bits::Bits;
use super::board::{Colour, Piece, Setup, Square};
use super::capture_search::CaptureSearch;
use super::family::Family;
use super::position::Position;
use super::rules::Draughts;
use super::square_text::square_token;
use crate::base::error::{FenError, excerpt};
use crate::base::text::plain_sign;
use crate::game::Game;

pub(super) fn syntax(expected: &'static str, found: &str) -> FenError {
    FenError::Syntax {
        expected,
        found: excerpt(found),
    }
}

fn read_colour(letter: &str) -> Option<Colour> {
    match letter {
        "W" | "w" => Some(Colour::White),
        "B" | "b" => Some(Colour::Black),
        _ => None,
    }
}

fn letter(colour: Colour) -> char {
    match colour {
        Colour::White => 'W',
        Colour::Black => 'B',
    }
}

/// The FEN itself, without the tag, quotes or final dot that may come with it.
fn unwrap_tag(text: &str) -> &str {
    let text = text.trim();
    let tagged = text
        .strip_prefix("[FEN")
        .and_then(|rest| rest.strip_suffix(']'));
    tagged
        .unwrap_or(text)
        .trim()
        .trim_matches('"')
        .trim_end()
        .trim_end_matches('.')
}

/// The side to move, and the fields after it.
///
/// Older versions of py-draughts put `W:` before the whole FEN, whoever is to move.
fn split_turn<'a>(fields: &'a [&'a str]) -> Option<(Colour, &'a [&'a str])> {
    let is_list = |field: &&&str| field.starts_with(['W', 'w', 'B', 'b']);
    match fields {
        ["W", turn @ ("W" | "B"), rest @ ..] if rest.iter().filter(is_list).count() == 2 => {
            Some((read_colour(turn)?, rest))
        }
        [turn, rest @ ..] => Some((read_colour(turn)?, rest)),
        [] => None,
    }
}

pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

impl<F: Family> Draughts<F> {
    pub(super) fn read_fen(&self, text: &str) -> Result<Position<F::Bits>, FenError> {
        let text = String::from_iter(text.chars().map(plain_sign));
        let text = unwrap_tag(&text);
        let fields = Vec::from_iter(text.split(':').map(str::trim));
        let (turn, fields) = split_turn(&fields)
            .ok_or_else(|| syntax("the side to move, W or B, and a colon", text))?;
        let mut setup = Setup {
            turn,
            squares: vec![None; self.variant.square_count().into()],
        };
        let (mut listed, mut counters) = (Vec::new(), Vec::new());
        let k_is_a_file = self.k_is_a_file(fields);
        for &field in fields.iter().filter(|field| !field.is_empty()) {
            let (key, list) = field.split_at_checked(1).unwrap_or_default();
            match read_colour(key) {
                Some(colour) if listed.contains(&colour) => {
                    return Err(FenError::Impossible(format!(
                        "{colour} has two lists of pieces"
                    )));
                }
                Some(colour) => {
                    listed.push(colour);
                    items(list)
                        .try_for_each(|item| self.place(&mut setup, colour, item, k_is_a_file))?;
                }
                None => counters.push(field),
            }
        }
        if listed.is_empty() {
            return Err(syntax(
                "W or B and a list of squares",
                counters.first().unwrap_or(&text),
            ));
        }
        let mut position = self.position_of(&setup)?;
        (counters.iter()).try_for_each(|field| self.read_counter(&mut position, field))?;
        Ok(position)
    }

    pub(super) fn listed_square(&self, token: &str) -> Result<Square, FenError> {
        self.variant
            .read_square(token)
            .ok_or_else(|| FenError::NoSuchSquare {
                square: excerpt(token),
                game: self.variant.name,
            })
    }

    /// Whether `k7` is a square, as on a wide board with letters, and not a king on square 7.
    fn k_is_a_file(&self, fields: &[&str]) -> bool {
        let mut lists = fields
            .iter()
            .filter_map(|it| it.strip_prefix(['W', 'w', 'B', 'b']));
        let is_file = |sign| matches!(sign, 'a'..='j' | 'l');
        self.variant.columns() > 10
            && (self.variant.is_algebraic() || lists.any(|list| list.contains(is_file)))
    }

    /// Adds one item of a list: `31`, `K31`, `31-35` or `Kc3`.
    fn place(
        &self,
        setup: &mut Setup,
        colour: Colour,
        item: &str,
        k_is_a_file: bool,
    ) -> Result<(), FenError> {
        let is_square = k_is_a_file && self.variant.read_square(item).is_some();
        let range = (
            opt(one_of(if is_square { "K" } else { "Kk" })),
            square_token,
            opt(preceded(char('-'), square_token)),
        );
        let (_, (crown, first, last)) = all_consuming(range)
            .parse(item)
            .map_err(|_| syntax("a square, or a range such as 31-35", item))?;
        let is_numeric = |token: &str| token.starts_with(|c: char| c.is_ascii_digit());
        let (low, high) = (
            self.listed_square(first)?,
            self.listed_square(last.unwrap_or(first))?,
        );
        if low > high || last.is_some_and(|last| !is_numeric(first) || !is_numeric(last)) {
            return Err(syntax("a range of numbers from low to high", item));
        }
        let piece = Piece {
            colour,
            king: crown.is_some(),
        };
        for square in low..=high {
            if setup.squares[usize::from(square) - 1]
                .replace(piece)
                .is_some()
            {
                let name = self.variant.square_name(square);
                return Err(FenError::Impossible(format!(
                    "square {name} is listed twice"
                )));
            }
        }
        Ok(())
    }

    /// Checks a set-up against the rules.
    pub(super) fn position_of(&self, setup: &Setup) -> Result<Position<F::Bits>, FenError> {
        let variant = self.variant;
        if setup.squares.len() != usize::from(variant.square_count()) {
            let (name, has, given) = (variant.name, variant.square_count(), setup.squares.len());
            return Err(FenError::Impossible(format!(
                "{name} has {has} squares, not {given}"
            )));
        }
        let mut sides = [F::Bits::NONE; 2];
        let mut kings = F::Bits::NONE;
        for (square, piece) in variant.board.squares().zip(&setup.squares) {
            let Some(Piece { colour, king }) = *piece else {
                continue;
            };
            let seat = usize::from(colour != variant.first_mover);
            let bit = F::Bits::of(self.bit(square));
            if !king && (bit & self.far_row[seat]).any() {
                let name = variant.square_name(square);
                return Err(FenError::Impossible(format!(
                    "{colour}'s man on {name} stands on its crowning row"
                )));
            }
            sides[seat] |= bit;
            kings |= bit.only_if(king);
        }
        // No game can lead to such a crowd, and listing its captures could take minutes.
        let most = variant.men_per_side().max(12).into();
        let is_maze = |&side: &F::Bits| side.count() > most && CaptureSearch::is_maze(self, side);
        if let Some(seat) = sides.iter().position(is_maze) {
            return Err(FenError::Impossible(format!(
                "{} has more than {most} pieces, and a king could take them in too many ways to list",
                self.colour(seat)
            )));
        }
        let mover = usize::from(setup.turn != variant.first_mover);
        let position = Position::new(sides[mover], sides[1 - mover], kings, mover);
        Ok(self.without_draw_counts(&position))
    }

    pub(super) fn setup_of(&self, position: &Position<F::Bits>) -> Setup {
        let turn = self.colour(position.mover());
        let piece_on = |square| {
            let bit = self.bit(square);
            position.occupied().has(bit).then(|| Piece {
                colour: if position.own.has(bit) {
                    turn
                } else {
                    turn.opponent()
                },
                king: position.kings.has(bit),
            })
        };
        Setup {
            turn,
            squares: self.variant.board.squares().map(piece_on).collect(),
        }
    }

    pub(super) fn write_fen(&self, position: &Position<F::Bits>) -> String {
        let setup = self.setup_of(position);
        let squares = self.variant.board.squares_by_name();
        let list = |colour| {
            let item = |&square: &Square| {
                let piece =
                    setup.squares[usize::from(square) - 1].filter(|it| it.colour == colour)?;
                let crown = if piece.king { "K" } else { "" };
                Some(format!("{crown}{}", self.variant.square_name(square)))
            };
            squares
                .iter()
                .filter_map(item)
                .collect::<Vec<_>>()
                .join(",")
        };
        let mut fen = format!(
            "{}:W{}:B{}",
            letter(setup.turn),
            list(Colour::White),
            list(Colour::Black)
        );
        let streaks: Vec<String> = (position.counts.streaks().into_iter())
            .filter(|streak| streak.count() > 0)
            .map(|streak| format!("{}={}", self.name(streak.king()), streak.count()))
            .collect();
        if !streaks.is_empty() {
            fen = format!("{fen}:S{}", streaks.join(","));
        }
        fen
    }
}
