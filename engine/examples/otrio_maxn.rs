//! A second opinion on three-player Otrio, which shares no code with the engine.
//!
//! `cargo run --release -p damka-engine --example otrio_maxn -- next` (or `previous`) is plain
//! max^n with Korf's shallow pruning. It stores values under the whole position, not under a hash.

use std::process::ExitCode;

const DRAW: usize = 3;
const TABLE_BITS: u32 = 28;

/// Each player's slots, the mover's first. Slot `9 * size + 3 * row + column` is a bit.
type Pieces = [u32; 3];

struct Search {
    lines: Vec<u32>,
    /// By symmetry, size and the cells of that size: their image.
    images: Vec<[[u32; 512]; 3]>,
    /// How much the mover likes a win by itself, by the next player and by the third, and a draw.
    liking: [u8; 4],
    /// A key, shifted over whether the search was complete, and over its value.
    table: Vec<u128>,
    nodes: u64,
}

fn members(slots: u32) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(slots), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests
        .take_while(|&rest| rest != 0)
        .map(|rest| rest & rest.wrapping_neg())
}

fn seen_from_before(end: usize) -> usize {
    if end == DRAW { DRAW } else { (end + 1) % 3 }
}

fn counts(slots: u32) -> [u32; 3] {
    [0, 9, 18].map(|shift| (slots >> shift & 511).count_ones())
}

impl Search {
    fn new(liking: [u8; 4]) -> Self {
        let point = |slot: u32| [slot / 9, slot / 3 % 3, slot % 3];
        let is_between = |a, b, c| (0..3).all(|it| point(a)[it] + point(c)[it] == 2 * point(b)[it]);
        let ends = (0..27).flat_map(|a| (a + 2..27).map(move |c| (a, (a + c) / 2, c)));
        let lines = ends.filter(|&(a, b, c)| is_between(a, b, c));
        let image = |symmetry: u32, slot| {
            let flip = |bit: u32, it: u32| if symmetry & bit == 0 { it } else { 2 - it };
            let [size, row, column] = point(slot);
            let (row, column) = if symmetry & 8 == 0 {
                (row, column)
            } else {
                (column, row)
            };
            1 << (9 * flip(1, size) + 3 * flip(2, row) + flip(4, column))
        };
        let images = |symmetry| {
            [0, 9, 18].map(|shift| {
                std::array::from_fn(|cells| {
                    members((cells as u32) << shift)
                        .map(|it| image(symmetry, it.ilog2()))
                        .sum::<u32>()
                })
            })
        };
        Self {
            lines: lines.map(|(a, b, c)| 1 << a | 1 << b | 1 << c).collect(),
            images: (0..16).map(images).collect(),
            liking,
            table: vec![0; 1 << TABLE_BITS],
            nodes: 0,
        }
    }

