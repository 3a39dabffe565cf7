//! [`Head::output`] and [`convolve`] in vector instructions. Each is most of its network's time.
//!
//! The compiler does not find the instruction that multiplies and adds pairs, so it is spelt out.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use super::conv::{BATCH_OF_CELLS, CHANNELS, Kernel, Planes, TAPS};
use super::head::{Head, Units};
use crate::base::cpu::{Cpu, Vectors};

#[inline(always)]
pub(super) fn output(cpu: impl Cpu, head: &Head, wide: &[Units]) -> i32 {
    match cpu.vectors() {
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: a `Modern` exists only on a processor with AVX2.
        Vectors::Avx2(_proof) => unsafe { avx2::output(head, wide) },
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: a `Widest` exists only on a processor with these parts of AVX-512.
        Vectors::Avx512(_proof) => unsafe { avx512::output(head, wide) },
        #[cfg(target_arch = "aarch64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: every 64-bit Arm target that has the standard library has NEON.
        Vectors::OfTarget => unsafe { neon::output(head, wide) },
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Vectors::OfTarget => simd128::output(head, wide),
        _ => head.output(wide),
    }
}

type Taps = [[u16; TAPS]; BATCH_OF_CELLS];
type Sums = [[i32; CHANNELS]; BATCH_OF_CELLS];

/// For each of some cells and each channel: the sum of its taps' activations times their weights.
#[inline(always)]
pub(super) fn convolve(cpu: impl Cpu, kernel: &Kernel, input: &[Planes], taps: &Taps) -> Sums {
    match cpu.vectors() {
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: a `Modern` exists only on a processor with AVX2.
        Vectors::Avx2(_proof) => unsafe { avx2::convolve(kernel, input, taps) },
        #[cfg(target_arch = "x86_64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: a `Widest` exists only on a processor with these parts of AVX-512.
        Vectors::Avx512(_proof) => unsafe { avx512::convolve(kernel, input, taps) },
        #[cfg(target_arch = "aarch64")]
        #[expect(unsafe_code, reason = "docs/performance.md gives the gain")]
        // SAFETY: every 64-bit Arm target that has the standard library has NEON.
        Vectors::OfTarget => unsafe { neon::convolve(kernel, input, taps) },
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Vectors::OfTarget => simd128::convolve(kernel, input, taps),
        _ => taps.map(|taps| {
            let mut sums = [0; CHANNELS];
            for (&tap, weights) in taps.iter().zip(&kernel.0) {
                for (four, weights) in fours(input, tap).iter().zip(weights) {
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        let products = four
                            .iter()
                            .zip(weights)
                            .map(|(&a, &b)| i32::from(a) * i32::from(b));
                        *sum += products.sum::<i32>();
                    }
                }
            }
            sums
        }),
    }
}

/// The activations of a cell, four at a time.
#[inline(always)]
fn fours(input: &[Planes], cell: u16) -> &[[u8; 4]; CHANNELS / 4] {
    zerocopy::transmute_ref!(&input[usize::from(cell)])
}
