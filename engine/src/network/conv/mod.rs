//! A convolutional network for boards of hexagons, of any size.
//!
//! Each cell has some channels, and each layer mixes those of a cell and its six neighbours. After
//! a first layer come residual blocks of two. Within a block, some channels are shared along each
//! chain of stones and some across the board, which carries news further than the layers could.
//! At the end each cell gets a prior, and the board a value and the likely error of that.

mod forward;
mod parameters;
mod picture;
mod quantised;

pub(crate) use forward::ConvMemory;
pub use forward::Judgement;
pub use parameters::{
    CHANNELS, ConvHead, ConvLayer, ConvParameters, Row, SHARED_BY_ALL, SHARED_BY_CHAIN, TAPS,
};
pub use picture::{BATCH_OF_CELLS, Picture, Planes, TOP_ACTIVATION, UNIT_ACTIVATION};
pub(crate) use quantised::ConvNetwork;
pub(super) use quantised::Kernel;
