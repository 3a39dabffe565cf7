//! The engine's half of UGI.

use std::fmt::Display;

use damka_engine::{Report, Score};

use super::command::{self, Command, CommandError};
use super::go::GoArguments;
use super::query::Query;
use crate::lines::BadLine;
use crate::options::{Kind, OptionSpec};
use crate::server::{Dialect, Output, Request, Speaker, error_text};
use crate::session::{Event, Notation, Position, Session};
use crate::{AUTHOR, NAME, VERSION};

const NO_MOVE: &str = "bestmove none";

#[derive(Default)]
pub(crate) struct UgiSpeaker;

impl Speaker for UgiSpeaker {
    type Command = Command;

    const FINISHES_SCRIPT: bool = true;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    fn complain(error: impl Display, output: &Output) {
        output.answer(format_args!("info string error: {}", error_text(error)));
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
            Command::SetOption { name, value } => {
                Self::complain_of(session.set_option(&name, &value), output);
            }
            Command::Position(Ok(text)) => {
                Self::complain_of(session.position.set(Notation::Game, text), output);
            }
            Command::Position(Err(error)) => {
                session.position.unset();
                Self::complain(error, output);
            }
            Command::Go(arguments) => go(*arguments, session, output),
            Command::Query(query) => respond(query, &session.position, output),
            Command::Invalid(error) => Self::complain(error, output),
        }
    }

    fn report(&mut self, event: Event, session: &mut Session, output: &Output) {
        match event {
            Event::Progress(report) => {
                describe(&report, &mut session.position, |line| output.progress(line));
            }
            Event::Searched(report) => {
                for fault in session.take_table_faults() {
                    Self::complain(fault, output);
                }
                if !report.strategy.is_empty() {
                    let chance = |&(id, chance): &(_, f64)| {
                        let name = session.position.line_names(Notation::Game, &[id]).concat();
                        format!(" {name} {chance:.9}")
                    };
                    let chances = String::from_iter(report.strategy.iter().map(chance));
                    output.answer(format_args!("info string strategy{chances}"));
                }
                let best_line =
                    describe(&report, &mut session.position, |line| output.answer(line));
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
                let name = session.position.line_names(Notation::Game, &[id]).concat();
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
                Self::complain("the search failed", output);
                output.answer(NO_MOVE);
            }
        }
    }

    fn pong(&mut self, session: &mut Session, output: &Output) {
        Self::complain_of(session.prepare(), output);
        output.answer("readyok");
    }
}

fn introduce(session: &Session, output: &Output) {
    output.answer(format_args!("id name {NAME} {VERSION}"));
    output.answer(format_args!("id author {AUTHOR}"));
    for option in OptionSpec::listed_in(Dialect::Ugi) {
        let (kind, range) = match (option.kind)() {
            Kind::Flag => ("check", String::new()),
            Kind::Integer { min, max } => ("spin", format!(" min {min} max {max}")),
            Kind::Choice(values) => ("combo", format!(" var {}", values.join(" var "))),
            Kind::GameSpec | Kind::Path | Kind::Seed | Kind::Score => ("string", String::new()),
        };
        let (name, value) = (option.name, option.value(session.options()));
        output.answer(format_args!(
            "option name {name} type {kind} default {value}{range}"
        ));
    }
}

fn go(arguments: GoArguments, session: &mut Session, output: &Output) {
    match session.position.state() {
        Ok(state) => {
            let go = arguments.resolve(state, |error| UgiSpeaker::complain(error, output));
            UgiSpeaker::complain_of(session.start(state.fork(), go), output);
        }
        Err(error) => {
            UgiSpeaker::complain(error, output);
            output.answer(NO_MOVE);
        }
    }
}

/// Every query gets one `response`, since its sender waits for it.
fn respond(query: Result<Query, CommandError>, position: &Position, output: &Output) {
    let failed = |error: &dyn Display, fallback: &str| {
        UgiSpeaker::complain(error, output);
        fallback.to_owned()
    };
    let response = match query {
        Ok(query) => {
            let answer = query.answer(position);
            answer.unwrap_or_else(|error| failed(&error, query.fallback()))
        }
        Err(error) => failed(&error, "none"),
    };
    output.answer(format_args!("response {response}"));
}

/// Sends an `info` for each line of the report, and returns the moves of the best.
fn describe(report: &Report, position: &mut Position, send: impl Fn(String)) -> Vec<String> {
    let mut best_line = None;
    for (rank, line) in (1..).zip(&report.lines) {
        let moves = position.line_names(Notation::Game, &line.moves);
        send(format!(
            "info depth {} seldepth {} multipv {rank} score {} nodes {} nps {} hashfull {} \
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
