//! Hub version 1, which Scan 2.0 speaks: positional words, and international rules only.

use damka_engine::{GameSpec, GameState, MoveId, Score};

use super::dialect::{Answer, Dialect, Greeted, Heard, Words, seconds};
use super::hub::{self, History};
use super::link::{Link, Wait, first_word};
use super::{ClientError, FaultKind, Identity, Info, Launch, Mode, Request};

/// A win in `n` plies scores `WIN - n`, and anything from `LONGEST_WIN` below that is no such win.
const WIN: u32 = 2000;
const LONGEST_WIN: u32 = 100;

/// Finishes the handshake, which has got as far as `wait`.
pub(super) fn greet(
    link: &mut Link,
    launch: &Launch,
    game: &GameSpec,
    name: String,
    wait: &Wait,
) -> Greeted {
    if *game != GameSpec::default() {
        return Err(FaultKind::NoStart.because(format!("Hub 1 cannot carry {game}")));
    }
    for (name, value) in &launch.options {
        link.send(&format!("set {name} {value}"));
    }
    link.send_all(launch.messages.iter().map(String::as_str).chain(["init"]));
    link.expect("ready", wait)?;
    Ok((
        Box::new(Hub1(History::default())),
        Identity {
            name,
            dialect: "Hub 1",
            options: None,
        },
    ))
}

struct Hub1(History);

impl Dialect for Hub1 {
    fn words(&self) -> Option<Words> {
        Some(hub::WORDS)
    }

    fn new_game(&mut self, link: &mut Link, start: &dyn GameState) -> Result<(), ClientError> {
        self.0 = History::starting_at(start)?;
        self.0.start[..1].make_ascii_lowercase();
        link.send("new");
        Ok(())
    }

    fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        self.0.push(before, id);
    }

    /// A search can leave the engine's board a move ahead, so the whole game is sent each time.
    fn go(
        &mut self,
        link: &mut Link,
        _: &dyn GameState,
        request: &Request,
    ) -> Result<(), ClientError> {
        if request.nodes.is_some() {
            return Err(FaultKind::NoStart.because("Hub 1 has no node limit"));
        }
        let mut lines = vec![format!("pos {}", self.0.start)];
        lines.extend(self.0.moves.iter().map(|text| format!("move {text}")));
        lines.extend(request.hub_clock().map(|(moves, time, increment)| {
            format!(
                "level {moves} {} {}",
                time.as_millis(),
                increment.as_millis()
            )
        }));
        lines.extend(
            request
                .move_time
                .map(|time| format!("time {}", time.as_millis())),
        );
        lines.extend(request.depth.map(|depth| format!("depth {depth}")));
        let go = match request.mode {
            Mode::Think => "go",
            Mode::Ponder => "ponder",
            Mode::Analyse => "analyse",
        };
        link.send_all(lines.iter().map(String::as_str).chain([go]));
        Ok(())
    }

    fn hear(&mut self, _: &mut Link, line: &str, info: &mut Info) -> Heard {
        match first_word(line) {
            ("move", rest) => return Heard::Answer(Answer::Move(first_word(rest).0.to_owned())),
            ("pong", _) => return Heard::Pong,
            ("info", rest) => info.update(read_info(rest)),
            _ => {}
        }
        Heard::Other
    }

    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String> {
        hub::read_move(state, text)
    }
}

/// `DEPTH MEAN_DEPTH SCORE NODES SECONDS ...`. A forced move has depth 0 and a score of no meaning.
fn read_info(text: &str) -> Info {
    let words: Vec<&str> = text.split_whitespace().take(5).collect();
    let [depth, _, score, nodes, time] = words[..] else {
        return Info::default();
    };
    let score = score
        .parse()
        .ok()
        .filter(|_| depth != "0")
        .map(
            |score: i32| match WIN.saturating_sub(score.unsigned_abs()) {
                LONGEST_WIN.. => Score::Eval(score),
                plies if score > 0 => Score::Win(plies),
                plies => Score::Loss(plies),
            },
        );
    Info {
        score,
        depth: depth.parse().ok(),
        nodes: nodes.parse().ok(),
        time: seconds(time),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_follow_the_scale_of_scan_2() {
        let score = |line| read_info(line).score;
        assert_eq!(
            score("12 11.5 -7 48211 0.02 2.3 32-28"),
            Some(Score::Eval(-7))
        );
        assert_eq!(score("12 11.5 1995 48211 0.02 2.3"), Some(Score::Win(5)));
        assert_eq!(
            score("12 11.5 -1850 48211 0.02 2.3"),
            Some(Score::Eval(-1850))
        );
        assert_eq!(score("0 0.0 0 0 0.00 0.0 28x19"), None);
    }
}
