//! Exact values: what the games' own solvers share, and two searches for any game.

mod by_search;
mod effort;
mod general;
mod in_play;
mod matrix;
mod memo;
mod proof_number;
mod puzzle;
mod task;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub use effort::Exhausted;
pub(crate) use effort::{Attempt, Effort};
pub(crate) use in_play::solve_or_search;
pub use matrix::{Equilibrium, MatrixError, solve_matrix};
pub(crate) use memo::Memo;
pub(crate) use proof_number::proof_number;
pub(crate) use puzzle::{Answer, Puzzle, alpha_beta};
pub use task::Task;

use crate::choice::choice;
use crate::games::Tactics;
use crate::search::Control;
use crate::state::{GameState, MoveId, Seat};
use crate::tables::{Tables, Wdl};

pub(crate) const BY_THE_RULES: &str = "the rules";
pub(crate) const STRATEGY_STEALING: &str = "strategy stealing, which gives no move";

choice! {
    /// How a position is solved.
    SolveMethod, "method" {
        /// The game's own theory, and the search that suits it.
        #[default]
        Auto = "auto",
        /// Alpha-beta with transpositions and symmetry.
        AlphaBeta = "alphabeta",
        /// Proof-number search with transpositions and symmetry.
        ProofNumber = "pns",
    }
}

/// What [`solve`] is asked for, and what it may take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether to find every winning move.
    pub all_moves: bool,
    /// The method. Draughts, Otrio and Glico have only one.
    pub method: SolveMethod,
    /// Without a limit, it goes on until it is done, stopped, or out of memory.
    pub time: Option<Duration>,
    /// About the most memory to use.
    pub memory_mib: usize,
    /// They share out the moves for [`all_moves`](Self::all_moves).
    pub threads: usize,
    /// For draughts and Otrio.
    pub tables: Option<Tables>,
    /// In Otrio, seats that play together against all the others. The result is then theirs: a
    /// win is that of any one of them.
    pub coalition: Vec<Seat>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            all_moves: false,
            method: SolveMethod::Auto,
            time: None,
            memory_mib: 1_024,
            threads: 1,
            tables: None,
            coalition: Vec::new(),
        }
    }
}

/// What is proven about a position, for the side to move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// `None` if a limit came first, or if it is a matter of chance.
    pub result: Option<Wdl>,
    /// What proved the result, in a few words.
    pub method: &'static str,
    /// A move that keeps a win, a draw or a payoff, if the method gives one.
    pub best_move: Option<MoveId>,
    /// Every winning move, if that was asked for and finished.
    pub winning_moves: Option<Vec<MoveId>>,
    /// The Sprague-Grundy value of an impartial game.
    pub nimber: Option<u32>,
    /// The payoff of a game that is played for a number, or the rounds of Builder-Painter.
    pub value: Option<i32>,
    /// Whether the formula is true, or the machine accepts.
    pub truth: Option<bool>,
    /// In Otrio, each seat's share of the point when all follow their preferences.
    pub payoffs: Option<Vec<f64>>,
    /// In Glico, what the side to move can expect, from -1 to 1.
    pub expectation: Option<f64>,
    /// In Glico, its optimal chances of rock, scissors and paper.
    pub strategy: Vec<(MoveId, f64)>,
    /// The limit that kept something from being found.
    pub exhausted: Option<Exhausted>,
    /// A measure of the work: mostly the positions examined.
    pub nodes: u64,
}

