//! QDIMACS, read and written.

use std::fmt;

use foldhash::HashMap;

use super::MAX_VARIABLES;
use super::circuit::{Clauses, Formula, Literal};
use crate::error::{SpecError, excerpt};
use crate::parameters::TextFile;

pub(super) fn is_qdimacs(file: &TextFile) -> bool {
    let starts = |text: &str, word| text.split_whitespace().next() == Some(word);
    let first = file.lines().find(|(_, text)| !starts(text, "c"));
    first.is_none_or(|(_, text)| ["p", "e", "a"].into_iter().any(|word| starts(text, word)))
}

/// A variable that no quantifier names is existential and outermost.
pub(super) fn read(file: &TextFile) -> Result<Formula, SpecError> {
    let (mut header, mut quantified, mut clauses) =
        (None::<(u32, i32, usize)>, Vec::new(), vec![Vec::new()]);
    let mut is_bound = Vec::new();
    for (line, text) in file.lines() {
        let refuse = |cause: String| file.refuse(Some(line), cause);
        let words = Vec::from_iter(text.split_whitespace());
        let numbers = |words: &[&str], most: u32| {
            let number = |word: &&str| match word.parse::<i32>() {
                Ok(number) if number.unsigned_abs() <= most => Ok(number),
                _ => Err(refuse(format!(
                    "expected a number from -{most} to {most} at '{}'",
                    excerpt(word)
                ))),
            };
            words.iter().map(number).collect::<Result<Vec<_>, _>>()
        };
        match (&words[..], header) {
            (["c", ..], _) => {}
            (["p", "cnf", variables, count], None) => {
                let variables = numbers(&[variables], MAX_VARIABLES as u32)?[0].max(0) as u32;
                header = Some((variables, numbers(&[count], i32::MAX as u32)?[0], line));
                is_bound = vec![false; variables as usize + 1];
            }
            (_, None) => {
                return Err(refuse(format!(
                    "expected 'p cnf VARIABLES CLAUSES' at '{}'",
                    excerpt(text)
                )));
            }
            ([kind @ ("e" | "a"), listed @ .., "0"], Some((most, ..))) if clauses == [[]] => {
                for variable in numbers(listed, most)? {
                    if variable <= 0 || std::mem::replace(&mut is_bound[variable as usize], true) {
                        return Err(refuse(format!(
                            "{variable} is no variable, or is quantified twice"
                        )));
                    }
                    quantified.push((variable, *kind == "e"));
                }
            }
            (["e" | "a", ..], _) => {
                return Err(refuse(
                    "a quantifier line comes before the clauses, and ends with 0".to_owned(),
                ));
            }
            (_, Some((most, ..))) => {
                for number in numbers(&words, most)? {
                    match (number, clauses.last_mut()) {
                        (_, Some(clause)) if number != 0 => clause.push(number),
                        _ => clauses.push(Vec::new()),
                    }
                }
            }
        }
    }
    let (_, count, line) = header.ok_or_else(|| file.refuse(None, "it has no formula"))?;
    if clauses.pop().is_some_and(|open| !open.is_empty()) {
        return Err(file.refuse(
            file.lines().last().map(|it| it.0),
            "the last clause does not end with 0",
        ));
    } else if i32::try_from(clauses.len()) != Ok(count) {
        return Err(file.refuse(
            Some(line),
            format_args!(
                "{count} clauses are announced, and {} follow",
                clauses.len()
            ),
        ));
    }
    let is_free = |variable: &i32| !std::mem::replace(&mut is_bound[*variable as usize], true);
    let mut free = Vec::from_iter(clauses.iter().flatten().map(|it| it.abs()).filter(is_free));
    free.sort_unstable();
    let (mut formula, prefix) = (
        Formula::new(),
        free.into_iter().map(|it| (it, true)).chain(quantified),
    );
    let variables: HashMap<_, _> = prefix
        .map(|(it, exists)| (it, formula.quantify(it.to_string(), exists)))
        .collect();
    let clause = |clause: Vec<i32>| {
        formula.or(clause
            .into_iter()
            .map(|it| variables[&it.abs()].signed(it > 0)))
    };
    let clauses: Vec<Literal> = clauses.into_iter().map(clause).collect();
    formula.root = formula.and(clauses);
    Ok(formula)
}

impl fmt::Display for Clauses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbered = Vec::from_iter((1..).zip(&self.prefix));
        for (number, variable) in &numbered {
            if variable.name.trim_start_matches('_') != number.to_string() {
                writeln!(f, "c {number} is {}", variable.name)?;
            }
        }
        writeln!(f, "p cnf {} {}", self.prefix.len(), self.clauses.len())?;
        for block in numbered.chunk_by(|a, b| a.1.is_existential == b.1.is_existential) {
            f.write_str(if block[0].1.is_existential { "e" } else { "a" })?;
            block
                .iter()
                .try_for_each(|(number, _)| write!(f, " {number}"))?;
            writeln!(f, " 0")?;
        }
        for clause in &self.clauses {
            let sign = |it: &Literal| if it.is_positive() { "" } else { "-" };
            clause
                .iter()
                .try_for_each(|it| write!(f, "{}{} ", sign(it), it.node() + 1))?;
            writeln!(f, "0")?;
        }
        Ok(())
    }
}
