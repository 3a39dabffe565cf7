//! Runs a network in floating point, forwards and backwards.
//!
//! The wide layer is most of the work, and its weights are too many for the processor's nearest
//! cache. So it is cut into strips of units, and a group of examples goes through one strip at a time.

use std::array::from_fn;
use std::hint::black_box;

use damka_engine::training::{
    DIRECT_GAIN, HEADS, MIDDLE, PATTERN_UNITS, Parameters, Shape, TOP, with_widest_vectors,
};

use super::examples::{Example, Examples};
use super::loss;
use super::vectors::{
    STRIP, Strip, add, add_scaled, all_gated, clip, clipped, dot, gated, is_sloped, weigh,
};

/// The examples whose strips fit that cache together.
const GROUP: usize = 96;

/// Most slopes are so small that they hardly count. Those below this many times the mean are not all
/// passed back: see [`Backprop::sampled`].
const SAMPLED_BELOW: f32 = 1.5;

/// The patterns feed just the first strip.
const _: () = assert!(PATTERN_UNITS == STRIP);

/// One thread's working memory.
pub(crate) struct Backprop {
    /// The sum of the gradients since it was last cleared.
    pub(crate) gradient: Parameters<f32>,
    /// The wide weights, by strip and row.
    strips: Vec<Strip>,
    heads: [Head; HEADS],
    /// By strip and example: the activations on the way forwards, and their slopes on the way back.
    wide: Vec<[Strip; GROUP]>,
    pairs: Vec<Strip>,
    /// By row: the examples of the group that have it and are passed back. The last list has them all.
    users: Vec<Vec<u8>>,
    /// The mean size of the slopes at the output in the last batch, and the sum of those passed over.
    mean_slope: f32,
    owed: f32,
}

/// A head's largest layers, in the orders in which they are needed.
#[derive(Default)]
struct Head {
    /// By strip of pairs and middle unit: the weights, and their gradient.
    middle: Vec<[Strip; MIDDLE]>,
    middle_slopes: Vec<[Strip; MIDDLE]>,
    /// The same weights by pair and middle unit, and the top ones by top unit and middle unit.
    middle_by_pair: Vec<Strip>,
    top_by_unit: Vec<Strip>,
}

/// The small layers' activations.
struct Tail {
    middle: [f32; MIDDLE],
    top: [f32; TOP],
    outputs: [f32; 2],
}

