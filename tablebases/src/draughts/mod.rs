//! Tables for draughts, one for each slice of material and each measure.

pub(crate) mod build;
mod combinations;
pub(crate) mod folder;
pub(crate) mod index;
mod library;
mod retrograde;
pub(crate) mod slice;
pub(crate) mod summary;
pub(crate) mod verify;
