//! Reads fastchess's flags, and ours in the same style.

use damka_tablebases::DEFAULT_CACHE_MIB;

mod engine;
mod finish;
mod group;
#[cfg(test)]
mod tests;
mod topics;

use std::mem;
use std::path::PathBuf;
use std::time::Duration;

use damka_protocol::client::Waits;

use super::report::{Layout, Style};
use super::schedule::Schedule;
use super::settings::{Files, GENERIC, Machine, OpeningSource, Settings};
use super::store::MatchState;
use damka_jobs::Shard;
pub use group::UsageError;
use group::{Group, Usage};

/// The flags, explained.
pub const HELP: &str = include_str!("help.txt");

/// Those that `damka tune` adds.
pub const TUNE_HELP: &str = include_str!("tune_help.txt");

const MAX_ROUNDS: u64 = 1_000_000_000;
const MAX_STAGES: u64 = 1_000;
/// The rounds between two lines of a tuning run.
const TUNING_INTERVAL: u64 = 100;
const MAX_COUNT: u64 = u32::MAX as u64;
/// What `-quick` stands for, besides its engines and book.
const QUICK: &str = "-each tc=10+0.1 -rounds 25000 -draw movenumber=30 movecount=8 score=8 \
                     -output format=cutechess";

/// What a command line asks for.
pub enum Invocation {
    /// Show [`HELP`].
    Help,
    /// Show the version.
    Version,
    /// Run `damka check-engine` on this program, with its arguments.
    Check(Vec<String>),
    /// Add up these state files.
    Merge(Vec<PathBuf>, Style),
    /// Play a match.
    Play(Box<Settings>, Style),
}

/// Reads the flags of `damka match`.
pub fn parse(arguments: Vec<String>) -> Result<Invocation, UsageError> {
    parse_as(arguments, false)
}

/// Reads the flags of `damka tune`.
pub fn parse_tuning(arguments: Vec<String>) -> Result<Invocation, UsageError> {
    parse_as(arguments, true)
}

fn parse_as(arguments: Vec<String>, is_tuning: bool) -> Usage<Invocation> {
    if let [flag, command @ ..] = &arguments[..]
        && flag.trim_start_matches('-') == "compliance"
    {
        return Ok(Invocation::Check(command.to_vec()));
    }
    let arguments = with_stored_flags(arguments)?;
    let groups = group::split(&arguments)?;
    let has = |flags: &[&str]| {
        groups
            .iter()
            .any(|group| flags.contains(&group.flag.as_str()))
    };
    if has(&["-help", "-h"]) {
        return Ok(Invocation::Help);
    }
    if has(&["-version", "-v"]) {
        return Ok(Invocation::Version);
    }
    let mut draft = Draft::new(arguments);
    if is_tuning {
        (draft.style.is_tuning, draft.style.rating_interval) = (true, TUNING_INTERVAL);
    }
    for group in groups {
        draft.read(group)?;
    }
    let style = draft.style;
    Ok(match draft.merge.take() {
        Some(files) => Invocation::Merge(files, style),
        None => Invocation::Play(Box::new(draft.finish()?), style),
    })
}

/// `-config file=STATE` without engines stands for the command that wrote that state.
fn with_stored_flags(arguments: Vec<String>) -> Usage<Vec<String>> {
    let mut groups = group::split(&arguments)?;
    if groups
        .iter()
        .any(|group| matches!(group.flag.as_str(), "-engine" | "-quick"))
    {
        return Ok(arguments);
    }
    let Some(config) = groups.iter_mut().rfind(|group| group.flag == "-config") else {
        return Ok(arguments);
    };
    if config.switch("discard")? == Some(true) {
        return Ok(arguments);
    }
    let stored = MatchState::load(&config.file()?).map_err(|error| config.error(error))?;
    Ok([stored.arguments, arguments].concat())
}

#[derive(Clone, Copy, PartialEq)]
enum Tournament {
    RoundRobin,
    Gauntlet,
    Swiss,
    Knockout,
}

/// The settings so far, and what can be settled only after the last flag.
struct Draft {
    settings: Settings,
    style: Style,
    engines: Vec<Group>,
    each: Vec<String>,
    referee: Option<Group>,
    /// Whether `-game` was given, or a `-variant` other than the one that OpenBench always gives.
    names_game: bool,
    tournament: Tournament,
    seeds: usize,
    stages: Option<u32>,
    games: u64,
    waits: Waits,
    merge: Option<Vec<PathBuf>>,
}

