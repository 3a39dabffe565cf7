//! Plays games into chunks of training data.
//!
//! A chunk depends only on the settings and its number, and appears whole or not at all. So a rerun
//! skips what exists, and any split among threads or machines gives the same files.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ThreadTime;
use damka_engine::Tables;
use damka_files::JobLock;
use damka_jobs::{Shard, Workers};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::TrainError;
use crate::ledger::Ledger;
use crate::player::{GAMES_PER_CHUNK, SelfPlayer};
use crate::pupil::Pupil;
use crate::trainer::{Event, Trainer};
use crate::{data, draughts, hex, record};

/// Games end all over the tables, and unpacking a block takes as long as the search for a move.
const TABLE_CACHE_MIB: usize = 512;

/// How much is played.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Amount {
    /// The number of games, which is rounded up to a hundred.
    pub games: u64,
    /// The nodes searched for each move.
    pub nodes: u64,
    /// The share of games whose ending is played a second time, from 0 to 1.
    pub endings: f32,
    /// A folder of endgame tables, for the players to search with and to judge the results.
    pub tablebase_path: Option<PathBuf>,
}

impl Trainer<'_> {
    /// Plays the games of `shard` that `folder` does not hold yet.
    pub fn selfplay(&self, amount: &Amount, folder: &Path, shard: Shard) -> Result<(), TrainError> {
        if matches!(self.pupil, Pupil::Hex { .. }) && amount.endings > 0.0 {
            return Err(TrainError::NotForHex("--endings"));
        }
        let weights = self.from.load(self.pupil)?;
        let tables = amount
            .tablebase_path
            .as_deref()
            .map(|it| self.open_tables(it))
            .transpose()?;
        let settings = json!({
            "format": 1, "game": self.pupil.identity(), "nodes": amount.nodes, "seed": self.seed,
            "weights": self.from.checksum(weights.as_ref()),
            "table pieces": tables.as_ref().map(|it| it.1),
            "size": self.pupil.spec().hex().map(|it| it.rows),
            "endings": (amount.endings > 0.0).then(|| amount.endings.to_string()),
        });
        // Shards may share a folder, so each has its own record and lock.
        let name = format!("shard-{}.json", shard.to_string().replace('/', "-of-"));
        record::begin_or_resume(folder, &name, &settings)?;
        let _lock = JobLock::acquire(&folder.join(&name))?;
        let ledger = Ledger::new(&folder.join(name));

        let chunks =
            (0..shard.share(amount.games.div_ceil(GAMES_PER_CHUNK))).map(|nth| shard.item(nth));
        let missing =
            Vec::from_iter(chunks.filter(|&index| !data::chunk_path(folder, index).exists()));
        let (games, started) = (missing.len() as u64 * GAMES_PER_CHUNK, Instant::now());
        (self.observer)(Event::Begun(games))?;
        let player = |_| -> Result<Box<dyn SelfPlayer>, TrainError> {
            let (weights, tables) = (weights.clone(), tables.clone().map(|it| it.0));
            Ok(match self.pupil {
                Pupil::Draughts(variant) => Box::new(draughts::Player::new(
                    variant,
                    weights,
                    (amount.nodes, amount.endings),
                    tables,
                )?),
                Pupil::Hex { side } => Box::new(hex::Player::new(side, weights, amount.nodes)?),
            })
        };
        let workers = Workers::new((0..self.threads).map(player).collect::<Result<_, _>>()?)?;
        let sizes = workers.try_map(missing, |player, index| {
            let started = ThreadTime::now();
            let size = self.play_chunk(&mut **player, folder, index)?;
            ledger.add(started.elapsed())?;
            Ok::<_, TrainError>(size)
        })?;
        let (positions, seconds) = (sizes.iter().sum(), started.elapsed().as_secs_f64());
        Ok((self.observer)(Event::Played {
            games,
            positions,
            seconds,
        })?)
    }

    /// Gives the tables, and the most pieces that they cover.
    fn open_tables(&self, folder: &Path) -> Result<(Tables, u32), TrainError> {
        let Pupil::Draughts(variant) = self.pupil else {
            return Err(TrainError::NotForHex("--tablebase-path"));
        };
        let tables = damka_tablebases::open(folder, TABLE_CACHE_MIB)?;
        match tables.pieces(variant) {
            0 => Err(TrainError::NoTables(folder.into(), variant.name())),
            pieces => Ok((tables, pieces)),
        }
    }

    /// Plays and stores one chunk, and gives the number of its positions.
    fn play_chunk(
        &self,
        player: &mut dyn SelfPlayer,
        folder: &Path,
        index: u64,
    ) -> Result<usize, TrainError> {
        let (mut random, mut records) = (ChaCha8Rng::seed_from_u64(self.seed), Vec::new());
        random.set_stream(index);
        let positions = player.play_chunk(&mut random, &|| self.advance(1), &mut records)?;
        data::write_chunk(&data::chunk_path(folder, index), self.pupil, &records)?;
        Ok(positions)
    }
}
