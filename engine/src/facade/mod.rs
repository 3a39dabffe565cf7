//! What most users call: the engine with its settings, solving, books and openings.

mod analysis;
mod book;
mod chances;
mod engine;
mod openings;
mod settings;
mod solve;
mod solve_by_search;
mod solve_in_play;

pub use analysis::{Analysis, AnalysisError};
pub use book::{Book, BookError, BookGrowth, BookLeaf, BookSettings};
pub use chances::Chances;
pub use engine::Engine;
pub use openings::{Opening, OpeningCriteria, Openings};
pub use settings::{MAX_THREADS, Settings, SettingsError};
pub use solve::{SolveOptions, prove, solve};

use crate::catalog::GameState;
use crate::search::{Control, MAX_DEPTH};

/// The number of move sequences of exactly `depth` plies, or `None` if `control` stopped the count.
///
/// Draw rules are ignored, and a game that ends sooner counts nothing. It uses one thread and no
/// hash table. The stack grows with `depth`, so a count beyond [`MAX_DEPTH`]
/// gives `None` at once.
pub fn perft(state: &dyn GameState, depth: u32, control: &Control) -> Option<u64> {
    match depth {
        0 => Some(1),
        1..=MAX_DEPTH => state.typed().0.count_leaves(depth, control),
        _ => None,
    }
}
