//! What the tags say of the variant and the board.

use super::*;

/// The variant and the moves in its own notation, or the fault.
fn replayed(text: &str) -> String {
    let (game, mut fitter) = (read_one(text), Fitter::default());
    let variant = fitter.fit(&game, None).variants[0];
    let mut words = vec![variant.name().to_owned()];
    match game.replay(fitter.state(variant), |before, id| {
        words.push(before.move_name(id))
    }) {
        Ok(()) => words.join(" "),
        Err(error) => error.cause.to_string(),
    }
}

fn tidied(text: &str) -> String {
    let mut game = read_one(text);
    game.tidy(&mut *start(game.variant().unwrap().name()));
    Vec::from_iter(game.to_string().split_whitespace()).join(" ")
}

/// The names are those of lila's `variantName.xml`.
#[test]
fn every_game_of_playstrategy_is_read_or_refused() {
    for (name, moves, expected) in [
        ("International", "32-28", "international 32-28"),
        ("Frisian", "32-28", "frisian 32-28"),
        ("Frysk!", "46-41", "frysk 46-41"),
        ("Antidraughts", "32-28", "antidraughts 32-28"),
        ("BRKTHRU", "32-28", "breakthrough 32-28"),
        ("Russian", "a3-b4", "russian a3-b4"),
        ("Brazilian", "a3-b4", "brazilian a3-b4"),
        // Each is the first player's man on the rim, by the single corner.
        ("Pool", "a3-b4", "pool 12-16"),
        ("American/English", "a3-b4", "english 12-16"),
        ("Spanish", "a3-b4", "spanish 9-13"),
        ("Dameo", "a3-a4", "`Dameo` is not a variant"),
        ("Breakthrough", "a2a3", "`Breakthrough` is not a variant"),
    ] {
        let found = replayed(&format!("[P1 \"a\"] [Variant \"{name}\"] 1. {moves}"));
        assert!(found.starts_with(expected), "{name}: {found}");
    }
    assert_eq!(replayed("[Variant \"Pool\"] a3-b4"), "pool 12-16");
    assert!(
        replayed("[Variant \"Pool\"] a3-c5")
            .starts_with("a3-c5, on the usual board: illegal move 12-19")
    );
}

#[test]
fn the_attributes_of_a_game_type_are_obeyed_or_refused() {
    for (game_type, rest, expected) in [
        ("21,B,8,8,N1,0", "11-15", "english 11-15"),
        ("21,B,8,8,N2,0", "22-18", "english 11-15"),
        (
            "21,W,8,8,N2,0",
            "[FEN \"B:W21-22:BK1\"] 1-5",
            "english 32-28",
        ),
        ("23,W,8,8,A0,0", "cd4 f6e5", "pool 11-15 22-18"),
        ("23,W,8,8,A1,1", "c3-d4", "pool 11-15"),
        ("23,W,8,8,A1,1", "f3-e4", "pool 11-15"),
        ("20,W,10,10,N0,0", "17-23", "international 32-28"),
        ("20,W,10,10,N1,0", "32-28", "international 32-28"),
        ("28", "10-14", "spanish 10-14"),
        ("Russian draughts", "c3-d4", "russian c3-d4"),
        ("23,W,8,8,A0,0", "c4-d5", "c4 is not a playing square"),
        ("20,W,8,8,N2,0", "22-18", "the attributes of game type"),
        ("20,X", "32-28", "the attributes of game type"),
        ("Dameo", "32-28", "game type Dameo is not"),
        ("20", "[Variant \"killer\"] 32-28", "killer 32-28"),
        ("21", "[Variant \"Standard\"] 11-15", "english 11-15"),
        ("21", "[Variant \"Russian\"] 11-15", "the tags name both"),
        ("20", "[GameType \"40\"] 32-28", "the tags name both"),
    ] {
        let found = replayed(&format!("[GameType \"{game_type}\"] {rest}"));
        assert!(found.starts_with(expected), "{game_type}: {found}");
    }
}

#[test]
fn tidying_keeps_the_board_of_the_tag_the_counters_and_other_scales() {
    for text in [
        r#"[GameType "23,W,8,8,A0,0"] [FEN "W:Wc3:Bd4,Kh8"] 1. c3xe5 *"#,
        r#"[GameType "27,W,12,12,A0,0"] [FEN "W:WKk5,k3:Bc9"] 1. k3-l4 *"#,
        r#"[GameType "40"] [FEN "W:W40,K46:B5:H0:F9:+0+346"] *"#,
        r#"[GameType "25"] [ResultFormat "Delfts"] [Result "2-0"] *"#,
    ] {
        let words = |text: &str| {
            let mut words =
                Vec::from_iter(text.split([' ', ',', ':', '"', 'B']).map(str::to_owned));
            words.sort();
            words
        };
        assert_eq!(words(&tidied(text)), words(text));
    }
    for (game_type, given, written) in [
        (25, "2-0", "1-0"),
        (40, "1-1", "1/2-1/2"),
        (20, "0-1", "0-2"),
    ] {
        let tags = format!("[GameType \"{game_type}\"]");
        assert_eq!(
            tidied(&format!("{tags} {given}")),
            format!("{tags} [Result \"{written}\"] *")
        );
    }
}
