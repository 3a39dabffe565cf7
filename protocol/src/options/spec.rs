//! A row of the option table, and how rows are found by name.

use std::sync::LazyLock;

use damka_engine::Parameter;

use super::{Kind, OptionError, Options, table};
use crate::wire::Dialect;

/// What an option is about. A command offers the groups that bear on its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The game and its rules.
    Game,
    /// Threads and memory.
    Resources,
    /// The choice of search, of weights and of strength.
    Search,
    /// The number of lines in an analysis.
    Analysis,
    /// The evaluation, and the settings of Chernov's methods.
    Method,
    /// The opening book.
    Book,
    /// Endgame tables.
    Tables,
    /// Play on a clock.
    Clock,
    /// Matters of one dialect, and Scan's names for other options.
    Dialect,
    /// The margins and reductions of the search, which no handshake declares.
    Tuning,
}

/// The description of one option.
#[derive(Debug)]
pub struct OptionSpec {
    /// The name as UGI spells it.
    pub name: &'static str,
    /// One line that says what it does.
    pub help: &'static str,
    /// What it is about.
    pub group: Group,
    /// The dialects that declare it in their handshake. Every dialect accepts it.
    pub(super) declared_in: &'static [Dialect],
    pub(super) target: Target,
}

/// What an option sets.
#[derive(Debug)]
pub(super) enum Target {
    Field(fn() -> Kind, Access),
    Parameter(Parameter),
}

/// How an option's value is read from [`Options`] and stored there.
#[derive(Debug)]
pub(super) struct Access {
    pub(super) get: fn(&Options) -> String,
    /// This is called only with text that [`Kind::check`] has given.
    pub(super) set: fn(&mut Options, &str) -> Result<(), OptionError>,
}

/// An option's name without what clients spell differently: letter case, `-`, `_` and blanks.
pub(crate) fn plain_name(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_ascii_lowercase()
}

impl OptionSpec {
    /// Every option but those for [tuning](Self::for_tuning), in the order of the handshake.
    pub fn all() -> &'static [Self] {
        table::OPTIONS
    }

    /// The hidden options: one for each [`Parameter`] of the search.
    pub fn for_tuning() -> &'static [Self] {
        static HIDDEN: LazyLock<Vec<OptionSpec>> = LazyLock::new(|| {
            Vec::from_iter(Parameter::ALL.iter().map(|&it| OptionSpec {
                name: it.name(),
                help: it.help(),
                group: Group::Tuning,
                declared_in: &[],
                target: Target::Parameter(it),
            }))
        });
        &HIDDEN
    }

    /// Finds an option. Names ignore letter case, `-` and `_`.
    pub fn find(name: &str) -> Result<&'static Self, OptionError> {
        let wanted = plain_name(name);
        let mut options = Self::all().iter().chain(Self::for_tuning());
        let found = options.find(|it| plain_name(it.name) == wanted);
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    /// Finds the option that has this name, or whose name is a slip of the hand away.
    pub(crate) fn nearest(name: &str) -> Option<&'static Self> {
        const LONGEST_NAME: usize = 32;
        let name = Some(plain_name(name)).filter(|name| name.len() <= LONGEST_NAME)?;
        let edits = |option: &Self| strsim::osa_distance(&name, &plain_name(option.name));
        let nearest = Self::all().iter().min_by_key(|option| edits(option));
        nearest.filter(|option| edits(option) <= if name.len() < 7 { 1 } else { 2 })
    }

    pub(crate) fn declared_in(dialect: Dialect) -> impl Iterator<Item = &'static Self> {
        (Self::all().iter()).filter(move |option| option.declared_in.contains(&dialect))
    }

    /// The option that this one sets: itself, unless it is one of Scan's names.
    pub(crate) fn canonical(&'static self) -> &'static Self {
        let alias = table::ALIASES.iter().find(|alias| alias.0 == self.name);
        alias.and_then(|it| Self::find(it.1).ok()).unwrap_or(self)
    }

    /// The name as Hub and the command line spell it: `MultiPV` is `multi-pv`.
    pub fn hyphenated_name(&self) -> String {
        heck::ToKebabCase::to_kebab_case(self.name)
    }

    /// The values that it takes, in words.
    pub fn values(&self) -> String {
        self.kind().to_string()
    }

    /// Whether it is the game or its draw rules, under any name.
    pub fn chooses_the_rules(&'static self) -> bool {
        self.canonical().group == Group::Game
    }

    /// Whether its value is true or false.
    pub fn is_switch(&self) -> bool {
        self.kind() == Kind::Switch
    }

    /// Whether its value names a file or a folder.
    pub fn is_path(&self) -> bool {
        self.kind() == Kind::Path
    }

    /// Its value in `options`, in the form that [`Options::set`] reads.
    pub fn value(&self, options: &Options) -> String {
        match &self.target {
            Target::Field(_, access) => (access.get)(options),
            Target::Parameter(it) => options.search.parameter_for(&options.game, *it).to_string(),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.target {
            Target::Field(kind, _) => kind(),
            Target::Parameter(it) => {
                let (least, most) = it.range().into_inner();
                Kind::Integer(least.into(), most.into())
            }
        }
    }

    /// Stores text that [`Kind::check`] has given.
    pub(super) fn store(&self, options: &mut Options, text: &str) -> Result<(), OptionError> {
        match &self.target {
            Target::Field(_, access) => (access.set)(options, text)?,
            Target::Parameter(it) => _ = options.search.parameters.insert(*it, table::parsed(text)),
        }
        Ok(())
    }
}
