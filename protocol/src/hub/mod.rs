//! Hub, the protocol of Scan and of most draughts clients.

mod command;
pub mod line;
pub mod notation;
pub mod score;
pub(crate) mod speaker;
