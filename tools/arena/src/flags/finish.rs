//! What can be settled only after the last flag, and the flags that do not go together.

use damka_engine::GameSpec;
use damka_jobs::Shard;
use damka_protocol::client::{Endpoint, Protocol};
use itertools::Itertools;

use super::group::{Usage, UsageError};
use super::{Draft, Tournament, engine};
use crate::bracket::System;
use crate::openings::BALLOTS;
use crate::schedule;
use crate::settings::{EngineSettings, OpeningSource, Settings};
use crate::stats::Model;

const DEFAULT_ROUNDS: u64 = 2;
const DEFAULT_TUNING_ROUNDS: u64 = 2_000;

impl Draft {
    pub(super) fn finish(mut self) -> Usage<Settings> {
        self.settle_engines()?;
        self.settle_schedule()?;
        let settings = &mut self.settings;
        let is_bayesian = settings.sprt.is_some_and(|it| it.model == Model::Bayesian);
        settings.paired &= settings.schedule.games_per_pair == 2 && !is_bayesian;
        match conflicts(settings).into_iter().find(|it| it.0) {
            Some((_, place, problem)) => Err(UsageError::new(place, problem)),
            None => Ok(self.settings),
        }
    }

    fn settle_engines(&mut self) -> Usage<()> {
        let settings = &mut self.settings;
        for group in &self.engines {
            let engine = engine::parse(group, &self.each, &settings.engines)?;
            settings.engines.push(engine);
        }
        if let Some(group) = &self.referee {
            // It never searches, but no engine is read without a limit.
            let own = ["name=referee", "nodes=1"].map(str::to_owned);
            settings.referee = Some(engine::parse(group, &own, &[])?);
        }
        for engine in settings.engines.iter_mut().chain(&mut settings.referee) {
            engine.launch.waits = self.waits;
        }
        // OpenBench can name a variant only in the engines' options.
        let named = settings.engines.iter().map(|it| it.option("Game"));
        if let (Ok(Some(name)), false) = (named.clone().all_equal_value(), self.names_game) {
            let game = GameSpec::load(name).map_err(|it| UsageError::new("option.Game", it))?;
            settings.game = Some(game);
        }
        if self.style.is_tuning {
            settings.engines = copies(settings)?;
        }
        Ok(())
    }

    fn settle_schedule(&mut self) -> Usage<()> {
        let settings = &mut self.settings;
        let (engines, seats) = (settings.engines.len(), settings.seats());
        let schedule = &mut settings.schedule;
        if self.games > 2 {
            // As in fastchess, `-games 100` is taken for a slip of `-rounds 100`.
            self.games = schedule
                .rounds
                .replace(self.games)
                .unwrap_or(DEFAULT_ROUNDS);
        }
        schedule.games_per_pair = match self.games {
            1 => 1,
            2 => seats,
            _ => {
                return Err(UsageError::new(
                    "-games",
                    "an opening has 1 or 2; see -rounds",
                ));
            }
        };
        let seeds = if self.tournament == Tournament::Gauntlet {
            self.seeds
        } else {
            engines
        };
        schedule.lineups = schedule::lineups(engines, seeds, seats);
        schedule.system = match (self.tournament, self.stages) {
            // This many stages leave at most one engine that has won them all.
            (Tournament::Swiss, None) => Some(System::Swiss(engines.next_power_of_two().ilog2())),
            (Tournament::Swiss, Some(stages)) => Some(System::Swiss(stages)),
            (_, Some(_)) => return Err(UsageError::new("-stages", "it needs -tournament swiss")),
            (Tournament::Knockout, None) => Some(System::Knockout),
            _ => None,
        };
        if settings.sprt.is_none() {
            schedule
                .rounds
                .get_or_insert(match settings.openings.source {
                    _ if self.style.is_tuning => DEFAULT_TUNING_ROUNDS,
                    OpeningSource::Ballots => BALLOTS.matches("startpos").count() as u64,
                    _ => DEFAULT_ROUNDS,
                });
        }
        Ok(())
    }
}

