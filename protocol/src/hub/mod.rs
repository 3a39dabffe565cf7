//! Hub, the protocol of Scan and of most draughts clients.

pub mod line;
pub mod notation;
pub mod score;
