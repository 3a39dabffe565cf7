//! The engine behind its protocols.
