//! Depth-first proof-number search, whose numbers start from the network and the must-play regions.
//!
//! Each result comes with its *proof*: the empty cells that the winner needs. A move outside the
//! proof that beat another move loses in the same way, and so is not tried.

use super::Colour;
use super::inferior::Filled;
use super::solver::{Glance, Proof, Search};
use crate::games::set::Set;
use crate::solve::{Attempt, Effort};

/// The powers with which a move's prior, its number of replies and the odds of its position count.
const BY_PRIOR: f32 = 0.3;
const BY_REPLIES: f32 = 0.8;
const BY_ODDS: f32 = 0.45;

/// Each move counts this much of the one before it towards a loss, since it may never be tried.
const FADING: f32 = 0.9;

/// A move is left only when it looks this much harder than the next best, which saves going to and fro.
const PATIENCE: f32 = 1.5;

/// What finding one side's connections costs, in the units of [`Effort::spend`].
const LINK_COST: u64 = 2;

/// Guesses at the work to show that the mover wins, and that it loses.
#[derive(Clone, Copy)]
struct Numbers {
    to_win: f32,
    to_lose: f32,
}

struct Move<const N: usize> {
    cell: usize,
    /// How much harder a win by it is taken to be than its numbers say.
    doubt: f32,
    /// For the side that makes it.
    numbers: Numbers,
    next: Option<Box<Node<N>>>,
}

struct Node<const N: usize> {
    /// Every other move is known to lose, by a proof within `cells`.
    must_play: Set<N>,
    cells: Set<N>,
    /// The likeliest first.
    moves: Vec<Move<N>>,
    /// The positions that were examined behind it, and the bytes that those which are open take.
    work: u64,
    bytes: usize,
}

enum Progress<const N: usize> {
    Solved(Proof<N>),
    Open(Numbers),
}

struct Prover<'a, 'b, const N: usize> {
    search: &'a mut Search<'b, N>,
    effort: &'a Effort<'a>,
    /// As in a node, for the whole search.
    work: u64,
    bytes: usize,
}

pub(super) fn solve<const N: usize>(
    search: &mut Search<'_, N>,
    filled: &Filled<N>,
    mover: Colour,
    effort: &Effort<'_>,
) -> Attempt<Proof<N>> {
    let (mut prover, mut root) = (
        Prover {
            search,
            effort,
            work: 0,
            bytes: 0,
        },
        None,
    );
    let limits = Numbers {
        to_win: f32::INFINITY,
        to_lose: f32::INFINITY,
    };
    loop {
        if let Progress::Solved(proof) = prover.advance(&mut root, filled, mover, limits)? {
            return Ok(proof);
        }
    }
}

impl<const N: usize> Prover<'_, '_, N> {
    /// Works on a position until it is solved, or one of its numbers has reached its limit.
    fn advance(
        &mut self,
        slot: &mut Option<Box<Node<N>>>,
        filled: &Filled<N>,
        mover: Colour,
        limits: Numbers,
    ) -> Attempt<Progress<N>> {
        let (work, bytes, known) = (
            self.work,
            self.bytes,
            self.search.recall(filled.stones, mover),
        );
        let mut progress = match (known, &mut *slot) {
            (Some(proof), _) => Progress::Solved(proof),
            (_, Some(node)) => self.deepen(node, filled.stones, mover, limits)?,
            (_, None) => match self.examine(filled.stones, mover)? {
                Ok(node) => self.deepen(slot.insert(node), filled.stones, mover, limits)?,
                Err(proof) => Progress::Solved(proof),
            },
        };
        if let Some(node) = slot {
            (node.work, node.bytes) = (
                node.work + self.work - work,
                node.bytes + self.bytes - bytes,
            );
        }
        if let Progress::Solved(proof) = &mut progress {
            if known.is_none() {
                (self.search).remember(
                    filled.stones,
                    mover,
                    *proof,
                    slot.as_ref().map_or(0, |it| it.work),
                );
            }
            proof.cells |= filled.captured[mover ^ usize::from(!proof.mover_wins)];
        }
        // With its memory full it keeps only the numbers, and finds the rest again if it needs it.
        if matches!(progress, Progress::Solved(_)) || self.bytes > self.effort.bytes / 4 {
            self.bytes -= slot.take().map_or(0, |it| it.bytes);
        }
        Ok(progress)
    }

    fn after(&self, mut stones: [Set<N>; 2], mover: Colour, cell: usize) -> Filled<N> {
        stones[mover] |= Set::of(cell);
        self.search
            .board
            .fill(stones, self.search.board.neighbours[cell])
    }

