//! The engine's options. One table serves every dialect, every command and the environment.

mod file;
mod kind;
mod spec;
mod table;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use damka_engine::{
    BookError, DEFAULT_HASH_MIB, DrawRules, Engine, GameSpec, GameState, HashError, Settings,
    SettingsError, SpecError, WeightsError,
};
use damka_tablebases::{DEFAULT_CACHE_MIB, TableError};

pub(crate) use self::kind::Kind;
pub(crate) use self::spec::plain_name;
pub use self::spec::{Group, OptionSpec};

/// A value for every option.
///
/// ```
/// let mut options = damka_protocol::Options::default();
/// options.set("game", "Checkers")?;
/// assert_eq!(options.get("Game")?, "english");
/// # Ok::<(), damka_protocol::OptionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) game: GameSpec,
    /// The game that was given as a value. It need not be in the catalog.
    own_game: Option<GameSpec>,
    pub(crate) draw_rules: DrawRules,
    pub(crate) hash_mib: usize,
    pub(crate) search: Settings,
    // These name the sources of the weights, the book and the tables in `search`.
    eval_file: Option<String>,
    book_file: Option<String>,
    table_path: Option<String>,
    table_cache_mib: usize,
    pub(crate) shows_chances: bool,
    pub(crate) hub_numbering: HubNumbering,
    pub(crate) hub_nudge: bool,
    pub(crate) gtp_move_time: Duration,
    pub(crate) gtp_reflects: bool,
    /// The names of the options that the user has set.
    given: BTreeSet<&'static str>,
}

/// The values of the option of this name.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantArray)]
pub(crate) enum HubNumbering {
    #[strum(serialize = "auto")]
    Auto,
    #[strum(serialize = "pydraughts-0.6")]
    Native,
    #[strum(serialize = "pydraughts-0.5")]
    Positional,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: GameSpec::default(),
            own_game: None,
            draw_rules: DrawRules::default(),
            hash_mib: DEFAULT_HASH_MIB,
            search: Settings::default(),
            eval_file: None,
            book_file: None,
            table_path: None,
            table_cache_mib: DEFAULT_CACHE_MIB,
            shows_chances: false,
            hub_numbering: HubNumbering::Auto,
            hub_nudge: false,
            gtp_move_time: Duration::from_secs(1),
            gtp_reflects: false,
            given: BTreeSet::new(),
        }
    }
}

impl Options {
    /// Sets an option. Names ignore letter case, `-` and `_`. On an error nothing changes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let option = OptionSpec::find(name)?;
        let kind = option.kind();
        let checked = kind
            .check(value.trim())
            .ok_or_else(|| OptionError::BadValue {
                option: option.name,
                value: value.to_owned(),
                expected: kind.to_string(),
            })?;
        option.store(self, &checked)?;
        self.given.insert(option.canonical().name);
        Ok(())
    }

    /// Gives an option another default, so that a value which the user has set is kept.
    pub fn set_default(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        if !self.is_set(name) {
            self.set(name, value)?;
            self.given.remove(OptionSpec::find(name)?.canonical().name);
        }
        Ok(())
    }

    /// Chooses the game by its value. From then on, the option `Game` knows it by its name.
    pub fn set_game(&mut self, game: GameSpec) {
        self.own_game = Some(game.clone());
        self.game = game;
        self.given.insert("Game");
    }

    /// The value of an option, in the form that [`set`](Self::set) reads.
    pub fn get(&self, name: &str) -> Result<String, OptionError> {
        Ok(OptionSpec::find(name)?.value(self))
    }

    /// Whether an option was set, as opposed to having its default.
    pub fn is_set(&self, name: &str) -> bool {
        OptionSpec::find(name).is_ok_and(|option| self.given.contains(option.canonical().name))
    }

    /// The options that the search reads.
    pub fn settings(&self) -> &Settings {
        &self.search
    }

    /// The size of the hash table in MiB.
    pub fn hash_mib(&self) -> usize {
        self.hash_mib
    }

    /// The game in its initial position, under the chosen draw rules.
    pub fn start(&self) -> Box<dyn GameState> {
        self.game.start(self.draw_rules)
    }

    /// Refuses a search, weights or a book that do not fit the game.
    ///
    /// [`set`](Self::set) cannot do this, because options come in any order.
    pub fn check(&self) -> Result<(), OptionError> {
        if let Some((weights, path)) = self.search.weights.as_ref().zip(self.eval_file.as_ref()) {
            let in_file = |error: WeightsError| WeightsError::File {
                path: path.into(),
                cause: error.to_string(),
            };
            weights.check_game(&self.game).map_err(in_file)?;
        }
        if let Some((book, path)) = self.search.book.book.as_ref().zip(self.book_file.as_ref()) {
            let in_file = |error: BookError| error.in_file(path.as_ref());
            book.check_game(&self.game).map_err(in_file)?;
        }
        Ok(self.search.check(&self.game)?)
    }

    /// A new engine with these options, ready to search the game at once.
    pub fn engine(&self) -> Result<Engine, OptionError> {
        let mut engine = Engine::new();
        self.apply(&mut engine)?;
        Ok(engine)
    }

    /// Gives an engine these options, and readies it for the game. That is quick if nothing has changed.
    ///
    /// ```
    /// let mut engine = damka_engine::Engine::new();
    /// let mut options = damka_protocol::Options::default();
    /// options.set("Level", "5")?;
    /// options.apply(&mut engine)?;
    /// assert_eq!(engine.settings.level, 5);
    /// # Ok::<(), damka_protocol::OptionError>(())
    /// ```
    pub fn apply(&self, engine: &mut Engine) -> Result<(), OptionError> {
        self.check()?;
        if engine.hash_mib() != Some(self.hash_mib) {
            engine.set_hash(self.hash_mib)?;
        }
        engine.settings = self.search.clone();
        Ok(engine.prepare(&self.game)?)
    }

    fn open_tables(&mut self, path: Option<String>, cache_mib: usize) -> Result<(), OptionError> {
        let open = |path: &String| damka_tablebases::open(path.as_ref(), cache_mib);
        self.search.tables = path.as_ref().map(open).transpose()?;
        (self.table_path, self.table_cache_mib) = (path, cache_mib);
        Ok(())
    }
}

