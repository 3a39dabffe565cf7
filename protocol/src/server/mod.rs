//! Runs the engine behind a line protocol.
//!
//! A reader thread turns lines into [`Request`]s, the [`scheduler`] decides when each one acts,
//! and a [`Speaker`] applies it to the [`Session`] and words the reply.

mod output;
mod scheduler;

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::thread;
use std::time::Duration;

use crossbeam::channel::bounded;

pub(crate) use self::output::Output;
use self::scheduler::{Received, Scheduler};
use crate::gtp::{self, speaker::GtpSpeaker};
use crate::hub::speaker::HubSpeaker;
use crate::lines::{BadLine, LineReader};
use crate::options::Options;
use crate::session::{Event, Session};
use crate::ugi::speaker::UgiSpeaker;

/// A line protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Hub version 2, the protocol of Scan.
    Hub,
    /// The Universal Game Interface, which is UCI without the chess.
    Ugi,
    /// The Go Text Protocol, for Hex.
    Gtp,
}

impl Dialect {
    /// The dialect of a client that opens with `line`, if the line tells.
    fn of(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        match (words.next()?, words.next()) {
            ("hub" | "init" | "set-param" | "new-game" | "pos" | "level" | "ping" | "quit", _)
            | ("go", Some("think" | "analyze")) => Some(Self::Hub),
            ("ugi" | "uci" | "isready" | "setoption" | "uginewgame" | "ucinewgame", _)
            | ("position" | "query" | "go", _) => Some(Self::Ugi),
            _ => gtp::is_command(line).then_some(Self::Gtp),
        }
    }
}

/// What a line asks for. All but `InTurn` act during a search.
pub(crate) enum Request<Command> {
    Stop,
    PonderHit,
    Ping,
    Quit,
    InTurn(Command),
}

/// The engine's half of a dialect.
pub(crate) trait Speaker: Default {
    /// A command that waits until the session is idle.
    type Command: Send + 'static;

    /// Whether commands are still worked off after the end of input.
    const FINISHES_SCRIPT: bool;

    /// What `line` asks for, if anything.
    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Self::Command>>;

    /// Sends an error line.
    fn complain(error: impl Display, output: &Output);

    fn complain_of(result: Result<(), impl Display>, output: &Output) {
        if let Err(error) = result {
            Self::complain(error, output);
        }
    }

    fn execute(&mut self, command: Self::Command, session: &mut Session, output: &Output);

    fn report(&mut self, event: Event, session: &mut Session, output: &Output);

    fn pong(&mut self, session: &mut Session, output: &Output);

    /// Whether a command has ended the conversation, in a dialect where `quit` waits its turn.
    fn has_quit(&self) -> bool {
        false
    }

    /// Whether the client may have missed the last answer, and needs an empty line to notice it.
    fn client_needs_nudge(&self, _session: &Session) -> bool {
        false
    }
}

/// The text of an error line: short, since it may quote a megabyte of input, and on one line.
pub(crate) fn error_text(error: impl Display) -> String {
    const MAX_CHARS: usize = 1000;
    let text = error.to_string();
    let printable = |c: char| {
        let breaks_lines = c.is_control() || c.is_whitespace();
        if breaks_lines { ' ' } else { c }
    };
    let mut rest = text.chars().map(printable);
    let short: String = rest.by_ref().take(MAX_CHARS).collect();
    short + rest.next().map_or("", |_| "...")
}

/// Plays the engine on `input` and `output` until `quit`, the end of input or a closed output.
///
/// Without a `dialect`, the first command picks one. The thread that reads `input` stays blocked
/// until its next line, so it can outlive this call.
///
/// ```
/// use damka_protocol::{Options, serve};
///
/// let script = "position fen W:W28:B23\ngo depth 4\n";
/// let (answers, output) = std::io::pipe()?;
/// serve(None, Options::default(), script.as_bytes(), output)?;
/// assert!(std::io::read_to_string(answers)?.ends_with("bestmove 28x19\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(
    dialect: Option<Dialect>,
    options: Options,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let mut reader = LineReader::new(input);
    let mut lines = std::iter::from_fn(move || {
        let failed = |error: &io::Error| log::warn!("cannot read input: {error}");
        reader.read().inspect_err(failed).ok().flatten()
    });
    let mut first = None;
    let dialect =
        dialect.or_else(|| lines.find_map(|line| Dialect::of(first.insert(line).as_deref().ok()?)));
    let lines = first.into_iter().chain(lines);
    match dialect {
        Some(Dialect::Hub) => converse::<HubSpeaker>(options.with_book_by_default(), lines, output),
        Some(Dialect::Ugi) => converse::<UgiSpeaker>(options, lines, output),
        Some(Dialect::Gtp) => converse::<GtpSpeaker>(options, lines, output),
        None => Ok(()),
    }
}

fn converse<S: Speaker>(
    options: Options,
    lines: impl Iterator<Item = Result<String, BadLine>> + Send + 'static,
    sink: impl Write + Send + 'static,
) -> io::Result<()> {
    /// How long a client that has said goodbye may leave its last answers unread.
    const PATIENCE: Duration = Duration::from_millis(500);

    let session = Session::new(options)?;
    let interrupter = session.interrupter();
    let (sender, requests) = bounded(4);
    let read = move || {
        for line in lines {
            let text = line.as_ref().unwrap_or_else(|bad| &bad.start);
            log::debug!("< {text}");
            let bytes = text.len();
            let Some(request) = S::parse(line.as_deref()) else {
                continue;
            };
            if matches!(request, Request::Stop) {
                // While the search has every core, waking one more thread can take milliseconds.
                interrupter.interrupt();
            }
            if sender.send(Received { request, bytes }).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().name("input".into()).spawn(read)?;

    let output = Output::spawn(sink)?;
    let script_finished = Scheduler::<S>::new(session, &output).run(&requests);
    output.finish(if script_finished {
        Duration::MAX
    } else {
        PATIENCE
    })
}
