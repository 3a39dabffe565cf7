//! The flags that take several keys.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use log::LevelFilter;

use super::group::{Group, Usage};
use crate::referee::{DrawRule, ResignRule};
use crate::settings::{Files, LogSettings, OpeningFormat, OpeningSettings, OpeningSource};
use crate::stats::{Model, Sprt};
use crate::tuning::Parameter;

/// Beyond this the expected score is too close to 0 or 1 for the test to mean anything.
const GREATEST_ELO: f64 = 400.0;
/// The most CPUs that an affinity mask holds.
const MAX_CPUS: usize = 1024;
const MAX_CONCURRENCY: i64 = 4096;
/// The steps in a parameter's range, unless `step=` is given.
const STEPS: f64 = 10.0;

pub(super) fn sprt(keys: &mut Group) -> Usage<Sprt> {
    let models = [
        ("normalized", Model::Normalized),
        ("normalised", Model::Normalized),
        ("logistic", Model::Logistic),
        ("bayesian", Model::Bayesian),
    ];
    let sprt = Sprt {
        elo0: keys.require("elo0")?,
        elo1: keys.require("elo1")?,
        alpha: keys.get("alpha")?.unwrap_or(0.05),
        beta: keys.get("beta")?.unwrap_or(0.05),
        model: keys.choice("model", &models)?.unwrap_or(Model::Normalized),
    };
    if !(-GREATEST_ELO <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= GREATEST_ELO) {
        return Err(keys.error(format!(
            "elo0 must be below elo1, and both within {GREATEST_ELO} of 0"
        )));
    }
    if !(sprt.alpha > 0.0 && sprt.beta > 0.0 && sprt.alpha + sprt.beta < 1.0) {
        return Err(keys.error("alpha and beta must be above 0, and add up to less than 1"));
    }
    Ok(sprt)
}

pub(super) fn draw(keys: &mut Group) -> Usage<DrawRule> {
    Ok(DrawRule {
        move_number: keys.get("movenumber")?.unwrap_or(0),
        move_count: keys.get("movecount")?.map_or(1, NonZeroU32::get),
        score: keys.get("score")?.unwrap_or(0),
    })
}

pub(super) fn resign(keys: &mut Group) -> Usage<ResignRule> {
    Ok(ResignRule {
        move_count: keys.get("movecount")?.map_or(1, NonZeroU32::get),
        score: keys.get("score")?.unwrap_or(0),
        two_sided: keys.switch("twosided")?.unwrap_or(false),
    })
}

pub(super) fn openings(keys: &mut Group, openings: &mut OpeningSettings) -> Usage<()> {
    let (fen, pdn) = (OpeningFormat::Fen, OpeningFormat::Pdn);
    openings.format = keys.choice(
        "format",
        &[("fen", fen), ("epd", fen), ("pdn", pdn), ("pgn", pdn)],
    )?;
    openings.shuffle =
        keys.choice("order", &[("sequential", false), ("random", true)])? == Some(true);
    openings.encoding = keys.get("encoding")?.unwrap_or_default();
    // fastchess has only this policy, and writes -1 for no limit.
    keys.choice("policy", &[("round", ())])?;
    keys.words.retain(|word| word != "plies=-1");
    openings.plies = keys.get("plies")?;
    openings.skip = keys
        .get("start")?
        .map_or(0, |start: NonZeroU32| NonZeroU64::from(start).get() - 1);
    openings.source = match keys.choice("deck", &[("three-move", ())])? {
        Some(()) => OpeningSource::Ballots,
        None => OpeningSource::File(keys.file()?),
    };
    Ok(())
}

pub(super) fn parameter(keys: &mut Group) -> Usage<Parameter> {
    let name: String = keys.require("name")?;
    keys.flag = format!("-param {name}");
    let is_range = |word: &&String| {
        ["start=", "min=", "max="]
            .iter()
            .any(|it| word.starts_with(it))
    };
    let is_whole = !(keys.words.iter().filter(is_range)).any(|word| word.contains(['.', 'e', 'E']));
    let [start, min, max]: [f64; 3] = [
        keys.require("start")?,
        keys.require("min")?,
        keys.require("max")?,
    ];
    // Whole numbers that are closer than one would often give both copies the same value.
    let least_step = if is_whole { 0.5 } else { 0.0 };
    let step = keys
        .get("step")?
        .unwrap_or(((max - min) / STEPS).max(least_step));
    let rate: Option<f64> = keys.get("rate")?;
    if !(min < max && (min..=max).contains(&start) && ((max - min) as f32).is_finite()) {
        return Err(keys.error("min must be below max, and start between them"));
    }
    if !(step > 0.0 && step <= max - min && rate.is_none_or(|it| it > 0.0 && it <= 1.0)) {
        return Err(
            keys.error("step must be above 0 and fit the range, and rate be above 0 and at most 1")
        );
    }
    Ok(Parameter {
        name,
        start,
        min,
        max,
        step,
        rate,
        is_whole,
    })
}