impl Backprop {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            gradient: Parameters::zero(shape),
            strips: Vec::new(),
            heads: Default::default(),
            wide: vec![[Strip::ZERO; GROUP]; shape.width / STRIP],
            pairs: vec![Strip::ZERO; shape.width / STRIP / 2],
            users: vec![Vec::new(); shape.rows() + 1],
            mean_slope: 0.0,
            owed: 0.0,
        }
    }

    /// Gives each example's outputs, and the sum of their squared errors.
    pub(crate) fn judge(
        &mut self,
        net: &Parameters<f32>,
        examples: &Examples,
    ) -> (Vec<[f32; 2]>, f64) {
        let mut outputs = Vec::new();
        let error = self.run(net, examples, Some(&mut outputs));
        (outputs, error)
    }

    /// Adds the examples' gradient to its own, and gives the sum of their squared errors.
    pub(crate) fn learn(&mut self, net: &Parameters<f32>, examples: &Examples) -> f64 {
        self.run(net, examples, None)
    }

    fn run(
        &mut self,
        net: &Parameters<f32>,
        examples: &Examples,
        mut outputs: Option<&mut Vec<[f32; 2]>>,
    ) -> f64 {
        with_widest_vectors(
            #[inline(always)]
            |_| {
                self.lay_out(net);
                let (mut total, mut slopes) = (0.0, 0.0);
                for group in examples.list.chunks(GROUP) {
                    self.wide_forwards(net, group, examples);
                    for (nth, example) in group.iter().enumerate() {
                        let inputs = examples.inputs(example);
                        let tail = self.tail_forwards(net, nth, example.head, inputs);
                        let (error, at_outputs) = loss::judge(tail.outputs, example.target);
                        total += f64::from(error);
                        if let Some(outputs) = &mut outputs {
                            outputs.push(tail.outputs);
                            continue;
                        }
                        let size = at_outputs[0].abs() + at_outputs[1].abs();
                        slopes += size;
                        let Some(factor) = self.sampled(size) else {
                            continue;
                        };
                        let at_outputs = at_outputs.map(|it| it * factor);
                        self.users[net.shape().rows()].push(nth as u8);
                        self.tail_backwards(net, nth, example.head, &tail, at_outputs);
                        let (rows, Strip(at_wide)) = (
                            self.gradient[net.shape().pattern].as_chunks_mut().0,
                            self.wide[0][nth],
                        );
                        for &row in examples.pattern_rows(example) {
                            add(&mut rows[usize::from(row)], &at_wide);
                        }
                        let direct = &mut self.gradient[net.shape().direct];
                        let first = net.shape().first_row(example.head);
                        for row in inputs.iter().map(|&it| first + usize::from(it)) {
                            direct[row] += DIRECT_GAIN * at_outputs[0];
                            self.users[row].push(nth as u8);
                        }
                    }
                    if outputs.is_none() {
                        self.wide_backwards(net.shape());
                    }
                }
                if outputs.is_none() {
                    self.collect_slopes(net.shape());
                    self.mean_slope = slopes / examples.list.len() as f32;
                }
                total
            },
        )
    }

    /// Passes a small slope back only now and then, in proportion to its size, and gives the
    /// factor that makes up for that. The gradient stays the same on average, at half the work.
    #[inline(always)]
    fn sampled(&mut self, size: f32) -> Option<f32> {
        let least = SAMPLED_BELOW * self.mean_slope;
        if size >= least {
            return Some(1.0);
        }
        self.owed += size;
        let is_due = self.owed >= least && size > 0.0;
        self.owed -= f32::from(is_due) * least;
        is_due.then_some(least / size)
    }

    #[inline(always)]
    fn lay_out(&mut self, net: &Parameters<f32>) {
        let (rows, strips) = (net[net.shape().wide].as_chunks().0, self.wide.len());
        self.strips.clear();
        for strip in 0..strips {
            self.strips
                .extend(rows[strip..].iter().step_by(strips).copied().map(Strip));
        }
        for (head, shape) in self.heads.iter_mut().zip(&net.shape().heads) {
            let rows = net[shape.middle].as_chunks().0;
            let of_strip = |strip| from_fn(|unit| Strip(rows[unit * strips / 2 + strip]));
            head.middle = (0..strips / 2).map(of_strip).collect();
            head.middle_slopes = vec![[Strip::ZERO; MIDDLE]; strips / 2];
            (head.middle_by_pair, head.top_by_unit) =
                (transposed(&net[shape.middle]), transposed(&net[shape.top]));
        }
    }

    #[inline(always)]
    fn collect_slopes(&mut self, shape: &Shape) {
        for (head, shape) in self.heads.iter().zip(&shape.heads) {
            let strips = head.middle_slopes.len();
            for (place, row) in self.gradient[shape.middle]
                .as_chunks_mut()
                .0
                .iter_mut()
                .enumerate()
            {
                add(row, &head.middle_slopes[place % strips][place / strips].0);
            }
        }
    }

    #[inline(always)]
    fn wide_forwards(&mut self, net: &Parameters<f32>, group: &[Example], examples: &Examples) {
        let biases = net[net.shape().wide_bias].as_chunks::<STRIP>().0;
        let patterns = net[net.shape().pattern].as_chunks().0;
        let strips = self
            .wide
            .iter_mut()
            .zip(self.strips.chunks(net.shape().rows()));
        for (strip, (activations, rows)) in strips.enumerate() {
            for (Strip(activation), example) in activations.iter_mut().zip(group) {
                let (mut sums, rows) =
                    (biases[strip], &rows[net.shape().first_row(example.head)..]);
                for &input in examples.inputs(example) {
                    add(&mut sums, &rows[usize::from(input)].0);
                }
                if strip == 0 {
                    for &row in examples.pattern_rows(example) {
                        add(&mut sums, &patterns[usize::from(row)]);
                    }
                }
                for unit in 0..STRIP {
                    activation[unit] = clip(sums[unit]);
                }
            }
        }
    }

    #[inline(always)]
    fn tail_forwards(
        &mut self,
        net: &Parameters<f32>,
        nth: usize,
        head: usize,
        inputs: &[u16],
    ) -> Tail {
        for (strip, Strip(pairs)) in self.pairs.iter_mut().enumerate() {
            let [first, second] = factors(strip);
            let (Strip(first), Strip(second)) = (&self.wide[first][nth], &self.wide[second][nth]);
            for unit in 0..STRIP {
                pairs[unit] = first[unit] * second[unit];
            }
        }
        let (shape, rows) = (&net.shape().heads[head], &self.heads[head].middle_by_pair);
        let mut middle: [f32; MIDDLE] = *net.array(shape.middle_bias);
        for (Strip(pairs), rows) in self.pairs.iter().zip(rows.as_chunks::<{ STRIP / 4 }>().0) {
            add(&mut middle, &weigh(pairs.as_chunks().0.iter().zip(rows)));
        }
        let middle = clipped(middle);
        let mut top: [f32; TOP] = *net.array(shape.top_bias);
        for (row, &unit) in net[shape.top].as_chunks().0.iter().zip(&middle) {
            add_scaled(&mut top, row, unit);
        }
        let top = clipped(top);
        let direct = &net[net.shape().direct][net.shape().first_row(head)..];
        let direct: f32 = inputs.iter().map(|&it| direct[usize::from(it)]).sum();
        let outputs = [
            dot(&top, net.array(shape.out)) + net[shape.out_bias][0] + DIRECT_GAIN * direct,
            dot(&top, net.array(shape.spread)) + net[shape.spread_bias][0],
        ];
        Tail {
            middle,
            top,
            outputs,
        }
    }

    #[inline(always)]
    fn tail_backwards(
        &mut self,
        net: &Parameters<f32>,
        nth: usize,
        head: usize,
        tail: &Tail,
        at_outputs: [f32; 2],
    ) {
        let (shape, head, gradient) = (
            &net.shape().heads[head],
            &mut self.heads[head],
            &mut self.gradient,
        );
        let mut at_top = [0.0; TOP];
        let outputs = [
            (shape.out, shape.out_bias),
            (shape.spread, shape.spread_bias),
        ];
        for ((weights, bias), slope) in outputs.into_iter().zip(at_outputs) {
            gradient[bias][0] += slope;
            add_scaled(
                &mut gradient[weights].as_chunks_mut().0[0],
                &tail.top,
                slope,
            );
            add_scaled(&mut at_top, net.array(weights), slope);
        }
        let at_top = all_gated(at_top, &tail.top);
        add(&mut gradient[shape.top_bias].as_chunks_mut().0[0], &at_top);
        for (slopes, &unit) in gradient[shape.top]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&tail.middle)
        {
            // The compiler can see that a copy overlaps nothing. With the unit in sight, it would
            // make vectors across the rows, by slow gathers.
            let mut sums = *slopes;
            add_scaled(&mut sums, &at_top, black_box(unit));
            *slopes = sums;
        }
        let at_middle = weigh(at_top.as_chunks().0.iter().zip(&head.top_by_unit));
        let at_middle = all_gated(at_middle, &tail.middle);
        add(
            &mut gradient[shape.middle_bias].as_chunks_mut().0[0],
            &at_middle,
        );

        // The middle units that are not clipped are listed without a branch.
        let (mut sloped, mut count) = ([0; MIDDLE], 0);
        for unit in 0..MIDDLE {
            sloped[count % MIDDLE] = unit;
            count += usize::from(is_sloped(tail.middle[unit]));
        }
        let layers = head.middle.iter().zip(&mut head.middle_slopes);
        for (strip, (&Strip(pairs), (weights, slopes))) in self.pairs.iter().zip(layers).enumerate()
        {
            for &unit in &sloped[..count] {
                add_scaled(&mut slopes[unit].0, &pairs, at_middle[unit]);
            }
            let mut at_pairs = [0.0; STRIP];
            for &unit in &sloped[..count] {
                add_scaled(&mut at_pairs, &weights[unit].0, at_middle[unit]);
            }
            let [first, second] = self
                .wide
                .get_disjoint_mut(factors(strip))
                .expect("they differ");
            pass_back(&at_pairs, &mut first[nth].0, &mut second[nth].0);
        }
    }

    /// Sums each input's slopes over the group first, so that its row is written only once.
    #[inline(always)]
    fn wide_backwards(&mut self, shape: &Shape) {
        for (strip, slopes) in self.wide.iter().enumerate() {
            for (input, users) in self.users.iter().enumerate().filter(|it| !it.1.is_empty()) {
                let row = match input < shape.rows() {
                    true => {
                        &mut self.gradient[shape.wide].as_chunks_mut().0
                            [input * self.wide.len() + strip]
                    }
                    false => &mut self.gradient[shape.wide_bias].as_chunks_mut().0[strip],
                };
                let mut sums = *row;
                for &user in users {
                    add(&mut sums, &slopes[usize::from(user)].0);
                }
                *row = sums;
            }
        }
        self.users.iter_mut().for_each(Vec::clear);
    }
}

