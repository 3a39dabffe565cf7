//! `damka analyse`: its flags, and the search of one position or of a list.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use damka_engine::{Algorithm, Chances, Control, GameState, MoveId, Report, Tables};
use damka_files::{Guard, Kind};
use damka_jobs::Workers;
use serde_json::json;

use super::lasting::{self, Lasting};
use super::trace;
use crate::failure::Outcome;
use crate::flags::{LimitFlags, OutputFlag, PositionFlags, SearchFlags};
use crate::input::Input;
use crate::positions::{self, Answer, List};
use crate::review::{self, Method};
use crate::scores::score_json;

/// Quicker iterations would only scroll the useful ones away.
const FIRST_SHOWN: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// Write the tree that the search grew: as Graphviz if FILE ends in .dot or .gv, else as JSON
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Keep the tree of a best-first search in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Do not search, but print the lines that the tree has, after these further moves
    #[arg(long, value_name = "MOVES", num_args = 0..=1, default_missing_value = "", requires = "tree", conflicts_with = "trace")]
    look: Option<String>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    files: review::Files,
}

#[derive(Debug, thiserror::Error)]
enum Misfit {
    #[error("--multi-pv is for positions, and not for games in PDN")]
    Lines,
    #[error("--output and --html are for games in PDN, and not for a list of positions")]
    Output,
}

pub(super) fn run(args: &Args) -> Outcome {
    let Some(path) = args.files.games.first() else {
        return analyse_position(args);
    };
    let (first, game) = (Input::open(path)?, args.position.game.as_ref());
    let is_other_game = game.is_some_and(|it| it.variant().is_none());
    if is_other_game || positions::is_list(&first.head(args.files.encoding.get())) {
        return analyse_list(args, first);
    } else if args.search.given().any(|flag| flag == "multi-pv") {
        return Err(Misfit::Lines.into());
    }
    let method = Method {
        game,
        draws: args.position.draw_rules,
        search: &args.search,
        limits: args.limits.for_a_game(),
    };
    review::run(&args.files, first, &method, args.output)
}

fn analyse_list(args: &Args, first: Input) -> Outcome {
    if args.files.names_an_output() {
        return Err(Misfit::Output.into());
    }
    let list = List {
        first: Some(first),
        paths: &args.files.games,
        encoding: args.files.encoding.get(),
        start: args.position.state()?,
        output: args.output,
    };
    let mut engines = args.search.engine_for_each_thread()?;
    engines
        .iter_mut()
        .try_for_each(|it| it.prepare(list.start.spec()))?;
    let limits = args.limits.for_a_position();
    list.answer(&Workers::new(engines)?, |engine, state| {
        // An answer must not depend on which positions this thread had before.
        engine.new_game();
        let report = engine.search(state, &limits, &Control::new(), &mut |_| {});
        if let Some(fault) = engine
            .settings
            .tables
            .iter()
            .flat_map(Tables::take_faults)
            .next()
        {
            return Err(fault.into());
        }
        let (ending, mut json) = result(state, &report);
        let lines = report
            .lines
            .iter()
            .map(|it| (it.score, state.line_names(&it.moves)));
        json["lines"] = lines
            .clone()
            .map(|(score, pv)| json!({ "score": score_json(score), "pv": pv }))
            .collect();
        let lines = Vec::from_iter(lines.map(|(score, pv)| format!("{score}\t{}", pv.join(" "))));
        Ok((
            if lines.is_empty() {
                ending
            } else {
                lines.join("\t")
            },
            json,
        ))
    })
}

