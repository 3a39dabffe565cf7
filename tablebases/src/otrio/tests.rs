use std::collections::{HashMap, HashSet};

use damka_engine::otrio::{Board, End, Preference, SYMMETRIES, image, is_affordable};
use damka_engine::{Control, DrawRules, GameSpec, SolveOptions, solve};
use parking_lot::Mutex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::induction::{Stretch, solve_class};
use super::*;
use crate::container::Values;

/// Kubota's Table 1, as printed: two digits and a power of ten.
const PRINTED: &str = "6.0e0 6.9e1 1.7e3 1.6e4 1.6e5 1.8e6 1.2e7 7.6e7 4.8e8 2.0e9 8.0e9 3.2e10 8.2e10 \
    1.9e11 5.1e11 7.5e11 1.0e12 1.7e12 1.3e12 8.8e11 8.8e11 2.8e11 7.7e10 3.8e10 3.1e9 1.7e8 1.9e7";

/// By the pieces of the first two players together. Burnside's lemma gave them, in another program.
const PLACEMENTS: [u64; 18] = [
    6,
    69,
    666,
    7_116,
    51_117,
    362_006,
    1_765_896,
    8_234_693,
    26_644_733,
    81_768_272,
    170_830_349,
    336_619_877,
    427_671_104,
    510_084_607,
    356_517_630,
    232_045_722,
    68_466_763,
    18_518_838,
];

fn layers() -> impl Iterator<Item = &'static Layer> {
    (1..=LAST_LAYER).map(Layer::get)
}

#[test]
fn the_layers_have_the_sizes_of_the_paper() {
    let rounded = Vec::from_iter(layers().map(|layer| format!("{:.1e}", layer.states() as f64)));
    assert_eq!(rounded.join(" "), PRINTED);
    for layer in layers() {
        let pieces = layer.pieces();
        assert_eq!(layer.factors()[0], PLACEMENTS[pieces - pieces / 3 - 1]);
        assert_eq!(layer.parts().map(Part::size).sum::<u64>(), layer.states());
    }
    assert_eq!(layers().map(Layer::states).sum::<u64>(), 7_701_841_349_617);
}

#[test]
fn the_index_round_trips_and_ignores_symmetry() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for layer in layers() {
        let samples = Vec::from_iter((0..30).map(|_| random.random_range(..layer.states())));
        for state in samples.into_iter().chain([0, layer.states() - 1]) {
            let pieces = layer.unrank(state);
            assert_eq!(layer.rank(pieces), Some(state));
            // The third player's slots are not reduced, so a symmetric placement has them twice.
            let turn = |pieces: [u32; 3], symmetry| pieces.map(|slots| image(slots, symmetry));
            let twin = layer.unrank(
                layer
                    .rank(turn(pieces, random.random_range(..SYMMETRIES)))
                    .unwrap(),
            );
            assert_eq!(twin[..2], pieces[..2]);
            assert!((0..SYMMETRIES).any(|symmetry| turn(pieces, symmetry) == twin));
        }
    }
    assert_eq!(Layer::get(3).rank([1, 2, 0]), None);
}

/// Solves a class and those that it rests on, and nothing else of their layers.
struct Cone {
    preference: Preference,
    solved: Mutex<HashMap<(usize, usize), Vec<u16>>>,
}

impl Cone {
    fn values(&self, layer: &'static Layer, class: usize) -> Stretch {
        let known = self.solved.lock().get(&(layer.pieces(), class)).cloned();
        let codes = known.unwrap_or_else(|| {
            let (mut codes, source) = (Vec::new(), |layer, class| Ok(self.values(layer, class)));
            let keep = |more: &[u8]| codes.extend(more.iter().copied().map(u16::from));
            solve_class(layer, &layer.class(class), self.preference, &source, keep).unwrap();
            self.solved
                .lock()
                .insert((layer.pieces(), class), codes.clone());
            codes
        });
        (Values::Wide(codes), 0)
    }
}

