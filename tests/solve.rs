//! `damka solve`, `reduce` and `study ramsey`, and matches at Hex.

use serde_json::json;

use crate::harness::{Scratch, assert_has};

#[test]
fn solve_gives_the_keys_of_each_kind_of_game() {
    let scratch = Scratch::new();
    for (flags, key, expected) in [
        ("nim:heaps=3-4-5", "nimber", json!(2)),
        ("nim:heaps=3-4-5 --all", "winning_moves", json!(["1,2"])),
        (
            "nim:heaps=3-4-5 --moves 1,2 --all",
            "winning_moves",
            json!([]),
        ),
        ("tictactoe --method pns", "result", json!("draw")),
        ("tictactoe --fen p1:b2:b1", "result", json!("win")),
        ("builder-painter:n=6", "value", json!(8)),
        ("atm:input=111", "truth", json!(false)),
        ("hex --moves a2 --time 0.01", "result", json!("unknown")),
        (
            "hex --moves a2 --method pns --memory 1",
            "limit",
            json!("memory"),
        ),
    ] {
        let result = scratch
            .run(&format!("solve --json --game {flags}"))
            .with_status(0)
            .result();
        assert_eq!(result[key], expected, "{flags}");
    }
    assert_has(
        &scratch.run("solve --game hex:size=2 --all").stdout,
        "winning moves: b1 a2\n",
    );
}

#[test]
fn solve_reads_what_reduce_writes() {
    let scratch = Scratch::new();
    for (formula, expected) in [
        ("forall x exists y: x ^ y", "win"),
        ("exists y forall x: x ^ y", "loss"),
    ] {
        scratch.write("f", formula);
        for game in ["qbf", "geography", "node-kayles"] {
            scratch.write(
                "g",
                scratch
                    .run(&format!("reduce --game qbf:file=f --to {game}"))
                    .with_status(0)
                    .stdout,
            );
            let solved = scratch
                .run(&format!("solve --json --game {game}:file=g"))
                .with_status(0);
            assert_eq!(solved.result()["result"], expected, "{formula} as {game}");
        }
    }
    assert_has(
        &scratch.run("reduce --game qbf --to geography --dot").stdout,
        "digraph {\n  1 [label=",
    );
    assert_has(
        &scratch.run("reduce --game nim").with_status(2).stderr,
        "only qbf and atm",
    );
    scratch.write("g", "1 2\n2 1\n");
    assert_has(
        &scratch.run("solve --game dag:file=g").with_status(2).stderr,
        "cyclic",
    );
}

#[test]
fn the_ramsey_study_finds_both_numbers() {
    let scratch = Scratch::new();
    let report = scratch
        .run("study ramsey --csv r.csv --plot r.svg")
        .with_status(0)
        .stdout;
    assert_has(&report, "r(3,3) = 6\nhj(3) = 3");
    assert_has(&scratch.read("r.csv"), "first=maker\",32\n");
    assert_has(&scratch.read("r.svg"), "hj(3)");
}

#[test]
fn gtp_and_ugi_play_the_same_games_with_swaps_and_set_up_positions() {
    let scratch = Scratch::new();
    scratch.write("o", "startpos moves c3\nstartpos moves a1\nw:a1,b2,c4:e5\n");
    let games = |proto: &str| {
        let engines = "-engine cmd=DAMKA name=a nodes=3000 -engine cmd=DAMKA name=b nodes=50";
        let flags = format!(
            "-game hex:size=5,swap=true -openings file=o -rounds 3 -pdnout file={proto}.pdn"
        );
        let result = scratch
            .play(&format!(
                "{engines} -each option.Hash=1 proto={proto} {flags}"
            ))
            .result();
        assert_eq!(
            [0, 1].map(|it| result["engines"][it]["faults"].clone()),
            [json!({}), json!({})]
        );
        assert_has(&scratch.read(&format!("{proto}.pdn")), "swap");
        ["wins", "losses"].map(|key| result[key].as_u64().unwrap())
    };
    let results = games("gtp");
    assert_eq!((results, results[0] + results[1]), (games("ugi"), 6));
}
