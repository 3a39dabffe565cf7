//! What people call the seats of a game, and where those sit.

use damka_engine::{DrawRules, GameSpec, Seat};

/// By seat.
pub(crate) fn names(game: &GameSpec) -> Vec<String> {
    let colours = |colours: &[&str]| {
        colours[..game.seats()]
            .iter()
            .map(|&it| it.to_owned())
            .collect()
    };
    match game.variant().map(|variant| variant.first_mover()) {
        Some(first) => vec![first.to_string(), first.opponent().to_string()],
        None if game.hex().is_some_and(|rules| !rules.has_swap) => colours(&["Black", "White"]),
        None if game.otrio().is_some() => colours(&["Red", "Blue", "Green", "Purple"]),
        None => (1..=game.seats())
            .map(|player| format!("p{player}"))
            .collect(),
    }
}

/// The seat whose pieces start on the lowest row, if any start on the board.
pub(crate) fn at_bottom(game: &GameSpec) -> Option<Seat> {
    let cells = game.start(DrawRules::None).cells();
    let owners = cells
        .iter()
        .filter_map(|cell| Some((cell.y, cell.pieces.first()?.0)));
    owners.min().map(|(_, seat)| seat)
}