fn analyse_position(args: &Args) -> Outcome {
    if let Some((path, moves)) = args.tree.as_ref().zip(args.look.as_ref()) {
        let (state, report) = lasting::look(path, moves, &args.position, &args.search)?;
        for (line, rank) in report.lines.iter().zip(1..) {
            let (names, score) = (state.line_names(&line.moves), line.score);
            let json = json!({ "multipv": rank, "score": score_json(score), "pv": names });
            args.output
                .print(format_args!("{score:>10}  {}", names.join(" ")), json)?;
        }
        let (text, json) = result(&*state, &report);
        return Ok(args.output.print(text, json)?);
    }
    let limits = args.limits.for_a_position();
    let (lasting, mut engine, state) = match &args.tree {
        Some(path) => {
            let (lasting, engine, state) = Lasting::begin(path, &args.position, &args.search)?;
            (Some(lasting), engine, state)
        }
        None => {
            let state = args.position.state()?;
            (None, args.search.engine(state.spec())?, state)
        }
    };

    let keeps_tree = matches!(
        engine.settings.algorithm_for(state.spec()),
        Algorithm::Method1 | Algorithm::Method2 | Algorithm::Fast | Algorithm::BestFirst
    );
    if args.trace.is_some() && !keeps_tree {
        return Err(trace::NoTree.into());
    }

    let inputs = state.spec().files().chain(args.position.sgf.as_deref());
    let mut guard = Guard::reading(inputs);
    guard.optional_output(args.tree.as_deref(), Kind::ANALYSIS)?;
    let trace = guard.optional_output(args.trace.as_deref(), Kind::TRACE)?;

    let mut shown = Report::default();
    // An error here stops the search, and comes back when the result is printed.
    let mut show = |report: &Report| {
        if report.elapsed < FIRST_SHOWN {
            return Ok(());
        }
        shown = report.clone();
        print_lines(args.output, &*state, report)
    };
    let control = Control::new();
    let report = match lasting {
        Some(lasting) => lasting.search(&mut engine, &*state, &limits, &mut show)?,
        None => engine.search(&*state, &limits, &control, &mut |report| {
            if show(report).is_err() {
                control.stop();
            }
        }),
    };
    if (shown.depth, &shown.lines) != (report.depth, &report.lines) {
        print_lines(args.output, &*state, &report)?;
    }
    for fault in engine.settings.tables.iter().flat_map(Tables::take_faults) {
        writeln!(io::stderr(), "{fault}")?;
    }
    let (text, json) = result(&*state, &report);
    args.output.print(text, json)?;
    let traced = trace.as_ref().zip(engine.tree());
    traced.map_or(Ok(()), |(file, tree)| trace::write(file, tree, &*state))
}

fn print_lines(output: OutputFlag, state: &dyn GameState, report: &Report) -> io::Result<()> {
    let (depth, nodes, seconds) = (report.depth, report.nodes, report.elapsed.as_secs_f64());
    for (line, rank) in report.lines.iter().zip(1..) {
        let (names, score) = (state.line_names(&line.moves), line.score.to_string());
        output.print(
            format_args!(
                "depth {depth:>2}  {score:>10}  {seconds:>6.2} s  {}",
                names.join(" ")
            ),
            json!({
                "depth": depth, "multipv": rank, "score": score_json(line.score),
                "nodes": nodes, "seconds": seconds, "pv": names,
            }),
        )?;
    }
    Ok(())
}

fn result(state: &dyn GameState, report: &Report) -> Answer {
    let line = report.lines.first();
    let best = report.best_move().map(|id| state.move_name(id));
    let ended = state.outcome().map(|outcome| outcome.reason);
    let mut text = match (&best, &ended) {
        (Some(best), None) => format!("best move {best}"),
        (Some(best), Some(reason)) => format!("best move {best}, but the game is drawn: {reason}"),
        (None, reason) => format!(
            "the game is over: {}",
            reason.as_deref().unwrap_or("no move")
        ),
    };
    let mut json = json!({
        "bestmove": best, "score": line.map(|line| score_json(line.score)),
        "pv": line.map_or_else(Vec::new, |line| state.line_names(&line.moves)), "depth": report.depth,
        "nodes": report.nodes, "seconds": report.elapsed.as_secs_f64(), "game_over": ended,
        "tbhits": report.table_hits,
        "wdl": line.and_then(|line| Chances::of(line.score, state)).map(Chances::per_mille),
    });
    if !report.strategy.is_empty() {
        let chance = |&(id, chance): &(MoveId, f64)| format!("{} {chance:.3}", state.move_name(id));
        text += &format!(
            ", drawn from {}",
            Vec::from_iter(report.strategy.iter().map(chance)).join(", ")
        );
        json["strategy"] = report.strategy.iter().map(|it| it.1).collect();
    }
    (text, json)
}
