//! The engine's half of Hub.
//!
//! Clients parse output strictly and each in its own way. What satisfies them all: only
//! `key=value` pairs, no `=` in a value, a score before every move, and nothing else in `done`.

use std::fmt::Display;

use damka_engine::Report;

use super::command::{self, Command, Level, Mode};
use super::line::LineBuilder;
use super::notation::Numbering;
use super::score;
use crate::lines::BadLine;
use crate::options::{Kind, OptionError, OptionSpec};
use crate::server::{Dialect, Output, Request, Speaker, error_text};
use crate::session::{Answer, Event, Go, Notation, PositionText, Session, Task};
use crate::{AUTHOR, NAME, VERSION};

#[derive(Default)]
pub(crate) struct HubSpeaker {
    level: Level,
    /// What the client's commands suggest, for `HubNumbering=auto`.
    guessed_numbering: Numbering,
    /// The last `pos` since the last `go`. A change of variant must not lose it.
    unsearched_position: Option<PositionText>,
    /// Whether the last thing said was an answer that the client waits for.
    answered: bool,
}

impl Speaker for HubSpeaker {
    type Command = Command;

    const FINISHES_SCRIPT: bool = false;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    fn complain(error: impl Display, output: &Output) {
        let message = error_text(error).replace('=', ":");
        output.answer(LineBuilder::new("error").pair("message", message));
    }

    fn execute(&mut self, command: Command, session: &mut Session, output: &Output) {
        self.answered = false;
        match command {
            Command::Hub => {
                introduce(session, output);
                self.conclude("wait", output);
            }
            Command::Init => {
                Self::complain_of(session.prepare(), output);
                self.conclude("ready", output);
            }
            Command::NewGame => session.new_game(),
            Command::SetParam { name, value } => self.set_param(&name, &value, session, output),
            Command::Pos(text) => {
                self.level = Level::default();
                self.unsearched_position = text.as_ref().ok().cloned();
                match text {
                    Ok(text) => self.set_position(text, session, output),
                    Err(error) => {
                        session.position.unset();
                        Self::complain(error, output);
                    }
                }
            }
            Command::Level(level) => self.level = self.level.and(level),
            Command::Go(mode) => {
                let mode = mode.inspect_err(|error| Self::complain(error, output));
                self.go(mode.unwrap_or(Mode::Think), session, output);
            }
            Command::Invalid(error) => Self::complain(error, output),
        }
    }

    fn report(&mut self, event: Event, session: &mut Session, output: &Output) {
        match event {
            Event::Progress(report) => {
                self.describe(&report, session, |line| output.progress(line));
            }
            Event::Searched(report) => {
                for fault in session.take_table_faults() {
                    Self::complain(fault, output);
                }
                let best_line = self.describe(&report, session, |line| output.answer(line));
                let mut done = LineBuilder::new("done");
                for (key, name) in ["move", "ponder"].into_iter().zip(best_line) {
                    done = done.pair(key, name);
                }
                self.conclude(done, output);
            }
            Event::Failed => {
                Self::complain("the search failed", output);
                self.conclude("done", output);
            }
            Event::PerftMove(..) | Event::Counted(_) => unreachable!("Hub has no perft"),
        }
    }

    fn pong(&mut self, _: &mut Session, output: &Output) {
        output.answer("pong");
    }

    fn client_needs_nudge(&self, session: &Session) -> bool {
        self.answered && session.options().hub_nudge
    }
}

impl HubSpeaker {
    fn conclude(&mut self, answer: impl Display, output: &Output) {
        output.answer(answer);
        self.answered = true;
    }

    fn notation(&self, session: &Session) -> Notation {
        let chosen = session.options().hub_numbering;
        Notation::Hub(chosen.unwrap_or(self.guessed_numbering))
    }

    fn set_param(&mut self, name: &str, value: &str, session: &mut Session, output: &Output) {
        if name == "initial-time" {
            // Only lidraughts-bot sends this, and it pins pydraughts 0.5.
            self.guessed_numbering = Numbering::Positional;
        }
        let game = session.options().game.clone();
        match session.set_option(name, value) {
            // Clients send Scan's parameters whether they were declared or not.
            Err(OptionError::Unknown(_)) => log::info!("ignored the parameter {name}"),
            result => Self::complain_of(result, output),
        }
        if session.options().game != game
            && let Some(text) = self.unsearched_position.clone()
        {
            self.set_position(text, session, output);
        }
    }

    fn set_position(&mut self, text: PositionText, session: &mut Session, output: &Output) {
        let result = session.position.set(self.notation(session), text.clone());
        if result.is_err() && session.options().hub_numbering.is_none() {
            let other = match self.guessed_numbering {
                Numbering::Native => Numbering::Positional,
                Numbering::Positional => Numbering::Native,
            };
            if session.position.set(Notation::Hub(other), text).is_ok() {
                self.guessed_numbering = other;
                return;
            }
        }
        Self::complain_of(result, output);
    }

    fn go(&mut self, mode: Mode, session: &mut Session, output: &Output) {
        self.unsearched_position = None;
        let go = Go {
            task: Task::Search(std::mem::take(&mut self.level).limits(mode)),
            ponder: mode == Mode::Ponder,
            answer: Answer::AtOnce,
        };
        match session.position.state() {
            Ok(state) => Self::complain_of(session.start(state.fork(), go), output),
            Err(error) => {
                Self::complain(error, output);
                self.conclude("done", output);
            }
        }
    }

    /// Sends an `info` for each line of the report, and returns the moves of the best.
    fn describe(
        &self,
        report: &Report,
        session: &mut Session,
        send: impl Fn(LineBuilder),
    ) -> Vec<String> {
        let notation = self.notation(session);
        let million_nps = report.nodes_per_second() as f64 / 1e6;
        let mut moves = Vec::new();
        // Clients keep the last score that they see, so the best line goes last.
        for (index, line) in report.lines.iter().enumerate().rev() {
            moves = session.position.line_names(notation, &line.moves);
            let mut info = LineBuilder::new("info")
                .pair("depth", report.depth)
                .pair("max-depth", report.selective_depth);
            if report.lines.len() > 1 {
                info = info.pair("multipv", index + 1);
            }
            if report.table_hits > 0 {
                info = info.pair("tbhits", report.table_hits);
            }
            send(
                info.pair("score", score::write(line.score))
                    .pair("nodes", report.nodes)
                    .pair("time", format_args!("{:.3}", report.elapsed.as_secs_f64()))
                    .pair("nps", format_args!("{million_nps:.1}"))
                    .pair("pv", moves.join(" ")),
            );
        }
        moves
    }
}

fn introduce(session: &Session, output: &Output) {
    let id = LineBuilder::new("id").pair("name", NAME);
    output.answer(id.pair("version", VERSION).pair("author", AUTHOR));
    for option in OptionSpec::listed_in(Dialect::Hub) {
        let param = LineBuilder::new("param")
            .pair("name", option.hyphenated_name())
            .pair("value", option.value(session.options()));
        output.answer(match (option.kind)() {
            Kind::Flag => param.pair("type", "bool"),
            Kind::Integer { min, max } => {
                param.pair("type", "int").pair("min", min).pair("max", max)
            }
            Kind::Choice(values) => param.pair("type", "enum").pair("values", values.join(" ")),
            Kind::GameSpec | Kind::Path | Kind::Seed | Kind::Score => param.pair("type", "string"),
        });
    }
}
