//! Each draw rule, by playing aimless moves until the game ends.

use std::collections::HashSet;

use damka_engine::DrawRules::{self, Federation, Lidraughts};
use damka_engine::GameState;

use crate::{play, state, state_under};

fn is_capture_on(state: &dyn GameState) -> bool {
    state
        .legal_moves()
        .first()
        .is_some_and(|&id| !state.move_detail(id).victims.is_empty())
}

/// Plays up to `plies` king moves that offer no capture, repeat nothing and pass `allowed`.
/// It stops early if the game ends, and backs up if it runs into a corner.
fn shuffle(
    state: &mut dyn GameState,
    plies: usize,
    allowed: &dyn Fn(&dyn GameState) -> bool,
    seen: &mut HashSet<u64>,
) -> bool {
    if plies == 0 || state.outcome().is_some() {
        return true;
    }
    let draughts = state.draughts().unwrap();
    let squares = draughts.setup().squares;
    let mut moves = state.legal_moves();
    moves.retain(|&id| {
        squares[usize::from(draughts.route(id).from) - 1]
            .unwrap()
            .king
    });
    for id in moves {
        state.play(id);
        let is_aimless = !is_capture_on(state) && !state.legal_moves().is_empty() && allowed(state);
        if is_aimless && seen.insert(state.key()) && shuffle(state, plies - 1, allowed, seen) {
            return true;
        }
        state.undo();
    }
    false
}

/// Whether no black piece stands on the long diagonal.
fn off_diagonal(state: &dyn GameState) -> bool {
    let is_black = |pieces: &[(usize, &str)]| pieces.first().is_some_and(|piece| piece.0 == 1);
    !state
        .cells()
        .iter()
        .any(|cell| cell.x == cell.y && is_black(&cell.pieces))
}

fn wander(state: &mut dyn GameState, plies: usize) {
    let mut seen = HashSet::from([state.key()]);
    assert!(
        shuffle(state, plies, &off_diagonal, &mut seen),
        "{} {}",
        state.spec(),
        state.fen()
    );
}

/// The plies from here to the draw, and its reason.
fn draw_after(state: &mut dyn GameState) -> (usize, String) {
    let start = state.plies();
    wander(state, 300);
    let outcome = state.outcome().expect("the game ends");
    assert_eq!(outcome.payoffs, [0.5, 0.5]);
    assert!(
        !state.legal_moves().is_empty(),
        "a drawn game can be played on"
    );
    (state.plies() - start, outcome.reason)
}

#[track_caller]
fn assert_drawn(rules: DrawRules, game: &str, fen: &str, moves: usize, reason: &str) {
    let (plies, given) = draw_after(&mut *state_under(rules, game, fen));
    assert_eq!(plies, 2 * moves, "{game} {rules}: {given}");
    assert!(given.contains(reason), "{game} {rules}: {given}");
}

#[test]
fn repetition() {
    let cases = [
        (
            "international",
            "W:WK47,K48:BK3,K4",
            "47-42 4-9 42-47 9-4",
            3,
        ),
        (
            "antidraughts",
            "W:WK47,K48:BK3,K4",
            "47-42 4-9 42-47 9-4",
            3,
        ),
        ("killer", "W:WK47,K48:BK3,K4", "47-42 4-9 42-47 9-4", 3),
        ("english", "B:WK29:BK1", "1-5 29-25 5-1 25-29", 3),
        ("italian", "W:WK29:BK1", "29-25 1-5 25-29 5-1", 4),
        (
            "russian",
            "W:WKc1,Ke1:BKd8,Kf8",
            "c1-d2 f8-e7 d2-c1 e7-f8",
            3,
        ),
        ("turkish", "W:Wa2,b2:Bg7,h6", "b2-c2 g7-f7 c2-b2 f7-g7", 3),
    ];
    for (game, fen, cycle, occurrences) in cases {
        let mut state = state(game, fen);
        for _ in 1..occurrences {
            assert_eq!(state.outcome(), None, "{game}");
            play(&mut *state, cycle);
        }
        assert_eq!(
            state.outcome().unwrap().reason,
            format!("the position has occurred {occurrences} times")
        );
    }
}

