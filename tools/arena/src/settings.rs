//! Everything that the command line says about a match.

use std::path::PathBuf;
use std::time::Duration;

use damka_engine::{DrawRules, GameSpec, GameState};
use damka_protocol::client::{Client, ClientError, Evidence, Launch};
use log::LevelFilter;
use regex_lite::Regex;

use crate::program::Stamp;
use crate::referee::{Adjudication, Pace, TableRule};
use crate::schedule::Schedule;
use crate::stats::Sprt;
use crate::tuning::Parameter;

/// The name of a game whose rules only the engines have.
pub(crate) const GENERIC: &str = "generic";

/// What is to be played, by whom, and where the results go.
pub struct Settings {
    /// The flags as they were given.
    pub(crate) arguments: Vec<String>,
    /// `None` for a [`GENERIC`] game.
    pub(crate) game: Option<GameSpec>,
    /// The engine that alone judges a generic game.
    pub(crate) referee: Option<EngineSettings>,
    /// The options to tune. With any, the two engines are copies of one.
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) draws: DrawRules,
    pub(crate) engines: Vec<EngineSettings>,
    pub(crate) schedule: Schedule,
    pub(crate) openings: OpeningSettings,
    pub(crate) adjudication: Adjudication,
    pub(crate) table_rule: TableRule,
    pub(crate) sprt: Option<Sprt>,
    /// Whether statistics count pairs of games, and not single games.
    pub(crate) paired: bool,
    pub(crate) checks: Checks,
    pub(crate) machine: Machine,
    pub(crate) files: Files,
}

impl Settings {
    /// Whether tables could adjudicate the games, and no flag has said which.
    pub fn is_open_to_tables(&self) -> bool {
        !self.table_rule.is_chosen && self.game.as_ref().is_some_and(|it| it.variant().is_some())
    }

    /// Adjudicates by these tables if they have some for the game, and says whether they do.
    pub fn offer_tables(&mut self, tables: damka_engine::Tables) -> bool {
        let variant = self.game.as_ref().and_then(GameSpec::variant);
        self.table_rule.tables = variant
            .is_some_and(|it| tables.pieces(it) > 0)
            .then_some(tables);
        self.table_rule.tables.is_some()
    }

    /// The command that plays this match, as a shell takes it.
    pub fn command_line(&self) -> String {
        let quoted = self.arguments.iter().map(|word| {
            // A shell needs no quotes around `key=value`, and they would hide the command's shape.
            let is_plain = |c: char| c.is_alphanumeric() || "=+-_./:,".contains(c);
            match word.chars().all(is_plain) && !word.is_empty() {
                true => word.into(),
                false => shlex::try_quote(word).unwrap_or_default(),
            }
        });
        let command = if self.parameters.is_empty() {
            "match"
        } else {
            "tune"
        };
        format!("damka {command} {}", Vec::from_iter(quoted).join(" "))
    }

    /// The port on which `-live` is to show the match. 0 stands for any free one.
    pub fn live_port(&self) -> Option<u16> {
        self.files.live
    }

    /// The game in its initial position, unless it is generic.
    pub(crate) fn initial_state(&self) -> Option<Box<dyn GameState>> {
        Some(self.game.as_ref()?.start(self.draws))
    }

    pub(crate) fn seats(&self) -> usize {
        self.game.as_ref().map_or(2, GameSpec::seats)
    }

    /// Starts an engine for this match.
    pub(crate) fn start(&self, launch: &Launch) -> Result<Client, (ClientError, Box<Evidence>)> {
        let mut client = match self.initial_state() {
            Some(state) => Client::start(launch, &*state, self.draws),
            None => Client::start_generic(launch),
        }?;
        let style = &self.files.pdn_style;
        if self.checks.lines || style.pv || !style.patterns.is_empty() {
            client.keep_lines();
        }
        Ok(client)
    }
}

