//! A trained network, ready for play.

use std::fmt;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::file::WeightsError;
use super::head::Head;
use super::parameters::{HEADS, ONE, Parameters, WEIGHT_LIMIT};
use crate::catalog::GameSpec;
use crate::games::draughts::Variant;

/// The weights of `Eval=trained` for one game. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Weights(pub(super) Arc<Network>);

#[derive(PartialEq)]
pub(super) struct Network {
    pub(super) variant: &'static Variant,
    pub(super) parameters: Box<Parameters<i16>>,
    pub(super) heads: [Head; HEADS],
    /// The score that one unit of output is worth, chosen to put a man near 100.
    pub(super) logit_value: u16,
}

/// No weight is NaN. This also lets `Arc` find clones equal without reading them.
impl Eq for Network {}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({})", self.0.variant.name)
    }
}

impl Weights {
    pub(super) fn new(
        variant: &'static Variant,
        parameters: Box<Parameters<i16>>,
        logit_value: u16,
    ) -> Self {
        let head = |index| Head::new(&parameters.middle[index], &parameters.tails[index]);
        let heads = std::array::from_fn(head);
        Self(Arc::new(Network {
            variant,
            parameters,
            heads,
            logit_value,
        }))
    }

    /// The weights that come with damka, unpacked on first use.
    pub fn shipped(game: &GameSpec) -> Option<Self> {
        static UNPACKED: [OnceCell<Weights>; Variant::COUNT] = [const { OnceCell::new() }; _];
        let index = Variant::all()
            .iter()
            .position(|variant| variant.spec() == *game)?;
        let bytes = damka_weights::packed(Variant::all()[index].name)?;
        let unpack = || Self::from_bytes(bytes).expect("a test reads all shipped weights");
        Some(UNPACKED[index].get_or_init(unpack).clone())
    }

    /// The game that they were trained on.
    pub fn game(&self) -> GameSpec {
        self.0.variant.spec()
    }

    /// An error that names both games, unless they were trained on `game`.
    pub fn check_game(&self, game: &GameSpec) -> Result<(), WeightsError> {
        if self.game() == *game {
            return Ok(());
        }
        Err(WeightsError::OtherGame {
            trained: self.game(),
            wanted: game.clone(),
        })
    }

    /// Rounds a network from training.
    #[doc(hidden)]
    pub fn quantise(
        variant: &'static Variant,
        parameters: &Parameters<f32>,
        logit_value: u16,
    ) -> Self {
        let round = |weight: f32| {
            (weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * f32::from(ONE)).round() as i16
        };
        Self::new(
            variant,
            parameters.convert(variant.input_count(), round),
            logit_value.max(1),
        )
    }

    /// The network to go on training from.
    #[doc(hidden)]
    pub fn parameters(&self) -> Box<Parameters<f32>> {
        let inputs = self.0.variant.input_count();
        (self.0.parameters).convert(inputs, |weight| f32::from(weight) / f32::from(ONE))
    }

    /// The score that one unit of the network's output is worth.
    #[doc(hidden)]
    pub fn logit_value(&self) -> f32 {
        self.0.logit_value.into()
    }
}
