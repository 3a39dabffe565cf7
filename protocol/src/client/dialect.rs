//! What the protocols have in common, as a client sees them.

use std::time::Duration;

use damka_engine::draughts::DraughtsState;
use damka_engine::{Clock, GameState, MoveId, Score, Seat};

use super::link::Link;
use super::{ClientError, FaultKind};

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub name: String,
    /// The protocol and version that it turned out to speak.
    pub dialect: &'static str,
    /// The options that it declares and their defaults, unless the protocol has no declarations.
    pub options: Option<Vec<(String, String)>>,
}

impl Identity {
    /// A declared option's own spelling and its default.
    ///
    /// Letter case and hyphens are ignored, since Hub writes `DrawRules` as `draw-rules`.
    pub fn option(&self, name: &str) -> Option<&(String, String)> {
        let plain = |name: &str| name.replace('-', "").to_lowercase();
        self.options
            .iter()
            .flatten()
            .find(|(declared, _)| plain(declared) == plain(name))
    }

    /// The options to set: those of `ours` that the engine declares, then all of the user's.
    pub(super) fn settings(
        &self,
        ours: impl IntoIterator<Item = (&'static str, String)>,
        users: &[(String, String)],
    ) -> Vec<(String, String)> {
        let spelt = |name: &str| self.option(name).map(|(name, _)| name.clone());
        let ours = ours
            .into_iter()
            .filter_map(|(name, value)| Some((spelt(name)?, value)));
        let users = (users.iter())
            .map(|(name, value)| (spelt(name).unwrap_or_else(|| name.clone()), value.clone()));
        ours.chain(users).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Think,
    /// On the opponent's time, until a hit or a stop.
    Ponder,
    /// Without limits, until a stop.
    Analyse,
}

/// The terms of one search.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub mode: Mode,
    /// The seat that is to move.
    pub seat: Seat,
    /// The clocks by seat. An increment is added after the move.
    pub clocks: Vec<Option<Clock>>,
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Request {
    pub(super) fn own_clock(&self) -> Option<&Clock> {
        self.clocks.get(self.seat)?.as_ref()
    }

    /// The mover's clock as Hub states it, with the increment credited before the move:
    /// moves to go or 0, time, increment.
    pub(super) fn hub_clock(&self) -> Option<(u32, Duration, Duration)> {
        let clock = self.own_clock()?;
        let increment = clock.increment.min(clock.remaining);
        Some((
            clock.moves_to_go.unwrap_or(0),
            clock.remaining - increment,
            increment,
        ))
    }
}

/// The latest figures that an engine gave for its search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

impl Info {
    /// Takes the figures that `newer` has, and keeps the others.
    pub(super) fn update(&mut self, newer: Self) {
        self.score = newer.score.or(self.score);
        self.depth = newer.depth.or(self.depth);
        self.nodes = newer.nodes.or(self.nodes);
        self.time = newer.time.or(self.time);
    }
}

/// How a search ended.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// In the dialect's own notation; empty if the engine gave none.
    Move(String),
    Resignation,
    /// The engine says that the game is over, and not lost.
    Claim,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Heard {
    Answer(Answer),
    Pong,
    Other,
}

/// The commands that differ between line protocols only in their spelling.
pub(super) struct Words {
    pub(super) ping: &'static str,
    pub(super) ponder_hit: &'static str,
}

/// A dialect that is past its handshake, and who spoke it.
pub(super) type Greeted = Result<(Box<dyn Dialect>, Identity), ClientError>;

pub(super) trait Dialect: Send {
    /// `None` if the protocol has no ping, and so is sent neither `stop` nor `quit`.
    fn words(&self) -> Option<Words>;

    fn new_game(&mut self, link: &mut Link, start: &dyn GameState) -> Result<(), ClientError>;

    fn note_move(&mut self, before: &dyn GameState, id: MoveId);

    fn go(
        &mut self,
        link: &mut Link,
        state: &dyn GameState,
        request: &Request,
    ) -> Result<(), ClientError>;

    fn hear(&mut self, link: &mut Link, line: &str, info: &mut Info) -> Heard;

    /// The legal move that an [`Answer::Move`] names, or why there is none.
    fn read_move(&self, state: &dyn GameState, text: &str) -> Result<MoveId, String>;

    fn end_game(&mut self, _link: &mut Link, _payoff: f64) {}
}

pub(super) fn as_draughts(state: &dyn GameState) -> Result<&dyn DraughtsState, ClientError> {
    let refusal =
        || FaultKind::NoStart.because(format!("{} is not draughts: use UGI", state.spec()));
    state.draughts().ok_or_else(refusal)
}

pub(super) fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}
