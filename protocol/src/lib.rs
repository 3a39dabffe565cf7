//! The line protocols and game files of damka.

pub mod client;
pub mod dxp;
#[doc(hidden)]
pub mod hub;
#[doc(hidden)]
pub mod lines;
pub mod pdn;
