//! The value and the optimal strategies of every state, each from one cubic.
//!
//! Let `up[h]` be what the first player gains by winning a round with hand `h`, and `down[h]` what
//! it loses when the second does. Both mix all three hands, so the value is where the matrix of
//! those gains is singular: the product of the `up` equals that of the `down`.

use super::{Glico, Mix, Race};

/// The chances of the player who is behind. They are kept as logarithms, since far from level the
/// values round to -1 while the strategies still depend on their differences.
#[derive(Debug)]
pub(super) struct Chances {
    game: Glico,
    /// Row `n - 1` has the races from `[n, 1]` to `[n, n]`.
    rows: Vec<Vec<f64>>,
}

/// One state, solved.
struct Round {
    log_chance: f64,
    mixes: [Mix; 2],
}

impl Chances {
    pub(super) fn new(game: Glico) -> Self {
        Self {
            game,
            rows: Vec::new(),
        }
    }

    pub(super) fn game(&self) -> Glico {
        self.game
    }

    /// The longest way to go for which races are solved.
    pub(super) fn reach(&self) -> u32 {
        self.rows.len() as u32
    }

    pub(super) fn bytes_for(reach: u32) -> usize {
        (reach as usize)
            .saturating_mul(reach as usize)
            .saturating_mul(size_of::<f64>() / 2)
    }

    /// Solves the races of the next reach.
    pub(super) fn extend(&mut self) {
        let behind = self.reach() + 1;
        self.rows.push(Vec::with_capacity(behind as usize));
        for ahead in 1..behind {
            let log_chance = self.round([behind, ahead]).log_chance;
            self.rows[behind as usize - 1].push(log_chance);
        }
        self.rows[behind as usize - 1].push(0.5_f64.ln());
    }

    /// What the first player can expect, from -1 to 1.
    pub(super) fn value(&self, [first, second]: Race) -> f64 {
        match first.cmp(&second) {
            std::cmp::Ordering::Less => -self.value([second, first]),
            std::cmp::Ordering::Equal => 0.0,
            std::cmp::Ordering::Greater => 2.0 * self.log_chance([first, second]).exp() - 1.0,
        }
    }

    /// By seat, in a race that is not over.
    pub(super) fn mixes(&self, [first, second]: Race) -> [Mix; 2] {
        let [behind, ahead] = self.round([first.max(second), first.min(second)]).mixes;
        if first >= second {
            [behind, ahead]
        } else {
            [ahead, behind]
        }
    }

    fn log_chance(&self, [first, second]: Race) -> f64 {
        match (first, second) {
            (_, 0) => f64::NEG_INFINITY,
            _ if first < second => (-self.log_chance([second, first]).exp()).ln_1p(),
            _ => self.rows[first as usize - 1][second as usize - 1],
        }
    }

    /// For a race in which the first player is not ahead.
    fn round(&self, race: Race) -> Round {
        let after =
            |seat| [0, 1, 2].map(|hand| self.log_chance(self.game.after_win(race, seat, hand)));
        let (wins, losses) = (after(0), after(1));
        let scale = wins.into_iter().fold(f64::INFINITY, f64::min);
        // Where one hand all but wins a race that is all but lost, the ratio would overflow.
        let scaled = |log: f64| (log - scale).min(LOG_OF_GREATEST_RATIO).exp();
        let (wins, losses) = (wins.map(scaled), losses.map(scaled));
        let chance = balance(wins, losses);
        // No hand is worthless, though rounding can make it seem so.
        let gap = |high: f64, low: f64| (high - low).max(f64::EPSILON * chance / 16.0);
        let (up, down) = (
            wins.map(|win| gap(win, chance)),
            losses.map(|loss| gap(chance, loss)),
        );
        Round {
            log_chance: scale + chance.ln(),
            mixes: [mix(up, down), mix(down, up)],
        }
    }
}

const LOG_OF_GREATEST_RATIO: f64 = 200.0;

/// The root of the cubic, by Newton's method within a shrinking bracket. The least of `wins` is 1.
fn balance(wins: [f64; 3], losses: [f64; 3]) -> f64 {
    let (mut low, mut high) = (losses.into_iter().fold(0.0, f64::max).min(1.0), 1.0);
    let mut chance = (low + high) / 2.0;
    for _ in 0..200 {
        let ([a, b, c], [d, e, f]) = (wins.map(|it| it - chance), losses.map(|it| chance - it));
        let excess = a * b * c - d * e * f;
        let slope = a * b + b * c + c * a + d * e + e * f + f * d;
        *(if excess > 0.0 { &mut low } else { &mut high }) = chance;
        let guess = chance + excess / slope;
        let next = if (low..=high).contains(&guess) {
            guess
        } else {
            (low + high) / 2.0
        };
        if (std::mem::replace(&mut chance, next) - next).abs() <= 2.0 * f64::EPSILON * next {
            break;
        }
    }
    chance
}

/// The mix that leaves the opponent nothing to choose between its hands.
fn mix(up: [f64; 3], down: [f64; 3]) -> Mix {
    // Each pair of weights is fixed by one hand of the opponent, and the third hand follows from
    // the cubic. So the smallest stake, which is the least exact, is left out.
    let stake = |reply: usize| up[(reply + 2) % 3].min(down[reply]);
    let skipped = (0..3)
        .min_by(|&a, &b| stake(a).total_cmp(&stake(b)))
        .unwrap_or(0);
    let [this, next, last] = [0, 1, 2].map(|step| (skipped + step) % 3);
    let mut weights = [0.0; 3];
    weights[this] = down[next] * up[next];
    weights[next] = down[next] * down[last];
    weights[last] = up[this] * up[next];
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}
