//! The engine's side of Hub.
//!
//! Clients parse output strictly, and each in its own way. To satisfy them all, a line has only
//! `key=value` pairs with no `=` in a value, every move follows a score, and `done` has only moves.

use std::error::Error;
use std::fmt::Display;
use std::time::Duration;

use damka_engine::Report;

use super::command::{self, Command, CommandError, Level, Mode};
use super::line::LineBuilder;
use super::notation::{DRAUGHTS_ONLY, Numbering};
use super::ponder::PonderGuard;
use super::score;
use crate::options::{HubNumbering, Kind, OptionError, OptionSpec, Options};
use crate::server::{Handler, Output, Request};
use crate::session::{Event, PositionText, Session};
use crate::wire::{AUTHOR, BadLine, Dialect, NAME, VERSION, error_text};

/// py-draughts overlooks lines that arrive together until more output follows. With `HubNudge`,
/// empty lines follow an answer: the first after this long, and the others at doubling intervals.
const FIRST_NUDGE: Duration = Duration::from_millis(10);
const MAX_NUDGES: u32 = 10;

#[derive(Default)]
pub(crate) struct HubHandler {
    level: Level,
    ponder: PonderGuard,
    /// Under `HubNumbering=auto`, this tells whether the client's commands suggest pydraughts 0.5.
    seems_positional: bool,
    /// The last `pos` since the last `go`. A change of variant must not lose it.
    unsearched_position: Option<PositionText>,
    /// The empty lines sent so far, if the last output was an answer that the client waits for.
    nudges: Option<u32>,
}

impl Handler for HubHandler {
    type Command = Command;

    const FINISHES_SCRIPT: bool = false;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    fn configure(options: &mut Options) -> Result<(), OptionError> {
        check_game(options)?;
        options.set_default("Book", "true")
    }

    fn on_arrival(&mut self, request: &Request<Command>, session: &mut Session) {
        let has_position = self.unsearched_position.is_some();
        match request {
            Request::Stop => self.ponder.on_stop(session.is_busy(), has_position),
            Request::PonderHit => self.ponder.on_hit(session.is_busy(), has_position),
            // The client has moved on, so nothing else would end that search.
            Request::Queued(Command::Go(_)) if session.is_pondering() => session.stop(),
            _ => {}
        }
    }

    fn execute(&mut self, command: Command, session: &mut Session, output: &Output) {
        self.nudges = None;
        match command {
            Command::Hub => {
                introduce(session, output);
                self.conclude("wait", output);
            }
            Command::Init => {
                send_if_error(session.prepare(), output);
                self.conclude("ready", output);
            }
            Command::NewGame => {
                self.ponder = PonderGuard::default();
                session.new_game();
            }
            Command::SetParam(name, value) => self.set_param(&name, value, session, output),
            Command::Pos(text) => {
                self.level = Level::default();
                self.unsearched_position = text.as_ref().ok().cloned();
                match text {
                    Ok(text) => self.set_position(text, session, output),
                    Err(error) => {
                        session.position.unset();
                        send_error(error, output);
                    }
                }
            }
            Command::Level(level, keys) => {
                self.level.add(level);
                send_if_error(keys, output);
            }
            Command::Go(mode) => {
                let mode = mode.inspect_err(|error| send_error(error, output));
                if let Err(error) = self.go(mode.unwrap_or(Mode::Think), session) {
                    send_error(error, output);
                    self.conclude("done", output);
                }
            }
            Command::Invalid(error) => send_error(error, output),
        }
    }

    fn report(&mut self, event: Event, session: &mut Session, output: &Output) {
        match event {
            Event::Progress(report) => {
                self.describe(&report, session, |line| output.progress(line));
            }
            Event::Searched(report) => {
                for fault in session.take_table_faults() {
                    send_error(fault, output);
                }
                let mut best_line = self.describe(&report, session, |line| output.answer(line));
                // A ponder on a finished game would get a bare `done`, on which pydraughts raises.
                if let Some(line) = report.lines.first().filter(|line| line.moves.len() == 2)
                    && !session.position.has_move_after(&line.moves)
                {
                    best_line.truncate(1);
                }
                let mut done = LineBuilder::new("done");
                for (key, name) in ["move", "ponder"].into_iter().zip(best_line) {
                    done = done.pair(key, name);
                }
                self.conclude(done, output);
            }
            Event::Failed => {
                send_error("the search failed", output);
                self.conclude("done", output);
            }
            Event::PerftMove(..) | Event::Counted(_) => unreachable!("Hub has no perft"),
        }
    }

