//! A walk through a game that knows the keys of the nodes, for those who have no search at hand.

use crate::game::{Game, Play};
use crate::search::alphabeta::line_key;

/// A line from a root, with its game's types hidden.
pub(crate) trait Trail {
    /// The key of the node at its end.
    fn key(&self) -> u64;

    /// The number of moves there.
    fn count_moves(&self) -> usize;

    /// The key of the node after one of them.
    fn key_after(&self, place: usize) -> u64;

    /// Whether one of them leaves the opponent without a move.
    fn ends_after(&self, place: usize) -> bool;

    fn push(&mut self, place: usize);

    fn pop(&mut self);
}

struct Steps<'a, G: Game> {
    game: &'a G,
    /// The positions from the root on, each with its moves.
    line: Vec<(G::Position, Vec<G::Move>)>,
    /// The keys of the positions that a repetition would draw in, the last of the line included.
    keys: Vec<u64>,
}

pub(crate) fn trail_from<G: Game>(play: &Play<G>) -> Box<dyn Trail + '_> {
    Box::new(Steps {
        game: &play.game,
        line: vec![(play.position_to_search(), play.legal.clone())],
        keys: play.keys_to_search(),
    })
}

impl<G: Game> Steps<'_, G> {
    fn end(&self) -> &(G::Position, Vec<G::Move>) {
        self.line.last().expect("the root stays")
    }

    fn after(&self, place: usize) -> G::Position {
        let (position, moves) = self.end();
        self.game.play(position, moves[place])
    }
}

impl<G: Game> Trail for Steps<'_, G> {
    fn key(&self) -> u64 {
        line_key(self.game, &self.end().0, &self.keys[..self.keys.len() - 1])
    }

    fn count_moves(&self) -> usize {
        self.end().1.len()
    }

    fn key_after(&self, place: usize) -> u64 {
        line_key(self.game, &self.after(place), &self.keys)
    }

    fn ends_after(&self, place: usize) -> bool {
        let mut moves = Vec::new();
        self.game.list_moves(&self.after(place), &mut moves);
        moves.is_empty()
    }

    fn push(&mut self, place: usize) {
        let (next, mut moves) = (self.after(place), Vec::new());
        self.game.list_moves(&next, &mut moves);
        self.keys.push(self.game.key(&next));
        self.line.push((next, moves));
    }

    fn pop(&mut self) {
        self.keys.pop();
        self.line.pop();
    }
}
