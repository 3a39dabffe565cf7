//! Picks the instruction set for hot loops at run time.
//!
//! An installed binary targets baseline x86-64, which has no POPCNT. So the recursive functions of
//! search and perft are compiled twice, once inside a function that enables newer instructions.
//! Only code that is inlined into that function gets them. Only the network and perft's last ply
//! gain by AVX-512, so only they are compiled a third time.

use once_cell::sync::Lazy;

/// Proof that an instruction set is available.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Calls `work`, which should be `#[inline(always)]`, compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The widest vectors that code inside [`Self::run`] may use.
    fn vectors(self) -> Vectors;
}

/// A kind of vector instructions, with the proof that the processor has it.
pub(crate) enum Vectors {
    /// Those that every processor of the target has.
    OfTarget,
    Avx2(Modern),
    Avx512(Widest),
}

fn is_capped_at(name: &str) -> bool {
    std::env::var_os("DAMKA_CPU").is_some_and(|setting| setting.eq_ignore_ascii_case(name))
}

/// What the build's target always has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Cpu for Baseline {
    #[inline(always)]
    fn vectors(self) -> Vectors {
        Vectors::OfTarget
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

/// POPCNT, LZCNT, BMI1, BMI2, AVX2 and FMA. Only [`Modern::detect`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Modern(());

impl Modern {
    /// `None` if the processor lacks an instruction, or `DAMKA_CPU=baseline` is set.
    pub(crate) fn detect() -> Option<Self> {
        static IS_USED: Lazy<bool> = Lazy::new(|| has_avx2() && !is_capped_at("baseline"));
        IS_USED.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_avx2() -> bool {
    false
}

impl Cpu for Modern {
    #[inline(always)]
    fn vectors(self) -> Vectors {
        Vectors::Avx2(self)
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2,fma")]
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `has_avx2` found every feature that `call` enables.
        unsafe { call(work) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        Baseline.run(work)
    }
}

/// All of [`Modern`], and AVX-512 with VNNI. Only [`Widest::detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Widest(());

impl Widest {
    /// `None` if the processor lacks an instruction, or `DAMKA_CPU` is `baseline` or `avx2`.
    pub(crate) fn detect() -> Option<Self> {
        static IS_USED: Lazy<bool> =
            Lazy::new(|| Modern::detect().is_some() && has_avx512() && !is_capped_at("avx2"));
        IS_USED.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vnni")
        && is_x86_feature_detected!("avx512vpopcntdq")
        // Not used. The processors without it lower their clock for wide vectors.
        && is_x86_feature_detected!("avx512vbmi2")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_avx512() -> bool {
    false
}

impl Cpu for Widest {
    #[inline(always)]
    fn vectors(self) -> Vectors {
        Vectors::Avx512(self)
    }

    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(
            enable = "popcnt,lzcnt,bmi1,bmi2,avx512f,avx512bw,avx512vl,avx512vnni,avx512vpopcntdq"
        )]
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found every feature that `call` enables.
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

/// The same for long runs of arithmetic, which gain by the widest vectors. `work` is told whether
/// it has 32 registers of 512 bits.
#[inline(always)]
pub fn with_widest_vectors<R>(work: impl FnOnce(bool) -> R) -> R {
    match Widest::detect() {
        Some(cpu) => cpu.run(
            #[inline(always)]
            || work(true),
        ),
        None => with_best_instructions(
            #[inline(always)]
            || work(false),
        ),
    }
}

/// The instruction set that search uses on this machine: `avx512`, `avx2`, `neon`, `simd128` or `baseline`.
pub fn instruction_set() -> &'static str {
    if Widest::detect().is_some() {
        "avx512"
    } else if Modern::detect().is_some() {
        "avx2"
    } else if cfg!(target_arch = "aarch64") {
        "neon"
    } else if cfg!(target_feature = "simd128") {
        "simd128"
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