    fn on_ping(&mut self, session: &mut Session, output: &Output) {
        send_if_error(session.prepare(), output);
        output.answer("pong");
    }

    fn timeout(&self, session: &Session) -> Option<Duration> {
        let nudges = self.nudges.filter(|&sent| sent < MAX_NUDGES)?;
        (session.options().hub_nudge).then_some(FIRST_NUDGE * (1 << nudges))
    }

    fn on_timeout(&mut self, output: &Output) {
        output.progress("");
        self.nudges = self.nudges.map(|sent| sent + 1);
    }
}

impl HubHandler {
    fn conclude(&mut self, answer: impl Display, output: &Output) {
        output.answer(answer);
        self.nudges = Some(0);
    }

    fn notation(&self, session: &Session) -> &'static Numbering {
        match (session.options().hub_numbering, self.seems_positional) {
            (HubNumbering::Native, _) | (HubNumbering::Auto, false) => &Numbering::Native,
            (HubNumbering::Positional, _) | (HubNumbering::Auto, true) => &Numbering::Positional,
        }
    }

    fn set_param(
        &mut self,
        name: &str,
        value: Result<String, CommandError>,
        session: &mut Session,
        output: &Output,
    ) {
        let value = match (name, value.as_deref()) {
            ("initial-time", _) => {
                // Only lidraughts-bot sends this, and it pins pydraughts 0.5.
                self.seems_positional = true;
                return;
            }
            // lidraughts's analysis worker uses these names for the two evaluations.
            ("eval", Ok("pattern")) => Ok("trained".into()),
            ("eval", Ok("pst")) => Ok("simple".into()),
            _ => value,
        };
        let game = session.options().game.clone();
        send_if_error(session.set_option(name, value), output);
        if session.options().game != game
            && let Some(text) = self.unsearched_position.clone()
        {
            self.set_position(text, session, output);
        }
    }

    fn set_position(&mut self, text: PositionText, session: &mut Session, output: &Output) {
        let result = session.position.set(self.notation(session), text.clone());
        if result.is_err() && session.options().hub_numbering == HubNumbering::Auto {
            // A move list that is legal only in the other numbering shows the client's.
            self.seems_positional ^= true;
            if session.position.set(self.notation(session), text).is_ok() {
                return;
            }
            self.seems_positional ^= true;
        }
        send_if_error(result, output);
    }

    fn go(&mut self, mode: Mode, session: &mut Session) -> Result<(), Box<dyn Error>> {
        self.unsearched_position = None;
        let limits = std::mem::take(&mut self.level).limits(mode);
        let go = self.ponder.go(mode, limits);
        check_game(session.options())?;
        Ok(session.start(session.position.state()?.fork(), go)?)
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

fn check_game(options: &Options) -> Result<(), OptionError> {
    let refusal = || OptionError::WrongGame(DRAUGHTS_ONLY, options.game.to_string());
    options.game.variant().map(drop).ok_or_else(refusal)
}

fn send_error(error: impl Display, output: &Output) {
    let message = error_text(error).replace('=', ":");
    output.answer(LineBuilder::new("error").pair("message", message));
}

fn send_if_error(result: Result<(), impl Display>, output: &Output) {
    result.unwrap_or_else(|error| send_error(error, output));
}

fn introduce(session: &Session, output: &Output) {
    let id = LineBuilder::new("id").pair("name", NAME);
    output.answer(id.pair("version", VERSION).pair("author", AUTHOR));
    for option in OptionSpec::declared_in(Dialect::Hub) {
        let param = LineBuilder::new("param")
            .pair("name", option.hyphenated_name())
            .pair("value", option.value(session.options()));
        output.answer(match option.kind() {
            Kind::Switch => param.pair("type", "bool"),
            Kind::Integer(min, max) => param.pair("type", "int").pair("min", min).pair("max", max),
            Kind::Choice(values) => param.pair("type", "enum").pair("values", values.join(" ")),
            Kind::Optional(..) | Kind::Path | Kind::Text => param.pair("type", "string"),
        });
    }
}
