//! What is known of boards that are too large to search.

use super::{Colour, Hex, Position, SWAP};
use crate::game::Wdl;
use crate::solve::{Finding, STRATEGY_STEALING};

const MIRROR: &str = "the mirror strategy";

/// What [`of`] knows, unless that is a win without the move that leads to it.
pub(super) fn constructive(hex: &Hex, position: &Position) -> Option<Finding<u16>> {
    of(hex, position).filter(|it| it.best.is_some() || it.result == Wdl::Loss)
}

pub(super) fn of(hex: &Hex, position: &Position) -> Option<Finding<u16>> {
    let is_new = hex.is_new(position);
    // With a single row, Black's first stone ends the game before any swap.
    if is_new && hex.has_swap && !position.is_swapped && position.turn == 0 && hex.board.rows > 1 {
        return Some(Finding::decided(
            false,
            None,
            "the swap rule: the second player takes the winning side",
        ));
    }
    match mirror(hex, position) {
        Some(lost) if hex.may_swap(position) && lost.best.is_none() => {
            Some(Finding::decided(true, Some(SWAP), MIRROR))
        }
        None if is_new => Some(Finding::decided(true, None, STRATEGY_STEALING)),
        found => found,
    }
}

/// On unequal sides, whoever has the shorter way answers each stone on its mirror image.
fn mirror(hex: &Hex, position: &Position) -> Option<Finding<u16>> {
    let (rows, columns) = (hex.board.rows, hex.board.columns);
    (rows != columns && position.connected.is_none()).then_some(())?;
    let (owner, side): (Colour, _) = (usize::from(columns < rows), rows.min(columns));
    let cell = |across, along| {
        if owner == 0 {
            along * columns + across
        } else {
            across * columns + along
        }
    };
    let (own, other) = (position.stones[owner], position.stones[1 - owner]);
    let (mut answer, mut free) = (None, None);
    for (across, along) in
        (0..side).flat_map(|across| (0..side - across).map(move |along| (across, along)))
    {
        let pair = [cell(across, along), cell(side - along, side - 1 - across)];
        if pair.iter().any(|&cell| own.has(cell)) {
            continue;
        }
        match pair.map(|cell| other.has(cell)) {
            [false, false] => free = Some(pair[0]),
            [first, second] if first != second && position.turn == owner && answer.is_none() => {
                answer = Some(pair[usize::from(first)]);
            }
            _ => return None,
        }
    }
    let best = answer.or(free).or(hex.empty(position).first());
    Some(Finding::decided(
        position.turn == owner,
        best.map(|cell| cell as u16),
        MIRROR,
    ))
}
