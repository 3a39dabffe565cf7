//! The client side of UGI, Hub, DXP and GTP: drives an engine that cannot be trusted.
//!
//! Every wait has a deadline, memory stays bounded whatever the engine sends, and the engine ends
//! with its [`Client`] or with this process.

#![doc(hidden)]

mod dialect;
mod dxp;
mod fault;
mod gtp;
mod hub;
mod hub1;
mod launch;
mod link;
mod process;
mod transcript;
mod ugi;

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use damka_engine::{DrawRules, GameState, MoveId};

use dialect::{Answer, Dialect, Heard};
pub use dialect::{Identity, Info, Mode, Request};
pub use fault::{ClientError, Evidence, Fault, FaultKind};
pub use launch::{Endpoint, Launch, PORT_PLACEHOLDER, Protocol};
use link::{Link, Wait};
use process::Process;
pub use transcript::Transcript;

/// The `log` target under which every line to and from an engine is traced.
pub const TRAFFIC_LOG: &str = "traffic";

/// How long after its time an engine is told to stop. It covers the delay in writing to it.
const STOP_DELAY: Duration = Duration::from_millis(100);
/// How long it then has to show that it is slow, and not hung.
const GRACE: Duration = Duration::from_secs(3);
/// How long an engine has to exit by itself before it is killed.
const EXIT_TIME: Duration = Duration::from_millis(500);

/// What a search came to.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The move, or `None` if the engine resigns.
    pub chosen: Option<MoveId>,
    pub info: Info,
    /// From writing the request to reading the answer.
    pub elapsed: Duration,
}

/// A running engine.
pub struct Client {
    process: Option<Process>,
    link: Link,
    dialect: Box<dyn Dialect>,
    identity: Identity,
    timeout: Duration,
    info: Info,
    /// The end of a search, heard and not yet collected.
    answer: Option<(Answer, Instant)>,
}

