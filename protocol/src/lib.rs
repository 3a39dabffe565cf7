//! The protocols and game files of damka.
//!
//! [`serve`] runs the engine over Hub, UGI or GTP, and [`dxp`] over DXP. Each takes [`Options`].

pub mod client;
pub mod dxp;
mod gtp;
#[doc(hidden)]
pub mod hub;
#[doc(hidden)]
pub mod lines;
mod number;
mod options;
pub mod pdn;
mod server;
mod session;
mod ugi;

#[doc(hidden)]
pub use options::OptionSpec;
pub use options::{OptionError, Options};
pub use server::{Dialect, serve};

// How the engine introduces itself.
const NAME: &str = "damka";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const AUTHOR: &str = "the damka project";

/// UGI's queries, for the board in the browser. They are no promise to other users.
#[doc(hidden)]
pub mod queries {
    pub use crate::ugi::query::{board, moves, status};
}
