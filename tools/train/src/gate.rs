//! The match in which new weights have to show that they are no worse than the best so far.

use std::path::Path;

use damka_arena::{Contender, Duel, Pace, Sprt, Tally};
use damka_engine::{DrawRules, OpeningCriteria, Openings};

use damka_jobs::mix;

use crate::error::TrainError;
use crate::player::settings_with;
use crate::pupil::Pupil;
use crate::source::Source;
use crate::trainer::{Event, Trainer};

impl Trainer<'_> {
    /// Plays `candidate` against the weights to start with, and gives the candidate's results.
    pub(crate) fn gate(
        &self,
        candidate: &Path,
        nodes: u64,
        pairs: u32,
        sprt: Option<Sprt>,
    ) -> Result<Tally, TrainError> {
        let contender = |source: &Source| {
            let pace = Pace {
                nodes: Some(nodes),
                ..Pace::default()
            };
            (source.load(self.pupil)).map(|it| Contender {
                settings: settings_with(it),
                pace,
            })
        };
        let contenders = [
            &contender(&Source::File(candidate.into()))?,
            &contender(self.from)?,
        ];
        // An edge for one side makes for fewer draws, and so for a shorter test.
        let mut criteria = OpeningCriteria::unbalanced(&self.pupil.spec());
        (criteria.plies, criteria.imbalance, criteria.nodes) = match self.pupil {
            Pupil::Draughts(_) => (criteria.plies, criteria.imbalance, 1_000),
            Pupil::Hex { .. } => (2..=3, 0..=250, 32),
        };
        let start = self.pupil.spec().start(DrawRules::Federation);
        let opening = |round| {
            self.advance(1);
            let found =
                Openings::new(&*start, criteria.clone(), mix(mix(0, self.seed), round)).next();
            found.map_or_else(|| start.fork(), |opening| opening.state)
        };
        (self.observer)(Event::Begun(pairs.into()))?;
        let workers = Duel::workers(self.threads, 1 + (nodes / 20_000).min(63) as usize)?;
        Ok(Duel::play_match(
            &workers,
            contenders,
            opening,
            pairs.into(),
            sprt,
        ))
    }
}
