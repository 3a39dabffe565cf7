//! A bounded cache of unpacked blocks, which all threads and all tables share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde::de::DeserializeOwned;

use crate::container::{Reader, Values};
use crate::error::TableError;

/// An open file, as the cache knows it.
pub(crate) struct CachedFile<A> {
    reader: Reader<A>,
    /// The high half of the keys of its blocks.
    key: u64,
    /// Once a block has failed, the file is read no more.
    has_failed: AtomicBool,
}

impl<A> CachedFile<A> {
    pub(crate) fn new(reader: Reader<A>) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Self {
            reader,
            key: OPENED.fetch_add(1, Relaxed) << 32,
            has_failed: AtomicBool::new(false),
        }
    }
}

#[derive(Clone)]
struct BlockBytes;

impl Weighter<u64, Arc<Values>> for BlockBytes {
    fn weight(&self, _: &u64, block: &Arc<Values>) -> u64 {
        /// The cache's own entry, and the allocator's.
        const OVERHEAD: usize = 128;
        (block.bytes() + OVERHEAD) as u64
    }
}

pub(crate) struct Blocks {
    cache: Cache<u64, Arc<Values>, BlockBytes>,
    faults: Mutex<Vec<String>>,
}

impl Blocks {
    pub(crate) fn new(mib: usize) -> Self {
        let bytes = (mib as u64).saturating_mul(1 << 20);
        Self {
            cache: Cache::with_weighter((bytes / 4_096).min(1 << 16) as usize, bytes, BlockBytes),
            faults: Mutex::default(),
        }
    }

    /// A number of a file. Unless it `may_read`, only what is in memory is looked at.
    #[inline(always)]
    pub(crate) fn get<A: DeserializeOwned + Sync>(
        &self,
        file: &CachedFile<A>,
        place: usize,
        may_read: bool,
    ) -> Option<u16> {
        let length = file.reader.shape().0.block_length();
        let (block, at) = (place >> length.ilog2(), place & (length - 1));
        let cached = self.cache.get(&(file.key | block as u64));
        Some(
            cached
                .or_else(|| may_read.then(|| self.read(file, block))?)?
                .get(at),
        )
    }

    #[cold]
    fn read<A: DeserializeOwned + Sync>(
        &self,
        file: &CachedFile<A>,
        block: usize,
    ) -> Option<Arc<Values>> {
        match (!file.has_failed.load(Relaxed)).then(|| file.reader.block(block))? {
            Ok(values) => {
                let values = Arc::new(values);
                self.cache
                    .insert(file.key | block as u64, Arc::clone(&values));
                Some(values)
            }
            Err(fault) => {
                if !file.has_failed.swap(true, Relaxed) {
                    self.note(&fault);
                }
                None
            }
        }
    }

    pub(crate) fn note(&self, fault: &TableError) {
        log::warn!("{fault}");
        self.faults.lock().push(fault.to_string());
    }

    pub(crate) fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock())
    }
}
