//! The main line of a game of Hex in SGF, read and written.

use std::fmt::{self, Write};
use std::fs::File;
use std::path::{Path, PathBuf};

use damka_engine::text::{self, Encoding};
use damka_engine::{GameSpec, GameState};

use super::board::{Board, BoardError, RESIGN, SWAP, SWAP_PIECES, SWAP_SIDES, rules_of};
use super::syntax::{Fault, Property, main_line};
use crate::wire::{NAME, VERSION};

const MAX_BYTES: u64 = 16 << 20;

/// Only passes and set-ups make a line this long.
const MAX_BOARDS: usize = 1_000;

/// The names of the colours' moves, and of their set-ups.
const MOVES: [&str; 2] = ["B", "W"];
const SET_UPS: [&str; 3] = ["AB", "AW", "AE"];

/// A game of Hex. [`Display`](fmt::Display) gives it as SGF.
#[derive(Clone, Debug)]
pub struct Sgf {
    pub(crate) game: GameSpec,
    /// The first board, and the one after each move or set-up.
    pub(crate) boards: Vec<Board>,
    /// The colour to move at the end.
    mover: usize,
    /// Properties of the root to write, such as `PB` for Black's name. Reading leaves it empty.
    pub info: Vec<(&'static str, String)>,
}

/// A file that holds no sound game of Hex.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |it| format!(", line {it}")))]
pub struct SgfError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Sgf {
    pub(crate) fn of(game: GameSpec, boards: Vec<Board>) -> Self {
        let (mover, info) = (0, Vec::new());
        Self {
            game,
            boards,
            mover,
            info,
        }
    }

    /// The game of these moves from the position of `start`. `None` unless that is of Hex or Rex,
    /// and the moves are legal.
    pub fn of_moves<'a>(
        start: &dyn GameState,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Option<Self> {
        let (game, fen) = (start.spec(), start.fen());
        let mut colour = game.hex().map(|_| usize::from(fen.starts_with('w')))?;
        let mut board = Board::default();
        for cell in start.cells() {
            board.set(
                &cell.name,
                cell.pieces.first().map(|it| usize::from(it.1 == "white")),
            );
        }
        let mut boards = vec![board];
        for name in moves {
            boards.push(boards.last()?.after(game, colour, name, false).ok()?);
            colour ^= usize::from(name != SWAP);
        }
        Some(Self::of(game.clone(), boards))
    }

    /// Reads the main line of the first game in a file.
    pub fn read(path: &Path) -> Result<Self, SgfError> {
        let refuse = |line, cause: String| SgfError {
            path: path.into(),
            line,
            cause,
        };
        let text = match path.metadata() {
            Ok(it) if !it.is_file() => return Err(refuse(None, "it is not a file".into())),
            Ok(it) if it.len() > MAX_BYTES => {
                return Err(refuse(None, "it is larger than the limit of 16 MiB".into()));
            }
            _ => File::open(path).and_then(|file| text::read(file, Encoding::default())),
        };
        let text = text.map_err(|error| refuse(None, error.to_string()))?;
        Self::parse(&text).map_err(|(cause, rest)| {
            let before = &text[..(text.len() - rest.len()).min(text.trim_end().len())];
            refuse(Some(1 + before.matches('\n').count()), cause)
        })
    }

    fn parse(text: &str) -> Result<Self, Fault<'_>> {
        let properties = main_line(text)?;
        let root = |name: &str| properties.iter().find(|it| it.node == 1 && it.name == name);
        if let Some(other) = root("GM").filter(|it| it.value != "11") {
            return Err((
                "it is a game other than Hex, which has GM[11]".into(),
                other.rest,
            ));
        }
        let (size, at) = root("SZ").map_or(("11", text), |it| (it.value, it.rest));
        let (columns, rows) = size.split_once(':').unwrap_or((size, size));
        let [columns, rows] = [columns, rows].map(|it| it.trim().parse::<u8>().unwrap_or(0));
        let game = format!("hex:rows={rows},cols={columns}").parse();
        let game = game.map_err(|_| {
            (
                "the sides of the board have to be from 1 to 19".to_owned(),
                at,
            )
        })?;
        // Early HexGui and benzene wrote `swap-pieces` for a swap that leaves the stone.
        let is_early = root("AP").is_some_and(|it| {
            ["HexGui:0.2", "HexGui:0.9", "HexGui:1.0.", "Hex-benzene"]
                .iter()
                .any(|early| it.value.starts_with(early))
        });
        let mut sgf = Self::of(game, vec![Board::default()]);
        for (nth, property) in properties.iter().enumerate() {
            let next = || {
                properties[nth + 1..]
                    .iter()
                    .find(|it| MOVES.contains(&&*it.name))
            };
            // After a swap, the colour of the next move shows what became of the stone.
            let reflects = || {
                next().map_or(
                    !is_early && !property.value.eq_ignore_ascii_case(SWAP),
                    |it| it.name == "B",
                )
            };
            sgf.apply(property, &reflects)
                .map_err(|cause| (cause, property.rest))?;
            if sgf.boards.len() > MAX_BOARDS {
                return Err((
                    format!("the line is longer than the limit of {MAX_BOARDS} moves"),
                    property.rest,
                ));
            }
        }
        Ok(sgf)
    }

