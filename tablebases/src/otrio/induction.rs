//! Backward induction: the values of a class from those of the next layer.

use std::time::Instant;

use damka_engine::otrio::{
    ALL_SLOTS, End, Preference, Ranking, Slots, completions, each, has_line, image, is_affordable,
    sizes_left,
};

use super::code_of;
use super::layer::Layer;
use super::placements::Class;
use crate::container::Values;
use crate::error::TableError;

/// The values of a class, and the place in them of its first state.
pub(super) type Stretch = (Values, usize);

/// Gives the values of a class of a layer.
pub(super) type Source<'a> =
    &'a (dyn Fn(&'static Layer, usize) -> Result<Stretch, TableError> + Sync);

/// A class of the next layer, with its values.
pub(super) struct Successor {
    /// The slot that the first player takes to get there, or none if another player moves.
    slot: Slots,
    pub(super) class: Class,
    stretch: Stretch,
}

impl Successor {
    /// Those of a class: the only part of the next layer that it needs.
    pub(super) fn all(
        layer: &Layer,
        first: Slots,
        source: Source<'_>,
    ) -> Result<Vec<Self>, TableError> {
        let Some(next) = layer.next() else {
            return Ok(Vec::new());
        };
        let slots = match layer.mover() {
            0 => Vec::from_iter(each(sizes_left(first) & !first & !completions(first))),
            _ => vec![0],
        };
        let successor = |slot| {
            let class = next
                .placements
                .class(first | slot)
                .expect("the move makes no line");
            Ok(Self {
                slot,
                stretch: source(next, class.number)?,
                class,
            })
        };
        slots.into_iter().map(successor).collect()
    }

    /// The one of `all` that taking `slot` leads to.
    #[inline(always)]
    pub(super) fn after(all: &[Self], slot: Slots) -> &Self {
        (all.iter().find(|it| it.slot & !slot == 0)).expect("every quiet move has a successor")
    }

    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> u16 {
        self.stretch.0.get(self.stretch.1 + place)
    }
}

/// Gives `emit` the codes of each placement of a class, in order.
pub(super) fn solve_class(
    layer: &Layer,
    class: &Class,
    preference: Preference,
    source: Source<'_>,
    mut emit: impl FnMut(&[u8]),
) -> Result<(), TableError> {
    let successors = Successor::all(layer, class.first, source)?;
    let ranking = Ranking::new(layer.mover(), 3, preference);
    let by_merit: [u8; 4] = std::array::from_fn(|merit| code_of(ranking.ends()[3 - merit]));
    let mut sweep = Sweep {
        layer,
        first: class.first,
        successors: &successors,
        merits: std::array::from_fn(|code| {
            by_merit
                .iter()
                .take_while(|&&it| usize::from(it) != code)
                .count() as u8
        }),
        open: Vec::new(),
    };
    let (mut codes, third_wins) = (vec![0; layer.patterns.len()], code_of(End::win(2)));
    for &second in &class.seconds {
        let subsets = layer.subsets(class.first | second);
        // Without a branch, which could not be predicted.
        sweep.open.resize(codes.len(), Open::default());
        let mut count = 0;
        for (place, (code, &pattern)) in (0..).zip(codes.iter_mut().zip(&layer.patterns)) {
            let third = subsets.slots(pattern);
            let (is_possible, is_won) = (is_affordable(third), has_line(third));
            *code = third_wins * u8::from(is_possible & is_won);
            sweep.open[count] = Open {
                third,
                place,
                merit: 0,
            };
            count += usize::from(is_possible & !is_won);
        }
        sweep.open.truncate(count);
        if let Some(next) = layer.next().filter(|_| count > 0) {
            match layer.mover() {
                2 => sweep.try_third_moves(next, second),
                _ => sweep.try_placing_moves(next, second),
            }
            for state in &sweep.open {
                codes[usize::from(state.place)] = by_merit[usize::from(state.merit % 4)];
            }
        }
        emit(&codes);
    }
    Ok(())
}

