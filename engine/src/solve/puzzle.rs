//! A question with a yes or a no for an answer, and null-window alpha-beta to settle it.

use super::{Attempt, Effort, Memo};

/// Two sides move in turn, and in the end exactly one of them succeeds.
pub(crate) trait Puzzle {
    type Position: Clone;
    type Move: Copy;

    /// Positions that share a key have the same answer.
    fn key(&self, position: &Self::Position) -> u64;

    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// The answer, if that takes no search. Otherwise it appends the moves that matter, best first.
    fn examine(
        &self,
        position: &Self::Position,
        moves: &mut Vec<Self::Move>,
    ) -> Option<Answer<Self::Move>>;

    /// How hard it should be to show that the mover fails, if it has that many moves.
    fn resistance(&self, _position: &Self::Position, moves: usize) -> u32 {
        moves as u32
    }

    /// What one position costs, in the units of [`Effort::spend`].
    fn cost(&self) -> u64 {
        1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Answer<M> {
    /// For the mover.
    pub(crate) succeeds: bool,
    /// How it does, unless the game is over.
    pub(crate) by: Option<M>,
    pub(crate) method: &'static str,
}

impl<M> Answer<M> {
    pub(crate) fn success(by: Option<M>, method: &'static str) -> Self {
        let succeeds = true;
        Self {
            succeeds,
            by,
            method,
        }
    }

    pub(crate) fn failure(method: &'static str) -> Self {
        let (succeeds, by) = (false, None);
        Self {
            succeeds,
            by,
            method,
        }
    }
}

/// Depth first, with a table of transpositions.
pub(crate) fn alpha_beta<P: Puzzle>(
    puzzle: &P,
    position: &P::Position,
    memo: &Memo<bool>,
    effort: &Effort<'_>,
) -> Attempt<Answer<P::Move>> {
    let mut search = DepthFirst {
        puzzle,
        memo,
        effort,
        moves: Vec::new(),
        nodes: 0,
    };
    search.answer(position, 0)
}

struct DepthFirst<'a, P: Puzzle> {
    puzzle: &'a P,
    memo: &'a Memo<bool>,
    effort: &'a Effort<'a>,
    /// Those of every position on the current line.
    moves: Vec<P::Move>,
    nodes: u64,
}

impl<P: Puzzle> DepthFirst<'_, P> {
    fn answer(&mut self, position: &P::Position, depth: usize) -> Attempt<Answer<P::Move>> {
        const METHOD: &str = "alpha-beta";
        self.effort.descend(depth)?;
        self.nodes += 1;
        let start = self.moves.len();
        let mut answer = self.puzzle.examine(position, &mut self.moves);
        self.effort.hold(size_of_val(&self.moves[..]))?;
        for place in start..self.moves.len() {
            if answer.is_some() {
                break;
            }
            let mv = self.moves[place];
            let fails = !self.succeeds(&self.puzzle.play(position, mv), depth + 1)?;
            answer = fails.then_some(Answer::success(Some(mv), METHOD));
        }
        self.moves.truncate(start);
        Ok(answer.unwrap_or(Answer::failure(METHOD)))
    }

    fn succeeds(&mut self, position: &P::Position, depth: usize) -> Attempt<bool> {
        let (key, before) = (self.puzzle.key(position), self.nodes);
        if let Some(known) = self.memo.get(key) {
            return self.effort.spend(1).map(|()| known);
        }
        let succeeds = self.answer(position, depth)?.succeeds;
        self.memo.insert(key, succeeds, self.nodes - before);
        Ok(succeeds)
    }
}
