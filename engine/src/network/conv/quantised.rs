//! A convolutional network laid out for play, and as the contents of a weights file.

use std::array::from_fn;
use std::fmt;

use super::parameters::{CHANNELS, ConvLayer, ConvParameters, TAPS};
use super::picture::UNIT_ACTIVATION;
use crate::base::envelope::ContainerError;
use crate::network::file::{MISFIT, fold, unfold};

/// The value 1 in a file.
const ONE: f32 = 4_096.0;

/// The most residual blocks.
const MAX_BLOCKS: usize = 64;

/// The sum that runs past the blocks is finer than an activation by so many bits.
pub(super) const FINE_BITS: u32 = 5;
/// The bits of a scale below its point.
pub(super) const SCALE_BITS: u32 = 12;

/// By tap, four channels read, channel written, and each of the four.
#[repr(C, align(64))]
pub(crate) struct Kernel(pub(crate) [[[[i8; 4]; CHANNELS]; CHANNELS / 4]; TAPS]);

/// A layer in whole numbers. Each channel written has a scale of its own, so that it uses all 8 bits.
pub(super) struct Layer {
    pub(super) kernel: Kernel,
    pub(super) scales: [i32; CHANNELS],
    pub(super) bias: [i32; CHANNELS],
}

pub(crate) struct ConvNetwork {
    pub(crate) parameters: ConvParameters,
    pub(super) layers: Vec<Layer>,
}

impl PartialEq for ConvNetwork {
    fn eq(&self, other: &Self) -> bool {
        self.parameters == other.parameters
    }
}

/// Its weights are never NaN. This lets `Arc` find clones equal without reading them.
impl Eq for ConvNetwork {}

impl fmt::Debug for ConvNetwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ConvNetwork({} blocks)", self.parameters.blocks())
    }
}

impl Layer {
    fn new(layer: &ConvLayer) -> Self {
        let fine = (1 << FINE_BITS) as f32;
        let step_of_scale = fine * (1 << SCALE_BITS) as f32;
        let scales = from_fn(|to| {
            let rows = layer.weights.as_flattened().iter();
            let most = rows.fold(0.0_f32, |most, row| most.max(row[to].abs()));
            ((most / f32::from(i8::MAX) * step_of_scale).ceil() as i32).max(1)
        });
        let weight = |tap: usize, from: usize, to: usize| {
            (layer.weights[tap][from][to] * step_of_scale / scales[to] as f32).round() as i8
        };
        Self {
            kernel: Kernel(from_fn(|tap| {
                from_fn(|four| from_fn(|to| from_fn(|nth| weight(tap, 4 * four + nth, to))))
            })),
            bias: (layer.bias).map(|it| (it * fine * f32::from(UNIT_ACTIVATION)).round() as i32),
            scales,
        }
    }
}

impl ConvNetwork {
    /// Rounds the weights as a file would.
    pub(crate) fn quantise(parameters: &ConvParameters) -> Self {
        let mut parameters = parameters.clone();
        (parameters.values_mut()).for_each(|it| *it = f32::from(rounded(*it)) / ONE);
        Self {
            layers: parameters.layers.iter().map(Layer::new).collect(),
            parameters,
        }
    }

    pub(crate) fn decode(contents: &[u8]) -> Result<Self, ContainerError> {
        let (&[low, high, blocks @ ..], planes) =
            contents.split_first_chunk::<4>().ok_or(MISFIT)?;
        let blocks = usize::from(u16::from_le_bytes(blocks));
        if usize::from(u16::from_le_bytes([low, high])) != CHANNELS || blocks > MAX_BLOCKS {
            return Err(MISFIT);
        }
        let mut parameters = ConvParameters::zero(blocks);
        let weights = unfold(planes, parameters.values().count())?;
        for (value, weight) in parameters.values_mut().zip(weights) {
            *value = f32::from(weight) / ONE;
        }
        Ok(Self::quantise(&parameters))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let sizes = [CHANNELS, self.parameters.blocks()].map(|it| (it as u16).to_le_bytes());
        let weights = fold(self.parameters.values().copied().map(rounded));
        [sizes.as_flattened(), &weights].concat()
    }
}

fn rounded(weight: f32) -> i16 {
    (weight * ONE).round() as i16
}
