mod boundaries;
mod mutation;
mod tags;

use damka_engine::{DrawRules, GameSpec, GameState};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;

const ANNOTATED: &str = r#"% exported by hand
[Event "The \"Open\" of Ærø"]
[FEN "W:W31-50:B1-20."]

1.32-28!? {a {loose brace
and a second line} 19 - 23 (1... 18-23 $2 (1. ... 01-12(?))) 2. 28x19 14x23
/FEN "B:W33:B18"/ 1-1
"#;

fn read(text: impl AsRef<[u8]>) -> Vec<Result<Game, Error>> {
    Reader::new(text.as_ref()).collect()
}

fn read_one(text: impl AsRef<[u8]>) -> Game {
    let [game] = <[_; 1]>::try_from(read(text)).unwrap();
    game.unwrap()
}

fn start(game: &str) -> Box<dyn GameState> {
    game.parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::default())
}

#[test]
fn every_element_is_kept_and_written_strictly() {
    let expected = r#"[Event "The \"Open\" of Ærø"]
[FEN "W:W31-50:B1-20."]
[Result "1-1"]

{ exported by hand} 1. 32-28!? {a {loose brace
and a second line} 19-23 (
1... 18-23 $2 ( 1... 1-12(?) ) ) 2. 28x19 14x23 /FEN "B:W33:B18"/ *

"#;
    let game = read_one(ANNOTATED);
    assert_eq!(game.to_string(), expected);
    assert_eq!(read_one(expected), game);
    assert_eq!(game.tag("event"), Some("The \"Open\" of Ærø"));
    assert_eq!(
        Vec::from_iter(game.moves().map(|played| played.line)),
        [5, 6, 6, 6]
    );
}

#[test]
fn games_end_at_a_terminator_or_at_the_next_tags() {
    let text = "1. C3D4 1/2-1/2 1. c3:e5 0-2 1. 1-10 [FEN \"W:W1:B2\"] [FEN \"B:W1:B2\"]";
    let games: Vec<Game> = read(text).into_iter().map(Result::unwrap).collect();
    let moves = games
        .iter()
        .flat_map(Game::moves)
        .map(|played| played.text.as_str());
    assert_eq!(Vec::from_iter(moves), ["c3d4", "c3:e5", "1-10"]);
    let results = Vec::from_iter(games.iter().map(|game| game.tag("Result")));
    assert_eq!(results, [Some("1/2-1/2"), Some("0-2"), None, None, None]);
}

#[test]
fn a_placeholder_needs_no_move_after_it() {
    let game = read_one("1. ... 19-23 (1. ...) 32-28 2. ... {over} *");
    assert_eq!(game.to_string(), "1... 19-23 32-28 {over} *\n\n");
}

#[test]
fn damage_costs_one_game_and_names_its_line() {
    let too_deep = "(".repeat(MAX_NESTING + 1);
    let cases = [
        ("1. 32-28 what 2. 1-6 *", "unexpected `what`"),
        ("1. 32-28 ) *", "unexpected `)`"),
        (
            "1. 32-28 (1. 33-28 *",
            "the variation that starts here is never closed",
        ),
        (
            "1. 32-28 {so\n2. 1-6 *",
            "the comment that starts here is never closed",
        ),
        ("1. 0-2", "move number 1 has no move"),
        (
            "[Site nowhere]\n[Round \"1\"] 1. 32-28 *",
            "a tag must look like [Name \"value\"]",
        ),
        (&too_deep, "variations are nested more than 256 deep"),
    ];
    for (body, cause) in cases {
        let games = read(format!(
            "[Event \"a\"]\n{body}\n\n[Event \"b\"] 1. 31-27 {{fine}} *"
        ));
        let [Err(error), Ok(next)] = &games[..] else {
            panic!("{body}: {games:?}")
        };
        assert_eq!(error.to_string(), format!("line 2: {cause}"));
        assert_eq!((next.tag("Event"), next.body.len()), (Some("b"), 2));
    }
}

#[test]
fn an_endless_game_is_refused() {
    let comment = format!("{{{}}}", "x".repeat(1 << 20));
    let games = read(comment.repeat(17) + "* 1. 32-28 *");
    assert!(matches!(
        games[..],
        [
            Err(Error {
                cause: Cause::TooLong,
                ..
            }),
            Ok(_)
        ]
    ));
}

#[test]
fn encodings_and_line_ends_make_no_difference_wherever_chunks_end() {
    let expected = read_one(ANNOTATED);
    let windows = ANNOTATED.replace('\n', "\r\n");
    for padding in (1 << 16) - 44..(1 << 16) - 16 {
        assert_eq!(read_one(" ".repeat(padding) + &windows), expected);
    }
    let wide = || windows.encode_utf16();
    let forms: [Vec<u8>; 3] = [
        format!("\u{feff}{ANNOTATED}\u{1a}").into(),
        ANNOTATED.replace('\n', "\r").into(),
        [0xfeff]
            .into_iter()
            .chain(wide())
            .flat_map(u16::to_le_bytes)
            .collect(),
    ];
    for form in forms {
        assert_eq!(read_one(form), expected);
    }
}

#[test]
fn a_recorded_game_has_numbers_tags_and_the_result_of_its_variant() {
    let mut state = start("international");
    state.set_fen("B:W32:B19").unwrap();
    let mut game = Game::default();
    game.set_start(&*state);
    for text in ["19-23", "32-28", "23x32"] {
        let id = state.parse_move(text).unwrap();
        game.push_move(&*state, id);
        state.play(id);
    }
    game.set_result(0.0);
    let tags = "[GameType \"20\"]\n[FEN \"B:W32:B19\"]\n[Result \"0-2\"]\n";
    assert_eq!(
        game.to_string(),
        format!("{tags}\n1... 19-23 2. 32-28 23x32 *\n\n")
    );
}

#[test]
fn every_variant_is_recognised_and_replays() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for variant in damka_engine::draughts::Variant::known() {
        let mut state = start(variant.name());
        let mut game = Game::default();
        game.set_start(&*state);
        while state.outcome().is_none() && state.plies() < 200 {
            let id = *state.legal_moves().choose(&mut rng).unwrap();
            game.push_move(&*state, id);
            state.play(id);
        }
        let read_back = read_one(game.to_string());
        let mut replayed = start(read_back.variant().unwrap().name());
        read_back.replay(&mut *replayed, |_, _| {}).unwrap();
        let rules = |it: &dyn GameState| it.spec().variant().unwrap().identity();
        assert_eq!(
            (rules(&*replayed), replayed.fen()),
            (rules(&*state), state.fen())
        );
    }
}

