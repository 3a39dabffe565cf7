//! DXP, as the initiator.
//!
//! A game is proposed only when the engine first has to move, and a move is passed on only when an
//! answer is wanted. So between searches it is always our turn, and we may end the game.

use std::time::Duration;

use damka_engine::{GameState, MoveId};

use super::dialect::{Answer, Dialect, Greeted, Heard, Words, as_draughts};
use super::link::{Link, Wait};
use super::{ClientError, FaultKind, Identity, Info, Launch, Request};
use crate::dxp::message::{Claim, GameRequest, Message, Move, TakeBackVerdict, VERSION, Verdict};
use crate::dxp::wire;

const OUR_NAME: &str = "damka match";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Playing,
    /// We have ended a game, and the engine's reply is due.
    Ending,
}

struct Dxp {
    time: Duration,
    timeout: Duration,
    phase: Phase,
    last_move: Option<Move>,
}

pub(super) fn greet(link: &mut Link, launch: &Launch, time: Duration) -> Greeted {
    for text in &launch.messages {
        send(link, &Message::Chat(text.clone()));
    }
    let dxp = Dxp {
        time,
        timeout: launch.timeout,
        phase: Phase::Idle,
        last_move: None,
    };
    Ok((
        Box::new(dxp),
        Identity {
            dialect: "DXP",
            ..Identity::default()
        },
    ))
}

fn send(link: &mut Link, message: &Message) {
    link.send(&wire::encode(message));
}

impl Dxp {
    fn propose(&mut self, link: &mut Link, state: &dyn GameState) -> Result<(), ClientError> {
        let setup = as_draughts(state)?.setup();
        let request = GameRequest {
            version: VERSION,
            name: OUR_NAME.to_owned(),
            follower: setup.turn,
            time: self.time,
            // Engines take a number of moves for the length of the game.
            moves: 0,
            start: Some(setup),
        };
        send(link, &Message::GameRequest(request));
        let wait = Wait::new(self.timeout, "the answer to a game request");
        loop {
            let (text, at) = link.receive(&wait)?;
            match wire::parse(&text) {
                Ok(Message::GameAnswer {
                    verdict: Verdict::Accepted,
                    ..
                }) => {
                    link.restart_clock(at);
                    self.phase = Phase::Playing;
                    return Ok(());
                }
                Ok(Message::GameAnswer { verdict, .. }) => {
                    let detail = format!("it refuses the game with code {}", verdict as u8);
                    return Err(FaultKind::NoStart.because(detail));
                }
                _ => {}
            }
        }
    }
}

impl Dialect for Dxp {
    fn words(&self) -> Option<Words> {
        None
    }

    fn new_game(&mut self, link: &mut Link, _: &dyn GameState) -> Result<(), ClientError> {
        let wait = Wait::new(self.timeout, "the reply to the end of the game");
        while self.phase == Phase::Ending {
            if let Ok(Message::GameEnd { .. }) = wire::parse(&link.receive(&wait)?.0) {
                self.phase = Phase::Idle;
            }
        }
        Ok(())
    }

    fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        self.last_move = before.draughts().map(|before| {
            let route = before.route(id);
            Move {
                seconds: 0,
                from: route.from,
                to: route.to,
                captured: route.captured,
            }
        });
    }

    fn go(
        &mut self,
        link: &mut Link,
        state: &dyn GameState,
        _: &Request,
    ) -> Result<(), ClientError> {
        match self.last_move.take() {
            Some(played) if self.phase == Phase::Playing => send(link, &Message::Move(played)),
            _ => self.propose(link, state)?,
        }
        Ok(())
    }

    fn hear(&mut self, link: &mut Link, text: &str, _: &mut Info) -> Heard {
        let mut reply = |message| link.send_aside(&wire::encode(&message));
        match wire::parse(text) {
            Ok(Message::GameEnd { claim, last }) => {
                reply(Message::GameEnd {
                    claim: Claim::Unknown,
                    last,
                });
                self.phase = Phase::Idle;
                let lost = claim == Claim::Loss;
                Heard::Answer(if lost {
                    Answer::Resignation
                } else {
                    Answer::Claim
                })
            }
            Ok(Message::TakeBack { .. }) => {
                reply(Message::TakeBackAnswer(TakeBackVerdict::Unsupported));
                Heard::Other
            }
            _ if text.starts_with('M') => Heard::Answer(Answer::Move(text.to_owned())),
            _ => Heard::Other,
        }
    }

    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String> {
        match (wire::parse(text), state.draughts()) {
            (
                Ok(Message::Move(Move {
                    from, to, captured, ..
                })),
                Some(state),
            ) => state
                .find_move(from, to, &captured)
                .map_err(|error| error.to_string()),
            _ => Err(format!("{text} is no move")),
        }
    }

    fn end_game(&mut self, link: &mut Link, payoff: f64) {
        if self.phase == Phase::Playing {
            let claim = match payoff.total_cmp(&0.5) {
                std::cmp::Ordering::Less => Claim::Win,
                std::cmp::Ordering::Equal => Claim::Draw,
                std::cmp::Ordering::Greater => Claim::Loss,
            };
            send(link, &Message::GameEnd { claim, last: false });
            self.phase = Phase::Ending;
        }
    }
}
