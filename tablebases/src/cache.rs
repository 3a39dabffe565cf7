//! A bounded cache of unpacked blocks, which all threads and all tables share.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use crate::container::Reader;
use crate::error::TableError;
use crate::pages::{PAGE_WORDS, Pages};

/// An open file, as the cache knows it.
pub(crate) struct CachedFile<A> {
    reader: Reader<A>,
    /// Each page's latest ticket, or 0.
    tickets: Box<[AtomicU64]>,
    /// Once a block has failed, the file is read no more.
    has_failed: AtomicBool,
}

impl<A: DeserializeOwned + Sync> CachedFile<A> {
    pub(crate) fn new(reader: Reader<A>) -> Self {
        let (kind, length) = reader.shape();
        let pages = length.div_ceil((PAGE_WORDS * 16 / kind.bits()) as u64);
        Self {
            reader,
            tickets: (0..pages).map(|_| 0.into()).collect(),
            has_failed: AtomicBool::new(false),
        }
    }
}

pub(crate) struct Blocks {
    pages: Pages,
    faults: Mutex<Vec<String>>,
}

impl Blocks {
    pub(crate) fn new(mib: usize) -> Result<Self, TableError> {
        Ok(Self {
            pages: Pages::new(mib).map_err(|cause| TableError::Cache { mib, cause })?,
            faults: Mutex::default(),
        })
    }

    /// A number of a file. Unless it `may_read`, only what is in memory is looked at.
    #[inline(always)]
    pub(crate) fn get<A: DeserializeOwned + Sync>(
        &self,
        file: &CachedFile<A>,
        place: usize,
        may_read: bool,
    ) -> Option<u16> {
        let bits = file.reader.shape().0.bits();
        let (at, shift) = (place * bits / 16, place * bits % 16);
        let word = match file.tickets.get(at / PAGE_WORDS)?.load(Acquire) {
            0 => None,
            ticket => self.pages.word(ticket, at % PAGE_WORDS),
        };
        match word {
            Some(word) => Some(word >> shift & u16::MAX >> (16 - bits)),
            None => may_read.then(|| self.read(file, place))?,
        }
    }

    /// Brings in the block of a number, and gives that number.
    #[cold]
    fn read<A: DeserializeOwned + Sync>(&self, file: &CachedFile<A>, place: usize) -> Option<u16> {
        let kind = file.reader.shape().0;
        let (block, at) = (place / kind.block_length(), place % kind.block_length());
        match (!file.has_failed.load(Relaxed)).then(|| file.reader.block(block))? {
            Ok(values) => {
                let first_page = (place - at) * kind.bits() / 16 / PAGE_WORDS;
                let (words, tickets) = (values.words(), &file.tickets[first_page..]);
                for (page, ticket) in words.chunks(PAGE_WORDS).zip(tickets) {
                    ticket.store(self.pages.insert(page), Release);
                }
                Some(values.get(at))
            }
            Err(fault) => {
                if !file.has_failed.swap(true, Relaxed) {
                    self.note(&fault);
                }
                None
            }
        }
    }

    pub(crate) fn note(&self, fault: &TableError) {
        log::warn!("{fault}");
        self.faults.lock().push(fault.to_string());
    }

    pub(crate) fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock())
    }
}
