//! UGI, for any game.

use std::time::Duration;

use damka_engine::{DrawRules, GameSpec, GameState, MoveId, Score};

use super::dialect::{Answer, Dialect, Greeted, Heard, Words};
use super::link::{Link, Wait, first_word};
use super::{ClientError, Identity, Info, Launch, Mode, Request};

#[derive(Default)]
struct Ugi {
    /// The `position` command for the game so far.
    position: String,
    has_moves: bool,
}

pub(super) fn greet(
    link: &mut Link,
    launch: &Launch,
    game: &GameSpec,
    draws: DrawRules,
    wait: &Wait,
) -> Greeted {
    let (mut name, mut options) = (String::new(), Vec::new());
    link.send("ugi");
    loop {
        let (line, _) = link.receive(wait)?;
        let (word, rest) = first_word(&line);
        match (word, first_word(rest)) {
            ("ugiok", _) => break,
            ("id", ("name", text)) => text.clone_into(&mut name),
            ("option", ("name", text)) => options.extend(declaration(text)),
            _ => {}
        }
    }
    let identity = Identity {
        name,
        dialect: "UGI",
        options: Some(options),
    };
    let ours = [("Game", game.to_string()), ("DrawRules", draws.to_string())];
    for (name, value) in identity.settings(ours, &launch.options) {
        link.send(&format!("setoption name {name} value {value}"));
    }
    link.send_all(
        launch
            .messages
            .iter()
            .map(String::as_str)
            .chain(["isready"]),
    );
    link.expect("readyok", wait)?;
    Ok((Box::<Ugi>::default(), identity))
}

/// The name and the default in `Hash type spin default 64 min 1 max 4096`.
fn declaration(text: &str) -> Option<(String, String)> {
    let (name, rest) = text.split_once(" type ")?;
    let default = rest
        .split_once("default ")
        .map_or("", |(_, rest)| first_word(rest).0);
    Some((name.trim().to_owned(), default.to_owned()))
}

impl Dialect for Ugi {
    fn words(&self) -> Option<Words> {
        Some(Words {
            ping: "isready",
            ponder_hit: "ponderhit",
        })
    }

    fn new_game(&mut self, link: &mut Link, start: &dyn GameState) -> Result<(), ClientError> {
        let mut initial = start.fork();
        initial.reset();
        self.position = match start.fen() {
            fen if fen == initial.fen() => "position startpos".to_owned(),
            fen => format!("position fen {fen}"),
        };
        self.has_moves = false;
        link.send("uginewgame");
        Ok(())
    }

    fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        self.position
            .push_str(if self.has_moves { " " } else { " moves " });
        self.position.push_str(&before.move_name(id));
        self.has_moves = true;
    }

    fn go(
        &mut self,
        link: &mut Link,
        state: &dyn GameState,
        request: &Request,
    ) -> Result<(), ClientError> {
        let mut go = go_line(request);
        if state.turn().seats().count() > 1 {
            let is_own = |&id: &MoveId| state.move_detail(id).seat == request.seat;
            let own = state.legal_moves().into_iter().filter(is_own);
            go += " searchmoves";
            go.extend(own.map(|id| format!(" {}", state.move_name(id))));
        }
        link.send_all([self.position.as_str(), &go]);
        Ok(())
    }

    fn hear(&mut self, _: &mut Link, line: &str, info: &mut Info) -> Heard {
        match first_word(line) {
            ("bestmove", rest) => return Heard::Answer(Answer::Move(first_word(rest).0.into())),
            ("readyok", _) => return Heard::Pong,
            ("info", rest) => info.update(read_info(rest)),
            _ => {}
        }
        Heard::Other
    }

    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String> {
        state.parse_move(text).map_err(|error| error.to_string())
    }
}

pub(super) fn go_line(request: &Request) -> String {
    // Some engines take a time of 0 for no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let mut words = vec!["go".to_owned()];
    match request.mode {
        Mode::Think => {}
        Mode::Ponder => words.push("ponder".to_owned()),
        Mode::Analyse => words.push("infinite".to_owned()),
    }
    // An opponent's clock alone could pass for a limit.
    if let Some(own) = request.own_clock() {
        let clocks = || {
            (1..)
                .zip(&request.clocks)
                .filter_map(|(p, c)| Some((p, c.as_ref()?)))
        };
        words.extend(clocks().map(|(p, clock)| format!("p{p}time {}", millis(clock.remaining))));
        words.extend(clocks().map(|(p, clock)| format!("p{p}inc {}", clock.increment.as_millis())));
        words.extend(own.moves_to_go.map(|moves| format!("movestogo {moves}")));
    }
    words.extend(
        request
            .move_time
            .map(|time| format!("movetime {}", millis(time))),
    );
    words.extend(request.nodes.map(|nodes| format!("nodes {nodes}")));
    words.extend(request.depth.map(|depth| format!("depth {depth}")));
    words.join(" ")
}

fn read_info(text: &str) -> Info {
    let mut info = Info::default();
    let mut words = text.split_whitespace();
    while let Some(key) = words.next() {
        let mut number = || words.next()?.parse::<i64>().ok();
        match key {
            "string" | "pv" => break,
            "multipv" if number() != Some(1) => return Info::default(),
            "depth" => info.depth = number().and_then(|depth| depth.try_into().ok()),
            "nodes" => info.nodes = number().and_then(|nodes| nodes.try_into().ok()),
            "time" => {
                info.time = number()
                    .and_then(|time| time.try_into().ok())
                    .map(Duration::from_millis)
            }
            "cp" => info.score = number().and_then(|cp| cp.try_into().ok()).map(Score::Eval),
            "mate" => {
                info.score = number()
                    .and_then(|moves| moves.try_into().ok())
                    .map(mate_in)
            }
            _ => {}
        }
    }
    info
}

/// The distance counts moves, as in UCI.
fn mate_in(moves: i16) -> Score {
    let plies = 2 * u32::from(moves.unsigned_abs());
    if moves > 0 {
        Score::Win(plies - 1)
    } else {
        Score::Loss(plies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_gives_figures() {
        let info = read_info("depth 7 multipv 1 score cp -15 nodes 9120 time 4 pv depth 1");
        let time = Some(Duration::from_millis(4));
        let score = Some(Score::Eval(-15));
        assert_eq!(
            info,
            Info {
                score,
                depth: Some(7),
                nodes: Some(9120),
                time
            }
        );
        assert_eq!(read_info("depth 7 multipv 2 score cp 3"), Info::default());
        assert_eq!(read_info("string depth 3"), Info::default());
        assert_eq!(read_info("depth -1 nodes x score cp"), Info::default());
        assert_eq!(read_info("score mate 3").score, Some(Score::Win(5)));
        assert_eq!(read_info("score mate -2").score, Some(Score::Loss(4)));
    }
}