/// Finds the exact value of a position. `progress` gets the nodes so far, ten times a second.
///
/// ```
/// use damka_engine::{Control, DrawRules, GameSpec, SolveOptions, Wdl, solve};
///
/// let state = "nim:heaps=3-4-5".parse::<GameSpec>()?.start(DrawRules::None);
/// let solution = solve(&*state, &SolveOptions::default(), &Control::new(), &mut |_| {});
/// assert_eq!((solution.result, solution.nimber), (Some(Wdl::Win), Some(2)));
/// # Ok::<(), damka_engine::SpecError>(())
/// ```
pub fn solve(
    state: &dyn GameState,
    options: &SolveOptions,
    control: &Control,
    progress: &mut dyn FnMut(u64),
) -> Solution {
    let nodes = AtomicU64::new(0);
    let effort = Effort {
        control,
        deadline: options.time,
        node_limit: u64::MAX,
        nodes: &nodes,
        threads: options.threads,
        bytes: options.memory_mib.saturating_mul(1 << 20),
    };
    let task = Task {
        effort,
        method: options.method,
        all_moves: options.all_moves,
        coalition: &options.coalition,
        tables: options.tables.as_ref(),
    };
    let work = || {
        (state.solve_exactly(&task)).unwrap_or_else(|| by_search::solve(state, options, &effort))
    };
    let solution = match effort::on_large_stacks(1, work, || progress(nodes.load(Relaxed))) {
        Ok(mut solutions) => solutions.remove(0),
        Err(limit) => Solution::cut_short(limit),
    };
    Solution {
        nodes: nodes.load(Relaxed),
        ..solution
    }
}

impl Solution {
    pub(crate) fn cut_short(limit: Exhausted) -> Self {
        Self {
            exhausted: Some(limit),
            ..Self::default()
        }
    }
}

/// A [`Solution`] in a game's own terms.
pub(crate) struct Finding<M> {
    pub(crate) result: Wdl,
    pub(crate) best: Option<M>,
    pub(crate) method: &'static str,
    pub(crate) nimber: Option<u32>,
    pub(crate) value: Option<i32>,
    pub(crate) truth: Option<bool>,
}

impl<M> Finding<M> {
    pub(crate) fn new(result: Wdl, best: Option<M>, method: &'static str) -> Self {
        Self {
            result,
            best,
            method,
            nimber: None,
            value: None,
            truth: None,
        }
    }

    /// For a game without draws.
    pub(crate) fn decided(wins: bool, best: Option<M>, method: &'static str) -> Self {
        Self::new(
            if wins { Wdl::Win } else { Wdl::Loss },
            best.filter(|_| wins),
            method,
        )
    }
}

/// Solves positions of one game that are not over, and remembers what it can.
pub(crate) trait Solver<P, M>: Sync {
    fn find(&self, position: &P, effort: &Effort<'_>) -> Attempt<Finding<M>>;

    fn loses(&self, position: &P, effort: &Effort<'_>) -> Attempt<bool> {
        Ok(self.find(position, effort)?.result == Wdl::Loss)
    }

    /// The winning moves of a won position, if there is a quicker way than to solve each.
    fn winning_moves(&self, _position: &P, _effort: &Effort<'_>) -> Option<Attempt<Vec<M>>> {
        None
    }

    /// Whether [`SolveMethod::AlphaBeta`] may succeed where this fails, and so gets half the time.
    fn is_lavish(&self) -> bool {
        false
    }
}

/// What solving needs to know about a game.
pub(crate) trait Solvable: Tactics {
    /// False if positions can come back, which the solvers do not allow for.
    const ENDS: bool = true;
    /// Whether the game is played for a number, and not just to win.
    const HAS_PAYOFFS: bool = false;

    fn has_draws(&self) -> bool {
        true
    }

    /// A key that positions may share if one is a symmetric image of the other.
    fn symmetric_key(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    /// The game's own solver, which may hold so many bytes.
    fn solver(&self, _bytes: usize) -> Option<Box<dyn Solver<Self::Position, Self::Move> + '_>> {
        None
    }

    /// A result that holds however large the board is. It may lack a move.
    fn theorem(&self, _position: &Self::Position) -> Option<Finding<Self::Move>> {
        None
    }

    /// Adds what follows from the result.
    fn annotate(&self, _position: &Self::Position, _finding: &mut Finding<Self::Move>) {}
}
