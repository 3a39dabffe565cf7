//! How the numbers of a block become bits, each predicted from earlier numbers.
//!
//! The same code writes and reads. It replaces each [`ANY`] with the cheapest number, which is
//! then what the reader gets.

use super::coder::Coder;
use super::template::{CONTEXTS, Template};
use super::{ANY, Kind};

/// One bit says that so many ternary numbers repeat the one before them, as most do.
pub(super) const RUN: usize = 16;

const RUN_SLOTS: usize = 3 * 2 * 4;
const WIDE_FLAG_SLOTS: usize = 2 * 2 * 4;
const LOW_BYTE_CONTEXTS: usize = 16;

/// The contexts that a kind of number is coded in.
pub(super) fn slots(kind: Kind) -> usize {
    match kind {
        Kind::Ternary => RUN_SLOTS + 2 * CONTEXTS,
        Kind::Wide => WIDE_FLAG_SLOTS + 64 + 256 * LOW_BYTE_CONTEXTS,
        Kind::Quaternary => 0,
    }
}

/// A block's numbers, after as many zeros as the template reaches back.
pub(super) struct Block {
    pub(super) cells: Vec<u16>,
    pub(super) start: usize,
}

impl Block {
    pub(super) fn new(template: &Template, numbers: impl Iterator<Item = u16>) -> Self {
        let start = template.reach();
        Self {
            cells: std::iter::repeat_n(0, start).chain(numbers).collect(),
            start,
        }
    }

    pub(super) fn numbers(&self) -> &[u16] {
        &self.cells[self.start..]
    }

    pub(super) fn code(&mut self, kind: Kind, template: &Template, coder: &mut impl Coder) {
        match kind {
            Kind::Ternary => self.code_ternary(template, coder),
            Kind::Wide => self.code_wide(template, coder),
            Kind::Quaternary => unreachable!("they are not coded"),
        }
    }

    fn code_ternary<C: Coder>(&mut self, template: &Template, coder: &mut C) {
        let (cells, mut history) = (&mut self.cells[..], 0);
        for first in (self.start..cells.len()).step_by(RUN) {
            let (end, last) = ((first + RUN).min(cells.len()), cells[first - 1]);
            let above = first - template.partner();
            let earlier = &cells[above..(above + RUN).min(first)];
            let was_flat = earlier.iter().all(|&cell| cell == last);
            let slot = (usize::from(last) * 2 + usize::from(was_flat)) * 4 + history;
            let fits = |&cell: &u16| cell == last || cell == ANY;
            let is_flat = coder.code(slot, C::KNOWS_BITS && cells[first..end].iter().all(fits));
            history = (2 * history + usize::from(is_flat)) % 4;
            if is_flat {
                cells[first..end].fill(last);
                continue;
            }
            for at in first..end {
                let (slot, last) = (RUN_SLOTS + 2 * template.context(cells, at), cells[at - 1]);
                let (cell, next) = (cells[at], [1, 2, 0][usize::from(last)]);
                cells[at] = if decide(coder, slot, cell, last) {
                    last
                } else if decide(coder, slot + 1, cell, next) {
                    next
                } else {
                    3 - last - next
                };
            }
        }
    }

    fn code_wide(&mut self, template: &Template, coder: &mut impl Coder) {
        let (cells, mut history) = (&mut self.cells[..], 0);
        for at in self.start..cells.len() {
            let (cell, last, above) = (cells[at], cells[at - 1], cells[at - template.partner()]);
            let slot = 2 * (2 * history + usize::from(last == above));
            let cell = if cell == ANY { last } else { cell };
            let repeats = coder.code(slot, cell == last);
            history = (2 * history + usize::from(repeats)) % 4;
            cells[at] = if repeats {
                last
            } else if above != last && coder.code(slot + 1, cell == above) {
                above
            } else {
                let size = usize::from(last.max(above) / 8).min(LOW_BYTE_CONTEXTS - 1);
                let high = code_bits(coder, WIDE_FLAG_SLOTS, 6, cell >> 8);
                high << 8 | code_bits(coder, WIDE_FLAG_SLOTS + 64 + 256 * size, 8, cell & 0xff)
            };
        }
    }
}

/// Codes whether `cell` is `guess`.
#[inline(always)]
fn decide(coder: &mut impl Coder, slot: usize, cell: u16, guess: u16) -> bool {
    let bit = cell == guess || (cell == ANY && coder.likely(slot));
    coder.code(slot, bit)
}

/// Codes a number from its highest bit down, each bit in the context of those before it.
fn code_bits(coder: &mut impl Coder, first_slot: usize, bits: u32, number: u16) -> u16 {
    let path = (0..bits).rev().fold(1, |path: u16, bit| {
        2 * path + u16::from(coder.code(first_slot + usize::from(path), number >> bit & 1 == 1))
    });
    path - (1 << bits)
}
