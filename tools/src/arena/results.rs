//! What a match has found so far: all that a report needs, and all that a merge adds up.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use damka_protocol::client::{FaultKind, Reply};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::settings::{OpeningSource, Settings};
use super::stats::{Haul, Rating, Sprt, Tally, Verdict};
use crate::support::hash::mix;

/// A game, reduced to what is counted and written out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FinishedGame {
    pub(crate) number: u64,
    pub(crate) seats: Vec<SeatResult>,
    pub(crate) reason: String,
    pub(crate) plies: usize,
    /// A hash of its positions, in order.
    pub(crate) course: u64,
    pub(crate) final_fen: String,
    /// Empty unless games are saved.
    pub(crate) pdn: String,
}

impl FinishedGame {
    /// 1, ½ or 0, as the first engine did better than the second, as well, or worse. An engine in
    /// several seats is judged by a different one each time, which favours neither.
    fn duel(&self, engines: [usize; 2]) -> Option<f64> {
        let payoff = |engine| {
            let seats = Vec::from_iter(self.seats.iter().filter(|seat| seat.engine == engine));
            let nth = mix(0, self.number).checked_rem(seats.len() as u64)?;
            Some(seats[nth as usize].payoff)
        };
        let order = payoff(engines[0])?.total_cmp(&payoff(engines[1])?);
        Some(f64::from(order as i8 + 1) / 2.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SeatResult {
    pub(crate) engine: usize,
    pub(crate) payoff: f64,
    pub(crate) conduct: Conduct,
}

/// What an engine used, and how it failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Conduct {
    pub(crate) moves: u64,
    pub(crate) microseconds: u64,
    pub(crate) longest_microseconds: u64,
    pub(crate) nodes: u64,
    pub(crate) faults: BTreeMap<FaultKind, u64>,
    /// Losses on time that were played again, and are not among the faults.
    pub(crate) replayed_time_losses: u64,
}

impl Conduct {
    pub(crate) fn of_move(reply: &Reply) -> Self {
        let microseconds = reply.elapsed.as_micros() as u64;
        let nodes = reply.info.nodes.unwrap_or(0);
        Self {
            moves: 1,
            microseconds,
            longest_microseconds: microseconds,
            nodes,
            ..Self::default()
        }
    }

    pub(crate) fn of_fault(kind: FaultKind) -> Self {
        Self {
            faults: [(kind, 1)].into(),
            ..Self::default()
        }
    }

    pub(crate) fn count(&self, kind: FaultKind) -> u64 {
        self.faults.get(&kind).copied().unwrap_or(0)
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.microseconds as f64 / 1e6
    }
}

impl AddAssign<&Self> for Conduct {
    fn add_assign(&mut self, other: &Self) {
        self.moves += other.moves;
        self.microseconds += other.microseconds;
        self.longest_microseconds = self.longest_microseconds.max(other.longest_microseconds);
        // Engines count their own nodes, and may claim any number.
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.replayed_time_losses += other.replayed_time_losses;
        for (&kind, count) in &other.faults {
            *self.faults.entry(kind).or_default() += count;
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) limits: String,
    pub(crate) threads: Option<String>,
    pub(crate) hash: Option<String>,
    pub(crate) haul: Haul,
    pub(crate) conduct: Conduct,
}

/// Two engines, and the first one's results against the second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pairing {
    pub(crate) engines: [usize; 2],
    pub(crate) tally: Tally,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) pairings: Vec<Pairing>,
    /// In a game.
    pub(crate) seats: usize,
    /// In a round.
    pub(crate) lineups: u64,
    pub(crate) book: String,
    pub(crate) paired: bool,
    pub(crate) sprt: Option<Sprt>,
    /// Pairs whose two games were the same, move for move.
    pub(crate) mirrored_pairs: u64,
    /// Pairs that were the same as an earlier pair, move for move.
    pub(crate) repeated_pairs: u64,
}

impl Results {
    /// Before the first game.
    pub(crate) fn new(settings: &Settings) -> Self {
        let entrants = settings.engines.iter().map(|engine| Entrant {
            name: engine.name.clone(),
            limits: engine.pace.to_string(),
            threads: None,
            hash: None,
            haul: Haul::default(),
            conduct: Conduct::default(),
        });
        let lineups = &settings.schedule.lineups;
        let pairings = (lineups
            .iter()
            .flat_map(|lineup| lineup.iter().copied().dedup().array_combinations()))
        .unique();
        let book = match &settings.openings.source {
            OpeningSource::BuiltIn => "built-in openings".to_owned(),
            OpeningSource::File(path) => path.file_name().unwrap_or_default().display().to_string(),
            OpeningSource::Position(_) => "one position".to_owned(),
        };
        Self {
            entrants: entrants.collect(),
            pairings: pairings
                .map(|engines| Pairing {
                    engines,
                    tally: Tally::default(),
                })
                .collect(),
            seats: settings.game.seats(),
            lineups: lineups.len() as u64,
            book,
            paired: settings.paired,
            sprt: settings.sprt,
            mirrored_pairs: 0,
            repeated_pairs: 0,
        }
    }

