//! Faults that people have reported against other draughts software.

use damka_engine::{DrawRules, GameSpec, MoveError};

use crate::{names, play, state};

#[test]
fn a_capture_cannot_be_abandoned_halfway() {
    let state = state("russian", "W:Wh6:Bg7,c5,d2");
    assert_eq!(names(&*state), ["h6:e1"]);
    assert!(state.parse_move("h6:f8:b4:e1").is_ok());
    assert!(matches!(
        state.parse_move("h6:f8"),
        Err(MoveError::Illegal { .. })
    ));
}

#[test]
fn captures_that_share_their_ends_stay_apart_and_the_exact_path_wins() {
    let state = state("russian", "W:We3,g3,h4,a5,b2,h2,a3,Kf8:Bc5,e5,g5,g7,h8");
    assert_eq!(names(&*state), ["f8:b4", "f8:h6:f4:d6:b4", "h4:b6"]);
    let victims = |text| state.move_detail(state.parse_move(text).unwrap()).victims;
    assert_eq!(victims("f8:b4"), ["c5"]);
    assert_eq!(victims("f8:f4:b4"), ["g7", "g5", "e5", "c5"]);
}

#[test]
fn a_king_cannot_land_where_it_avoids_a_capture() {
    let state = state("russian", "B:W12,17,19,23,25,27,29:B1,3,4,7,8,10,11,K13,14");
    let draughts = state.draughts().unwrap();
    let routes = state.legal_moves().into_iter().map(|id| draughts.route(id));
    let ends: Vec<_> = routes
        .filter(|route| route.from == 13)
        .map(|route| route.to)
        .collect();
    assert!(
        !ends.is_empty() && !ends.contains(&22) && !ends.contains(&26),
        "{ends:?}"
    );
}

#[test]
fn a_man_on_its_crowning_row_is_refused() {
    let error = GameSpec::default()
        .start(DrawRules::None)
        .set_fen("W:W4:B49")
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "White's man on 4 stands on its crowning row"
    );
}

#[test]
fn the_same_move_cannot_be_played_twice() {
    let mut state = state("international", "W:WK2,25:B14,15,16");
    play(&mut *state, "25-20");
    let before = state.fen();
    assert_eq!(
        state.play_text("25-20").unwrap_err().to_string(),
        "illegal move 25-20: there is no piece on 25"
    );
    assert_eq!(state.fen(), before);
}

#[test]
fn an_ambiguous_short_capture_lists_the_candidates() {
    let state = state("international", "W:WK1:B7,13,19,20");
    let Err(MoveError::Ambiguous { mut candidates, .. }) = state.parse_move("1x25") else {
        panic!("1x25 is one of {:?}", names(&*state));
    };
    candidates.sort();
    assert_eq!(candidates, ["1x18x9x25", "1x23x14x25"]);
}

#[test]
fn a_king_has_no_plain_move_to_its_own_square() {
    let state = state("international", "B:WK1,K2,14,16,31,37,42:BK49");
    assert!(
        names(&*state)
            .iter()
            .all(|name| name.starts_with("49") && name != "49-49")
    );
    assert!(state.parse_move("49-49").is_err());
}

#[test]
fn a_mans_move_restarts_the_count_of_king_moves() {
    let mut state = state("international", "W:WK47,45:BK4,6");
    let count = |state: &dyn damka_engine::GameState| {
        state
            .counters()
            .iter()
            .find(|it| it.name == "king-moves")
            .unwrap()
            .count
    };
    play(&mut *state, "47-42 4-9");
    assert_eq!(count(&*state), 2);
    play(&mut *state, "45-40");
    assert_eq!(count(&*state), 0);
}

#[test]
fn italian_priority_compares_the_whole_order_of_victims() {
    assert_eq!(
        names(&*state("italian", "W:WK30:B10,K12,K18,20,K26,K27")),
        ["30x5"]
    );
    assert_eq!(
        names(&*state("italian", "B:WK5,K6,K7,13,K14,K22:BK2,8,K29")),
        ["2x2"]
    );
}

#[test]
fn a_forced_backward_capture_is_explained() {
    let error = state("international", "W:W28:B33,1")
        .parse_move("28-22")
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "illegal move 28-22: a capture is compulsory: 28x39"
    );
}
