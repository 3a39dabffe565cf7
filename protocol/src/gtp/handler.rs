//! The engine's side of GTP.

use damka_engine::{GameState, HexRules, Report};

use super::command::{self, COMMANDS, Command, Refusal, colour};
use super::timing::{self, Timing};
use super::{COLOURS, HEX_ONLY, RESIGN, SET_LIMITS, SET_OPTION, SWAP, SWAP_PIECES, SWAP_SIDES};
use crate::hex::{Board, Sgf};
use crate::options::{OptionError, OptionSpec, Options};
use crate::server::{Handler, Output, Request};
use crate::session::{Event, Session};
use crate::wire::{BadLine, Dialect, NAME, VERSION, error_text, number};

/// HexGui makes a menu of these commands.
const ANALYSES: &str = "plist/Legal cells/all_legal_moves\nstring/Board/showboard\n\
    string/Suggest a move/reg_genmove %c\nparam/Game/param_game\nparam/damka/param_damka";

/// Older moves cannot be taken back. Only passes make a game this long.
const MAX_HISTORY: usize = 1_000;

#[derive(Default)]
pub(crate) struct GtpHandler {
    board: Board,
    /// The boards before each move.
    history: Vec<Board>,
    timing: Timing,
    /// The id of the command that is to be answered.
    id: String,
    search: Option<Search>,
    is_hexgui: bool,
    /// Whether the last move was our own `swap-pieces`, whose sense the next move will show.
    is_swap_open: bool,
    has_quit: bool,
}

struct Search {
    state: Box<dyn GameState>,
    colour: usize,
    plays: bool,
}

type Reply = Result<String, Refusal>;

impl Handler for GtpHandler {
    type Command = Command;

    const FINISHES_SCRIPT: bool = true;

    fn parse(line: Result<&str, &BadLine>) -> Option<Request<Command>> {
        command::parse(line)
    }

    fn configure(options: &mut Options) -> Result<(), OptionError> {
        options.set_default("Game", "hex")?;
        check_game(options)
    }

