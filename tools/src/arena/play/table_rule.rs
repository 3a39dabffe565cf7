//! Ends a game whose result the endgame tables know.

use std::io::Write;

use damka_engine::{Control, Engine, GameState, Limits, MAX_TABLE_PIECES, Score, Tables, Wdl};

use super::adjudication::Ruling;

/// What a proof that a win beats the draw counters may take, at each move.
const PROOF_NODES: u64 = 20_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct TableRule {
    pub(crate) tables: Option<Tables>,
    pub(crate) pieces: Option<u32>,
    /// Whether a win counts even where the draw counters might run out first.
    pub(crate) ignores_counters: bool,
}

impl TableRule {
    /// What a resumed match has to keep, if there are tables.
    pub(crate) fn terms(&self) -> Option<String> {
        let (pieces, ignores) = (
            self.pieces.unwrap_or(MAX_TABLE_PIECES),
            self.ignores_counters,
        );
        (self.tables.as_ref())
            .map(|_| format!("on, with -tbpieces {pieces} and -tbignore50 {ignores}"))
    }

    pub(super) fn ruling(&self, state: &dyn GameState) -> Option<Ruling> {
        let tables = self.tables.as_ref()?;
        let board = state.draughts()?;
        let most = (tables.pieces(board.variant())).min(self.pieces.unwrap_or(u32::MAX));
        (board.setup().squares.iter().flatten().count() <= most as usize).then_some(())?;
        let probe = tables.probe(state);
        for fault in tables.take_faults() {
            let _ = writeln!(std::io::stderr(), "Warning: {fault}");
        }
        let (probe, mover) = (probe?, state.turn().first());
        let is_sure =
            || self.ignores_counters || probe.plies_to_end.is_none() || is_proven(tables, state);
        match probe.result {
            Wdl::Draw => Some(Ruling::Level),
            Wdl::Win => is_sure().then_some(Ruling::Lost(1 - mover)),
            Wdl::Loss => is_sure().then_some(Ruling::Lost(mover)),
        }
    }
}

fn is_proven(tables: &Tables, state: &dyn GameState) -> bool {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    engine.settings.tables = Some(tables.clone());
    limits.nodes = Some(PROOF_NODES);
    let report = engine.search(state, &limits, &Control::new(), &mut |_| {});
    matches!(report.lines[0].score, Score::Win(_) | Score::Loss(_))
}
