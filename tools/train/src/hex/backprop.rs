//! Runs the convolutional network in floating point, forwards and backwards.

use std::array::from_fn;
use std::hint::black_box;

use damka_engine::training::{
    CHANNELS, ConvHead, ConvLayer, ConvParameters, Judgement, Picture, Row, SHARED_BY_ALL,
    SHARED_BY_CHAIN, TOP_ACTIVATION, UNIT_ACTIVATION, with_widest_vectors,
};

use super::products::{Cell, add_scaled, convolve, correlate};
use super::sample::Sample;
use crate::data::share;

const TOP: f32 = TOP_ACTIVATION as f32 / UNIT_ACTIVATION as f32;

/// How much the value's loss and that of its spread count against the priors'.
const VALUE_WEIGHT: f32 = 2.0;
const SPREAD_WEIGHT: f32 = 0.5;

/// One thread's working memory.
pub(super) struct Backprop {
    /// The sum of the gradients since it was last cleared.
    pub(super) gradient: ConvParameters,
    /// By layer: what it reads. The last cell of each is off the board.
    inputs: Vec<Vec<Cell>>,
    /// By block: the activations before they were shared.
    unshared: Vec<Vec<Cell>>,
    /// What the blocks add to, or on the way back its slopes; and the same within a block.
    stream: Vec<Cell>,
    inner: Vec<Cell>,
    spare: Vec<Cell>,
    pools: [Row; 2],
    hidden: Row,
    pub(super) judgement: Judgement,
}

#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let mut eight = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        eight = from_fn(|lane| left[lane].mul_add(right[lane], eight[lane]));
    }
    eight.iter().sum()
}

/// Changes each channel of a row by those of another.
#[inline(always)]
fn combine(target: &mut Row, source: &Row, change: impl Fn(usize, f32, f32) -> f32) {
    let (mut result, source) = (*target, *source);
    for channel in 0..CHANNELS {
        result[channel] = change(channel, result[channel], source[channel]);
    }
    // This keeps the compiler from making vectors across the cells.
    *black_box(target) = result;
}

#[inline(always)]
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

#[inline(always)]
fn clip(sums: &[Cell], activations: &mut [Cell]) {
    for (Cell(activation), Cell(sums)) in activations.iter_mut().zip(sums) {
        combine(activation, sums, |_, _, sum| {
            if sum < TOP { greater(sum, 0.0) } else { TOP }
        });
    }
}

/// A slope passes back through a unit only if that is not clipped.
#[inline(always)]
fn gate(slopes: &mut [Cell], activations: &[Cell]) {
    for (Cell(slopes), Cell(activations)) in slopes.iter_mut().zip(activations) {
        combine(slopes, activations, |_, slope, it| {
            if (it > 0.0) & (it < TOP) { slope } else { 0.0 }
        });
    }
}

/// Brings the shared channels of a group together in its first cell by `merge`, and then gives the
/// result to all of them.
#[inline(always)]
fn pool(cells: &mut [Cell], links: &[[u16; 2]], merge: impl Fn(f32, f32) -> f32) {
    let (by_chain, by_all) = (
        |it| SHARED_BY_CHAIN.contains(&it),
        |it| SHARED_BY_ALL.contains(&it),
    );
    let links = links.iter().map(|link| link.map(usize::from));
    for [stone, first] in links.clone() {
        let Cell(source) = cells[stone];
        combine(&mut cells[first].0, &source, |it, own, other| {
            if by_chain(it) { merge(own, other) } else { own }
        });
    }
    for [stone, first] in links {
        let Cell(source) = cells[first];
        combine(&mut cells[stone].0, &source, |it, own, other| {
            if by_chain(it) { other } else { own }
        });
    }
    let mut all = [0.0; CHANNELS];
    for Cell(cell) in &*cells {
        combine(&mut all, cell, |_, all, own| merge(all, own));
    }
    for Cell(cell) in cells {
        combine(
            cell,
            &all,
            |it, own, all| if by_all(it) { all } else { own },
        );
    }
}

impl Backprop {
    pub(super) fn new(blocks: usize) -> Self {
        Self {
            gradient: ConvParameters::zero(blocks),
            inputs: vec![Vec::new(); 1 + 2 * blocks],
            unshared: vec![Vec::new(); blocks],
            stream: Vec::new(),
            inner: Vec::new(),
            spare: Vec::new(),
            pools: [[0.0; CHANNELS]; 2],
            hidden: [0.0; CHANNELS],
            judgement: Judgement::default(),
        }
    }

