//! Zero-sum games in matrix form, by linear programming.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// A matrix that is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatrixError {
    /// It has no entry.
    #[error("the matrix is empty")]
    Empty,
    /// A row, counted from 1, is not as long as the first.
    #[error("row {0} is not as long as the first")]
    Ragged(usize),
    /// A row, counted from 1, has an entry that is infinite or not a number.
    #[error("row {0} has an entry that is not finite")]
    NotFinite(usize),
    /// The linear program failed, for this reason.
    #[error("the matrix cannot be solved: {0}")]
    Numerical(String),
}

/// Optimal play in a matrix game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equilibrium {
    /// What the player of the rows can expect.
    pub value: f64,
    /// The chance of each row.
    pub rows: Vec<f64>,
    /// The chance of each column.
    pub columns: Vec<f64>,
}

/// Solves the game in which one player picks a row, the other a column, and the second pays the entry.
///
/// ```
/// let found = damka_engine::solve_matrix(&[vec![3.0, -1.0], vec![-1.0, 1.0]])?;
/// assert!((found.value - 1.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), damka_engine::MatrixError>(())
/// ```
pub fn solve_matrix(matrix: &[Vec<f64>]) -> Result<Equilibrium, MatrixError> {
    let width = matrix.first().map_or(0, Vec::len);
    for (row, number) in matrix.iter().zip(1..) {
        if row.len() != width {
            return Err(MatrixError::Ragged(number));
        } else if !row.iter().all(|entry| entry.is_finite()) {
            return Err(MatrixError::NotFinite(number));
        }
    }
    // Halved, so that no difference overflows.
    let halves = || matrix.iter().flatten().map(|entry| entry / 2.0);
    let least = halves().reduce(f64::min).ok_or(MatrixError::Empty)?;
    let span = halves().fold(f64::MIN_POSITIVE, |span, half| span.max(half - least));
    // The solver's tolerances are absolute, and suit entries from 0 to 1.
    let scaled = |row: usize, column: usize| (matrix[row][column] / 2.0 - least) / span;
    let (value, rows) = maximin(matrix.len(), width, scaled)?;
    let (_, columns) = maximin(width, matrix.len(), |column, row| 1.0 - scaled(row, column))?;
    Ok(Equilibrium {
        value: 2.0 * (least + value * span),
        rows,
        columns,
    })
}

/// The most that a mix of choices is sure of against every reply, and that mix.
fn maximin(
    choices: usize,
    replies: usize,
    gain: impl Fn(usize, usize) -> f64,
) -> Result<(f64, Vec<f64>), MatrixError> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let floor = problem.add_var(1.0, (0.0, 1.0));
    let chances = Vec::from_iter((0..choices).map(|_| problem.add_var(0.0, (0.0, 1.0))));
    problem.add_constraint(
        chances.iter().map(|&chance| (chance, 1.0)),
        ComparisonOp::Eq,
        1.0,
    );
    for reply in 0..replies {
        let terms = chances
            .iter()
            .enumerate()
            .map(|(choice, &chance)| (chance, gain(choice, reply)));
        problem.add_constraint(
            [(floor, -1.0)].into_iter().chain(terms),
            ComparisonOp::Ge,
            0.0,
        );
    }
    let outcome = problem
        .solve()
        .map_err(|error| MatrixError::Numerical(error.to_string()))?;
    let solution = outcome
        .into_solution()
        .expect("it has no limit that could interrupt it");
    let mix = chances
        .iter()
        .map(|&chance| solution.var_value(chance).clamp(0.0, 1.0) + 0.0);
    Ok((solution.objective(), mix.collect()))
}
