//! The one place where a game's name becomes a type.

use std::fmt;
use std::str::FromStr;

use crate::choice::choice;
use crate::error::{SpecError, excerpt};
use crate::games::draughts::{Draughts, Family, FamilyName, Variant, family};
use crate::play::Play;
use crate::state::GameState;

choice! {
    /// Whose rules decide when a game is drawn.
    DrawRules, "draw rules" {
        /// The rules of the variant's federation.
        #[default]
        Federation = "federation",
        /// The rules as lidraughts applies them, for the variants that it offers.
        Lidraughts = "lidraughts",
        /// No draw by repetition, move count or material.
        None = "none",
    }
}

/// A game with its parameters, parsed from `NAME` or `NAME:key=value,...`.
///
/// ```
/// use damka_engine::{DrawRules, GameSpec};
///
/// let spec: GameSpec = "Checkers".parse()?;
/// assert_eq!(spec.to_string(), "english");
/// assert_eq!(spec.start(DrawRules::Federation).legal_moves().len(), 7);
/// # Ok::<(), damka_engine::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSpec(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Draughts(&'static Variant),
}

impl GameSpec {
    pub(crate) fn draughts(variant: &'static Variant) -> Self {
        Self(Kind::Draughts(variant))
    }

    /// A new game at its initial position.
    pub fn start(&self, draws: DrawRules) -> Box<dyn GameState> {
        fn start<F: Family>(variant: &'static Variant, draws: DrawRules) -> Box<dyn GameState> {
            let game = Draughts::<F>::new(variant, draws);
            Box::new(Play::new(variant.spec(), game))
        }
        let Kind::Draughts(variant) = self.0;
        match variant.family {
            FamilyName::Flying => start::<family::Flying>(variant, draws),
            FamilyName::Wide => start::<family::Wide>(variant, draws),
            FamilyName::Spanish => start::<family::Spanish>(variant, draws),
            FamilyName::Short => start::<family::Short>(variant, draws),
            FamilyName::Frisian => start::<family::Frisian>(variant, draws),
            FamilyName::Thai => start::<family::Thai>(variant, draws),
            FamilyName::Turkish => start::<family::Turkish>(variant, draws),
        }
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        match self.0 {
            Kind::Draughts(_) => 2,
        }
    }

    /// The variant, if the game is draughts.
    pub fn variant(&self) -> Option<&'static Variant> {
        let Kind::Draughts(variant) = self.0;
        Some(variant)
    }
}

impl Default for GameSpec {
    /// International draughts.
    fn default() -> Self {
        Variant::all()[0].spec()
    }
}

impl fmt::Display for GameSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Kind::Draughts(variant) = self.0;
        f.pad(variant.name)
    }
}

impl FromStr for GameSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, parameters) = text.split_once(':').unwrap_or((text, ""));
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        let variant = Variant::all()
            .iter()
            .find(|variant| is_name(&variant.name) || variant.aliases.iter().any(is_name))
            .ok_or_else(|| SpecError::Unknown {
                kind: "game",
                name: excerpt(name),
                choices: Variant::all().iter().map(Variant::name).collect(),
            })?;
        match parameters.trim() {
            "" => Ok(variant.spec()),
            parameter => Err(SpecError::Parameter {
                game: variant.name,
                parameter: excerpt(parameter),
            }),
        }
    }
}

/// A game that damka plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// Its name in a spec.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// Its rules in a few sentences.
    pub summary: String,
    /// The game with default parameters.
    pub spec: GameSpec,
}

/// Every game that damka plays.
pub fn catalog() -> Vec<CatalogEntry> {
    let entry = |variant: &'static Variant| CatalogEntry {
        name: variant.name,
        aliases: variant.aliases,
        summary: variant.summary(),
        spec: variant.spec(),
    };
    Variant::all().iter().map(entry).collect()
}
