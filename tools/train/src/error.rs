//! What can go wrong in training.

use std::path::{Path, PathBuf};

use damka_engine::training::MAX_WIDTH;
use damka_files::FileError;
use damka_report::plot::PlotError;

/// Why training cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its case means")]
pub enum TrainError {
    #[error("only draughts and Hex have a trained evaluation")]
    NoNetwork,
    #[error("a campaign trains draughts only; `damka train run` trains Hex")]
    NotDraughts,
    #[error("Hex is trained on square boards of size 4 to 13, without the swap rule")]
    HexBoard,
    #[error("{0} is for draughts only")]
    NotForHex(&'static str),
    #[error("{} holds no training data; `damka train selfplay` makes it", .0.display())]
    NoData(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("{} was not made by this run; move it away, or use another folder", .0.display())]
    NotOurs(PathBuf),
    #[error("the weights of {0} are for another board")]
    OtherBoard(String),
    #[error("{} was begun with {name} {was}, not {now}; use another folder", path.display())]
    Changed {
        path: PathBuf,
        name: String,
        was: String,
        now: String,
    },
    #[error("{folder} holds no tables of {1}; `damka tb build` makes them", folder = .0.display())]
    NoTables(PathBuf, &'static str),
    #[error("the width has to be a multiple of 256, from {least} to {MAX_WIDTH}")]
    Width { least: usize },
    #[error(
        "the phases have to be 1, 2 or 4, and at least the {least} of the weights to start with"
    )]
    Phases { least: usize },
    #[error("there is no stage {0}: the recipe has {1}")]
    NoStage(usize, usize),
    #[error("{0}")]
    TableFault(String),
    #[error(transparent)]
    Gate(#[from] damka_arena::DuelError),
    #[error(transparent)]
    Threads(#[from] damka_jobs::WorkersError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Tables(#[from] damka_tablebases::TableError),
    #[error(transparent)]
    Plot(#[from] PlotError),
    #[error(transparent)]
    Hash(#[from] damka_engine::HashError),
    #[error(transparent)]
    Weights(#[from] damka_engine::WeightsError),
    #[error(transparent)]
    Output(#[from] std::io::Error),
}

impl TrainError {
    /// Makes the error for a file from its cause.
    pub(crate) fn unusable<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Unusable {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}
