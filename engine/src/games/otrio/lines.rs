//! The 27 slots, their 49 lines and their 16 symmetries.

/// A set of slots. Bit `9 * size + 3 * row + column` is a slot, with the small size and a1 first.
pub type Slots = u32;

/// A set of lines, by their place in [`LINES`].
pub(super) type Lines = u64;

/// Every slot.
pub const ALL_SLOTS: Slots = (1 << 27) - 1;

/// The square's 8, times exchanging small and large. The piece limit rules out the cube's others.
pub const SYMMETRIES: usize = 16;

/// The pieces that a colour has of each size.
pub const PIECES_OF_A_SIZE: u32 = 3;

const LINES: [Slots; 49] = {
    let (mut lines, mut count) = ([0; 49], 0);
    // Three slots are in line if each coordinate is fixed, rises or falls.
    const COURSES: [[u32; 3]; 5] = [[0; 3], [1; 3], [2; 3], [0, 1, 2], [2, 1, 0]];
    let mut choice = 0;
    while choice < 125 {
        let [size, row, column] = [
            COURSES[choice / 25],
            COURSES[choice / 5 % 5],
            COURSES[choice % 5],
        ];
        let first = 9 * size[0] + 3 * row[0] + column[0];
        let last = 9 * size[2] + 3 * row[2] + column[2];
        if first < last {
            lines[count] = 1 << first | 1 << ((first + last) / 2) | 1 << last;
            count += 1;
        }
        choice += 1;
    }
    lines
};

/// What one colour's pieces mean for the lines.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    /// The lines with at least one, two and three of them.
    pub(super) one: Lines,
    pub(super) two: Lines,
    pub(super) three: Lines,
    /// The lines that it has enough pieces left to fill.
    pub(super) affordable: Lines,
}

/// By size, and by the cells in which a colour has that size.
static HOLDINGS: [[Holding; 512]; 3] = {
    let empty = Holding {
        one: 0,
        two: 0,
        three: 0,
        affordable: 0,
    };
    let mut table = [[empty; 512]; 3];
    let mut entry = 0;
    while entry < 3 * 512 * LINES.len() {
        let (size, cells, line) = (
            entry / LINES.len() / 512,
            entry / LINES.len() % 512,
            entry % LINES.len(),
        );
        let on_line = cells_of(LINES[line], size);
        let (holding, held) = (&mut table[size][cells], (on_line & cells).count_ones());
        holding.one |= ((held >= 1) as Lines) << line;
        holding.two |= ((held >= 2) as Lines) << line;
        holding.three |= ((held >= 3) as Lines) << line;
        holding.affordable |=
            (((on_line | cells).count_ones() <= PIECES_OF_A_SIZE) as Lines) << line;
        entry += 1;
    }
    table
};

/// By each seven bits of a set of lines: the slots on them.
static COVERS: [[Slots; 128]; 7] = {
    let mut table = [[0; 128]; 7];
    let mut entry = 0;
    while entry < 128 * LINES.len() {
        let (line, bits) = (entry / 128, entry % 128);
        if bits >> (line % 7) & 1 == 1 {
            table[line / 7][bits] |= LINES[line];
        }
        entry += 1;
    }
    table
};

impl Holding {
    #[inline(always)]
    pub(super) fn of(pieces: Slots) -> Self {
        let [a, b, c] = [0, 1, 2].map(|size| &HOLDINGS[size][cells_of(pieces, size)]);
        Self {
            one: a.one | b.one | c.one,
            two: a.two | b.two | c.two | (a.one & b.one) | (c.one & (a.one | b.one)),
            three: a.three | b.three | c.three | (a.one & b.one & c.one),
            affordable: a.affordable & b.affordable & c.affordable,
        }
    }
}

/// The nine bits of one size.
#[inline(always)]
pub const fn cells_of(slots: Slots, size: usize) -> usize {
    (slots >> (9 * size)) as usize & 511
}

/// Whether these pieces of one colour win.
#[inline(always)]
pub fn has_line(pieces: Slots) -> bool {
    Holding::of(pieces).three != 0
}

/// The slots of the sizes that a colour with these pieces has not used up.
#[inline(always)]
pub fn sizes_left(pieces: Slots) -> Slots {
    let left =
        |size| Slots::from(has_fewer_than_three(cells_of(pieces, size))) * (511 << (9 * size));
    left(0) | left(1) | left(2)
}

/// Whether a colour has enough pieces for these slots.
#[inline(always)]
pub fn is_affordable(pieces: Slots) -> bool {
    let fits = |size| {
        let cells = cells_of(pieces, size);
        has_fewer_than_three(cells & cells.wrapping_sub(1))
    };
    fits(0) & fits(1) & fits(2)
}

/// Counting bits is slow on baseline x86-64.
#[inline(always)]
fn has_fewer_than_three(cells: usize) -> bool {
    let rest = cells & cells.wrapping_sub(1);
    rest & rest.wrapping_sub(1) == 0
}

/// The slots, taken or not, with which these pieces would have a line.
#[inline(always)]
pub fn completions(pieces: Slots) -> Slots {
    cover(Holding::of(pieces).two) & !pieces
}

/// The slots on some lines.
#[inline(always)]
pub(super) fn cover(lines: Lines) -> Slots {
    (0..7).fold(0, |slots, part| {
        slots | COVERS[part][(lines >> (7 * part)) as usize & 127]
    })
}

/// Each slot of a set, as a set of its own, from the lowest up.
#[inline(always)]
pub fn each(mut slots: Slots) -> impl Iterator<Item = Slots> {
    std::iter::from_fn(move || {
        let lowest = slots & slots.wrapping_neg();
        slots ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// A set of slots under one of the [`SYMMETRIES`], of which 0 changes nothing.
#[inline(always)]
pub fn image(slots: Slots, symmetry: usize) -> Slots {
    packed_image(slots.into(), symmetry) as Slots
}

/// The same for three sets at 27 bits each, followed by nine bits about each size.
#[inline(always)]
pub(super) fn packed_image(mut bits: u128, symmetry: usize) -> u128 {
    const EACH_SET: u128 = 1 | 1 << 27 | 1 << 54;
    const EACH_SIZE: u128 = EACH_SET * (1 | 1 << 9 | 1 << 18);
    let mut exchange = |when: usize, lower: u128, distance: u32| {
        if symmetry & when != 0 {
            let differences = (bits ^ bits >> distance) & lower;
            bits ^= differences | differences << distance;
        }
    };
    exchange(1, EACH_SIZE * 0b000_100_010, 2);
    exchange(1, EACH_SIZE * 0b000_000_100, 4);
    exchange(2, EACH_SIZE * 0b001_001_001, 2);
    exchange(4, EACH_SIZE * 0b000_000_111, 6);
    exchange(8, (EACH_SET | 1 << 81) * 511, 18);
    bits
}
