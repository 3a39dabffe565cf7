//! Variants that a file describes.

use damka_engine::draughts::Variant;
use damka_engine::{
    Control, DrawRules, Engine, GameSpec, Limits, SpecError, Weights, check_conformance, perft,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::random_positions::compare;
use crate::reference::Rules;
use crate::{names, play, state};

fn read(text: &str) -> Result<GameSpec, SpecError> {
    GameSpec::parse_with("variant:file=f.toml", &|_| Ok(text.into()))
}

fn house(base: &str, rules: &str) -> GameSpec {
    read(&format!("name = 'house'\nbase = '{base}'\n{rules}")).unwrap()
}

fn leaves(game: &GameSpec, depth: u32) -> u64 {
    perft(&*game.start(DrawRules::None), depth, &Control::new()).unwrap()
}

#[test]
fn every_variant_that_is_exported_and_read_back_plays_the_same_games() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for variant in Variant::known() {
        let text = variant.export();
        assert!(std::ptr::eq(
            read(&text).unwrap().variant().unwrap(),
            variant
        ));
        // Under another name it has to be built from the file's words alone.
        let copy = read(
            &text
                .replace(&format!("\nname = {:?}", variant.name()), "\nname = 'copy'")
                .replacen(
                    &format!("name = {:?}\n", variant.name()),
                    "name = 'copy'\n",
                    1,
                ),
        )
        .unwrap();
        assert_eq!(
            (copy.name(), leaves(&copy, 5)),
            ("copy", leaves(&variant.spec(), 5))
        );
        assert_eq!(copy.variant(), Some(variant));
        for rules in [DrawRules::Federation, DrawRules::Lidraughts].repeat(5) {
            let [mut one, mut other] = [&copy, &variant.spec()].map(|it| it.start(rules));
            while one.outcome().is_none() {
                let id = *one.legal_moves().choose(random).unwrap();
                other.play_text(&one.move_name(id)).unwrap();
                one.play(id);
                assert_eq!((one.fen(), one.outcome()), (other.fen(), other.outcome()));
            }
        }
    }
}

/// These are from the tests of Rein Halbersma's dctl, under test/src/algo/traversal/initial.
#[test]
fn other_boards_have_the_published_perft_counts() {
    for (base, rules, depth, count) in [
        ("international", "size = 6\nstart-rows = 2", 12, 2_678_979),
        ("english", "size = 6\nstart-rows = 2", 9, 104_013),
        (
            "international",
            "size = [10, 8]\nstart-rows = 3",
            8,
            6_127_190,
        ),
        (
            "international",
            "size = [8, 10]\nsquares = 'dark-right'",
            8,
            995_303,
        ),
        (
            "international",
            "size = [10, 12]\nstart-rows = 5\nsquares = 'dark-right'",
            8,
            6_483_961,
        ),
        ("international", "size = [12, 10]", 7, 4_369_366),
        ("canadian", "squares = 'dark-right'", 7, 4_369_366),
    ] {
        assert_eq!(leaves(&house(base, rules), depth), count, "{rules}");
    }
}

