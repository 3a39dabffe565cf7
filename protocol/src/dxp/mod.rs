//! The DamExchange Protocol: games between two programs over TCP.

#[doc(hidden)]
pub mod message;
#[doc(hidden)]
pub mod wire;

/// The port that DXP programs use unless told otherwise.
pub const DEFAULT_PORT: u16 = 27531;
