//! The engine's options. One table serves every dialect, the command line and the environment.

mod table;

use std::time::Duration;

use damka_engine::{
    BookError, DEFAULT_HASH_MIB, DrawRules, GameSpec, HashError, Settings, SpecError, WeightsError,
};
use damka_tablebases::{DEFAULT_CACHE_MIB, TableError};

use crate::Dialect;
use crate::hub::notation::Numbering;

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
    pub(crate) draw_rules: DrawRules,
    pub(crate) hash_mib: usize,
    pub(crate) search: Settings,
    /// Where `search.weights` came from.
    eval_file: Option<String>,
    /// Where `search.book.book` came from.
    book_file: Option<String>,
    /// Where `search.tables` came from.
    table_path: Option<String>,
    table_cache_mib: usize,
    /// Whether `Book` was set. If not, it depends on the dialect.
    is_book_chosen: bool,
    /// `None` leaves it to what the client sends.
    pub(crate) hub_numbering: Option<Numbering>,
    pub(crate) hub_nudge: bool,
    pub(crate) gtp_move_time: Duration,
    /// Whether `swap-pieces` reflects the stone.
    pub(crate) gtp_reflects: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            game: GameSpec::default(),
            draw_rules: DrawRules::default(),
            hash_mib: DEFAULT_HASH_MIB,
            search: Settings::default(),
            eval_file: None,
            book_file: None,
            table_path: None,
            table_cache_mib: DEFAULT_CACHE_MIB,
            is_book_chosen: false,
            hub_numbering: None,
            hub_nudge: false,
            gtp_move_time: Duration::from_secs(1),
            gtp_reflects: false,
        }
    }
}

impl Options {
    /// Sets an option. Names ignore letter case, `-` and `_`. On an error nothing changes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let option = OptionSpec::find(name)?;
        let kind = (option.kind)();
        let Some(checked) = kind.check(value.trim()) else {
            return Err(OptionError::BadValue {
                option: option.name,
                value: value.to_owned(),
                expected: kind.describe(),
            });
        };
        (option.set)(self, &checked)
    }

    fn open_tables(&mut self, path: Option<String>, cache_mib: usize) -> Result<(), OptionError> {
        let open = |path: &String| damka_tablebases::open(path.as_ref(), cache_mib);
        self.search.tables = path.as_ref().map(open).transpose()?;
        (self.table_path, self.table_cache_mib) = (path, cache_mib);
        Ok(())
    }

    /// These options as Hub and DXP have them, whose users expect a book.
    pub(crate) fn with_book_by_default(mut self) -> Self {
        self.search.book.enabled |= !self.is_book_chosen;
        self
    }

    /// An error if `EvalFile` or `BookFile` is for another game.
    pub(crate) fn check_files(&self) -> Result<(), OptionError> {
        if let Some((weights, path)) = self.search.weights.as_ref().zip(self.eval_file.as_ref()) {
            let refused = |error: WeightsError| WeightsError::File {
                path: path.into(),
                cause: error.to_string(),
            };
            weights.check_game(&self.game).map_err(refused)?;
        }
        if let Some((book, path)) = self.search.book.book.as_ref().zip(self.book_file.as_ref()) {
            let refused = |error: BookError| error.in_file(path.as_ref());
            book.check_game(&self.game).map_err(refused)?;
        }
        Ok(())
    }

    /// The value of an option, in the form that [`set`](Self::set) reads.
    pub fn get(&self, name: &str) -> Result<String, OptionError> {
        Ok(OptionSpec::find(name)?.value(self))
    }
}

