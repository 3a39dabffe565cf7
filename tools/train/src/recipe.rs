//! The stages that a campaign takes each variant through.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use damka_engine::draughts::Variant;
use damka_engine::text::{self, Encoding};
use damka_engine::training::{MAX_WIDTH, Shape};
use damka_files::FileError;
use serde::Deserialize;

use crate::error::TrainError;
use crate::lineage::{Generation, Stage};
use crate::pupil::Pupil;

/// The recipe of the shipped weights, as TOML.
pub const RECIPE: &str = include_str!("../recipe.toml");

/// How a campaign trains each variant. [`RECIPE`] explains its keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Recipe {
    enough: f64,
    pub(crate) gate_elo: f64,
    #[serde(default)]
    pub(crate) relatives: Relatives,
    #[serde(rename = "stage")]
    pub(crate) stages: Vec<Stage>,
}

/// Pairs of a variant and one whose games it learns from too.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, Vec<String>>")]
pub(crate) struct Relatives(Vec<[&'static Variant; 2]>);

impl TryFrom<BTreeMap<String, Vec<String>>> for Relatives {
    type Error = String;

    fn try_from(rows: BTreeMap<String, Vec<String>>) -> Result<Self, String> {
        let pair = |name: &String, other: &String| match [name, other].map(|it| Variant::named(it))
        {
            [Some(one), Some(two)]
                if one.name() != two.name() && one.input_count() == two.input_count() =>
            {
                Ok([one, two])
            }
            _ => Err(format!(
                "{name} and {other} are not two variants with as many squares"
            )),
        };
        let pairs = (rows.iter()).flat_map(|(name, others)| others.iter().map(|it| pair(name, it)));
        pairs.collect::<Result<_, _>>().map(Self)
    }
}

impl Relatives {
    pub(crate) fn of(&self, pupil: Pupil) -> impl Iterator<Item = Pupil> {
        let pairs = self.0.iter().filter(move |it| it[0].name() == pupil.name());
        pairs.map(|it| Pupil::Draughts(it[1]))
    }
}

impl Default for Recipe {
    fn default() -> Self {
        toml::from_str(RECIPE).expect("a test reads it")
    }
}

impl Recipe {
    /// Reads a recipe from a file.
    pub fn read(path: &Path) -> Result<Self, TrainError> {
        let text = File::open(path).and_then(|file| text::read(file, Encoding::default()));
        let text = text.map_err(FileError::of("read", path))?;
        let recipe: Self = toml::from_str(&text).map_err(TrainError::unusable(path))?;
        recipe
            .flaw()
            .map_or(Ok(recipe), |it| Err(TrainError::unusable(path)(it)))
    }

    fn flaw(&self) -> Option<String> {
        if !(self.enough > 0.0 && (1.0..=400.0).contains(&self.gate_elo)) {
            return Some("enough has to be above 0, and gate-elo from 1 to 400".into());
        }
        let mut stages = (1..).zip(&self.stages);
        stages.find_map(|(number, it)| Some(format!("stage {number}: {}", flaw_of(it)?)))
    }

    /// The stage of the generation after these, if there is to be one. It is at least `first`.
    pub(crate) fn next_stage(&self, finished: &[Generation], first: usize) -> Option<usize> {
        let next = match finished {
            [.., before, last]
                if before.stage == last.stage
                    && before.gain() + last.gain() < 2.0 * self.enough =>
            {
                last.stage + 1
            }
            _ => finished.last().map_or(0, |last| last.stage),
        };
        Some(next.max(first)).filter(|&it| it < self.stages.len())
    }

    /// The Elo that a core-second may be hoped to add. Luck in one gate should not end a variant's
    /// turn for good, so the last two count, and each gets some credit.
    pub(crate) fn promise(&self, finished: &[Generation]) -> f64 {
        let latest = &finished[finished.len().saturating_sub(2)..];
        let gain: f64 = latest.iter().map(|it| it.gain() + self.enough / 3.0).sum();
        match latest.last() {
            Some(last) => gain / latest.len() as f64 / last.core_seconds.max(1e-3),
            None => f64::INFINITY,
        }
    }
}

fn flaw_of(stage: &Stage) -> Option<String> {
    let Stage { selfplay, fit, .. } = stage;
    let shares = [
        ("endings", selfplay.endings),
        ("rate", fit.rate),
        ("result-weight", fit.result_weight),
    ];
    let counts = [
        ("games", selfplay.games),
        ("epochs", fit.epochs.into()),
        ("window", stage.window.into()),
    ];
    let share = shares.iter().find(|it| !(0.0..=1.0).contains(&it.1));
    let count = counts
        .iter()
        .find(|it| !(1..=1_000_000_000).contains(&it.1));
    let width = fit.width.filter(|&it| Shape::new(1, it, 1, 0).is_none());
    let phases = fit
        .phases
        .filter(|&it| Shape::new(1, MAX_WIDTH, it, 0).is_none());
    (share.map(|it| format!("{} has to be from 0 to 1", it.0)))
        .or(count.map(|it| format!("{} has to be from 1 to a billion", it.0)))
        .or(width.map(|_| format!("width has to be a multiple of 256 up to {MAX_WIDTH}")))
        .or(phases.map(|_| "phases has to be 1, 2 or 4".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generation(wins: u64, stage: usize, core_seconds: f64) -> Generation {
        Generation {
            wins,
            draws: 0,
            losses: 1_000 - wins,
            stage,
            core_seconds,
        }
    }

    #[test]
    fn a_variant_deepens_when_its_gains_shrink_and_ends_after_the_last_stage() {
        let recipe = Recipe::default();
        assert_eq!(recipe.flaw(), None);
        let last = recipe.stages.len() - 1;
        // A score of 55% is 35 Elo, and one of 51% is 7.
        for (results, expected) in [
            (vec![], Some(0)),
            (vec![(510, 0)], Some(0)),
            (vec![(550, 0), (510, 0)], Some(0)),
            (vec![(510, 0), (400, 0)], Some(1)),
            (vec![(510, 0), (510, 1)], Some(1)),
            (vec![(510, last), (510, last)], None),
        ] {
            let finished = Vec::from_iter(
                results
                    .iter()
                    .map(|&(wins, stage)| generation(wins, stage, 1.0)),
            );
            assert_eq!(recipe.next_stage(&finished, 0), expected, "{results:?}");
        }
        assert_eq!(recipe.next_stage(&[], 2), Some(2));
    }

    #[test]
    fn time_goes_to_the_untried_and_then_to_the_quickest_gain() {
        let promise = |finished: &[Generation]| Recipe::default().promise(finished);
        let order = [
            promise(&[]),
            promise(&[generation(600, 0, 10.0)]),
            promise(&[generation(550, 0, 10.0)]),
            promise(&[generation(600, 0, 100.0)]),
        ];
        assert!(order.is_sorted_by(|a, b| a > b), "{order:?}");
    }
}