/// The two copies of the engine that is tuned.
fn copies(settings: &Settings) -> Usage<Vec<EngineSettings>> {
    let commands = (settings.engines.iter()).map(|it| (&it.launch.program, &it.launch.arguments));
    if commands.dedup().count() != 1 {
        return Err(UsageError::new(
            "-engine",
            "tuning takes one engine; see damka tune -help",
        ));
    } else if settings.parameters.is_empty() {
        return Err(UsageError::new(
            "-param",
            "there is nothing to tune; see damka tune -help",
        ));
    }
    let engine = &settings.engines[0];
    let copy = |sign| EngineSettings {
        name: format!("{}{sign}", engine.name),
        ..engine.clone()
    };
    Ok(vec![copy('+'), copy('-')])
}

/// Whether each conflict holds, with its flag and its cause.
fn conflicts(settings: &Settings) -> Vec<(bool, &'static str, &'static str)> {
    let Settings {
        engines,
        schedule,
        parameters,
        game,
        ..
    } = settings;
    let any = |test: fn(&EngineSettings) -> bool| engines.iter().chain(&settings.referee).any(test);
    let has_fixed_port = any(
        |it| matches!(it.launch.protocol, Protocol::Dxp { endpoint, .. } if endpoint != Endpoint::Listen(0)),
    );
    let (is_test, is_shard) = (settings.sprt.is_some(), schedule.shard != Shard::WHOLE);
    let (has_stages, is_tuning) = (schedule.system.is_some(), !parameters.is_empty());
    let has_ballots = matches!(settings.openings.source, OpeningSource::Ballots);
    let is_english = game.as_ref().is_some_and(|it| it.to_string() == "english");
    let has_twins = !parameters
        .iter()
        .map(|it| it.name.to_lowercase())
        .all_unique();
    let can_ponder = game.is_some() && settings.seats() == 2;
    vec![
        (
            engines.len() < 2,
            "-engine",
            "a match needs two engines or more; see damka match -help",
        ),
        (
            is_test && engines.len() > 2,
            "-sprt",
            "the test compares two engines, and there are more",
        ),
        (
            is_test && (has_stages || is_tuning),
            "-sprt",
            "this event has a length of its own",
        ),
        (
            is_shard && schedule.rounds.is_none(),
            "-shard",
            "a shard plays a fixed share, so it needs -rounds",
        ),
        (
            is_shard && has_stages,
            "-shard",
            "each stage needs all results of the last",
        ),
        (
            has_stages && (settings.seats() > 2 || is_tuning),
            "-tournament",
            "stages are for games between two different engines",
        ),
        (
            has_fixed_port && settings.machine.concurrency > 1,
            "-concurrency",
            "a DXP engine on a fixed port can play only one game at a time",
        ),
        (
            has_ballots && !is_english,
            "-openings",
            "the three-move ballots need -game english",
        ),
        (has_twins, "-param", "two have the same name"),
        (
            is_tuning && any(|it| matches!(it.launch.protocol, Protocol::Dxp { .. })),
            "-param",
            "DXP has no options",
        ),
        (
            game.is_some() && settings.referee.is_some(),
            "-referee",
            "it needs -game generic",
        ),
        (
            game.is_none() && any(|it| it.launch.protocol != Protocol::Ugi),
            "-game generic",
            "only UGI has queries",
        ),
        (
            game.is_none() && settings.table_rule.tables.is_some(),
            "-tb",
            "a generic game has no tables",
        ),
        (
            settings.files.pdn_style.is_sgf && game.as_ref().is_none_or(|it| it.hex().is_none()),
            "-sgfout",
            "SGF is for Hex",
        ),
        (
            !can_ponder && any(|it| it.ponders),
            "ponder=",
            "it needs a game of two players whose rules damka has",
        ),
    ]
}
