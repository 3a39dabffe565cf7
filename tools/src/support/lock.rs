//! The lock that keeps a second writer away from a job's files.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::{FileError, with_suffix};

#[derive(Debug, thiserror::Error)]
pub(crate) enum LockError {
    #[error("{} is in use by another running job", .0.display())]
    Held(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Held until dropped, or until the process ends in any way.
pub(crate) struct JobLock {
    path: PathBuf,
    _file: File,
}

impl JobLock {
    /// Locks `guarded`, through a file beside it: the guarded one may be replaced meanwhile.
    pub(crate) fn acquire(guarded: &Path) -> Result<Self, LockError> {
        let path = with_suffix(guarded, ".lock");
        loop {
            let file = File::create(&path).map_err(FileError::of("create", &path))?;
            match file.try_lock() {
                Ok(()) if was_removed(&file) => {}
                Ok(()) => return Ok(Self { path, _file: file }),
                Err(TryLockError::WouldBlock) => return Err(LockError::Held(guarded.to_owned())),
                // Some cluster file systems have no locks, and jobs must still run there.
                Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                    log::warn!("{} cannot be locked: {error}", path.display());
                    return Ok(Self { path, _file: file });
                }
                Err(TryLockError::Error(error)) => {
                    return Err(FileError::of("lock", &path)(error).into());
                }
            }
        }
    }
}

impl Drop for JobLock {
    fn drop(&mut self) {
        // Elsewhere the next job could not tell that it had locked a removed file.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether the last holder removed the file between our opening and locking it.
#[cfg(unix)]
fn was_removed(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
}

#[cfg(not(unix))]
fn was_removed(_: &File) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        let first = JobLock::acquire(&path).unwrap();
        assert!(matches!(JobLock::acquire(&path), Err(LockError::Held(_))));
        drop(first);
        assert!(JobLock::acquire(&path).is_ok());
    }
}
