//! Decides quantified clauses by splitting on the outermost variable, with unit and pure literals.

use super::circuit::{Clauses, Literal};
use crate::solve::{Attempt, Effort};

pub(super) struct Dpll<'a> {
    formula: &'a Clauses,
    effort: &'a Effort<'a>,
    /// By literal: the clauses that have it.
    occurrences: Vec<Vec<usize>>,
    /// By literal: how many of those are not satisfied yet.
    uses: Vec<usize>,
    /// By clause: its true literals.
    supports: Vec<u32>,
    unsatisfied: usize,
    values: Vec<Option<bool>>,
    trail: Vec<Literal>,
    /// Clauses that have lost a literal, and variables that may have become pure.
    shortened: Vec<usize>,
    thinned: Vec<usize>,
}

impl<'a> Dpll<'a> {
    /// No clause may hold a variable twice.
    pub(super) fn new(formula: &'a Clauses, effort: &'a Effort<'a>) -> Self {
        let mut occurrences = vec![Vec::new(); 2 * formula.prefix.len()];
        for (nth, clause) in formula.clauses.iter().enumerate() {
            clause
                .iter()
                .for_each(|literal| occurrences[literal.0 as usize].push(nth));
        }
        Self {
            formula,
            effort,
            uses: occurrences.iter().map(Vec::len).collect(),
            occurrences,
            supports: vec![0; formula.clauses.len()],
            unsatisfied: formula.clauses.len(),
            values: vec![None; formula.prefix.len()],
            trail: Vec::new(),
            shortened: Vec::new(),
            thinned: Vec::new(),
        }
    }

    /// Whether the formula is true once its first variables have these values.
    pub(super) fn is_true_after(&mut self, values: impl Iterator<Item = bool>) -> Attempt<bool> {
        self.undo_to(0);
        values
            .enumerate()
            .for_each(|(nth, value)| self.assign(Literal::new(nth, value)));
        self.shortened = (0..self.supports.len()).collect();
        self.thinned = (0..self.values.len()).collect();
        self.decide(0, 0)
    }

    fn decide(&mut self, first: usize, depth: usize) -> Attempt<bool> {
        let before = self.trail.len();
        let is_consistent = self.propagate();
        self.effort.descend(depth)?;
        self.effort.spend((self.trail.len() - before) as u64 / 8)?;
        if !is_consistent || self.unsatisfied == 0 {
            return Ok(is_consistent);
        }
        let variable = (first..)
            .find(|&it| self.values[it].is_none())
            .expect("an open clause has a variable");
        let (exists, level) = (
            self.formula.prefix[variable].is_existential,
            self.trail.len(),
        );
        let commoner = Literal::new(
            variable,
            self.uses[2 * variable] >= self.uses[2 * variable + 1],
        );
        for literal in [commoner.signed(exists), commoner.signed(!exists)] {
            self.assign(literal);
            let is_true = self.decide(variable + 1, depth + 1)?;
            self.undo_to(level);
            if is_true == exists {
                return Ok(exists);
            }
        }
        Ok(!exists)
    }

    /// Makes every move that is forced or free of cost. False if a clause is lost.
    fn propagate(&mut self) -> bool {
        let formula = self.formula;
        loop {
            if let Some(clause) = self.shortened.pop() {
                let open = formula.clauses[clause]
                    .iter()
                    .filter(|it| self.values[it.node()].is_none());
                // The opponent falsifies what it sets after the last existential variable.
                let mut open = open
                    .rev()
                    .skip_while(|it| !formula.prefix[it.node()].is_existential);
                match (self.supports[clause] == 0).then(|| (open.next(), open.next())) {
                    Some((None, _)) => return false,
                    Some((Some(&unit), None)) => self.assign(unit),
                    _ => {}
                }
            } else if let Some(variable) = self.thinned.pop() {
                let unused = [true, false]
                    .map(|it| Literal::new(variable, it))
                    .into_iter()
                    .find(|it| self.uses[it.0 as usize] == 0);
                if let (Some(unused), None) = (unused, self.values[variable]) {
                    self.assign(unused.signed(!formula.prefix[variable].is_existential));
                }
            } else {
                return true;
            }
        }
    }

    fn assign(&mut self, literal: Literal) {
        self.values[literal.node()] = Some(literal.is_positive());
        self.trail.push(literal);
        for &clause in &self.occurrences[literal.0 as usize] {
            self.supports[clause] += 1;
            if self.supports[clause] == 1 {
                self.unsatisfied -= 1;
                for other in &self.formula.clauses[clause] {
                    self.uses[other.0 as usize] -= 1;
                    self.thinned
                        .extend((self.uses[other.0 as usize] == 0).then_some(other.node()));
                }
            }
        }
        self.shortened
            .extend(&self.occurrences[(!literal).0 as usize]);
    }

    fn undo_to(&mut self, level: usize) {
        self.shortened.clear();
        self.thinned.clear();
        for literal in self.trail.drain(level..) {
            self.values[literal.node()] = None;
            for &clause in &self.occurrences[literal.0 as usize] {
                self.supports[clause] -= 1;
                if self.supports[clause] == 0 {
                    self.unsatisfied += 1;
                    self.formula.clauses[clause]
                        .iter()
                        .for_each(|it| self.uses[it.0 as usize] += 1);
                }
            }
        }
    }
}

impl Clauses {
    /// With each clause ascending and without repeats, and with none that always holds.
    pub(crate) fn tidied(mut self) -> Self {
        self.clauses.retain_mut(|clause| {
            clause.sort_unstable();
            clause.dedup();
            clause.windows(2).all(|pair| pair[0] != !pair[1])
        });
        self
    }
}