    /// Gives the loss on a sample whose value is `target`. With the `reversed` layers of the network,
    /// it adds the gradient to its own.
    pub(super) fn run(
        &mut self,
        net: &ConvParameters,
        reversed: Option<&[ConvLayer]>,
        picture: &Picture,
        (sample, target): (&Sample, f32),
    ) -> f32 {
        with_widest_vectors(
            #[inline(always)]
            |_| {
                self.forwards(net, picture);
                self.conclude(&net.head, picture.planes.len());
                let (loss, at_outputs) = self.compare(sample, target);
                if let Some(reversed) = reversed {
                    self.head_backwards(&net.head, at_outputs);
                    self.backwards(reversed, picture);
                }
                loss
            },
        )
    }

    #[inline(always)]
    fn forwards(&mut self, net: &ConvParameters, picture: &Picture) {
        let (cells, padded) = (picture.planes.len(), picture.taps.len());
        let working = [&mut self.stream, &mut self.inner, &mut self.spare];
        for list in self
            .inputs
            .iter_mut()
            .chain(&mut self.unshared)
            .chain(working)
        {
            list.resize(padded + 1, Cell::ZERO);
            list[cells..].fill(Cell::ZERO);
        }
        for (Cell(input), planes) in self.inputs[0].iter_mut().zip(&picture.planes) {
            *input = planes.map(|it| f32::from(it) / f32::from(UNIT_ACTIVATION));
        }
        self.stream.fill(Cell::ZERO);
        for (nth, layer) in net.layers.iter().enumerate() {
            if nth % 2 == 1 {
                clip(&self.stream[..cells], &mut self.inputs[nth]);
                self.inner[..cells].fill(Cell::ZERO);
            } else if nth > 0 {
                let unshared = &mut self.unshared[nth / 2 - 1];
                clip(&self.inner[..cells], unshared);
                self.inputs[nth][..cells].copy_from_slice(&unshared[..cells]);
                pool(&mut self.inputs[nth][..cells], &picture.links, greater);
            }
            let output = if nth % 2 == 1 {
                &mut self.inner
            } else {
                &mut self.stream
            };
            for Cell(sums) in &mut output[..cells] {
                combine(sums, &layer.bias, |_, sum, bias| sum + bias);
            }
            convolve(&layer.weights, &picture.taps, &self.inputs[nth], output);
        }
    }

    #[inline(always)]
    fn conclude(&mut self, head: &ConvHead, cells: usize) {
        let [mut mean, mut most] = [[0.0; CHANNELS]; 2];
        self.judgement.priors.clear();
        for Cell(last) in &mut self.stream[..cells] {
            combine(last, &[0.0; CHANNELS], |_, sum, zero| greater(sum, zero));
            add_scaled(&mut mean, last, 1.0 / cells as f32);
            combine(&mut most, last, |_, most, own| greater(most, own));
            self.judgement.priors.push(dot(last, &head.prior));
        }
        (self.pools, self.hidden) = ([mean, most], head.hidden_bias);
        for (row, &pooled) in head
            .hidden
            .as_flattened()
            .iter()
            .zip(self.pools.as_flattened())
        {
            add_scaled(&mut self.hidden, row, pooled);
        }
        self.hidden = from_fn(|unit| {
            if unit == 0 {
                1.0
            } else {
                self.hidden[unit].max(0.0)
            }
        });
        self.judgement.value = dot(&self.hidden, &head.out[0]);
        self.judgement.spread = share(dot(&self.hidden, &head.out[1]));
    }

    /// Gives the loss and its slopes at the two outputs, and leaves those at the priors in their place.
    /// Each part of the loss is a cross-entropy.
    #[inline(always)]
    fn compare(&mut self, sample: &Sample, target: f32) -> (f32, [f32; 2]) {
        let Judgement {
            value,
            spread,
            priors,
        } = &mut self.judgement;
        let entropy = |given: f32, wanted: f32| {
            -wanted * given.max(1e-9).ln() - (1.0 - wanted) * (1.0 - given).max(1e-9).ln()
        };
        let (given, error) = (share(*value), share(*value) - target);
        let mut loss = VALUE_WEIGHT * entropy(given, target);
        let moves = Vec::from_iter(
            sample
                .moves()
                .filter(|_| sample.has_priors)
                .map(|(cell, weight)| (cell, weight, priors[cell])),
        );
        let best = moves.iter().map(|it| it.2).fold(f32::MIN, f32::max);
        let (wanted, total) = moves.iter().fold((0.0, 0.0), |(wanted, total), it| {
            (wanted + it.1, total + (it.2 - best).exp())
        });
        priors.fill(0.0);
        for &(cell, weight, logit) in &moves {
            loss -= weight / wanted * (logit - best - f32::ln(total));
            priors[cell] = (logit - best).exp() / total - weight / wanted;
        }
        // The spread's loss is left out of the sum, since it changes with the value that it is about.
        (
            loss,
            [
                VALUE_WEIGHT * error,
                SPREAD_WEIGHT * (*spread - error.abs()),
            ],
        )
    }

