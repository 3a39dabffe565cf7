//! Breaks off games of self-play that have little left to teach.

use std::cmp::Ordering;

use rand::Rng;

use crate::data::share;

/// A game is given up as decided when the logit has been beyond this for some plies.
const HOPELESS: (f32, u32) = (6.0, 4);

/// The chance of that at each such ply, so that some games show how the win is finished.
const RESIGNATION: f64 = 0.1;

/// A game is given up as drawn when it has made no progress for this many plies and looks level.
const STALLED: (f32, usize) = (0.15, 10);

/// A ply is dull beyond this logit, or after a king's step. Up to four positions in five would be
/// dull if every game were played out.
const DULL: f32 = 2.5;

/// The chance that a dull ply ends the game, unless the referee is patient.
const IMPATIENCE: f64 = 0.08;

/// Watches one game.
pub(super) struct Referee {
    is_patient: bool,
    hopeless_plies: u32,
}

impl Referee {
    pub(super) fn new(is_patient: bool) -> Self {
        Self {
            is_patient,
            hopeless_plies: 0,
        }
    }

    /// If the game ends at this ply, gives how the mover's points compare with the opponent's.
    pub(super) fn verdict(
        &mut self,
        logit: f32,
        idle_plies: usize,
        has_kings: bool,
        random: &mut impl Rng,
    ) -> Option<Ordering> {
        let (lead, win) = (logit.abs(), logit.total_cmp(&0.0));
        self.hopeless_plies = (self.hopeless_plies + 1) * u32::from(lead > HOPELESS.0);
        // In Turkish draughts the men make idle moves too, from the first one on.
        let is_dull = lead > DULL || (idle_plies > 0 && has_kings);
        let is_hopeless = self.hopeless_plies >= HOPELESS.1;
        if is_hopeless && (lead.is_infinite() || random.random_bool(RESIGNATION)) {
            Some(win)
        } else if lead < STALLED.0 && idle_plies >= STALLED.1 {
            Some(Ordering::Equal)
        } else if is_dull && !self.is_patient && random.random_bool(IMPATIENCE) {
            // On average this is the result that the search expects.
            let is_won = random.random::<f32>() < 2.0 * share(lead) - 1.0;
            Some(if is_won { win } else { Ordering::Equal })
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The verdicts on 100,000 like plies.
    fn verdicts(is_patient: bool, logit: f32, idle_plies: usize, has_kings: bool) -> Vec<Ordering> {
        let (mut referee, random) = (Referee::new(is_patient), &mut ChaCha8Rng::seed_from_u64(1));
        Vec::from_iter(
            (0..100_000).filter_map(|_| referee.verdict(logit, idle_plies, has_kings, random)),
        )
    }

    #[test]
    fn a_dull_game_ends_as_its_score_expects() {
        // The odds are 3 to 1 and 1 to 19.
        for (logit, idle_plies, expected) in [(1.0986, 1, 0.75), (-2.9444, 0, 0.05)] {
            let verdicts = verdicts(false, logit, idle_plies, true);
            let points: f64 = verdicts
                .iter()
                .map(|&it| f64::from(it as i8 + 1) / 2.0)
                .sum();
            assert!((points / verdicts.len() as f64 - expected).abs() < 0.01);
        }
    }

    #[test]
    fn a_lively_game_goes_on_and_so_does_a_dull_one_with_patience() {
        assert_eq!(verdicts(false, 2.0, 0, true), []);
        assert_eq!(verdicts(false, 0.0, 3, false), []);
        assert_eq!(verdicts(true, 3.0, 20, true), []);
        assert_eq!(verdicts(true, 0.1, 20, true)[0], Ordering::Equal);
        assert_eq!(
            verdicts(true, f32::NEG_INFINITY, 0, true)[0],
            Ordering::Less
        );
    }
}
