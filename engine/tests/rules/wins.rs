//! Each way to win.

use damka_engine::draughts::Variant;

use crate::{names, play, state};

/// The winning seat and the reason.
fn result(game: &str, fen: &str, moves: &str) -> Option<(usize, String)> {
    let mut state = state(game, fen);
    play(&mut *state, moves);
    state
        .outcome()
        .map(|outcome| (outcome.winner().unwrap(), outcome.reason))
}

#[test]
fn a_side_without_pieces_loses_except_in_the_giveaway_games() {
    for variant in Variant::all() {
        let fen = if variant.name() == "turkish" {
            "W:W:Bd5"
        } else {
            "W:W:B15"
        };
        let white = usize::from(["english", "pool", "thai"].contains(&variant.name()));
        let gives_away = ["antidraughts", "russian-giveaway"].contains(&variant.name());
        let winner = if gives_away { white } else { 1 - white };
        assert_eq!(
            result(variant.name(), fen, ""),
            Some((winner, "White has no pieces left".into()))
        );
    }
}

#[test]
fn a_blocked_side_loses_except_in_the_giveaway_games() {
    let blocked = |seat| Some((seat, "White has no legal move".to_owned()));
    assert_eq!(result("international", "W:W46:B41,37", ""), blocked(1));
    assert_eq!(result("antidraughts", "W:W46:B41,37", ""), blocked(0));
    assert_eq!(result("russian", "W:Wa1:Bb2,c3", ""), blocked(1));
    assert_eq!(result("russian-giveaway", "W:Wa1:Bb2,c3", ""), blocked(0));
}

#[test]
fn the_frisian_king_limit_can_leave_a_side_without_a_move() {
    assert_eq!(result("frisian", "W:WK50,15:B10,4,5", ""), None);
    assert_eq!(
        result("frisian", "W:WK50,15:B10,4,5:S50=3", ""),
        Some((1, "White has no legal move".into()))
    );
}

#[test]
fn the_first_king_wins_breakthrough() {
    assert_eq!(
        result("breakthrough", "W:W6:B20,21", "6-1"),
        Some((0, "White has a king".into()))
    );
    assert_eq!(
        result("breakthrough", "B:W30,31:B45", "45-50"),
        Some((1, "Black has a king".into()))
    );
    assert_eq!(
        result("breakthrough", "W:WK1:B20", ""),
        Some((0, "White has a king".into()))
    );
    assert!(names(&*state("breakthrough", "B:WK1,25:B20")).is_empty());
}

#[test]
fn passing_the_far_row_does_not_win_breakthrough() {
    assert_eq!(result("breakthrough", "W:W11:B7,8,20", "11x13"), None);
}

#[test]
fn a_turkish_man_is_crowned_only_when_its_capture_ends() {
    let mut state = state("turkish", "W:Wc6:Bc7,Kd8,h5");
    play(&mut *state, "c6xe8");
    assert_eq!(state.fen(), "B:WKe8:Bh5");
    assert_eq!(
        names(&*crate::state("turkish", "W:Wc6:Bc7,Kf8,h5")),
        ["c6xc8"]
    );
}
