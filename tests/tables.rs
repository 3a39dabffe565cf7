//! `damka tb`, and tables in the engine and in matches.

use std::fs;

use serde_json::json;

use crate::harness::{DUEL, Scratch, assert_has};

const ENGLISH: &str = "--game english --dir t --json";

fn with_tables(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .run(&format!("tb build {ENGLISH} {flags}"))
        .with_status(0);
    scratch
}

#[test]
fn a_killed_build_goes_on_and_gives_the_same_files() {
    let whole = with_tables("--pieces 4 --threads 2");
    let scratch = Scratch::new();
    let running = scratch.start(&format!("tb build {ENGLISH} --pieces 4 --threads 1"));
    scratch.wait_for("t/english-0202.wdl");
    running.kill();
    let resumed = scratch
        .run(&format!("tb build {ENGLISH} --pieces 4"))
        .with_status(0);
    assert!(resumed.lines()[0]["positions"].as_u64() < Some(6_209_316));
    for file in fs::read_dir(whole.path("t")).unwrap().map(Result::unwrap) {
        let other = scratch.path("t").join(file.file_name());
        assert!(fs::read(file.path()).unwrap() == fs::read(other).unwrap());
    }
    let info = scratch.run(&format!("tb info {ENGLISH}")).with_status(0);
    assert_eq!(info.result()["positions"], 3_488 + 196_032 + 6_209_316);
}

#[test]
fn a_build_refuses_a_missing_source_and_what_will_not_fit() {
    let scratch = with_tables("--pieces 2");
    let build = |flags: &str| scratch.run(&format!("tb build {ENGLISH} {flags}"));
    assert_has(
        &build("--slice 1101").with_status(2).stderr,
        "english-0102.wdl is missing",
    );
    build("--slice 0102").with_status(0);
    build("--slice 1101").with_status(0);
    assert_has(
        &build("--pieces 6 --memory 100").with_status(2).stderr,
        "100.00 MiB are allowed",
    );
    assert_has(
        &build("--slice 1100").with_status(2).stderr,
        "a piece on each side",
    );
    assert!(build("--pieces 5 --plan").with_status(0).lines().len() > 30);
    assert!(!scratch.path("t/english-0202.wdl").exists());
}

#[test]
fn probe_gives_the_line_and_verify_names_a_damaged_table() {
    let scratch = with_tables("--pieces 3 --distance");
    let probe = |fen: &str| {
        scratch
            .run(&format!("tb probe {ENGLISH} --fen {fen}"))
            .with_status(0)
    };
    let won = probe("B:WK32:BK1,K2").result();
    assert_eq!(
        json!([won["result"], won["line"].as_array().unwrap().len()]),
        json!(["win", won["plies"]])
    );
    assert_eq!(probe("B:WK32,K31:BK1,K2").result()["result"], "unknown");

    scratch.run(&format!("tb verify {ENGLISH}")).with_status(0);
    let mut bytes = fs::read(scratch.path("t/english-0201.wdl")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("t/english-0201.wdl", bytes);
    let verified = scratch.run(&format!("tb verify {ENGLISH}")).with_status(1);
    assert_eq!(
        verified
            .stderr
            .matches("english-0201.wdl: block 0 is damaged")
            .count(),
        1
    );
    assert_eq!(probe("B:WK32:BK1,K2").result()["result"], "unknown");
}

#[test]
fn a_match_is_adjudicated_by_the_tables_and_an_engine_plays_from_them() {
    let scratch = with_tables("--pieces 3 --distance");
    let start = "-game english -fen B:WK32:BK1,K2 -rounds 1";
    let result = scratch
        .play(&format!("{DUEL} {start} -tb t -pdnout file=g"))
        .result();
    assert_eq!(json!([result["wins"], result["losses"]]), json!([1, 1]));
    assert_eq!(scratch.games("g")[0].moves().count(), 0);

    let played = format!("{DUEL} option.TablebasePath=t {start} -log file=log engine=true");
    let result = scratch.play(&played).result();
    assert_eq!(json!([result["wins"], result["losses"]]), json!([1, 1]));
    assert_has(&scratch.read("log"), "score mate 1 ");
}

#[test]
fn tables_that_are_named_once_are_found_by_every_command() {
    let (scratch, position) = (Scratch::new(), "--game english --fen B:WK32:BK1,K2 --json");
    let run = |line: &str| {
        scratch
            .run(&format!("DAMKA_TABLEBASE_PATH=mine {line}"))
            .with_status(0)
    };
    run("tb build --game english --pieces 3 --distance");
    assert!(scratch.path("mine/english-0201.wdl").exists());
    assert_eq!(
        run(&format!("tb probe {position}")).result()["result"],
        "win"
    );
    assert_eq!(
        run(&format!("solve {position}")).result()["method"],
        "endgame tables"
    );
    let analysis = |flags| run(&format!("analyse {position} --depth 1 {flags}")).stdout;
    assert!(
        analysis("").contains("\"win\"") && !analysis("--tablebase-path none").contains("\"win\"")
    );
    let reasons = |flags| {
        run(&format!(
            "match -game english {DUEL} -fen B:WK32:BK1 -rounds 1 -json {flags}"
        ))
        .stdout
    };
    assert!(reasons("").contains("adjudication") && !reasons("-tb none").contains("adjudication"));
}

#[test]
fn convert_rewrites_old_tables_once_and_spares_a_damaged_one() {
    let scratch = Scratch::new();
    let fixtures = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tablebases/tests/data/format-1"
    );
    fs::create_dir(scratch.path("tables")).unwrap();
    for file in fs::read_dir(fixtures).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.path("tables").join(file.file_name())).unwrap();
    }
    let damaged = scratch.path("tables/russian-1010.dtc");
    let mut bytes = fs::read(&damaged).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&damaged, &bytes).unwrap();
    for converted in [11, 0] {
        let ended = scratch.run("tb convert --json").with_status(1);
        assert_has(&ended.stderr, "russian-1010.dtc");
        assert_eq!(ended.result()["converted"], converted);
    }
    assert_eq!(fs::read(&damaged).unwrap(), bytes);
    fs::remove_file(damaged).unwrap();
    scratch.run("tb verify --game russian").with_status(0);
}

#[test]
fn large_tables_come_with_the_distances_of_four_pieces() {
    let plan = |pieces| {
        let command = format!("tb build --game russian --plan --pieces {pieces}");
        Scratch::new().run(&command).with_status(0).stdout
    };
    let (small, large) = (plan(4), plan(5));
    assert!(small.contains("0301: results") && !small.contains("plies"));
    assert!(large.contains("0301: plies to the end") && !large.contains("0401: plies"));
}
