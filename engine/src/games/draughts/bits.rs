//! Sets of squares in one machine word, or in two for the 12x12 board.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

/// The index of a square's bit.
pub type Bit = u8;

/// A set of squares.
#[expect(missing_docs, reason = "the names say it")]
pub trait Bits:
    'static
    + Copy
    + Debug
    + Eq
    + Hash
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitOrAssign
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const WIDTH: u32;

    fn truncate(wide: u128) -> Self;
    fn widen(self) -> u128;
    fn reversed(self) -> Self;
    fn of(bit: Bit) -> Self;
    fn count(self) -> u32;
    fn lowest(self) -> Bit;
    fn minus_one(self) -> Self;
    /// The highest member and every bit below it.
    fn up_to_highest(self) -> Self;
    /// One word that differs for different sets, or nearly always does.
    fn fold(self) -> u64;

    /// The same set in a word that can hold it.
    #[inline(always)]
    fn resized<B: Bits>(self) -> B {
        B::truncate(self.widen())
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has(self, bit: Bit) -> bool {
        (self & Self::of(bit)).any()
    }

    #[inline(always)]
    fn has_several(self) -> bool {
        (self & self.minus_one()).any()
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Removes the lowest member of a set that has one.
    #[inline(always)]
    fn pop(&mut self) -> Bit {
        let bit = self.lowest();
        *self = *self & self.minus_one();
        bit
    }

    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

pub struct Members<B>(B);

impl<B: Bits> Iterator for Members<B> {
    type Item = Bit;

    #[inline(always)]
    fn next(&mut self) -> Option<Bit> {
        if self.0.any() {
            Some(self.0.pop())
        } else {
            None
        }
    }
}

macro_rules! impl_bits {
    ($word:ty) => {
        impl Bits for $word {
            const NONE: Self = 0;
            const WIDTH: u32 = <$word>::BITS;

            #[inline(always)]
            fn truncate(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn of(bit: Bit) -> Self {
                1 << bit
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> Bit {
                self.trailing_zeros() as Bit
            }

            #[inline(always)]
            fn minus_one(self) -> Self {
                self.wrapping_sub(1)
            }

            #[inline(always)]
            fn up_to_highest(self) -> Self {
                Self::MAX.unbounded_shr(self.leading_zeros())
            }

            #[inline(always)]
            fn fold(self) -> u64 {
                let high = self.unbounded_shr(64) as u64;
                // No small multiple of this may be a constant of the key, which it would cancel.
                self as u64 ^ high.wrapping_mul(0x9b05_688c_2b3e_6c1f)
            }
        }
    };
}

impl_bits!(u64);
impl_bits!(u128);
