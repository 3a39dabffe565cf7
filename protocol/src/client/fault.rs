//! The ways in which an engine fails, and what is kept to explain them.

use std::fmt;
use std::mem;
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use super::link::Link;
use super::process::Process;
use super::{EXIT_TIME, Transcript};

/// A fault's description may quote the engine, which may have said anything.
const LONGEST_DETAIL: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// It exited, or closed its output.
    Crash,
    /// It did not answer at all.
    Hang,
    /// It answered with no legal move.
    IllegalMove,
    /// It answered late.
    TimeLoss,
    /// It sent more than any answer needs.
    Flood,
    /// It cannot be started, or will not play what it is asked to.
    NoStart,
}

impl FaultKind {
    pub fn because(self, detail: impl fmt::Display) -> ClientError {
        let printable = |c: char| if c.is_control() { '?' } else { c };
        let detail = detail
            .to_string()
            .chars()
            .take(LONGEST_DETAIL)
            .map(printable)
            .collect();
        ClientError::Fault(Fault { kind: self, detail })
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::IllegalMove => "illegal move",
            Self::TimeLoss => "time loss",
            Self::Flood => "flood",
            Self::NoStart => "failed start",
        })
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{kind}: {detail}")]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ClientError {
    /// The launch's `cancel` flag was raised.
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Fault(Fault),
}

/// What a failed engine left behind.
#[derive(Debug, Default)]
pub struct Evidence {
    /// How it exited, if it did so by itself.
    pub exit_status: Option<ExitStatus>,
    /// The end of its stderr, and of its stdout if that does not carry the protocol.
    pub stderr: Vec<u8>,
    pub transcript: Transcript,
}

impl Evidence {
    pub(super) fn gather(process: Option<Process>, link: &mut Link) -> Self {
        let transcript = mem::take(link.transcript());
        let Some(mut process) = process else {
            return Self {
                transcript,
                ..Self::default()
            };
        };
        // A dying process closes its output a moment before it has a status.
        let exit_status = process.wait(if link.has_ended() {
            EXIT_TIME
        } else {
            EXIT_TIME / 50
        });
        Self {
            exit_status,
            stderr: process.into_stderr(),
            transcript,
        }
    }
}