#[test]
fn frisian_has_no_repetition_and_no_rule_applies_when_there_are_none() {
    for (rules, game) in [(Federation, "frisian"), (DrawRules::None, "international")] {
        let mut state = state_under(rules, game, "W:WK47,K48:BK4,K5");
        play(&mut *state, &"47-42 4-9 42-47 9-4 ".repeat(20));
        assert_eq!(state.outcome(), None);
    }
}

#[test]
fn king_moves() {
    let (ten, eight) = ("W:WK47,K48:BK3,K4", "W:WK30,K31:BK2,K3");
    for (game, fen, moves) in [
        ("international", ten, 25),
        ("canadian", "W:WK68,K69:BK3,K4", 25),
        ("english", eight, 40),
        ("italian", eight, 40),
        ("russian", eight, 15),
        ("brazilian", eight, 15),
        ("russian-giveaway", eight, 15),
        ("czech", eight, 15),
        ("pool", eight, 30),
        ("spanish", eight, 100),
        ("thai", eight, 100),
        ("killer", ten, 100),
        ("antidraughts", ten, 100),
        ("frisian", ten, 100),
        ("turkish", "W:WKa1,Kb1:BKh7,Kf8", 100),
    ] {
        assert_drawn(Federation, game, fen, moves, "without a capture");
    }
    assert_drawn(Lidraughts, "international", ten, 25, "without a capture");
    assert_drawn(
        Lidraughts,
        "russian",
        "W:WKc1,g1,h2,g3:BKd8,a7,b8,b6",
        15,
        "without a capture",
    );
}

#[test]
fn small_endings() {
    for rules in [Federation, Lidraughts] {
        assert_drawn(
            rules,
            "international",
            "W:WK47,49,50:BK3",
            16,
            "three-against-king",
        );
        assert_drawn(
            rules,
            "international",
            "W:WK47,50:BK3",
            5,
            "two-against-king",
        );
        assert_drawn(rules, "international", "W:WK47:BK3", 5, "two-against-king");
        assert_drawn(rules, "russian", "W:WKc1,Ke1,Kg1:BKd8", 15, "three-kings");
        assert_drawn(rules, "russian", "W:WKc1,g1:BKd8", 5, "two-against-king");
        assert_drawn(rules, "frisian", "W:WK47,K48:BK4", 7, "two-kings");
    }
    assert_drawn(Federation, "pool", "W:WK30,K31,K32:BK2", 13, "three-kings");
    assert_drawn(Lidraughts, "frisian", "W:WK47:BK4", 2, "king-against-king");
}

#[test]
fn lidraughts_counts_russian_endings_in_place_of_king_moves() {
    assert_drawn(
        Lidraughts,
        "russian",
        "W:WKc1,Ke1:BKd8,Kf8",
        30,
        "four-or-five",
    );
    assert_drawn(
        Lidraughts,
        "russian",
        "W:WKc1,Ke1,g1:BKd8,Kf8,b8",
        60,
        "six-or-seven",
    );
}

#[test]
fn a_mans_move_does_not_restart_an_ending() {
    let mut international = state("international", "W:WK47,49,50:BK3");
    play(&mut *international, "50-45");
    assert_eq!(draw_after(&mut *international).0, 31);

    let mut russian = state("russian", "W:WKc1,g1:BKd8,b8");
    for (man_move, king_plies) in [("g1-h2", 28), ("b8-a7", 12)] {
        play(&mut *russian, man_move);
        wander(&mut *russian, king_plies);
    }
    assert_eq!(
        draw_after(&mut *russian),
        (
            18,
            "the four-or-five-pieces ending was not won in 30 moves".into()
        )
    );
}

fn count(state: &dyn GameState, name: &str) -> Option<u32> {
    state
        .counters()
        .iter()
        .find(|counter| counter.name == name)
        .map(|counter| counter.count)
}