/// Why an option was not set, or cannot be honoured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option '{name}'{hint}", name = .0, hint = hint(.0))]
    Unknown(String),
    /// The option does not take this value.
    #[error("{option} takes {expected}, not '{value}'")]
    BadValue {
        /// The option's name.
        option: &'static str,
        /// What was given.
        value: String,
        /// What it takes, in words.
        expected: String,
    },
    /// A search was asked for while the last value given for this option stands refused.
    #[error("no search runs until {0} is set again, because it was refused: {1}")]
    Refused(&'static str, String),
    /// The protocol cannot carry this game. The first field says which games it offers.
    #[error("{0}, and Game is {1}")]
    WrongGame(&'static str, String),
    /// A file of options cannot be read, or has an option that is refused.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, String),
    /// The value names no game.
    #[error(transparent)]
    Game(#[from] SpecError),
    /// The settings do not fit the game.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The hash table could not be allocated.
    #[error(transparent)]
    Hash(#[from] HashError),
    /// The weights file cannot be used.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The book file cannot be used.
    #[error(transparent)]
    Book(#[from] BookError),
    /// The folder of endgame tables cannot be read.
    #[error(transparent)]
    Tables(#[from] TableError),
}

fn hint(name: &str) -> String {
    OptionSpec::nearest(name).map_or(String::new(), |it| format!("; did you mean {}?", it.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_value_can_be_set_and_read_back() {
        for row in OptionSpec::all().iter().chain(OptionSpec::for_tuning()) {
            let values = match row.kind() {
                Kind::Switch => vec!["true".into(), "false".into()],
                Kind::Integer(min, max) => vec![min.to_string(), max.to_string()],
                // A variant has several names, of which it gives back one.
                Kind::Choice(_) if row.name == "Variant" => vec!["bt".into(), "normal".into()],
                Kind::Choice(values) => values,
                Kind::Text => vec!["frisian".into()],
                Kind::Path => vec![],
                Kind::Optional(min, max) => vec![min.to_string(), max.to_string()],
            };
            let mut options = Options::default();
            for value in values.into_iter().chain([row.value(&options)]) {
                let name = row.hyphenated_name();
                options.set(&name, &value.to_uppercase()).unwrap();
                assert_eq!(row.value(&options), value, "{name}");
            }
        }
    }

    #[test]
    fn a_bad_value_changes_nothing() {
        let mut options = Options::default();
        for row in OptionSpec::all().iter().chain(OptionSpec::for_tuning()) {
            let empty = (!matches!(row.kind(), Kind::Path)).then_some("");
            for value in ["-99999", "nonsense", "99999999999999999999999"]
                .into_iter()
                .chain(empty)
            {
                assert!(options.set(row.name, value).is_err(), "{}", row.name);
            }
            assert_eq!(row.value(&options), row.value(&Options::default()));
        }
    }

    #[test]
    fn a_slip_of_the_hand_gets_a_hint() {
        let error = |name| Options::default().set(name, "1").unwrap_err().to_string();
        assert_eq!(
            error("hsah"),
            "there is no option 'hsah'; did you mean Hash?"
        );
        assert!(error("table-base-pth").ends_with("TablebasePath?"));
        assert_eq!(error("contempt"), "there is no option 'contempt'");
    }

    #[test]
    fn tt_size_is_the_logarithm_of_16_byte_entries() {
        let mut options = Options::default();
        options.set("tt-size", "24").unwrap();
        assert_eq!(options.get("Hash").unwrap(), "256");
    }
}
