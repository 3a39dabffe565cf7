//! What stays the same from search to search.

use std::collections::BTreeMap;
use std::time::Duration;

use super::book::{Book, BookSettings};
use crate::base::host::HAS_THREADS;
use crate::catalog::{GameSpec, Tables, Weights};
use crate::game::MAX_TABLE_PIECES;
use crate::games::draughts::{Eval, Style, Variant};
use crate::search::{
    Algorithm, ChernovSettings, MAX_LEVEL, MAX_MOVES, Parameter, SearchSettings, Tuning,
};

/// The most search threads.
pub const MAX_THREADS: usize = if HAS_THREADS { 256 } else { 1 };

/// What stays the same from search to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Search threads, from 1 to [`MAX_THREADS`]. Chernov's methods use only one.
    pub threads: usize,
    /// The number of best lines to find.
    pub multi_pv: usize,
    /// The time that a move may lose on its way to the clock.
    pub move_overhead: Duration,
    /// Whether the engine will get to think on the opponent's time, and so can spend more of its own.
    pub ponder: bool,
    /// The search.
    pub algorithm: Algorithm,
    /// The settings of Chernov's methods.
    pub chernov: ChernovSettings,
    /// The evaluation.
    pub eval: Eval,
    /// For draughts, an evaluation from Chernov's paper to use in place of that one.
    pub style: Style,
    /// The opening book.
    pub book: BookSettings,
    /// Endgame tables. Only full strength uses them.
    pub tables: Option<Tables>,
    /// The most pieces of a position that is looked up in them.
    pub table_pieces: u32,
    /// Weights for [`Eval::Trained`] to use in place of the shipped ones, in the game they belong to.
    pub weights: Option<Weights>,
    /// Playing strength, from 1 to [`MAX_LEVEL`].
    pub level: u8,
    /// The seed of random choices. Without one, they differ from game to game.
    pub seed: Option<u64>,
    /// Whether to reduce and prune. Without that, search is far weaker and equals plain negamax.
    pub selective: bool,
    /// Values in place of the game's tuned ones. Each is held to its [range](Parameter::range).
    pub parameters: BTreeMap<Parameter, i32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            multi_pv: 1,
            move_overhead: Duration::from_millis(20),
            ponder: false,
            algorithm: Algorithm::default(),
            chernov: ChernovSettings::default(),
            eval: Eval::default(),
            style: Style::default(),
            book: BookSettings::default(),
            tables: None,
            table_pieces: MAX_TABLE_PIECES,
            weights: None,
            level: MAX_LEVEL,
            seed: None,
            selective: true,
            parameters: BTreeMap::new(),
        }
    }
}

/// A setting that does not fit the game.
#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingsError {
    /// The game has no such search.
    #[error("{game} has no search '{search}': choose from {}", choices.join(", "))]
    Search {
        /// The search that was asked for.
        search: &'static str,
        /// The game.
        game: String,
        /// The searches that it has.
        choices: Vec<&'static str>,
    },
    /// The game has no such way to be solved.
    #[error("{game} cannot be solved by '{method}': choose from {}", choices.join(", "))]
    Method {
        /// The method that was asked for.
        method: &'static str,
        /// The game.
        game: String,
        /// The methods that it has.
        choices: Vec<&'static str>,
    },
    /// The game has more moves than a search can hold.
    #[error(
        "{game} has {moves} moves, and the search '{search}' takes at most {MAX_MOVES}: use auto"
    )]
    TooLarge {
        /// The search that was asked for.
        search: &'static str,
        /// The game.
        game: String,
        /// The moves of its initial position.
        moves: usize,
    },
    /// The shipped weights are not part of the program, as in a browser, and could not be fetched.
    #[error("the weights of {0} cannot be loaded")]
    NoWeights(String),
    /// The weights, the book or the style belong to another game.
    #[error("{what} for {owner}, not for {game}")]
    OtherGame {
        /// The start of the message, such as "the weights are".
        what: &'static str,
        /// The game that it belongs to.
        owner: String,
        /// The game being played.
        game: String,
    },
}

