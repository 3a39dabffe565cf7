//! The files of one preference in a folder, and how each is made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use damka_engine::otrio::Preference;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::induction::{Stretch, solve_class};
use super::layer::{LAST_LAYER, Layer, Part};
use crate::container::{self, Kind, Reader};
use crate::error::TableError;

/// Far fewer than a process may have.
const OPEN_FILES: usize = 256;

/// How many states of a part have each value. Those that cannot occur count as draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartSummary {
    /// Nobody wins.
    pub draws: u64,
    /// By seat.
    pub wins: [u64; 3],
}

/// What a file's numbers mean.
#[derive(Serialize, Deserialize)]
pub(super) struct About {
    game: String,
    part: String,
    first_state: u64,
    summary: PartSummary,
}

/// The layers of one preference in one folder.
pub struct LayerFolder {
    path: PathBuf,
    pub(super) preference: Preference,
    /// By layer and part.
    readers: Cache<(usize, usize), Arc<Reader<About>>>,
}

impl LayerFolder {
    /// It reads nothing yet.
    pub fn new(path: &Path, preference: Preference) -> Self {
        Self {
            path: path.to_owned(),
            preference,
            readers: Cache::new(OPEN_FILES),
        }
    }

    /// Where a part belongs.
    pub fn file(&self, part: Part) -> PathBuf {
        self.path
            .join(format!("otrio-{}-{part}.val", self.preference))
    }

    /// The layer in the name of one of its files.
    pub(super) fn layer_in_name(&self, name: &str) -> Option<usize> {
        let part = name
            .strip_prefix("otrio-")?
            .strip_prefix(self.preference.name())?
            .strip_suffix(".val")?;
        part.split('-')
            .nth(1)?
            .parse()
            .ok()
            .filter(|layer| (1..=LAST_LAYER).contains(layer))
    }

    /// The layers that have a file, the last first.
    pub fn present(&self) -> Vec<&'static Layer> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let mut layers =
            Vec::from_iter(entries.filter_map(|it| self.layer_in_name(it.file_name().to_str()?)));
        layers.sort_unstable();
        layers.dedup();
        layers.into_iter().rev().map(Layer::get).collect()
    }

    /// The summary of a part, and the size of its file.
    pub fn summary(&self, part: Part) -> Result<(PartSummary, u64), TableError> {
        let reader = self.open(part)?;
        Ok((reader.about().summary, reader.file_bytes()))
    }

    /// The contents of a part's file, from the files of the next layer. `progress` gets the states
    /// of each class that is solved.
    pub fn build(
        &self,
        part: Part,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<u8>, TableError> {
        let solve = |class| {
            let places = part.places(class);
            // Bytes keep their place in the file, so neighbours share one at most.
            let (mut packed, mut at) = (
                vec![0; places.end.div_ceil(4) - places.start / 4],
                places.start % 4,
            );
            let pack = |codes: &[u8]| {
                for code in codes {
                    packed[at / 4] |= code << (at % 4 * 2);
                    at += 1;
                }
            };
            let source = |layer, class| self.stretch(layer, class);
            solve_class(
                part.layer,
                &part.layer.class(class),
                self.preference,
                &source,
                pack,
            )?;
            progress(places.len() as u64);
            Ok((places.start / 4, packed))
        };
        let classes: Vec<_> = part
            .classes()
            .into_par_iter()
            .with_max_len(1)
            .map(solve)
            .collect::<Result<_, _>>()?;
        let mut packed = vec![0; (part.size() as usize).div_ceil(4)];
        for (start, class) in classes {
            packed[start..]
                .iter_mut()
                .zip(class)
                .for_each(|(byte, more)| *byte |= more);
        }
        Ok(self.encode(part, &packed))
    }

    pub(super) fn encode(&self, part: Part, packed: &[u8]) -> Vec<u8> {
        let mut bytes = [0_u64; 256];
        packed
            .iter()
            .for_each(|&byte| bytes[usize::from(byte)] += 1);
        let count = |code: usize| {
            let in_byte =
                |byte: usize| (0..4).filter(|at| byte >> (2 * at) & 3 == code).count() as u64;
            (0..256)
                .map(|byte| bytes[byte] * in_byte(byte))
                .sum::<u64>()
        };
        let wins = [1, 2, 3].map(count);
        let summary = PartSummary {
            draws: part.size() - wins.iter().sum::<u64>(),
            wins,
        };
        container::write_quaternary(&self.about(part, summary), part.size(), packed)
    }

    pub(super) fn stretch(
        &self,
        layer: &'static Layer,
        class: usize,
    ) -> Result<Stretch, TableError> {
        let part = layer.part_with(class);
        let open = || self.open(part).map(Arc::new);
        self.readers
            .get_or_insert_with(&(layer.pieces(), part.number), open)?
            .stretch(part.places(class))
    }

    fn about(&self, part: Part, summary: PartSummary) -> About {
        About {
            game: format!("otrio:players=3,prefer={}", self.preference),
            part: part.to_string(),
            first_state: part.states().start,
            summary,
        }
    }

    pub(super) fn open(&self, part: Part) -> Result<Reader<About>, TableError> {
        let path = self.file(part);
        let reader = Reader::<About>::open(&path)?;
        let (found, wanted) = (reader.about(), self.about(part, PartSummary::default()));
        if (&found.game, &found.part) != (&wanted.game, &wanted.part) {
            Err(TableError::unusable(
                &path,
                format_args!("it holds part {} of {}", found.part, found.game),
            ))
        } else if (found.first_state, reader.shape())
            != (wanted.first_state, (Kind::Quaternary, part.size()))
        {
            Err(TableError::unusable(
                &path,
                "it was built with another index",
            ))
        } else {
            Ok(reader)
        }
    }
}
