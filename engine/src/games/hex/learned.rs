//! The network of Hex: the shipped one, and its opinion of a position.

use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::board::Board;
use super::inputs::Painter;
use super::{Colour, MAX_HEX_SIDE};
use crate::base::host::shipped_weights;
use crate::games::set::Set;
use crate::network::FORMAT;
use crate::network::conv::{ConvMemory, ConvNetwork, Judgement, Picture};

/// The game's name in a weights file, which serves every board.
pub(crate) const HEX: &str = "hex";

/// It is unpacked on first use. In a browser it may fail to come.
pub(crate) fn shipped_network() -> Option<&'static Arc<ConvNetwork>> {
    static UNPACKED: OnceCell<Arc<ConvNetwork>> = OnceCell::new();
    let unpack = || {
        let (_, contents) = FORMAT.unpack(shipped_weights(HEX)?).ok()?;
        ConvNetwork::decode(&contents).ok().map(Arc::new)
    };
    UNPACKED.get_or_try_init(|| unpack().ok_or(())).ok()
}

/// One thread's means to ask a network.
pub(super) struct Eye<const N: usize> {
    painter: Painter<N>,
    memory: ConvMemory,
}

impl<const N: usize> Eye<N> {
    pub(super) fn new(board: &Board<N>) -> Self {
        Self {
            painter: Painter::new(board),
            memory: ConvMemory::default(),
        }
    }

    pub(super) fn judge(
        &mut self,
        network: &ConvNetwork,
        board: &Board<N>,
        stones: [Set<N>; 2],
        mover: Colour,
    ) -> &Judgement {
        self.painter.paint(board, stones, mover, false);
        network.judge(&self.painter.picture, &mut self.memory)
    }
}

/// Draws what the network sees of positions on one board, for training.
pub struct HexPainter(Board<3>, Painter<3>);

impl HexPainter {
    /// The most rows and columns that can be trained.
    pub const MAX_SIDE: usize = 13;

    /// `None` unless both sides are from 1 to [`Self::MAX_SIDE`].
    pub fn new(rows: usize, columns: usize) -> Option<Self> {
        const { assert!(Self::MAX_SIDE <= MAX_HEX_SIDE && Self::MAX_SIDE.pow(2) <= Set::<3>::CAPACITY) };
        let fits = [rows, columns]
            .iter()
            .all(|side| (1..=Self::MAX_SIDE).contains(side));
        let board = fits.then(|| Board::new(rows, columns))?;
        let painter = Painter::new(&board);
        Some(Self(board, painter))
    }

    /// `colours` has 0 for each black stone and 1 for each white one, row by row.
    pub fn paint(
        &mut self,
        colours: impl Iterator<Item = Option<usize>>,
        mover: usize,
        is_turned: bool,
    ) -> &Picture {
        let mut stones = [Set::EMPTY; 2];
        for (cell, colour) in colours.enumerate() {
            colour
                .into_iter()
                .for_each(|it| stones[it] |= Set::of(cell));
        }
        self.1.paint(&self.0, stones, mover, is_turned);
        &self.1.picture
    }
}
