//! The shape of a network, and its weights as one list.

use std::array::from_fn;
use std::ops::{Index, IndexMut};

use super::patterns::{PATTERN_UNITS, WEIGHTED_STATES};

/// The wide layer is made of blocks of this many units. Each unit in the first half of a block is
/// multiplied by its partner in the second.
pub const BLOCK: usize = 256;
/// The most units of a wide layer.
pub const MAX_WIDTH: usize = 8 * BLOCK;
/// The units of the layer after the pairs.
pub const MIDDLE: usize = 16;
/// The units of the last hidden layer.
pub const TOP: usize = 32;
/// The copies of the layers after the pairs. Each judges one stage of the game.
pub const HEADS: usize = 4;
/// What an input's direct weight is multiplied by, since a king can be worth more than the limit.
pub const DIRECT_GAIN: f32 = 4.0;
/// The size that no weight may exceed, so that quantised sums cannot overflow.
pub const WEIGHT_LIMIT: f32 = 4.0;

/// The spread, as a logit, when the second output is 0. Each 1 more doubles it.
pub const USUAL_SPREAD: f32 = 0.25;

/// The pairs of one block.
pub(super) const PAIRS: usize = BLOCK / 2;
/// The value 1 in a quantised network.
pub(super) const ONE: i16 = 1_024;

/// Where one layer's weights lie in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub(super) start: usize,
    len: usize,
}

/// The sizes of a network, and the places of its layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of inputs.
    pub inputs: usize,
    /// The units of the wide layer, a multiple of [`BLOCK`].
    pub width: usize,
    /// The copies of the inputs' weights: 1, 2 or 4. Each serves as many of the heads.
    pub phases: usize,
    /// The number of patterns: none, or all of the board's.
    pub patterns: usize,
    /// By phase, input and wide unit.
    pub wide: Span,
    /// By wide unit.
    pub wide_bias: Span,
    /// By phase and input.
    pub direct: Span,
    /// The layers of each head.
    pub heads: [HeadShape; HEADS],
    /// By pattern, state and wide unit.
    pub pattern: Span,
    /// The number of all weights.
    pub len: usize,
}

/// The places of one head's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeadShape {
    /// By middle unit and pair.
    pub middle: Span,
    /// By middle unit.
    pub middle_bias: Span,
    /// By middle unit and top unit.
    pub top: Span,
    /// By top unit.
    pub top_bias: Span,
    /// By top unit.
    pub out: Span,
    /// One number.
    pub out_bias: Span,
    /// By top unit.
    pub spread: Span,
    /// One number.
    pub spread_bias: Span,
}

impl Shape {
    /// Lays out a network. `None` unless `width` is a multiple of [`BLOCK`] up to [`MAX_WIDTH`], and
    /// `phases` divides [`HEADS`].
    pub fn new(inputs: usize, width: usize, phases: usize, patterns: usize) -> Option<Self> {
        let is_whole = width.is_multiple_of(BLOCK) && HEADS.is_multiple_of(phases);
        if !(1..=MAX_WIDTH).contains(&width) || !is_whole {
            return None;
        }
        let mut end = 0;
        let mut next = |len| {
            end += len;
            let start = end - len;
            Span { start, len }
        };
        let rows = phases * inputs;
        let (wide, wide_bias, direct) = (next(rows * width), next(width), next(rows));
        let middles: [Span; HEADS] = from_fn(|_| next(MIDDLE * width / 2));
        let tails = middles.map(|_| [MIDDLE, MIDDLE * TOP, TOP, TOP, 1].map(&mut next));
        let heads = from_fn(|nth| {
            let [middle_bias, top, top_bias, out, out_bias] = tails[nth];
            HeadShape {
                middle: middles[nth],
                middle_bias,
                top,
                top_bias,
                out,
                out_bias,
                spread: next(TOP),
                spread_bias: next(1),
            }
        });
        let pattern = next(patterns * WEIGHTED_STATES * PATTERN_UNITS);
        Some(Self {
            inputs,
            width,
            phases,
            patterns,
            wide,
            wide_bias,
            direct,
            heads,
            pattern,
            len: end,
        })
    }

    /// The rows of the wide layer: one for each input in each phase.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.phases * self.inputs
    }

    /// The phase whose weights feed a head.
    #[inline(always)]
    pub fn phase(&self, head: usize) -> usize {
        head * self.phases / HEADS
    }

    /// Where that phase's rows begin.
    #[inline(always)]
    pub fn first_row(&self, head: usize) -> usize {
        self.phase(head) * self.inputs
    }

    /// The layers that hold nearly all weights, and so are kept less precisely.
    pub(super) fn large_layers(&self) -> [Span; 2] {
        [self.wide, self.pattern]
    }
}

/// Every weight of a network: `f32` in training, and `i16` in play. A [`Span`] indexes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters<T> {
    shape: Shape,
    values: Box<[T]>,
}

impl<T: Copy + Default> Parameters<T> {
    /// Makes a network whose weights are all zero.
    pub fn zero(shape: Shape) -> Self {
        let values = vec![T::default(); shape.len].into();
        Self { shape, values }
    }

    /// Its sizes.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The weights, in the order of the file.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The same, to be changed.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// A layer of `N` weights.
    #[inline(always)]
    pub fn array<const N: usize>(&self, span: Span) -> &[T; N] {
        &self[span].as_chunks().0[0]
    }

    pub(super) fn map<U>(&self, convert: impl Fn(T) -> U) -> Parameters<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Parameters {
            shape: self.shape,
            values,
        }
    }
}

impl<T> Index<Span> for Parameters<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, span: Span) -> &[T] {
        &self.values[span.start..][..span.len]
    }
}

impl<T> IndexMut<Span> for Parameters<T> {
    #[inline(always)]
    fn index_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.values[span.start..][..span.len]
    }
}
