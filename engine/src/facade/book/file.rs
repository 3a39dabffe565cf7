//! The book file. docs/books.md gives the format.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use thiserror::Error;

use super::{Book, Page};
use crate::base::envelope::{ContainerError, Format, read_file};
use crate::games::draughts::Variant;
use crate::search::value::{Value, WIN};

const FORMAT: Format = Format {
    magic: *b"DAMKABOK",
    name: "book",
    version: 1,
    largest: 1 << 30,
};

/// A book that cannot be used.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookError {
    /// The bytes are not a sound book.
    #[error("{0}")]
    Unreadable(String),
    /// A file cannot be read, or is not a sound book.
    #[error("cannot use the book in {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// It belongs to another game.
    #[error("the book is for {built}, not for {wanted}")]
    OtherGame {
        /// The game that it was built for.
        built: &'static str,
        /// The game being played.
        wanted: String,
    },
}

impl BookError {
    /// The same error, naming the file.
    pub fn in_file(self, path: &Path) -> Self {
        Self::File {
            path: path.to_owned(),
            cause: self.to_string(),
        }
    }
}

impl From<ContainerError> for BookError {
    fn from(error: ContainerError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl Book {
    /// Reads a book file.
    pub fn read(path: &Path) -> Result<Self, BookError> {
        let bytes = read_file(path, FORMAT.largest);
        let bytes = bytes.map_err(|error| BookError::Unreadable(error.to_string()));
        (bytes.and_then(|bytes| Self::from_bytes(&bytes))).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of a book file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BookError> {
        let (variant, contents) = Variant::unpack(FORMAT.unpack(bytes)?)?;
        let text = str::from_utf8(&contents).ok();
        let pages = text.and_then(|text| text.lines().map(read_page).collect());
        Ok(Self {
            variant,
            pages: Arc::new(pages.ok_or(ContainerError::Damaged("a position is malformed"))?),
        })
    }

    /// The contents of a book file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = String::new();
        for (fen, page) in self.pages.iter() {
            let _ = write!(text, "{fen} {}", page.ply);
            for (name, value) in &page.moves {
                let _ = write!(text, " {name} {value}");
            }
            text.push('\n');
        }
        self.variant.pack(&FORMAT, text.as_bytes())
    }
}

fn read_page(line: &str) -> Option<(String, Page)> {
    let mut words = line.split(' ');
    let (fen, ply) = (words.next()?, words.next()?.parse::<u16>().ok()?);
    let mut moves = Vec::new();
    while let Some(name) = words.next() {
        let value: Value = words.next()?.parse().ok()?;
        moves.push((
            name.to_owned(),
            Some(value).filter(|it| (-WIN..=WIN).contains(it))?,
        ));
    }
    let ply = ply.into();
    Some((fen.to_owned(), Page { ply, moves }))
}
