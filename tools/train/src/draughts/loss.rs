//! What fitting minimises, and its slopes at the network's two outputs.

use damka_engine::training::USUAL_SPREAD;

use super::examples::Target;
use crate::data::share;

/// How much the spread counts. More would take units away from the value.
pub(super) const SPREAD_WEIGHT: f32 = 0.001;

/// Logits beyond this are all alike to search, and so are distances beyond the second.
const DECIDED: f32 = 5.0;
const FAR: f32 = 2.0;
/// Keeps the spread of a dead draw from sinking without end.
const NEAR: f32 = 0.01;

/// Gives the squared error of the value, and the slopes.
///
/// The spread is fitted by the likelihood of a Laplace distribution, whose best scale is the mean
/// distance. It counts most in level positions, where search needs it.
#[inline(always)]
pub(super) fn judge([logit, doublings]: [f32; 2], target: Target) -> (f32, [f32; 2]) {
    let share = share(logit);
    let (error, steepness) = (share - target.share, share * (1.0 - share));
    let distance = target.logit.clamp(-DECIDED, DECIDED) - logit.clamp(-DECIDED, DECIDED);
    let ratio = (distance.abs().min(FAR) + NEAR) / USUAL_SPREAD * (-doublings).exp2();
    let at_spread = SPREAD_WEIGHT * (0.1 + 3.6 * steepness) * (1.0 - ratio).max(-6.0);
    (error * error, [2.0 * error * steepness, at_spread])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spread_settles_at_the_mean_distance() {
        let mut doublings = 0.0;
        for _ in 0..2_000 {
            for logit in [0.1, -0.3, 1.1] {
                doublings -= 5.0 * judge([0.0, doublings], Target { share: 0.5, logit }).1[1];
            }
        }
        assert!(
            (USUAL_SPREAD * f32::exp2(doublings) - 0.51).abs() < 0.01,
            "{doublings}"
        );
    }
}
