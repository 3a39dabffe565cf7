//! A position, and the lines that are still open in it.

use super::lines::{
    ALL_SLOTS, Holding, Lines, SYMMETRIES, Slots, cells_of, cover, has_line, packed_image,
    sizes_left,
};

pub(super) const MAX_COLOURS: usize = 4;

/// A position of Otrio.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pieces: [Slots; MAX_COLOURS],
    colours: u8,
    mover: u8,
    /// The slots that the mover can take. There are none exactly when the game is over.
    moves: Slots,
}

impl Board {
    /// The first colour from `due` on that can move gets the turn. No two pieces may share a slot.
    #[inline]
    pub fn new(pieces: &[Slots], due: usize) -> Self {
        let mut board = Self {
            pieces: std::array::from_fn(|colour| pieces.get(colour).copied().unwrap_or(0)),
            colours: pieces.len() as u8,
            mover: due as u8,
            moves: 0,
        };
        if board.winner().is_none() {
            board.find_mover();
        }
        board
    }

    #[inline(always)]
    fn find_mover(&mut self) {
        for _ in 0..self.colours {
            self.moves = self.empty() & sizes_left(self.pieces[self.mover()]);
            if self.moves != 0 {
                return;
            }
            self.mover = self.next_colour() as u8;
        }
    }

    /// By colour.
    #[inline(always)]
    pub fn pieces(&self) -> &[Slots] {
        &self.pieces[..self.colours.into()]
    }

    /// The colour to move.
    #[inline(always)]
    pub fn mover(&self) -> usize {
        usize::from(self.mover) % MAX_COLOURS
    }

    /// The colour after the mover's, whether or not it can move.
    #[inline(always)]
    pub(super) fn next_colour(&self) -> usize {
        if self.mover + 1 == self.colours {
            0
        } else {
            self.mover() + 1
        }
    }

    /// The slots that the mover can take.
    #[inline(always)]
    pub fn moves(&self) -> Slots {
        self.moves
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> Slots {
        self.pieces
            .iter()
            .fold(ALL_SLOTS, |empty, pieces| empty & !pieces)
    }

    /// The number of pieces on the board.
    #[inline(always)]
    pub fn placed(&self) -> usize {
        (ALL_SLOTS ^ self.empty()).count_ones() as usize
    }

    /// The colour that has a line.
    #[inline(always)]
    pub fn winner(&self) -> Option<usize> {
        self.pieces().iter().position(|&pieces| has_line(pieces))
    }

    /// The position after the mover takes one of its [`moves`](Self::moves).
    #[inline(always)]
    pub fn play(&self, slot: Slots) -> Self {
        let mut next = Self {
            mover: self.next_colour() as u8,
            moves: 0,
            ..*self
        };
        next.pieces[self.mover()] |= slot;
        if !has_line(next.pieces[self.mover()]) {
            next.find_mover();
        }
        next
    }
}

/// By colour: the lines that it can still fill, and those of them with one and two of its pieces.
pub(super) struct Prospects {
    pub(super) open: [Lines; MAX_COLOURS],
    pub(super) begun: [Lines; MAX_COLOURS],
    pub(super) nearly: [Lines; MAX_COLOURS],
    empty: Slots,
}

impl Prospects {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        let holdings = board.pieces.map(Holding::of);
        let touched = |colour: usize| holdings[colour % MAX_COLOURS].one;
        let open: [Lines; MAX_COLOURS] = std::array::from_fn(|colour| {
            let blocked = touched(colour + 1) | touched(colour + 2) | touched(colour + 3);
            let plays = colour < board.colours.into();
            if plays {
                holdings[colour].affordable & !blocked
            } else {
                0
            }
        });
        Self {
            open,
            begun: std::array::from_fn(|colour| open[colour] & holdings[colour].one),
            nearly: std::array::from_fn(|colour| open[colour] & holdings[colour].two),
            empty: board.empty(),
        }
    }

    /// The slots with which a colour would win.
    #[inline(always)]
    pub(super) fn threats(&self, colour: usize) -> Slots {
        match self.nearly[colour] {
            0 => 0,
            lines => cover(lines) & self.empty,
        }
    }

    /// The empty slots that lie on an open line.
    #[inline(always)]
    pub(super) fn live(&self) -> Slots {
        cover(self.open.iter().fold(0, |all, lines| all | lines)) & self.empty
    }

    /// Equal for positions that differ only by a symmetry, or in slots that no open line passes.
    #[inline(always)]
    pub(super) fn key(&self, board: &Board) -> u128 {
        let [a, b, c, d] = std::array::from_fn(|it| cover(self.begun[it]) & board.pieces[it]);
        // The six states of a slot take three bits.
        let planes = [a | c | self.live(), b | c, d | self.live()];
        let mut bits = (0..3).fold(0, |bits, at| bits | u128::from(planes[at]) << (27 * at));
        for (colour, &pieces) in board.pieces.iter().enumerate() {
            for size in 0..3 {
                bits |=
                    u128::from(cells_of(pieces, size).count_ones()) << (81 + 9 * size + 2 * colour);
            }
        }
        let least = (0..SYMMETRIES)
            .map(|symmetry| packed_image(bits, symmetry))
            .fold(bits, u128::min);
        least | u128::from(board.mover) << 108
    }
}
