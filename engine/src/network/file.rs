//! The weights file. docs/training.md gives the format.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::parameters::Parameters;
use super::weights::Weights;
use crate::catalog::GameSpec;
use crate::container::{self, ContainerError, Format};

const FORMAT: Format = Format {
    magic: *b"DAMKANET",
    name: "weights",
    version: 1,
    largest: 1 << 20,
};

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
    #[error("the weights are for {trained}, not for {wanted}")]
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
    /// Reads a weights file.
    pub fn read(path: &Path) -> Result<Self, WeightsError> {
        let refuse = |cause: &dyn Display| WeightsError::File {
            path: path.to_owned(),
            cause: cause.to_string(),
        };
        let bytes = container::read_file(path, FORMAT.largest).map_err(|error| refuse(&error))?;
        Self::from_bytes(&bytes).map_err(|error| refuse(&error))
    }

    /// Reads the contents of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (variant, payload) = FORMAT.unpack(bytes)?;
        let mut parameters = Parameters::zero();
        let mut values: Vec<&mut i16> = parameters
            .parts(variant.input_count())
            .into_iter()
            .flatten()
            .collect();
        let (logit_value, planes) = payload
            .split_first_chunk()
            .filter(|(_, planes)| planes.len() == 2 * values.len())
            .ok_or(ContainerError::Damaged("its size does not fit its game"))?;
        let (low, high) = planes.split_at(values.len());
        for ((value, &low), &high) in values.iter_mut().zip(low).zip(high) {
            let folded = u16::from_le_bytes([low, high]);
            **value = (folded >> 1).cast_signed() ^ -(folded & 1).cast_signed();
        }
        Ok(Self::new(
            variant,
            parameters,
            u16::from_le_bytes(*logit_value).max(1),
        ))
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let network = &*self.0;
        let mut parameters = network.parameters.clone();
        let values = parameters
            .parts(network.variant.input_count())
            .into_iter()
            .flatten();
        // With the sign in the lowest bit most high bytes are zero, and together they pack well.
        let (low, high): (Vec<u8>, Vec<u8>) = values
            .map(|&mut value| ((value << 1) ^ (value >> 15)).to_le_bytes().into())
            .unzip();
        let logit_value = network.logit_value.to_le_bytes();
        FORMAT.pack(network.variant, &[&logit_value[..], &low, &high].concat())
    }
}