    fn execute(&mut self, Command { id, words }: Command, session: &mut Session, output: &Output) {
        self.id = id;
        let reply = words.map_err(Refusal::from).and_then(|words| {
            let words = Vec::from_iter(words.iter().map(String::as_str));
            self.answer(&words, session)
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

    fn has_quit(&self) -> bool {
        self.has_quit
    }
}

impl GtpHandler {
    fn reply(&self, reply: Reply, output: &Output) {
        match reply {
            Ok(text) => output.answer(format_args!("={} {text}\n", self.id)),
            Err(refusal) => output.answer(format_args!("?{} {}\n", self.id, error_text(refusal))),
        }
    }

    fn answer(&mut self, words: &[&str], session: &mut Session) -> Reply {
        let game = &session.options().game.clone();
        let rules = game.hex().ok_or(Refusal::NotHex)?;
        Ok(match *words {
            ["name"] => NAME.to_owned(),
            ["version"] => VERSION.to_owned(),
            ["protocol_version"] => "2".to_owned(),
            ["list_commands"] => Vec::from_iter(COMMANDS.iter().map(|it| it.0)).join("\n"),
            ["known_command", name] => COMMANDS.iter().any(|it| it.0 == name).to_string(),
            ["hexgui-analyze_commands"] => {
                self.is_hexgui = true;
                ANALYSES.to_owned()
            }
            ["showboard"] => self.board.diagram(game)?,
            ["printsgf"] => {
                let boards = self.history.iter().chain([&self.board]).cloned();
                Sgf::of(game.clone(), boards.collect()).to_string()
            }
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
                OptionSpec::declared_in(Dialect::Gtp).map(line).collect()
            }
            ["time_left"] => {
                Vec::from_iter((0..2).map(|it| format!("{}: {}", COLOURS[it], self.time_left(it))))
                    .join("\n")
            }
            ["time_left", side] => self.time_left(colour(side)?),
            [name @ ("genmove" | "reg_genmove"), side] => {
                let (colour, plays) = (colour(side)?, name == "genmove");
                self.settle_swap(colour, session)?;
                let state = self.board.state(game, colour)?;
                let go = self
                    .timing
                    .go(&*state, colour, session.options().gtp_move_time)?;
                session.start(state.fork(), go)?;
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

    /// Carries out a command whose reply is empty.
    fn change(
        &mut self,
        words: &[&str],
        rules: HexRules,
        session: &mut Session,
    ) -> Result<(), Refusal> {
        let game = session.options().game.clone();
        let name = game.name();
        let spec = |columns: &str, rows: &str, has_swap: bool| {
            format!("{name}:rows={rows},cols={columns},swap={has_swap}")
        };
        let seconds = |text| number::parse("time", text).map(number::seconds);
        match *words {
            ["gogui-interrupt"] => {}
            ["quit"] => self.has_quit = true,
            ["clear_board"] => self.new_game(session)?,
            ["boardsize", columns @ rows] | ["boardsize", columns, rows]
                if !words.concat().contains(',') =>
            {
                set_option("Game", &spec(columns, rows, rules.has_swap), session)?;
                self.new_game(session)?;
            }
            ["loadsgf", ref path @ .., last] => {
                // A path may have blanks, and benzene's scripts may put it in quotes.
                let moves = last.parse().ok().filter(|_| !path.is_empty());
                let path = words[1..words.len() - usize::from(moves.is_some())].join(" ");
                let sgf = Sgf::read(path.trim_matches('"').as_ref())?;
                let size = sgf.game.hex().ok_or(Refusal::NotHex)?;
                let [columns, rows] = [size.columns, size.rows].map(|it| it.to_string());
                set_option("Game", &spec(&columns, &rows, rules.has_swap), session)?;
                self.new_game(session)?;
                self.history = sgf.boards_of_first(moves.unwrap_or(usize::MAX)).to_vec();
                self.board = self.history.pop().unwrap_or_default();
            }
            ["play", side, text] => self.play(colour(side)?, text, session)?,
            ["play-game", ref moves @ ..] => self.play_game(moves, session)?,
            ["undo"] => {
                self.board = self.history.pop().ok_or(Refusal::NoHistory)?;
                self.is_swap_open = false;
            }
            ["param_game", "allow_swap", on @ ("0" | "1")] => {
                let [columns, rows] = [rules.columns, rules.rows].map(|it| it.to_string());
                set_option("Game", &spec(&columns, &rows, on == "1"), session)?;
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
                set_option(name, &value.join(" "), session)?;
                if session.options().game != game {
                    self.new_game(session)?;
                }
            }
            _ => return Err(command::misuse(words.first().unwrap_or(&""))),
        }
        Ok(())
    }

    fn new_game(&mut self, session: &mut Session) -> Result<(), Refusal> {
        (self.board, self.is_swap_open) = (Board::default(), false);
        self.history.clear();
        self.timing.new_game();
        session.new_game();
        Ok(session.prepare()?)
    }

    /// Follows HexGui's reading of our `swap-pieces`, which shows in the colour that moves next.
    ///
    /// One fork of HexGui reflects the stone, tells us nothing, and goes on with Black. The other
    /// leaves the stone, and goes on with White.
    fn settle_swap(&mut self, colour: usize, session: &Session) -> Result<(), Refusal> {
        if std::mem::take(&mut self.is_swap_open) && COLOURS[colour] == "black" {
            self.board.reflect(&session.options().game)?;
        }
        Ok(())
    }

    fn play(&mut self, colour: usize, text: &str, session: &Session) -> Result<(), Refusal> {
        // Controllers send no `undo` for a resignation, so it must not enter the history.
        if [RESIGN, "forfeit"].contains(&text.to_ascii_lowercase().as_str()) {
            return Ok(());
        }
        self.settle_swap(colour, session)?;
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
            // benzene alternates the colours throughout, even after `swap-pieces`.
            if ![SWAP, SWAP_SIDES].contains(&text.to_ascii_lowercase().as_str()) {
                colour = 1 - colour;
            }
        }
        self.new_game(session)?;
        (self.board, self.history) = (replay.board, replay.history);
        Ok(())
    }

    fn time_left(&self, colour: usize) -> String {
        self.timing.clocks[colour].map_or("none".to_owned(), |it| {
            format!("{:.3}", it.remaining.as_secs_f64())
        })
    }

    /// Names the move that the search has found, and for `genmove` plays it.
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
            Some(_) => SWAP_SIDES.to_owned(),
        };
        if plays {
            self.timing.charge(colour, report.elapsed);
            self.play(colour, &text, session)?;
            self.is_swap_open =
                self.is_hexgui && text == SWAP_PIECES && !session.options().is_set("GtpReflect");
        }
        Ok(text)
    }
}

fn check_game(options: &Options) -> Result<(), OptionError> {
    let refusal = || OptionError::WrongGame(HEX_ONLY, options.game.to_string());
    options.game.hex().map(drop).ok_or_else(refusal)
}

/// The controller waits for each reply, so an option that does not fit is refused at once.
fn set_option(name: &str, value: &str, session: &mut Session) -> Result<(), OptionError> {
    let mut options = session.options().clone();
    options.set(name, value)?;
    check_game(&options)?;
    options.check()?;
    session.set_options(options)?;
    session.prepare()
}
