//! Keys for parts of a position, under which search remembers what it has learned about them.

use super::bits::Bits;
use super::family::{Direction, Family};
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::Variant;
use crate::game::{MoveShapes, Structures};

#[derive(Clone, Debug)]
pub(super) struct Regions<B> {
    /// By bit: the squares that touch it, and those within two steps.
    around: [[B; 2]; 128],
    /// The board's two halves by rows and by columns, with some overlap.
    halves: [B; 4],
}

/// The high bits of the key depend on all bits of the three parts.
#[inline(always)]
fn key_of<B: Bits>(own: B, enemy: B, label: u64) -> u64 {
    let own = own
        .fold()
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29);
    (own ^ enemy.fold() ^ label.wrapping_mul(0xd6e8_feb8_6659_fd93))
        .wrapping_mul(0xbb67_ae85_84ca_a73b)
}

impl<B: Bits> Regions<B> {
    pub(super) fn new<F: Family<Bits = B>>(variant: &Variant, board: B) -> Self {
        let reach = |squares, directions: &[Direction]| {
            let steps = directions.iter().map(|&it| F::step(squares, it) & board);
            steps.fold(B::NONE, |all, it| all | it)
        };
        let mut around = [[B::NONE; 2]; 128];
        for bit in board.members() {
            let near = reach(B::of(bit), F::CAPTURE_DIRECTIONS);
            let far = reach(reach(B::of(bit), F::KING_DIRECTIONS), F::KING_DIRECTIONS);
            around[usize::from(bit)] = [near, near | far];
        }
        let (columns, rows) = (variant.columns(), variant.rows());
        let halves: [&dyn Fn(u8, u8) -> bool; 4] = [
            &|_, y| y <= rows / 2,
            &|_, y| y + 1 >= rows / 2,
            &|x, _| x <= columns / 2,
            &|x, _| x + 1 >= columns / 2,
        ];
        let halves = halves.map(|it| Draughts::<F>::select(variant, it));
        Self { around, halves }
    }

    /// Whether a move is safe, a sacrifice or a threat mostly shows around the square that it goes to.
    #[inline(always)]
    pub(super) fn move_shapes(&self, position: &Position<B>, mv: Move<B>) -> MoveShapes {
        let kind = 2 * position.mover() as u64 + u64::from(position.kings.has(mv.from));
        let label = kind << 16 | u64::from(mv.from) << 8 | u64::from(mv.to);
        let [near, far] = self.around[usize::from(mv.to & 127)];
        [
            key_of(position.own & near, position.enemy & near, label),
            key_of(position.own & far, position.enemy & far, label),
        ]
    }

    #[inline(always)]
    pub(super) fn structures(&self, position: &Position<B>) -> Structures {
        let (
            Position {
                own, enemy, kings, ..
            },
            mover,
        ) = (*position, position.mover() as u64);
        let mut keys = Structures::default();
        keys[0] = key_of(B::NONE, own & !kings, mover);
        keys[1] = key_of(B::NONE, enemy & !kings, mover);
        for (key, &half) in keys[2..].iter_mut().zip(&self.halves) {
            *key = key_of(own & half, enemy & half, mover);
        }
        keys
    }
}
