//! The engine: its settings, and what it remembers from one search to the next.

use std::any::Any;

use super::book::Book;
use super::settings::{MAX_THREADS, Settings, SettingsError};
use super::solve_in_play::solve_or_search;
use crate::base::host::fresh_seed;
use crate::catalog::{GameSpec, GameState, Tables, Weights};
use crate::game::DrawRules;
use crate::games::Resources;
use crate::games::draughts::Style;
use crate::search::alphabeta::{ProvenMates, ThreadData};
use crate::search::endgame::Proofs;
use crate::search::level::Handicap;
use crate::search::transposition::{HashError, HashTable};
use crate::search::tree::Tree;
use crate::search::{Algorithm, Control, Helpers, Job, Limits, Report, TreeMemory};

/// With alpha-beta at its leaves, best-first search takes one part in so many of the hash table's
/// memory for its graph. The leaves grow with the search, so it needs little.
pub(super) const GRAPH_SHARE: usize = 8;

/// All that the values in the hash table depend on. When it changes, they are forgotten.
#[derive(Debug, PartialEq)]
struct Context {
    game: GameSpec,
    algorithm: Algorithm,
    weights: Option<Weights>,
    style: Style,
    sigmas: [Option<i32>; 2],
    handicap: Option<Handicap>,
    tables: Option<(Tables, u32)>,
}

/// Finds moves. See the [crate's example](crate).
#[derive(Debug)]
pub struct Engine {
    /// They take effect at the next search.
    pub settings: Settings,
    hash_table: HashTable,
    /// What [`set_hash`](Self::set_hash) was given.
    hash_mib: Option<usize>,
    /// They borrow their memory from the table.
    pub(super) trees: TreeMemory,
    threads: Vec<ThreadData>,
    helpers: Helpers,
    proofs: Proofs,
    notes: Option<Box<dyn Any + Send + Sync>>,
    context: Option<Context>,
    /// Those of the searches since the hash table was last emptied.
    draw_rules: Option<DrawRules>,
    /// With these, a search ends at the first win or loss that it proves.
    pub(super) mates: Option<ProvenMates>,
    /// Stands in for `settings.seed`.
    random_seed: u64,
}

impl Engine {
    /// An engine with a 64 KiB hash table. Call [`set_hash`](Self::set_hash) before long searches.
    pub fn new() -> Self {
        Self {
            settings: Settings::default(),
            hash_table: HashTable::tiny(),
            hash_mib: None,
            trees: TreeMemory::default(),
            threads: Vec::new(),
            helpers: Helpers::default(),
            proofs: Proofs::default(),
            notes: None,
            context: None,
            draw_rules: None,
            mates: None,
            random_seed: fresh_seed(),
        }
    }

