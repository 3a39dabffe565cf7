//! The nimbers of the heaps of an octal game, worked out until they provably repeat.

use crate::solve::{Attempt, Effort};

/// What may be left when a heap loses as many tokens as the digit's place says.
const NOTHING: u8 = 1;
const ONE_HEAP: u8 = 2;
pub(super) const TWO_HEAPS: u8 = 4;

/// What a heap can become: the smaller heap first, with 0 for none.
pub(super) fn remainders(digits: &[u8], heap: u32) -> impl Iterator<Item = [u32; 2]> {
    (0..=heap).zip(digits).flat_map(move |(taken, &digit)| {
        let left = heap - taken;
        let is_whole = digit & if left == 0 { NOTHING } else { ONE_HEAP } != 0;
        let most = if digit & TWO_HEAPS == 0 { 0 } else { left / 2 };
        (u32::from(!is_whole)..=most).map(move |smaller| [smaller, left - smaller])
    })
}

pub(super) struct Sequence<'a> {
    digits: &'a [u8],
    nimbers: Vec<u32>,
    /// By nimber: one more than the last heap that could move to it.
    reached: Vec<u32>,
    /// The heap from which the nimbers repeat, and after how many.
    period: Option<(usize, usize)>,
}

impl<'a> Sequence<'a> {
    pub(super) fn new(digits: &'a [u8]) -> Self {
        Self {
            digits,
            nimbers: vec![0],
            reached: vec![0; 2],
            period: None,
        }
    }

    /// Makes [`get`](Self::get) ready for heaps up to `heap`.
    pub(super) fn extend_to(&mut self, heap: u32, effort: &Effort<'_>) -> Attempt<()> {
        while self.period.is_none() && self.nimbers.len() <= heap as usize {
            let next = self.nimbers.len() as u32;
            effort.spend(1 + u64::from(next) / 256)?;
            for [one, other] in remainders(self.digits, next) {
                self.reached
                    [(self.nimbers[one as usize] ^ self.nimbers[other as usize]) as usize] =
                    next + 1;
            }
            let nimber = self
                .reached
                .iter()
                .take_while(|&&heap| heap == next + 1)
                .count();
            self.reached.resize(
                self.reached.len().max(2 * (nimber + 1).next_power_of_two()),
                0,
            );
            self.nimbers.push(nimber as u32);
            if next.is_multiple_of(64) {
                self.period = self.proven_period();
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, heap: u32) -> u32 {
        self.nimbers[match (heap as usize, self.period) {
            (heap, Some((start, period))) if heap >= start => start + (heap - start) % period,
            (heap, _) => heap,
        }]
    }

    /// Guy and Smith: what repeats from `start` to twice `start + period`, and a move more, does for ever.
    fn proven_period(&self) -> Option<(usize, usize)> {
        let (nimbers, known) = (&self.nimbers, self.nimbers.len());
        (1..known / 2).find_map(|period| {
            let last_exception =
                (0..known - period).rfind(|&heap| nimbers[heap] != nimbers[heap + period]);
            let start = last_exception.unwrap_or(0) + 1;
            (2 * (start + period) + self.digits.len() < known).then_some((start, period))
        })
    }

    pub(super) fn method(&self) -> &'static str {
        match self.period {
            Some(_) => "Sprague-Grundy values with a proven period",
            None => "Sprague-Grundy values",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kayles_and_dawsons_chess_have_their_published_periods() {
        for (digits, period) in [(&[0, 7, 7][..], (71, 12)), (&[0, 1, 3, 7], (52, 34))] {
            let mut sequence = Sequence::new(digits);
            Effort::unlimited(|effort| sequence.extend_to(1_000, effort)).unwrap();
            assert_eq!(sequence.period, Some(period));
        }
    }
}
