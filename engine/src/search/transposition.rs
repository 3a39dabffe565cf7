//! The transposition table, or hash table, that search threads share.
//!
//! An entry is one atomic word, so there is no lock and no torn entry. The best move is stored as
//! its place in the move list, which works for any game and cannot name an illegal move.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::transposition_memory::Words;
use super::value::Value;
use crate::base::cpu::prefetch;
use crate::base::hash::wide_product;

/// The largest hash table, in MiB.
pub const MAX_HASH_MIB: usize = if usize::BITS < 64 { 1 << 10 } else { 1 << 20 };

/// The size of the hash table unless one is asked for, in MiB.
pub const DEFAULT_HASH_MIB: usize = 64;

/// A hash table that cannot be had.
#[derive(Clone, Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum HashError {
    /// The size is outside the supported range.
    #[error("a hash table of {0} MiB is out of range: use 1 to {max}", max = MAX_HASH_MIB)]
    Range(usize),
    /// The system refused the memory.
    #[error("cannot allocate a hash table of {mib} MiB: {cause}")]
    Allocation {
        /// The size asked for.
        mib: usize,
        /// The system's answer.
        cause: String,
    },
}

const WAYS: usize = 4;
const AGES: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a value with this bound is truly on the side of zero that it seems to be on.
    #[inline(always)]
    pub(crate) fn settles_sign_of(self, value: Value) -> bool {
        self != if value > 0 { Self::Upper } else { Self::Lower }
    }
}

/// From the low end: value 16 bits, move 9, depth 7, bound 2, age 6, key 24. Zero is a free slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry(u64);

impl Entry {
    const NO_MOVE: usize = 511;

    #[inline(always)]
    pub(crate) fn new(value: Value, best_move: Option<usize>, depth: i32, bound: Bound) -> Self {
        debug_assert!((1..128).contains(&depth) && i16::try_from(value).is_ok());
        let best_move = best_move.unwrap_or(Self::NO_MOVE).min(Self::NO_MOVE) as u64;
        Self(
            u64::from(value as u16) | best_move << 16 | (depth as u64) << 25 | (bound as u64) << 32,
        )
    }

    #[inline(always)]
    pub(crate) fn value(self) -> Value {
        Value::from(self.0 as i16)
    }

    #[inline(always)]
    pub(crate) fn best_move(self) -> Option<usize> {
        Some((self.0 >> 16) as usize & 511).filter(|&index| index != Self::NO_MOVE)
    }

    #[inline(always)]
    pub(crate) fn depth(self) -> i32 {
        (self.0 >> 25) as i32 & 127
    }

    /// Whether the value is exact or a bound of this kind.
    #[inline(always)]
    pub(crate) fn is(self, bound: Bound) -> bool {
        self.0 >> 32 & bound as u64 == bound as u64
    }

    #[inline(always)]
    fn age(self) -> u8 {
        (self.0 >> 34) as u8 % AGES
    }

    #[inline(always)]
    fn is_for(self, key: u64) -> bool {
        self.0 >> 40 == key & 0xff_ffff
    }
}

#[derive(Debug)]
pub(crate) struct HashTable {
    words: Words,
    age: u8,
    is_clear: bool,
}

impl HashTable {
    /// A table that costs next to nothing.
    pub(crate) fn tiny() -> Self {
        Self {
            words: Words::on_heap(8_192),
            age: 0,
            is_clear: true,
        }
    }

    /// Makes this an empty table of `mib` MiB, less `lent` bytes. On an error nothing changes.
    pub(crate) fn resize(&mut self, mib: usize, lent: usize) -> Result<(), HashError> {
        if !(1..=MAX_HASH_MIB).contains(&mib) {
            return Err(HashError::Range(mib));
        }
        let refused = |error: std::io::Error| HashError::Allocation {
            mib,
            cause: error.to_string(),
        };
        self.words = Words::mapped((mib << 20) - lent, self.words.bytes()).map_err(refused)?;
        // Clearing makes the memory resident, which would otherwise cost search time.
        self.is_clear = false;
        self.clear();
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        if !self.is_clear {
            self.words.zero();
        }
        (self.age, self.is_clear) = (0, true);
    }

