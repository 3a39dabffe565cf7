//! Flags that several commands share.

use std::path::{Path, PathBuf};

use damka_engine::{
    Algorithm, ChernovSettings, DEFAULT_HASH_MIB, DrawRules, Engine, Eval, FenError, GameSpec,
    GameState, Label, MAX_THREADS, MoveError, MoveId, Settings, Style, Tables, Weights,
};
use damka_tablebases::TableError;

use crate::failure::Failure;

/// The game, and a position in it.
#[derive(clap::Args)]
pub(crate) struct PositionFlags {
    /// The game; `damka games` lists them [default: international]
    #[arg(long, value_name = "SPEC", value_parser = GameSpec::load)]
    pub(crate) game: Option<GameSpec>,
    /// The position [default: the start of the game]
    #[arg(long, value_name = "TEXT")]
    pub(crate) fen: Option<String>,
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
    #[error("--moves, move {number}: {cause}")]
    Move { number: usize, cause: MoveError },
}

impl PositionFlags {
    pub(crate) fn state(&self) -> Result<Box<dyn GameState>, PositionError> {
        Ok(self.state_and_moves()?.0)
    }

    pub(crate) fn state_and_moves(
        &self,
    ) -> Result<(Box<dyn GameState>, Vec<MoveId>), PositionError> {
        let mut state = self.game.clone().unwrap_or_default().start(self.draw_rules);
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

#[derive(clap::Args)]
pub(crate) struct TablesFlag {
    /// A folder of endgame tables
    #[arg(long, value_name = "DIR")]
    tablebase_path: Option<PathBuf>,
}

impl TablesFlag {
    pub(crate) fn open(&self) -> Result<Option<Tables>, TableError> {
        self.tablebase_path.as_deref().map(open_tables).transpose()
    }
}

pub(crate) fn open_tables(path: &Path) -> Result<Tables, TableError> {
    damka_tablebases::open(path, damka_tablebases::DEFAULT_CACHE_MIB)
}

/// The evaluation, and the settings of Chernov's methods.
#[derive(clap::Args)]
pub(crate) struct MethodFlags {
    /// The evaluation: trained or simple
    #[arg(long, value_name = "NAME", default_value_t)]
    eval: Eval,
    /// In place of that, one of the paper's: material, balance, ranking, mixed, control or random
    #[arg(long, value_name = "NAME", default_value_t, help_heading = PAPER)]
    style: Style,
    /// What Method II picks a node by: sum, abs, mu or gamma
    #[arg(long, value_name = "NAME", default_value_t, help_heading = PAPER)]
    label: Label,
    /// The least weight of an unseen arc [default: the game's own]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = PAPER)]
    sigma_low: Option<i16>,
    /// The greatest weight of an unseen arc [default: the game's own]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = PAPER)]
    sigma_high: Option<i16>,
    /// Method II forbids itself arcs that it has not followed to this ply
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = PAPER)]
    cut_depth: u16,
    /// If the other arcs score less than this, it plays a forbidden one
    #[arg(long, value_name = "SCORE", default_value_t = 0, help_heading = PAPER)]
    #[arg(allow_negative_numbers = true)]
    cut_value: i16,
    /// The ply to which the fast mode follows lines with captures
    #[arg(long, value_name = "N", default_value_t = ChernovSettings::default().horizon)]
    #[arg(help_heading = PAPER)]
    horizon: u32,
}

const PAPER: &str = "Chernov's methods";

impl MethodFlags {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.eval, settings.style) = (self.eval, self.style);
        let chernov = &mut settings.chernov;
        (chernov.label, chernov.horizon) = (self.label, self.horizon);
        chernov.sigma_low = self.sigma_low.map(i32::from);
        chernov.sigma_high = self.sigma_high.map(i32::from);
        (chernov.cut_depth, chernov.cut_value) = (self.cut_depth.into(), self.cut_value.into());
        settings
    }
}

/// How to search.
#[derive(clap::Args)]
pub(crate) struct SearchFlags {
    /// The number of threads [default: 1, or one for each core with a file of games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
    /// The size of the hash table
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB)]
    hash: usize,
    /// The search: alphabeta, bestfirst, method1, method2, fast, mcts or maxn [default: the game's strongest]
    #[arg(long, value_name = "NAME", default_value_t, hide_default_value = true)]
    search: Algorithm,
    /// Makes random choices repeat
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    method: MethodFlags,
    /// Weights to use in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesFlag,
}

impl SearchFlags {
    pub(crate) fn engine(&self, game: &GameSpec) -> Result<Engine, Failure> {
        let mut settings = self.settings()?;
        settings
            .weights
            .iter()
            .try_for_each(|it| it.check_game(game))?;
        settings.threads = self.threads.map_or(1, usize::from);
        engine_with(settings, self.hash)
    }

    /// Engines of one thread each.
    pub(crate) fn engine_for_each_thread(&self) -> Result<Vec<Engine>, Failure> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let (settings, threads) = (
            self.settings()?,
            self.threads.map_or_else(cores, usize::from),
        );
        (0..threads)
            .map(|_| engine_with(settings.clone(), self.hash))
            .collect()
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = self.method.settings();
        (settings.algorithm, settings.seed) = (self.search, self.seed);
        settings.weights = self.eval_file.as_deref().map(Weights::read).transpose()?;
        settings.tables = self.tables.open()?;
        Ok(settings)
    }
}

/// An engine that answers to no clock, and so needs no margin for it.
pub(crate) fn engine_with(settings: Settings, hash_mib: usize) -> Result<Engine, Failure> {
    let mut engine = Engine::new();
    engine.settings = settings;
    engine.settings.move_overhead = std::time::Duration::ZERO;
    engine.set_hash(hash_mib)?;
    Ok(engine)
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
