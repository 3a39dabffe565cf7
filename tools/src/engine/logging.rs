//! The log: silent unless asked for, since clients merge stderr into stdout or never drain it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use env_logger::{Builder, Env, Target};

/// Holds an `env_logger` filter, such as `info` or `debug`.
const FILTER_VARIABLE: &str = "DAMKA_LOG";

#[derive(Debug, thiserror::Error)]
#[error("cannot open the log file {}: {cause}", path.display())]
pub(super) struct LogFileError {
    path: PathBuf,
    cause: io::Error,
}

/// Logs everything to `file`, or without one, what `DAMKA_LOG` asks for to stderr.
pub(super) fn start(file: Option<&Path>) -> Result<(), LogFileError> {
    let default_filter = if file.is_some() { "debug" } else { "off" };
    let mut builder = Builder::from_env(Env::new().filter_or(FILTER_VARIABLE, default_filter));
    if let Some(path) = file {
        let file = File::options().create(true).append(true).open(path);
        builder.target(Target::Pipe(Box::new(file.map_err(|cause| {
            LogFileError {
                path: path.to_owned(),
                cause,
            }
        })?)));
    }
    builder
        .format_timestamp_millis()
        .format_target(false)
        .init();
    Ok(())
}
