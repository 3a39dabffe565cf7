//! The protocols and game files of the damka engine.
//!
//! [`Options`] configure an engine. [`serve()`] runs it over Hub, UGI or GTP, and [`dxp`] over DXP.
//! [`client`] drives another engine over any of the four, and [`pdn`] reads and writes games.
//!
//! ```
//! use damka_engine::{Control, Limits};
//! use damka_protocol::Options;
//!
//! let mut options = Options::default();
//! options.set("Game", "russian")?;
//! options.set("MultiPV", "3")?;
//! let mut engine = options.engine()?;
//!
//! let mut limits = Limits::default();
//! limits.depth = Some(4);
//! let report = engine.search(&*options.start(), &limits, &Control::new(), &mut |_| {});
//! assert_eq!(report.lines.len(), 3);
//! # Ok::<(), damka_protocol::OptionError>(())
//! ```
//!
//! A [`pdn::Reader`] yields the games of a file, or of anything else that can be read:
//!
//! ```
//! let file = "[White \"Ana\"]\n1. 32-28 19-23 2. 28x19 14x23 *".as_bytes();
//! let games = damka_protocol::pdn::Reader::new(file).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(games[0].tag("White"), Some("Ana"));
//! assert_eq!(games[0].moves().count(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The modules are listed in layers. Each uses only the layers above it, except that `gtp` borrows
// the search limits of `ugi`.

pub mod pdn;
pub mod wire;

pub mod hex;
pub mod options;

mod driver;
mod session;

mod embedded;
mod server;

pub mod dxp;
mod gtp;
pub mod hub;
mod ugi;

pub mod client;
mod serve;

#[cfg(test)]
mod fuzz;

pub use embedded::{Embedded, EmbeddedError};
pub use options::{OptionError, Options};
pub use serve::{Conversation, serve, serve_game};
pub use ugi::queries;
pub use wire::Dialect;
