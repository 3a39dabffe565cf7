//! The engine behind its protocols.

mod dxp;
mod fuzz;
mod gtp;
mod hub;
mod launch;
mod process;
mod shutdown;
mod ugi;