#[test]
fn an_illegal_move_is_reported_with_its_line() {
    let game = read_one("1. 32-28 19-23\n2. 31-27 *");
    let error = game
        .replay(&mut *start("international"), |_, _| {})
        .unwrap_err();
    assert!(matches!(
        error,
        Error {
            line: 2,
            cause: Cause::Move(_)
        }
    ));
}

#[test]
fn a_code_page_is_named_and_never_guessed() {
    let file = b"[Event \"\xef\xbf\xbd\"] *\n\n[Site \"R\xeega\"] 1. 32-28 *";
    let last = |file: &[u8], label: &str| {
        let mut reader = Reader::with_encoding(file, label.parse().unwrap());
        let last = std::iter::from_fn(|| reader.next_excerpt()).last().unwrap();
        (
            last.game.tags[0].value.clone(),
            last.undecodable,
            last.game.moves().count(),
        )
    };
    assert_eq!(last(file, "windows-1257"), ("Rīga".into(), None, 1));
    assert_eq!(last(file, "utf-8"), ("R\u{fffd}ga".into(), Some(3), 1));
    assert_eq!(last(&file[..15], "utf-8"), ("\u{fffd}".into(), None, 0));
}

#[test]
fn look_alikes_dashes_and_other_scoring_systems_are_understood() {
    let game = read_one("1. с3–d4 В6—а5 2. е3 х f4 . ½–½");
    assert_eq!(
        game.to_string(),
        "[Result \"1/2-1/2\"]\n\n1. c3-d4 b6-a5 2. e3xf4 *\n\n"
    );
    for result in ["4-6", "10-0", "0-10"] {
        let game = read_one(format!("[Result \"{result}\"] 01. 32-28 {result}"));
        assert_eq!(game.moves().count(), 1);
    }
}

