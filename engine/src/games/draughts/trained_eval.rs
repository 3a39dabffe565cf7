//! `Eval=trained`: what the network sees of a draughts position.
//!
//! An input is `4 * place + kind`. Places count the squares row by row from the mover's near left
//! corner. The kinds are own man, own king, enemy man and enemy king.

use super::bits::{Bit, Bits};
use super::board::Played;
use super::family::Family;
use super::position::Position;
use super::rules::Draughts;
use super::variant::Variant;
use crate::base::cpu::{Cpu, Widest};
use crate::game::Estimate;
use crate::network::{Accumulator, HEADS, Network, PATTERN_SQUARES, Patterns};

const KINDS: usize = 4;

/// The inputs of the largest board, which has 100 squares.
pub const MAX_INPUTS: usize = KINDS * 100;

/// The piece that turns an input on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceKind {
    /// Whether it is the mover's.
    pub is_own: bool,
    /// Whether it is crowned.
    pub is_king: bool,
}

impl PieceKind {
    /// The kind that `input` stands for.
    pub fn of(input: u16) -> Self {
        Self {
            is_own: input & 2 == 0,
            is_king: input & 1 != 0,
        }
    }
}

/// The input, of so many, that a piece turns on when the other side is to move.
pub fn opponents_input(input: usize, inputs: usize) -> usize {
    inputs - KINDS - input / KINDS * KINDS + (input + 2) % KINDS
}

/// By seat and bit: the first input of that square.
type Places = [[u16; 128]; 2];

impl Variant {
    /// The number of inputs of its network.
    pub fn input_count(&self) -> usize {
        KINDS * usize::from(self.square_count())
    }

    /// The patterns of its network: each square that is not on the edge, with its four nearest ones.
    /// Kings count as men in them.
    pub fn patterns(&self) -> Patterns {
        let board = &self.board;
        let mut places = Vec::from_iter(board.squares().map(|square| {
            let (x, y) = board.coordinates_for(self.first_mover, square);
            (i16::from(y), i16::from(x))
        }));
        places.sort_unstable();
        let steps: [_; PATTERN_SQUARES] = match board.played {
            Played::All => [(-1, 0), (0, -1), (0, 0), (0, 1), (1, 0)],
            _ => [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
        };
        let around = |&(y, x): &(i16, i16)| {
            let squares = steps
                .iter()
                .flat_map(|(up, right)| places.binary_search(&(y + up, x + right)));
            Vec::from_iter(squares).try_into().ok()
        };
        let digit = |input| 2 - u8::from(PieceKind::of(input as u16).is_own);
        let digits = (0..self.input_count()).map(|it| (it / KINDS, digit(it)));
        Patterns::new(&Vec::from_iter(places.iter().filter_map(around)), digits)
    }

    /// For each input, the one in the mirror image, if the board has one. Left and right are alike in all rules.
    pub fn mirrored_inputs(&self) -> Option<Vec<u16>> {
        let columns = usize::from(self.columns());
        let mirrored = |input: usize| {
            let column = input / KINDS % columns;
            (input - KINDS * column + KINDS * (columns - 1 - column)) as u16
        };
        (self.board.played == Played::All).then(|| (0..self.input_count()).map(mirrored).collect())
    }

    /// The head of the network that judges positions with this many pieces.
    #[inline(always)]
    pub fn head(&self, pieces: usize) -> usize {
        const PERCENT_OF_START: [usize; HEADS - 1] = [22, 42, 67];
        let start = 2 * usize::from(self.men_per_side());
        PERCENT_OF_START
            .iter()
            .filter(|&&percent| 100 * pieces > percent * start)
            .count()
    }
}

impl<F: Family> Draughts<F> {
    fn places(&self) -> Places {
        let mut places = [[0; 128]; 2];
        let last = self.board.count() as usize - 1;
        for (place, bit) in self.board.members().enumerate() {
            places[0][usize::from(bit)] = (KINDS * place) as u16;
            places[1][usize::from(bit)] = (KINDS * (last - place)) as u16;
        }
        places
    }

    /// The inputs that are on.
    pub(crate) fn inputs(&self, position: &Position<F::Bits>) -> Vec<u16> {
        let places = self.places();
        position
            .occupied()
            .members()
            .map(|bit| input(&places[position.mover()], position, bit))
            .collect()
    }
}

#[inline(always)]
fn input<B: Bits>(places: &[u16; 128], position: &Position<B>, bit: Bit) -> u16 {
    let kind = 2 * u16::from(position.enemy.has(bit)) + u16::from(position.kings.has(bit));
    places[usize::from(bit & 127)] + kind
}

#[derive(Clone, Debug)]
pub(crate) struct TrainedEval<'a, B> {
    network: &'a Network,
    places: Places,
    /// By number of pieces.
    heads: [u8; MAX_INPUTS / KINDS + 1],
    /// By phase and seat: the position last evaluated with it to move. Search visits close relatives in turn,
    /// so only a few squares differ from the next one.
    latest: Vec<[(Position<B>, Accumulator); 2]>,
    widest: Option<Widest>,
}

