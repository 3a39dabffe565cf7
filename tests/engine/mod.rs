//! The engine behind its protocols.

mod dxp;
mod fuzz;
mod hub;
mod launch;
mod process;
mod shutdown;
mod ugi;
