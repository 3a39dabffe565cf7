//! The engine's half of GTP.

use std::fmt::Display;

use damka_engine::{GameSpec, GameState, HexRules, Report};

use super::board::Board;
use super::command::{self, COMMANDS, Command, Refusal, colour};
use super::timing::{self, Timing};
use super::{COLOURS, RESIGN, SET_LIMITS, SET_OPTION, SWAP, SWAP_PIECES};
use crate::lines::BadLine;
use crate::options::{OptionError, OptionSpec};
use crate::server::{Dialect, Output, Request, Speaker, error_text};
use crate::session::{Event, Session};
use crate::{NAME, VERSION, number};

/// For HexGui's menu.
const ANALYSES: &str = "plist/Legal cells/all_legal_moves\nstring/Board/showboard\n\
    string/Suggest a move/reg_genmove %c\nparam/Game/param_game\nparam/damka/param_damka";

/// Older moves cannot be taken back. Only passes and resignations make a game this long.
const MAX_HISTORY: usize = 1_000;

#[derive(Default)]
pub(crate) struct GtpSpeaker {
    board: Board,
    /// The boards before each move.
    history: Vec<Board>,
    timing: Timing,
    /// The id of the command that is to be answered.
    id: String,
    search: Option<Search>,
    has_quit: bool,
}

struct Search {
    state: Box<dyn GameState>,
    colour: usize,
    plays: bool,
}

type Reply = Result<String, Refusal>;

impl Speaker for GtpSpeaker {
    type Command = Command;

    const FINISHES_SCRIPT: bool = true;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    /// Any line but a reply would break the protocol.
    fn complain(error: impl Display, _: &Output) {
        log::warn!("{error}");
    }

    fn execute(&mut self, Command { id, words }: Command, session: &mut Session, output: &Output) {
        self.id = id;
        if session.options().game.hex().is_none() {
            Self::complain_of(session.set_option("Game", "hex"), output);
        }
        let reply = words.map_err(Refusal::from).and_then(|words| {
            let words = Vec::from_iter(words.iter().map(String::as_str));
            self.obey(&words, session, output)
        });
        if self.search.is_none() {
            self.reply(reply, output);
        }
    }

    fn report(&mut self, event: Event, session: &mut Session, output: &Output) {
        let reply = match event {
            Event::Progress(_) | Event::PerftMove(..) => return,
            Event::Searched(report) => self.conclude(&report, session),
            Event::Counted(_) | Event::Failed => Err(Refusal::Failed),
        };
        self.search = None;
        self.reply(reply, output);
    }

    fn pong(&mut self, _: &mut Session, _: &Output) {
        unreachable!("GTP has no command that is answered out of turn")
    }

    fn has_quit(&self) -> bool {
        self.has_quit
    }
}

impl GtpSpeaker {
    fn reply(&self, reply: Reply, output: &Output) {
        match reply {
            Ok(text) => output.answer(format_args!("={} {text}\n", self.id)),
            Err(refusal) => output.answer(format_args!("?{} {}\n", self.id, error_text(refusal))),
        }
    }

    fn obey(&mut self, words: &[&str], session: &mut Session, output: &Output) -> Reply {
        let game = &session.options().game.clone();
        let rules = game.hex().ok_or(Refusal::NotHex)?;
        Ok(match *words {
            ["name"] => NAME.to_owned(),
            ["version"] => VERSION.to_owned(),
            ["protocol_version"] => "2".to_owned(),
            ["list_commands"] => Vec::from_iter(COMMANDS.iter().map(|it| it.0)).join("\n"),
            ["known_command", name] => COMMANDS.iter().any(|it| it.0 == name).to_string(),
            ["hexgui-analyze_commands"] => ANALYSES.to_owned(),
            ["showboard"] => self.board.diagram(game)?,
            ["final_score"] => self
                .board
                .winner(game)?
                .map_or("cannot score", |it| ["B+", "W+"][it])
                .to_owned(),
            ["all_legal_moves"] => {
                let state = self.board.state(game, 0)?;
                Vec::from_iter(
                    state
                        .legal_moves()
                        .into_iter()
                        .map(|id| state.move_name(id)),
                )
                .join(" ")
            }
            ["param_game"] => {
                let seconds = self.timing.game_time.unwrap_or_default().as_secs_f64();
                format!(
                    "\n[bool] allow_swap {}\n[string] game_time {seconds}",
                    u8::from(rules.has_swap)
                )
            }
            [SET_OPTION] => {
                let line = |it: &OptionSpec| {
                    format!("\n[string] {} {}", it.name, it.value(session.options()))
                };
                OptionSpec::listed_in(Dialect::Gtp).map(line).collect()
            }
            ["time_left"] => {
                Vec::from_iter((0..2).map(|it| format!("{}: {}", COLOURS[it], self.time_left(it))))
                    .join("\n")
            }
            ["time_left", side] => self.time_left(colour(side)?),
            [name @ ("genmove" | "reg_genmove"), side] => {
                let (colour, plays) = (colour(side)?, name == "genmove");
                let state = self.board.state(game, colour)?;
                let go = self
                    .timing
                    .go(&*state, colour, session.options().gtp_move_time)?;
                Self::complain_of(session.start(state.fork(), go), output);
                self.search = Some(Search {
                    state,
                    colour,
                    plays,
                });
                String::new()
            }
            _ => self.change(words, rules, session).map(|()| String::new())?,
        })
    }

