//! The graph of a best-first search, as a file from which the search can go on.

use std::path::Path;

use thiserror::Error;

use super::engine::{Engine, GRAPH_SHARE};
use crate::base::envelope::{ContainerError, Format, read_file};
use crate::base::error::excerpt;
use crate::catalog::{GameSpec, GameState};
use crate::game::{DrawRules, MoveId};
use crate::games::hex::MEMO_SHARE;
use crate::search::bestfirst::{Graph, Steering};
use crate::search::{Algorithm, Line};

const FORMAT: Format = Format {
    magic: *b"DAMKATRE",
    name: "search tree",
    version: 1,
    largest: i32::MAX as usize,
};

/// What best-first search has found out about a position.
///
/// [`Engine::save_analysis`] gives its bytes, and [`Engine::resume`] goes on with it.
#[derive(Debug)]
pub struct Analysis {
    root: Box<dyn GameState>,
    graph: Graph,
}

/// An analysis that cannot be used. The caller adds the name of its file.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnalysisError {
    /// It cannot be read, or is not sound.
    #[error("{0}")]
    Unreadable(String),
    /// The file that its game is read from is not what it was.
    #[error("the rules of {0} have changed since it was saved")]
    Changed(GameSpec),
    /// The engine is set to search in another way.
    #[error("only bestfirst can go on with it, and with the evaluation that began it")]
    OtherSearch,
    /// It does not fit into the engine's memory.
    #[error("it needs a Hash of {0} or more")]
    Memory(usize),
    /// The latest search grew no graph of this position.
    #[error("the position needed no search, so there is no tree to save")]
    Empty,
    /// It does not fit into a file.
    #[error("it is larger than the limit of 2 GiB; use a smaller Hash")]
    TooLarge,
}

impl From<ContainerError> for AnalysisError {
    fn from(error: ContainerError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

fn unreadable(cause: impl ToString) -> AnalysisError {
    AnalysisError::Unreadable(cause.to_string())
}

/// The game's name, with a checksum of any rules that come from a file.
fn identity(game: &GameSpec) -> String {
    let checksum = |path| {
        format!(
            "@{:08x}",
            crc32fast::hash(&read_file(path, FORMAT.largest).unwrap_or_default())
        )
    };
    match game.variant() {
        Some(variant) => variant.identity(),
        None => game.name().to_owned() + &String::from_iter(game.files().take(16).map(checksum)),
    }
}

/// The position that a game started from, and the names of its moves.
fn history(state: &dyn GameState) -> (String, Vec<String>) {
    let (mut state, mut names) = (state.fork(), Vec::new());
    while let (key, true) = (state.key(), state.undo()) {
        let leads_there = |&id: &MoveId| {
            let mut next = state.snapshot();
            next.play(id);
            next.key() == key
        };
        names.extend(
            state
                .legal_moves()
                .into_iter()
                .find(leads_there)
                .map(|id| state.move_name(id)),
        );
    }
    names.reverse();
    (state.fen(), names)
}

impl Analysis {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, AnalysisError> {
        Self::from_bytes(&read_file(path, FORMAT.largest).map_err(unreadable)?)
    }

    /// Reads the contents of a file. If its game is described in a file, that is read too.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, AnalysisError> {
        let (stored_identity, contents) = FORMAT.unpack(bytes)?;
        let parts = Vec::from_iter(contents.splitn(5, |&byte| byte == 0));
        let [game, draws, fen, moves, nodes] = parts[..] else {
            return Err(ContainerError::Damaged("its position is missing").into());
        };
        let [game, draws, fen, moves] = [game, draws, fen, moves].map(String::from_utf8_lossy);
        let game = GameSpec::load(&game)
            .map_err(|it| unreadable(format!("its game '{}': {it}", excerpt(&game))))?;
        if identity(&game) != stored_identity {
            return Err(AnalysisError::Changed(game));
        }
        let mut root = game.start(draws.parse::<DrawRules>().map_err(unreadable)?);
        root.set_fen(&fen).map_err(unreadable)?;
        (moves.split_whitespace())
            .try_for_each(|name| root.play_text(name))
            .map_err(unreadable)?;
        let graph = Graph::read(nodes, &mut *root.typed().0.trail())?;
        Ok(Self { root, graph })
    }

    /// The game up to the position that was analysed.
    pub fn root(&self) -> &dyn GameState {
        &*self.root
    }

    /// The best `count` lines after some moves from there, each of which belongs to the position
    /// after those before it. There are none where the analysis has not been.
    pub fn lines(&self, moves: &[MoveId], count: usize) -> Vec<Line> {
        let mut trail = self.root.typed().0.trail();
        moves.iter().for_each(|id| trail.push(id.0));
        self.graph.lines(trail.key(), count)
    }

    /// The nodes that have been spent on it.
    pub fn nodes(&self) -> u64 {
        self.graph.effort
    }

    /// The least `Hash` that holds it, in MiB.
    pub fn hash_mib(&self) -> usize {
        let bytes = match self.graph.steering {
            Steering::Costs => self.graph.bytes() * GRAPH_SHARE,
            Steering::Priors => (self.graph.bytes() * MEMO_SHARE).div_ceil(MEMO_SHARE - 1),
        };
        bytes.div_ceil(1 << 20)
    }
}

impl Engine {
    /// Takes over an analysis, so that a search of its root goes on from it.
    pub fn resume(&mut self, analysis: Analysis) -> Result<(), AnalysisError> {
        let game = analysis.root.spec();
        if self.settings.algorithm_for(game) != Algorithm::BestFirst
            || self.settings.has_priors(game) != (analysis.graph.steering == Steering::Priors)
        {
            return Err(AnalysisError::OtherSearch);
        } else if analysis.hash_mib() > self.hash_mib().unwrap_or(1) {
            return Err(AnalysisError::Memory(analysis.hash_mib()));
        }
        self.set_up_for(&*analysis.root);
        self.trees.graph = analysis.graph;
        Ok(())
    }

    /// The contents of a file with all that best-first search holds on this position. Search with
    /// [`Limits::analyse`](crate::Limits::analyse), since in play the tree of draughts stays small.
    pub fn save_analysis(&self, root: &dyn GameState) -> Result<Vec<u8>, AnalysisError> {
        let ((fen, moves), game) = (history(root), root.spec());
        let mut contents = format!(
            "{game}\0{}\0{fen}\0{}\0",
            root.draw_rules(),
            moves.join(" ")
        )
        .into_bytes();
        if !self
            .trees
            .graph
            .write(root.typed().0.trail().key(), &mut contents)
        {
            return Err(AnalysisError::Empty);
        }
        let bytes =
            (contents.len() <= FORMAT.largest).then(|| FORMAT.pack(&identity(game), &contents));
        bytes
            .filter(|it| it.len() <= FORMAT.largest)
            .ok_or(AnalysisError::TooLarge)
    }
}
