//! What the network sees of a position. Stored weights depend on every detail of it.
//!
//! The mover always joins top and bottom: for White the neighbours are listed as if the board were
//! reflected in its long diagonal. docs/training.md lists the inputs.

use std::array::from_fn;

use super::Colour;
use super::board::Board;
use crate::games::set::Set;
use crate::network::conv::{BATCH_OF_CELLS, CHANNELS, Picture, UNIT_ACTIVATION};

/// The first plane of the mover's distances, and how many planes each side has.
const DISTANCES: usize = 4;
const PLANES_OF_A_SIDE: usize = 14;

/// The distance of a cell that cannot be reached.
const FAR: u8 = 60;

/// Draws pictures of one board.
pub(super) struct Painter<const N: usize> {
    pub(super) picture: Picture,
    /// By cell: the empty cells that it touches, itself or through a chain of the side in question.
    near: Vec<Set<N>>,
    /// By edge and cell.
    distances: [Vec<u8>; 2],
}

impl<const N: usize> Painter<N> {
    pub(super) fn new(board: &Board<N>) -> Self {
        let cells = board.rings.len();
        Self {
            picture: Picture::default(),
            near: vec![Set::EMPTY; cells],
            distances: [(); 2].map(|()| vec![FAR; cells]),
        }
    }

    /// With `is_turned`, the network sees the board upside down.
    pub(super) fn paint(
        &mut self,
        board: &Board<N>,
        stones: [Set<N>; 2],
        mover: Colour,
        is_turned: bool,
    ) {
        let (cells, empty) = (board.rings.len(), board.all - stones[0] - stones[1]);
        self.list_taps(board, mover, is_turned);
        self.picture.planes.clear();
        self.picture.planes.resize(cells, [0; CHANNELS]);
        self.picture.links.clear();
        for (plane, cells) in [board.all, empty, stones[mover], stones[1 - mover]]
            .into_iter()
            .enumerate()
        {
            self.mark(plane, cells);
        }
        for (side, colour) in [mover, 1 - mover].into_iter().enumerate() {
            let first = DISTANCES + side * PLANES_OF_A_SIDE;
            let mut edges = board.edges[colour];
            if is_turned {
                edges.reverse();
            }
            self.mark(first, edges[0]);
            self.mark(first + 1, edges[1]);
            self.survey(board, stones[colour], empty);
            let starts = edges.map(|edge| (edge | board.flood(edge, stones[colour]).1) & empty);
            for (needs_two, first) in [(false, first + 2), (true, first + 8)] {
                (0..2).for_each(|edge| self.measure(edge, starts[edge], needs_two));
                self.shade(first, empty);
            }
        }
    }

    fn list_taps(&mut self, board: &Board<N>, mover: Colour, is_turned: bool) {
        let cells = board.rings.len() as u16;
        let off_board = cells.next_multiple_of(BATCH_OF_CELLS as u16);
        // The reflection swaps the first neighbour with the last, and so on.
        let order: [usize; 6] =
            from_fn(|nth| ([nth, 5 - nth][mover] + 3 * usize::from(is_turned)) % 6);
        let taps = board.rings.iter().zip(0..).map(|(ring, cell)| {
            from_fn(|tap| match tap {
                0 => cell,
                _ if ring[order[tap - 1]] < cells => ring[order[tap - 1]],
                _ => off_board,
            })
        });
        self.picture.taps.clear();
        self.picture.taps.extend(taps);
        self.picture.taps.resize(off_board.into(), [off_board; _]);
    }

    fn mark(&mut self, plane: usize, cells: Set<N>) {
        for cell in cells.members() {
            self.picture.planes[cell][plane] = UNIT_ACTIVATION;
        }
    }

    /// Finds one side's chains, and the cells that they bring together.
    fn survey(&mut self, board: &Board<N>, mut stones: Set<N>, empty: Set<N>) {
        for (near, &neighbours) in self.near.iter_mut().zip(&board.neighbours) {
            *near = neighbours & empty;
        }
        while let Some(first) = stones.first() {
            let (chain, touched) = board.flood(Set::of(first), stones);
            stones = stones - chain;
            let links = chain
                .members()
                .skip(1)
                .map(|stone| [stone as u16, first as u16]);
            self.picture.links.extend(links);
            for cell in (touched & empty).members() {
                self.near[cell] |= touched & empty;
            }
        }
    }

    /// Counts the stones from an edge to each empty cell. With `needs_two` it is the two-distance,
    /// where a cell is one further than its second best neighbour, since the best would be blocked.
    fn measure(&mut self, edge: usize, starts: Set<N>, needs_two: bool) {
        let distances = &mut self.distances[edge];
        distances.fill(FAR);
        let (mut front, mut done, mut once, mut twice) = (starts, starts, Set::EMPTY, Set::EMPTY);
        for distance in 0..FAR {
            for cell in front.members() {
                distances[cell] = distance;
                twice |= once & self.near[cell];
                once |= self.near[cell];
            }
            front = if needs_two { twice } else { once } - done;
            done |= front;
            if front.is_empty() {
                break;
            }
        }
    }

    /// Fills six planes: how near each edge is, how short the best way through a cell is, whether that
    /// is the shortest of all or nearly, and how short the shortest is.
    fn shade(&mut self, first: usize, empty: Set<N>) {
        const CLOSENESS: [u8; 2 * FAR as usize + 1] = {
            let (mut table, mut distance) = ([0; _], 0);
            while distance < FAR {
                table[distance as usize] = 3 * 2 * UNIT_ACTIVATION / (3 + distance);
                distance += 1;
            }
            table
        };
        let [near, far] = &self.distances;
        let least = near
            .iter()
            .zip(far)
            .fold(FAR, |least, (a, b)| least.min(a + b));
        let closeness = |distance: u8| CLOSENESS[usize::from(distance)];
        for cell in empty.members() {
            let way = near[cell] + far[cell];
            let slack = if way < FAR { way - least } else { FAR };
            self.picture.planes[cell][first..first + 6].copy_from_slice(&[
                closeness(near[cell]),
                closeness(far[cell]),
                closeness(way),
                UNIT_ACTIVATION * u8::from(slack == 0),
                UNIT_ACTIVATION / 4 * 4_u8.saturating_sub(slack),
                closeness(least),
            ]);
        }
    }
}
