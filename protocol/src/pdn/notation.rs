//! Translates between the squares and colours of a game in a file, and those of its variant.

use std::borrow::Cow;

use damka_engine::draughts::{Colour, Variant};
use damka_engine::{GameState, MoveId};

use super::game_type::Attributes;
use super::{Cause, Element, Error, Game};

/// How one game of a file writes moves and positions. The default is its variant's own way.
#[derive(Debug, Default)]
pub struct Notation {
    layout: Option<Layout>,
    contradicts_tag: bool,
}

#[derive(Debug)]
struct Layout {
    /// In the order of the file's numbers.
    squares: Vec<Names>,
    is_algebraic: bool,
    swaps_colours: bool,
}

/// What a square is called.
#[derive(Debug)]
struct Names {
    in_file: [String; 2],
    own: String,
    own_coordinates: String,
}

fn coordinates((x, y): (u8, u8)) -> String {
    format!("{}{}", char::from(b'a' + x), y + 1)
}

/// Cuts a move into squares, lone files and signs.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let mut after = &rest[first.len_utf8()..];
        if is_square(rest) {
            after = after.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        let word;
        (word, rest) = rest.split_at(rest.len() - after.len());
        Some(word)
    })
}

fn is_square(word: &str) -> bool {
    word.starts_with(|c| matches!(c, '0'..='9' | 'a'..='l'))
}

fn is_lone_file(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'l'])
}

impl Layout {
    /// `start` is in its initial position, and `sample` is some square of the game, as coordinates.
    fn new(
        attributes: Attributes,
        variant: &Variant,
        start: &dyn GameState,
        sample: Option<&str>,
    ) -> Self {
        let (cells, right, last) = (start.cells(), variant.columns() - 1, variant.rows() - 1);
        let flipped = |(x, y): (u8, u8), corner: u8| {
            (
                if corner & 1 == 1 { right - x } else { x },
                if corner & 2 == 2 { last - y } else { y },
            )
        };
        let is_starter = |pieces: &[(usize, &str)]| pieces.iter().any(|piece| piece.0 == 0);
        let is_starter_on_top = cells
            .iter()
            .any(|it| is_starter(&it.pieces) && it.y > last / 2);
        let turn = if is_starter_on_top { 3 } else { 0 };
        // The rules of every variant hold in a mirror too.
        let is_inverted = !cells.iter().any(|it| flipped((it.x, it.y), turn) == (0, 0));
        let view = turn ^ u8::from(attributes.is_inverted.is_some_and(|it| it != is_inverted));

        // The kind of name that the tag does not describe is counted as White usually counts it.
        let as_white = if attributes.starter == Colour::White {
            0
        } else {
            3
        };
        let mut corners = [2 ^ as_white, as_white];
        let mut is_algebraic = variant.is_algebraic();
        if let Some((is_described, corner)) = attributes.squares {
            (is_algebraic, corners[usize::from(is_described)]) = (is_described, corner);
        }
        let place = |x, y, corner| flipped((x, y), view ^ corner);
        // Programs differ on whether that corner holds a1 or the first square in play, and only one of
        // the two has the game's squares.
        let has = |name| {
            cells
                .iter()
                .any(|it| coordinates(place(it.x, it.y, corners[1])) == name)
        };
        if corners[1] & 1 != corners[1] >> 1 && sample.is_some_and(|name| !has(name)) {
            corners[1] ^= 1;
        }
        let mut cells = cells;
        cells.sort_by_key(|it| {
            let (x, y) = place(it.x, it.y, corners[0]);
            (y, x)
        });
        let squares = (1..).zip(cells).map(|(number, cell): (u8, _)| Names {
            in_file: [
                number.to_string(),
                coordinates(place(cell.x, cell.y, corners[1])),
            ],
            own_coordinates: coordinates((cell.x, cell.y)),
            own: cell.name,
        });
        Self {
            squares: squares.collect(),
            is_algebraic,
            swaps_colours: attributes.starter != variant.first_mover(),
        }
    }

    fn is_usual(&self) -> bool {
        let is_own = |it: &Names| it.in_file[usize::from(self.is_algebraic)] == it.own;
        !self.swaps_colours && self.squares.iter().all(is_own)
    }

