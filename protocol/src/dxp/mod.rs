//! The DamExchange Protocol: games between two programs over TCP.
//!
//! DXP names no variant, so both programs must be set to the same one.

mod game;
mod link;
#[doc(hidden)]
pub mod message;
mod player;
#[doc(hidden)]
pub mod wire;

use std::io;
use std::net::TcpStream;
use std::time::Duration;

use damka_engine::HashError;
use damka_engine::draughts::Colour;

use self::link::Link;
use self::player::Player;
use crate::Options;
use crate::session::Session;

/// The port that DXP programs use unless told otherwise.
pub const DEFAULT_PORT: u16 = 27531;

/// How the engine behaves on a connection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The games to propose as initiator. Without it the engine is the follower.
    pub proposal: Option<Proposal>,
    /// A cap on the depth of each search, besides the clock.
    pub depth: Option<u32>,
    /// A cap on the nodes of each search, besides the clock.
    pub nodes: Option<u64>,
    /// The least time between two messages in a row. Some peers lose the second otherwise.
    pub pause: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            proposal: None,
            depth: None,
            nodes: None,
            pause: Duration::from_millis(100),
        }
    }
}

/// A match from the initial position, with colours alternating and the engine first to move.
#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    /// How many games.
    pub games: u32,
    /// Each side's time for a game.
    pub time: Duration,
    /// The length of a game in moves by each side, or 0 for no limit.
    pub moves: u16,
}

/// A game that has ended, finished or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameSummary {
    /// The name that the other program gave.
    pub opponent: String,
    /// The engine's colour.
    pub colour: Colour,
    /// The engine's share of the point, if the rules ended the game. Claims do not count.
    pub payoff: Option<f64>,
    /// Why it ended, in words.
    pub reason: String,
    /// The first position.
    pub fen: String,
    /// The moves, in the variant's notation.
    pub moves: Vec<String>,
}

/// Why play could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The `Game` option names another kind of game.
    #[error("DXP offers draughts only")]
    NotDraughts,
    /// The follower turned a proposal down.
    #[error("{0} refused the game")]
    Refused(String),
    /// The search ended without a move, which is a fault of the engine.
    #[error("the search failed")]
    Search,
    /// The hash table could not be allocated.
    #[error(transparent)]
    Hash(#[from] HashError),
    /// An option cannot be honoured.
    #[error(transparent)]
    Option(#[from] crate::OptionError),
    /// The connection failed, other than by being closed.
    #[error("the DXP connection failed: {0}")]
    Connection(#[from] io::Error),
}

/// Plays on `stream` until either side ends the session, and tells `on_game` of each game.
pub fn play(
    stream: TcpStream,
    options: Options,
    settings: &Settings,
    mut on_game: impl FnMut(&GameSummary),
) -> Result<(), Error> {
    let variant = options.game.variant().ok_or(Error::NotDraughts)?;
    let mut session = Session::new(options.with_book_by_default())?;
    session.prepare()?;
    let link = Link::open(stream, settings.pause)?;
    Player::new(session, variant, link, settings, &mut on_game).run()
}
