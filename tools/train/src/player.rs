//! What self-play asks of the player of each game.

use damka_engine::{Eval, Settings, Weights};
use rand_chacha::ChaCha8Rng;

use crate::error::TrainError;

pub(crate) const GAMES_PER_CHUNK: u64 = 100;

/// One thread's player.
pub(crate) trait SelfPlayer: Send {
    /// Plays the games of a chunk, and calls `advance` after each. Gives the number of records.
    fn play_chunk(
        &mut self,
        random: &mut ChaCha8Rng,
        advance: &dyn Fn(),
        records: &mut Vec<u8>,
    ) -> Result<usize, TrainError>;
}

/// The settings that play with these weights, or without any by the simple evaluation.
pub(crate) fn settings_with(weights: Option<Weights>) -> Settings {
    let mut settings = Settings::default();
    settings.eval = weights.as_ref().map_or(Eval::Simple, |_| Eval::Trained);
    settings.weights = weights;
    settings
}
