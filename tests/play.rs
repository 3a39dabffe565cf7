//! `damka play`.

use damka_engine::catalog;

use crate::harness::{Scratch, assert_has, move_texts};

#[test]
fn a_game_is_played_taken_back_and_saved() {
    let scratch = Scratch::new();
    let typed =
        "undo\nc3-c4\nc3-d4\nundo\nfen\nhint\nlevel 3\na3-b4\nsave g.pdn\nsave g.pdn\nquit\n";
    let text = scratch
        .type_in("play --game russian --movetime 20 --hash 1", typed)
        .with_status(0)
        .stdout;
    for part in [
        "| w   w   w   w   |    a1   c1   e1   g1\n",
        "no move of yours to take back",
        "c4 is not a playing square",
        "Black plays ",
        "White> W:Wa1,a3,b2,c1,c3,",
        "Try ",
    ] {
        assert_has(&text, part);
    }
    let games = scratch.games("g.pdn");
    assert_eq!(
        (
            games.len(),
            move_texts(&games[1]).len(),
            move_texts(&games[1])[0]
        ),
        (2, 2, "a3-b4")
    );
    assert_eq!(games[0].tag("Black"), Some("damka, level 3"));
}

#[test]
fn the_end_is_announced() {
    let text = Scratch::new()
        .type_in("play --fen W:W28:B23 --hash 1", "28x19\n19-14\n")
        .stdout;
    assert_has(&text, "White wins: Black has no");
    assert_has(&text, "The game is over.");
}

#[test]
fn the_second_player_of_glico_chooses_before_it_sees_a_hand() {
    let text = Scratch::new()
        .type_in("play --game glico --seat 2 --hash 1", "rock\n")
        .stdout;
    assert!(
        text.find("p2> ").unwrap() < text.find("p1 plays ").unwrap(),
        "{text}"
    );
}

#[test]
fn every_game_can_be_played() {
    for entry in catalog() {
        let line = format!("play --game {} --level 1 --movetime 5 --hash 1", entry.name);
        // At Glico the engine waits for the person's hand. Elsewhere that line is refused.
        let text = Scratch::new()
            .type_in(&line, "moves\nhint\ngo\nrock\nundo\nnew\n")
            .with_status(0)
            .stdout;
        assert_has(&text, " plays ");
    }
}