    fn apply(
        &mut self,
        property: &Property<'_>,
        reflects: &dyn Fn() -> bool,
    ) -> Result<(), String> {
        let (name, value) = (&*property.name, cell_name(property.value));
        let board = self.boards.last().expect("there is a first one");
        let refuse = |error: BoardError| error.to_string();
        if let Some(colour) = MOVES.iter().position(|&it| it == name) {
            let next = match &*value {
                RESIGN | "forfeit" => return Ok(()),
                "" => board.after(&self.game, colour, "pass", false),
                SWAP | SWAP_PIECES => board.after(&self.game, colour, SWAP_PIECES, reflects()),
                _ => board.after(&self.game, colour, &value, false),
            };
            let next = next.map_err(refuse)?;
            let stays = next.last.as_ref().is_some_and(|it| it.1 == SWAP_SIDES);
            self.mover = if stays { 1 } else { 1 - colour };
            self.boards.push(next);
        } else if let Some(kind) = SET_UPS.iter().position(|&it| it == name) {
            // This checks the cell.
            let alone = Board::default()
                .after(&self.game, 0, &value, false)
                .map_err(refuse)?;
            let cell = alone.stones[0].first().ok_or("a set-up needs a cell")?;
            self.boards
                .extend(board.last.is_some().then(|| board.clone()));
            let board = self.boards.last_mut().expect("there is a first one");
            board.set(cell, Some(kind).filter(|&it| it < 2));
            board.state(&self.game, 0).map_err(refuse)?;
        } else if name == "PL" {
            self.mover = (MOVES.iter().position(|it| it.eq_ignore_ascii_case(&value)))
                .ok_or("PL is B or W")?;
        }
        Ok(())
    }

    /// The position at the end of the main line.
    pub fn state(&self) -> Box<dyn GameState> {
        let board = self.boards.last().expect("there is a first one");
        board
            .state(&self.game, self.mover)
            .expect("each board was checked")
    }

    /// The boards up to the one after so many moves.
    pub(crate) fn boards_of_first(&self, moves: usize) -> &[Board] {
        let moved = self
            .boards
            .iter()
            .enumerate()
            .filter(|it| it.1.last.is_some());
        &self.boards[..moved.map(|it| it.0).nth(moves).unwrap_or(self.boards.len())]
    }
}

/// A value in small letters. Little Golem writes a row as a letter, as Go does.
fn cell_name(value: &str) -> String {
    match *value.to_ascii_lowercase().as_bytes() {
        [column @ b'a'..=b'z', row @ b'a'..=b'z'] => {
            format!("{}{}", char::from(column), row - b'a' + 1)
        }
        _ => value.to_ascii_lowercase(),
    }
}

impl fmt::Display for Sgf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = rules_of(&self.game);
        write!(
            f,
            "(;FF[4]GM[11]CA[UTF-8]AP[{NAME}:{VERSION}]SZ[{}",
            rules.columns
        )?;
        if rules.rows != rules.columns {
            write!(f, ":{}", rules.rows)?;
        }
        f.write_char(']')?;
        for (name, value) in &self.info {
            write!(
                f,
                "{name}[{}]",
                value.replace('\\', "\\\\").replace(']', "\\]")
            )?;
        }
        let mut before = &Board::default();
        for (nth, board) in self.boards.iter().enumerate() {
            f.write_str(if nth % 10 == 1 { "\n" } else { "" })?;
            match board.last.as_ref().filter(|_| nth > 0) {
                Some((colour, name)) => write!(f, ";{}[{name}]", MOVES[*colour])?,
                None => write_set_up(f, before, board)?,
            }
            before = board;
        }
        f.write_char(')')
    }
}

fn write_set_up(f: &mut fmt::Formatter<'_>, before: &Board, after: &Board) -> fmt::Result {
    let added = |colour: usize| {
        after.stones[colour]
            .iter()
            .filter(move |it| !before.stones[colour].contains(it))
    };
    let emptied = before
        .stones
        .iter()
        .flatten()
        .filter(|it| !after.stones.iter().any(|own| own.contains(it)));
    let lists = [
        added(0).collect(),
        added(1).collect(),
        Vec::from_iter(emptied),
    ];
    for (nth, (name, cells)) in SET_UPS
        .iter()
        .zip(lists)
        .filter(|it| !it.1.is_empty())
        .enumerate()
    {
        write!(f, "{}{name}", if nth == 0 { ";" } else { "" })?;
        cells.iter().try_for_each(|cell| write!(f, "[{cell}]"))?;
    }
    Ok(())
}
