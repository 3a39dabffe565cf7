//! `damka match`.
