//! Turns a clock into the time for one move.

use std::time::Duration;

use super::limits::{Clock, Limits};
use super::settings::SearchSettings;
use super::tuning::Parameter;

/// How many times its share a move may take when the search is in trouble.
const STRETCH: u32 = 4;

/// Longer times are cut to this, so that no sum overflows.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    /// What an ordinary move should take. `None` if all the time until the deadline is to be used.
    pub(crate) target: Option<Duration>,
    /// When the search ends, whatever it is doing.
    pub(crate) deadline: Duration,
}

impl Budget {
    /// A time that is to be used in full.
    pub(crate) fn fixed(deadline: Duration) -> Self {
        let target = None;
        Self { target, deadline }
    }

    /// `None` without a time limit.
    pub(crate) fn new(limits: &Limits, settings: &SearchSettings) -> Option<Self> {
        let fixed = limits.move_time.map(|time| {
            // A fixed time is rarely enforced to the millisecond, so most of it is kept.
            time - settings.move_overhead.min(time / 20)
        });
        let Some(clock) = limits.clock else {
            return fixed.map(Self::fixed);
        };
        let mut budget = Self::from_clock(clock, settings);
        budget.deadline = budget.deadline.min(fixed.unwrap_or(CENTURY));
        Some(budget)
    }

    fn from_clock(clock: Clock, settings: &SearchSettings) -> Self {
        let overhead = settings.move_overhead.min(CENTURY);
        let (remaining, increment) = (clock.remaining.min(CENTURY), clock.increment.min(CENTURY));
        let ahead = settings.tuning[Parameter::MovesAhead].unsigned_abs();
        let moves = clock
            .moves_to_go
            .filter(|&moves| moves > 0)
            .map_or(ahead, |moves| moves.min(2 * ahead));
        // Three overheads and up to ten increments stay on the clock, to ride out a stalled
        // machine. Without them the clock would run down to one overhead in every long game.
        let spendable = remaining.saturating_sub(overhead);
        let reserve = 3 * overhead + (10 * increment).min(10 * overhead);
        let mut target = (spendable.saturating_sub(reserve) + increment * (moves - 1)) / moves;
        if spendable < reserve {
            target /= 2;
        }
        if settings.ponder {
            target += target / 4;
        }
        let most = if moves == 1 {
            spendable * 9 / 10
        } else {
            spendable / 3
        };
        let target = target.max(spendable / (4 * moves)).min(most);
        Self {
            target: Some(target),
            deadline: (target * STRETCH).min(most),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings() -> SearchSettings {
        SearchSettings {
            algorithm: Default::default(),
            multi_pv: 1,
            move_overhead: Duration::from_millis(20),
            ponder: false,
            chernov: Default::default(),
            seed: None,
            selective: true,
            tuning: Default::default(),
        }
    }

    fn budget(remaining: Duration, increment: Duration, moves_to_go: Option<u32>) -> Budget {
        let clock = Some(Clock {
            remaining,
            increment,
            moves_to_go,
        });
        Budget::new(
            &Limits {
                clock,
                ..Limits::default()
            },
            &settings(),
        )
        .unwrap()
    }

    #[test]
    fn the_deadline_leaves_the_overhead_on_any_clock() {
        let times =
            [0, 1, 10, 50, 1_000, 60_000, 315_360_000_000, u64::MAX].map(Duration::from_millis);
        for remaining in times.into_iter().chain([Duration::MAX]) {
            for increment in times {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                    let budget = budget(remaining, increment, moves_to_go);
                    let spendable = remaining.saturating_sub(settings().move_overhead);
                    assert!(
                        budget.deadline <= spendable,
                        "{remaining:?} {increment:?} {budget:?}"
                    );
                    assert!(budget.target.unwrap() <= budget.deadline);
                }
            }
        }
    }

    #[test]
    fn a_long_game_that_always_runs_to_the_deadline_keeps_time_in_hand() {
        let (increment, lag) = (Duration::from_millis(10), Duration::from_millis(2));
        let mut remaining = Duration::from_secs(1);
        for _ in 0..500 {
            remaining -= budget(remaining, increment, None).deadline + lag;
            assert!(remaining > settings().move_overhead);
            remaining += increment;
        }
    }

    #[test]
    fn the_last_move_before_a_control_gets_most_of_the_clock() {
        let budget = budget(Duration::from_secs(10), Duration::ZERO, Some(1));
        assert!(budget.target.unwrap() > Duration::from_secs(8));
    }
}
