//! Virtual connections, by Anshelevich's H-search from each of a side's two edges.
//!
//! A *full* connection holds even if the opponent moves first, and a *semi* connection after a move
//! on its *key*. Its *carrier* is the empty cells that it needs.

use super::Colour;
use super::board::Board;
use crate::games::set::Set;

/// The most of each kind that are kept from an edge to one place.
const MAX_FULL: usize = 10;
const MAX_SEMI: usize = 16;

/// The most semi connections that make up one full connection.
const MAX_ALTERNATIVES: usize = 4;

/// How a side stands between its edges.
pub(super) enum Link<const N: usize> {
    Full {
        carrier: Set<N>,
    },
    /// The opponent has to play in `must_play`, since each other cell leaves a semi connection
    /// within `carriers`. The smallest has `key` and `carrier`.
    Semi {
        key: usize,
        carrier: Set<N>,
        must_play: Set<N>,
        carriers: Set<N>,
    },
    Open,
}

/// The connections from one edge to one place: an empty cell, or a group by its first cell.
#[derive(Clone, Default)]
struct Reach<const N: usize> {
    full: Vec<Set<N>>,
    semi: Vec<Set<N>>,
}

/// Working memory, for one position after another.
pub(super) struct Connections<const N: usize> {
    empty: Set<N>,
    groups: Set<N>,
    /// By place: the places that it touches.
    touching: Vec<Set<N>>,
    /// By place: those that two empty cells lead to, with these.
    bridges: Vec<Vec<(usize, Set<N>)>>,
    /// By edge and place.
    reaches: [Vec<Reach<N>>; 2],
    queue: Vec<(usize, Set<N>)>,
    across: Vec<(usize, Set<N>)>,
}

impl<const N: usize> Connections<N> {
    pub(super) fn new(board: &Board<N>) -> Self {
        let cells = board.rings.len();
        Self {
            empty: Set::EMPTY,
            groups: Set::EMPTY,
            touching: vec![Set::EMPTY; cells],
            bridges: vec![Vec::new(); cells],
            reaches: [(); 2].map(|()| vec![Reach::default(); cells]),
            queue: Vec::new(),
            across: Vec::new(),
        }
    }

    pub(super) fn link(
        &mut self,
        board: &Board<N>,
        stones: [Set<N>; 2],
        colour: Colour,
    ) -> Link<N> {
        let own = stones[colour];
        let edges = board.edges[colour];
        let [near, far] = edges.map(|edge| board.flood(edge, own));
        if near.0.meets(edges[1]) {
            return Link::Full {
                carrier: Set::EMPTY,
            };
        }
        self.empty = board.all - stones[0] - stones[1];
        self.survey(board, own - near.0 - far.0);
        self.spread(0, edges[0] | near.1);
        self.spread(1, edges[1] | far.1);
        self.meet()
    }

    /// Finds the groups of the stones that reach no edge, and the short ways between places.
    fn survey(&mut self, board: &Board<N>, mut stones: Set<N>) {
        self.groups = Set::EMPTY;
        for cell in self.empty.members() {
            self.touching[cell] = board.neighbours[cell] & self.empty;
        }
        while let Some(first) = stones.first() {
            let (group, touched) = board.flood(Set::of(first), stones);
            (stones, self.groups) = (stones - group, self.groups.with(first));
            self.touching[first] = touched & self.empty;
            (touched & self.empty)
                .members()
                .for_each(|cell| self.touching[cell] |= Set::of(first));
        }
        for place in (self.empty | self.groups).members() {
            let steps = self.touching[place] & self.empty;
            let (mut once, mut twice) = (Set::EMPTY, Set::EMPTY);
            for step in steps.members() {
                twice |= once & self.touching[step];
                once |= self.touching[step];
            }
            self.bridges[place].clear();
            for other in (twice - self.touching[place].with(place)).members() {
                let common = (steps & self.touching[other]).members();
                let pairs = common.clone().zip(common.skip(1));
                self.bridges[place].extend(pairs.map(|(a, b)| (other, Set::of(a).with(b))));
            }
        }
    }

