//! What a convolutional network sees of a position.

use super::parameters::{CHANNELS, TAPS};

/// An activation of 1 is stored as this.
pub const UNIT_ACTIVATION: u8 = 32;
/// Activations are clipped to this. The sum of two products with a weight then fits 16 bits.
pub const TOP_ACTIVATION: u8 = 127;

/// The cells that go through a layer together.
pub const BATCH_OF_CELLS: usize = 8;

/// The activations of one cell.
pub type Planes = [u8; CHANNELS];

/// A board with its inputs.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// By cell.
    pub planes: Vec<Planes>,
    /// By cell: itself and its neighbours once round. It is filled up to whole batches, and its
    /// length stands for any place off the board.
    pub taps: Vec<[u16; TAPS]>,
    /// Each stone that is not the first of its chain, with that first one.
    pub links: Vec<[u16; 2]>,
}
