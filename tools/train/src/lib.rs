//! Learns the evaluation of a variant, or of Hex, from self-play. It prints nothing.
//!
//! A [`Trainer`] plays games into chunks of data, fits a network to them, and has the arena judge
//! the new weights. Each step leaves a file that shows it is done, so a rerun goes on from there.
//! A [`Campaign`] shares its time among many variants.

mod campaign;
mod data;
mod draughts;
mod error;
mod fit;
mod gate;
mod hex;
mod ledger;
mod lineage;
mod player;
mod pupil;
mod recipe;
mod record;
mod selfplay;
mod source;
mod student;
mod trainer;

pub use campaign::Campaign;
pub use error::TrainError;
pub use lineage::Stage;
pub use pupil::Pupil;
pub use recipe::{RECIPE, Recipe};
pub use selfplay::Amount;
pub use source::Source;
pub use student::Schedule;
pub use trainer::{Event, Standing, Trainer};