/// All cores but `spare`, and at least one.
pub(super) fn cores_less(spare: usize) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.saturating_sub(spare).max(1)
}

pub(super) fn concurrency(keys: &mut Group) -> Usage<usize> {
    match keys.value::<i64>() {
        Ok(games @ 1..=MAX_CONCURRENCY) => Ok(games as usize),
        Ok(spare @ ..=0) => Ok(cores_less(spare.unsigned_abs() as usize)),
        _ => Err(keys.error(format!(
            "expected a number from 1 to {MAX_CONCURRENCY}, or -N for all cores but N"
        ))),
    }
}

/// The flags of `file=` have been taken by now, and what is left to say is where results go.
pub(super) fn config(keys: &mut Group, files: &mut Files) -> Usage<()> {
    let new: Option<PathBuf> = keys.get("outname")?;
    let is_discarded = keys.switch("discard")? == Some(true);
    let has_results = keys.switch("stats")? != Some(false) && !is_discarded;
    let old = (new.is_none() || !keys.words.is_empty())
        .then(|| keys.file())
        .transpose()?;
    let old = old.filter(|_| has_results);
    files.state = new.or(old.clone());
    files.earlier_state = old.filter(|old| files.state.as_ref() != Some(old));
    Ok(())
}

/// A file that is added to, or that `append=false` has a new match empty first.
pub(super) fn appended(keys: &mut Group, files: &mut Files, default: &str) -> Usage<PathBuf> {
    let is_emptied = keys.switch("append")? == Some(false);
    let path = if keys.words.is_empty() {
        default.into()
    } else {
        keys.file()?
    };
    files.emptied.retain(|it| *it != path);
    files.emptied.extend(is_emptied.then(|| path.clone()));
    Ok(path)
}

pub(super) fn pdn(keys: &mut Group, files: &mut Files) -> Usage<()> {
    // These are notations of chess. Each of our games has only one.
    keys.choice("notation", &[("san", ()), ("lan", ()), ("uci", ())])?;
    let style = &mut files.pdn_style;
    for (key, setting) in [
        ("min", &mut style.minimal),
        ("nodes", &mut style.nodes),
        ("nps", &mut style.speed),
        ("timeleft", &mut style.time_left),
        ("latency", &mut style.latency),
        ("seldepth", &mut style.selective_depth),
        ("hashfull", &mut style.hash_full),
        ("tbhits", &mut style.table_hits),
        ("pv", &mut style.pv),
    ] {
        *setting = keys.switch(key)?.unwrap_or(false);
    }
    let patterns: Result<_, _> = keys.all("match_line").iter().map(|it| it.parse()).collect();
    style.patterns = patterns.map_err(|error| keys.error(format!("match_line=: {error}")))?;
    style.is_sgf = false;
    files.pdn = Some(appended(keys, files, "damka-games.pdn")?);
    Ok(())
}

pub(super) fn sgf(keys: &mut Group, files: &mut Files) -> Usage<()> {
    files.pdn_style.is_sgf = true;
    files.pdn = Some(appended(keys, files, "damka-games.sgf")?);
    Ok(())
}

pub(super) fn log(keys: &mut Group, files: &mut Files) -> Usage<Option<LogSettings>> {
    let levels = [
        ("trace", LevelFilter::Trace),
        ("info", LevelFilter::Info),
        ("warn", LevelFilter::Warn),
        ("err", LevelFilter::Error),
        ("fatal", LevelFilter::Error),
    ];
    // Every line is written at once in any case.
    keys.switch("realtime")?;
    let level = keys.choice("level", &levels)?.unwrap_or(LevelFilter::Warn);
    let traffic = keys
        .switch("engine")?
        .unwrap_or(level == LevelFilter::Trace);
    if keys.switch("compress")? == Some(true) {
        return Err(keys.error(
            "a compressed log would lose its last lines in a kill; compress it afterwards",
        ));
    }
    // As in fastchess, nothing is logged without a file.
    let path = appended(keys, files, "")?;
    Ok((path != PathBuf::new()).then_some(LogSettings {
        level,
        traffic,
        path,
    }))
}

/// A list such as `3,5,7-11`, or nothing.
pub(super) fn cpus(keys: &mut Group) -> Usage<Vec<usize>> {
    if keys.words.is_empty() {
        return Ok(Vec::new());
    }
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last) = (first.parse().ok()?, last.parse().ok()?);
        (first <= last && last < MAX_CPUS).then_some(first..=last)
    };
    let ranges: Option<Vec<_>> = keys.value::<String>()?.split(',').map(range).collect();
    let ranges = ranges.ok_or_else(|| keys.error("expected CPUs, such as 3,5,7-11"))?;
    Ok(ranges.into_iter().flatten().collect())
}