    /// The commands whose reply is empty.
    fn change(
        &mut self,
        words: &[&str],
        rules: HexRules,
        session: &mut Session,
    ) -> Result<(), Refusal> {
        let game = session.options().game.clone();
        let set_rules = |session: &mut Session, columns: &str, rows: &str, has_swap: bool| {
            session.set_option(
                "Game",
                &format!("{}:rows={rows},cols={columns},swap={has_swap}", game.name()),
            )
        };
        let seconds = |text| number::parse("time", text).map(number::seconds);
        match *words {
            ["gogui-interrupt"] => {}
            ["quit"] => self.has_quit = true,
            ["clear_board"] => self.new_game(session),
            ["boardsize", columns @ rows] | ["boardsize", columns, rows]
                if !words.concat().contains(',') =>
            {
                set_rules(session, columns, rows, rules.has_swap)?;
                self.new_game(session);
            }
            ["play", side, text] => self.play(colour(side)?, text, session)?,
            ["play-game", ref moves @ ..] => self.play_game(moves, session)?,
            ["undo"] => self.board = self.history.pop().ok_or(Refusal::NoHistory)?,
            ["param_game", "allow_swap", on @ ("0" | "1")] => {
                set_rules(
                    session,
                    &rules.columns.to_string(),
                    &rules.rows.to_string(),
                    on == "1",
                )?;
            }
            ["param_game", "game_time", time] => self.timing.set_game_time(seconds(time)?),
            ["time_settings", time, overtime, moves] => {
                let moves = number::moves_to_go(number::parse("moves", moves)?);
                let (time, overtime) = (seconds(time)?, seconds(overtime)?);
                self.timing.overtime = moves
                    .map(|moves| overtime / moves)
                    .filter(|it| !it.is_zero());
                self.timing.set_game_time(time);
            }
            ["time_left", side, time, ref moves @ ..] if moves.len() <= 1 => {
                let moves = moves
                    .first()
                    .map(|it| number::parse("moves", it))
                    .transpose()?;
                self.timing.clocks[colour(side)?] = Some(timing::clock(
                    seconds(time)?,
                    moves.and_then(number::moves_to_go),
                ));
            }
            [SET_LIMITS, ref limits @ ..] => self
                .timing
                .set_limits(limits.join(" "), &*self.board.state(&game, 0)?)?,
            [SET_OPTION, name, ref value @ ..] if !value.is_empty() => {
                self.set_option(name, &value.join(" "), session)?
            }
            _ => return Err(command::misuse(words.first().unwrap_or(&""))),
        }
        Ok(())
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Refusal> {
        let is_game = ["Game", "Variant"].contains(&OptionSpec::find(name)?.name);
        if is_game {
            let game: GameSpec = value.parse().map_err(OptionError::from)?;
            game.hex().ok_or(Refusal::NotHex)?;
            if game != session.options().game {
                self.new_game(session);
            }
        }
        Ok(session.set_option(name, value)?)
    }

    fn new_game(&mut self, session: &mut Session) {
        self.board = Board::default();
        self.history.clear();
        self.timing.new_game();
        session.new_game();
        if let Err(error) = session.prepare() {
            log::warn!("{error}");
        }
    }

    fn play(&mut self, colour: usize, text: &str, session: &Session) -> Result<(), Refusal> {
        let options = session.options();
        let next = self
            .board
            .after(&options.game, colour, text, options.gtp_reflects)?;
        self.history.push(std::mem::replace(&mut self.board, next));
        self.history
            .drain(..self.history.len().saturating_sub(MAX_HISTORY));
        Ok(())
    }

    fn play_game(&mut self, moves: &[&str], session: &mut Session) -> Result<(), Refusal> {
        let (mut replay, mut colour) = (Self::default(), 0);
        for text in moves {
            replay.play(colour, text, session)?;
            // After a swap that leaves the stone, it is White's move again.
            colour = if text.to_ascii_lowercase().starts_with(SWAP) {
                replay.board.colour_after_swap()
            } else {
                1 - colour
            };
        }
        self.new_game(session);
        (self.board, self.history) = (replay.board, replay.history);
        Ok(())
    }

    fn time_left(&self, colour: usize) -> String {
        self.timing.clocks[colour].map_or("none".to_owned(), |it| {
            format!("{:.3}", it.remaining.as_secs_f64())
        })
    }

    /// Names the move, and makes it.
    fn conclude(&mut self, report: &Report, session: &Session) -> Reply {
        let Search {
            state,
            colour,
            plays,
        } = self.search.take().ok_or(Refusal::Failed)?;
        let is_square = state
            .spec()
            .hex()
            .is_some_and(|rules| rules.rows == rules.columns);
        let text = match report.best_move().map(|id| state.move_name(id)) {
            None => RESIGN.to_owned(),
            Some(name) if name != SWAP => name,
            Some(_) if is_square || !session.options().gtp_reflects => SWAP_PIECES.to_owned(),
            Some(_) => "swap-sides".to_owned(),
        };
        if plays {
            self.timing.charge(colour, report.elapsed);
            self.play(colour, &text, session)?;
        }
        Ok(text)
    }
}
