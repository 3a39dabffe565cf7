//! Bounded memory for pages of numbers, which threads read without a lock.
//!
//! A probe's time goes on cache misses. A general concurrent cache takes four in a row, and writes to
//! memory that all threads share. Here the caller keeps a page's ticket, which leads straight to it.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU64, fence};

use memmap2::{MmapMut, MmapOptions};
use parking_lot::Mutex;
use self_cell::{MutBorrow, self_cell};
use zerocopy::FromBytes;

pub(crate) const PAGE_WORDS: usize = 2_048;
const PAGES_PER_MIB: usize = 256;
const SLOT_BITS: u32 = 28;

/// Names one page for as long as it is held: a serial number, and its slot in the low bits. It is never 0.
pub(crate) type Ticket = u64;

struct Slots<'a> {
    pages: &'a [[AtomicU16; PAGE_WORDS]],
    /// Each page's ticket, and 1 if it has been read since the hand last passed.
    marks: &'a [[AtomicU64; 2]],
}

self_cell!(
    /// A mapping takes memory only as it is written, and can have huge pages.
    struct Memory {
        owner: MutBorrow<MmapMut>,
        #[covariant]
        dependent: Slots,
    }
);

#[derive(Default)]
struct Clock {
    /// The slot that is looked at next for room.
    hand: usize,
    serial: u64,
}

pub(crate) struct Pages {
    memory: Memory,
    clock: Mutex<Clock>,
}

impl Pages {
    pub(crate) fn new(mib: usize) -> io::Result<Self> {
        let count = mib.clamp(1, (1 << SLOT_BITS) / PAGES_PER_MIB) * PAGES_PER_MIB;
        let bytes = count.saturating_mul(2 * PAGE_WORDS + size_of::<[AtomicU64; 2]>());
        let map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?;
        // Only advice: without huge pages the cache works, a little slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let memory = Memory::new(MutBorrow::new(map), |map| {
            let (pages, marks) = map.borrow_mut().split_at_mut(count * 2 * PAGE_WORDS);
            Slots {
                pages: <[_]>::mut_from_bytes(pages).expect("a mapping is aligned"),
                marks: <[_]>::mut_from_bytes(marks).expect("whole pages come before"),
            }
        });
        let clock = Mutex::default();
        Ok(Self { memory, clock })
    }

    /// `None` once the page has had to make room.
    #[inline(always)]
    pub(crate) fn word(&self, ticket: Ticket, at: usize) -> Option<u16> {
        let (slots, slot) = (
            self.memory.borrow_dependent(),
            (ticket % (1 << SLOT_BITS)) as usize,
        );
        let word = slots.pages[slot][at].load(Relaxed);
        // A sequence lock: if the word is a later page's, so is the ticket.
        fence(Acquire);
        let [holder, wanted] = &slots.marks[slot];
        (holder.load(Relaxed) == ticket).then_some(())?;
        if wanted.load(Relaxed) == 0 {
            wanted.store(1, Relaxed);
        }
        Some(word)
    }

    /// Holds up to [`PAGE_WORDS`] words in place of a page that has not been read lately. The ticket
    /// has to reach other threads with release ordering.
    pub(crate) fn insert(&self, words: &[u16]) -> Ticket {
        let (slots, mut clock) = (self.memory.borrow_dependent(), self.clock.lock());
        loop {
            let slot = clock.hand;
            clock.hand = (slot + 1) % slots.marks.len();
            let [holder, wanted] = &slots.marks[slot];
            if wanted.swap(0, Relaxed) == 1 {
                continue;
            }
            clock.serial += 1;
            let ticket = clock.serial << SLOT_BITS | slot as u64;
            holder.store(ticket, Relaxed);
            fence(Release);
            for (cell, &word) in slots.pages[slot].iter().zip(words) {
                cell.store(word, Relaxed);
            }
            return ticket;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    #[test]
    fn a_page_that_is_read_outlasts_those_that_are_not() {
        let pages = Pages::new(1).unwrap();
        let (read, idle) = (pages.insert(&[1, 2]), pages.insert(&[3]));
        for _ in 0..3 * PAGES_PER_MIB {
            assert_eq!(pages.word(read, 1), Some(2));
            pages.insert(&[4, 5]);
        }
        assert_eq!(pages.word(idle, 0), None);
    }

    #[test]
    fn a_reader_never_sees_another_page_while_pages_come_and_go() {
        let (pages, is_done) = (Pages::new(1).unwrap(), AtomicBool::new(false));
        let content = |place: usize| [place as u16; PAGE_WORDS];
        let tickets: [AtomicU64; 300] = std::array::from_fn(|it| pages.insert(&content(it)).into());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for place in (0..tickets.len()).cycle().take(20_000) {
                    tickets[place].store(pages.insert(&content(place)), Release);
                }
                is_done.store(true, Relaxed);
            });
            while !is_done.load(Relaxed) {
                for (place, ticket) in tickets.iter().enumerate() {
                    let word = pages.word(ticket.load(Acquire), 0);
                    assert!(word.is_none_or(|word| word == place as u16));
                }
            }
        });
        assert_eq!(
            pages.word(pages.insert(&content(7)), PAGE_WORDS - 1),
            Some(7)
        );
    }
}
