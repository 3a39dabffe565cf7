//! When a search has to end.

use std::time::Duration;

use crate::game::MoveId;

/// The deepest iteration.
pub const MAX_DEPTH: u32 = 100;

/// The most moves of a position that is searched more than one ply deep.
pub const MAX_MOVES: usize = u16::MAX as usize;

/// The limits of one search. The first that is reached ends it; with none it runs until stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// Moves made, in all threads. With one thread the limit is exact and the search repeatable.
    pub nodes: Option<u64>,
    /// Alpha-beta begins no new depth after so many nodes. That wastes fewer than a limit does.
    pub enough_nodes: Option<u64>,
    /// The time to use.
    pub move_time: Option<Duration>,
    /// The mover's clock, from which the engine works out its own budget.
    pub clock: Option<Clock>,
    /// The only moves to consider at the root, unless it is empty.
    pub root_moves: Vec<MoveId>,
    /// Use the time even if the move is forced or in the book.
    pub analyse: bool,
}

impl Limits {
    /// Whether any limit is set.
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.is_timed()
    }

    /// Whether search may choose the move at `place`, of `count` legal ones.
    pub(crate) fn admits(&self, place: usize, count: usize) -> bool {
        self.root_moves.contains(&MoveId(place)) || self.root_moves.iter().all(|id| id.0 >= count)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// All that may be spent on this move without losing on time.
    pub remaining: Duration,
    /// What each later move adds.
    pub increment: Duration,
    /// The moves to the next control, this one included; `None` for the rest of the game.
    pub moves_to_go: Option<u32>,
}
