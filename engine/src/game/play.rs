//! A game in progress, with its concrete types.

use super::{Counter, Game, MoveId, Notation, Outcome, Verdict};

/// The rules, the positions so far, and the moves of the last one.
#[derive(Clone, Debug)]
pub(crate) struct Play<G: Game> {
    pub(crate) game: G,
    /// The positions before the current one, oldest first.
    pub(crate) earlier: Vec<G::Position>,
    pub(crate) position: G::Position,
    pub(crate) legal: Vec<G::Move>,
}

impl<G: Game> Play<G> {
    pub(crate) fn new(game: G) -> Self {
        let (position, mut legal) = (game.initial(), Vec::new());
        game.list_moves(&position, &mut legal);
        Self {
            game,
            earlier: Vec::new(),
            position,
            legal,
        }
    }

    pub(crate) fn restart(&mut self, position: G::Position) {
        self.earlier.clear();
        self.enter(position);
    }

    pub(crate) fn advance(&mut self, id: MoveId) {
        let next = self.game.play(&self.position, self.legal[id.0]);
        self.earlier.push(self.position.clone());
        self.enter(next);
    }

    pub(crate) fn undo(&mut self) -> bool {
        let previous = self.earlier.pop();
        previous.map(|position| self.enter(position)).is_some()
    }

    fn enter(&mut self, position: G::Position) {
        self.position = position;
        self.legal.clear();
        self.game.list_moves(&self.position, &mut self.legal);
    }

    /// A client that asks for a move does not count the position as drawn, so neither does search.
    pub(crate) fn position_to_search(&self) -> G::Position {
        match self.game.plies_to_draw(&self.position) {
            0 => self.game.without_draw_counts(&self.position),
            _ => self.position.clone(),
        }
    }

    /// The earlier positions that could come back, oldest first.
    pub(crate) fn repeatable(&self) -> &[G::Position] {
        let plies = self.game.reversible_plies(&self.position);
        &self.earlier[self.earlier.len().saturating_sub(plies)..]
    }

    /// The keys of those positions and of the current one.
    pub(crate) fn repeatable_keys(&self) -> Vec<u64> {
        let positions = self.repeatable().iter().chain([&self.position]);
        positions.map(|position| self.game.key(position)).collect()
    }

    /// As [`Self::repeatable_keys`], with 0 for each position whose next occurrence is no draw yet.
    pub(crate) fn drawing_keys(&self) -> Vec<u64> {
        let (keys, limit) = (self.repeatable_keys(), self.game.repetition_limit());
        let draws = |key: u64| {
            let times = keys.iter().filter(|&&other| other == key).count() as u32;
            limit.is_some_and(|limit| times + 1 >= limit)
        };
        Vec::from_iter(keys.iter().map(|&key| if draws(key) { key } else { 0 }))
    }

    /// As [`Self::drawing_keys`], but a line that comes back to the current position is drawn at once.
    pub(crate) fn keys_to_search(&self) -> Vec<u64> {
        let mut keys = self.drawing_keys();
        keys.pop();
        keys.push(self.game.key(&self.position));
        keys
    }

    pub(crate) fn repetition(&self) -> Option<Counter> {
        let limit = self.game.repetition_limit()?;
        let key = self.game.key(&self.position);
        let same = |earlier: &&G::Position| self.game.key(earlier) == key;
        Some(Counter {
            name: "repetition",
            count: 1 + self.repeatable().iter().filter(same).count() as u32,
            limit,
        })
    }
}

impl<G: Notation> Play<G> {
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let (game, position, mut value) = (&self.game, &self.position, None);
        let level = || vec![1.0 / game.seats() as f64; game.seats()];
        let (payoffs, reason) = if self.legal.is_empty() {
            if let Verdict::Payoff(payoff) = game.verdict(position) {
                value = Some(if game.mover(position) == 0 {
                    payoff
                } else {
                    -payoff
                });
            }
            (game.payoffs(position), game.explain_verdict(position))
        } else if game.plies_to_draw(position) == 0 {
            (level(), game.explain_draw(position))
        } else {
            let times = self.repetition().filter(|it| it.count >= it.limit)?.count;
            (level(), format!("the position has occurred {times} times"))
        };
        Some(Outcome {
            payoffs,
            value,
            reason,
        })
    }

    /// The names of a line's moves. The moves after the last one are never listed.
    pub(crate) fn line_names(&self, line: &[MoveId]) -> Vec<String> {
        let (game, mut position) = (&self.game, self.position.clone());
        let (mut names, mut later) = (Vec::new(), Vec::new());
        for (nth, id) in line.iter().enumerate() {
            later.clear();
            if nth > 0 {
                game.list_moves(&position, &mut later);
            }
            let legal = if nth == 0 { &self.legal } else { &later };
            names.push(game.write_move(&position, legal, legal[id.0]));
            position = game.play(&position, legal[id.0]);
        }
        names
    }
}
