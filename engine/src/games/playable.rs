//! How a game is searched, solved and looked up. The catalog reaches every game through this.

use std::any::Any;
use std::fmt;

use super::draughts::{DraughtsTables, Style};
use super::otrio::OtrioTables;
use crate::game::{MoveId, Notation, Play, Seat, Wdl};
use crate::network::Network;
use crate::network::conv::{ConvNetwork, Judgement};
use crate::search::endgame::{Proofs, Ruling};
use crate::search::{Job, Meter, Report};
use crate::solve::{Solution, Task};

/// A set of endgame tables, for each game that can have some.
pub trait TableSource: DraughtsTables + OtrioTables + fmt::Debug + Send + Sync {
    /// A message for each file that has failed since the last call.
    fn take_faults(&self) -> Vec<String>;
}

/// What the tables know about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// For the side to move.
    pub result: Wdl,
    /// The seat that wins.
    pub winner: Option<Seat>,
    /// The plies to the end of a decided game, if distances were built.
    pub plies_to_end: Option<u32>,
    /// Likewise, the plies to the next capture or advance of a man, that one included.
    pub plies_to_conversion: Option<u32>,
}

impl Probe {
    /// A result without distances.
    pub(crate) fn won_by(winner: Option<Seat>, mover: Seat) -> Self {
        let result = winner.map_or(
            Wdl::Draw,
            |it| if it == mover { Wdl::Win } else { Wdl::Loss },
        );
        Self {
            result,
            winner,
            plies_to_end: None,
            plies_to_conversion: None,
        }
    }

    /// The same for one of two players.
    pub(crate) fn of(result: Wdl, mover: Seat) -> Self {
        Self::won_by([Some(1 - mover), None, Some(mover)][result as usize], mover)
    }
}

/// What a proof has to know of a position in a game with draw counters.
#[derive(Clone, Copy, Default)]
pub(crate) struct EndingFacts {
    pub(crate) pieces: u32,
    /// The plies that no counter can cut short, whatever is played.
    pub(crate) plies_safe_from_draws: u32,
}

/// What an engine has for the games to choose from, beside the [`Job`].
pub(crate) struct Resources<'a> {
    /// The network of this game, if the trained evaluation is wanted.
    pub(crate) network: Option<&'a Network>,
    pub(crate) conv_network: Option<&'a ConvNetwork>,
    pub(crate) style: Style,
    pub(crate) tables: Option<&'a dyn TableSource>,
    /// The most pieces of a position that is looked up in them.
    pub(crate) table_pieces: u32,
    pub(crate) proofs: &'a mut Proofs,
    /// What a game without a search keeps from move to move, and from game to game.
    pub(crate) notes: &'a mut Option<Box<dyn Any + Send + Sync>>,
}

pub(crate) trait Playable: Notation {
    /// Finds a move in a position that has one.
    fn search(play: &Play<Self>, job: Job<'_>, resources: Resources<'_>) -> Report;

    /// `None` if the game can go round in circles, and so has to be solved by search.
    fn solve(
        play: &Play<Self>,
        task: &Task<'_>,
        tables: Option<&dyn TableSource>,
    ) -> Option<Solution>;

    /// The static evaluation for the side to move, if the game has one.
    fn evaluate(_play: &Play<Self>, _network: Option<&Network>, _style: Style) -> Option<i32> {
        None
    }

    /// The opinion of a convolutional network, if the game has one.
    fn judge(_play: &Play<Self>, _network: &ConvNetwork) -> Option<Judgement> {
        None
    }

    /// How the game's methods contradict each other here, where a game could get that wrong.
    fn flaw(_play: &Play<Self>) -> Option<&'static str> {
        None
    }

    fn ending_facts(_play: &Play<Self>) -> EndingFacts {
        EndingFacts::default()
    }

    /// What the tables say, which ignore the draw rules.
    fn probe(_play: &Play<Self>, _tables: &dyn TableSource) -> Option<Probe> {
        None
    }

    /// The move that the tables prefer.
    fn table_move(_play: &Play<Self>, _tables: &dyn TableSource) -> Option<MoveId> {
        None
    }

    /// The tables' result under the draw rules. The nodes that this takes are added to `_nodes`.
    fn ruling(
        _play: &Play<Self>,
        _tables: &dyn TableSource,
        _proofs: &mut Proofs,
        _meter: Meter<'_>,
        _nodes: &mut u64,
    ) -> Option<Ruling> {
        None
    }
}
