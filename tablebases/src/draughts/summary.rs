//! What a table's header says about it.

use damka_engine::Wdl;
use serde::{Deserialize, Serialize};

/// Positions by their result for the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Counts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Counts {
    pub(super) fn add(&mut self, result: Wdl, count: u64) {
        match result {
            Wdl::Win => self.wins += count,
            Wdl::Draw => self.draws += count,
            Wdl::Loss => self.losses += count,
        }
    }

    /// The positions with any result.
    pub fn total(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

/// The contents of a table in brief. Frisian positions count once, with no streak running.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Every position.
    pub all: Counts,
    /// Those in which neither side could capture.
    pub calm: Counts,
    /// In a table of distances: the plies of the longest win, and its position.
    pub longest_win: Option<(u16, String)>,
}
