//! The facade: settings, and what is remembered from one search to the next.

use std::time::Duration;

use crate::catalog::GameSpec;
use crate::choice::choice;
use crate::error::HashError;
use crate::eval::Eval;
use crate::network::Weights;
use crate::search::alphabeta::Memory;
use crate::search::level::Handicap;
use crate::search::table::Table;
use crate::search::{Control, Job, Limits, MAX_LEVEL, Report};
use crate::state::GameState;

/// The most search threads.
pub const MAX_THREADS: usize = 256;

choice! {
    /// How the game tree is searched.
    Algorithm, "search" {
        /// Iterative-deepening alpha-beta with capture quiescence.
        #[default]
        AlphaBeta = "alphabeta",
    }
}

/// What stays the same from search to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Search threads, from 1 to [`MAX_THREADS`].
    pub threads: usize,
    /// The number of best lines to find.
    pub multi_pv: usize,
    /// The time that a move may lose on its way to the clock.
    pub move_overhead: Duration,
    /// Whether the engine will get to think on the opponent's time, and so can spend more of its own.
    pub ponder: bool,
    /// The search.
    pub algorithm: Algorithm,
    /// The evaluation.
    pub eval: Eval,
    /// Weights for [`Eval::Trained`] to use in place of the shipped ones, in the game they belong to.
    pub weights: Option<Weights>,
    /// Playing strength, from 1 to [`MAX_LEVEL`].
    pub level: u8,
    /// The seed of random choices. Without one, they differ from game to game.
    pub seed: Option<u64>,
    /// Whether to reduce and prune. Without that, search is far weaker and equals plain negamax.
    pub selective: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            multi_pv: 1,
            move_overhead: Duration::from_millis(20),
            ponder: false,
            algorithm: Algorithm::default(),
            eval: Eval::default(),
            weights: None,
            level: MAX_LEVEL,
            seed: None,
            selective: true,
        }
    }
}

impl Settings {
    /// The weights that a search of `game` uses, if it uses a network.
    pub fn weights_for(&self, game: &GameSpec) -> Option<Weights> {
        let own = self
            .weights
            .clone()
            .filter(|weights| weights.game() == *game);
        (self.eval == Eval::Trained).then(|| own.or_else(|| Weights::shipped(game)))?
    }
}

/// Finds moves. See the [crate's example](crate).
#[derive(Debug)]
pub struct Engine {
    /// They take effect at the next search.
    pub settings: Settings,
    table: Table,
    memories: Vec<Memory>,
    /// What the values in the table were found with.
    judge: Option<(GameSpec, Option<Weights>, Option<Handicap>)>,
    /// Stands in for `settings.seed`.
    random_seed: u64,
}

impl Engine {
    /// An engine with a 64 KiB hash table. Call [`set_hash`](Self::set_hash) before long searches.
    pub fn new() -> Self {
        Self {
            settings: Settings::default(),
            table: Table::tiny(),
            memories: Vec::new(),
            judge: None,
            random_seed: rand::random(),
        }
    }

    /// Replaces the hash table with an empty one of `mib` MiB. On an error the old one stays.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), HashError> {
        self.table.resize(mib)
    }

    /// Forgets what earlier searches found. Call it also when the game or its draw rules change.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.memories.clear();
        self.random_seed = rand::random();
    }

    /// Searches until a limit is reached or `control` is stopped, and gives the final report.
    ///
    /// `progress` is called after each finished depth. If there is a legal move, the result has
    /// one, however soon the search ends and even if a draw rule has ended the game. A search
    /// without limits, or a pondering one, also returns when it has nothing left to find.
    pub fn search(
        &mut self,
        state: &dyn GameState,
        limits: &Limits,
        control: &Control,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let handicap = Handicap::new(
            self.settings.level,
            self.settings.seed.unwrap_or(self.random_seed),
        );
        let game = state.spec();
        let judge = Some((game.clone(), self.settings.weights_for(game), handicap));
        if self.judge != judge {
            self.table.clear();
            self.memories.clear();
            self.judge = judge;
        }
        let reduced = handicap.map(|handicap| handicap.limit(limits));
        let threads = self.settings.threads.clamp(1, MAX_THREADS);
        self.memories.resize_with(threads, Memory::default);
        state.run_search(Job {
            limits: reduced.as_ref().unwrap_or(limits),
            handicap,
            settings: &self.settings,
            control,
            table: self.table.begin_search(),
            memories: &mut self.memories,
            progress,
        })
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