#[test]
fn a_promotion_restarts_only_the_russian_count_of_pieces() {
    let mut russian = state("russian", "B:WKc1,a7:BKd8,h6");
    play(&mut *russian, "d8-h4 a7-b8");
    assert_eq!(count(&*russian, "four-or-five-pieces"), Some(0));
    let mut international = state("international", "B:WK47,6,50:BK3");
    play(&mut *international, "3-8 6-1");
    assert_eq!(count(&*international, "three-against-king"), Some(2));
}

#[test]
fn an_ending_starts_with_the_promotion_that_creates_it() {
    let mut state = state("international", "W:W6:BK3");
    assert_eq!(count(&*state, "two-against-king"), None);
    play(&mut *state, "6-1");
    assert_eq!(draw_after(&mut *state).0, 10);
}

#[test]
fn the_sixteen_moves_outlast_a_capture_except_on_lidraughts() {
    for (rules, plies_left) in [(Federation, 2), (Lidraughts, 10)] {
        let mut state = state_under(rules, "international", "W:WK47,36,50:BK3");
        play(&mut *state, "47-42 3-9 42-48 9-4");
        let back_and_forth = "48-43 4-10 43-49 10-15 49-44 15-20 44-40 20-25 40-45 25-3 45-1 3-8 1-6 8-2 6-1 2-16 \
                              1-45 16-21 45-40 21-3 40-44 3-9 44-49 9-4";
        play(&mut *state, back_and_forth);
        play(&mut *state, "36-31 4x36");
        assert_eq!(draw_after(&mut *state).0, plies_left, "{rules}");
    }
}

#[test]
fn a_lone_king_on_the_long_diagonal_draws_in_five_moves() {
    let holds_it = |state: &dyn GameState| {
        state
            .cells()
            .iter()
            .filter(|cell| cell.x == cell.y)
            .flat_map(|cell| &cell.pieces)
            .eq(&[(1, "king")])
    };
    for (rules, game, fen, plies) in [
        (Federation, "international", "W:WK47,49,50:BK5", 10),
        (Lidraughts, "international", "W:WK47,49,50:BK5", 32),
        (Federation, "russian", "W:WKc1,e1,g1:BKh8", 10),
        (Lidraughts, "russian", "W:WKc1,e1,g1:BKh8", 10),
    ] {
        let mut state = state_under(rules, game, fen);
        assert!(shuffle(&mut *state, 100, &holds_it, &mut HashSet::new()));
        assert_eq!(state.plies(), plies, "{game} {rules}");
    }
    let shared = "W:WKc1,a1,g1:BKh8";
    assert_eq!(
        count(
            &*state_under(Federation, "russian", shared),
            "long-diagonal"
        ),
        Some(0)
    );
    assert_eq!(
        count(
            &*state_under(Lidraughts, "russian", shared),
            "long-diagonal"
        ),
        None
    );
}

#[test]
fn one_piece_each_is_drawn_unless_a_capture_decides() {
    let is_drawn = |game, fen| {
        state(game, fen)
            .outcome()
            .is_some_and(|outcome| outcome.winner().is_none())
    };
    assert!(is_drawn("turkish", "W:Wa2:BKh8"));
    assert!(!is_drawn("turkish", "W:WKa1:Ba5"));
    assert!(is_drawn("frisian", "W:WK47:BK4"));
    assert!(!is_drawn("frisian", "W:WK46:BK28"));
    assert!(
        !is_drawn("frisian", "W:WK46:BK5"),
        "every move along the long diagonal loses the king"
    );
    assert!(!is_drawn("frisian", "W:WK47:B4"));
}

#[test]
fn a_win_on_the_last_move_of_a_count_is_a_win() {
    let mut state = state("international", "B:WK46:BK3");
    play(
        &mut *state,
        "3-9 46-41 9-4 41-46 4-15 46-41 15-20 41-46 20-14 46x5",
    );
    assert_eq!(state.outcome().unwrap().winner(), Some(0));
}