    /// Counts the games of one pair.
    pub(crate) fn count(&mut self, games: &[FinishedGame]) {
        for Pairing { engines, tally } in &mut self.pairings {
            *tally += Tally::of(&Vec::from_iter(
                games.iter().filter_map(|game| game.duel(*engines)),
            ));
        }
        for seat in games.iter().flat_map(|game| &game.seats) {
            let entrant = &mut self.entrants[seat.engine];
            entrant.conduct += &seat.conduct;
            entrant.haul += Haul::of(seat.payoff);
        }
    }

    /// Adds the results of another shard of the same match.
    pub(crate) fn absorb(&mut self, other: &Self) {
        for (entrant, more) in self.entrants.iter_mut().zip(&other.entrants) {
            entrant.conduct += &more.conduct;
            entrant.haul += more.haul;
        }
        for (pairing, more) in self.pairings.iter_mut().zip(&other.pairings) {
            pairing.tally += more.tally;
        }
        self.mirrored_pairs += other.mirrored_pairs;
        self.repeated_pairs += other.repeated_pairs;
    }

    pub(crate) fn games(&self) -> u64 {
        let seats_taken: u64 = self.entrants.iter().map(|it| it.haul.games()).sum();
        seats_taken / self.seats as u64
    }

    /// An engine's results against each opponent that it meets.
    pub(crate) fn opponents(&self, engine: usize) -> impl Iterator<Item = (usize, Tally)> {
        self.pairings.iter().filter_map(
            move |&Pairing {
                      engines: [first, second],
                      tally,
                  }| {
                (first == engine)
                    .then_some((second, tally))
                    .or((second == engine).then(|| (first, tally.reversed())))
            },
        )
    }

    /// An engine's results against all its opponents together.
    pub(crate) fn tally(&self, engine: usize) -> Tally {
        let mut total = Tally::default();
        self.opponents(engine).for_each(|(_, tally)| total += tally);
        total
    }

    pub(crate) fn rating(&self, tally: &Tally) -> Rating {
        Rating::of(&tally.sample(self.paired))
    }

    /// Under a sequential test: the test, and its log-likelihood ratio for the first engine.
    pub(crate) fn llr(&self) -> Option<(Sprt, f64)> {
        self.sprt
            .map(|sprt| (sprt, sprt.llr(&self.tally(0).sample(self.paired))))
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.llr().and_then(|(sprt, llr)| sprt.verdict(llr))
    }

    /// The engines, best score first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let score = |engine: usize| self.entrants[engine].haul.share();
        let mut engines = Vec::from_iter(0..self.entrants.len());
        engines.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        engines
    }
}