/// fastchess's aids to testing.
#[derive(Default)]
pub(crate) struct Checks {
    /// Whether each best line is held to the rules and to its score.
    pub(crate) lines: bool,
    /// Whether each move's latency is shown.
    pub(crate) latency: bool,
    /// Whether a warning stops the match.
    pub(crate) is_strict: bool,
    /// Whether a framework such as OpenBench reads the output.
    pub(crate) is_test_env: bool,
    /// Whether the checksum of the games is shown at the end.
    pub(crate) checksum: bool,
}

#[derive(Clone)]
pub(crate) struct EngineSettings {
    pub(crate) name: String,
    pub(crate) launch: Launch,
    /// The state of its executable when the match began.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) pace: Pace,
    /// Whether it thinks on its opponent's time.
    pub(crate) ponders: bool,
    /// Whether every game gets a new process.
    pub(crate) restart: bool,
    /// Whether a game that it loses on time is played again.
    pub(crate) replay_time_loss: bool,
}

impl EngineSettings {
    /// The value that the command line gives an option.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        let given = self
            .launch
            .options
            .iter()
            .rfind(|(given, _)| given.eq_ignore_ascii_case(name));
        given.map(|(_, value)| value.as_str())
    }
}

#[derive(Default)]
pub(crate) struct OpeningSettings {
    pub(crate) source: OpeningSource,
    pub(crate) format: Option<OpeningFormat>,
    pub(crate) encoding: damka_engine::text::Encoding,
    pub(crate) shuffle: bool,
    pub(crate) plies: Option<usize>,
    /// How many openings to pass over at first.
    pub(crate) skip: u64,
    pub(crate) seed: u64,
}

/// The name of the built-in openings. They improve from release to release, so they have no checksum.
pub(crate) const BUILT_IN: &str = "built-in openings";

#[derive(Default)]
pub(crate) enum OpeningSource {
    #[default]
    BuiltIn,
    File(PathBuf),
    Position(String),
    /// The three-move ballots of English draughts.
    Ballots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpeningFormat {
    Fen,
    Pdn,
}

/// How the match uses this machine. None of it changes what is measured.
pub(crate) struct Machine {
    pub(crate) concurrency: usize,
    /// Whether the user knows that there are too few cores.
    pub(crate) overbooked: bool,
    /// The CPUs to bind games to; an empty list stands for all that are allowed.
    pub(crate) affinity: Option<Vec<usize>>,
    pub(crate) pause: Duration,
}

/// What the match writes.
#[derive(Default)]
pub(crate) struct Files {
    pub(crate) state: Option<PathBuf>,
    /// Another state, from which a match begins that has none of its own yet.
    pub(crate) earlier_state: Option<PathBuf>,
    /// The files that a new match empties first.
    pub(crate) emptied: Vec<PathBuf>,
    pub(crate) live: Option<u16>,
    pub(crate) pdn: Option<PathBuf>,
    pub(crate) pdn_style: PdnStyle,
    pub(crate) final_positions: Option<PathBuf>,
    pub(crate) plot: Option<PathBuf>,
    pub(crate) log: Option<LogSettings>,
    pub(crate) faults: PathBuf,
}

#[derive(Default)]
pub(crate) struct PdnStyle {
    /// Whether the games are of Hex, and written as SGF instead.
    pub(crate) is_sgf: bool,
    pub(crate) event: Option<String>,
    pub(crate) site: Option<String>,
    /// No comments at all.
    pub(crate) minimal: bool,
    pub(crate) nodes: bool,
    pub(crate) speed: bool,
    pub(crate) time_left: bool,
    pub(crate) latency: bool,
    pub(crate) selective_depth: bool,
    pub(crate) hash_full: bool,
    pub(crate) table_hits: bool,
    pub(crate) pv: bool,
    /// The engine's lines that match one of these are quoted.
    pub(crate) patterns: Vec<Regex>,
}

/// What `-log` asks for.
pub struct LogSettings {
    pub(crate) path: PathBuf,
    /// The least grave kind of message to keep.
    pub level: LevelFilter,
    /// Whether to keep every line to and from the engines.
    pub traffic: bool,
}
