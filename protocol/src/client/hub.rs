//! Hub version 2, and the greeting that tells it from version 1.

use damka_engine::{DrawRules, GameSpec, GameState, MoveId};

use super::dialect::{Answer, Dialect, Greeted, Heard, Words, as_draughts, seconds};
use super::link::{Link, Wait, first_word};
use super::{ClientError, FaultKind, Identity, Info, Launch, Mode, Request, hub1};
use crate::hub::line::{Line, LineBuilder};
use crate::hub::notation::{self, Numbering};
use crate::hub::score;

pub(super) const WORDS: Words = Words {
    ping: "ping",
    ponder_hit: "ponder-hit",
};

/// Our name for [`Numbering::Native`], so that damka need not guess it from the moves.
const NUMBERING: &str = "pydraughts-0.6";

/// The game so far, in the notation of both versions.
#[derive(Default)]
pub(super) struct History {
    pub(super) start: String,
    pub(super) moves: Vec<String>,
}

impl History {
    pub(super) fn starting_at(start: &dyn GameState) -> Result<Self, ClientError> {
        let start = as_draughts(start)?;
        let start = notation::write_position(start.variant(), &start.setup());
        Ok(Self {
            start,
            moves: Vec::new(),
        })
    }

    pub(super) fn push(&mut self, before: &dyn GameState, id: MoveId) {
        let write = |before| notation::write_move(before, Numbering::Native, id);
        self.moves.extend(before.draughts().map(write));
    }
}

pub(super) fn read_move(state: &dyn GameState, text: &str) -> Result<MoveId, String> {
    let state = as_draughts(state).map_err(|error| error.to_string())?;
    notation::parse_move(state, Numbering::Native, text).map_err(|error| format!("{text}: {error}"))
}

pub(super) fn greet(
    link: &mut Link,
    launch: &Launch,
    game: &GameSpec,
    draws: DrawRules,
    wait: &Wait,
) -> Greeted {
    let (mut name, mut old_name, mut variants) = (None, None, None);
    let mut options = Vec::new();
    link.send("hub");
    loop {
        let (text, _) = link.receive(wait)?;
        let line = Line::parse(&text).ok();
        let get = |key| {
            line.as_ref()
                .and_then(|line| line.get(key))
                .unwrap_or("")
                .to_owned()
        };
        match first_word(&text) {
            ("wait", _) => break,
            ("id", _) => name = Some(format!("{} {}", get("name"), get("version"))),
            ("name", rest) => old_name = Some(rest.to_owned()),
            ("param", _) => {
                if get("name") == "variant" {
                    variants = Some(get("values"));
                }
                options.push((get("name"), get("value")));
            }
            _ => {}
        }
    }
    if let (None, Some(name)) = (&name, old_name) {
        return hub1::greet(link, launch, game, name, wait);
    }

    let name = name.unwrap_or_default().trim().to_owned();
    let identity = Identity {
        name,
        dialect: "Hub 2",
        options: Some(options),
    };
    let mut ours = vec![
        ("DrawRules", draws.to_string()),
        ("HubNumbering", NUMBERING.to_owned()),
    ];
    let chosen = launch
        .options
        .iter()
        .any(|(name, _)| name.eq_ignore_ascii_case("variant"));
    if let Some(offered) = variants.filter(|offered| !chosen && !offered.is_empty()) {
        ours.insert(0, ("variant", variant_name(game, &offered)?));
    }
    for (name, value) in identity.settings(ours, &launch.options) {
        let line = LineBuilder::new("set-param")
            .pair("name", name)
            .pair("value", value);
        link.send(&line.to_string());
    }
    link.send_all(launch.messages.iter().map(String::as_str).chain(["init"]));
    link.expect("ready", wait)?;
    Ok((Box::new(Hub(History::default())), identity))
}

/// The engine's own name for `game`, among those it offers.
fn variant_name(game: &GameSpec, offered: &str) -> Result<String, ClientError> {
    let find = |game: &GameSpec| {
        offered
            .split_whitespace()
            .find(|name| name.parse::<GameSpec>().is_ok_and(|s| s == *game))
    };
    // Frysk is Frisian draughts from another start position.
    let relative = || find(&"frisian".parse().ok()?).filter(|_| game.to_string() == "frysk");
    let refusal = || FaultKind::NoStart.because(format!("it plays {offered}, but not {game}"));
    find(game)
        .or_else(relative)
        .map(str::to_owned)
        .ok_or_else(refusal)
}

struct Hub(History);

impl Dialect for Hub {
    fn words(&self) -> Option<Words> {
        Some(WORDS)
    }

    fn new_game(&mut self, link: &mut Link, start: &dyn GameState) -> Result<(), ClientError> {
        self.0 = History::starting_at(start)?;
        link.send("new-game");
        Ok(())
    }

    fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        self.0.push(before, id);
    }

    fn go(
        &mut self,
        link: &mut Link,
        _: &dyn GameState,
        request: &Request,
    ) -> Result<(), ClientError> {
        let mut position = LineBuilder::new("pos").pair("pos", &self.0.start);
        if !self.0.moves.is_empty() {
            position = position.pair("moves", self.0.moves.join(" "));
        }
        let go = match request.mode {
            Mode::Think => "go think",
            Mode::Ponder => "go ponder",
            Mode::Analyse => "go analyze",
        };
        link.send_all([position.to_string().as_str(), &level_line(request), go]);
        Ok(())
    }

    fn hear(&mut self, _: &mut Link, text: &str, info: &mut Info) -> Heard {
        let line = Line::parse(text).ok();
        let get = |key| line.as_ref()?.get(key);
        match first_word(text).0 {
            "done" => return Heard::Answer(Answer::Move(get("move").unwrap_or("").to_owned())),
            "pong" => return Heard::Pong,
            "info" => info.update(Info {
                score: get("score").and_then(score::parse),
                depth: get("depth").and_then(|depth| depth.parse().ok()),
                nodes: get("nodes").and_then(|nodes| nodes.parse().ok()),
                time: get("time").and_then(seconds),
            }),
            _ => {}
        }
        Heard::Other
    }

    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String> {
        read_move(state, text)
    }
}

fn level_line(request: &Request) -> String {
    let exact = |time: std::time::Duration| time.as_millis() as f64 / 1000.0;
    let mut words = vec!["level".to_owned()];
    if let Some((moves, time, increment)) = request.hub_clock() {
        words.extend((moves > 0).then(|| format!("moves={moves}")));
        words.push(format!("time={}", exact(time)));
        words.extend((!increment.is_zero()).then(|| format!("inc={}", exact(increment))));
    }
    words.extend(
        request
            .move_time
            .map(|time| format!("move-time={}", exact(time))),
    );
    words.extend(request.nodes.map(|nodes| format!("nodes={nodes}")));
    words.extend(request.depth.map(|depth| format!("depth={depth}")));
    words.extend((request.mode == Mode::Analyse).then(|| "infinite".to_owned()));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_go_by_the_engines_own_names() {
        let scan = |game: &str| {
            variant_name(&game.parse().unwrap(), "normal killer bt frisian losing").ok()
        };
        assert_eq!(scan("international").unwrap(), "normal");
        assert_eq!(scan("antidraughts").unwrap(), "losing");
        assert_eq!(scan("frysk").unwrap(), "frisian");
        assert_eq!(scan("russian"), None);
    }
}
