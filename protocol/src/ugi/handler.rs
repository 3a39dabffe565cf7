//! The engine's side of UGI.

use std::error::Error;
use std::fmt::Display;

use damka_engine::{Chances, Report, Score};

use super::command::{self, Command, CommandError};
use super::go::GoArguments;
use super::queries::Query;

use crate::options::{Kind, OptionSpec};
use crate::server::{Handler, Output, Request};
use crate::session::{Event, GameNotation, Position, Session};
use crate::wire::{AUTHOR, BadLine, Dialect, NAME, VERSION, error_text};

const NO_MOVE: &str = "bestmove none";

#[derive(Default)]
pub(crate) struct UgiHandler;

impl Handler for UgiHandler {
    type Command = Command;

    const FINISHES_SCRIPT: bool = true;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    fn execute(&mut self, command: Command, session: &mut Session, output: &Output) {
        match command {
            Command::Introduce { acknowledgement } => {
                introduce(session, output);
                output.answer(acknowledgement);
            }
            Command::NewGame => {
                session.new_game();
                session.position = Position::initial(session.options());
            }
            Command::SetOption(name, value) => {
                send_if_error(session.set_option(&name, value), output)
            }
            Command::Position(Ok(text)) => {
                send_if_error(session.position.set(&GameNotation, text), output);
            }
            Command::Position(Err(error)) => {
                session.position.unset();
                send_error(error, output);
            }
            Command::Go(arguments) => {
                if let Err(error) = go(*arguments, session, output) {
                    send_error(error, output);
                    output.answer(NO_MOVE);
                }
            }
            Command::Evaluate => {
                let evaluated = session.evaluate();
                let value = evaluated
                    .map_err(|error| send_error(error, output))
                    .ok()
                    .flatten();
                let text = value.map_or("none".to_owned(), |it| it.to_string());
                output.answer(format_args!("response {text}"));
            }
            Command::Query(query) => respond(query, &session.position, output),
            Command::Invalid(error) => send_error(error, output),
        }
    }

    fn report(&mut self, event: Event, session: &mut Session, output: &Output) {
        match event {
            Event::Progress(report) => {
                describe(&report, session, |line| output.progress(line));
            }
            Event::Searched(report) => {
                for fault in session.take_table_faults() {
                    send_error(fault, output);
                }
                if !report.strategy.is_empty() {
                    let chance = |&(id, chance): &(_, f64)| {
                        let name = session.position.line_names(&GameNotation, &[id]).concat();
                        format!(" {name} {chance:.9}")
                    };
                    let chances = String::from_iter(report.strategy.iter().map(chance));
                    output.answer(format_args!("info string strategy{chances}"));
                }
                let best_line = describe(&report, session, |line| output.answer(line));
                match &best_line[..] {
                    // Some runners read `bestmove` only if it is exactly two words.
                    [best, reply, ..] if session.options().search.ponder => {
                        output.answer(format_args!("bestmove {best} ponder {reply}"));
                    }
                    [best, ..] => output.answer(format_args!("bestmove {best}")),
                    [] => output.answer(NO_MOVE),
                }
            }
            Event::PerftMove(id, leaves) => {
                let name = session.position.line_names(&GameNotation, &[id]).concat();
                output.answer(format_args!("info currmove {name} nodes {leaves}"));
            }
            Event::Counted(leaves) => {
                match leaves {
                    Some(leaves) => output.answer(format_args!("info nodes {leaves}")),
                    None => output.answer("info string perft stopped"),
                }
                output.answer(NO_MOVE);
            }
            Event::Failed => {
                send_error("the search failed", output);
                output.answer(NO_MOVE);
            }
        }
    }

    fn on_ping(&mut self, session: &mut Session, output: &Output) {
        send_if_error(session.prepare(), output);
        output.answer("readyok");
    }
}

fn send_error(error: impl Display, output: &Output) {
    output.answer(format_args!("info string error: {}", error_text(error)));
}

fn send_if_error(result: Result<(), impl Display>, output: &Output) {
    result.unwrap_or_else(|error| send_error(error, output));
}

fn introduce(session: &Session, output: &Output) {
    output.answer(format_args!("id name {NAME} {VERSION}"));
    output.answer(format_args!("id author {AUTHOR}"));
    for option in OptionSpec::declared_in(Dialect::Ugi) {
        let (kind, range) = match option.kind() {
            Kind::Switch => ("check", String::new()),
            Kind::Integer(min, max) => ("spin", format!(" min {min} max {max}")),
            Kind::Choice(values) => ("combo", format!(" var {}", values.join(" var "))),
            Kind::Optional(..) | Kind::Path | Kind::Text => ("string", String::new()),
        };
        let (name, value) = (option.name, option.value(session.options()));
        output.answer(format_args!(
            "option name {name} type {kind} default {value}{range}"
        ));
    }
}

fn go(
    arguments: GoArguments,
    session: &mut Session,
    output: &Output,
) -> Result<(), Box<dyn Error>> {
    let state = session.position.state()?;
    let go = arguments.resolve(state, |error| send_error(error, output));
    Ok(session.start(state.fork(), go)?)
}

/// Every query gets one `response`, since its sender waits for it.
fn respond(query: Result<Query, CommandError>, position: &Position, output: &Output) {
    let failed = |error: &dyn Display, fallback: &str| {
        send_error(error, output);
        fallback.to_owned()
    };
    let response = match query {
        Ok(query) => {
            let answer = query.answer(position.state());
            answer.unwrap_or_else(|error| failed(&error, query.fallback()))
        }
        Err(error) => failed(&error, "none"),
    };
    output.answer(format_args!("response {response}"));
}

/// Sends an `info` for each line of the report, and returns the moves of the best.
fn describe(report: &Report, session: &mut Session, send: impl Fn(String)) -> Vec<String> {
    let mut best_line = None;
    for (rank, line) in (1..).zip(&report.lines) {
        let moves = session.position.line_names(&GameNotation, &line.moves);
        let state = (session.options().shows_chances).then(|| session.position.state());
        let chances = state.and_then(|state| Chances::of(line.score, state.ok()?));
        let chances = chances
            .map(Chances::per_mille)
            .map_or(String::new(), |[win, draw, loss]| {
                format!(" wdl {win} {draw} {loss}")
            });
        send(format!(
            "info depth {} seldepth {} multipv {rank} score {}{chances} nodes {} nps {} hashfull {} \
             tbhits {} time {} pv {}",
            report.depth,
            report.selective_depth,
            score(line.score),
            report.nodes,
            report.nodes_per_second(),
            report.hash_full,
            report.table_hits,
            report.elapsed.as_millis(),
            moves.join(" "),
        ));
        best_line.get_or_insert(moves);
    }
    best_line.unwrap_or_default()
}

/// As in UCI, `mate` counts the moves that the side to move still makes.
fn score(score: Score) -> String {
    match score {
        Score::Eval(hundredths) | Score::Table(hundredths) => format!("cp {hundredths}"),
        Score::Win(plies) => format!("mate {}", plies.div_ceil(2)),
        Score::Loss(plies) => format!("mate -{}", plies.div_ceil(2)),
        _ => "cp 0".into(),
    }
}