#[test]
fn backward_induction_agrees_with_direct_search() {
    let (mut random, mut seen) = (ChaCha8Rng::seed_from_u64(2), [0; 4]);
    let mut options = SolveOptions::default();
    options.memory_mib = 1;
    for &preference in Preference::ALL {
        let spec: GameSpec = format!("otrio:prefer={preference}").parse().unwrap();
        let (cone, mut state) = (
            Cone {
                preference,
                solved: Mutex::default(),
            },
            spec.start(DrawRules::None),
        );
        // Every player moves in these. The first class of each has symmetries of its own.
        for layer in (22..LAST_LAYER).map(Layer::get) {
            for class in [0, random.random_range(..layer.placements.classes())] {
                let (values, class) = (cone.values(layer, class).0, layer.class(class));
                let mut left = 500;
                while left > 0 {
                    let (placement, choice) = (
                        random.random_range(..class.seconds.len()),
                        random.random_range(..layer.patterns.len()),
                    );
                    let second = class.seconds[placement];
                    let third = layer
                        .subsets(class.first | second)
                        .slots(layer.patterns[choice]);
                    let board = Board::new(&[class.first, second, third], layer.mover());
                    if is_affordable(third) && board.moves() != 0 {
                        state.set_fen(&board.to_string()).unwrap();
                        let payoffs = solve(&*state, &options, &Control::new(), &mut |_| {})
                            .payoffs
                            .unwrap();
                        let end = payoffs
                            .iter()
                            .position(|&it| it == 1.0)
                            .map_or(End::DRAW, End::win);
                        assert_eq!(
                            end_of(values.get(placement * layer.patterns.len() + choice)),
                            end,
                            "{board}"
                        );
                        (seen[usize::from(code_of(end))], left) =
                            (seen[usize::from(code_of(end))] + 1, left - 1);
                    }
                }
            }
        }
    }
    assert!(
        seen.iter().all(|&count| count > 100) && seen.iter().sum::<u32>() == 10_000,
        "{seen:?}"
    );
}

#[test]
fn a_wrong_value_or_the_other_preference_is_refused() {
    let path = tempfile::tempdir().unwrap();
    let [next, previous] =
        [Preference::Next, Preference::Previous].map(|it| LayerFolder::new(path.path(), it));
    let part = Layer::get(LAST_LAYER).part_with(0);
    let all_drawn = next.encode(part, &vec![0; (part.size() as usize).div_ceil(4)]);
    for folder in [&next, &previous] {
        std::fs::write(folder.file(part), &all_drawn).unwrap();
    }
    let fault = |folder: &LayerFolder| folder.verify(part, &|_| {}).unwrap_err().to_string();
    assert!(fault(&next).ends_with("but its moves give a win for p3"));
    assert!(fault(&previous).ends_with("it holds part 27-0000 of otrio:players=3,prefer=next"));
}

#[test]
fn a_part_of_format_version_1_has_the_values_of_its_states() {
    let (path, layer) = (tempfile::tempdir().unwrap(), Layer::get(LAST_LAYER));
    let (folder, part) = (
        LayerFolder::new(path.path(), Preference::Next),
        layer.part_with(0),
    );
    let mut bytes = include_bytes!("../../tests/data/otrio-1.start").to_vec();
    bytes.resize(4_634_469, 0);
    std::fs::write(folder.file(part), bytes).unwrap();
    let (values, start) = folder.open(part).unwrap().stretch(0..16_384).unwrap();
    let mut state = "otrio".parse::<GameSpec>().unwrap().start(DrawRules::None);
    let mut seen = HashSet::new();
    for place in 0..16_384 {
        let board = Board::new(&layer.unrank(place as u64), layer.mover());
        state.set_fen(&board.to_string()).unwrap();
        let end = end_of(values.get(start + place));
        assert_eq!(end.winner(), state.outcome().unwrap().winner(), "{board}");
        seen.insert(end.winner());
    }
    assert_eq!(seen, HashSet::from([None, Some(2)]));
}
