//! Whole strategies: the optimal one, the paper's naive one, and what a best response takes off any.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::equilibrium::Chances;
use super::{Glico, Mix, Race, beaten_by};

/// The naive method picks among this many fixed mixes.
const CANDIDATES: u32 = 200;

/// A strategy of the first player for every race, with what it expects to gain there.
#[derive(Clone, Debug)]
pub struct Plan {
    steps: usize,
    states: Vec<(Mix, f64)>,
}

impl Plan {
    /// The mix to play. It panics unless both players have from 1 step to the game's to go.
    pub fn mix(&self, race: Race) -> Mix {
        self.states[self.place(race)].0
    }

    /// From -1 to 1.
    pub fn value(&self, race: Race) -> f64 {
        match race {
            [0, _] => 1.0,
            [_, 0] => -1.0,
            _ => self.states[self.place(race)].1,
        }
    }

    fn place(&self, [first, second]: Race) -> usize {
        (first as usize - 1) * self.steps + second as usize - 1
    }
}

/// What the first player gets when it, and when the second player, wins a round with each hand.
struct Stakes([[f64; 3]; 2]);

impl Stakes {
    /// The first player's expectation. Ties are played again, and if they never end nobody wins.
    fn payoff(&self, first: Mix, second: Mix) -> f64 {
        let (mut decided, mut total) = (0.0, 0.0);
        for hand in 0..3 {
            let [win, loss] = [
                first[hand] * second[beaten_by(hand)],
                second[hand] * first[beaten_by(hand)],
            ];
            decided += win + loss;
            total += win * self.0[0][hand] + loss * self.0[1][hand];
        }
        if decided > 0.0 { total / decided } else { 0.0 }
    }

    fn worst(&self, mix: Mix, replies: &[Mix]) -> f64 {
        replies
            .iter()
            .map(|&reply| self.payoff(mix, reply))
            .fold(f64::INFINITY, f64::min)
    }
}

/// These take 32 bytes for each of the [`races`](Self::races), and ignore the draw by ties.
impl Glico {
    /// Every state, with those that can follow it first.
    pub fn races(&self) -> impl Iterator<Item = Race> + use<> {
        let steps = self.steps;
        (1..=steps).flat_map(move |first| (1..=steps).map(move |second| [first, second]))
    }

    /// The equilibrium.
    pub fn optimal_plan(&self) -> Plan {
        let mut chances = Chances::new(*self);
        (0..self.steps).for_each(|_| chances.extend());
        self.plan(|race, _| (chances.mixes(race)[0], chances.value(race)))
    }

    /// Kakimoto and Sudo's method: in each state, the best of 200 fixed mixes against the worst of
    /// some random ones. The values are its own estimates.
    pub fn naive_plan(&self, opponents: usize, seed: u64) -> Plan {
        let candidates = Vec::from_iter((0..CANDIDATES).map(|nth| {
            const GOLDEN_SECTION: f64 = 0.618_033_988_7;
            let nth = f64::from(nth);
            on_simplex(
                (nth + 0.5) / f64::from(CANDIDATES),
                (GOLDEN_SECTION * nth).fract(),
            )
        }));
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        self.plan(|_, stakes| {
            let replies =
                (0..opponents.max(1)).map(|_| on_simplex(random.random(), random.random()));
            let replies = Vec::from_iter(replies);
            let judged = candidates
                .iter()
                .map(|&mix| (mix, stakes.worst(mix, &replies)));
            judged
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .expect("there are candidates")
        })
    }

    /// Any strategy, valued against a best response. How far a value lies below the optimal
    /// plan's is the strategy's *exploitability* there.
    pub fn against_best_response(&self, mix: impl Fn(Race) -> Mix) -> Plan {
        const PURE: [Mix; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        self.plan(|race, stakes| (mix(race), stakes.worst(mix(race), &PURE)))
    }

    fn plan(&self, mut solve: impl FnMut(Race, &Stakes) -> (Mix, f64)) -> Plan {
        let mut plan = Plan {
            steps: self.steps as usize,
            states: Vec::new(),
        };
        for race in self.races() {
            let after = |seat| [0, 1, 2].map(|hand| plan.value(self.after_win(race, seat, hand)));
            let solved = solve(race, &Stakes([after(0), after(1)]));
            plan.states.push(solved);
        }
        plan
    }
}

/// Maps the unit square onto the mixes, keeping areas.
fn on_simplex(x: f64, y: f64) -> Mix {
    [1.0 - x.sqrt(), x.sqrt() * (1.0 - y), x.sqrt() * y]
}
