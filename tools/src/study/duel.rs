//! Games between two settings of the engine, within one process.

use std::time::Duration;

use damka_engine::{
    Control, DrawRules, Engine, GameSpec, GameState, HashError, Limits, OpeningCriteria, Openings,
    Outcome, Settings,
};

use crate::failure::Failure;
use crate::support::parallel::Crew;

/// An engine for each player.
pub(super) type Engines = [Engine; 2];

pub(super) fn crew(threads: usize, hash_mib: usize) -> Result<Crew<Engines>, Failure> {
    let engine = || {
        let mut engine = Engine::new();
        engine.set_hash(hash_mib).map(|()| engine)
    };
    let engines: Result<_, HashError> = (0..threads).map(|_| Ok([engine()?, engine()?])).collect();
    Ok(Crew::new(engines?)?)
}

#[derive(Debug, thiserror::Error)]
#[error("{game} has only {found} openings for {wanted} trials")]
pub(super) struct TooFewOpenings {
    game: GameSpec,
    found: usize,
    wanted: usize,
}

/// A position for each trial: a tree of its own, or a balanced opening.
pub(super) fn starts(
    game: &GameSpec,
    trials: usize,
    seed: u64,
) -> Result<Vec<Box<dyn GameState>>, TooFewOpenings> {
    let start = |game: &GameSpec| game.start(DrawRules::default());
    if let Some(tree) = game.weighted_tree() {
        let offsets = (0..trials as u64).map(|trial| (seed << 32) + trial);
        return Ok(offsets.map(|it| start(&tree.reseeded(it).into())).collect());
    }
    let mut criteria = OpeningCriteria::balanced();
    (criteria.plies, criteria.nodes) = (4..=10, 2_000);
    let openings = Openings::new(&*start(game), criteria, seed).take(trials);
    let starts = Vec::from_iter(openings.map(|opening| opening.state));
    match starts.len() {
        found if found < trials => Err(TooFewOpenings {
            game: game.clone(),
            found,
            wanted: trials,
        }),
        _ => Ok(starts),
    }
}

#[derive(Clone)]
pub(super) struct Player {
    pub(super) settings: Settings,
    pub(super) limits: Limits,
}

/// What one side spent on a game.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) moves: u32,
    pub(super) nodes: u64,
    pub(super) time: Duration,
}

pub(super) struct Played {
    pub(super) outcome: Outcome,
    pub(super) plies: usize,
    /// By player.
    pub(super) efforts: [Effort; 2],
}

/// Plays a game to its end. `leader` is the player in seat 0, and `seed` settles random choices.
pub(super) fn play(
    engines: &mut Engines,
    players: [&Player; 2],
    leader: usize,
    start: &dyn GameState,
    seed: u64,
) -> Played {
    for (engine, player) in engines.iter_mut().zip(players) {
        engine.settings = player.settings.clone();
        engine.settings.seed = Some(seed);
        engine.new_game();
    }
    let (mut state, mut efforts) = (start.fork(), [Effort::default(); 2]);
    loop {
        if let Some(outcome) = state.outcome() {
            let plies = state.plies();
            return Played {
                outcome,
                plies,
                efforts,
            };
        }
        let mover = state.turn().first() ^ leader;
        let limits = &players[mover].limits;
        let report = engines[mover].search(&*state, limits, &Control::new(), &mut |_| {});
        efforts[mover].moves += 1;
        efforts[mover].nodes += report.nodes;
        efforts[mover].time += report.elapsed;
        state.play(report.best_move().expect("the game is not over"));
    }
}

/// Two games from one start, the first player taking seat 0 and then seat 1.
pub(super) fn play_pair(
    engines: &mut Engines,
    players: [&Player; 2],
    start: &dyn GameState,
    seed: u64,
) -> [Played; 2] {
    [0, 1].map(|leader| play(engines, players, leader, start, seed))
}

/// The first player's score in a pair, in percent. Where games are played for a number, the higher
/// total takes all.
pub(super) fn score([first, second]: &[Played; 2]) -> f64 {
    match first.outcome.value.zip(second.outcome.value) {
        Some((won, conceded)) => 50.0 + 50.0 * f64::from((won - conceded).signum()),
        None => 50.0 * (first.outcome.payoffs[0] + second.outcome.payoffs[1]),
    }
}
