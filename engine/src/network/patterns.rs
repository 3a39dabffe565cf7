//! Small groups of squares, each of whose states has weights of its own.
//!
//! A state is a number in base 3, with a digit for each square: empty, own or enemy. So it is a sum
//! over the inputs, and is kept up to date like the wide layer.

/// The squares of a pattern.
pub(crate) const PATTERN_SQUARES: usize = 5;
/// The units of the wide layer that patterns feed: the first ones.
pub const PATTERN_UNITS: usize = 64;
/// The states that have weights. With under two pieces, the inputs alone say it all.
pub(super) const WEIGHTED_STATES: usize = STATES - 1 - 2 * PATTERN_SQUARES;

const STATES: usize = 3_usize.pow(PATTERN_SQUARES as u32);
pub(super) const MAX_PATTERNS: usize = 64;

/// By state: its place among those that have weights.
pub(super) const ROW_OF_STATE: [Option<u8>; 256] = {
    let (mut rows, mut state, mut next) = ([None; 256], 0, 0);
    while state < STATES {
        let mut rest = state;
        while rest > 2 && rest % 3 == 0 {
            rest /= 3;
        }
        if rest > 2 {
            rows[state] = Some(next);
            next += 1;
        }
        state += 1;
    }
    rows
};

/// The state of each pattern, or what one input adds to them.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct States(pub(super) [u8; MAX_PATTERNS]);

impl States {
    pub(super) const EMPTY: Self = Self([0; MAX_PATTERNS]);

    #[inline(always)]
    pub(super) fn exchange(&mut self, Self(off): &Self, Self(on): &Self) {
        for nth in 0..MAX_PATTERNS {
            self.0[nth] = self.0[nth].wrapping_add(on[nth]).wrapping_sub(off[nth]);
        }
    }
}

/// The patterns of a board.
#[derive(Clone, Debug)]
pub struct Patterns {
    count: usize,
    pub(super) by_input: Vec<States>,
}

impl Patterns {
    /// Takes the squares of each pattern, and for each input its square and its digit there.
    pub(crate) fn new(
        patterns: &[[usize; PATTERN_SQUARES]],
        inputs: impl Iterator<Item = (usize, u8)>,
    ) -> Self {
        let added = |(square, digit): (usize, u8)| {
            States(std::array::from_fn(|nth| {
                let place =
                    (patterns.get(nth)).and_then(|it| it.iter().position(|&it| it == square));
                place.map_or(0, |place| digit * 3_u8.pow(place as u32))
            }))
        };
        Self {
            count: patterns.len().min(MAX_PATTERNS),
            by_input: inputs.map(added).collect(),
        }
    }

    /// Their number.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether a network on this board may have so many patterns: none, or all.
    pub(super) fn suits(&self, patterns: usize) -> bool {
        patterns == 0 || patterns == self.count
    }

    /// Appends the rows of weights that the patterns choose when these inputs are on.
    #[inline(always)]
    pub fn list_rows(&self, inputs: &[u16], rows: &mut Vec<u16>) {
        let mut states = States::EMPTY;
        for &input in inputs {
            states.exchange(&States::EMPTY, &self.by_input[usize::from(input)]);
        }
        // A branch on each state would be mispredicted too often.
        let (mut chosen, mut count) = ([0; MAX_PATTERNS], 0);
        for (nth, &state) in states.0[..self.count].iter().enumerate() {
            let row = ROW_OF_STATE[usize::from(state)];
            chosen[count % MAX_PATTERNS] =
                (nth * WEIGHTED_STATES) as u16 + u16::from(row.unwrap_or(0));
            count += usize::from(row.is_some());
        }
        rows.extend(&chosen[..count]);
    }
}