    /// Replaces the stream by its slopes.
    #[inline(always)]
    fn head_backwards(&mut self, head: &ConvHead, at_outputs: [f32; 2]) {
        let (slopes, mut at_hidden) = (&mut *self.gradient.head, [0.0; CHANNELS]);
        for ((slopes, weights), at_output) in slopes.out.iter_mut().zip(&head.out).zip(at_outputs) {
            add_scaled(slopes, &self.hidden, at_output);
            add_scaled(&mut at_hidden, weights, at_output);
        }
        combine(&mut at_hidden, &self.hidden, |unit, slope, it| {
            if unit > 0 && it > 0.0 { slope } else { 0.0 }
        });
        add_scaled(&mut slopes.hidden_bias, &at_hidden, 1.0);
        for (slopes, &pooled) in slopes
            .hidden
            .as_flattened_mut()
            .iter_mut()
            .zip(self.pools.as_flattened())
        {
            add_scaled(slopes, &at_hidden, pooled);
        }
        let [at_mean, at_most] = head
            .hidden
            .each_ref()
            .map(|rows| rows.each_ref().map(|row| dot(row, &at_hidden)));
        let (cells, most) = (self.judgement.priors.len(), self.pools[1]);
        for (Cell(last), &at_prior) in self.stream.iter_mut().zip(&self.judgement.priors) {
            add_scaled(&mut slopes.prior, last, at_prior);
            let mut at_cell = at_most;
            combine(&mut at_cell, last, |it, slope, own| {
                if own == most[it] { slope } else { 0.0 }
            });
            add_scaled(&mut at_cell, &at_mean, 1.0 / cells as f32);
            add_scaled(&mut at_cell, &head.prior, at_prior);
            combine(
                last,
                &at_cell,
                |_, own, slope| if own > 0.0 { slope } else { 0.0 },
            );
        }
    }

    #[inline(always)]
    fn backwards(&mut self, reversed: &[ConvLayer], picture: &Picture) {
        let cells = picture.planes.len();
        for (nth, slopes) in self.gradient.layers.iter_mut().enumerate().rev() {
            let (at_output, input) = (
                if nth % 2 == 1 {
                    &self.inner
                } else {
                    &self.stream
                },
                &self.inputs[nth],
            );
            for Cell(at_output) in &at_output[..cells] {
                combine(&mut slopes.bias, at_output, |_, sum, slope| sum + slope);
            }
            correlate(
                &mut slopes.weights,
                &picture.taps,
                input,
                &at_output[..cells],
            );
            if nth == 0 {
                break;
            }
            self.spare.fill(Cell::ZERO);
            convolve(
                &reversed[nth].weights,
                &picture.taps,
                at_output,
                &mut self.spare,
            );
            if nth % 2 == 1 {
                gate(&mut self.spare[..cells], input);
                for (Cell(sums), Cell(slopes)) in self.stream.iter_mut().zip(&self.spare[..cells]) {
                    combine(sums, slopes, |_, sum, slope| sum + slope);
                }
                continue;
            }
            // A group's slopes go to the cell that gave it its activation.
            let unshared = &self.unshared[nth / 2 - 1];
            pool(&mut self.spare[..cells], &picture.links, |one, other| {
                one + other
            });
            for ((Cell(slopes), Cell(own)), Cell(shared)) in
                self.spare.iter_mut().zip(unshared).zip(&input[..cells])
            {
                combine(
                    slopes,
                    own,
                    |it, slope, own| if own == shared[it] { slope } else { 0.0 },
                );
            }
            gate(&mut self.spare[..cells], unshared);
            std::mem::swap(&mut self.inner, &mut self.spare);
        }
    }
}