    /// Makes the node of a new position, unless a glance at it and at its moves decides it.
    fn examine(
        &mut self,
        stones: [Set<N>; 2],
        mover: Colour,
    ) -> Attempt<Result<Box<Node<N>>, Proof<N>>> {
        self.work += 1;
        self.effort.spend(2 * LINK_COST * N as u64)?;
        let (must_play, sound, cells) = match self.search.glance(stones, mover) {
            Glance::Decided(proof) => return Ok(Err(proof)),
            Glance::Open {
                must_play,
                sound,
                cells,
            } => (must_play, sound, cells),
        };
        let mut moves = Vec::new();
        for cell in sound.members() {
            self.effort.spend(LINK_COST * N as u64)?;
            let next = self.after(stones, mover, cell);
            let replies = match self.search.replies(next.stones, mover) {
                Ok(replies) => replies as f32,
                Err(carrier) => {
                    return Ok(Err(Proof::win(
                        Some(cell),
                        (carrier | next.captured[mover]).with(cell),
                    )));
                }
            };
            let numbers = Numbers {
                to_win: replies.powf(BY_REPLIES),
                to_lose: 1.0,
            };
            moves.push(Move {
                cell,
                doubt: 1.0,
                numbers,
                next: None,
            });
        }
        if moves.len() > 1 {
            self.effort.spend(self.search.cost_of_judging())?;
            if let Some(judgement) = self.search.judge(stones, mover) {
                let (priors, odds) = (
                    &judgement.priors,
                    (BY_ODDS * judgement.value.clamp(-9.0, 9.0)).exp(),
                );
                moves.sort_by(|a, b| priors[b.cell].total_cmp(&priors[a.cell]));
                let best = priors[moves[0].cell];
                for it in &mut moves {
                    it.doubt = (BY_PRIOR * (best - priors[it.cell]).min(20.0)).exp();
                    (it.numbers.to_win, it.numbers.to_lose) = (it.numbers.to_win / odds, odds);
                }
            }
        }
        self.bytes += size_of::<Node<N>>() + moves.capacity() * size_of::<Move<N>>();
        Ok(Ok(Box::new(Node {
            must_play,
            cells,
            moves,
            work: 0,
            bytes: 0,
        })))
    }

    fn deepen(
        &mut self,
        node: &mut Node<N>,
        stones: [Set<N>; 2],
        mover: Colour,
        limits: Numbers,
    ) -> Attempt<Progress<N>> {
        loop {
            let Some(least_doubt) = node.moves.first().map(|it| it.doubt) else {
                return Ok(Progress::Solved(self.loss(node, stones, mover)));
            };
            let mut numbers = Numbers {
                to_win: f32::INFINITY,
                to_lose: 0.0,
            };
            let (mut best, mut second, mut weight, mut best_weight) = (0, f32::INFINITY, 1.0, 1.0);
            for (nth, it) in node.moves.iter().enumerate() {
                let to_win = it.numbers.to_win * it.doubt / least_doubt;
                second = second.min(to_win.max(numbers.to_win));
                if to_win < numbers.to_win {
                    (numbers.to_win, best, best_weight) = (to_win, nth, weight);
                }
                numbers.to_lose += weight * it.numbers.to_lose;
                weight *= FADING;
            }
            if numbers.to_win >= limits.to_win || numbers.to_lose >= limits.to_lose {
                return Ok(Progress::Open(numbers));
            }
            let it = &mut node.moves[best];
            // The margin makes sure of some progress, whatever the rounding.
            let within = Numbers {
                to_win: 1.01
                    * (it.numbers.to_lose + (limits.to_lose - numbers.to_lose) / best_weight),
                to_lose: 1.01 * limits.to_win.min(PATIENCE * second) * least_doubt / it.doubt,
            };
            let next = self.after(stones, mover, it.cell);
            match self.advance(&mut it.next, &next, 1 - mover, within)? {
                Progress::Open(reply) => {
                    (it.numbers.to_win, it.numbers.to_lose) = (reply.to_lose, reply.to_win)
                }
                Progress::Solved(reply) if !reply.mover_wins => {
                    return Ok(Progress::Solved(Proof::win(
                        Some(it.cell),
                        reply.cells.with(it.cell),
                    )));
                }
                Progress::Solved(reply) => {
                    (node.must_play, node.cells) =
                        (node.must_play & reply.cells, node.cells | reply.cells);
                    for lost in node.moves.extract_if(.., |it| !node.must_play.has(it.cell)) {
                        self.bytes -= lost.next.map_or(0, |it| it.bytes);
                    }
                }
            }
        }
    }

    /// If any move wins, one does that is not vulnerable. The rest stay so while they can be killed.
    fn loss(&self, node: &Node<N>, stones: [Set<N>; 2], mover: Colour) -> Proof<N> {
        let with_killer = |cell| {
            self.search
                .board
                .killers(cell, stones, 1 - mover)
                .members()
                .take(1)
                .chain([cell])
        };
        Proof::loss(node.cells | node.must_play.members().flat_map(with_killer).collect())
    }
}
