//! What all steps of training share.

use std::io;

use crate::pupil::Pupil;
use crate::source::Source;

/// Trains one game.
#[derive(Clone, Copy)]
pub struct Trainer<'a> {
    /// The game.
    pub pupil: Pupil,
    /// The weights to start with.
    pub from: &'a Source,
    /// The same seed gives the same results.
    pub seed: u64,
    /// The threads to work on.
    pub threads: usize,
    /// Hears of the progress. An error from it ends the training.
    pub observer: &'a (dyn Fn(Event) -> io::Result<()> + Sync),
}

/// How far a variant has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The variant.
    pub game: &'static str,
    /// Its finished generations.
    pub generations: usize,
    /// The stage of its next one, from 1, unless it is finished.
    pub stage: Option<usize>,
    /// The sum of the gains at its gates. A test that stops itself overstates them.
    pub elo: f64,
    /// The processor time that they took.
    pub core_hours: f64,
}

/// News of training.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are named for what they count")]
pub enum Event {
    /// A campaign turns to this variant.
    Chosen(Standing),
    /// A step of this many games, positions or pairs begins.
    Begun(u64),
    /// This many more of them are done.
    Advanced(u64),
    /// Self-play has ended.
    Played {
        games: u64,
        positions: usize,
        seconds: f64,
    },
    /// A pass over the data has ended, with these mean losses.
    Fitted {
        epoch: u32,
        positions: u64,
        loss: f64,
        held_out_loss: f64,
    },
    /// A candidate has played against the best weights.
    Gated {
        generation: u32,
        wins: u64,
        draws: u64,
        losses: u64,
        accepted: bool,
    },
}

impl Trainer<'_> {
    /// Tells of progress that no result depends on.
    pub(crate) fn advance(&self, count: u64) {
        let _ = (self.observer)(Event::Advanced(count));
    }
}
