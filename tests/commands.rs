//! `games`, `moves`, `perft`, `bench`, `analyse` and `openings`.

use std::collections::HashSet;

use damka_engine::{DrawRules, GameSpec, catalog};
use serde_json::{Value, json};

use crate::harness::{Ended, Scratch, assert_has};

fn damka(line: &str) -> Ended {
    Scratch::new().run(line)
}

fn lines(line: &str) -> Vec<Value> {
    damka(&format!("{line} --json")).with_status(0).lines()
}

fn last(line: &str) -> Value {
    lines(line).pop().unwrap()
}

#[test]
fn games_lists_every_variant_with_its_aliases() {
    assert_eq!(lines("games").len(), 46);
    let english = last("games --game Checkers");
    assert_eq!(english["name"], "english");
    assert_eq!(english["aliases"], json!(["checkers", "american"]));
}

#[test]
fn moves_gives_the_ends_and_victims_of_a_capture() {
    let moves = lines("moves --fen W:W32,50:B28,19,1");
    let parts = ["from", "to", "captured"].map(|key| &moves[0][key]);
    assert_eq!(moves.len(), 1);
    assert_eq!(parts, [&json!("32"), &json!("14"), &json!(["19", "28"])]);
    assert_eq!(
        damka("moves --game russian").stdout,
        "a3-b4\nc3-b4\nc3-d4\ne3-d4\ne3-f4\ng3-f4\ng3-h4\n"
    );
}

#[test]
fn the_split_of_perft_adds_up_to_the_published_count() {
    for threads in [1, 3] {
        let mut split = lines(&format!("perft --depth 6 --split --threads {threads}"));
        assert_eq!(split.pop().unwrap()["nodes"], 167_140);
        let counts = split.iter().map(|line| line["nodes"].as_u64().unwrap());
        assert_eq!((split.len(), counts.sum::<u64>()), (9, 167_140));
    }
    assert_eq!(last("perft --depth 0")["nodes"], 1);
}

#[test]
fn the_bench_signature_repeats_and_follows_the_evaluation() {
    let nodes = |flags| last(&format!("bench --depth 6 --hash 1 {flags}"))["nodes"].clone();
    assert_eq!(nodes(""), nodes(""));
    assert_ne!(nodes(""), nodes("--eval simple"));
}

#[test]
fn analyse_finds_a_shot_and_shows_several_lines() {
    // After 28-22 Black must take, and White takes both men.
    let shot = "analyse --hash 1 --depth 6 --fen W:W28,32,33,37,39:B17,19";
    let output = lines(&format!("{shot} --multipv 2"));
    let result = output.last().unwrap();
    assert_eq!(result["bestmove"], "28-22");
    assert_eq!(result["score"], json!({ "win": 3 }));
    assert_eq!(output[output.len() - 2]["multipv"], 2);
    assert_has(
        &damka("analyse --fen W:W:B1").with_status(0).stdout,
        "the game is over",
    );
}

#[test]
fn openings_are_distinct_in_range_and_repeatable() {
    let line = "openings --game russian --count 12 --nodes 500 --unbalanced --score 25-80 --seed";
    let openings = lines(&format!("{line} 1"));
    assert_eq!(openings, lines(&format!("{line} 1")));
    assert_ne!(openings, lines(&format!("{line} 2")));
    let fens: HashSet<_> = openings.iter().map(|it| it["fen"].to_string()).collect();
    assert_eq!(fens.len(), 12);
    for opening in &openings {
        assert!((25..=80).contains(&opening["score"].as_i64().unwrap().abs()));
        let game: GameSpec = "russian".parse().unwrap();
        let mut state = game.start(DrawRules::Federation);
        for name in opening["moves"].as_array().unwrap() {
            state.play_text(name.as_str().unwrap()).unwrap();
        }
        assert_eq!(opening["fen"], state.fen());
    }
    let too_many = damka("openings --plies 1 --count 10 --nodes 10 --score 0-9999");
    assert_has(&too_many.with_status(1).stderr, "found only 9 of 10");
}

#[test]
fn unbalanced_openings_are_neither_dead_draws_nor_decided() {
    let scratch = Scratch::new();
    let suite = scratch.run("openings --game english --unbalanced --count 40 --nodes 1000");
    scratch.write("suite.fen", suite.with_status(0).stdout);
    let played = scratch.run(
        "match -game english -each cmd=damka nodes=2000 option.Hash=1 -engine name=a \
         -engine name=b -games 1 -rounds 40 -openings file=suite.fen -json",
    );
    let draws = played.result()["draws"].as_u64().unwrap();
    assert!((10..=30).contains(&draws), "{draws} draws in 40 games");
}

#[test]
fn each_variant_has_a_suite_of_distinct_playable_openings() {
    for entry in catalog().iter().filter(|it| it.spec.variant().is_some()) {
        let path = format!("{}/openings/{}.fen", env!("CARGO_MANIFEST_DIR"), entry.name);
        let mut state = entry.spec.start(DrawRules::Federation);
        let mut keys = HashSet::new();
        for fen in std::fs::read_to_string(path).unwrap().lines() {
            state.set_fen(fen).unwrap();
            assert!(state.legal_moves().len() > 1, "{} {fen}", entry.name);
            keys.insert(state.key());
        }
        assert_eq!(keys.len(), 200, "{}", entry.name);
    }
}

#[test]
fn bad_input_is_named_and_gives_status_2() {
    for (line, part) in [
        ("moves --game chess", "chess"),
        ("moves --fen W:W51:B1", "51"),
        (
            "moves --moves '32-28 19-23 31-27'",
            "a capture is compulsory",
        ),
        ("perft --depth many", "many"),
        ("analyse --hash 0", "0"),
        ("analyse --eval-file missing", "missing"),
        ("openings --plies 6-3", "from low to high"),
    ] {
        let ended = damka(line).with_status(2);
        assert_has(&ended.stderr, part);
        assert_eq!(ended.stdout, "");
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = crate::harness::Scratch::new()
            .run(&format!("completions {shell}"))
            .with_status(0)
            .stdout;
        assert!(script.contains("check-engine") && script.contains("tablebase-path"));
    }
}
