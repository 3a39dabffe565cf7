//! Numbers for the ways to choose some squares, in colexicographic order.

use damka_engine::endings::Bits;

/// The most pieces of one kind.
pub(super) const MAX_GROUP: usize = 7;
/// The squares of the largest board.
pub(super) const MAX_SQUARES: usize = 100;

static BINOMIALS: [[usize; MAX_GROUP + 1]; MAX_SQUARES + 1] = {
    let mut table = [[0; MAX_GROUP + 1]; MAX_SQUARES + 1];
    let mut n = 0;
    while n <= MAX_SQUARES {
        table[n][0] = 1;
        let mut k = 1;
        while n > 0 && k <= MAX_GROUP {
            // The largest overflow in WebAssembly, where no table is opened.
            table[n][k] = usize::saturating_add(table[n - 1][k - 1], table[n - 1][k]);
            k += 1;
        }
        n += 1;
    }
    table
};

#[inline(always)]
pub(super) fn choose(squares: usize, pieces: usize) -> usize {
    BINOMIALS[squares][pieces]
}

/// The number of `chosen` among the subsets of `squares` of its size.
#[inline(always)]
pub(super) fn rank<B: Bits>(chosen: B, squares: B) -> usize {
    // A loop, since an iterator's `sum` is not inlined, and would not get POPCNT.
    let mut rank = 0;
    for (bit, pieces) in chosen.members().zip(1..) {
        rank += choose((squares & B::of(bit).minus_one()).count() as usize, pieces);
    }
    rank
}

/// The inverse of [`rank`].
pub(super) fn unrank<B: Bits>(mut rank: usize, pieces: usize, squares: B) -> B {
    let mut chosen = B::NONE;
    let mut place = squares.count() as usize;
    for nth in (1..=pieces).rev() {
        place -= 1;
        while choose(place, nth) > rank {
            place -= 1;
        }
        rank -= choose(place, nth);
        chosen |= B::of(squares.members().nth(place).expect("the rank is in range"));
    }
    chosen
}

/// By rank: the places of each choice, ascending. It makes [`unrank`] a look-up.
pub(super) fn all_places(squares: usize, pieces: usize) -> Vec<[u8; MAX_GROUP]> {
    let next = |places: &[u8; MAX_GROUP]| {
        let mut places = *places;
        let is_free = |&nth: &usize| nth + 1 == pieces || places[nth] + 1 < places[nth + 1];
        let nth = (0..pieces).find(is_free)?;
        places[nth] += 1;
        (0..nth).for_each(|lower| places[lower] = lower as u8);
        Some(places)
    };
    let first = std::array::from_fn(|nth| nth as u8);
    let all = std::iter::successors(Some(first), next);
    all.take(choose(squares, pieces)).collect()
}
