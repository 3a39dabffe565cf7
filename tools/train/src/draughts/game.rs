//! One game of self-play.

use std::cmp::Ordering;

use damka_engine::draughts::Variant;
use damka_engine::training::PieceKind;
use damka_engine::{
    Control, DrawRules, Engine, GameState, HashError, Limits, MoveId, Probe, Score, Seat, Tables,
    Weights,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::referee::Referee;
use super::sample::Sample;
use crate::error::TrainError;
use crate::player::{GAMES_PER_CHUNK, SelfPlayer, settings_with};

/// The share of games whose dull parts are played out, besides those whose ending is played twice.
/// Without them, nothing would show that a lead cannot be turned into a win.
const PLAYED_OUT: f64 = 0.05;

/// A random move that takes the logit beyond this teaches little, so most games take it back.
const LOPSIDED: f32 = 1.5;
const LOPSIDED_KEPT: f64 = 0.12;

/// The nodes of a move vary by this share either way, or a third of the games would be repeats.
const JITTER: f64 = 0.6;

/// The first plies are random and not searched, since their few positions would swamp the data.
const UNSEARCHED_PLIES: usize = 2;

/// The share of random moves in the rest of an opening, after those that are all random.
const RANDOM_LATER: f64 = 0.25;

/// An ending is played again from a position that has at most this share of the men at the start.
const ENDING: f64 = 0.5;

/// The logit of a win that the tables promise. A larger one would leave no room for progress.
const TABLE_WIN: f32 = 4.0;

/// The share of games that go on once the tables have given their result.
const PLAYED_ON: f64 = 0.3;

pub(crate) struct Player {
    variant: &'static Variant,
    /// The share of games whose ending is played a second time.
    endings: f32,
    engine: Engine,
    start: Box<dyn GameState>,
    nodes: u64,
    logit_value: f32,
    tables: Option<Tables>,
    /// It has the tables, and plays until they are reached. Inside them it would make every win look
    /// alike, and only search can teach the way to win.
    informed: Option<Engine>,
}

fn inputs_of(state: &dyn GameState) -> Option<Vec<u16>> {
    state.draughts()?.network_inputs()
}

/// Gives the last samples their result, and forgets the seats that were to move in them.
fn settle(samples: &mut [Sample], seats: &mut Vec<Seat>, winner: Option<Seat>) {
    for (sample, seat) in samples.iter_mut().rev().zip(seats.drain(..).rev()) {
        sample.result = Some(winner.map_or(1, |winner| 2 * u8::from(winner == seat)));
    }
}

impl SelfPlayer for Player {
    fn play_chunk(
        &mut self,
        random: &mut ChaCha8Rng,
        advance: &dyn Fn(),
        records: &mut Vec<u8>,
    ) -> Result<usize, TrainError> {
        // What the engines keep from game to game makes two games from one opening differ.
        self.engine.new_game();
        self.informed.iter_mut().for_each(Engine::new_game);
        let mut samples = Vec::new();
        for _ in 0..GAMES_PER_CHUNK {
            self.play(random, &mut samples);
            advance();
        }
        // The results of this chunk would depend on which files could be read.
        if let Some(fault) = self.tables.as_ref().and_then(|it| it.take_faults().pop()) {
            return Err(TrainError::TableFault(fault));
        }
        samples
            .iter()
            .for_each(|it| it.write(self.variant, records));
        Ok(samples.len())
    }
}

impl Player {
    pub(crate) fn new(
        variant: &'static Variant,
        weights: Option<Weights>,
        (nodes, endings): (u64, f32),
        tables: Option<Tables>,
    ) -> Result<Self, HashError> {
        let logit_value = weights
            .as_ref()
            .map_or(Weights::USUAL_LOGIT_VALUE, Weights::logit_value);
        let engine = |tables| {
            let mut engine = Engine::new();
            engine.set_hash(1 + (nodes / 20_000).min(63) as usize)?;
            engine.settings = settings_with(weights.clone());
            engine.settings.tables = tables;
            Ok(engine)
        };
        let start = variant.spec().start(DrawRules::Federation);
        Ok(Self {
            variant,
            endings,
            engine: engine(None)?,
            informed: tables
                .is_some()
                .then(|| engine(tables.clone()))
                .transpose()?,
            start,
            nodes,
            logit_value,
            tables,
        })
    }

    /// Plays a game from a random opening, and appends its quiet positions. Its ending may then be
    /// played again after a random move, since few games get far into one.
    fn play(&mut self, random: &mut impl Rng, samples: &mut Vec<Sample>) {
        let replays_ending = random.random::<f32>() < self.endings;
        let referee = Referee::new(replays_ending || random.random_bool(PLAYED_OUT));
        let mut state = self.opening(random, samples);
        self.play_out(&mut *state, referee, random, samples);
        if replays_ending && self.branch(&mut *state, random).is_some() {
            self.play_out(&mut *state, Referee::new(true), random, samples);
        }
    }

    /// Takes a finished game back to a random place in its ending, and makes a random move there.
    fn branch(&self, state: &mut dyn GameState, random: &mut impl Rng) -> Option<()> {
        let pieces = |state: &dyn GameState| {
            (state.draughts()).map_or(0, |it| it.setup().squares.iter().flatten().count())
        };
        // What the tables know needs no second game.
        while self.probe(state).is_some() && state.undo() {}
        let (most, mut earlier) = (
            (pieces(&*self.start) as f64 * ENDING) as usize,
            state.fork(),
        );
        let plies = (0..)
            .take_while(|_| earlier.undo() && pieces(&*earlier) <= most)
            .count();
        for _ in 0..=random.random_range(0..=plies.checked_sub(1)?) {
            state.undo();
        }
        state.play(*state.legal_moves().choose(random)?);
        Some(())
    }

    /// Plays on until the game is over, or the referee breaks it off.
    fn play_out(
        &mut self,
        state: &mut dyn GameState,
        mut referee: Referee,
        random: &mut impl Rng,
        samples: &mut Vec<Sample>,
    ) {
        let mut seats = Vec::new();
        let ends_in_tables = self.tables.is_some() && !random.random_bool(PLAYED_ON);
        let winner = loop {
            if let Some(outcome) = state.outcome() {
                break outcome.payoffs.iter().position(|&payoff| payoff > 0.5);
            }
            let probe = self.probe(state);
            let (best, logit) = self.think(&*state, probe.is_some(), random);
            let seat = state.turn().first();
            let inputs = inputs_of(&*state);
            if let Some(inputs) = &inputs {
                samples.push(Sample::new(inputs, logit));
                seats.push(seat);
                if let Some(probe) = probe {
                    settle(samples, &mut seats, probe.winner);
                    if ends_in_tables {
                        return;
                    }
                }
            }
            let idle_plies = state.draughts().map_or(0, |it| it.reversible_plies());
            let has_kings = inputs.iter().flatten().any(|&it| PieceKind::of(it).is_king);
            match referee.verdict(logit, idle_plies, has_kings, random) {
                Some(Ordering::Greater) => break Some(seat),
                Some(Ordering::Less) => break Some(1 - seat),
                Some(Ordering::Equal) => break None,
                None => state.play(best),
            }
        };
        settle(samples, &mut seats, winner);
    }

    /// Random moves mixed with searched ones, so that games start varied but seldom decided.
    ///
    /// Its positions get no result, since the game says little about what came before a random move.
    fn opening(&mut self, random: &mut impl Rng, samples: &mut Vec<Sample>) -> Box<dyn GameState> {
        let mut state = self.start.fork();
        let keeps_blunders = random.random_bool(LOPSIDED_KEPT);
        let random_plies = random.random_range(UNSEARCHED_PLIES..=8);
        let mut passed_over = None;
        for ply in 0..random_plies + random.random_range(0..=24) {
            let moves = state.legal_moves();
            let (Some(&any), None) = (moves.choose(random), state.outcome()) else {
                break;
            };
            if ply < UNSEARCHED_PLIES {
                state.play(any);
                continue;
            }
            let (best, logit) = self.think(&*state, self.probe(&*state).is_some(), random);
            samples.extend(inputs_of(&*state).map(|it| Sample::new(&it, logit)));
            match passed_over.take() {
                Some(better) if logit.abs() > LOPSIDED && !keeps_blunders => {
                    state.undo();
                    state.play(better);
                }
                _ if ply < random_plies || random.random_bool(RANDOM_LATER) => {
                    passed_over = Some(best);
                    state.play(any);
                }
                _ => state.play(best),
            }
        }
        state
    }

    fn probe(&self, state: &dyn GameState) -> Option<Probe> {
        self.tables.as_ref()?.probe(state)
    }

    /// The best move of a game that is not over, and its logit.
    fn think(
        &mut self,
        state: &dyn GameState,
        is_in_tables: bool,
        random: &mut impl Rng,
    ) -> (MoveId, f32) {
        let (mut limits, share) = (
            Limits::default(),
            1.0 + random.random_range(-JITTER..JITTER),
        );
        // A depth that is cut short gives no score. With these, the mean is about `nodes`.
        limits.enough_nodes = Some((self.nodes as f64 * share / 2.0) as u64);
        limits.nodes = Some(self.nodes.saturating_mul(3));
        if state.legal_moves().len() == 1 && inputs_of(state).is_none() {
            limits.depth = Some(1);
        }
        let informed = self.informed.as_mut().filter(|_| !is_in_tables);
        let report = (informed.unwrap_or(&mut self.engine)).search(
            state,
            &limits,
            &Control::new(),
            &mut |_| {},
        );
        let line = &report.lines[0];
        let logit = match line.score {
            Score::Eval(score) => score as f32 / self.logit_value,
            Score::Table(score) => TABLE_WIN.copysign(score as f32),
            Score::Loss(_) => f32::NEG_INFINITY,
            _ => f32::INFINITY,
        };
        (line.moves[0], logit)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn games_from_one_opening_part_even_with_empty_tables() {
        let variant = Variant::named("russian").unwrap();
        let mut player = Player::new(variant, None, (200, 0.0), None).unwrap();
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let mut games = Vec::from_iter((0..8).map(|_| {
            let (mut state, mut samples) = (player.start.fork(), Vec::new());
            player.engine.new_game();
            player.play_out(&mut *state, Referee::new(true), random, &mut samples);
            let mut positions = Vec::new();
            samples[..15]
                .iter()
                .for_each(|it| it.list_inputs(&mut positions));
            positions
        }));
        games.sort();
        games.dedup();
        assert!(games.len() > 2, "only {} differ", games.len());
    }
}
