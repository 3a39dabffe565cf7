//! Who plays whom, and in which order.
//!
//! In each round every pairing plays one opening, usually from both sides: a *pair* of games.
//! A pair's number fixes its engines and its opening, so shards and resumed runs agree on both.

use crate::support::shard::Shard;

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// The engines that meet, by their place on the command line.
    pub(crate) pairings: Vec<[usize; 2]>,
    /// `None` plays on until the sequential test ends.
    pub(crate) rounds: Option<u64>,
    pub(crate) games_per_pair: usize,
    /// Whether the engines change seats from game to game.
    pub(crate) swap: bool,
    /// Whether the later engine takes the first seat first.
    pub(crate) reverse: bool,
    pub(crate) shard: Shard,
}

/// The games of one pairing in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    /// Its place among the pairs of this shard, from 0.
    pub(crate) nth: u64,
    /// Its place in the whole match, from 0.
    number: u64,
    pub(crate) round: u64,
    pub(crate) pairing: usize,
}

/// The first `seeds` engines meet every later one. If all are seeds, it is a round robin.
pub(crate) fn pairings(engines: usize, seeds: usize) -> Vec<[usize; 2]> {
    let opponents = |first| (first + 1..engines).map(move |second| [first, second]);
    (0..seeds.min(engines)).flat_map(opponents).collect()
}

impl Schedule {
    /// The number of pairs that this shard plays.
    pub(crate) fn pairs(&self) -> Option<u64> {
        Some(self.shard.share(self.rounds? * self.pairings.len() as u64))
    }

    /// The number of games in the whole match.
    pub(crate) fn games(&self) -> Option<u64> {
        Some(self.rounds? * (self.pairings.len() * self.games_per_pair) as u64)
    }

    pub(crate) fn pair(&self, nth: u64) -> Option<Pair> {
        let number = self.shard.item(nth);
        let per_round = self.pairings.len() as u64;
        let (round, pairing) = (number / per_round, (number % per_round) as usize);
        let pair = Pair {
            nth,
            number,
            round,
            pairing,
        };
        self.rounds
            .is_none_or(|rounds| round < rounds)
            .then_some(pair)
    }

    /// The number, from 1, of the pair's `leg`th game.
    pub(crate) fn game_number(&self, pair: Pair, leg: usize) -> u64 {
        pair.number * self.games_per_pair as u64 + leg as u64 + 1
    }

    /// The engine in each seat for the pair's `leg`th game.
    pub(crate) fn seating(&self, pair: Pair, leg: usize) -> Vec<usize> {
        let earlier_games = pair.round * self.games_per_pair as u64 + leg as u64;
        let turns = u64::from(self.reverse) + if self.swap { earlier_games } else { 0 };
        let mut seating = self.pairings[pair.pairing].to_vec();
        let seats = seating.len() as u64;
        seating.rotate_left((turns % seats) as usize);
        seating
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seatings(schedule: &Schedule) -> Vec<Vec<usize>> {
        let legs = |pair| (0..schedule.games_per_pair).map(move |leg| schedule.seating(pair, leg));
        (0..)
            .map_while(|nth| schedule.pair(nth))
            .flat_map(legs)
            .collect()
    }

    #[test]
    fn a_gauntlet_pairs_only_its_seeds() {
        assert_eq!(pairings(4, 1), [[0, 1], [0, 2], [0, 3]]);
        assert_eq!(pairings(3, 3), [[0, 1], [0, 2], [1, 2]]);
    }

    #[test]
    fn seats_alternate_unless_told_not_to() {
        let mut schedule = Schedule {
            pairings: pairings(3, 1),
            rounds: Some(1),
            games_per_pair: 2,
            swap: true,
            reverse: false,
            shard: Shard::WHOLE,
        };
        assert_eq!(seatings(&schedule), [[0, 1], [1, 0], [0, 2], [2, 0]]);
        (schedule.rounds, schedule.games_per_pair) = (Some(2), 1);
        assert_eq!(seatings(&schedule), [[0, 1], [0, 2], [1, 0], [2, 0]]);
        (schedule.swap, schedule.reverse) = (false, true);
        assert_eq!(seatings(&schedule), [[1, 0], [2, 0], [1, 0], [2, 0]]);
    }
}