impl Draft {
    fn new(arguments: Vec<String>) -> Self {
        let settings = Settings {
            arguments,
            game: Some(Default::default()),
            referee: None,
            parameters: Vec::new(),
            checks: Default::default(),
            draws: Default::default(),
            engines: Vec::new(),
            schedule: Schedule {
                lineups: Vec::new(),
                system: None,
                rounds: None,
                games_per_pair: 2,
                swap: true,
                reverse: false,
                shard: Shard::WHOLE,
            },
            openings: Default::default(),
            adjudication: Default::default(),
            table_rule: Default::default(),
            sprt: None,
            paired: true,
            machine: Machine {
                concurrency: 1,
                overbooked: false,
                affinity: None,
                pause: Duration::ZERO,
            },
            files: Files {
                faults: "damka-faults".into(),
                ..Files::default()
            },
        };
        Self {
            settings,
            style: Style::default(),
            engines: Vec::new(),
            each: Vec::new(),
            referee: None,
            names_game: false,
            tournament: Tournament::RoundRobin,
            seeds: 1,
            stages: None,
            games: 2,
            waits: Waits::default(),
            merge: None,
        }
    }

    fn read(&mut self, mut group: Group) -> Usage<()> {
        let Settings {
            schedule,
            openings,
            adjudication,
            table_rule,
            checks,
            machine,
            files,
            ..
        } = &mut self.settings;
        let style = &mut self.style;
        let keys = &mut group;
        let millis = |keys: &mut Group| keys.number(0..=MAX_COUNT).map(Duration::from_millis);
        match keys.flag.as_str() {
            "-engine" => {
                self.engines.push(group);
                return Ok(());
            }
            "-each" => self.each.append(&mut keys.words),
            "-quick" => self.quick(keys)?,
            "-referee" => {
                self.referee = Some(group);
                return Ok(());
            }
            "-param" if style.is_tuning => self.settings.parameters.push(topics::parameter(keys)?),
            "-param" => return Err(keys.error("it is a flag of damka tune")),
            "-variant" if keys.words == ["fischerandom"] => {
                return Err(keys.error("fischerandom is a kind of chess, and means nothing here"));
            }
            "-variant" if keys.words == ["standard"] => keys.words.clear(),
            "-game" | "-variant" => {
                self.names_game = true;
                self.settings.game =
                    keys.value_by(|name| match name.eq_ignore_ascii_case(GENERIC) {
                        true => Ok(None),
                        false => damka_engine::GameSpec::load(name).map(Some),
                    })?;
            }
            "-drawrules" => self.settings.draws = keys.value()?,

            "-rounds" => schedule.rounds = Some(keys.number(1..=MAX_ROUNDS)?),
            "-repeat" if keys.words.is_empty() => self.games = 2,
            "-games" | "-repeat" => self.games = keys.number(1..=MAX_ROUNDS)?,
            "-stages" => self.stages = Some(keys.number(1..=MAX_STAGES)? as u32),
            "-noswap" => schedule.swap = false,
            "-reverse" => schedule.reverse = true,
            "-shard" => schedule.shard = keys.value()?,
            "-seeds" => self.seeds = keys.number(1..=MAX_COUNT)? as usize,
            "-tournament" => {
                self.tournament = match keys.value::<String>()?.as_str() {
                    "roundrobin" | "round-robin" => Tournament::RoundRobin,
                    "gauntlet" => Tournament::Gauntlet,
                    "swiss" => Tournament::Swiss,
                    "knockout" => Tournament::Knockout,
                    _ => return Err(keys.error("expected roundrobin, gauntlet, swiss or knockout")),
                }
            }

            "-openings" => topics::openings(keys, openings)?,
            "-fen" => openings.source = OpeningSource::Position(keys.value()?),
            "-srand" | "-seed" => openings.seed = keys.value()?,
            "-draw" => adjudication.draw = Some(topics::draw(keys)?),
            "-resign" => adjudication.resign = Some(topics::resign(keys)?),
            "-tb" => {
                table_rule.tables = keys.value_by(|path| {
                    let open = || damka_tablebases::open(path.as_ref(), DEFAULT_CACHE_MIB);
                    (path != "none").then(open).transpose()
                })?;
                table_rule.is_chosen = true;
            }
            "-tbpieces" => {
                table_rule.pieces = Some(keys.number(0..=MAX_COUNT)? as u32).filter(|&it| it > 0)
            }
            "-tbadjudicate" => {
                table_rule.only_draws = match keys.value::<String>()?.to_uppercase().as_str() {
                    "BOTH" => None,
                    "DRAW" => Some(true),
                    "WIN_LOSS" => Some(false),
                    _ => return Err(keys.error("expected BOTH, WIN_LOSS or DRAW")),
                }
            }
            "-tbignore50" => table_rule.ignores_counters = true,
            "-maxmoves" => adjudication.max_moves = Some(keys.number(1..=MAX_COUNT)? as u32),
            "-sprt" => self.settings.sprt = Some(topics::sprt(keys)?),
            "-report" => self.settings.paired = keys.switch("penta")?.unwrap_or(true),

            "-concurrency" => machine.concurrency = topics::concurrency(keys)?,
            "-force-concurrency" => machine.overbooked = true,
            "-use-affinity" => machine.affinity = Some(topics::cpus(keys)?),
            "-wait" => machine.pause = millis(keys)?,
            "-startup-ms" => self.waits.start = Some(millis(keys)?),
            "-ucinewgame-ms" => self.waits.new_game = Some(millis(keys)?),
            "-ping-ms" => self.waits.ping = Some(millis(keys)?),
            // Engines are always restarted, and every game is saved.
            "-recover" => {}
            "-autosaveinterval" => _ = keys.number(0..=MAX_COUNT)?,

            "-state" => files.state = Some(keys.file()?),
            "-config" => topics::config(keys, files)?,
            "-pdnout" | "-pgnout" => topics::pdn(keys, files)?,
            "-sgfout" => topics::sgf(keys, files)?,
            "-event" => files.pdn_style.event = Some(keys.text()?),
            "-site" => files.pdn_style.site = Some(keys.text()?),
            "-fenout" | "-epdout" => {
                files.final_positions = Some(topics::appended(keys, files, "damka-positions.fen")?)
            }
            "-live" => files.live = Some(keys.get("port")?.unwrap_or(0)),
            "-plot" => files.plot = Some(keys.file()?),
            "-log" => files.log = topics::log(keys, files)?,
            "-faults" => files.faults = keys.require("dir")?,

            "-json" => style.layout = Layout::Json,
            "-output" => {
                let layouts = [
                    ("fastchess", Layout::Fastchess),
                    ("cutechess", Layout::Cutechess),
                    ("json", Layout::Json),
                ];
                style.layout = keys
                    .choice("format", &layouts)?
                    .unwrap_or(Layout::Fastchess);
            }
            "-ratinginterval" => style.rating_interval = keys.number(0..=MAX_COUNT)?,
            "-scoreinterval" => style.score_interval = keys.number(0..=MAX_COUNT)?,
            "-merge" => {
                let words = mem::take(&mut keys.words);
                let name = |word: &String| word.strip_prefix("file=").unwrap_or(word).into();
                self.merge
                    .get_or_insert_default()
                    .extend(words.iter().map(name));
            }
            "-check-mate-pvs" => checks.lines = true,
            "-show-latency" => checks.latency = true,
            "-strict" => checks.is_strict = true,
            "-testEnv" => (checks.is_test_env, style.is_dense) = (true, true),
            "-crc32" => checks.checksum = keys.switch("pgn")?.unwrap_or(true),
            "-compliance" => return Err(keys.error("it has to be the first flag")),
            "-debug" => return Err(keys.error("use -log file=F engine=true")),
            _ => return Err(keys.error("no such flag; see damka match -help")),
        }
        group.finish()
    }

    fn quick(&mut self, keys: &mut Group) -> Usage<()> {
        self.settings.machine.concurrency = topics::cores_less(2);
        let mut words = Vec::from_iter(QUICK.split(' ').map(str::to_owned));
        for command in keys.all("cmd") {
            words.extend(["-engine".to_owned(), format!("cmd={command}")]);
        }
        for book in keys.all("book") {
            words.extend([
                "-openings".to_owned(),
                format!("file={book}"),
                "order=random".to_owned(),
            ]);
        }
        group::split(&words)?
            .into_iter()
            .try_for_each(|group| self.read(group))
    }
}
