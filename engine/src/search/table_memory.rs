//! The memory behind the hash table.

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

/// Zeroed words. A large table is mapped, so that it can have huge pages and a refusal is an error.
#[derive(Debug)]
pub(super) enum Words {
    Heap(Box<[AtomicU64]>),
    Mapped(MmapMut),
}

impl Words {
    pub(super) fn on_heap(count: usize) -> Self {
        Self::Heap((0..count).map(|_| AtomicU64::new(0)).collect())
    }

    pub(super) fn mapped(bytes: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(bytes)?;
        // Only advice: without huge pages the table works, a little slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }

    pub(super) fn zero(&mut self) {
        match self {
            Self::Heap(words) => words.fill_with(AtomicU64::default),
            Self::Mapped(map) => map.fill(0),
        }
    }

    pub(super) fn as_atomic(&mut self) -> &[AtomicU64] {
        match self {
            Self::Heap(words) => words,
            Self::Mapped(map) => {
                let words: &mut [AtomicU64] = zerocopy::FromBytes::mut_from_bytes(&mut map[..])
                    .expect("a mapping is aligned to a page and sized in whole MiB");
                words
            }
        }
    }
}
