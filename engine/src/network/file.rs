//! A network as the contents of a weights file. docs/training.md gives the format.

use super::parameters::{HEADS, MIDDLE, Parameters, Shape, TOP};
use super::patterns::Patterns;
use super::quantised::Network;
use crate::base::envelope::{ContainerError, Format};

pub(crate) const FORMAT: Format = Format {
    magic: *b"DAMKANET",
    name: "weights",
    version: 3,
    largest: 16 << 20,
};

pub(super) const MISFIT: ContainerError = ContainerError::Damaged("its size does not fit its game");

/// The numbers before the weights in format 3.
type Header = [u16; 9];

/// Gives a file's header as format 3 would have it, and the rest of its contents.
fn split_header(inputs: u16, version: u8, contents: &[u8]) -> Option<(Header, &[u8])> {
    let words = |count: usize| {
        let (header, rest) = contents.split_at_checked(2 * count)?;
        let word = |nth: usize| {
            header
                .as_chunks()
                .0
                .get(nth)
                .map_or(0, |&it| u16::from_le_bytes(it))
        };
        Some((std::array::from_fn(word), rest))
    };
    match version {
        1 => words(1).map(|([scale, ..], rest): (Header, _)| {
            ([inputs, 256, 16, 32, 4, scale, 0, 0, 0], rest)
        }),
        2 => words(6),
        _ => words(9),
    }
}

impl Network {
    /// Reads a network for the board that has these patterns.
    pub(crate) fn decode(
        board: &Patterns,
        version: u8,
        contents: &[u8],
    ) -> Result<Self, ContainerError> {
        let inputs = board.by_input.len();
        let (header, planes) = split_header(inputs as u16, version, contents).ok_or(MISFIT)?;
        let [
            rows,
            width,
            middle,
            top,
            heads,
            scale,
            patterns,
            shifts @ ..,
        ] = header.map(usize::from);
        let shape = Shape::new(inputs, width, rows / inputs, patterns)
            .filter(|it| [rows, middle, top, heads] == [it.rows(), MIDDLE, TOP, HEADS])
            .filter(|_| board.suits(patterns) && shifts.iter().all(|&it| it < 16))
            .ok_or(MISFIT)?;
        // Earlier formats end before the spread.
        let stored = if version < 3 {
            shape.heads[0].spread.start
        } else {
            shape.len
        };
        let mut parameters = Parameters::zero(shape);
        for (value, weight) in parameters
            .values_mut()
            .iter_mut()
            .zip(unfold(planes, stored)?)
        {
            *value = weight;
        }
        for (layer, shift) in shape.large_layers().into_iter().zip(shifts) {
            parameters[layer].iter_mut().for_each(|it| *it <<= shift);
        }
        Ok(Self::new(parameters, board, scale as u16))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let (shape, mut stored) = (self.shape(), self.parameters.clone());
        let [wide_shift, pattern_shift] = shape.large_layers().map(|layer| {
            let shift = stored[layer]
                .iter()
                .fold(i16::MIN, |bits, it| bits | it)
                .trailing_zeros();
            stored[layer].iter_mut().for_each(|it| *it >>= shift);
            shift as usize
        });
        let (rows, scale) = (shape.rows(), self.logit_value.into());
        let header = [
            rows,
            shape.width,
            MIDDLE,
            TOP,
            HEADS,
            scale,
            shape.patterns,
            wide_shift,
            pattern_shift,
        ];
        let header = header.into_iter().flat_map(|it| (it as u16).to_le_bytes());
        header
            .chain(fold(stored.values().iter().copied()))
            .collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::MAX_WIDTH;
    use crate::network::patterns::MAX_PATTERNS;

    #[test]
    fn the_largest_network_of_a_full_board_is_read_again() {
        let board = Patterns::new(
            &[[0, 1, 2, 3, 4]; MAX_PATTERNS],
            (0..400).map(|it| (it / 4, 1)),
        );
        let shape = Shape::new(400, MAX_WIDTH, HEADS, MAX_PATTERNS).unwrap();
        let contents = Network::new(Parameters::zero(shape), &board, 100).encode();
        assert!(FORMAT.unpack(&FORMAT.pack("full", &contents)).unwrap().1 == contents);
    }
}
