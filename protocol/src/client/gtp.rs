//! GTP, for Hex. A swap leaves the stone where it is, as in benzene.

use std::time::Duration;

use damka_engine::{GameSpec, GameState, MoveId};

use super::dialect::{Answer, Dialect, Greeted, Heard, Words};
use super::link::{Link, Wait};
use super::{ClientError, FaultKind, Identity, Info, Launch, Request, ugi};
use crate::gtp::{COLOURS, RESIGN, SET_LIMITS, SET_OPTION, SWAP, SWAP_PIECES};

struct Gtp {
    /// The commands that the engine lists.
    known: Vec<String>,
    timeout: Duration,
    /// The moves that it has not been told of.
    unsent: Vec<String>,
    /// Whether the next move is its own, which it has made already.
    has_moved: bool,
    /// The replies that are due, of which the last is the move.
    due: usize,
}

pub(super) fn greet(link: &mut Link, launch: &Launch, game: &GameSpec, wait: &Wait) -> Greeted {
    let refusal = |why: String| FaultKind::NoStart.because(why);
    let rules = game
        .hex()
        .ok_or_else(|| refusal(format!("GTP cannot carry {game}")))?;
    let name = [
        demand(link, "name", wait)?,
        ask(link, "version", wait)?.unwrap_or_default(),
    ]
    .join(" ");
    let known = ask(link, "list_commands", wait)?.unwrap_or_default();
    let known = Vec::from_iter(known.split_whitespace().map(str::to_owned));
    let mut commands = Vec::new();
    if known.iter().any(|it| it == SET_OPTION) {
        commands.push(format!("{SET_OPTION} Game {game}"));
        commands.extend(
            launch
                .options
                .iter()
                .map(|(name, value)| format!("{SET_OPTION} {name} {value}")),
        );
    } else if !launch.options.is_empty() {
        return Err(refusal(
            "GTP has no options: use args= or initstr=".to_owned(),
        ));
    }
    commands.push(format!("boardsize {} {}", rules.columns, rules.rows));
    if rules.has_swap && known.iter().any(|it| it == "param_game") {
        commands.push("param_game allow_swap 1".to_owned());
    }
    for command in commands.iter().chain(&launch.messages) {
        demand(link, command, wait)?;
    }
    let gtp = Gtp {
        known,
        timeout: launch.timeout,
        unsent: Vec::new(),
        has_moved: false,
        due: 0,
    };
    let identity = Identity {
        name: name.trim().to_owned(),
        dialect: "GTP",
        options: None,
    };
    Ok((Box::new(gtp), identity))
}

/// The reply, or the engine's reason for refusing.
fn ask(link: &mut Link, command: &str, wait: &Wait) -> Result<Result<String, String>, ClientError> {
    link.send(command);
    let mut text = String::new();
    loop {
        let (line, _) = link.receive(wait)?;
        if line.is_empty() && !text.is_empty() {
            let rest = text[1..].trim().to_owned();
            return Ok(if text.starts_with('=') {
                Ok(rest)
            } else {
                Err(rest)
            });
        } else if !text.is_empty() || line.starts_with(['=', '?']) {
            text.extend([&line, "\n"]);
        }
    }
}

fn demand(link: &mut Link, command: &str, wait: &Wait) -> Result<String, ClientError> {
    ask(link, command, wait)?
        .map_err(|why| FaultKind::NoStart.because(format!("it refused `{command}`: {why}")))
}

/// The colour that is to move.
fn colour(state: &dyn GameState) -> &'static str {
    COLOURS[usize::from(state.fen().starts_with('w'))]
}

impl Gtp {
    fn knows(&self, command: &str) -> bool {
        self.known.iter().any(|known| known == command)
    }

    /// The command that comes nearest to the limits. GTP's own count whole seconds.
    fn limits(&self, request: &Request, colour: &str) -> Option<String> {
        let clock = request.own_clock().copied();
        if self.knows(SET_LIMITS) {
            // The engine may not know of a swap, and so of its seat.
            let clocks = vec![clock; 2];
            return Some(
                ugi::go_line(&Request {
                    clocks,
                    ..request.clone()
                })
                .replacen("go", SET_LIMITS, 1),
            );
        }
        match (clock, request.move_time) {
            (Some(clock), _) if self.knows("time_left") => {
                // benzene refuses the third argument, which comes with Go's time settings.
                let moves = if self.knows("time_settings") {
                    " 0"
                } else {
                    ""
                };
                Some(format!(
                    "time_left {colour} {}{moves}",
                    clock.remaining.as_secs()
                ))
            }
            (None, Some(time)) if self.knows("time_settings") => {
                Some(format!("time_settings 0 {} 1", time.as_secs().max(1)))
            }
            _ => None,
        }
    }
}

impl Dialect for Gtp {
    fn words(&self) -> Option<Words> {
        None
    }

    fn new_game(&mut self, link: &mut Link, start: &dyn GameState) -> Result<(), ClientError> {
        let stone = |cell: damka_engine::Cell| {
            Some(format!("play {} {}", cell.pieces.first()?.1, cell.name))
        };
        (self.unsent, self.has_moved) =
            (start.cells().into_iter().filter_map(stone).collect(), false);
        demand(link, "clear_board", &Wait::new(self.timeout, "a new game")).map(drop)
    }

    fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        if !std::mem::take(&mut self.has_moved) {
            let name = before.move_name(id).replace(SWAP, SWAP_PIECES);
            self.unsent.push(format!("play {} {name}", colour(before)));
        }
    }

    fn go(
        &mut self,
        link: &mut Link,
        state: &dyn GameState,
        request: &Request,
    ) -> Result<(), ClientError> {
        let mut lines = std::mem::take(&mut self.unsent);
        lines.extend(self.limits(request, colour(state)));
        lines.push(format!("genmove {}", colour(state)));
        (self.due, self.has_moved) = (lines.len(), true);
        link.send_all(lines.iter().map(String::as_str));
        Ok(())
    }

    fn hear(&mut self, _: &mut Link, line: &str, _: &mut Info) -> Heard {
        if line.starts_with('?') {
            return Heard::Answer(Answer::Move(line.to_owned()));
        }
        let Some(reply) = line.strip_prefix('=').filter(|_| self.due > 0) else {
            return Heard::Other;
        };
        self.due -= 1;
        match reply.trim().to_ascii_lowercase() {
            _ if self.due > 0 => Heard::Other,
            text if text == RESIGN => Heard::Answer(Answer::Resignation),
            text => Heard::Answer(Answer::Move(text)),
        }
    }

    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String> {
        match text {
            _ if text.starts_with('?') => return Err(format!("it refused a command: {text}")),
            SWAP_PIECES | "swap-sides" => state.parse_move(SWAP),
            _ => state.parse_move(text),
        }
        .map_err(|error| error.to_string())
    }
}
