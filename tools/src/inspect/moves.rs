//! `damka moves`

use damka_engine::{GameState, MoveId};
use serde_json::json;

use crate::failure::Outcome;
use crate::flags::{OutputFlag, PositionFlags};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

pub(super) fn run(args: &Args) -> Outcome {
    let state = args.position.state()?;
    for id in in_reading_order(&*state) {
        let name = state.move_name(id);
        let mut json = json!({ "move": name });
        if state.draughts().is_some() {
            let mut detail = state.move_detail(id);
            detail.victims.sort_by_key(|square| reading_order(square));
            json["from"] = json!(detail.route.first());
            json["to"] = json!(detail.route.last());
            json["captured"] = json!(detail.victims);
            json["route"] = json!(detail.route);
        }
        args.output.print(name, json)?;
    }
    Ok(())
}

/// The legal moves, sorted by the cells on their routes.
pub(super) fn in_reading_order(state: &dyn GameState) -> Vec<MoveId> {
    let mut moves = state.legal_moves();
    moves.sort_by_cached_key(|&id| {
        let route = state.move_detail(id).route;
        route
            .iter()
            .map(|cell| reading_order(cell))
            .collect::<Vec<_>>()
    });
    moves
}

/// Puts `9` before `10`, and `a3` before `b2`.
fn reading_order(cell: &str) -> (usize, String) {
    (cell.len(), cell.to_owned())
}
