//! Flags that several commands share.

mod limits;
mod options;
mod program;
mod sources;

use std::path::{Path, PathBuf};

use damka_engine::{
    DrawRules, FenError, GameSpec, GameState, MAX_THREADS, MoveError, MoveId, Tables,
};
use damka_protocol::hex::{Sgf, SgfError};
use damka_tablebases::TableError;

pub(crate) use self::limits::LimitFlags;
pub(crate) use self::options::{BadOption, Offer, OptionFlags, Playing, engine_for_any_game};
pub(crate) use self::program::ProgramFlags;
pub(crate) use self::sources::{Standing, named_tables, note_script, respelt};

// Each of these is a part of the engine's option table.
pub(crate) type SearchFlags = OptionFlags<options::Searching>;
pub(crate) type BenchFlags = OptionFlags<options::Measuring>;
pub(crate) type PlayFlags = OptionFlags<Playing>;
pub(crate) type MethodFlags = OptionFlags<options::Studying>;
pub(crate) type TablesFlag = OptionFlags<options::Probing>;

/// The game, and a position in it.
#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// The game; `damka games` lists them [default: international]
    #[arg(long, value_name = "SPEC", value_parser = GameSpec::load)]
    pub(crate) game: Option<GameSpec>,
    /// The position [default: the start of the game]
    #[arg(long, value_name = "TEXT")]
    pub(crate) fen: Option<String>,
    /// A game of Hex in SGF, in place of --game and --fen: the position at its end
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "fen"])]
    pub(crate) sgf: Option<PathBuf>,
    /// Moves to play from that position first, separated by blanks
    #[arg(long, value_name = "MOVES")]
    pub(crate) moves: Option<String>,
    /// Whose draw rules apply: federation, lidraughts or none
    #[arg(long, value_name = "RULES", default_value_t)]
    pub(crate) draw_rules: DrawRules,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PositionError {
    #[error("--fen: {0}")]
    Fen(#[from] FenError),
    #[error(transparent)]
    Sgf(#[from] SgfError),
    #[error("--moves, move {number}: {cause}")]
    Move { number: usize, cause: MoveError },
}

impl PositionFlags {
    pub(crate) fn state(&self) -> Result<Box<dyn GameState>, PositionError> {
        Ok(self.state_and_moves()?.0)
    }

    pub(crate) fn names_a_position(&self) -> bool {
        self.fen.is_some() || self.moves.is_some() || self.sgf.is_some()
    }

    /// As [`Self::state`], in `game` unless the flags name another.
    pub(crate) fn state_in(&self, game: &GameSpec) -> Result<Box<dyn GameState>, PositionError> {
        Ok(self.play_in(game)?.0)
    }

    pub(crate) fn state_and_moves(
        &self,
    ) -> Result<(Box<dyn GameState>, Vec<MoveId>), PositionError> {
        self.play_in(&GameSpec::default())
    }

    fn play_in(&self, game: &GameSpec) -> Result<(Box<dyn GameState>, Vec<MoveId>), PositionError> {
        let mut state = match &self.sgf {
            Some(path) => Sgf::read(path)?.state(),
            None => self.game.as_ref().unwrap_or(game).start(self.draw_rules),
        };
        if let Some(fen) = &self.fen {
            state.set_fen(fen)?;
        }
        let moves = self.moves.iter().flat_map(|moves| moves.split_whitespace());
        let played = play_all(&mut *state, moves)
            .map_err(|(number, cause)| PositionError::Move { number, cause })?;
        Ok((state, played))
    }
}

/// Plays moves by name. An error comes with the number of its move.
pub(crate) fn play_all<'a>(
    state: &mut dyn GameState,
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<MoveId>, (usize, MoveError)> {
    let play = |(name, number)| {
        state
            .parse_move(name)
            .inspect(|&id| state.play(id))
            .map_err(|cause| (number, cause))
    };
    names.zip(1..).map(play).collect()
}

#[derive(clap::Args)]
pub(crate) struct ThreadsFlag {
    /// The number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64))]
    pub(crate) threads: usize,
}

/// The threads for many positions at once, unless the user says.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn open_tables(path: &Path) -> Result<Tables, TableError> {
    damka_tablebases::open(path, damka_tablebases::DEFAULT_CACHE_MIB)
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
