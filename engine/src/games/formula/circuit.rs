//! Quantified formulas, with their connectives as a circuit and as clauses.

use std::ops::Not;

/// A node of a circuit or a variable of clauses, times two, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal(pub(super) u32);

impl Literal {
    /// In a circuit, where the first node is an empty conjunction.
    pub(crate) const TRUE: Self = Self(0);

    pub(crate) fn new(node: usize, is_positive: bool) -> Self {
        Self(2 * node as u32 + u32::from(!is_positive))
    }

    pub(crate) fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub(crate) fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Itself if `holds`, and otherwise its negation.
    pub(crate) fn signed(self, holds: bool) -> Self {
        if holds { self } else { !self }
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) is_existential: bool,
}

#[derive(Debug)]
enum Node {
    Variable(usize),
    And(Vec<Literal>),
}

/// A prenex formula. Each node uses only earlier ones.
#[derive(Debug)]
pub(crate) struct Formula {
    /// The outermost first.
    pub(crate) prefix: Vec<Variable>,
    nodes: Vec<Node>,
    pub(crate) root: Literal,
}

/// A prenex formula in conjunctive normal form. Its literals count the variables of the prefix.
#[derive(Clone, Debug)]
pub(crate) struct Clauses {
    pub(crate) prefix: Vec<Variable>,
    pub(crate) clauses: Vec<Vec<Literal>>,
}

impl Formula {
    pub(crate) fn new() -> Self {
        Self {
            prefix: Vec::new(),
            nodes: vec![Node::And(Vec::new())],
            root: Literal::TRUE,
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Adds the innermost variable so far.
    pub(crate) fn quantify(&mut self, name: String, is_existential: bool) -> Literal {
        self.nodes.push(Node::Variable(self.prefix.len()));
        self.prefix.push(Variable {
            name,
            is_existential,
        });
        Literal::new(self.nodes.len() - 1, true)
    }

    pub(crate) fn and(&mut self, inputs: impl IntoIterator<Item = Literal>) -> Literal {
        let inputs = Vec::from_iter(inputs.into_iter().filter(|&input| input != Literal::TRUE));
        match inputs[..] {
            [] => Literal::TRUE,
            [only] => only,
            _ if inputs.contains(&!Literal::TRUE) => !Literal::TRUE,
            _ => {
                self.nodes.push(Node::And(inputs));
                Literal::new(self.nodes.len() - 1, true)
            }
        }
    }

    pub(crate) fn or(&mut self, inputs: impl IntoIterator<Item = Literal>) -> Literal {
        !self.and(inputs.into_iter().map(Not::not))
    }

    pub(crate) fn choose(
        &mut self,
        condition: Literal,
        then: Literal,
        otherwise: Literal,
    ) -> Literal {
        let cases = [self.or([!condition, then]), self.or([condition, otherwise])];
        self.and(cases)
    }

    pub(crate) fn equal(&mut self, one: Literal, other: Literal) -> Literal {
        self.choose(one, other, !other)
    }

    /// The chance that it holds if the first variables have these values and the rest are random,
    /// were the inputs of every node independent. It is 0 or 1 once the values settle it.
    pub(super) fn chance(&self, values: &[bool]) -> f64 {
        /// Keeps what is open from being rounded to what is settled.
        const MARGIN: f64 = 1e-9;
        let of = |chances: &[f64], it: Literal| {
            if it.is_positive() {
                chances[it.node()]
            } else {
                1.0 - chances[it.node()]
            }
        };
        let mut chances = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            chances.push(match node {
                Node::Variable(nth) => values
                    .get(*nth)
                    .map_or(0.5, |&value| f64::from(u8::from(value))),
                Node::And(inputs) => {
                    inputs
                        .iter()
                        .map(|&it| of(&chances, it))
                        .fold(1.0, |product: f64, next| {
                            if product.min(next) == 0.0 {
                                0.0
                            } else {
                                (product * next).max(MARGIN)
                            }
                        })
                }
            });
        }
        of(&chances, self.root)
    }

    /// An equivalent formula, with an innermost existential variable for each node that needs one.
    /// Only the direction of a definition that is used gets clauses (Plaisted and Greenbaum).
    pub(crate) fn clauses(&self) -> Clauses {
        let (mut prefix, mut clauses) = (self.prefix.clone(), Vec::new());
        let mut stand_ins = vec![None; 2 * self.nodes.len()];
        let mut is_asserted = vec![false; stand_ins.len()];
        // Each entry says that the guard, if there is one, implies the literal.
        let mut pending = vec![(None::<Literal>, self.root)];
        while let Some((guard, literal)) = pending.pop() {
            let alternatives = match &self.nodes[literal.node()] {
                Node::And(inputs) if literal.is_positive() && guard.is_none() => {
                    let is_new = |input: &&Literal| {
                        !std::mem::replace(&mut is_asserted[input.0 as usize], true)
                    };
                    pending.extend(
                        inputs
                            .iter()
                            .rev()
                            .filter(is_new)
                            .map(|&input| (None, input)),
                    );
                    continue;
                }
                Node::And(inputs) if literal.is_positive() => {
                    inputs.iter().map(|&it| vec![it]).collect()
                }
                Node::And(inputs) => vec![inputs.iter().map(|&it| !it).collect()],
                Node::Variable(_) => vec![vec![literal]],
            };
            let mut stand_in = |part: Literal| match self.nodes[part.node()] {
                Node::Variable(nth) => Literal::new(nth, part.is_positive()),
                Node::And(_) => *stand_ins[part.0 as usize].get_or_insert_with(|| {
                    let (name, new) = (
                        format!("_{}", prefix.len() + 1),
                        Literal::new(prefix.len(), true),
                    );
                    prefix.push(Variable {
                        name,
                        is_existential: true,
                    });
                    pending.push((Some(new), part));
                    new
                }),
            };
            for parts in alternatives {
                clauses.push(
                    guard
                        .map(Not::not)
                        .into_iter()
                        .chain(parts.into_iter().map(&mut stand_in))
                        .collect(),
                );
            }
        }
        Clauses { prefix, clauses }
    }
}
