//! Which cells touch, and what stones connect.

use super::Colour;
use crate::games::set::Set;

/// The steps to a cell's neighbours, in columns and rows, once round.
const ROUND: [(isize, isize); 6] = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)];

#[derive(Debug)]
pub(super) struct Board<const N: usize> {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) all: Set<N>,
    /// By colour: the cells along each of its edges.
    pub(super) edges: [[Set<N>; 2]; 2],
    pub(super) neighbours: Vec<Set<N>>,
    /// By cell: its neighbours once round. An edge is the number of cells plus its colour.
    pub(super) rings: Vec<[u16; 6]>,
}

impl<const N: usize> Board<N> {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        let cells = rows * columns;
        let ring = |cell: usize| {
            ROUND.map(|(across, down)| {
                let column = (cell % columns)
                    .checked_add_signed(across)
                    .filter(|&it| it < columns);
                let row = (cell / columns)
                    .checked_add_signed(down)
                    .filter(|&it| it < rows);
                row.map_or(cells, |row| {
                    column.map_or(cells + 1, |it| row * columns + it)
                }) as u16
            })
        };
        let rings = Vec::from_iter((0..cells).map(ring));
        let inside = |ring: &[u16; 6]| {
            ring.iter()
                .map(|&it| it.into())
                .filter(|&it| it < cells)
                .collect()
        };
        let row = |row: usize| (row * columns..(row + 1) * columns).collect();
        let column = |column: usize| (column..cells).step_by(columns).collect();
        Self {
            rows,
            columns,
            all: (0..cells).collect(),
            edges: [[0, rows - 1].map(row), [0, columns - 1].map(column)],
            neighbours: rings.iter().map(inside).collect(),
            rings,
        }
    }

    /// The stones that are linked to those among `seeds`, and all the cells that these touch.
    #[inline]
    pub(super) fn flood(&self, seeds: Set<N>, stones: Set<N>) -> (Set<N>, Set<N>) {
        let (mut pending, mut group, mut touched) = (seeds & stones, seeds & stones, Set::EMPTY);
        while let Some(cell) = pending.pop() {
            touched |= self.neighbours[cell];
            pending |= (touched & stones) - group;
            group |= pending;
        }
        (group, touched)
    }

    pub(super) fn is_connected(&self, colour: Colour, stones: Set<N>) -> bool {
        let [near, far] = self.edges[colour];
        self.flood(near, stones).0.meets(far)
    }

    /// The cells that are next to both edges, or to stones that reach them.
    #[inline]
    pub(super) fn joining(&self, colour: Colour, stones: Set<N>) -> Set<N> {
        let [near, far] = self.edges[colour].map(|edge| edge | self.flood(edge, stones).1);
        near & far
    }

    /// The fewest further stones that would connect `colour`.
    pub(super) fn stones_needed(&self, colour: Colour, stones: [Set<N>; 2]) -> usize {
        let [near, far] = self.edges[colour];
        let (own, mut open, mut front) = (stones[colour], self.all - stones[1 - colour], near);
        for needed in 0..self.all.len() {
            let (group, touched) = self.flood(front & open, own);
            let layer = (front | touched) & (open - own);
            if group.meets(far) || layer.is_empty() {
                return needed;
            } else if layer.meets(far) {
                return needed + 1;
            }
            open = open - group - layer;
            front = layer
                .members()
                .fold(Set::EMPTY, |all, cell| all | self.neighbours[cell]);
        }
        self.all.len()
    }
}
