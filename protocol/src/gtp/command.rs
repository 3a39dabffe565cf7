//! GTP lines as commands.

use super::{COLOURS, HEX_ONLY, SET_LIMITS, SET_OPTION};
use crate::hex::{BoardError, SgfError};
use crate::options::OptionError;
use crate::server::Request;
use crate::wire::number::NotANumber;
use crate::wire::{BadLine, LineFault};

/// Each command, with the arguments that it takes.
pub(super) const COMMANDS: &[(&str, &str)] = &[
    ("all_legal_moves", "nothing"),
    ("boardsize", "COLUMNS [ROWS]"),
    ("clear_board", "nothing"),
    (SET_LIMITS, "the limits of UGI's go"),
    ("final_score", "nothing"),
    ("genmove", "COLOUR"),
    ("gogui-interrupt", "nothing"),
    ("hexgui-analyze_commands", "nothing"),
    ("known_command", "NAME"),
    ("list_commands", "nothing"),
    ("loadsgf", "FILE [MOVES]"),
    ("name", "nothing"),
    (SET_OPTION, "[NAME VALUE]"),
    ("param_game", "[allow_swap 0|1] or [game_time SECONDS]"),
    ("play", "COLOUR MOVE"),
    ("play-game", "MOVE ..."),
    ("printsgf", "nothing"),
    ("protocol_version", "nothing"),
    ("quit", "nothing"),
    ("reg_genmove", "COLOUR"),
    ("showboard", "nothing"),
    ("time_left", "[COLOUR [SECONDS [MOVES]]]"),
    ("time_settings", "SECONDS OVERTIME MOVES"),
    ("undo", "nothing"),
    ("version", "nothing"),
];

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Line(#[from] LineFault),
    #[error("unknown command")]
    Unknown,
    #[error("{0} takes {1}")]
    Usage(&'static str, &'static str),
    #[error("'{0}' is neither black nor white")]
    Colour(String),
    #[error(transparent)]
    Number(#[from] NotANumber),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Sgf(#[from] SgfError),
    #[error("cannot undo")]
    NoHistory,
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error("{HEX_ONLY}")]
    NotHex,
    #[error("{0}")]
    Limits(String),
    #[error("the search failed")]
    Failed,
}

pub(crate) struct Command {
    /// The number that the reply repeats, or nothing.
    pub(super) id: String,
    pub(super) words: Result<Vec<String>, LineFault>,
}

pub(super) fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
    let text = line.unwrap_or_else(|bad| &bad.start);
    let (text, comment) = text.split_once('#').unwrap_or((text, ""));
    let mut words = text.split_whitespace().map(str::to_owned).peekable();
    if words.peek().is_none() && (line.is_ok() || !comment.is_empty()) {
        return (comment.trim() == "interrupt").then_some(Request::Stop);
    }
    Some(Request::Queued(Command {
        id: words.next_if(|word| is_id(word)).unwrap_or_default(),
        words: line.map(|_| words.collect()).map_err(|bad| bad.fault),
    }))
}

fn is_id(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_command(line: &str) -> bool {
    let name = line.split_whitespace().find(|word| !is_id(word));
    COMMANDS.iter().any(|command| Some(command.0) == name)
}

/// Says why a command was not understood: it is unknown, or its arguments are wrong.
pub(super) fn misuse(name: &str) -> Refusal {
    let known = COMMANDS.iter().find(|command| command.0 == name);
    known.map_or(Refusal::Unknown, |&(name, usage)| {
        Refusal::Usage(name, usage)
    })
}

pub(super) fn colour(word: &str) -> Result<usize, Refusal> {
    let is_named =
        |name: &&str| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1]);
    COLOURS
        .iter()
        .position(is_named)
        .ok_or_else(|| Refusal::Colour(word.to_owned()))
}
