//! Picks the instruction set for hot loops at run time.
//!
//! An installed binary targets baseline x86-64, which has no POPCNT. So the recursive functions of
//! search and perft are compiled twice, once inside a function that enables newer instructions.
//! Only code that is inlined into that function gets them.

use once_cell::sync::Lazy;

/// Proof that an instruction set is available.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Calls `work`, which should be `#[inline(always)]`, compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The proof that the newer instructions exist, if this is it.
    fn modern(self) -> Option<Modern>;
}

/// What the build's target always has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Cpu for Baseline {
    #[inline(always)]
    fn modern(self) -> Option<Modern> {
        None
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        call(work)
    }
}

/// POPCNT, LZCNT, BMI1, BMI2 and AVX2. Only [`Modern::detect`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Modern(());

impl Modern {
    /// `None` if the processor lacks an instruction, or `DAMKA_CPU=baseline` is set.
    pub(crate) fn detect() -> Option<Self> {
        static IS_USED: Lazy<bool> = Lazy::new(|| {
            let setting = std::env::var_os("DAMKA_CPU");
            is_supported() && !setting.is_some_and(|name| name.eq_ignore_ascii_case("baseline"))
        });
        IS_USED.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
fn is_supported() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
}

#[cfg(not(target_arch = "x86_64"))]
fn is_supported() -> bool {
    false
}

impl Cpu for Modern {
    #[inline(always)]
    fn modern(self) -> Option<Modern> {
        Some(self)
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `is_supported` found every feature that `call` enables.
        unsafe { call(work) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        Baseline.run(work)
    }
}

/// Calls `work`, which should be `#[inline(always)]`, compiled for the best instruction set.
#[inline(always)]
pub fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    match Modern::detect() {
        Some(cpu) => cpu.run(work),
        None => Baseline.run(work),
    }
}

/// The instruction set that search uses on this machine: `avx2` or `baseline`.
pub fn instruction_set() -> &'static str {
    if Modern::detect().is_some() {
        "avx2"
    } else {
        "baseline"
    }
}

/// Asks the processor to start loading the cache line of `target`.
#[inline(always)]
pub(crate) fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect but on speed.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = target;
}
