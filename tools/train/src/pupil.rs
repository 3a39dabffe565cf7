//! The games that can be trained.

use damka_engine::GameSpec;
use damka_engine::draughts::Variant;
use damka_engine::training::HexPainter;

use crate::error::TrainError;

/// A game that has a network.
#[derive(Clone, Copy, Debug)]
pub enum Pupil {
    /// A variant of draughts.
    Draughts(&'static Variant),
    /// Hex. One network serves every board.
    Hex {
        /// The side of the largest board that is played on.
        side: usize,
    },
}

impl Pupil {
    /// Refuses a game that has no network.
    pub fn of(game: &GameSpec) -> Result<Self, TrainError> {
        match (game.variant(), game.hex().filter(|_| game.name() == "hex")) {
            (Some(variant), _) => Ok(Self::Draughts(variant)),
            (_, None) => Err(TrainError::NoNetwork),
            (_, Some(hex)) => {
                let fits =
                    hex.rows == hex.columns && (4..=HexPainter::MAX_SIDE).contains(&hex.rows);
                (fits && !hex.has_swap)
                    .then_some(Self::Hex { side: hex.rows })
                    .ok_or(TrainError::HexBoard)
            }
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Draughts(variant) => variant.name(),
            Self::Hex { .. } => "hex",
        }
    }

    /// What its files call it.
    pub(crate) fn identity(self) -> String {
        match self {
            Self::Draughts(variant) => variant.identity(),
            Self::Hex { .. } => self.name().to_owned(),
        }
    }

    pub(crate) fn spec(self) -> GameSpec {
        match self {
            Self::Draughts(variant) => variant.spec(),
            Self::Hex { side } => {
                (format!("hex:size={side}").parse()).expect("the side was checked")
            }
        }
    }
}
