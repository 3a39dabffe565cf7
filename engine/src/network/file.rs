//! A network as the contents of a weights file. docs/training.md gives the format.

use super::parameters::{BLOCK, HEADS, MIDDLE, Parameters, Shape, TOP};
use super::quantised::Network;
use crate::base::envelope::{ContainerError, Format};

pub(crate) const FORMAT: Format = Format {
    magic: *b"DAMKANET",
    name: "weights",
    version: 2,
    largest: 8 << 20,
};

pub(super) const MISFIT: ContainerError = ContainerError::Damaged("its size does not fit its game");

/// The numbers with which format 2 states its shape.
fn sizes(shape: &Shape) -> Vec<u8> {
    let sizes = [shape.rows(), shape.width, MIDDLE, TOP, HEADS];
    Vec::from_iter(sizes.into_iter().flat_map(|it| (it as u16).to_le_bytes()))
}

impl Network {
    pub(crate) fn decode(
        inputs: usize,
        version: u8,
        contents: &[u8],
    ) -> Result<Self, ContainerError> {
        let shape = match (version, contents.as_chunks().0) {
            (1, _) => Shape::new(inputs, BLOCK, 1),
            (_, &[rows, width, ..]) => {
                let [rows, width] = [rows, width].map(|it| usize::from(u16::from_le_bytes(it)));
                Shape::new(inputs, width, rows / inputs)
            }
            _ => None,
        };
        let shape = shape.ok_or(MISFIT)?;
        let contents = match version {
            1 => contents,
            _ => contents.strip_prefix(&*sizes(&shape)).ok_or(MISFIT)?,
        };
        let (logit_value, planes) = contents.split_first_chunk().ok_or(MISFIT)?;
        let mut parameters = Parameters::zero(shape);
        for (value, weight) in parameters
            .values_mut()
            .iter_mut()
            .zip(unfold(planes, shape.len)?)
        {
            *value = weight;
        }
        Ok(Self::new(parameters, u16::from_le_bytes(*logit_value)))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let weights = fold(self.parameters.values().iter().copied());
        [
            &sizes(self.shape()),
            &self.logit_value.to_le_bytes()[..],
            &weights,
        ]
        .concat()
    }
}

/// Gives the low bytes of all weights, and then their high bytes. With the sign in the lowest bit
/// most of those are zero, and together they pack well.
pub(super) fn fold(weights: impl Iterator<Item = i16>) -> Vec<u8> {
    let bytes = |weight: i16| ((weight << 1) ^ (weight >> 15)).to_le_bytes().into();
    let (low, high): (Vec<u8>, Vec<u8>) = weights.map(bytes).unzip();
    [low, high].concat()
}

pub(super) fn unfold(
    bytes: &[u8],
    count: usize,
) -> Result<impl Iterator<Item = i16>, ContainerError> {
    let (low, high) = bytes
        .split_at_checked(count)
        .filter(|it| it.1.len() == count)
        .ok_or(MISFIT)?;
    Ok(low.iter().zip(high).map(|(&low, &high)| {
        let folded = u16::from_le_bytes([low, high]);
        (folded >> 1).cast_signed() ^ -(folded & 1).cast_signed()
    }))
}