/// A state in which the game goes on, with the best that its moves have given so far.
#[derive(Clone, Copy, Default)]
struct Open {
    third: Slots,
    place: u16,
    merit: u8,
}

/// Works on all the states of one placement at once.
struct Sweep<'a> {
    layer: &'a Layer,
    first: Slots,
    successors: &'a [Successor],
    /// By code: from 0 for the mover's worst end to 3 for its win.
    merits: [u8; 4],
    open: Vec<Open>,
}

impl Sweep<'_> {
    /// The third player's moves keep the placement.
    fn try_third_moves(&mut self, next: &Layer, second: Slots) {
        let (successor, free) = (&self.successors[0], ALL_SLOTS ^ self.first ^ second);
        let (start, _, subsets) =
            (next.placement_in(&successor.class, second)).expect("it is the same placement");
        for state in &mut self.open {
            for slot in each(free & !state.third & sizes_left(state.third)) {
                let code = successor.get(start + subsets.rank(state.third | slot));
                state.merit = state.merit.max(self.merits[usize::from(code % 4)]);
            }
        }
    }

    /// A move of the first or second player leads to one placement, whatever the third has.
    fn try_placing_moves(&mut self, next: &Layer, second: Slots) {
        let is_first = self.layer.mover() == 0;
        let own = if is_first { self.first } else { second };
        let moves = sizes_left(own) & !(self.first | second);
        let wins = moves & completions(own);
        for slot in each(moves ^ wins) {
            let successor = Successor::after(self.successors, slot);
            let second = if is_first { second } else { second | slot };
            let (start, symmetry, subsets) =
                (next.placement_in(&successor.class, second)).expect("the move makes no line");
            for state in self
                .open
                .iter_mut()
                .filter(|state| (state.third & slot == 0) & (wins & !state.third == 0))
            {
                let code = successor.get(start + subsets.rank(image(state.third, symmetry)));
                state.merit = state.merit.max(self.merits[usize::from(code % 4)]);
            }
        }
        for state in &mut self.open {
            state.merit |= 3 * u8::from(wins & !state.third != 0);
        }
    }
}

impl Layer {
    /// The states that one thread solves in a second, from a sample. As in the paper, every state of
    /// the next layer is taken for a draw.
    pub fn measure_rate(&self) -> f64 {
        const CLASSES: usize = 4;
        const STATES_OF_A_CLASS: usize = 500_000;
        let draws = |layer: &'static Self, class| {
            let bytes = layer.states_of_class(class).count().div_ceil(4);
            Ok((Values::Narrow(vec![0; bytes]), 0))
        };
        self.next();
        let (started, mut states) = (Instant::now(), 0);
        for nth in 0..CLASSES {
            let mut class = self.class((2 * nth + 1) * self.placements.classes() / (2 * CLASSES));
            let stride = 1 + class.seconds.len() * self.patterns.len() / STATES_OF_A_CLASS;
            class.seconds = class.seconds.into_iter().step_by(stride).collect();
            let count = |codes: &[u8]| states += std::hint::black_box(codes).len();
            solve_class(self, &class, Preference::default(), &draws, count)
                .expect("no file is read");
        }
        states as f64 / started.elapsed().as_secs_f64()
    }

    /// The most bytes that building one of its parts holds.
    pub fn memory(&'static self, threads: usize) -> u64 {
        let largest_class = |layer: &Self| {
            let sizes =
                (0..layer.placements.classes()).map(|class| layer.states_of_class(class).count());
            sizes.max().unwrap_or(0) as u64
        };
        let successors = if self.mover() == 0 {
            27 - self.pieces() as u64 / 3
        } else {
            1
        };
        let read = threads as u64 * successors * self.next().map_or(0, largest_class);
        // A part is held by class, joined, and as its file.
        (read + 3 * self.parts().map(|part| part.size()).max().unwrap_or(0)) / 4
    }
}
