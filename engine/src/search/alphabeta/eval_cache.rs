//! The latest evaluations of one thread. Move orders transpose so often that many are asked again.

use crate::base::cpu::prefetch;
use crate::game::Estimate;

/// 256 kB, which stays in a core's own cache. WebAssembly cannot prefetch, so it needs a nearer one.
const INDEX_BITS: u32 = if cfg!(target_family = "wasm") { 12 } else { 15 };

/// An entry is a key, with its lowest bits replaced by the spread and the value.
const ESTIMATE_MASK: u64 = 0xff_ffff;

#[derive(Clone, Debug)]
pub(super) struct EvalCache(Box<[u64; 1 << INDEX_BITS]>);

impl Default for EvalCache {
    fn default() -> Self {
        let entries = vec![0; 1 << INDEX_BITS].into_boxed_slice();
        Self(entries.try_into().expect("the lengths are equal"))
    }
}

impl EvalCache {
    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % (1 << INDEX_BITS)]);
    }

    /// The estimate stored for `key`, or else a new one, whose value must fit in 16 bits.
    #[inline(always)]
    pub(super) fn get_or(&mut self, key: u64, estimate: impl FnOnce() -> Estimate) -> Estimate {
        let entry = &mut self.0[key as usize % (1 << INDEX_BITS)];
        if (*entry ^ key) > ESTIMATE_MASK {
            let Estimate { value, spread } = estimate();
            *entry = key & !ESTIMATE_MASK | u64::from(spread) << 16 | u64::from(value as u16);
        }
        Estimate {
            value: (*entry as i16).into(),
            spread: (*entry >> 16) as u8,
        }
    }
}
