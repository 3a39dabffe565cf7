//! Depth-first search with virtual connections and inferior cells.
//!
//! Each result comes with its *proof*: the empty cells that the winner needs. A move outside the
//! proof that beat another move loses in the same way, and so is not tried.

use super::board::Board;
use super::connections::{Connections, Link};
use super::learned::{Eye, shipped_network};
use super::proof_search::solve;
use super::{Colour, Hex, Position, SWAP};
use crate::base::hash::hash_of;
use crate::games::set::Set;
use crate::network::conv::{ConvNetwork, Judgement};
use crate::solve::{Attempt, Effort, Finding, Memo, Solver};

const METHOD: &str = "search with virtual connections and dead cells";

#[derive(Clone, Copy)]
pub(super) struct Proof<const N: usize> {
    pub(super) mover_wins: bool,
    /// If there is none, any move wins.
    pub(super) by: Option<u16>,
    pub(super) cells: Set<N>,
}

impl<const N: usize> Proof<N> {
    pub(super) fn win(by: Option<usize>, cells: Set<N>) -> Self {
        let (mover_wins, by) = (true, by.map(|cell| cell as u16));
        Self {
            mover_wins,
            by,
            cells,
        }
    }

    pub(super) fn loss(cells: Set<N>) -> Self {
        let (mover_wins, by) = (false, None);
        Self {
            mover_wins,
            by,
            cells,
        }
    }
}

pub(super) struct HexSolver<'a, const N: usize> {
    hex: &'a Hex,
    board: Board<N>,
    memo: Memo<Proof<N>>,
}

impl<'a, const N: usize> HexSolver<'a, N> {
    pub(super) fn new(hex: &'a Hex, bytes: usize) -> Self {
        Self {
            hex,
            board: Board::new(hex.board.rows, hex.board.columns),
            memo: Memo::new(bytes),
        }
    }
}

impl<const N: usize> Solver<Position, u16> for HexSolver<'_, N> {
    fn find(&self, position: &Position, effort: &Effort<'_>) -> Attempt<Finding<u16>> {
        let hex = self.hex;
        if let Some(mirror) = super::theorems::constructive(hex, position) {
            return Ok(mirror);
        }
        let (mut tools, network) = (Tools::new(&self.board), shipped_network());
        let mut search = Search::new(&self.board, &self.memo, network.map(|it| &**it), &mut tools);
        let filled = self
            .board
            .fill(position.stones.map(Set::resized), self.board.all);
        let proof = solve(&mut search, &filled, position.turn, effort)?;
        if hex.may_swap(position) && !proof.mover_wins {
            return Ok(Finding::decided(true, Some(SWAP), METHOD));
        }
        let any = proof.cells.first().or(hex.empty(position).first());
        let best = proof.by.or(any.map(|cell| cell as u16));
        Ok(Finding::decided(proof.mover_wins, best, METHOD))
    }
}

/// What the connections show without any search.
#[derive(Clone, Copy)]
pub(super) enum Glance<const N: usize> {
    Decided(Proof<N>),
    /// Every move outside `must_play` loses, by a proof within `cells`. If any move wins, one of
    /// those in `sound` does.
    Open {
        must_play: Set<N>,
        sound: Set<N>,
        cells: Set<N>,
    },
}

/// One thread's working memory.
pub(super) struct Tools<const N: usize> {
    connections: Connections<N>,
    eye: Eye<N>,
}

impl<const N: usize> Tools<N> {
    pub(super) fn new(board: &Board<N>) -> Self {
        Self {
            connections: Connections::new(board),
            eye: Eye::new(board),
        }
    }
}

pub(super) struct Search<'a, const N: usize> {
    pub(super) board: &'a Board<N>,
    memo: &'a Memo<Proof<N>>,
    /// It orders the moves.
    network: Option<&'a ConvNetwork>,
    tools: &'a mut Tools<N>,
}

impl<'a, const N: usize> Search<'a, N> {
    pub(super) fn new(
        board: &'a Board<N>,
        memo: &'a Memo<Proof<N>>,
        network: Option<&'a ConvNetwork>,
        tools: &'a mut Tools<N>,
    ) -> Self {
        Self {
            board,
            memo,
            network,
            tools,
        }
    }

    pub(super) fn judge(&mut self, stones: [Set<N>; 2], mover: Colour) -> Option<&Judgement> {
        Some((self.tools.eye).judge(self.network?, self.board, stones, mover))
    }

    /// What that costs, in the units of [`Effort::spend`].
    pub(super) fn cost_of_judging(&self) -> u64 {
        1 + self.board.rings.len() as u64 / 3
    }

    pub(super) fn recall(&self, stones: [Set<N>; 2], mover: Colour) -> Option<Proof<N>> {
        self.memo.get(hash_of(&(stones, mover)))
    }

    pub(super) fn glance(&mut self, stones: [Set<N>; 2], mover: Colour) -> Glance<N> {
        let (board, waiter) = (self.board, 1 - mover);
        let (must_play, cells) = match self.tools.connections.link(board, stones, waiter) {
            Link::Full { carrier } => return Glance::Decided(Proof::loss(carrier)),
            Link::Semi {
                must_play,
                carriers,
                ..
            } => (must_play, carriers),
            Link::Open => (board.all - stones[0] - stones[1], Set::EMPTY),
        };
        match self.tools.connections.link(board, stones, mover) {
            Link::Full { carrier } => Glance::Decided(Proof::win(None, carrier)),
            Link::Semi { key, carrier, .. } => Glance::Decided(Proof::win(Some(key), carrier)),
            Link::Open => {
                let is_sound = |&cell: &usize| board.killers(cell, stones, waiter).is_empty();
                let sound = must_play.members().filter(is_sound).collect();
                Glance::Open {
                    must_play,
                    sound,
                    cells,
                }
            }
        }
    }

    /// The moves that the opponent would be left with if it were its turn. If there are none, the
    /// error is the carrier of the connection.
    pub(super) fn replies(&mut self, stones: [Set<N>; 2], colour: Colour) -> Result<usize, Set<N>> {
        match self.tools.connections.link(self.board, stones, colour) {
            Link::Full { carrier } => Err(carrier),
            Link::Semi { must_play, .. } => Ok(must_play.len()),
            Link::Open => Ok((self.board.all - stones[0] - stones[1]).len()),
        }
    }

    pub(super) fn remember(&self, stones: [Set<N>; 2], mover: Colour, proof: Proof<N>, nodes: u64) {
        self.memo.insert(hash_of(&(stones, mover)), proof, nodes);
    }
}
