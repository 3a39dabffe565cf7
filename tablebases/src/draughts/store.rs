//! Probes: a folder of tables behind a bounded cache of blocks, which all threads share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use damka_engine::Tables;
use damka_engine::draughts::Variant;
use damka_engine::endings::{Ending, Measure, TableSource, TableValue};
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::folder::{About, Folder, MEASURES, kind};
use super::index::Index;
use super::slice::Slice;
use crate::container::{Reader, Values};
use crate::error::TableError;

/// The cache unless another size is asked for, in MiB. It holds a billion results.
pub const DEFAULT_CACHE_MIB: usize = 256;

/// Opens the tables in a folder, for any variants. The cache grows to `cache_mib` as it is used.
///
/// Files are read only when a probe needs them; see [`Tables::take_faults`] for those that fail.
pub fn open(path: &Path, cache_mib: usize) -> Result<Tables, TableError> {
    let mut shelves: Vec<Shelf> = Vec::new();
    let failed = |error| TableError::unusable(path, error);
    for entry in path.read_dir().map_err(failed)? {
        let name = entry.map_err(failed)?.file_name();
        let Some((game, slice)) = name.to_str().and_then(Folder::read_name) else {
            continue;
        };
        let known = shelves
            .iter_mut()
            .find(|it| it.folder.variant.name() == game);
        if let Some(shelf) = known {
            shelf.pieces = shelf.pieces.max(slice.pieces());
        } else if let Some(variant) = Variant::all().iter().find(|it| it.name() == game) {
            shelves.push(Shelf {
                folder: Folder::new(path, variant),
                pieces: slice.pieces(),
                tables: (0..Slice::NUMBERS * MEASURES.len())
                    .map(|_| OnceCell::new())
                    .collect(),
            });
        }
    }
    let bytes = (cache_mib as u64).saturating_mul(1 << 20);
    Ok(Tables::new(Store {
        path: path.to_owned(),
        shelves,
        blocks: Cache::with_weighter((bytes / 4_096).min(1 << 16) as usize, bytes, BlockBytes),
        faults: Mutex::default(),
    }))
}

#[derive(Clone)]
struct BlockBytes;

impl Weighter<u64, Arc<Values>> for BlockBytes {
    fn weight(&self, _: &u64, block: &Arc<Values>) -> u64 {
        /// The cache's own entry, and the allocator's.
        const OVERHEAD: usize = 128;
        (block.bytes() + OVERHEAD) as u64
    }
}

struct Store {
    path: PathBuf,
    shelves: Vec<Shelf>,
    /// By shelf, table and block.
    blocks: Cache<u64, Arc<Values>, BlockBytes>,
    faults: Mutex<Vec<String>>,
}

/// One variant's tables.
struct Shelf {
    folder: Folder,
    pieces: u32,
    /// By slice and measure. `None` for a file that could not be opened.
    tables: Vec<OnceCell<Option<Box<Table>>>>,
}

struct Table {
    reader: Reader<About>,
    index: Index<u128>,
    /// Once a block has failed, the file is read no more.
    has_failed: AtomicBool,
}

impl Store {
    fn note(&self, fault: &TableError) {
        log::warn!("{fault}");
        self.faults.lock().push(fault.to_string());
    }

    fn open_table(&self, folder: &Folder, slice: Slice, measure: Measure) -> Option<Box<Table>> {
        match folder.open(slice, measure) {
            Ok(reader) => Some(Box::new(Table {
                reader,
                index: folder.index(slice),
                has_failed: AtomicBool::new(false),
            })),
            // Distances are optional.
            Err(TableError::Missing(_)) if measure != Measure::Outcome => None,
            Err(fault) => {
                self.note(&fault);
                None
            }
        }
    }

    #[cold]
    fn read(&self, table: &Table, block: usize, key: u64) -> Option<Arc<Values>> {
        match (!table.has_failed.load(Relaxed)).then(|| table.reader.block(block))? {
            Ok(values) => {
                let values = Arc::new(values);
                self.blocks.insert(key, Arc::clone(&values));
                Some(values)
            }
            Err(fault) => {
                if !table.has_failed.swap(true, Relaxed) {
                    self.note(&fault);
                }
                None
            }
        }
    }

    fn shelf(&self, variant: &Variant) -> Option<(usize, &Shelf)> {
        let mut shelves = self.shelves.iter().enumerate();
        shelves.find(|(_, shelf)| std::ptr::eq(shelf.folder.variant, variant))
    }
}

impl TableSource for Store {
    fn pieces(&self, variant: &Variant) -> u32 {
        self.shelf(variant).map_or(0, |(_, shelf)| shelf.pieces)
    }

    fn get(
        &self,
        variant: &Variant,
        ending: &Ending<u128>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue> {
        let ((nth, shelf), slice) = (self.shelf(variant)?, Slice::of(ending));
        (slice.is_valid() && slice.pieces() <= shelf.pieces).then_some(())?;
        let place = slice.number() * MEASURES.len() + measure as usize;
        let table = match may_read {
            true => {
                shelf.tables[place].get_or_init(|| self.open_table(&shelf.folder, slice, measure))
            }
            false => shelf.tables[place].get()?,
        };
        let table = table.as_ref()?;
        let (number, length) = (
            table.index.number(slice, ending),
            kind(measure).block_length(),
        );
        let (block, at) = (number >> length.ilog2(), number & (length - 1));
        let key = (nth as u64) << 56 | (place as u64) << 40 | block as u64;
        let cached = self.blocks.get(&key);
        let values = cached.or_else(|| may_read.then(|| self.read(table, block, key))?)?;
        Some(TableValue(values.get(at)))
    }

    fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock())
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tables({})", self.path.display())
    }
}