    /// The table for one search. What earlier searches stored is replaced first.
    pub(crate) fn begin_search(&mut self) -> SharedTable<'_> {
        (self.age, self.is_clear) = ((self.age + 1) % AGES, false);
        SharedTable {
            buckets: self.words.as_atomic().as_chunks().0,
            age: self.age,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SharedTable<'a> {
    buckets: &'a [[AtomicU64; WAYS]],
    age: u8,
}

impl<'a> SharedTable<'a> {
    #[inline(always)]
    fn bucket(&self, key: u64) -> &'a [AtomicU64; WAYS] {
        // The key's high bits pick the bucket, and its low bits are the check.
        &self.buckets[wide_product(key, self.buckets.len() as u64)[1] as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(crate) fn probe(&self, key: u64) -> Option<Entry> {
        let mut found = 0;
        for slot in self.bucket(key) {
            let entry = Entry(slot.load(Relaxed));
            found = std::hint::select_unpredictable(entry.is_for(key), entry.0, found);
        }
        (found != 0).then_some(Entry(found))
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: u64, entry: Entry) {
        let bucket = self.bucket(key);
        // The position's own slot, or else the one that is worth least: shallow and old.
        let mut cheapest = i32::MAX;
        for (way, slot) in bucket.iter().enumerate() {
            let old = Entry(slot.load(Relaxed));
            let searches_ago = i32::from(self.age.wrapping_sub(old.age()) % AGES);
            let worth = old.depth() + 256 * i32::from(old.0 != 0) - 4 * searches_ago;
            let worth = std::hint::select_unpredictable(old.is_for(key), -1_000, worth);
            cheapest = cheapest.min(worth << 2 | way as i32);
        }
        let slot = &bucket[cheapest as usize % WAYS];
        let old = Entry(slot.load(Relaxed));
        if old.is_for(key) && old.depth() > entry.depth() + 2 && !entry.is(Bound::Exact) {
            return;
        }
        slot.store(entry.0 | u64::from(self.age) << 34 | key << 40, Relaxed);
    }

    /// The part that this search has filled, in thousandths, from a sample.
    pub(crate) fn fullness(&self) -> u32 {
        let sample = self.buckets.as_flattened().iter().take(1_000);
        let entries = sample.map(|slot| Entry(slot.load(Relaxed)));
        entries
            .filter(|entry| entry.0 != 0 && entry.age() == self.age)
            .count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_as_stored_until_the_table_is_cleared() {
        let mut table = HashTable::tiny();
        table.resize(1, 0).unwrap();
        let key = 0x1234_5678_9abc_def0;
        let shared = table.begin_search();
        shared.store(key, Entry::new(-29_990, Some(510), 127, Bound::Upper));
        let entry = shared.probe(key).unwrap();
        assert_eq!(
            (entry.value(), entry.best_move(), entry.depth()),
            (-29_990, Some(510), 127)
        );
        assert!(entry.is(Bound::Upper) && !entry.is(Bound::Lower) && !entry.is(Bound::Exact));
        assert!(shared.probe(key ^ 1).is_none());
        table.clear();
        assert!(table.begin_search().probe(key).is_none());
    }

    #[test]
    fn a_move_too_far_down_the_list_is_dropped() {
        assert_eq!(
            Entry::new(0, Some(4_000), 1, Bound::Lower).best_move(),
            None
        );
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let mut table = HashTable::tiny();
        let shared = table.begin_search();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 8), (5, 1)] {
            shared.store(key, Entry::new(0, None, depth, Bound::Exact));
        }
        let kept: Vec<u64> = (1..=5).filter(|&key| shared.probe(key).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }
}
