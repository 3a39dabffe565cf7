//! Files that appear whole or not at all, and errors that name their file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// A failed operation on a file.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {source}", path.display())]
pub(crate) struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl FileError {
    /// For `map_err`: `FileError::of("read", path)`.
    pub(crate) fn of(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self {
            action,
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn kind(&self) -> io::ErrorKind {
        self.source.kind()
    }
}

/// `path` with `suffix` added to its file name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Replaces the file at `path`, so that a crash leaves either the old contents or the new.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let mut replacement = Replacement::begin(path)?;
    replacement.write(contents)?;
    replacement.commit()
}

/// The next contents of a file, which take its place at [`commit`](Self::commit) or never.
///
/// The scratch name is fixed, so that kills leave no litter: allow one writer at a time.
pub(crate) struct Replacement {
    /// As the user gave it.
    path: PathBuf,
    target: PathBuf,
    /// `None` once it has been renamed.
    scratch: Option<PathBuf>,
    file: BufWriter<File>,
}

impl Replacement {
    pub(crate) fn begin(path: &Path) -> Result<Self, FileError> {
        let failed = FileError::of("write", path);
        // A rename would put the new file in the place of a link or a device.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(failed(io::Error::other("it is not a regular file")));
        }
        let scratch = with_suffix(&target, ".tmp");
        let file = BufWriter::new(File::create(&scratch).map_err(failed)?);
        Ok(Self {
            path: path.to_owned(),
            target,
            scratch: Some(scratch),
            file,
        })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.file
            .write_all(bytes)
            .map_err(FileError::of("write", &self.path))
    }

    pub(crate) fn commit(mut self) -> Result<(), FileError> {
        let synced = self
            .file
            .flush()
            .and_then(|()| self.file.get_ref().sync_all());
        let rename = |()| {
            self.scratch
                .iter()
                .try_for_each(|it| fs::rename(it, &self.target))
        };
        synced
            .and_then(rename)
            .map_err(FileError::of("write", &self.path))?;
        self.scratch = None;
        // Some systems cannot sync a folder. There a power cut may bring back the old file, whole.
        let folder = (self.target.parent()).filter(|folder| !folder.as_os_str().is_empty());
        let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let _ = self.scratch.as_ref().map(fs::remove_file);
    }
}

/// Adds to the end of a file, which need not exist.
pub(crate) fn append(path: &Path, text: &str) -> Result<(), FileError> {
    let file = File::options().create(true).append(true).open(path);
    (file.and_then(|mut file| file.write_all(text.as_bytes())))
        .map_err(FileError::of("write", path))
}

/// A whole text file, in any encoding that games may have.
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    (File::open(path).and_then(damka_protocol::pdn::read_text)).map_err(FileError::of("read", path))
}

/// The size and CRC-32 of a file, in words: enough to notice that it has changed.
pub(crate) fn checksum(path: &Path) -> Result<String, FileError> {
    let failed = FileError::of("read", path);
    let mut file = File::open(path).map_err(&failed)?;
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; 1 << 16];
    let mut size = 0_u64;
    loop {
        match file.read(&mut buffer).map_err(&failed)? {
            0 => return Ok(format!("{size} bytes with CRC {:08x}", hasher.finalize())),
            count => {
                hasher.update(&buffer[..count]);
                size += count as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through_and_a_special_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");

        let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert!(replace(&socket, b"new").is_err());
    }

    #[test]
    fn a_failed_write_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        replace(&path, b"123456789").unwrap();
        fs::create_dir(with_suffix(&path, ".tmp")).unwrap();

        let error = replace(&path, b"new").unwrap_err();

        assert!(error.to_string().contains("state"));
        // The published check value of CRC-32.
        assert_eq!(checksum(&path).unwrap(), "9 bytes with CRC cbf43926");
    }
}