/// Turns a layer that has a row for each middle unit into one that has a column for each.
fn transposed(layer: &[f32]) -> Vec<Strip> {
    let columns = layer.len() / MIDDLE;
    let strip = |first| {
        Strip(from_fn(|at| {
            layer[at % MIDDLE * columns + first + at / MIDDLE]
        }))
    };
    (0..columns).step_by(STRIP / MIDDLE).map(strip).collect()
}

/// Replaces two factors' activations by their slopes.
#[inline(always)]
fn pass_back(at_pairs: &[f32; STRIP], first: &mut [f32; STRIP], second: &mut [f32; STRIP]) {
    for unit in 0..STRIP {
        let (one, other) = (first[unit], second[unit]);
        (first[unit], second[unit]) = (
            gated(at_pairs[unit] * other, one),
            gated(at_pairs[unit] * one, other),
        );
    }
}

/// The two strips of the wide layer whose product is a strip of pairs. A block has four.
#[inline(always)]
fn factors(strip: usize) -> [usize; 2] {
    let first = strip / 2 * 4 + strip % 2;
    [first, first + 2]
}

#[cfg(test)]
mod tests {
    use damka_engine::Weights;
    use damka_engine::draughts::Variant;
    use rand::seq::index::sample;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::draughts::examples::Target;
    use crate::draughts::learner::Learner;