    /// Replaces the hash table with an empty one of `mib` MiB. On an error the old one stays.
    ///
    /// Chernov's methods and MCTS use no table, and grow their trees in this memory. Best-first
    /// search takes a part of it.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), HashError> {
        self.hash_table.resize(mib, 0)?;
        (self.hash_mib, self.trees) = (Some(mib), TreeMemory::default());
        Ok(())
    }

    /// The size that [`set_hash`](Self::set_hash) was last given.
    pub fn hash_mib(&self) -> Option<usize> {
        self.hash_mib
    }

    /// Forgets what earlier searches found. A change of game, rules or settings does that by itself.
    pub fn new_game(&mut self) {
        self.forget();
        self.random_seed = fresh_seed();
    }

    fn forget(&mut self) {
        self.hash_table.clear();
        self.threads.iter_mut().for_each(ThreadData::clear);
        (self.proofs, self.draw_rules, self.trees.graph) = Default::default();
    }

    /// Does all that is slow about a change of game or settings, so that the next search of `game`
    /// starts at once. It refuses what [`Settings::check`] refuses.
    pub fn prepare(&mut self, game: &GameSpec) -> Result<(), SettingsError> {
        self.settings.check(game)?;
        let has_lender = game.variant().and_then(|it| it.lender()).is_some();
        let needs_weights =
            (self.settings.is_trained() && has_lender) || self.settings.has_priors(game);
        if needs_weights && self.settings.weights_for(game).is_none() {
            return Err(SettingsError::NoWeights(game.to_string()));
        }
        if self.settings.book.enabled && self.settings.book.book.is_none() {
            Book::shipped(game);
        }
        self.set_up(game);
        Ok(())
    }

    /// It is quick if nothing has changed.
    fn set_up(&mut self, game: &GameSpec) {
        let (settings, seed) = (&self.settings, self.seed());
        let context = Context {
            game: game.clone(),
            algorithm: settings.algorithm_for(game),
            weights: settings.weights_for(game),
            style: settings.style.drawn(seed),
            sigmas: [settings.chernov.sigma_low, settings.chernov.sigma_high],
            handicap: Handicap::new(settings.level, seed),
            tables: settings
                .tables
                .clone()
                .map(|it| (it, settings.table_pieces)),
        };
        self.threads
            .resize_with(settings.threads.clamp(1, MAX_THREADS), ThreadData::default);
        self.helpers.resize(self.threads.len() - 1);
        self.share_memory(context.algorithm, self.settings.has_priors(game));
        if self.context.as_ref() != Some(&context) {
            self.forget();
            self.context = Some(context);
        }
    }

    pub(super) fn set_up_for(&mut self, state: &dyn GameState) {
        self.set_up(state.spec());
        if self.draw_rules.is_some_and(|it| it != state.draw_rules()) {
            self.forget();
        }
        self.draw_rules = Some(state.draw_rules());
    }

    fn seed(&self) -> u64 {
        self.settings.seed.unwrap_or(self.random_seed)
    }

    /// Searches until a limit is reached or `control` is stopped, and gives the final report.
    ///
    /// Call [`prepare`](Self::prepare) first to have settings that do not fit the game refused.
    /// Here they are passed over.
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
        self.trees.forget_tree();
        if !control.is_pondering()
            && let Some(report) = self.consult_book(state, limits, self.seed())
        {
            return report;
        }
        let game = state.spec();
        self.set_up_for(state);
        let context = self.context.as_ref().expect("it was just set up");
        let (handicap, settings) = (context.handicap, self.settings.for_search(game));
        let reduced = handicap.map(|handicap| handicap.limit(limits));
        let job = Job {
            limits: reduced.as_ref().unwrap_or(limits),
            settings: &settings,
            handicap,
            control,
            progress,
            hash_table: self.hash_table.begin_search(),
            mates: self.mates.as_ref(),
            threads: &mut self.threads,
            helpers: &self.helpers,
            trees: &mut self.trees,
        };
        let tables = self.settings.tables.as_ref().filter(|_| handicap.is_none());
        let resources = Resources {
            network: context.weights.as_ref().and_then(Weights::network),
            conv_network: context.weights.as_ref().and_then(Weights::conv_network),
            style: context.style,
            tables: tables.map(|it| &*it.0),
            table_pieces: self.settings.table_pieces,
            proofs: &mut self.proofs,
            notes: &mut self.notes,
        };
        let search = |job: Job<'_>| state.typed().0.search(job, resources);
        let wants_proof = self.settings.algorithm == Algorithm::Auto
            && game.profile().is_solved_in_play
            && !self.settings.has_priors(game)
            && handicap.is_none()
            && settings.multi_pv == 1
            && limits.root_moves.is_empty();
        if wants_proof {
            solve_or_search(state, job, self.hash_mib.unwrap_or(1) << 20, search)
        } else {
            search(job)
        }
    }

    /// The static evaluation for the side to move, with a man at 100, if the game has one. It does
    /// not see a capture that is due.
    pub fn evaluate(&self, state: &dyn GameState) -> Option<i32> {
        let weights = self.settings.weights_for(state.spec());
        if let Some((weights, judgement)) =
            weights.as_ref().and_then(|it| Some((it, it.judge(state)?)))
        {
            return Some((judgement.value * weights.logit_value()) as i32);
        }
        let network = weights.as_ref().and_then(Weights::network);
        (state.typed().0).evaluate(network, self.settings.style.drawn(self.seed()))
    }

    /// The tree that the latest search grew. Alpha-beta and MCTS give none.
    pub fn tree(&self) -> Option<&Tree> {
        self.trees.tree()
    }

    /// The book answers only a plain request for a move.
    fn consult_book(&self, state: &dyn GameState, limits: &Limits, seed: u64) -> Option<Report> {
        let is_wanted = self.settings.book.enabled
            && self.settings.multi_pv <= 1
            && limits.is_bounded()
            && limits.root_moves.is_empty()
            && !limits.analyse;
        let line = is_wanted.then(|| self.settings.book.choose(state, seed))??;
        Some(Report {
            lines: vec![line],
            from_book: true,
            ..Report::default()
        })
    }

    /// Gives the memory to the table or to the trees, whichever `algorithm` needs.
    fn share_memory(&mut self, algorithm: Algorithm, has_priors: bool) {
        let bytes = self.hash_mib.unwrap_or(1) << 20;
        let lent = match algorithm {
            Algorithm::AlphaBeta | Algorithm::MaxN => 0,
            Algorithm::BestFirst if !has_priors => bytes / GRAPH_SHARE,
            _ => bytes,
        };
        if self.trees.bytes != lent {
            (self.trees, self.hash_table) = (TreeMemory::of(lent), HashTable::tiny());
            if let Some(mib) = self.hash_mib.filter(|_| lent < bytes) {
                // If the memory has been taken since, search goes on with the tiny table.
                let _ = self.hash_table.resize(mib, lent);
            }
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