    fn spread(&mut self, edge: usize, touched: Set<N>) {
        for place in (self.empty | self.groups).members() {
            self.reaches[edge][place].full.clear();
            self.reaches[edge][place].semi.clear();
        }
        self.queue.clear();
        (touched & self.empty)
            .members()
            .for_each(|cell| self.add_full(edge, cell, Set::EMPTY));
        let mut done = 0;
        while let Some(&(place, carrier)) = self.queue.get(done) {
            done += 1;
            if !self.reaches[edge][place].full.contains(&carrier) {
                continue;
            }
            let is_key = self.empty.has(place);
            let so_far = if is_key { carrier.with(place) } else { carrier };
            let add = |this: &mut Self, to, carrier| match is_key {
                true => this.add_semi(edge, to, carrier),
                false => this.add_full(edge, to, carrier),
            };
            for to in (self.touching[place] - carrier).members() {
                add(self, to, so_far);
            }
            for nth in 0..self.bridges[place].len() {
                let (to, pair) = self.bridges[place][nth];
                if !pair.with(to).meets(carrier) {
                    add(self, to, so_far | pair);
                }
            }
        }
    }

    fn add_full(&mut self, edge: usize, place: usize, carrier: Set<N>) {
        let Reach { full, semi } = &mut self.reaches[edge][place];
        if keep_least(full, carrier, MAX_FULL) {
            semi.retain(|&other| !carrier.is_within(other));
            self.queue.push((place, carrier));
        }
    }

    fn add_semi(&mut self, edge: usize, place: usize, carrier: Set<N>) {
        let Reach { full, semi } = &mut self.reaches[edge][place];
        if full.iter().any(|other| other.is_within(carrier)) || !keep_least(semi, carrier, MAX_SEMI)
        {
            return;
        }
        if semi
            .iter()
            .fold(carrier, |common, &other| common & other)
            .is_empty()
        {
            let (mut others, count) = ([Set::EMPTY; MAX_SEMI], semi.len() - 1);
            others[..count].copy_from_slice(&semi[..count]);
            self.combine(
                edge,
                place,
                &others[..count],
                [carrier; 2],
                MAX_ALTERNATIVES - 1,
            );
        }
    }

    /// Semi connections that have no cell in common make a full one.
    fn combine(
        &mut self,
        edge: usize,
        place: usize,
        others: &[Set<N>],
        [common, union]: [Set<N>; 2],
        more: usize,
    ) {
        for (nth, &other) in others.iter().enumerate() {
            if !common.meets(other) {
                self.add_full(edge, place, union | other);
            } else if more > 1 && !common.is_within(other) {
                let (sets, rest) = ([common & other, union | other], &others[nth + 1..]);
                if rest
                    .iter()
                    .fold(sets[0], |common, &it| common & it)
                    .is_empty()
                {
                    self.combine(edge, place, rest, sets, more - 1);
                }
            }
        }
    }

    /// Joins the connections from the two edges.
    fn meet(&mut self) -> Link<N> {
        self.across.clear();
        for place in self.groups.members().chain(self.empty.members()) {
            for &near in &self.reaches[0][place].full {
                for &far in self.reaches[1][place]
                    .full
                    .iter()
                    .filter(|far| !far.meets(near))
                {
                    if self.groups.has(place) {
                        return Link::Full {
                            carrier: near | far,
                        };
                    }
                    self.across.push((place, (near | far).with(place)));
                }
            }
        }
        let Some(&(key, carrier)) = self.across.iter().min_by_key(|(_, carrier)| carrier.len())
        else {
            return Link::Open;
        };
        let (mut must_play, mut carriers) = (carrier, carrier);
        // Few cells in all make a small proof, which rules out more moves above.
        while let Some(&(_, next)) = (self.across.iter().filter(|it| !must_play.is_within(it.1)))
            .min_by_key(|it| 2 * (it.1 & must_play).len() + (it.1 - carriers).len())
        {
            (must_play, carriers) = (must_play & next, carriers | next);
        }
        match must_play.is_empty() {
            true => Link::Full { carrier: carriers },
            false => Link::Semi {
                key,
                carrier,
                must_play,
                carriers,
            },
        }
    }
}

/// Adds a carrier at the end unless a part of it is there, and drops those that it is a part of.
fn keep_least<const N: usize>(carriers: &mut Vec<Set<N>>, new: Set<N>, most: usize) -> bool {
    if carriers.iter().any(|other| other.is_within(new)) {
        return false;
    }
    carriers.retain(|&other| !new.is_within(other));
    let has_room = carriers.len() < most;
    carriers.extend(has_room.then_some(new));
    has_room
}