    /// The winner, counted on from the mover, or a draw. `lines` has each player's that may be open.
    /// The player before already has an end that it likes as much as `floor`, and needs to hear of
    /// no worse one exactly.
    fn value(&mut self, pieces: Pieces, mut lines: [u64; 3], floor: u8) -> usize {
        let taken = pieces[0] | pieces[1] | pieces[2];
        let (mut useful, mut threats, mut weights) = ([0; 3], [0; 3], [0; 27]);
        for player in 0..3 {
            let mut rest = lines[player];
            while rest != 0 {
                let (number, own) = (rest.trailing_zeros(), pieces[player]);
                let line = self.lines[number as usize];
                rest &= rest - 1;
                if line & taken & !own != 0 || counts(line | own).iter().any(|&it| it > 3) {
                    lines[player] ^= 1 << number;
                    continue;
                }
                let held = (line & own).count_ones();
                useful[player] |= line;
                threats[player] |= if held == 2 { line & !own } else { 0 };
                members(line & !own).for_each(|slot| {
                    weights[slot.ilog2() as usize] += 1 + 2 * held * (1 + u32::from(player == 0))
                });
            }
        }
        if threats[0] != 0 || lines == [0; 3] {
            return if threats[0] != 0 { 0 } else { DRAW };
        }
        let live = (useful[0] | useful[1] | useful[2]) & !taken;
        let key = self.key(
            [
                pieces[0] & useful[0],
                pieces[1] & useful[1],
                pieces[2] & useful[2],
                live,
            ],
            pieces,
        );
        let place = ((key as u64 ^ (key >> 60) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - TABLE_BITS)) as usize;
        let liking = self.liking;
        let is_useless = |best: usize| {
            (0..4).all(|end| liking[end] < liking[best] || liking[seen_from_before(end)] <= floor)
        };
        let (entry, stored) = (self.table[place], self.table[place] as usize % 4);
        if entry >> 3 == key && (entry & 4 != 0 || is_useless(stored)) {
            return stored;
        }
        self.nodes += 1;

        let (mut moves, mut best) = (0, None);
        for size in (0..3).filter(|&size| counts(pieces[0])[size] < 3) {
            let empty = 511 << (9 * size) & !taken;
            moves |= empty & live | members(empty & !live).next().unwrap_or(0);
        }
        // A move that leaves the next player a win needs no search.
        let blocks = if threats[1].count_ones() == 1 {
            threats[1]
        } else {
            0
        };
        if threats[1] != 0 {
            (best, moves) = ((moves & !blocks != 0).then_some(1), moves & blocks);
        }
        let mut moves = Vec::from_iter(members(moves));
        moves.sort_by_key(|slot| std::cmp::Reverse(weights[slot.ilog2() as usize]));
        let ideal = if lines[0] == 0 { DRAW } else { 0 };
        let mut moves = moves.into_iter();
        while best.is_none_or(|best| best != ideal && !is_useless(best))
            && let Some(slot) = moves.next()
        {
            let floor = best.map_or(0, |best| liking[best]);
            let end = seen_from_before(self.value(
                [pieces[1], pieces[2], pieces[0] | slot],
                [lines[1], lines[2], lines[0]],
                floor,
            ));
            best = best
                .filter(|&best| liking[best] > liking[end])
                .or(Some(end));
        }
        let best = best.expect("with three players, each has a move until the board is full");
        self.table[place] =
            key << 3 | u128::from(best == ideal || moves.len() == 0) << 2 | best as u128;
        best
    }

    /// All that matters for the rest of the game, in its least form under symmetry.
    fn key(&self, [first, second, third, live]: [u32; 4], pieces: Pieces) -> u128 {
        let used = pieces.map(counts);
        let form = |(symmetry, images): (usize, &[[u32; 512]; 3])| {
            let image = |slots: u32| {
                (0..3)
                    .map(|size| images[size][(slots >> (9 * size)) as usize & 511])
                    .sum::<u32>()
            };
            let planes = [first | third, second | third, live];
            let board = planes
                .into_iter()
                .fold(1, |key, plane| key << 27 | u128::from(image(plane)));
            let sizes = if symmetry & 1 == 0 {
                [0, 1, 2]
            } else {
                [2, 1, 0]
            };
            let stock = used.iter().flat_map(|used| sizes.map(|size| used[size]));
            board << 18 | u128::from(stock.fold(0, |stock, used| stock << 2 | used))
        };
        self.images
            .iter()
            .enumerate()
            .map(form)
            .min()
            .expect("there are symmetries")
    }
}

fn main() -> ExitCode {
    let liking = match std::env::args().nth(1).as_deref() {
        Some("next") => [4, 2, 1, 3],
        Some("previous") => [4, 1, 2, 3],
        _ => {
            eprintln!("expected next or previous");
            return ExitCode::from(2);
        }
    };
    let (mut search, all_lines) = (Search::new(liking), [(1 << 49) - 1; 3]);
    let end = search.value([0; 3], all_lines, 0);
    println!(
        "{}, after {} positions",
        ["p1 wins", "p2 wins", "p3 wins", "a draw"][end],
        search.nodes
    );
    ExitCode::SUCCESS
}
