//! Runs a convolutional network. The loops are shaped for the compiler to vectorise.
//!
//! Sums wrap: a trained network stays in range, and a contrived file then plays badly but safely.

use std::array::from_fn;

use super::parameters::{CHANNELS, ConvHead, Row, SHARED_BY_ALL, SHARED_BY_CHAIN};
use super::picture::{BATCH_OF_CELLS, Picture, Planes, TOP_ACTIVATION, UNIT_ACTIVATION};
use super::quantised::{ConvNetwork, FINE_BITS, Layer, SCALE_BITS};
use crate::base::cpu::{Baseline, Cpu, Modern, Widest};
use crate::network::simd;

type Sums = [i32; CHANNELS];

/// What a convolutional network makes of a position.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// The logit of the mover's chance to win.
    pub value: f32,
    /// How far that chance is likely to be from what a search would find, from 0 to 1.
    pub spread: f32,
    /// By cell: the logit of the chance that it is the best move.
    pub priors: Vec<f32>,
}

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct ConvMemory {
    /// What the blocks add to.
    stream: Vec<Sums>,
    /// The activations before a block, and within it.
    outer: Vec<Planes>,
    inner: Vec<Planes>,
    judgement: Judgement,
}

impl ConvNetwork {
    pub(crate) fn judge<'a>(&self, picture: &Picture, memory: &'a mut ConvMemory) -> &'a Judgement {
        match (Widest::detect(), Modern::detect()) {
            (Some(cpu), _) => self.judge_on(cpu, picture, memory),
            (_, Some(cpu)) => self.judge_on(cpu, picture, memory),
            _ => self.judge_on(Baseline, picture, memory),
        }
        &memory.judgement
    }

    fn judge_on(&self, cpu: impl Cpu, picture: &Picture, memory: &mut ConvMemory) {
        let (cells, padded) = (picture.planes.len(), picture.taps.len());
        let ConvMemory {
            stream,
            outer,
            inner,
            judgement,
        } = memory;
        stream.clear();
        stream.resize(padded, [0; CHANNELS]);
        // The last place is off the board, and stays zero.
        for activations in [&mut *outer, &mut *inner] {
            activations.clear();
            activations.resize(padded + 1, [0; CHANNELS]);
        }
        inner[..cells].copy_from_slice(&picture.planes);
        cpu.run(
            #[inline(always)]
            || {
                for (nth, layer) in self.layers.iter().enumerate() {
                    if nth % 2 == 1 {
                        layer.apply(
                            cpu,
                            picture,
                            outer,
                            #[inline(always)]
                            |cell, sums| inner[cell] = activated(sums),
                        );
                        share(&mut inner[..cells], &picture.links);
                        continue;
                    }
                    layer.apply(
                        cpu,
                        picture,
                        inner,
                        #[inline(always)]
                        |cell, sums| {
                            let sums = from_fn(|channel| {
                                stream[cell][channel].wrapping_add(sums[channel])
                            });
                            (stream[cell], outer[cell]) = (sums, activated(sums));
                        },
                    );
                }
                conclude(&self.parameters.head, &stream[..cells], judgement);
            },
        );
    }
}

impl Layer {
    #[inline(always)]
    fn apply(
        &self,
        cpu: impl Cpu,
        picture: &Picture,
        input: &[Planes],
        mut store: impl FnMut(usize, Sums),
    ) {
        for (batch, taps) in picture.taps.as_chunks().0.iter().enumerate() {
            let sums = simd::convolve(cpu, &self.kernel, input, taps);
            for (nth, sums) in sums.iter().enumerate() {
                let mut scaled = self.bias;
                for channel in 0..CHANNELS {
                    scaled[channel] +=
                        sums[channel].wrapping_mul(self.scales[channel]) >> SCALE_BITS;
                }
                store(batch * BATCH_OF_CELLS + nth, scaled);
            }
        }
    }
}

#[inline(always)]
fn activated(sums: Sums) -> Planes {
    let mut planes = [0; CHANNELS];
    for channel in 0..CHANNELS {
        let rounded = sums[channel].wrapping_add(1 << (FINE_BITS - 1)) >> FINE_BITS;
        planes[channel] = rounded.clamp(0, TOP_ACTIVATION.into()) as u8;
    }
    planes
}