    /// A network of two blocks and two phases, and more examples than one group holds.
    fn case() -> (&'static Variant, Parameters<f32>, Examples) {
        let (variant, mut random) = (
            Variant::named("russian").unwrap(),
            ChaCha8Rng::seed_from_u64(5),
        );
        let mut net = Learner::random(Shape::new(128, 512, 2, 18).unwrap(), &mut random).net;
        net.values_mut()
            .iter_mut()
            .for_each(|it| *it += random.random_range(-0.02..0.02));
        let mut examples = Examples::new(variant, true);
        for nth in 0..GROUP + 30 {
            let inputs = sample(&mut random, 32, 1 + nth % 24)
                .into_iter()
                .map(|it| (4 * it + random.random_range(0..4)) as u16);
            examples.push(
                |list| list.extend(inputs),
                Target {
                    share: 0.1,
                    logit: 0.0,
                },
            );
        }
        (variant, net, examples)
    }

    #[test]
    fn the_gradient_equals_the_slope_of_the_error() {
        let (_, mut net, examples) = case();
        let shape = *net.shape();
        let mut backprop = Backprop::new(shape);
        backprop.learn(&net, &examples);
        let heads = (shape.heads.iter()).flat_map(|it| {
            [
                it.middle,
                it.middle_bias,
                it.top,
                it.top_bias,
                it.out,
                it.out_bias,
            ]
        });
        for span in heads.chain([shape.wide, shape.wide_bias, shape.direct, shape.pattern]) {
            let slopes = backprop.gradient[span].iter().copied().enumerate();
            let (steepest, slope) = slopes
                .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
                .unwrap();
            let mut error_after = |step: f32| {
                net[span][steepest] += step;
                backprop.judge(&net, &examples).1 as f32
            };
            let measured = (error_after(0.0005) - error_after(-0.001)) / 0.001;
            error_after(0.0005);
            assert!(
                slope != 0.0 && (measured / slope - 1.0).abs() < 0.05,
                "{span:?}: {measured} {slope}"
            );
        }
    }

    #[test]
    fn sampling_keeps_the_sum_of_the_slopes() {
        let mut backprop = Backprop::new(Shape::new(1, 256, 1, 0).unwrap());
        backprop.mean_slope = 2.0;
        let slopes = [0.5, 0.25, 7.0, 1.0, 0.25].into_iter().cycle().take(300);
        let passed = Vec::from_iter(slopes.filter_map(|it| Some(it * backprop.sampled(it)?)));
        assert_eq!((passed.len(), passed.iter().sum()), (100, 60.0 * 9.0_f32));
    }

    #[test]
    fn the_engine_gives_the_same_values_in_whole_numbers() {
        let (variant, net, examples) = case();
        let weights =
            Weights::from_bytes(&Weights::quantise(variant, &net, 100).to_bytes()).unwrap();
        let (logits, _) =
            Backprop::new(*net.shape()).judge(&weights.parameters().unwrap(), &examples);
        for (example, [logit, _]) in examples.list.iter().zip(logits) {
            let value = weights.evaluate(examples.inputs(example)).unwrap();
            assert!(
                (value as f32 - 100.0 * logit).abs() < 2.0,
                "{value} {logit}"
            );
        }
    }
}
