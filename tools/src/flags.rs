//! Flags that several commands share.

use std::path::PathBuf;

use damka_engine::{
    DEFAULT_HASH_MIB, DrawRules, Engine, Eval, FenError, GameSpec, GameState, MAX_THREADS,
    MoveError, Weights,
};

use crate::failure::Failure;

/// The game, and a position in it.
#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// The game; `damka games` lists them
    #[arg(long, value_name = "SPEC", default_value = "international")]
    pub(crate) game: GameSpec,
    /// The position [default: the start of the game]
    #[arg(long, value_name = "TEXT")]
    pub(crate) fen: Option<String>,
    /// Moves to play from that position first, separated by blanks
    #[arg(long, value_name = "MOVES")]
    pub(crate) moves: Option<String>,
    /// Whose draw rules apply: federation, lidraughts or none
    #[arg(long, value_name = "RULES", default_value_t)]
    draw_rules: DrawRules,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PositionError {
    #[error("--fen: {0}")]
    Fen(#[from] FenError),
    #[error("--moves, move {number}: {cause}")]
    Move { number: usize, cause: MoveError },
}

impl PositionFlags {
    pub(crate) fn state(&self) -> Result<Box<dyn GameState>, PositionError> {
        let mut state = self.game.start(self.draw_rules);
        if let Some(fen) = &self.fen {
            state.set_fen(fen)?;
        }
        let moves = self.moves.iter().flat_map(|moves| moves.split_whitespace());
        for (text, number) in moves.zip(1..) {
            state
                .play_text(text)
                .map_err(|cause| PositionError::Move { number, cause })?;
        }
        Ok(state)
    }
}

#[derive(clap::Args)]
pub(crate) struct ThreadsFlag {
    /// The number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    pub(crate) threads: usize,
}

/// How to search.
#[derive(clap::Args)]
pub(crate) struct SearchFlags {
    #[command(flatten)]
    threads: ThreadsFlag,
    /// The size of the hash table
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB)]
    hash: usize,
    /// The evaluation
    #[arg(long, value_name = "NAME", default_value_t)]
    eval: Eval,
    /// Weights to use in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
}

impl SearchFlags {
    pub(crate) fn engine(&self, game: &GameSpec) -> Result<Engine, Failure> {
        let mut engine = Engine::new();
        engine.settings.threads = self.threads.threads;
        engine.settings.eval = self.eval;
        if let Some(path) = &self.eval_file {
            let weights = Weights::read(path)?;
            weights.check_game(game)?;
            engine.settings.weights = Some(weights);
        }
        engine.set_hash(self.hash)?;
        Ok(engine)
    }
}

/// The form of the results on stdout.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct OutputFlag {
    /// Print one JSON object a line
    #[arg(long)]
    pub(crate) json: bool,
}

impl OutputFlag {
    /// Prints one result, as text or as JSON. Unlike `println!`, it survives a closed pipe.
    pub(crate) fn print(
        self,
        text: impl std::fmt::Display,
        json: serde_json::Value,
    ) -> std::io::Result<()> {
        use std::io::Write;
        let mut out = std::io::stdout().lock();
        if self.json {
            writeln!(out, "{json}")
        } else {
            writeln!(out, "{text}")
        }
    }
}
