//! A set of small numbers that can be copied.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

/// Numbers below `64 * N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Set<const N: usize>([u64; N]);

impl<const N: usize> Set<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);
    pub(crate) const CAPACITY: usize = 64 * N;

    #[inline]
    pub(crate) fn of(member: usize) -> Self {
        Self::EMPTY.with(member)
    }

    #[inline]
    pub(crate) fn with(mut self, member: usize) -> Self {
        self.0[member / 64 % N] |= 1 << (member % 64);
        self
    }

    #[inline]
    pub(crate) fn has(self, member: usize) -> bool {
        self.0[member / 64 % N] >> (member % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The number of members that are less than `bound`.
    #[inline]
    pub(crate) fn count_below(self, bound: usize) -> usize {
        let mask = |nth: usize| !u64::MAX.unbounded_shl(bound.saturating_sub(64 * nth) as u32);
        (self & Self(std::array::from_fn(mask))).len()
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub(crate) fn first(mut self) -> Option<usize> {
        self.pop()
    }

    /// Takes out the least member.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let (nth, word) = self
            .0
            .iter_mut()
            .enumerate()
            .find(|(_, word)| **word != 0)?;
        let member = 64 * nth + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(member)
    }

    #[inline]
    pub(crate) fn members(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.pop())
    }

    /// The same members, as far as they fit.
    pub(crate) fn resized<const M: usize>(self) -> Set<M> {
        Set(std::array::from_fn(|nth| {
            self.0.get(nth).copied().unwrap_or(0)
        }))
    }

    #[inline]
    fn combine(self, other: Self, words: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|nth| words(self.0[nth], other.0[nth])))
    }
}

impl<const N: usize> FromIterator<usize> for Set<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<const N: usize> BitAnd for Set<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl<const N: usize> BitOr for Set<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl<const N: usize> Sub for Set<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl<const N: usize> BitAndAssign for Set<N> {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize> BitOrAssign for Set<N> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
