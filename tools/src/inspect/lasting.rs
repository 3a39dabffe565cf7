//! `damka analyse --tree`: an analysis that is saved as it goes, and can be opened and continued.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use damka_engine::{
    Algorithm, Analysis, AnalysisError, Control, Engine, GameState, Limits, MoveError, Report,
};
use damka_files::{Guard, JobLock, Kind, Output};

use crate::failure::Failure;
use crate::flags::{PositionFlags, SearchFlags, play_all};
use crate::interrupt;

/// A kill loses at most this much of the search.
const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(300);

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("cannot use the tree in {file}: {1}", file = .0.display())]
    Unusable(PathBuf, AnalysisError),
    #[error("{file} holds the analysis of {1} at '{2}': leave out the position to go on with it", file = .0.display())]
    OtherPosition(PathBuf, String, String),
    #[error("--tree needs --search bestfirst, which is its default")]
    OtherSearch,
    #[error("--look, move {0}: {1}")]
    Move(usize, MoveError),
    #[error("the tree in {} does not reach that position", .0.display())]
    Unreached(PathBuf),
}

fn unusable(path: &Path) -> impl Fn(AnalysisError) -> Refusal {
    |cause| Refusal::Unusable(path.into(), cause)
}

/// Reads a tree, which has to be of the position that the flags name, if they name one.
fn open(path: &Path, position: &PositionFlags) -> Result<Analysis, Failure> {
    let analysis = Analysis::read(path).map_err(unusable(path))?;
    let (root, named) = (analysis.root(), position.state_in(analysis.root().spec())?);
    let is_other_game = named.spec() != root.spec()
        || position.draw_rules != root.draw_rules() && position.draw_rules != Default::default();
    if is_other_game || (position.names_a_position() && named.key() != root.key()) {
        let game = format!("{} ({} draw rules)", root.spec(), root.draw_rules());
        return Err(Refusal::OtherPosition(path.into(), game, root.fen()).into());
    }
    Ok(analysis)
}

/// The position after `moves` from the tree's root, and the lines that the tree has there.
pub(super) fn look(
    path: &Path,
    moves: &str,
    position: &PositionFlags,
    search: &SearchFlags,
) -> Result<(Box<dyn GameState>, Report), Failure> {
    let analysis = open(path, position)?;
    let (mut state, mut report) = (analysis.root().fork(), Report::default());
    let moves = play_all(&mut *state, moves.split_whitespace())
        .map_err(|(nth, cause)| Refusal::Move(nth, cause))?;
    (report.lines, report.nodes) = (
        analysis.lines(&moves, search.options()?.settings().multi_pv),
        analysis.nodes(),
    );
    if report.lines.is_empty() && state.outcome().is_none() {
        return Err(Refusal::Unreached(path.into()).into());
    }
    Ok((state, report))
}

/// The file of an analysis, which no other may write meanwhile.
pub(super) struct Lasting {
    file: Output,
    _lock: JobLock,
}

impl Lasting {
    /// Gives an engine that has what the file holds, if it exists, and the position to search.
    pub(super) fn begin(
        path: &Path,
        position: &PositionFlags,
        search: &SearchFlags,
    ) -> Result<(Self, Engine, Box<dyn GameState>), Failure> {
        let file = Guard::default().output(path, Kind::ANALYSIS)?;
        let _lock = JobLock::acquire(path)?;
        let is_begun = path.metadata().is_ok_and(|it| it.len() > 0);
        let saved = is_begun.then(|| open(path, position)).transpose()?;
        let state = saved
            .as_ref()
            .map_or_else(|| position.state(), |it| Ok(it.root().fork()))?;
        let mut engine = search.engine(state.spec())?;
        if !matches!(
            engine.settings.algorithm,
            Algorithm::Auto | Algorithm::BestFirst
        ) {
            return Err(Refusal::OtherSearch.into());
        }
        engine.settings.algorithm = Algorithm::BestFirst;
        engine.prepare(state.spec())?;
        if let Some(analysis) = saved {
            if engine.hash_mib() < Some(analysis.hash_mib()) && !search.options()?.is_set("Hash") {
                engine.set_hash(analysis.hash_mib())?;
            }
            engine.resume(analysis).map_err(unusable(path))?;
        }
        Ok((Self { file, _lock }, engine, state))
    }

    /// Searches, and saves the tree now and then, at the end, and on Ctrl-C.
    pub(super) fn search(
        &self,
        engine: &mut Engine,
        state: &dyn GameState,
        limits: &Limits,
        show: &mut dyn FnMut(&Report) -> io::Result<()>,
    ) -> Result<Report, Failure> {
        let (interrupted, mut done) = (interrupt::flag()?, Report::default());
        loop {
            let time_left = limits
                .move_time
                .map_or(Duration::MAX, |it| it.saturating_sub(done.elapsed));
            let mut part = limits.clone();
            part.move_time = Some(time_left.min(TIME_BETWEEN_SAVES));
            part.nodes = limits.nodes.map(|it| it.saturating_sub(done.nodes));
            let in_all = |report: &Report| {
                let mut report = report.clone();
                report.nodes += done.nodes;
                report.table_hits += done.table_hits;
                report.elapsed += done.elapsed;
                report
            };
            let control = Control::new();
            let report = stopping_on(&interrupted, &control, || {
                engine.search(state, &part, &control, &mut |report| {
                    if show(&in_all(report)).is_err() {
                        control.stop();
                    }
                })
            });
            let has_used_its_part = report.elapsed >= TIME_BETWEEN_SAVES * 99 / 100;
            done = in_all(&report);
            match engine.save_analysis(state) {
                Err(AnalysisError::Empty) if state.legal_moves().is_empty() => {}
                saved => self
                    .file
                    .replace(&saved.map_err(unusable(self.file.path()))?)?,
            }
            if control.is_stopped() || !has_used_its_part || time_left <= TIME_BETWEEN_SAVES {
                return Ok(done);
            }
        }
    }
}

/// Does `work`, and stops `control` if the flag is raised meanwhile.
fn stopping_on<R>(flag: &AtomicBool, control: &Control, work: impl FnOnce() -> R) -> R {
    // Nothing is sent: the channel closes when the work ends.
    let (working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let _working = working;
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                if flag.load(Relaxed) {
                    control.stop();
                }
            }
        });
        work()
    })
}
