//! What can go wrong in training.

use std::path::PathBuf;

use crate::support::files::FileError;
use crate::support::lock::LockError;
use crate::support::plot::PlotError;

#[derive(Debug, thiserror::Error)]
pub(super) enum TrainError {
    #[error("only draughts has a trained evaluation")]
    NotDraughts,
    #[error("{} holds no training data; `damka train selfplay` makes it", .0.display())]
    NoData(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("the weights of {0} are for another board")]
    OtherBoard(String),
    #[error("{} was begun with {name} {was}, not {now}; use another folder", path.display())]
    Changed {
        path: PathBuf,
        name: String,
        was: String,
        now: String,
    },
    #[error("the gate match failed: {0}")]
    Gate(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Lock(#[from] LockError),
    #[error(transparent)]
    Plot(#[from] PlotError),
    #[error(transparent)]
    Hash(#[from] damka_engine::HashError),
    #[error(transparent)]
    Weights(#[from] damka_engine::WeightsError),
    #[error(transparent)]
    Output(#[from] std::io::Error),
}