    fn find(&self, word: &str) -> Result<&Names, Cause> {
        let word = word.trim().trim_start_matches('0');
        let has_name = |it: &&Names| {
            it.in_file
                .iter()
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        let off_board =
            || Cause::OffBoard(word.chars().take(20).filter(|c| !c.is_control()).collect());
        self.squares.iter().find(has_name).ok_or_else(off_board)
    }

    fn read_move(&self, text: &str) -> Result<String, Cause> {
        let is_short = words(text).any(is_lone_file);
        let own = |word| match word {
            _ if is_lone_file(word) => {
                let square = self
                    .squares
                    .iter()
                    .find(|it| it.in_file[1].starts_with(word));
                square
                    .map(|it| &it.own_coordinates[..1])
                    .ok_or_else(|| Cause::OffBoard(word.to_owned()))
            }
            _ if !is_square(word) => Ok(word),
            _ if is_short => Ok(self.find(word)?.own_coordinates.as_str()),
            _ => Ok(self.find(word)?.own.as_str()),
        };
        // Two numbers need something between them, where two coordinates do not.
        let gap = if words(text).all(is_square) { "-" } else { "" };
        Ok(words(text)
            .map(own)
            .collect::<Result<Vec<_>, _>>()?
            .join(gap))
    }

    fn write_square<'a>(&'a self, own: &'a str) -> &'a str {
        let square = self.squares.iter().find(|it| it.own == own);
        square.map_or(own, |it| &it.in_file[usize::from(self.is_algebraic)])
    }

    /// Whether an item of a FEN starts with a king's letter. On the widest boards `k` is a file too.
    fn is_crowned(&self, item: &str) -> bool {
        let is_square = |it: &Names| it.own == item || (self.is_algebraic && it.in_file[1] == item);
        item.starts_with(['K', 'k']) && !self.squares.iter().any(is_square)
    }

    /// Changes the colours of a FEN, and each item of its lists into one or more squares.
    fn translate_fen<'a>(
        &self,
        fen: &'a str,
        squares: impl Fn(&'a str) -> Result<Vec<String>, Cause>,
    ) -> Result<String, Cause> {
        let field = |field: &'a str| {
            let Some(list) = field.strip_prefix(['W', 'w', 'B', 'b']) else {
                return Ok(field.to_owned());
            };
            let is_white = field.starts_with(['W', 'w']) != self.swaps_colours;
            let mut items = Vec::new();
            for item in list.split(',').map(str::trim).filter(|it| !it.is_empty()) {
                let (crown, place) = item.split_at(usize::from(self.is_crowned(item)));
                items.extend(squares(place)?.iter().map(|name| format!("{crown}{name}")));
            }
            Ok(format!(
                "{}{}",
                if is_white { 'W' } else { 'B' },
                items.join(",")
            ))
        };
        let fields = fen.trim().trim_end_matches('.').split(':').map(str::trim);
        Ok(fields
            .map(field)
            .collect::<Result<Vec<_>, Cause>>()?
            .join(":"))
    }

    fn read_squares(&self, item: &str) -> Result<Vec<String>, Cause> {
        let range = item
            .split_once('-')
            .map(|(low, high)| (low.parse::<u8>(), high.parse::<u8>()));
        let words = match range {
            Some((Ok(low), Ok(high))) if low <= high => {
                (low..=high).map(|it| it.to_string()).collect()
            }
            _ => vec![item.to_owned()],
        };
        words
            .iter()
            .map(|word| Ok(self.find(word)?.own.clone()))
            .collect()
    }
}

impl Notation {
    /// Whether the `GameType` describes a board on which the first move cannot be played, so that
    /// the usual one was taken.
    pub fn contradicts_tag(&self) -> bool {
        self.contradicts_tag
    }

    /// A legal move, as this game writes it.
    pub fn write_move(&self, state: &dyn GameState, id: MoveId) -> String {
        let name = state.move_name(id);
        match &self.layout {
            Some(layout) => words(&name).map(|word| layout.write_square(word)).collect(),
            None => name,
        }
    }

    /// What this game calls the square of that name.
    pub fn write_square<'a>(&'a self, name: &'a str) -> &'a str {
        self.layout
            .as_ref()
            .map_or(name, |it| it.write_square(name))
    }

    pub(super) fn read_move<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, Cause> {
        match &self.layout {
            Some(layout) => layout.read_move(text).map(Cow::from),
            None => Ok(text.into()),
        }
    }

    pub(super) fn set_fen(&self, state: &mut dyn GameState, fen: &str) -> Result<(), Cause> {
        match &self.layout {
            Some(layout) => {
                Ok(state.set_fen(&layout.translate_fen(fen, |it| layout.read_squares(it))?)?)
            }
            None => Ok(state.set_fen(fen)?),
        }
    }

    /// The position of `state`, with the counters of the FEN that it was `given` as.
    pub(super) fn write_fen(&self, state: &dyn GameState, given: &str) -> String {
        let own = state.fen();
        let fields = given.trim().trim_end_matches('.').split(':').map(str::trim);
        let counters = fields.filter(|it| it.starts_with(['H', 'h', 'F', 'f', 'S', 's', '+']));
        let fen = Vec::from_iter(own.split(':').take(3).chain(counters)).join(":");
        let translated = self.layout.as_ref().and_then(|layout| {
            layout
                .translate_fen(&fen, |it| Ok(vec![layout.write_square(it).to_owned()]))
                .ok()
        });
        translated.unwrap_or(fen)
    }
}

impl Game {
    /// How this game is written, if it is played by the rules of `state`. That is put in its initial position.
    pub fn notation(&self, state: &mut dyn GameState) -> Result<Notation, Error> {
        state.reset();
        let Some(variant) = state.spec().variant() else {
            return Ok(Notation::default());
        };
        self.stated_variant()?;
        let Some(attributes) = self.attributes(variant)? else {
            return Ok(Notation::default());
        };
        let first = self.moves().next().map(|played| played.text.as_str());
        let is_coordinates = |word: &&str| matches!(word.as_bytes(), [b'a'..=b'l', _, ..]);
        let sample = first
            .or(self.fen())
            .and_then(|text| words(text).find(is_coordinates));
        let layout =
            Some(Layout::new(attributes, variant, state, sample)).filter(|it| !it.is_usual());
        // Kurnik's files describe a board that is upside down.
        let is_legal = |text: &str| state.parse_move(text).is_ok();
        let contradicts_tag = layout.as_ref().zip(first).is_some_and(|(layout, first)| {
            let has_usual_start =
                self.fen().is_none() && matches!(self.first_step(), Some(Element::Move(_)));
            has_usual_start
                && !self.is_from_playstrategy()
                && is_legal(first)
                && !layout.read_move(first).is_ok_and(|text| is_legal(&text))
        });
        Ok(Notation {
            layout: layout.filter(|_| !contradicts_tag),
            contradicts_tag,
        })
    }
}
