//! Training data, in numbered chunks of records.

use std::fs;
use std::path::{Path, PathBuf};

use damka_engine::training::Format;
use damka_files::{FileError, Kind};

use crate::error::TrainError;
use crate::pupil::Pupil;

const FORMAT: Format = Format {
    magic: *b"DAMKADAT",
    name: "training data",
    version: 1,
    largest: 64 << 20,
};
const EXTENSION: &str = "chunk";

/// The stored score of one unit of logit.
pub(crate) const LOGIT_UNIT: f32 = 1_024.0;

/// The share of the point that a logit stands for.
#[inline(always)]
pub(crate) fn share(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A file of training data, and the game that it has to be of.
#[derive(Clone)]
pub(crate) struct Chunk {
    pub(crate) path: PathBuf,
    pub(crate) pupil: Pupil,
}

impl Chunk {
    /// Those in a folder, in a fixed order. There may be none.
    pub(super) fn list(pupil: Pupil, folder: &Path) -> Result<Vec<Self>, FileError> {
        let (failed, mut paths) = (FileError::of("list", folder), Vec::new());
        for entry in fs::read_dir(folder).map_err(&failed)? {
            paths.push(entry.map_err(&failed)?.path());
        }
        paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
        paths.sort();
        Ok(paths.into_iter().map(|path| Self { path, pupil }).collect())
    }
}

pub(super) fn chunk_path(folder: &Path, index: u64) -> PathBuf {
    folder.join(format!("{index:06}.{EXTENSION}"))
}

pub(super) fn write_chunk(path: &Path, pupil: Pupil, records: &[u8]) -> Result<(), FileError> {
    damka_files::replace(
        path,
        Kind::TRAINING_DATA,
        &FORMAT.pack(&pupil.identity(), records),
    )
}

/// `read` takes one record off what it is given.
pub(super) fn read_chunk<T>(
    path: &Path,
    pupil: Pupil,
    read: impl Fn(&mut &[u8]) -> Option<T>,
) -> Result<Vec<T>, TrainError> {
    let unusable = TrainError::unusable(path);
    let bytes = fs::read(path).map_err(FileError::of("read", path))?;
    let (game, contents) = FORMAT
        .unpack(&bytes)
        .map_err(|error| unusable(error.to_string()))?;
    if game != pupil.identity() {
        return Err(unusable(format!(
            "it holds {game}, not {}",
            pupil.identity()
        )));
    }
    let (mut rest, mut samples) = (&contents[..], Vec::new());
    while !rest.is_empty() {
        let malformed = || unusable("it is damaged: a record is malformed".to_owned());
        samples.push(read(&mut rest).ok_or_else(malformed)?);
    }
    Ok(samples)
}
