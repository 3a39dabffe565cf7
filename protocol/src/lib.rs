//! The line protocols and game files of damka.

pub mod client;
pub mod pdn;
