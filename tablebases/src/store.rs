//! Probes: the tables of a folder, each opened when it is first needed.

use std::fmt;
use std::path::{Path, PathBuf};

use damka_engine::Tables;
use damka_engine::draughts::Variant;
use damka_engine::endings::{
    Bits, Ending, Measure, TableSource, TableValue, with_best_instructions,
};
use damka_engine::otrio::{Board, End, Preference};
use once_cell::sync::OnceCell;

use crate::cache::{Blocks, CachedFile};
use crate::draughts::folder::{About, Folder, MEASURES};
use crate::draughts::index::Index;
use crate::draughts::slice::Slice;
use crate::error::TableError;
use crate::otrio::shelf::LayerShelf;

/// The cache unless another size is asked for, in MiB. It holds a billion results.
pub const DEFAULT_CACHE_MIB: usize = 256;

/// Opens the tables in a folder, for any games. The cache grows to `cache_mib` as it is used.
///
/// Files are read only when a probe needs them; see [`Tables::take_faults`] for those that fail.
pub fn open(path: &Path, cache_mib: usize) -> Result<Tables, TableError> {
    let mut shelves: Vec<Shelf> = Vec::new();
    let mut layers = Vec::from_iter(Preference::ALL.iter().map(|&it| LayerShelf::new(path, it)));
    let failed = |error| TableError::unusable(path, error);
    for entry in path.read_dir().map_err(failed)? {
        let name = entry.map_err(failed)?.file_name();
        layers
            .iter_mut()
            .for_each(|shelf| shelf.notice(&name.to_string_lossy()));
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
    Ok(Tables::new(Store {
        path: path.to_owned(),
        shelves,
        layers,
        blocks: Blocks::new(cache_mib)?,
    }))
}

struct Store {
    path: PathBuf,
    shelves: Vec<Shelf>,
    /// By preference.
    layers: Vec<LayerShelf>,
    blocks: Blocks,
}

/// One variant's tables.
struct Shelf {
    folder: Folder,
    pieces: u32,
    /// By slice and measure. `None` for a file that could not be opened.
    tables: Vec<OnceCell<Option<Box<Table>>>>,
}

struct Table {
    file: CachedFile<About>,
    index: AnyIndex,
}

/// Most boards fit a single word, which is quicker.
enum AnyIndex {
    Narrow(Index<u64>),
    Wide(Index<u128>),
}

#[inline(always)]
fn narrowed(ending: &Ending<u128>) -> Ending<u64> {
    let narrow = |[first, second]: [u128; 2]| [first.resized(), second.resized()];
    Ending {
        men: narrow(ending.men),
        kings: narrow(ending.kings),
        mover: ending.mover,
        streaks: ending.streaks,
    }
}

impl Store {
    #[cold]
    fn open_table(&self, folder: &Folder, slice: Slice, measure: Measure) -> Option<Box<Table>> {
        match folder.open(slice, measure) {
            Ok(reader) => Some(Box::new(Table {
                file: CachedFile::new(reader),
                index: match folder.variant.is_wide() {
                    true => AnyIndex::Wide(folder.index(slice)),
                    false => AnyIndex::Narrow(Index::new(
                        &folder.variant.ending_rules().geometry(),
                        slice,
                    )),
                },
            })),
            // Distances are optional.
            Err(TableError::Missing(_)) if measure != Measure::Outcome => None,
            Err(fault) => {
                self.blocks.note(&fault);
                None
            }
        }
    }

    #[inline(always)]
    fn look_up(
        &self,
        shelf: &Shelf,
        ending: &Ending<u128>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue> {
        let slice = Slice::of(ending);
        (slice.is_valid() && slice.pieces() <= shelf.pieces).then_some(())?;
        let place = slice.number() * MEASURES.len() + measure as usize;
        let table = match may_read {
            true => {
                shelf.tables[place].get_or_init(|| self.open_table(&shelf.folder, slice, measure))
            }
            false => shelf.tables[place].get()?,
        };
        let table = table.as_ref()?;
        let number = match &table.index {
            AnyIndex::Narrow(index) => index.number(slice, &narrowed(ending)),
            AnyIndex::Wide(index) => index.number(slice, ending),
        };
        self.blocks
            .get(&table.file, number, may_read)
            .map(TableValue)
    }

    fn shelf(&self, variant: &Variant) -> Option<&Shelf> {
        self.shelves
            .iter()
            .find(|shelf| std::ptr::eq(shelf.folder.variant, variant))
    }
}

impl TableSource for Store {
    fn pieces(&self, variant: &Variant) -> u32 {
        self.shelf(variant).map_or(0, |shelf| shelf.pieces)
    }

    fn get(
        &self,
        variant: &Variant,
        ending: &Ending<u128>,
        measure: Measure,
        may_read: bool,
    ) -> Option<TableValue> {
        let shelf = self.shelf(variant)?;
        with_best_instructions(
            #[inline(always)]
            || self.look_up(shelf, ending, measure, may_read),
        )
    }

    fn otrio_layers(&self, preference: Preference) -> u32 {
        self.layers[preference as usize].present()
    }

    fn otrio_end(&self, preference: Preference, board: &Board) -> Option<End> {
        self.layers[preference as usize].get(board, &self.blocks)
    }

    fn take_faults(&self) -> Vec<String> {
        self.blocks.take_faults()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tables({})", self.path.display())
    }
}
