//! Self-play at Hex, by the Gumbel root search of Danihelka and others (2022).
//!
//! A few moves are drawn by their priors, and the better half of them goes on to ever longer searches.
//! With a few dozen nodes that still improves on the priors, which plain PUCT does not.

use damka_engine::training::ConvParameters;
use damka_engine::{
    Control, DrawRules, Engine, GameState, HashError, Limits, MoveId, Score, Weights,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::sample::Sample;
use crate::data::share;
use crate::error::TrainError;
use crate::player::{GAMES_PER_CHUNK, SelfPlayer, settings_with};
use crate::pupil::Pupil;

/// The share of the games on the largest board. Each of the others is on a smaller one.
const ON_LARGEST: f64 = 0.5;
const SMALLEST_SIDE: usize = 4;

/// The number of random stones that a game starts with is drawn from these.
const RANDOM_STONES: [usize; 10] = [0, 1, 1, 1, 1, 2, 2, 2, 3, 5];

/// The rounds in which the candidates are halved.
const ROUNDS: u32 = 3;

/// The logit that stands for a proof. No estimate goes beyond it.
const PROOF: f32 = 7.0;

/// By how much a move's prior logit rises with each unit of its value's.
const TRUST: f32 = 4.0;

/// Most games are given up when the logit has been beyond this for some plies.
const HOPELESS: (f32, u32) = (4.0, 3);
const PLAYED_OUT: f64 = 0.15;

/// How a game went on from a position is the mean of the later values, each with this much of the
/// weight of the one before.
const FADING: f32 = 0.85;

pub(crate) struct Player {
    engine: Engine,
    weights: Weights,
    /// By side, from the smallest.
    starts: Vec<Box<dyn GameState>>,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Candidate {
    id: MoveId,
    prior: f32,
    /// The noise by which it was drawn.
    luck: f32,
    value: f32,
}

impl SelfPlayer for Player {
    fn play_chunk(
        &mut self,
        random: &mut ChaCha8Rng,
        advance: &dyn Fn(),
        records: &mut Vec<u8>,
    ) -> Result<usize, TrainError> {
        let mut positions = 0;
        for _ in 0..GAMES_PER_CHUNK {
            let samples = self.play(random);
            samples.iter().for_each(|it| it.write(records));
            positions += samples.len();
            advance();
        }
        Ok(positions)
    }
}

impl Player {
    /// Without weights every position looks level, and the solver's knowledge is all that there is to learn.
    pub(crate) fn new(
        side: usize,
        weights: Option<Weights>,
        nodes: u64,
    ) -> Result<Self, HashError> {
        let weights = weights.unwrap_or_else(|| Weights::quantise_hex(&ConvParameters::zero(0)));
        let mut engine = Engine::new();
        engine.set_hash(2 + (nodes / 100).min(62) as usize)?;
        engine.settings = settings_with(Some(weights.clone()));
        let start = |side| Pupil::Hex { side }.spec().start(DrawRules::None);
        Ok(Self {
            engine,
            weights,
            starts: (SMALLEST_SIDE..=side).map(start).collect(),
            nodes,
        })
    }

    fn play(&mut self, random: &mut impl Rng) -> Vec<Sample> {
        // The larger of two draws favours the boards that have more to teach.
        let mut draw = || random.random_range(0..self.starts.len());
        let smaller = draw().max(draw());
        let nth = if random.random_bool(ON_LARGEST) {
            self.starts.len() - 1
        } else {
            smaller
        };
        let mut state = self.starts[nth].fork();
        for _ in 0..*RANDOM_STONES.choose(random).expect("there are some") {
            state.play(
                *state
                    .legal_moves()
                    .choose(random)
                    .expect("five stones cannot connect"),
            );
        }
        self.engine.new_game();
        let (mut samples, mut hopeless_plies) = (Vec::new(), 0);
        let plays_out = random.random_bool(PLAYED_OUT);
        while state.outcome().is_none() && (plays_out || hopeless_plies < HOPELESS.1) {
            let (sample, best, logit) = self.think(&mut *state, SMALLEST_SIDE + nth, random);
            hopeless_plies = if logit.abs() > HOPELESS.0 {
                hopeless_plies + 1
            } else {
                0
            };
            samples.push(sample);
            state.play(best);
        }
        let mut later: Option<f32> = None;
        for sample in samples.iter_mut().rev() {
            let own = sample.shares()[0];
            let sequel = later.map_or(own, |later| own + FADING * (1.0 - later - own));
            sample.set_sequel(sequel);
            later = Some(sequel);
        }
        samples
    }

    /// Gives the position as a sample, the move to play, and the logit of its value.
    fn think(
        &mut self,
        state: &mut dyn GameState,
        side: usize,
        random: &mut impl Rng,
    ) -> (Sample, MoveId, f32) {
        let priors = self.weights.judge(state).expect("they are for Hex").priors;
        // The cells come row by row, as the priors and the moves do.
        let owners = state
            .cells()
            .into_iter()
            .map(|it| it.pieces.first().map(|it| it.0));
        let mut cells = Vec::from_iter(
            owners
                .zip(priors)
                .map(|(owner, prior)| owner.map_or(Ok(prior), Err)),
        );
        let mut candidates = Vec::from_iter(cells.iter().flatten().zip(state.legal_moves()).map(
            |(&prior, id)| Candidate {
                id,
                prior,
                luck: -(-random.random::<f32>().max(f32::MIN_POSITIVE).ln()).ln(),
                value: 0.0,
            },
        ));
        let merit = |it: &Candidate| it.prior + it.luck + TRUST * it.value;
        candidates.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        candidates.truncate(1 << ROUNDS);
        for round in 0..ROUNDS {
            let count = candidates.len().min(1 << (ROUNDS - round));
            let nodes = (self.nodes / u64::from(ROUNDS) / count as u64).max(1);
            for candidate in &mut candidates[..count] {
                candidate.value = self.value_after(state, candidate.id, nodes);
            }
            candidates[..count].sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        }
        let mean = |bonus: f32| {
            let most = candidates
                .iter()
                .map(|it| it.prior + bonus * it.value)
                .fold(f32::MIN, f32::max);
            let weight = |it: &Candidate| (it.prior + bonus * it.value - most).exp();
            let total: f32 = candidates.iter().map(weight).sum();
            let mean = candidates
                .iter()
                .map(|it| weight(it) * share(it.value))
                .sum::<f32>()
                / total;
            (mean / (1.0 - mean)).ln()
        };
        // A move that was not tried is taken to be as good as the tried ones promised to be.
        let (untried, logit) = (mean(0.0), mean(TRUST));
        for (prior, id) in cells.iter_mut().flatten().zip(state.legal_moves()) {
            *prior += TRUST
                * candidates
                    .iter()
                    .find(|it| it.id == id)
                    .map_or(untried, |it| it.value);
        }
        let has_priors = candidates.iter().any(|it| it.value > -PROOF);
        (
            Sample::new(side, state.turn().first(), &cells, logit, has_priors),
            candidates[0].id,
            logit,
        )
    }

    /// The logit of a move's value, after so many more nodes than the engine has given it before.
    fn value_after(&mut self, state: &mut dyn GameState, id: MoveId, nodes: u64) -> f32 {
        let mut limits = Limits::default();
        limits.nodes = Some(nodes);
        state.play(id);
        let report = self
            .engine
            .search(state, &limits, &Control::new(), &mut |_| {});
        state.undo();
        match report.lines.first().map(|it| it.score) {
            Some(Score::Eval(score)) => {
                (-score as f32 / self.weights.logit_value()).clamp(1.0 - PROOF, PROOF - 1.0)
            }
            Some(proof) if proof.value() > 0 => -PROOF,
            _ => PROOF,
        }
    }
}
