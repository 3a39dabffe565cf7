//! The weights of a convolutional network, as rows of one number for each channel.

use std::ops::Range;

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

/// The numbers that each cell has in each layer.
pub const CHANNELS: usize = 32;
/// A cell and its six neighbours.
pub const TAPS: usize = 7;
/// In the middle of a block, each stone gets the most that any stone of its chain has in these channels.
pub const SHARED_BY_CHAIN: Range<usize> = 16..28;
/// And each cell the most that any cell has in these.
pub const SHARED_BY_ALL: Range<usize> = 28..32;

/// A number for each channel.
pub type Row = [f32; CHANNELS];

/// One convolution.
#[derive(Clone, Debug, PartialEq, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[repr(C, align(64))]
pub struct ConvLayer {
    /// By tap, channel read and channel written.
    pub weights: [[Row; CHANNELS]; TAPS],
    /// By channel written.
    pub bias: Row,
}

/// What is made of the cells' last channels.
#[derive(Clone, Debug, PartialEq, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[repr(C)]
pub struct ConvHead {
    /// From a cell's channels to the logit of its prior.
    pub prior: Row,
    /// From each channel's mean over the board, and then from its most, to the hidden units.
    pub hidden: [[Row; CHANNELS]; 2],
    /// By hidden unit.
    pub hidden_bias: Row,
    /// From the hidden units to the logit of the value, and to that of its error. The first hidden
    /// unit is always 1, and so gives their biases.
    pub out: [Row; 2],
}

impl ConvHead {
    /// All of its weights.
    pub fn rows(&self) -> &[Row] {
        FromBytes::ref_from_bytes(self.as_bytes()).expect("it is all rows")
    }

    /// The same, to be changed.
    pub fn rows_mut(&mut self) -> &mut [Row] {
        FromBytes::mut_from_bytes(self.as_mut_bytes()).expect("it is all rows")
    }
}

/// Every weight of a convolutional network.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvParameters {
    /// The first layer, and then two for each block.
    pub layers: Vec<ConvLayer>,
    /// What follows them.
    pub head: Box<ConvHead>,
}

impl ConvParameters {
    /// Makes a network whose weights are all zero.
    pub fn zero(blocks: usize) -> Self {
        Self {
            layers: vec![ConvLayer::new_zeroed(); 1 + 2 * blocks],
            head: Box::new(ConvHead::new_zeroed()),
        }
    }

    /// The number of residual blocks.
    pub fn blocks(&self) -> usize {
        self.layers.len() / 2
    }

    /// The weights, in the order of the file.
    pub fn values(&self) -> impl Iterator<Item = &f32> {
        let layers = <[f32]>::ref_from_bytes(self.layers.as_bytes()).expect("they are all floats");
        layers.iter().chain(self.head.rows().as_flattened())
    }

    /// The same, to be changed.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let layers =
            <[f32]>::mut_from_bytes(self.layers.as_mut_bytes()).expect("they are all floats");
        layers
            .iter_mut()
            .chain(self.head.rows_mut().as_flattened_mut())
    }
}
