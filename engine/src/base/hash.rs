//! The making of keys.

use std::hash::{BuildHasher, Hash};

/// A 64-bit hash that is the same in every run.
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// The low and the high half of a product.
#[inline(always)]
pub(crate) fn wide_product(left: u64, right: u64) -> [u64; 2] {
    // WebAssembly would call a routine for any two numbers of 128 bits.
    if cfg!(target_family = "wasm") {
        let [[a, b], [c, d]] = [
            [left >> 32, left as u32 as u64],
            [right >> 32, right as u32 as u64],
        ];
        let first = a * d + ((b * d) >> 32);
        let second = b * c + u64::from(first as u32);
        return [
            left.wrapping_mul(right),
            a * c + (first >> 32) + (second >> 32),
        ];
    }
    let product = u128::from(left) * u128::from(right);
    [product as u64, (product >> 64) as u64]
}