/// Raises some channels of `target` to those of `source`.
#[inline(always)]
fn raise(target: &mut Planes, source: Planes, mask: Planes) {
    let mut raised = *target;
    for channel in 0..CHANNELS {
        raised[channel] = raised[channel].max(source[channel] & mask[channel]);
    }
    *target = raised;
}

#[inline(always)]
fn share(cells: &mut [Planes], links: &[[u16; 2]]) {
    let [chain, all] = [SHARED_BY_CHAIN, SHARED_BY_ALL]
        .map(|range| from_fn(|it| u8::MAX * u8::from(range.contains(&it))));
    let links = links.iter().map(|link| link.map(usize::from));
    for [from, to] in links
        .clone()
        .chain(links.map(|[stone, first]| [first, stone]))
    {
        let source = cells[from];
        raise(&mut cells[to], source, chain);
    }
    let mut most = [0; CHANNELS];
    cells.iter().for_each(|&cell| raise(&mut most, cell, all));
    cells.iter_mut().for_each(|cell| raise(cell, most, all));
}

#[inline(always)]
fn conclude(head: &ConvHead, stream: &[Sums], judgement: &mut Judgement) {
    let unit = 1.0 / f32::from(u16::from(UNIT_ACTIVATION) << FINE_BITS);
    let (mut total, mut most) = ([0_i32; CHANNELS], [0; CHANNELS]);
    judgement.priors.clear();
    for sums in stream {
        let mut last = [0.0; CHANNELS];
        for channel in 0..CHANNELS {
            let active = sums[channel].max(0);
            (total[channel], most[channel]) = (
                total[channel].wrapping_add(active),
                most[channel].max(active),
            );
            last[channel] = active as f32;
        }
        judgement.priors.push(unit * dot(&last, &head.prior));
    }
    let pools = [
        total.map(|it| it as f32 / stream.len() as f32),
        most.map(|it| it as f32),
    ];
    let mut hidden = head.hidden_bias;
    for (row, pooled) in head.hidden.as_flattened().iter().zip(pools.as_flattened()) {
        for (sum, weight) in hidden.iter_mut().zip(row) {
            *sum += unit * pooled * weight;
        }
    }
    let hidden = from_fn(|unit| {
        if unit == 0 {
            1.0
        } else {
            hidden[unit].max(0.0)
        }
    });
    judgement.value = dot(&hidden, &head.out[0]);
    judgement.spread = 1.0 / (1.0 + (-dot(&hidden, &head.out[1])).exp());
}

/// Adds in halves, which is an order that vectors can follow.
#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let sixteen: [f32; 16] =
        from_fn(|nth| left[nth] * right[nth] + left[16 + nth] * right[16 + nth]);
    let eight: [f32; 8] = from_fn(|nth| sixteen[nth] + sixteen[8 + nth]);
    let four: [f32; 4] = from_fn(|nth| eight[nth] + eight[4 + nth]);
    (four[0] + four[2]) + (four[1] + four[3])
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::network::conv::ConvParameters;

    #[test]
    fn every_instruction_set_gives_the_same_judgement() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut parameters = ConvParameters::zero(2);
        parameters
            .values_mut()
            .for_each(|it| *it = random.random_range(-0.2..0.2));
        let network = ConvNetwork::quantise(&parameters);
        let picture = Picture {
            planes: (0..21)
                .map(|_| from_fn(|_| random.random_range(0..=TOP_ACTIVATION)))
                .collect(),
            taps: (0..24)
                .map(|_| from_fn(|_| random.random_range(0..=24)))
                .collect(),
            links: vec![[4, 3], [9, 3], [20, 11]],
        };
        let [mut best, mut avx2, mut baseline] = from_fn(|_| ConvMemory::default());
        network.judge(&picture, &mut best);
        network.judge_on(Baseline, &picture, &mut baseline);
        match Modern::detect() {
            Some(cpu) => network.judge_on(cpu, &picture, &mut avx2),
            None => network.judge_on(Baseline, &picture, &mut avx2),
        }
        assert!(
            baseline
                .stream
                .iter()
                .any(|it| it[0] != baseline.stream[0][0])
        );
        for other in [best, avx2] {
            assert_eq!(
                (other.stream, other.judgement.value),
                (baseline.stream.clone(), baseline.judgement.value)
            );
        }
    }
}
