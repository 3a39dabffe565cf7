//! `damka analyse FILE`: where the games of a file went wrong.

mod annotate;
mod judgement;
mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use damka_engine::{DrawRules, Engine, GameSpec, GameState, Limits};
use damka_files::Kind;
use damka_jobs::Workers;
use damka_protocol::pdn::{Basis, Cause, Fitter, Game};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

pub(crate) use self::annotate::sign;
use self::judgement::Review;
use crate::destination::Destination;
use crate::encoding::EncodingFlag;
use crate::failure::Outcome;
use crate::flags::{OutputFlag, SearchFlags};
use crate::input::Input;
use crate::pdn::{Problem, Source};
use crate::scores::score_json;

#[derive(clap::Args)]
#[command(next_help_heading = "For files")]
pub(crate) struct Files {
    /// Games in PDN to annotate, or a position on each line; - is stdin
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves", "sgf", "trace", "tree"])]
    pub(crate) games: Vec<PathBuf>,
    /// Write the annotated games here, and print only the summaries [default: stdout]
    #[arg(long, short, value_name = "FILE", requires = "games")]
    output: Option<PathBuf>,
    /// Also write a report with diagrams and a graph of the score
    #[arg(long, value_name = "FILE", requires = "games")]
    html: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) encoding: EncodingFlag,
}

impl Files {
    pub(crate) fn names_an_output(&self) -> bool {
        self.output.is_some() || self.html.is_some()
    }
}

/// How to look at each position.
pub(crate) struct Method<'a> {
    /// For games whose tags name none.
    pub(crate) game: Option<&'a GameSpec>,
    pub(crate) draws: DrawRules,
    pub(crate) search: &'a SearchFlags,
    pub(crate) limits: Limits,
}

pub(crate) fn run(files: &Files, first: Input, method: &Method<'_>, output: OutputFlag) -> Outcome {
    let source =
        Source::new(&files.games, method.game, files.encoding.get())?.beginning_with(first);
    let mut guard = source.guard()?;
    let games_file = guard.optional_output(files.output.as_deref(), Kind::GAMES)?;
    let page_file = guard.optional_output(files.html.as_deref(), Kind::REPORT)?;
    let prints_games = files.output.is_none() && !output.json;
    let mut games = (prints_games || files.output.is_some())
        .then(|| Destination::open(games_file.as_ref()))
        .transpose()?;
    let mut page = (page_file.is_some())
        .then(|| Destination::open(page_file.as_ref()))
        .transpose()?;
    page.iter_mut()
        .try_for_each(|page| page.write(&report::head()))?;

    let engines = method.search.engine_for_each_thread()?;
    let settings = engines[0].settings.clone();
    let workers = Workers::new(engines)?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} moves")?;
    let (mut number, mut faulty, mut fitter) = (0_u64, 0, Fitter::default());
    let say = |path: &Path, line, remark: String| {
        writeln!(io::stderr(), "{}", Problem::new(path, line, remark))
    };
    source.each(|path, mut entry| {
        if games.is_some() || page.is_some() {
            entry
                .check_whole()
                .map_err(|error| Problem::of(path, &error))?;
        }
        number += u64::from(!entry.is_remark());
        if entry.fault.is_none() && entry.game.has_unknown_turn() {
            entry.fault = Some(Cause::UnknownTurn.at(entry.game.line));
        }
        if let Some(fault) = &entry.fault {
            faulty += 1;
            say(path, fault.line, fault.cause.to_string())?;
        }
        if !entry.is_understood || entry.is_remark() {
            return games
                .iter_mut()
                .try_for_each(|games| games.write(&entry.verbatim()));
        }
        if let Some(doubt) = entry.doubt() {
            say(path, entry.game.line, doubt)?;
        }
        entry.tidy(&mut fitter);
        settings.check(&entry.variant.spec())?;
        let bar = ProgressBar::new(0)
            .with_style(style.clone())
            .with_message(format!("game {number}"));
        let review = Review::of(
            &entry.game,
            entry.variant.spec().start(method.draws),
            &method.limits,
            &workers,
            &bar,
        );
        bar.finish_and_clear();
        page.iter_mut()
            .try_for_each(|page| page.write(&report::section(&entry.game, &review)))?;
        if !prints_games {
            print_summary(output, number, &review)?;
        }
        annotate::add_review(&mut entry.game, &review, entry.basis == Basis::Guessed);
        games
            .iter_mut()
            .try_for_each(|games| games.write(&entry.game.to_string()))
    })?;
    games
        .into_iter()
        .chain(page)
        .try_for_each(Destination::finish)?;
    Problem::outcome(faulty)
}

/// Annotates the nth move of the main line as [`run`] would, and tells whether it could be played.
pub(crate) fn annotate_move(
    game: &mut Game,
    nth: usize,
    state: Box<dyn GameState>,
    limits: &Limits,
    engine: &mut Engine,
) -> bool {
    let review = Review::of_move(game, nth, state, limits, engine);
    (review.inspect(|review| annotate::add_step(game, nth, review))).is_some()
}

fn print_summary(output: OutputFlag, number: u64, review: &Review) -> io::Result<()> {
    let mut lines = vec![format!("game {number}")];
    if !review.steps.is_empty() {
        lines.extend(review.players.iter().map(|player| format!("  {player}")));
    }
    lines.extend((review.faults()).map(|(step, mark)| {
        format!(
            "  {}{} {}",
            step.label(),
            mark.sign(),
            review.remark(step, mark)
        )
    }));
    lines.extend(review.studies.iter().map(|study| {
        let text = format!(
            "  {} {} {}",
            study.position.fen(),
            review.verdict(study),
            study.best_names.join(" ")
        );
        text.trim_end().to_owned()
    }));
    let positions = review.studies.iter().map(|study| {
        json!({
            "fen": study.position.fen(), "player": format!("p{}", study.seat() + 1),
            "score": score_json(study.score), "best_line": study.best_names,
        })
    });
    let moves = review.steps.iter().map(|step| {
        json!({
            "move": step.name, "player": format!("p{}", step.seat() + 1), "score": score_json(step.score),
            "best_line": step.best_names, "best_score": score_json(step.best.score), "mark": step.mark().map(|it| it.word()),
            "hard_to_find": step.runner_up.is_some(),
        })
    });
    let game = review.spec.to_string();
    output.print(lines.join("\n"), json!({ "number": number, "game": game, "players": review.players, "moves": Vec::from_iter(moves),
        "positions": Vec::from_iter(positions) }))
}