impl Settings {
    /// Refuses a search, a style, weights or a book that `game` cannot have.
    pub fn check(&self, game: &GameSpec) -> Result<(), SettingsError> {
        let search = self.algorithm.name();
        if !game.searches().contains(&self.algorithm) {
            let choices = game.searches().iter().map(|it| it.name()).collect();
            return Err(SettingsError::Search {
                search,
                game: game.to_string(),
                choices,
            });
        } else if self.algorithm != Algorithm::Auto && game.first_moves() > MAX_MOVES {
            return Err(SettingsError::TooLarge {
                search,
                game: game.to_string(),
                moves: game.first_moves(),
            });
        }
        let book = self.book.book.as_ref().filter(|_| self.book.enabled);
        let weights = self
            .weights
            .as_ref()
            .filter(|it| it.check_game(game).is_err());
        let owners = [
            ("the weights are", weights.map(Weights::game)),
            (
                "the book is",
                book.map(Book::game)
                    .filter(|it| it.variant() != game.variant()),
            ),
        ];
        let mut foreign = owners
            .into_iter()
            .filter_map(|(what, owner)| Some((what, owner?.to_string())));
        let has_no_styles = self.style != Style::None && game.variant().is_none();
        let style = has_no_styles.then(|| ("the style is", "draughts".to_owned()));
        match foreign.next().or(style) {
            Some((what, owner)) => Err(SettingsError::OtherGame {
                what,
                owner,
                game: game.to_string(),
            }),
            None => Ok(()),
        }
    }

    /// The search that `game` gets. It is [`Algorithm::Auto`] only for a game that needs none.
    pub fn algorithm_for(&self, game: &GameSpec) -> Algorithm {
        match self.algorithm {
            wanted if wanted == Algorithm::Auto || !game.searches().contains(&wanted) => {
                // The network alone is too strong for the lower levels.
                match game.is_hex() && self.is_trained() && self.level >= MAX_LEVEL {
                    true => Algorithm::BestFirst,
                    false => game.profile().default_search,
                }
            }
            Algorithm::MaxN if game.seats() == 2 => Algorithm::AlphaBeta,
            wanted => wanted,
        }
    }

    /// The value that a search of `game` gives a parameter.
    pub fn parameter_for(&self, game: &GameSpec, parameter: Parameter) -> i32 {
        self.tuning_for(game)[parameter]
    }

    fn tuning_for(&self, game: &GameSpec) -> Tuning {
        let group = game.variant().map(Variant::tuning_group);
        Tuning::new(group.unwrap_or_default(), &self.parameters)
    }

    pub(super) fn is_trained(&self) -> bool {
        self.eval == Eval::Trained && self.style == Style::None
    }

    /// Whether a search of `game` goes by a learned prior.
    pub(super) fn has_priors(&self, game: &GameSpec) -> bool {
        game.is_hex() && self.is_trained() && self.algorithm_for(game) == Algorithm::BestFirst
    }

    /// The weights that a search of `game` uses, if it uses a network.
    pub(super) fn weights_for(&self, game: &GameSpec) -> Option<Weights> {
        let own = self
            .weights
            .clone()
            .filter(|it| it.check_game(game).is_ok());
        let is_used = !game.is_hex() || self.has_priors(game);
        (self.is_trained() && is_used).then(|| own.or_else(|| Weights::shipped(game)))?
    }

    pub(super) fn for_search(&self, game: &GameSpec) -> SearchSettings {
        SearchSettings {
            algorithm: self.algorithm_for(game),
            multi_pv: self.multi_pv.max(1),
            move_overhead: self.move_overhead,
            ponder: self.ponder,
            chernov: self.chernov.clone(),
            seed: self.seed,
            selective: self.selective,
            tuning: self.tuning_for(game),
        }
    }
}
