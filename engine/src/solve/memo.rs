//! Proven results by key, in bounded memory that threads share.

use foldhash::HashMap;
use parking_lot::Mutex;

/// Many small maps keep both the waits for a lock and the pauses for growth short.
const SHARDS: usize = 256;

pub(crate) struct Memo<V> {
    /// With each value, the logarithm of the nodes that it took.
    shards: Vec<Mutex<HashMap<u64, (V, u8)>>>,
    most_in_shard: usize,
}

impl<V: Copy> Memo<V> {
    pub(crate) fn new(bytes: usize) -> Self {
        // A map has a power of two of slots, and grows when seven eighths are taken.
        let slots = (bytes / SHARDS / (size_of::<(u64, (V, u8))>() + 1)).max(16);
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            most_in_shard: (1 << slots.ilog2()) * 7 / 8,
        }
    }

    pub(crate) fn get(&self, key: u64) -> Option<V> {
        let shard = self.shards[key as usize % SHARDS].lock();
        shard.get(&key).map(|&(value, _)| value)
    }

    /// When it is full, the cheaper half is forgotten.
    pub(crate) fn insert(&self, key: u64, value: V, nodes: u64) {
        let mut shard = self.shards[key as usize % SHARDS].lock();
        if shard.len() >= self.most_in_shard {
            let mut entries = Vec::from_iter(shard.drain());
            let kept = entries.len() / 2;
            entries.select_nth_unstable_by_key(kept, |(_, (_, cost))| std::cmp::Reverse(*cost));
            shard.extend(entries.into_iter().take(kept));
        }
        shard.insert(key, (value, nodes.max(1).ilog2() as u8));
    }
}
