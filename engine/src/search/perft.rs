//! Counts the leaves of the game tree, to check and to time a move generator.

use super::control::Control;
use crate::base::cpu::{Baseline, Cpu, Modern};
use crate::game::Game;

/// The positions before the last ply are gathered, since a game may count many at once.
const BATCH: usize = 256;

pub(crate) fn count_leaves<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    control: &Control,
) -> Option<u64> {
    let mut counter = Counter {
        game,
        control,
        moves: Vec::new(),
        batch: vec![position.clone(); BATCH],
        uncounted: 0,
        scratch: Vec::new(),
    };
    let leaves = match Modern::detect() {
        _ if depth == 1 => {
            game.list_moves(position, &mut counter.moves);
            counter.moves.len() as u64
        }
        Some(cpu) => counter.count(cpu, position, depth),
        None => counter.count(Baseline, position, depth),
    };
    (!control.is_stopped()).then(|| leaves + counter.count_batch(Baseline))
}

struct Counter<'a, G: Game> {
    game: &'a G,
    control: &'a Control,
    /// The moves of every position on the current line.
    moves: Vec<G::Move>,
    /// Its first `uncounted` positions wait. Pushing them would check the capacity for each.
    batch: Vec<G::Position>,
    uncounted: usize,
    scratch: Vec<G::Move>,
}

impl<G: Game> Counter<'_, G> {
    #[inline(always)]
    fn count_batch(&mut self, cpu: impl Cpu) -> u64 {
        let positions = &self.batch[..std::mem::take(&mut self.uncounted)];
        cpu.run(
            #[inline(always)]
            || self.game.count_moves(positions, &mut self.scratch),
        )
    }

    /// `depth` is at least 2. The leaves of the positions that stay uncounted are left out.
    #[inline(always)]
    fn count(&mut self, cpu: impl Cpu, position: &G::Position, depth: u32) -> u64 {
        cpu.run(
            #[inline(always)]
            move || {
                let (game, position, start) = (self.game, &position.clone(), self.moves.len());
                game.moves(position, &mut self.moves);
                let mut leaves = 0;
                if depth == 2 {
                    let mut first = start;
                    loop {
                        let (room, moves) =
                            (&mut self.batch[self.uncounted..], &self.moves[first..]);
                        let played = room.len().min(moves.len());
                        for nth in 0..played {
                            room[nth] = game.play(position, moves[nth]);
                        }
                        self.uncounted += played;
                        if self.uncounted < BATCH {
                            break;
                        }
                        first += played;
                        leaves += self.count_batch(cpu);
                    }
                } else if !self.control.is_stopped() {
                    for index in start..self.moves.len() {
                        let next = game.play(position, self.moves[index]);
                        leaves += self.count(cpu, &next, depth - 1);
                    }
                }
                self.moves.truncate(start);
                leaves
            },
        )
    }
}
