//! Random games, in which a player of Hex answers an intrusion into a bridge.

use rand::Rng;

use super::{Cells, Hex, Position};
use crate::game::{Owners, Random, Seat};

const EMPTY: u8 = 2;

/// Fills the board, and gives the winner. Only one colour connects, so the order does not matter.
pub(super) fn run(
    hex: &Hex,
    position: &Position,
    random: &mut Random,
    owners: &mut Owners,
) -> Seat {
    let (board, mut stones) = (&hex.board, position.stones);
    let cells = board.rings.len();
    let mut colours = [EMPTY; Cells::CAPACITY];
    for colour in 0..2 {
        colours[cells + colour] = colour as u8;
        stones[colour]
            .members()
            .for_each(|cell| colours[cell] = colour as u8);
    }
    // The empty cells, and each one's place among them.
    let (mut pool, mut places, mut left) = ([0_u16; Cells::CAPACITY], [0_u16; Cells::CAPACITY], 0);
    for cell in hex.empty(position).members() {
        (pool[left], places[cell]) = (cell as u16, left as u16);
        left += 1;
    }
    let (mut colour, mut reply) = (position.turn, None);
    while left > 0 {
        let dice: u32 = random.random();
        let place = reply.map_or(((dice as usize >> 8) * left) >> 24, |cell: u16| {
            places[usize::from(cell)].into()
        });
        let cell = usize::from(pool[place]);
        left -= 1;
        pool[place] = pool[left];
        places[usize::from(pool[place])] = place as u16;
        colours[cell] = colour as u8;
        stones[colour] |= Cells::of(cell);
        owners[cell] = Hex::seat(position, colour) as u8;
        colour = 1 - colour;
        if !hex.is_rex {
            reply = saving_cell(&board.rings[cell], &colours, colour as u8, dice % 6);
        }
    }
    Hex::seat(
        position,
        usize::from(board.is_connected(0, stones[0]) == hex.is_rex),
    )
}

/// An empty cell of the ring that lies between two of `colour`, looking from `start` on.
#[inline]
fn saving_cell(ring: &[u16; 6], colours: &[u8], colour: u8, start: u32) -> Option<u16> {
    let (mut own, mut empty) = (0_u32, 0_u32);
    for (nth, &cell) in ring.iter().enumerate() {
        own |= u32::from(colours[usize::from(cell)] == colour) << nth;
        empty |= u32::from(colours[usize::from(cell)] == EMPTY) << nth;
    }
    let between = empty & (own << 1 | own >> 5) & (own >> 1 | own << 5);
    let nth = start + ((between | between << 6) >> start).trailing_zeros();
    (between != 0).then(|| ring[nth as usize % 6])
}
