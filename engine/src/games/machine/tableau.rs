//! A machine as a formula over the rows of its space-time diagram.
//!
//! Each step gets an existential row and a universal one, of which one copies the row before. An
//! illegal row loses for the player who wrote it: `valid_1 & (valid_2 -> (valid_3 & ...))`.

use super::Machine;
use super::file::Class;
use crate::games::formula::{Formula, Literal};

/// Bounds the nodes of the formula, which grow with the square of the time.
const MAX_NODES: usize = 5_000_000;

/// A configuration, with one true literal in each list.
#[derive(Clone)]
struct Row {
    states: Vec<Literal>,
    heads: Vec<Literal>,
    /// By cell and symbol.
    cells: Vec<Vec<Literal>>,
}

impl Row {
    fn literals(&self) -> impl Iterator<Item = Literal> {
        self.states
            .iter()
            .chain(&self.heads)
            .chain(self.cells.iter().flatten())
            .copied()
    }
}

impl Machine {
    /// True exactly if the machine accepts. `None` if it would be too large.
    pub(crate) fn formula(&self) -> Option<Formula> {
        let (program, mut formula) = (&self.program, Formula::new());
        let width = 2 * self.time + 1;
        let one_of =
            |count, chosen| Vec::from_iter((0..count).map(|it| Literal::TRUE.signed(it == chosen)));
        let symbol = |cell: usize| {
            cell.checked_sub(self.time)
                .and_then(|it| self.input.get(it))
                .map_or(0, |&it| it.into())
        };
        let mut row = Row {
            states: one_of(program.states.len(), program.start),
            heads: one_of(width, self.time),
            cells: (0..width)
                .map(|cell| one_of(program.symbols.len(), symbol(cell)))
                .collect(),
        };
        let mut checks = Vec::new();
        for step in 1..=self.time {
            let steps =
                [Class::Exists, Class::Forall].map(|class| self.is_in(&mut formula, &row, class));
            for (class, steps) in [Class::Exists, Class::Forall].into_iter().zip(steps) {
                let next = self.unknown_row(&mut formula, &row, step, class == Class::Exists);
                let follows = self.follows(&mut formula, &row, &next, class);
                let copies = all_equal(&mut formula, row.literals().zip(next.literals()));
                checks.push((formula.choose(steps, follows, copies), class));
                (formula.size() <= MAX_NODES).then_some(())?;
                row = next;
            }
        }
        formula.root = self.is_in(&mut formula, &row, Class::Accept);
        for (is_valid, class) in checks.into_iter().rev() {
            let rest = formula.root;
            formula.root = if class == Class::Exists {
                formula.and([is_valid, rest])
            } else {
                formula.or([!is_valid, rest])
            };
        }
        Some(formula)
    }

    fn is_in(&self, formula: &mut Formula, row: &Row, class: Class) -> Literal {
        formula.or(row
            .states
            .iter()
            .zip(&self.program.classes)
            .filter(|it| *it.1 == class)
            .map(|it| *it.0))
    }

    /// With new variables for all that can have changed by `step`.
    fn unknown_row(&self, formula: &mut Formula, before: &Row, step: usize, exists: bool) -> Row {
        let (mut row, program) = (before.clone(), &self.program);
        let mut variable = |name: String| {
            formula.quantify(
                format!("{}{step}.{name}", if exists { 'e' } else { 'a' }),
                exists,
            )
        };
        let offset = |cell: usize| cell as isize - self.time as isize;
        row.states = program
            .states
            .iter()
            .map(|name| variable(name.clone()))
            .collect();
        for cell in self.time - step..=self.time + step {
            row.heads[cell] = variable(format!("head{:+}", offset(cell)));
        }
        for cell in self.time + 1 - step..self.time + step {
            row.cells[cell] = program
                .symbols
                .iter()
                .map(|it| variable(format!("cell{:+}.{it}", offset(cell))))
                .collect();
        }
        row
    }

    /// Whether some rule of a state of `class` leads from one row to the next.
    fn follows(&self, formula: &mut Formula, row: &Row, next: &Row, class: Class) -> Literal {
        let (program, mut reads, mut writes) = (&self.program, Vec::new(), Vec::new());
        for symbol in 0..program.symbols.len() {
            let (mut found, mut pairs) = (Vec::new(), Vec::new());
            for ((&head, cell), after) in row.heads.iter().zip(&row.cells).zip(&next.cells) {
                found.push(formula.and([head, cell[symbol]]));
                for (other, (&was, &is)) in cell.iter().zip(after).enumerate() {
                    let expected = if other == symbol {
                        formula.or([head, was])
                    } else {
                        formula.and([!head, was])
                    };
                    pairs.push((expected, is));
                }
            }
            reads.push(formula.or(found));
            writes.push(all_equal(formula, pairs));
        }
        let moves = [-1, 0, 1].map(|shift: isize| {
            let came = |cell: usize| {
                cell.checked_add_signed(-shift)
                    .and_then(|it| row.heads.get(it))
                    .map_or(!Literal::TRUE, |&it| it)
            };
            all_equal(
                formula,
                (0..row.heads.len())
                    .map(came)
                    .zip(next.heads.iter().copied()),
            )
        });
        let only = |state| {
            next.states
                .iter()
                .enumerate()
                .map(move |(other, it)| it.signed(other == state))
        };
        let enters = Vec::from_iter((0..next.states.len()).map(|state| formula.and(only(state))));
        let rules = program
            .rules
            .iter()
            .filter(|rule| program.classes[rule.when.0] == class);
        let uses = Vec::from_iter(rules.map(|rule| {
            let ((state, seen), shift) = (rule.when, (rule.shift + 1) as usize);
            formula.and([
                row.states[state],
                reads[usize::from(seen)],
                enters[rule.state],
                writes[usize::from(rule.symbol)],
                moves[shift],
            ])
        }));
        formula.or(uses)
    }
}

fn all_equal(
    formula: &mut Formula,
    pairs: impl IntoIterator<Item = (Literal, Literal)>,
) -> Literal {
    let equalities = Vec::from_iter(
        pairs
            .into_iter()
            .filter(|(a, b)| a != b)
            .map(|(a, b)| formula.equal(a, b)),
    );
    formula.and(equalities)
}
