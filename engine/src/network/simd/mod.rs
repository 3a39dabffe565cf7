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
pub(super) fn output(cpu: impl Cpu, head: &Head, wide: &[Units]) -> [i32; 2] {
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
        _ => taps.map(|taps| convolve_one(kernel, input, &taps)),
    }
}

/// The same for one cell, on any processor. It is a plain product of rows, which compilers vectorise.
fn convolve_one(kernel: &Kernel, input: &[Planes], taps: &[u16; TAPS]) -> [i32; CHANNELS] {
    let mut parts = [0_i32; 4 * CHANNELS];
    for (&tap, weights) in taps.iter().zip(&kernel.0) {
        for (fours, weights) in fours(input, tap)
            .chunks_exact(2)
            .zip(weights.chunks_exact(2))
        {
            let repeated = [fours[0], fours[1]].map(|four| [four.map(i16::from); CHANNELS]);
            let [one, other] = [0, 1].map(|nth| {
                repeated[nth]
                    .as_flattened()
                    .iter()
                    .zip(weights[nth].as_flattened())
            });
            for (part, ((&a, &b), (&c, &d))) in parts.iter_mut().zip(one.zip(other)) {
                *part += i32::from(a * i16::from(b) + c * i16::from(d));
            }
        }
    }
    std::array::from_fn(|channel| parts.as_chunks::<4>().0[channel].iter().sum())
}

/// The activations of a cell, four at a time.
#[inline(always)]
fn fours(input: &[Planes], cell: u16) -> &[[u8; 4]; CHANNELS / 4] {
    zerocopy::transmute_ref!(&input[usize::from(cell)])
}
