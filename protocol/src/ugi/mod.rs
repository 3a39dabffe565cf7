//! The Universal Game Interface: UCI without the chess, and with the engine as referee.

mod command;
mod go;
pub(crate) mod query;
pub(crate) mod speaker;

pub(crate) use go::GoArguments;
