//! What can be wrong with a table.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// A table, or a folder of them, that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The system refuses the memory for the cache.
    #[error("cannot set aside {mib} MiB for the cache of tables: {cause}")]
    Cache {
        /// The size asked for.
        mib: usize,
        /// The system's reason.
        cause: io::Error,
    },
    /// There is no such file.
    #[error("the table {} is missing", .0.display())]
    Missing(PathBuf),
    /// It cannot be read, is damaged, or is not what its name says.
    #[error("cannot use {}: {cause}", path.display())]
    Unusable {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A value does not follow from the values after the position's moves.
    #[error("{} has {stored} for {fen}, but its moves give {expected}", path.display())]
    Inconsistent {
        /// The file.
        path: PathBuf,
        /// The position.
        fen: String,
        /// Its value in the file.
        stored: String,
        /// The value that follows from its moves.
        expected: String,
    },
    /// The text names no slice, or one that cannot be built.
    #[error("slice '{name}': {cause}")]
    Slice {
        /// The name as given.
        name: String,
        /// What is wrong with it.
        cause: &'static str,
    },
}

impl TableError {
    pub(crate) fn unusable(path: &Path, cause: impl Display) -> Self {
        Self::Unusable {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn of_read(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(path.to_owned()),
            io::ErrorKind::UnexpectedEof => Self::unusable(path, "it is cut short"),
            _ => Self::unusable(path, error),
        }
    }
}
