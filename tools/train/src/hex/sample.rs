//! A position of Hex, with its value and the worth of each move.

use damka_engine::training::HexPainter;

use crate::data::{LOGIT_UNIT, share};

/// The bytes of a black and of a white stone. Any other is an empty cell.
const STONES: [u8; 2] = [254, 255];

/// An empty cell has the logarithm of its move's share of the best one's, times minus this.
const CELL_UNIT: f32 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(super) side: usize,
    /// 0 for Black.
    pub(super) mover: usize,
    /// Whether the search could tell the moves apart. In a lost position it cannot.
    pub(super) has_priors: bool,
    /// The logits of what search thought of it, and of how the game went on.
    logits: [i16; 2],
    cells: Box<[u8]>,
}

impl Sample {
    /// `cells` has each stone's colour, and the logit of each move.
    pub(super) fn new(
        side: usize,
        mover: usize,
        cells: &[Result<f32, usize>],
        logit: f32,
        has_priors: bool,
    ) -> Self {
        let best = cells.iter().flatten().copied().fold(f32::MIN, f32::max);
        let byte = |cell: &Result<f32, usize>| match *cell {
            Ok(logit) => (((best - logit) * CELL_UNIT).round() as u8).min(STONES[0] - 1),
            Err(colour) => STONES[colour],
        };
        Self {
            side,
            mover,
            has_priors,
            logits: [(logit * LOGIT_UNIT) as i16; 2],
            cells: cells.iter().map(byte).collect(),
        }
    }

    /// The share of the point by search, and by how the game went on.
    pub(super) fn shares(&self) -> [f32; 2] {
        self.logits.map(|it| share(f32::from(it) / LOGIT_UNIT))
    }

    pub(super) fn set_sequel(&mut self, share: f32) {
        self.logits[1] = ((share / (1.0 - share)).ln() * LOGIT_UNIT) as i16;
    }

    pub(super) fn colours(&self) -> impl Iterator<Item = Option<usize>> {
        (self.cells.iter()).map(|cell| STONES.iter().position(|it| it == cell))
    }

    /// Each move's cell, and its weight, which is 1 for the best.
    pub(super) fn moves(&self) -> impl Iterator<Item = (usize, f32)> + Clone {
        let empty = self.cells.iter().enumerate().filter(|it| *it.1 < STONES[0]);
        empty.map(|(cell, &byte)| (cell, (-f32::from(byte) / CELL_UNIT).exp()))
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend([
            self.side as u8,
            self.mover as u8 + 2 * u8::from(self.has_priors),
        ]);
        out.extend(self.logits.map(i16::to_le_bytes).as_flattened());
        out.extend(&self.cells);
    }

    /// Takes a record off `rest`.
    pub(super) fn read(rest: &mut &[u8]) -> Option<Self> {
        let &[side, flags @ 0..4, a, b, c, d] = rest.split_off(..6)? else {
            return None;
        };
        let side = Some(usize::from(side)).filter(|it| (1..=HexPainter::MAX_SIDE).contains(it))?;
        Some(Self {
            side,
            mover: usize::from(flags & 1),
            has_priors: flags & 2 != 0,
            logits: [[a, b], [c, d]].map(i16::from_le_bytes),
            cells: rest.split_off(..side * side)?.into(),
        })
    }
}
