//! A trained network, laid out for play.

use std::fmt;

use super::head::{Head, Units};
use super::parameters::{BLOCK, HEADS, ONE, Parameters, Shape, WEIGHT_LIMIT};

pub(crate) struct Network {
    pub(super) parameters: Parameters<i16>,
    /// By block, phase and input. The last row of each block has no weights: see [`Self::no_input`].
    pub(super) wide: Vec<Vec<Units>>,
    /// By phase and input, with that last row too.
    pub(super) direct: Vec<i16>,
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
    pub(super) fn new(parameters: Parameters<i16>, logit_value: u16) -> Self {
        let shape = *parameters.shape();
        let (rows, blocks) = (parameters[shape.wide].as_chunks().0, shape.width / BLOCK);
        let block = |first| {
            let rows = rows[first..].iter().step_by(blocks).copied();
            rows.chain([[0; BLOCK]]).map(Units).collect()
        };
        Self {
            wide: (0..blocks).map(block).collect(),
            direct: [&parameters[shape.direct], &[0]].concat(),
            heads: shape.heads.map(|head| Head::new(&parameters, &head)),
            parameters,
            logit_value: logit_value.max(1),
        }
    }

    pub(crate) fn quantise(parameters: &Parameters<f32>, logit_value: u16) -> Self {
        let round = |weight: f32| {
            (weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * f32::from(ONE)).round() as i16
        };
        Self::new(parameters.map(round), logit_value)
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
