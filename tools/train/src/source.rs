//! Where weights come from.

use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use damka_engine::{GameSpec, Weights};

use crate::error::TrainError;
use crate::pupil::Pupil;

/// Where weights come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// No weights: the simple evaluation plays, and fitting starts at random.
    Nothing,
    /// Those shipped for the game being trained, or for a relative.
    Shipped(Option<GameSpec>),
    /// Those in a file.
    File(PathBuf),
}

impl FromStr for Source {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match (text, text.parse()) {
            ("nothing", _) => Self::Nothing,
            ("shipped", _) => Self::Shipped(None),
            (_, Ok(relative)) => Self::Shipped(Some(relative)),
            _ => Self::File(text.into()),
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Shipped(None) => f.write_str("shipped"),
            Self::Shipped(Some(game)) => game.fmt(f),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

impl Source {
    pub(super) fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// The checksum with which the file of these weights ends.
    pub(crate) fn checksum(&self, loaded: Option<&Weights>) -> Option<u32> {
        // A file of an earlier format would be written differently today.
        let stored = self.file().and_then(|path| std::fs::read(path).ok());
        let bytes = stored.or(loaded.map(Weights::to_bytes))?;
        bytes.last_chunk().copied().map(u32::from_le_bytes)
    }

    /// The weights, taken over for `pupil` if they are those of a game on the same board.
    pub fn load(&self, pupil: Pupil) -> Result<Option<Weights>, TrainError> {
        let weights = match self {
            Self::Nothing => None,
            Self::Shipped(game) => Weights::shipped(game.as_ref().unwrap_or(&pupil.spec())),
            Self::File(path) => Some(Weights::read(path)?),
        };
        let Some(weights) = weights else {
            return Ok(None);
        };
        let taken_over = match pupil {
            Pupil::Draughts(variant) => weights.moved_to(variant),
            Pupil::Hex { .. } => Some(weights).filter(|it| it.hex_parameters().is_some()),
        };
        taken_over
            .map(Some)
            .ok_or_else(|| TrainError::OtherBoard(self.to_string()))
    }
}
