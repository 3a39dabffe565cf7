//! Rules, evaluation and search of the damka game engine. It prints nothing.
//!
//! A [`GameSpec`] names a game, a [`GameState`] is one in progress, and an [`Engine`] finds moves.
//! [`solve()`] gives exact values, and [`Rules`] adds a game of your own.
//!
//! ```
//! use damka_engine::{Control, DrawRules, Engine, GameSpec, Limits, Score};
//!
//! let spec: GameSpec = "russian".parse()?;
//! let mut state = spec.start(DrawRules::Federation);
//! state.set_fen("W:Wh6:Bg7,c5,d2")?;
//!
//! let mut limits = Limits::default();
//! limits.depth = Some(6);
//! let report = Engine::new().search(&*state, &limits, &Control::new(), &mut |_| {});
//!
//! let best = report.best_move().expect("White has a move");
//! assert_eq!(state.move_name(best), "h6:e1");
//! assert_eq!(report.lines[0].score, Score::Win(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module uses only those before it, which `tests/layers.rs` checks.
mod base;

mod game;

mod search;

mod solve;

mod network;

mod games;

mod catalog;

mod proof;

mod facade;

pub use base::cpu::instruction_set;
pub use base::error::{FenError, MoveError, SpecError};
#[cfg(target_family = "wasm")]
pub use base::host::{Host, install};
pub use base::parameters::Resolver;
pub use base::text;
pub use catalog::{
    CatalogEntry, GameSpec, GameState, Nonconformity, ReduceError, Tables, Weights, WeightsError,
    catalog, check_conformance, free_colourings, reduce,
};
pub use facade::{
    Analysis, AnalysisError, Book, BookError, BookSettings, Chances, Engine, MAX_THREADS, Opening,
    OpeningCriteria, Openings, Settings, SettingsError, SolveOptions, perft, prove, solve,
};
pub use game::{
    Cell, Counter, DrawRules, MAX_TABLE_PIECES, MoveDetail, MoveId, Outcome, Rules, Seat, Turn,
    Verdict, Wdl,
};
pub use games::Probe;
pub use games::draughts::{Eval, Style};
pub use games::glico::{Glico, Mix, Plan, Race};
pub use games::hex::HexRules;
pub use games::reduce::{Reduction, Target};
pub use games::weighted_tree::WeightedTree;
pub use proof::{Claim, Proof, ProofError};
pub use search::transposition::{DEFAULT_HASH_MIB, HashError, MAX_HASH_MIB};
pub use search::tree::{Tree, TreeNode};
pub use search::{
    Algorithm, ChernovSettings, Clock, Control, Label, Limits, Line, MAX_DEPTH, MAX_LEVEL,
    MAX_MOVES, Parameter, Report, Score,
};
#[cfg(not(target_family = "wasm"))]
pub use solve::{Equilibrium, MatrixError, solve_matrix};
pub use solve::{Exhausted, Solution, SolveMethod};

/// Draughts by square numbers: variants, set-ups and routes.
pub mod draughts {
    pub use crate::catalog::DraughtsState;
    pub use crate::games::draughts::{
        Colour, KingRange, Movement, Piece, Priority, Promotion, Removal, Route, Setup, Square,
        Variant,
    };
}

/// What the trainer and the builder of books need. It follows their needs, and may change in any
/// release.
pub mod training {
    pub use crate::base::cpu::{with_best_instructions, with_widest_vectors};
    pub use crate::base::envelope::{ContainerError, Format};
    pub use crate::facade::{BookGrowth, BookLeaf};
    pub use crate::games::draughts::{MAX_INPUTS, PieceKind, opponents_input};
    pub use crate::games::hex::HexPainter;
    pub use crate::network::conv::{
        BATCH_OF_CELLS, CHANNELS, ConvHead, ConvLayer, ConvParameters, Judgement, Picture, Planes,
        Row, SHARED_BY_ALL, SHARED_BY_CHAIN, TAPS, TOP_ACTIVATION, UNIT_ACTIVATION,
    };
    pub use crate::network::{
        BLOCK, DIRECT_GAIN, HEADS, HeadShape, MAX_WIDTH, MIDDLE, PATTERN_UNITS, Parameters,
        Patterns, Shape, Span, TOP, USUAL_SPREAD, WEIGHT_LIMIT,
    };
}

/// What `damka-tablebases` needs. It follows that crate's needs, and may change in any release.
pub mod endings {
    pub use crate::base::cpu::with_best_instructions;
    pub use crate::base::memory::available_memory;
    pub use crate::game::{Measure, TableValue};
    pub use crate::games::TableSource;
    pub use crate::games::draughts::{Bit, Bits, DraughtsTables, Ending, EndingRules, Geometry};
}

/// What the tables of Otrio need. It follows their needs, and may change in any release.
pub mod otrio {
    pub use crate::games::otrio::lines::{
        ALL_SLOTS, PIECES_OF_A_SIZE, SYMMETRIES, Slots, cells_of, completions, each, has_line,
        image, is_affordable, sizes_left,
    };
    pub use crate::games::otrio::{Board, End, Otrio, OtrioTables, Preference, Ranking};
}
