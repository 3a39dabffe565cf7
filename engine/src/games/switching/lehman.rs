//! Lehman's theorem: Maker wins even if Breaker starts, exactly when two trees without a common
//! edge span the same vertices, the terminals among them. A secured edge counts as two.

use super::forests::Forests;
use super::{Edge, Position, Switching};
use crate::solve::{Attempt, Effort, Finding, Solver};

const METHOD: &str = "Lehman's two spanning trees";

pub(super) struct Lehman<'a>(pub(super) &'a Switching);

struct Packing {
    forests: Forests,
    /// The first edges of the forests, by their numbers in the game.
    free: Vec<usize>,
}

impl Lehman<'_> {
    /// About what one search for room in the forests costs.
    fn cost(&self) -> u64 {
        1 + self.0.edges.len() as u64 / 16
    }

    fn pack(&self, position: &Position, effort: &Effort<'_>) -> Attempt<Packing> {
        let with =
            |state| (0..position.edges.len()).filter(move |&edge| position.edges[edge] == state);
        let free = Vec::from_iter(with(Edge::Free));
        let all = free
            .iter()
            .copied()
            .chain(with(Edge::Secured).flat_map(|edge| [edge; 2]));
        let mut forests = Forests::new(
            self.0.vertices,
            all.map(|edge| self.0.edges[edge]).collect(),
        );
        while forests.grow().is_ok() {
            effort.spend(self.cost())?;
        }
        Ok(Packing { forests, free })
    }

    /// The edges that the trees lack, up to 2, and those of the part that matters. Maker wins
    /// with none lacking, and with one if it is to move.
    fn lack(&self, mut forests: Forests) -> (usize, Option<Vec<usize>>) {
        let Some(terminals) = self.0.terminals else {
            return ((2 * (self.0.vertices - 1) - forests.size()).min(2), None);
        };
        let blocked = (0..2).find_map(|lack| Some((lack, Some(forests.add(terminals).err()?))));
        blocked.unwrap_or((2, None))
    }

    fn mover_wins(&self, position: &Position, lack: usize) -> bool {
        if position.mover == self.0.maker {
            lack <= 1
        } else {
            lack >= 1
        }
    }

    /// Whether the free edge at `place` wins.
    fn wins_by(
        &self,
        position: &Position,
        packing: &Packing,
        place: usize,
        effort: &Effort<'_>,
    ) -> Attempt<bool> {
        effort.spend(3 * self.cost())?;
        let mut forests = packing.forests.clone();
        if position.mover == self.0.maker {
            // An edge that finds no room is spanned already, and changes nothing.
            let _ = forests.add(self.0.edges[packing.free[place]]);
            Ok(self.lack(forests).0 == 0)
        } else {
            forests.remove(place);
            Ok(self.lack(forests).0 == 2)
        }
    }
}

impl Solver<Position, usize> for Lehman<'_> {
    fn find(&self, position: &Position, effort: &Effort<'_>) -> Attempt<Finding<usize>> {
        let packing = self.pack(position, effort)?;
        let (lack, part) = self.lack(packing.forests.clone());
        if !self.mover_wins(position, lack) {
            return Ok(Finding::decided(false, None, METHOD));
        }
        // An edge that would complete Maker's task comes first, for either side.
        let [(needed, last), _] = self.0.needs(position);
        let finishing = packing
            .free
            .iter()
            .position(|&edge| needed == 1 && edge == last);
        let part = part
            .into_iter()
            .flatten()
            .filter(|&place| place < packing.free.len());
        for place in finishing
            .into_iter()
            .chain(part)
            .chain(0..packing.free.len())
        {
            if self.wins_by(position, &packing, place, effort)? {
                return Ok(Finding::decided(true, Some(packing.free[place]), METHOD));
            }
        }
        unreachable!("a won position has a winning move")
    }

    fn winning_moves(
        &self,
        position: &Position,
        effort: &Effort<'_>,
    ) -> Option<Attempt<Vec<usize>>> {
        Some(self.pack(position, effort).and_then(|packing| {
            let wins = |(place, &edge)| {
                self.wins_by(position, &packing, place, effort)
                    .map(|it| it.then_some(edge))
            };
            packing
                .free
                .iter()
                .enumerate()
                .map(wins)
                .filter_map(Result::transpose)
                .collect()
        }))
    }
}
