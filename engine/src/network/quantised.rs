//! A trained network, laid out for play.

use std::fmt;

use super::head::{Head, Units};
use super::parameters::{BLOCK, HEADS, ONE, Parameters, Shape, WEIGHT_LIMIT};
use super::patterns::{PATTERN_UNITS, Patterns, ROW_OF_STATE, States, WEIGHTED_STATES};

/// The large layers are rounded to multiples of these. That adds 0.2% to the loss, and takes 30% off a file.
const LARGE_LAYER_STEPS: [i16; 2] = [8, 16];

/// What one state of a pattern adds to the wide layer.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct PatternUnits(pub(super) [i16; PATTERN_UNITS]);

pub(crate) struct Network {
    pub(super) parameters: Parameters<i16>,
    /// By block, phase and input. The last row of each block has no weights: see [`Self::no_input`].
    pub(super) wide: Vec<Vec<Units>>,
    /// By phase and input, with that last row too.
    pub(super) direct: Vec<i16>,
    /// The same for what each row adds to the states of the patterns.
    pub(super) states: Vec<States>,
    /// By pattern and state.
    pub(super) patterns: Vec<[PatternUnits; 256]>,
    pub(super) heads: [Head; HEADS],
    /// The score that one unit of output is worth, chosen to put a man near 100.
    pub(crate) logit_value: u16,
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        (&self.parameters, self.logit_value) == (&other.parameters, other.logit_value)
    }
}

/// This lets `Arc` find clones equal without reading them.
impl Eq for Network {}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({} inputs)", self.shape().inputs)
    }
}

impl Network {
    pub(super) fn new(parameters: Parameters<i16>, board: &Patterns, logit_value: u16) -> Self {
        let shape = *parameters.shape();
        let (rows, blocks) = (parameters[shape.wide].as_chunks().0, shape.width / BLOCK);
        let block = |first| {
            let rows = rows[first..].iter().step_by(blocks).copied();
            rows.chain([[0; BLOCK]]).map(Units).collect()
        };
        let pattern = |rows: &[[i16; PATTERN_UNITS]]| {
            ROW_OF_STATE.map(|row| PatternUnits(row.map_or([0; _], |it| rows[usize::from(it)])))
        };
        let patterns = parameters[shape.pattern]
            .as_chunks()
            .0
            .chunks(WEIGHTED_STATES);
        Self {
            states: [board.by_input.repeat(shape.phases), vec![States::EMPTY]].concat(),
            patterns: patterns.map(pattern).collect(),
            wide: (0..blocks).map(block).collect(),
            direct: [&parameters[shape.direct], &[0]].concat(),
            heads: shape.heads.map(|head| Head::new(&parameters, &head)),
            parameters,
            logit_value: logit_value.max(1),
        }
    }

    /// Rounds a network for the board that has these patterns.
    pub(crate) fn quantise(
        parameters: &Parameters<f32>,
        board: &Patterns,
        logit_value: u16,
    ) -> Self {
        let round = |weight: f32, step: i16| {
            (weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * f32::from(ONE / step)).round() as i16
                * step
        };
        let mut rounded = parameters.map(|weight| round(weight, 1));
        for (layer, step) in parameters
            .shape()
            .large_layers()
            .into_iter()
            .zip(LARGE_LAYER_STEPS)
        {
            for (target, &weight) in rounded[layer].iter_mut().zip(&parameters[layer]) {
                *target = round(weight, step);
            }
        }
        Self::new(rounded, board, logit_value)
    }

    /// The same weights for another board, if they fit it.
    pub(crate) fn moved_to(&self, board: &Patterns) -> Option<Self> {
        let Shape {
            inputs, patterns, ..
        } = *self.shape();
        (inputs == board.by_input.len() && board.suits(patterns))
            .then(|| Self::new(self.parameters.clone(), board, self.logit_value))
    }

    pub(crate) fn parameters(&self) -> Parameters<f32> {
        self.parameters
            .map(|weight| f32::from(weight) / f32::from(ONE))
    }

    #[inline(always)]
    pub(crate) fn shape(&self) -> &Shape {
        self.parameters.shape()
    }

    /// A row whose weights are all zero. It fills the gap when more inputs go off than on.
    #[inline(always)]
    pub(crate) fn no_input(&self) -> usize {
        self.shape().rows()
    }
}