fn random_rules(random: &mut ChaCha8Rng) -> Rules {
    let mut rules = Rules::of(Variant::all().choose(random).unwrap().name());
    let one = |random: &mut ChaCha8Rng, words: &[&'static str]| *words.choose(random).unwrap();
    let some = |random: &mut ChaCha8Rng, words: &[&'static str]| {
        let count = random.random_range(1..=words.len());
        Vec::from_iter(words.choose_multiple(random, count).copied())
    };
    // Few changes often leave a compiled family, and many never do.
    for _ in 0..*[1, 2, 4, 20].choose(random).unwrap() {
        match random.random_range(0..15) {
            0 => rules.size = (random.random_range(6..=12), random.random_range(6..=12)),
            1 => rules.squares = one(random, &["dark-left", "dark-right", "all"]),
            2 => rules.bottom = one(random, &["white", "black"]),
            3 => rules.men_move = some(random, &["forward-diagonal", "forward", "sideways"]),
            4 => {
                rules.men_capture = some(
                    random,
                    &[
                        "forward-diagonal",
                        "backward-diagonal",
                        "forward",
                        "backward",
                        "sideways",
                    ],
                )
            }
            5 => rules.men_capture_kings ^= true,
            6 => rules.kings_move = some(random, &["diagonal", "orthogonal"]),
            7 => rules.kings_capture = some(random, &["diagonal", "orthogonal"]),
            8 => rules.king_range = one(random, &["one-step", "flying", "flying-short-landing"]),
            9 => rules.halts_behind_king ^= true,
            10 => rules.capture = one(random, &["compulsory", "optional"]),
            11 => {
                rules.priority = one(
                    random,
                    &[
                        "free",
                        "most-pieces",
                        "king-first",
                        "most-pieces-then-kings",
                        "italian",
                        "frisian",
                    ],
                )
            }
            12 => rules.removal = one(random, &["after-move", "at-once", "at-once-reversing"]),
            13 => rules.crowning = one(random, &["at-end", "in-passing", "stop"]),
            _ => {
                rules.goal = one(
                    random,
                    &["last-move", "giveaway", "first-king", "two-pieces"],
                )
            }
        }
    }
    rules
}

#[test]
fn random_rules_agree_with_the_plain_generator() {
    let (random, mut general, mut compiled, mut long_captures) =
        (&mut ChaCha8Rng::seed_from_u64(3), 0, 0, 0);
    while general < 200 {
        let it = random_rules(random);
        let text = format!(
            "name = 'random'\nbase = 'czech'\nstart-rows = 2\nsize = {:?}\nsquares = {:?}\nbottom = {:?}\nfirst-move = {:?}\n\
             men-move = {:?}\nmen-capture = {:?}\nmen-capture-kings = {}\nkings-move = {:?}\nkings-capture = {:?}\n\
             king-range = {:?}\nking-halts-behind-king = {}\ncapture = {:?}\npriority = {:?}\nremoval = {:?}\n\
             crowning = {:?}\ngoal = {:?}",
            [it.size.0, it.size.1],
            it.squares,
            it.bottom,
            ["white", "black"].choose(random).unwrap(),
            it.men_move,
            it.men_capture,
            it.men_capture_kings,
            it.kings_move,
            it.kings_capture,
            it.king_range,
            it.halts_behind_king,
            it.capture,
            it.priority,
            it.removal,
            it.crowning,
            it.goal,
        );
        // Some choices contradict each other.
        let Ok(game) = read(&text) else { continue };
        long_captures += compare(&it, &game, 25, random);
        // It runs every search, which takes far longer than the comparison.
        if (general + compiled) % 20 == 0 {
            check_conformance(&game, 1, 1).unwrap_or_else(|error| panic!("{text}: {error}"));
        }
        *[&mut general, &mut compiled]
            [usize::from(game.variant().unwrap().movement().is_some())] += 1;
    }
    assert!(
        compiled > 50 && long_captures > 1_000,
        "{compiled} {long_captures}"
    );
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_the_cause() {
    for (lines, line, cause) in [
        ("captuer = 'optional'", 3, "did you mean capture?"),
        ("start_rows = 2", 3, "did you mean start-rows?"),
        ("king-moves = 20", 3, "did you mean draws.king-moves?"),
        (
            "[draws]\nking-moves = 20\ncapture = 'optional'",
            5,
            "belongs above the first [table]",
        ),
        ("capture = 'optinal'", 3, "did you mean optional?"),
        ("capture = optional", 3, "quote"),
        ("size = 14", 3, "from 6 to 12"),
        ("size = '10'", 3, "without quotes"),
        ("size = [8, 9]", 3, "both even or both odd"),
        ("\nsize = 6", 4, "no empty row"),
        ("size = 12\nsquares = 'all'", 4, "10 x 10 at most"),
        (
            "size = 12\nstart-rows = 5\nking-range = 'flying'\nremoval = 'at-once'\nkings-capture = ['diagonal', 'orthogonal']",
            7,
            "too many ways",
        ),
        ("men-move = 'forward'", 3, "only diagonally"),
        (
            "draws.repetitions = 'none'\ndraws.king-moves = 'none'",
            4,
            "for ever",
        ),
        (
            "draws.endings = [{ name = 'a', material = 'king-against', moves = 5, restarts = false }]",
            3,
            "`pieces`",
        ),
        ("start-fen = 'B:W40:B1'", 3, "40"),
        ("start-fen = 'W:W30:B1'", 3, "Black has to be on move"),
        ("size = 8\nsize = 10", 4, "duplicate"),
    ] {
        let error = read(&format!("name = 'house'\nbase = 'english'\n{lines}")).unwrap_err();
        assert!(
            matches!(error, SpecError::File { line: Some(at), .. } if at == line),
            "{lines}: {error}"
        );
        assert!(error.to_string().contains(cause), "{lines}: {error}");
    }
    let refusal = |text: &str| read(text).unwrap_err().to_string();
    assert!(refusal("base = 'english'").contains("no `name`"));
    assert!(refusal("name = '../x'\nbase = 'english'").contains("`name` takes"));
    assert!(refusal("name = 'x'\nbase = 'rusian'").contains("did you mean russian?"));
    let exported = Variant::all()[1].export();
    for line in exported
        .lines()
        .filter(|it| it.contains(" = ") && !it.starts_with('#'))
    {
        let key = line.split(' ').next().unwrap();
        assert!(
            refusal(&exported.replace(&format!("{line}\n"), "")).contains(key),
            "{key}"
        );
    }
}

#[test]
fn a_start_may_be_any_position() {
    let game = house("english", "start-fen = 'B:W21-32:BK1,K2,K3'");
    assert_eq!(
        game.start(DrawRules::None).fen(),
        "B:W21,22,23,24,25,26,27,28,29,30,31,32:BK1,K2,K3"
    );
    assert_eq!(
        read(&game.variant().unwrap().export()).unwrap().variant(),
        game.variant()
    );
}

#[test]
fn the_shipped_variants_have_their_marks() {
    assert_eq!(
        names(&*state("english-optional", "B:W18:B14")),
        ["14-17", "14x23"]
    );
    assert_eq!(
        names(&*state("armenian", "W:Wa2:Bh7")),
        ["a2-a3", "a2-b2", "a2-b3"]
    );
    assert_eq!(
        names(&*state("german", "W:Wc3,Kh2:Bb4,g3")),
        ["c3xa5", "h2xa3"]
    );
    assert_eq!(
        names(&*state("ghanaian", "W:W32,35:B27,17,30")),
        ["32x12", "35x24"]
    );
    assert_eq!(names(&*state("malaysian", "W:W33:B39")).len(), 2);
    let mut wide = "spantsiretti"
        .parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::Federation);
    play(&mut *wide, "i3-j4 j6-i5");
}

#[test]
fn a_capture_that_may_be_declined_is_seen_at_the_horizon() {
    // After 10-14 White takes a man for nothing.
    let (state, mut limits) = (
        state("english-optional", "B:W17,21,32:B10,4"),
        Limits::default(),
    );
    (limits.depth, limits.root_moves) = (Some(1), vec![state.parse_move("10-14").unwrap()]);
    let mut engine = Engine::new();
    engine.settings.eval = damka_engine::Eval::Simple;
    let score = engine
        .search(&*state, &limits, &Control::new(), &mut |_| {})
        .lines[0]
        .score;
    assert!(score.value() < -150, "{score}");
}

#[test]
fn weights_fit_only_the_rules_that_they_were_made_for() {
    let english = "english".parse::<GameSpec>().unwrap();
    let (same, changed) = (
        house("english", ""),
        house("english", "priority = 'most-pieces'"),
    );
    let own = Weights::from_bytes(&Weights::shipped(&changed).unwrap().to_bytes()).unwrap();
    own.check_game(&changed).unwrap();
    assert!(
        own.check_game(&same)
            .unwrap_err()
            .to_string()
            .contains("under other rules")
    );
    let shipped = Weights::shipped(&english).unwrap();
    assert!(shipped.check_game(&same).is_ok() && shipped.check_game(&changed).is_err());
    assert!(Weights::shipped(&house("english", "size = 10")).is_none());

    // A name that is taken does not bring that variant's weights or tables with it.
    let edited = read(
        &english
            .variant()
            .unwrap()
            .export()
            .replace("priority = \"free\"", "priority = 'italian'"),
    )
    .unwrap();
    assert!(edited.name().starts_with("english-") && shipped.check_game(&edited).is_err());
    let tables = [&english, &same, &changed, &edited].map(|it| it.variant().unwrap().table_name());
    assert!(tables[0] == tables[1] && tables[2] != tables[0] && tables[3] != tables[0]);
}

#[test]
fn on_a_wide_board_k_is_a_file_among_letters_and_a_king_among_numbers() {
    let fen = |text| state("canadian", text).fen();
    assert_eq!(fen("W:Wk7:B20"), "W:WK7:B20");
    assert_eq!(fen("W:Wk7:Bkk11,b12"), "W:W36:B1,K12");
}
