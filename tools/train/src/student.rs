//! What fitting asks of each kind of network.

use damka_engine::Weights;
use damka_jobs::Workers;
use serde::{Deserialize, Serialize};

/// A network with its optimiser.
pub(crate) trait Student {
    type Sample;

    /// The fewest and the most positions of one step. Large steps cost less, but little data needs many.
    const BATCH: [usize; 2];
    /// The positions that are in memory and shuffled together: under 200 MB.
    const POOL: usize;
    const MOST_HELD_OUT: usize;

    /// Takes a record off `rest`.
    fn read(&self, rest: &mut &[u8]) -> Option<Self::Sample>;

    /// Makes a step, and gives the sum of the losses before it.
    fn learn(&mut self, batch: &[Self::Sample], rate: f32, workers: &Workers<()>) -> f64;

    /// The sum of the losses.
    fn loss(&mut self, samples: &[Self::Sample]) -> f64;

    /// The network for play, with a scale that suits these positions.
    fn weights(&mut self, samples: &[Self::Sample]) -> Weights;
}

/// How a network is fitted.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Schedule {
    /// The passes over the data.
    pub epochs: u32,
    /// The learning rate at its peak. It falls to zero.
    pub rate: f32,
    /// How much the game's result counts against the search's score, from 0 to 1.
    pub result_weight: f32,
    /// The units of the wide layer, if there are to be more than in the weights to start with.
    pub width: Option<usize>,
    /// The same for the phases of the game, each of which has its own wide layer.
    pub phases: Option<usize>,
    /// Whether the network gets patterns, if it has none yet.
    #[serde(default)]
    pub patterns: bool,
}