impl<'a, B: Bits> TrainedEval<'a, B> {
    pub(super) fn new<F: Family<Bits = B>>(rules: &Draughts<F>, network: &'a Network) -> Self {
        let empty = |seat| {
            (
                Position::new(B::NONE, B::NONE, B::NONE, seat),
                Accumulator::new(network),
            )
        };
        Self {
            places: rules.places(),
            heads: std::array::from_fn(|pieces| rules.variant.head(pieces) as u8),
            latest: vec![[empty(0), empty(1)]; network.shape().phases],
            widest: Widest::detect(),
            network,
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&mut self, cpu: impl Cpu, position: &Position<B>) -> Estimate {
        match self.widest {
            Some(widest) => self.estimate_on(widest, position),
            None => self.estimate_on(cpu, position),
        }
    }

    #[inline(always)]
    fn estimate_on(&mut self, cpu: impl Cpu, position: &Position<B>) -> Estimate {
        cpu.run(
            #[inline(always)]
            move || {
                let head = self.heads[position.occupied().count() as usize].into();
                let phase = self.network.shape().phase(head);
                let first = self.network.shape().first_row(head);
                let (latest, accumulator) = &mut self.latest[phase][position.mover()];
                let places = &self.places[position.mover()];
                let changed = (latest.own ^ position.own)
                    | (latest.enemy ^ position.enemy)
                    | (latest.kings ^ position.kings);
                let (before, none) = (&*latest, self.network.no_input());
                accumulator.update(
                    cpu,
                    self.network,
                    #[inline(always)]
                    || {
                        let mut off = (changed & before.occupied()).members();
                        let mut on = (changed & position.occupied()).members();
                        std::iter::from_fn(
                            #[inline(always)]
                            move || {
                                let (off, on) = (off.next(), on.next());
                                off.or(on)?;
                                Some([
                                    off.map_or(none, |bit| {
                                        first + usize::from(input(places, before, bit))
                                    }),
                                    on.map_or(none, |bit| {
                                        first + usize::from(input(places, position, bit))
                                    }),
                                ])
                            },
                        )
                    },
                );
                *latest = *position;
                accumulator.estimate(cpu, self.network, head)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::base::cpu::{Baseline, Modern};
    use crate::game::DrawRules;
    use crate::game::Game;
    use crate::games::draughts::family;
    use crate::network::{Parameters, Shape};

    /// Compares, along random games, with a fresh start and with the portable code.
    fn check<F: Family>(game: &str, width: usize, phases: usize, scale: u16) {
        let variant = Variant::named(game).unwrap();
        let rules = Draughts::<F>::new(variant, DrawRules::None);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let patterns = variant.patterns();
        let shape = Shape::new(variant.input_count(), width, phases, patterns.count());
        let mut parameters = Parameters::zero(shape.unwrap());
        parameters
            .values_mut()
            .fill_with(|| random.random_range(-0.3..0.3));
        let network = Network::quantise(&parameters, &patterns, scale);
        let mut running = TrainedEval::new(&rules, &network);
        let mut position = rules.initial();
        for _ in 0..600 {
            let value = running.estimate(Baseline, &position);
            let fresh = || TrainedEval::new(&rules, &network);
            let inputs = rules.inputs(&position);
            let plain = network.estimate(&inputs, variant.head(inputs.len()));
            let avx2 = Modern::detect().map_or(plain, |cpu| fresh().estimate_on(cpu, &position));
            assert_eq!([value, avx2], [plain; 2], "{game} {position:?}");
            let Position {
                own, enemy, kings, ..
            } = position;
            let passed = rules.inputs(&Position::new(enemy, own, kings, 1 - position.mover()));
            let turn = |&it: &u16| opponents_input(it.into(), variant.input_count()) as u16;
            assert_eq!(Vec::from_iter(inputs.iter().map(turn)), passed);

            let mut moves = Vec::new();
            rules.moves(&position, &mut moves);
            let next = moves
                .choose(&mut random)
                .map(|&mv| rules.play(&position, mv));
            position = next.unwrap_or(rules.initial());
        }
    }

    #[test]
    fn a_pattern_is_an_inner_square_with_its_neighbours() {
        for (game, count) in [
            ("italian", 18),
            ("international", 32),
            ("canadian", 50),
            ("turkish", 36),
        ] {
            assert_eq!(Variant::named(game).unwrap().patterns().count(), count);
        }
        // b2 is the fifth place, and the first pattern's middle. a1 and c3 are its first and last square.
        let rows_of = |inputs: &[u16]| {
            let mut rows = Vec::new();
            Variant::named("russian")
                .unwrap()
                .patterns()
                .list_rows(inputs, &mut rows);
            rows
        };
        assert_eq!(rows_of(&[4 * 4]), []);
        // The state is 1 + 2 * 81, and all 11 states without weights come before it.
        assert_eq!(rows_of(&[0, 4 * 9 + 2]), [163 - 11]);
        assert_eq!(rows_of(&[1, 4 * 9 + 3]), [163 - 11]);
    }

    #[test]
    fn only_a_full_board_has_a_mirror_image() {
        assert_eq!(Variant::named("russian").unwrap().mirrored_inputs(), None);
        // An own king on a1 goes to h1, and an enemy man on f2 to c2.
        let mirrored = Variant::named("turkish")
            .unwrap()
            .mirrored_inputs()
            .unwrap();
        assert_eq!([mirrored[1], mirrored[4 * 13 + 2]], [4 * 7 + 1, 4 * 10 + 2]);
    }

    #[test]
    fn updates_and_vector_code_give_the_networks_value() {
        // The large scale shows the least change of a value, and the small one keeps the spread below its cap.
        for scale in [1_000, 100] {
            check::<family::Flying>("international", 256, 4, scale);
            check::<family::Wide>("canadian", 768, 1, scale);
            check::<family::Turkish>("turkish", 512, 2, scale);
        }
    }
}
