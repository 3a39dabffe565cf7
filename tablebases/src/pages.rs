//! Bounded memory for pages of numbers, which threads read without a lock.
//!
//! A probe's time goes on cache misses. A general concurrent cache takes four in a row, and writes to
//! memory that all threads share. Here the caller keeps a page's ticket, which leads straight to it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, fence};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

pub(crate) const PAGE_WORDS: usize = 2_048;
const PAGES_PER_MIB: usize = 256;
const SLOT_BITS: u32 = 28;

/// Names one page for as long as it is held: a serial number, and its slot in the low bits. It is never 0.
pub(crate) type Ticket = u64;

#[derive(Default)]
struct Slot {
    ticket: AtomicU64,
    /// Whether it has been read since the hand last passed.
    is_wanted: AtomicBool,
}

/// A MiB of pages.
struct Chunk {
    slots: Box<[Slot]>,
    words: Box<[AtomicU16]>,
}

#[derive(Default)]
struct Clock {
    /// The slot that is looked at next for room.
    hand: usize,
    serial: u64,
}

pub(crate) struct Pages {
    /// Each is allocated when it is first needed.
    chunks: Box<[OnceCell<Chunk>]>,
    clock: Mutex<Clock>,
}

impl Pages {
    pub(crate) fn new(mib: usize) -> Self {
        let mib = mib.clamp(1, (1 << SLOT_BITS) / PAGES_PER_MIB);
        Self {
            chunks: (0..mib).map(|_| OnceCell::new()).collect(),
            clock: Mutex::default(),
        }
    }

    /// `None` once the page has had to make room.
    #[inline(always)]
    pub(crate) fn word(&self, ticket: Ticket, at: usize) -> Option<u16> {
        let number = (ticket % (1 << SLOT_BITS)) as usize;
        let (chunk, place) = (
            self.chunks[number / PAGES_PER_MIB].get()?,
            number % PAGES_PER_MIB,
        );
        let word = chunk.words[place * PAGE_WORDS + at].load(Relaxed);
        // A sequence lock: if the word is a later page's, so is the ticket.
        fence(Acquire);
        let slot = &chunk.slots[place];
        (slot.ticket.load(Relaxed) == ticket).then_some(())?;
        if !slot.is_wanted.load(Relaxed) {
            slot.is_wanted.store(true, Relaxed);
        }
        Some(word)
    }

    /// Holds up to [`PAGE_WORDS`] words in place of a page that has not been read lately. The ticket
    /// has to reach other threads with release ordering.
    pub(crate) fn insert(&self, words: &[u16]) -> Ticket {
        let mut clock = self.clock.lock();
        loop {
            let number = clock.hand;
            clock.hand = (number + 1) % (self.chunks.len() * PAGES_PER_MIB);
            let chunk = self.chunks[number / PAGES_PER_MIB].get_or_init(|| Chunk {
                slots: (0..PAGES_PER_MIB).map(|_| Slot::default()).collect(),
                words: (0..PAGES_PER_MIB * PAGE_WORDS).map(|_| 0.into()).collect(),
            });
            let place = number % PAGES_PER_MIB;
            if chunk.slots[place].is_wanted.swap(false, Relaxed) {
                continue;
            }
            clock.serial += 1;
            let ticket = clock.serial << SLOT_BITS | number as u64;
            chunk.slots[place].ticket.store(ticket, Relaxed);
            fence(Release);
            for (cell, &word) in chunk.words[place * PAGE_WORDS..][..PAGE_WORDS]
                .iter()
                .zip(words)
            {
                cell.store(word, Relaxed);
            }
            return ticket;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_that_is_read_outlasts_those_that_are_not() {
        let pages = Pages::new(1);
        let (read, idle) = (pages.insert(&[1, 2]), pages.insert(&[3]));
        for _ in 0..3 * PAGES_PER_MIB {
            assert_eq!(pages.word(read, 1), Some(2));
            pages.insert(&[4, 5]);
        }
        assert_eq!(pages.word(idle, 0), None);
    }

    #[test]
    fn a_reader_never_sees_another_page_while_pages_come_and_go() {
        let (pages, is_done) = (Pages::new(1), AtomicBool::new(false));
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