#[test]
fn the_variant_is_worked_out_from_the_moves() {
    let mut fitter = Fitter::default();
    for (text, likeliest, is_legal) in [
        ("1. 32-28 19-23 2. 28x19", "international", true),
        ("1. 11-15 22-18 2. 15x22", "english", true),
        ("1. 21-17 12-15", "italian", true),
        ("1. c3-d4 b6-a5", "russian", true),
        ("1. a3-a4", "turkish", true),
        ("[FEN \"W:W13,11:BK14\"]", "english", true),
        ("1. 32-28 19-23 2. 31-27", "international", false),
        ("[GameType \"21\"] 1. 32-28", "english", false),
        ("[GameType \"41\"] 1. 32-28", "spantsiretti", false),
        ("[GameType \"49\"] 1. 32-28", "international", false),
    ] {
        let fit = fitter.fit(&read_one(text), None);
        assert_eq!(
            (fit.variants[0].name(), fit.fault.is_none()),
            (likeliest, is_legal),
            "{text}"
        );
    }
    // Only these leave the choice free and allow that direction, which in Thai is forwards.
    let lesser_capture = read_one("[FEN \"W:Wd4:Bc3,e5,g7\"] 1. d4:b2");
    let names = Vec::from_iter(
        fitter
            .fit(&lesser_capture, None)
            .variants
            .iter()
            .map(|it| it.name()),
    );
    assert_eq!(names, ["russian", "russian-giveaway", "pool", "thai"]);
}

#[test]
fn tidying_reaches_into_variations_and_keeps_what_it_cannot_play() {
    let mut game = read_one(
        "[event \"x\"] 1. 22-18 {a} d6e5 (f6xe5 d4xf6 (h2-h4) g7xe5) (/FEN \"W:W5:B9\"/) 2. d4xf6 *",
    );
    let faults = game.tidy(&mut *start("russian"));
    let expected =
        "1. c3-d4 {a} d6-e5 ( f6-e5 d4:f6 ( h2-h4 ) g7:e5 ) ( /FEN \"W:Wa7:Bb6\"/ ) 2. d4xf6 *";
    assert_eq!(game, read_one(format!("[Event \"x\"] {expected}")));
    assert_eq!(faults.len(), 2);
}

#[test]
fn later_moves_settle_an_ambiguous_capture_and_an_unknown_side_to_move() {
    let last_fen = |moves: &str| {
        let (game, mut state) = (
            read_one(format!("[FEN \"?:WK47:B14,19,29,31,42\"] {moves}")),
            start("international"),
        );
        game.replay(&mut *state, |_, _| {})
            .ok()
            .map(|()| state.fen())
    };
    assert_eq!(last_fen("47x36 14-20").as_deref(), Some("W:WK36:B20"));
    assert_eq!(last_fen("47x36 19-23").as_deref(), Some("W:WK36:B23"));
    assert_eq!(last_fen("47x36"), None);
    assert_eq!(
        last_fen("42-48").as_deref(),
        Some("W:WK47:B14,19,29,31,K48")
    );
}

#[test]
fn a_comment_that_quotes_a_game_is_written_so_that_it_closes() {
    let mut game = read_one("1. 32-28 *");
    for (text, read) in [
        ("a { b", "a { b"),
        (
            "[Event \"x\"] 1. 32-28 {end}",
            "[Event \"x\"] 1. 32-28 (end)",
        ),
        ("See\n\n1. 32-28 {end}", "See\n\n1. 32-28 (end)"),
    ] {
        game.body.truncate(1);
        game.body.push(Element::Comment(text.into()));
        let again = read_one(game.to_string());
        assert_eq!(again.body[1..], [Element::Comment(read.into())]);
    }
}

#[test]
fn a_position_that_is_given_twice_stays_one_game() {
    let mut game = read_one("[FEN \"W:W31-32:B1\"] [FEN \"W:W31-32:B1\"] 1. 32-28 *");
    game.tidy(&mut *start("international"));
    let again = read_one(game.to_string());
    assert_eq!(Vec::from_iter(again.tags_named("FEN")), ["W:W31,32:B1"; 2]);
}
