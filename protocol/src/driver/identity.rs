//! What an engine declares in its handshake, and the check of the user's options against it.

use super::{ClientError, ClientResult};
use crate::options::{Group, Kind, OptionSpec, plain_name};
use crate::wire::{NAME, error_text, first_word};

/// An option that an engine has declared.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    name: String,
    default: String,
    kind: Kind,
}

impl Declaration {
    pub(crate) fn new(name: &str, default: &str, kind: Kind) -> Self {
        let (name, default) = (name.to_owned(), default.to_owned());
        // An engine that lists no choices has not said what it refuses.
        let kind = Some(kind).filter(|kind| *kind != Kind::Choice(Vec::new()));
        let kind = kind.unwrap_or(Kind::Text);
        Self {
            name,
            default,
            kind,
        }
    }
}

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// Its name and version.
    pub name: String,
    /// The protocol and version that it turned out to speak.
    pub dialect: &'static str,
    pub(crate) options: Vec<Declaration>,
}

impl Identity {
    /// The default of an option, if the engine declares it. Letter case, `-` and `_` are ignored.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.declared(name).map(|option| option.default.as_str())
    }

    fn declared(&self, name: &str) -> Option<&Declaration> {
        let is_named = |option: &&Declaration| plain_name(&option.name) == plain_name(name);
        self.options.iter().find(is_named)
    }

    /// Gives the options to send, in the engine's spelling, or refuses one that it does not take.
    ///
    /// Those of `ours` come first. They are left out if the engine does not declare them, or if
    /// the user has set them.
    pub(crate) fn settings(
        &self,
        ours: impl IntoIterator<Item = (&'static str, String)>,
        users: &[(String, String)],
    ) -> ClientResult<Vec<(String, String)>> {
        let is_left_to_us = |name| users.iter().all(|it| plain_name(&it.0) != plain_name(name));
        let ours = ours.into_iter();
        let ours = ours.filter(|&(name, _)| self.declared(name).is_some() && is_left_to_us(name));
        let all = (ours.map(|(name, value)| (name.to_owned(), value))).chain(users.iter().cloned());
        all.map(|(name, value)| self.setting(name, value))
            .collect::<Result<_, _>>()
            .map_err(|why| ClientError::Refused(error_text(why)))
    }

    fn setting(&self, name: String, value: String) -> Result<(String, String), String> {
        match self.declared(&name) {
            Some(option) => match option.kind.check(&value) {
                Some(value) => Ok((option.name.clone(), value)),
                None => Err(format!("{name} takes {}, not '{value}'", option.kind)),
            },
            None if self.takes_undeclared(&name) => Ok((name, value)),
            None => Err(format!("it does not declare the option {name}")),
        }
    }

    /// damka declares `Hash` in UGI and `tt-size` in Hub, but takes either name in both. It
    /// declares the options for tuning in neither.
    fn takes_undeclared(&self, name: &str) -> bool {
        let canonical = |name: &str| Some(OptionSpec::find(name).ok()?.canonical().name);
        let mut declared = self.options.iter().filter_map(|it| canonical(&it.name));
        let is_hidden = OptionSpec::find(name).is_ok_and(|it| it.group == Group::Tuning);
        first_word(&self.name).0 == NAME
            && (is_hidden || declared.any(|it| Some(it) == canonical(name)))
    }
}