/// Why an option was not set.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option '{0}'")]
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
    /// The value names no game.
    #[error(transparent)]
    Game(#[from] SpecError),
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

/// The values that an option takes.
pub(crate) enum Kind {
    Flag,
    Integer {
        min: i64,
        max: i64,
    },
    Choice(Vec<String>),
    GameSpec,
    Path,
    Seed,
    /// A score, or none.
    Score,
}

/// The value of an option that is not set. Hub clients cannot read an empty one.
const UNSET: &str = "none";

fn is_unset(text: &str) -> bool {
    [UNSET, "", "<empty>"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(text))
}

impl Kind {
    fn choice(values: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Choice(values.into_iter().map(|value| value.to_string()).collect())
    }

    /// The value in its canonical spelling, if it is one of this kind.
    fn check(&self, text: &str) -> Option<String> {
        let lower = text.to_ascii_lowercase();
        match self {
            Self::Flag => match lower.as_str() {
                "true" | "on" | "1" => Some(true.to_string()),
                "false" | "off" | "0" => Some(false.to_string()),
                _ => None,
            },
            Self::Integer { min, max } => {
                let number = text.parse::<i64>().ok()?;
                (*min..=*max).contains(&number).then(|| number.to_string())
            }
            Self::Choice(values) => values.contains(&lower).then_some(lower),
            Self::GameSpec | Self::Path => Some(text.to_owned()),
            Self::Seed => (lower == UNSET || text.parse::<u64>().is_ok()).then_some(lower),
            Self::Score => (lower == UNSET || text.parse::<i16>().is_ok()).then_some(lower),
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::Choice(values) => format!("one of {}", values.join(", ")),
            Self::GameSpec => "a game that `damka games` lists".into(),
            Self::Path => "the name of a file, or none".into(),
            Self::Seed => "a whole number from 0 up, or none".into(),
            Self::Score => "a whole number from -32768 to 32767, or none".into(),
        }
    }
}

/// A row of the option table.
#[doc(hidden)]
pub struct OptionSpec {
    /// As UGI spells it.
    pub name: &'static str,
    pub help: &'static str,
    /// The dialects that declare it. Every dialect accepts it.
    listed_in: &'static [Dialect],
    pub(crate) kind: fn() -> Kind,
    get: fn(&Options) -> String,
    /// Gets only what [`Kind::check`] has passed.
    set: fn(&mut Options, &str) -> Result<(), OptionError>,
}

impl OptionSpec {
    pub fn all() -> &'static [Self] {
        table::OPTIONS
    }

    pub fn find(name: &str) -> Result<&'static Self, OptionError> {
        let letters = |name: &str| name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let wanted = letters(name);
        let found = Self::all().iter().find(|row| letters(row.name) == wanted);
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    pub(crate) fn listed_in(dialect: Dialect) -> impl Iterator<Item = &'static Self> {
        let listed = move |row: &&Self| row.listed_in.contains(&dialect);
        Self::all().iter().filter(listed)
    }

    /// The name as Hub and the command line spell it: `MultiPV` is `multi-pv`.
    pub fn hyphenated_name(&self) -> String {
        let mut name = String::new();
        let mut after_lower_case = false;
        for letter in self.name.chars() {
            if after_lower_case && letter.is_ascii_uppercase() {
                name.push('-');
            }
            after_lower_case = letter.is_ascii_lowercase();
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    pub fn is_flag(&self) -> bool {
        matches!((self.kind)(), Kind::Flag)
    }

    pub fn value(&self, options: &Options) -> String {
        (self.get)(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_value_can_be_set_and_read_back() {
        for row in OptionSpec::all() {
            let values = match (row.kind)() {
                Kind::Flag => vec!["true".into(), "false".into()],
                Kind::Integer { min, max } => vec![min.to_string(), max.to_string()],
                // A variant has several names, of which it gives back one.
                Kind::Choice(_) if row.name == "Variant" => vec!["bt".into(), "normal".into()],
                Kind::Choice(values) => values,
                Kind::GameSpec => vec!["frisian".into()],
                Kind::Path => vec![],
                Kind::Seed => vec![u64::MAX.to_string()],
                Kind::Score => vec!["-5".into()],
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
        for row in OptionSpec::all() {
            let empty = (!matches!((row.kind)(), Kind::Path)).then_some("");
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
    fn tt_size_is_the_logarithm_of_16_byte_entries() {
        let mut options = Options::default();
        options.set("tt-size", "24").unwrap();
        assert_eq!(options.get("Hash").unwrap(), "256");
    }
}
