//! The shape of the network.

use rand::Rng;

/// Four kinds of piece on the 72 squares of the largest board.
pub const MAX_INPUTS: usize = 288;
/// The size that no weight may exceed, so that quantised sums cannot overflow.
pub const WEIGHT_LIMIT: f32 = 4.0;

/// An input whose weights are all zero. It fills the gap when more inputs go off than on.
pub(crate) const NO_INPUT: usize = MAX_INPUTS;
pub(crate) const HEADS: usize = 4;
pub(super) const WIDE: usize = 256;
/// Each unit in the first half of the wide layer is multiplied by its partner in the second.
pub(super) const PAIRS: usize = WIDE / 2;
pub(super) const MIDDLE: usize = 16;
pub(super) const TOP: usize = 32;
/// What an input's direct weight is multiplied by, since a king can be worth more than the limit.
pub(super) const DIRECT_GAIN: f32 = 4.0;
/// The value 1 in a quantised network.
pub(super) const ONE: i16 = 1_024;

/// Every weight of a network: `f32` in training, and `i16` in play.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Parameters<T> {
    pub(super) wide: [[T; WIDE]; MAX_INPUTS + 1],
    pub(super) wide_bias: [T; WIDE],
    pub(super) middle: [[[T; PAIRS]; MIDDLE]; HEADS],
    pub(super) direct: [T; MAX_INPUTS + 1],
    pub(super) tails: [Tail<T>; HEADS],
}

/// The small end of a head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tail<T> {
    pub(super) middle_bias: [T; MIDDLE],
    pub(super) top: [[T; TOP]; MIDDLE],
    pub(super) top_bias: [T; TOP],
    pub(super) out: [T; TOP],
    pub(super) out_bias: [T; 1],
}

impl<T: Copy + Default> Parameters<T> {
    /// All zero.
    pub fn zero() -> Box<Self> {
        let zero = T::default();
        let tail = Tail {
            middle_bias: [zero; MIDDLE],
            top: [[zero; TOP]; MIDDLE],
            top_bias: [zero; TOP],
            out: [zero; TOP],
            out_bias: [zero],
        };
        Box::new(Self {
            wide: [[zero; WIDE]; MAX_INPUTS + 1],
            wide_bias: [zero; WIDE],
            middle: [[[zero; PAIRS]; MIDDLE]; HEADS],
            direct: [zero; MAX_INPUTS + 1],
            tails: [tail; HEADS],
        })
    }

    /// The weights that a game with this many inputs uses, in the order of the file.
    pub fn parts(&mut self, inputs: usize) -> Vec<&mut [T]> {
        let mut parts = vec![
            self.wide[..inputs].as_flattened_mut(),
            &mut self.wide_bias,
            &mut self.direct[..inputs],
            self.middle.as_flattened_mut().as_flattened_mut(),
        ];
        for Tail {
            middle_bias,
            top,
            top_bias,
            out,
            out_bias,
        } in &mut self.tails
        {
            parts.extend([middle_bias, top.as_flattened_mut(), top_bias, out, out_bias]);
        }
        parts
    }

    pub(super) fn convert<U: Copy + Default>(
        &self,
        inputs: usize,
        convert: impl Fn(T) -> U,
    ) -> Box<Parameters<U>> {
        let (mut source, mut target) = (Box::new(self.clone()), Parameters::zero());
        let values = source.parts(inputs).into_iter().flatten();
        for (new, old) in target.parts(inputs).into_iter().flatten().zip(values) {
            *new = convert(*old);
        }
        target
    }
}

impl Parameters<f32> {
    /// A start for training, in which every unit is active for some positions.
    pub fn random(inputs: usize, random: &mut impl Rng) -> Box<Self> {
        let mut net = Self::zero();
        let mut scatter = |values: &mut [f32], reach: f32| {
            values.fill_with(|| random.random_range(-reach..reach))
        };
        scatter(net.wide[..inputs].as_flattened_mut(), 0.1);
        scatter(net.middle[0].as_flattened_mut(), 0.15);
        let tail = &mut net.tails[0];
        scatter(tail.top.as_flattened_mut(), 0.4);
        scatter(&mut tail.out, 0.3);
        (tail.middle_bias, tail.top_bias, net.wide_bias) = ([0.4; MIDDLE], [0.3; TOP], [0.4; WIDE]);
        // Heads that start alike ask the same of the wide layer.
        (net.middle, net.tails) = ([net.middle[0]; HEADS], [net.tails[0]; HEADS]);
        net
    }
}