impl Client {
    /// Starts an engine, greets it and sets it up for the game of `state`.
    pub fn start(
        launch: &Launch,
        state: &dyn GameState,
        draws: DrawRules,
    ) -> Result<Self, (ClientError, Box<Evidence>)> {
        let mut process = None;
        let mut link = Link::new(launch);
        let greeted = launch.connect(&mut process, &mut link).and_then(|()| {
            let wait = Wait::new(launch.timeout, "the handshake");
            match launch.protocol {
                Protocol::Ugi => ugi::greet(&mut link, launch, state.spec(), draws, &wait),
                Protocol::Hub => hub::greet(&mut link, launch, state.spec(), draws, &wait),
                Protocol::Gtp => gtp::greet(&mut link, launch, state.spec(), &wait),
                Protocol::Dxp { time, .. } => dxp::greet(&mut link, launch, time),
            }
        });
        match greeted {
            Ok((dialect, identity)) => {
                link.transcript().end_handshake();
                let (timeout, info) = (launch.timeout, Info::default());
                Ok(Self {
                    process,
                    link,
                    dialect,
                    identity,
                    timeout,
                    info,
                    answer: None,
                })
            }
            Err(error) => Err((error, Box::new(Evidence::gather(process, &mut link)))),
        }
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Begins a game from `start`, and waits until the engine is ready for it.
    pub fn new_game(&mut self, start: &dyn GameState) -> Result<(), ClientError> {
        self.link.transcript().begin_game();
        self.dialect.new_game(&mut self.link, start)?;
        self.ping()
    }

    /// Notes a move by any player, played in `before`.
    pub fn note_move(&mut self, before: &dyn GameState, id: MoveId) {
        self.dialect.note_move(before, id);
    }

    /// Ends the game, in which the engine took this share of the point.
    pub fn end_game(&mut self, payoff: f64) {
        self.dialect.end_game(&mut self.link, payoff);
    }

    /// Asks for a move that must come within `allowed`, or else within `patience` if it is untimed.
    pub fn think(
        &mut self,
        state: &dyn GameState,
        request: &Request,
        allowed: Option<Duration>,
        patience: Duration,
    ) -> Result<Reply, ClientError> {
        let mut elapsed = Duration::ZERO;
        // A DXP engine may end a game by rules that are not ours. It is asked once more.
        for _ in 0..2 {
            self.go(state, request)?;
            let (answer, spent) = match allowed {
                Some(allowed) => self.timed_answer(allowed.saturating_sub(elapsed))?,
                None => self.answer(patience)?,
            };
            elapsed += spent;
            if !matches!(answer, Answer::Claim) {
                let reply = self.judge(state, answer, elapsed)?;
                let is_foreign = |&id: &MoveId| {
                    state.turn().seats().count() > 1 && state.move_detail(id).seat != request.seat
                };
                return match reply.chosen.filter(is_foreign) {
                    Some(id) => Err(FaultKind::IllegalMove
                        .because(format!("{} is another seat's move", state.move_name(id)))),
                    None => Ok(reply),
                };
            }
        }
        self.judge(state, Answer::Claim, elapsed)
    }

    /// Starts a search, without waiting for it.
    pub fn go(&mut self, state: &dyn GameState, request: &Request) -> Result<(), ClientError> {
        (self.info, self.answer) = (Info::default(), None);
        self.link.discard_unread()?;
        self.dialect.go(&mut self.link, state, request)
    }

    /// Waits for the search to end, and checks its move.
    pub fn reply(&mut self, state: &dyn GameState, limit: Duration) -> Result<Reply, ClientError> {
        let (answer, elapsed) = self.answer(limit)?;
        self.judge(state, answer, elapsed)
    }

    /// Whether a search has ended whose reply was not collected.
    pub fn has_reply(&self) -> bool {
        self.answer.is_some()
    }

    /// Waits until the engine has dealt with all that it was sent, if the protocol can tell.
    pub fn ping(&mut self) -> Result<(), ClientError> {
        let Some(words) = self.dialect.words() else {
            return Ok(());
        };
        self.link.send(words.ping);
        let wait = Wait::new(self.timeout, "the answer to a ping");
        while !self.listen(&wait)? {}
        Ok(())
    }

    pub fn stop(&mut self) {
        if self.dialect.words().is_some() {
            self.link.send_aside("stop");
        }
    }

    pub fn ponder_hit(&mut self) {
        if let Some(words) = self.dialect.words() {
            self.link.send(words.ponder_hit);
        }
    }

    /// Sends a line as it stands.
    pub fn send(&mut self, line: &str) {
        self.link.send(line);
    }

    /// Waits for a line that starts with `word`, and gives the rest of it.
    pub fn expect(&mut self, word: &'static str) -> Result<String, ClientError> {
        self.link
            .expect(word, &Wait::new(self.timeout, "a response"))
    }

    /// Closes the engine's input, as the death of its client would.
    pub fn close_input(&mut self) {
        self.link.close();
    }

    /// Waits for the engine to exit by itself.
    pub fn exit_status(&mut self, limit: Duration) -> Option<ExitStatus> {
        self.process.as_mut()?.wait(limit)
    }

    /// Ends the engine after a fault, and keeps what explains it.
    pub fn into_evidence(mut self) -> Evidence {
        Evidence::gather(self.process.take(), &mut self.link)
    }

    /// Handles one line, and tells whether it answered a ping.
    fn listen(&mut self, wait: &Wait) -> Result<bool, ClientError> {
        let (line, at) = self.link.receive(wait)?;
        let heard = self.dialect.hear(&mut self.link, &line, &mut self.info);
        let pong = matches!(heard, Heard::Pong);
        if let Heard::Answer(answer) = heard {
            self.answer = Some((answer, at));
        }
        Ok(pong)
    }

    /// The end of the search, and the time to it from the request.
    fn answer(&mut self, limit: Duration) -> Result<(Answer, Duration), ClientError> {
        let wait = Wait::new(limit, "a move");
        loop {
            match self.answer.take() {
                Some((answer, at)) => return Ok((answer, at - self.link.clock_start())),
                None => self.listen(&wait)?,
            };
        }
    }

    fn timed_answer(&mut self, allowed: Duration) -> Result<(Answer, Duration), ClientError> {
        let (answer, elapsed) = match self.answer(allowed + STOP_DELAY) {
            Err(ClientError::Fault(Fault {
                kind: FaultKind::Hang,
                ..
            })) => {
                self.stop();
                self.answer(GRACE.min(self.timeout))?
            }
            answered => answered?,
        };
        if elapsed <= allowed {
            return Ok((answer, elapsed));
        }
        let [elapsed, allowed] = [elapsed, allowed].map(|time| time.as_secs_f64());
        Err(FaultKind::TimeLoss.because(format!("took {elapsed:.3} s of {allowed:.3} s allowed")))
    }

    fn judge(
        &self,
        state: &dyn GameState,
        answer: Answer,
        elapsed: Duration,
    ) -> Result<Reply, ClientError> {
        let illegal = |why: String| FaultKind::IllegalMove.because(why);
        let chosen = match answer {
            Answer::Move(text) if text.is_empty() => return Err(illegal("gave no move".into())),
            Answer::Move(text) => Some(self.dialect.read_move(state, &text).map_err(illegal)?),
            Answer::Resignation => None,
            Answer::Claim => return Err(illegal("ended a game that is not over".into())),
        };
        Ok(Reply {
            chosen,
            info: self.info,
            elapsed,
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.dialect.words().is_some() {
            self.link.send("quit");
        }
        self.link.close();
        self.exit_status(EXIT_TIME);
    }
}
