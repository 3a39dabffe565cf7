//! The mean of some trials, and how well it is known.

#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    pub(super) value: f64,
    /// The standard error. It is 0 for a single trial.
    pub(super) error: f64,
}

impl Mean {
    pub(super) fn of(trials: impl IntoIterator<Item = f64>) -> Self {
        let trials = Vec::from_iter(trials);
        let count = trials.len() as f64;
        let value = trials.iter().sum::<f64>() / count;
        let squares: f64 = trials.iter().map(|trial| (trial - value).powi(2)).sum();
        Self {
            value,
            error: (squares / count / (count - 1.0).max(1.0)).sqrt(),
        }
    }

    pub(super) fn text(self, decimals: usize) -> String {
        format!("{:.decimals$} +/- {:.decimals$}", self.value, self.error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_the_sample_deviation_over_the_root_of_the_count() {
        assert_eq!(Mean::of([1.0, 2.0, 3.0, 6.0]).text(4), "3.0000 +/- 1.0801");
    }
}
