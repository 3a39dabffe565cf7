//! The network of one game, and its file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use once_cell::sync::OnceCell;
use thiserror::Error;

use super::{GameSpec, GameState};
use crate::base::envelope::{ContainerError, read_file};
use crate::base::host::shipped_weights;
use crate::games::draughts::Variant;
use crate::games::hex::{HEX, shipped_network};
use crate::network::conv::{ConvNetwork, ConvParameters, Judgement};
use crate::network::{FORMAT, Network, Parameters};
use crate::search::mcts::SCORE_SCALE;

/// The weights of `Eval=trained` for one game. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Weights(Learned);

#[derive(Clone, PartialEq, Eq)]
enum Learned {
    Draughts(&'static Variant, Arc<Network>),
    /// They serve every board.
    Hex(Arc<ConvNetwork>),
}

/// Weights that cannot be used.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum WeightsError {
    /// The bytes are not a sound weights file.
    #[error("{0}")]
    Unreadable(String),
    /// A file cannot be read, or is not a sound weights file.
    #[error("cannot use the weights in {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// They belong to another game.
    #[error("the weights are for {}", trained.in_contrast_to(wanted))]
    OtherGame {
        /// The game that they were trained on.
        trained: GameSpec,
        /// The game being played.
        wanted: GameSpec,
    },
}

impl From<ContainerError> for WeightsError {
    fn from(error: ContainerError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl Weights {
    /// The score of one unit of logit where no weights tell: a man up wins five games in six.
    pub const USUAL_LOGIT_VALUE: f32 = 60.0;

    /// The weights that come with damka, unpacked on first use. A variant from a file may get those of
    /// its base.
    pub fn shipped(game: &GameSpec) -> Option<Self> {
        static UNPACKED: [OnceCell<Weights>; Variant::COUNT] = [const { OnceCell::new() }; _];
        if game.is_hex() {
            return Some(Self(Learned::Hex(Arc::clone(shipped_network()?))));
        }
        let variant = game.variant()?;
        let lender = variant.lender()?;
        let unpack = || {
            shipped_weights(lender.name)
                .and_then(|it| Self::from_bytes(it).ok())
                .ok_or(())
        };
        match &UNPACKED[lender.index()?].get_or_try_init(unpack).ok()?.0 {
            Learned::Draughts(_, network) => {
                Some(Self(Learned::Draughts(variant, Arc::clone(network))))
            }
            Learned::Hex(_) => None,
        }
    }

    /// Reads a weights file.
    pub fn read(path: &Path) -> Result<Self, WeightsError> {
        let refuse = |cause: &dyn Display| WeightsError::File {
            path: path.to_owned(),
            cause: cause.to_string(),
        };
        let bytes = read_file(path, FORMAT.largest).map_err(|error| refuse(&error))?;
        Self::from_bytes(&bytes).map_err(|error| refuse(&error))
    }

    /// Reads the contents of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (game, contents) = FORMAT.unpack(bytes)?;
        if game == HEX {
            return Ok(Self(Learned::Hex(Arc::new(ConvNetwork::decode(
                &contents,
            )?))));
        }
        let (variant, contents) = Variant::unpack((game, contents))?;
        let network = Network::decode(&variant.patterns(), FORMAT.version_of(bytes), &contents)?;
        Ok(Self(Learned::Draughts(variant, Arc::new(network))))
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Learned::Draughts(variant, network) => variant.pack(&FORMAT, &network.encode()),
            Learned::Hex(network) => FORMAT.pack(HEX, &network.encode()),
        }
    }

    /// The game that they were trained on.
    pub fn game(&self) -> GameSpec {
        match &self.0 {
            Learned::Draughts(variant, _) => variant.spec(),
            Learned::Hex(_) => HEX.parse().expect("it is in the catalog"),
        }
    }

    /// An error that names both games, unless they were trained on `game`.
    pub fn check_game(&self, game: &GameSpec) -> Result<(), WeightsError> {
        let fits = match self.0 {
            Learned::Draughts(variant, _) => game.variant() == Some(variant),
            Learned::Hex(_) => game.is_hex(),
        };
        if fits {
            return Ok(());
        }
        Err(WeightsError::OtherGame {
            trained: self.game(),
            wanted: game.clone(),
        })
    }

    /// Rounds a network from training. It panics if that does not have the variant's inputs.
    pub fn quantise(
        variant: &'static Variant,
        parameters: &Parameters<f32>,
        logit_value: u16,
    ) -> Self {
        assert_eq!(parameters.shape().inputs, variant.input_count());
        Self(Learned::Draughts(
            variant,
            Arc::new(Network::quantise(
                parameters,
                &variant.patterns(),
                logit_value,
            )),
        ))
    }

    /// The same for Hex.
    pub fn quantise_hex(parameters: &ConvParameters) -> Self {
        Self(Learned::Hex(Arc::new(ConvNetwork::quantise(parameters))))
    }

    /// The network to go on training from, if they are for draughts.
    pub fn parameters(&self) -> Option<Parameters<f32>> {
        self.network().map(Network::parameters)
    }

    /// The same if they are for Hex.
    pub fn hex_parameters(&self) -> Option<&ConvParameters> {
        Some(&self.conv_network()?.parameters)
    }

    /// In draughts, the value for the mover when these inputs are on, with a man at about 100.
    pub fn evaluate(&self, inputs: &[u16]) -> Option<i32> {
        let Learned::Draughts(variant, network) = &self.0 else {
            return None;
        };
        Some(network.estimate(inputs, variant.head(inputs.len())).value)
    }

    /// The same weights for another variant of draughts, if they fit its board.
    pub fn moved_to(&self, variant: &'static Variant) -> Option<Self> {
        let network = self.network()?.moved_to(&variant.patterns())?;
        Some(Self(Learned::Draughts(variant, Arc::new(network))))
    }

    /// In Hex, the network's opinion of the position. It knows nothing of the swap rule.
    pub fn judge(&self, state: &dyn GameState) -> Option<Judgement> {
        state.typed().0.judge(self.conv_network()?)
    }

    /// The score that one unit of the network's output is worth.
    pub fn logit_value(&self) -> f32 {
        self.network()
            .map_or(SCORE_SCALE as f32, |it| it.logit_value.into())
    }

    pub(crate) fn network(&self) -> Option<&Network> {
        match &self.0 {
            Learned::Draughts(_, network) => Some(network),
            Learned::Hex(_) => None,
        }
    }

    pub(crate) fn conv_network(&self) -> Option<&ConvNetwork> {
        match &self.0 {
            Learned::Hex(network) => Some(network),
            Learned::Draughts(..) => None,
        }
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({})", self.game().name())
    }
}
