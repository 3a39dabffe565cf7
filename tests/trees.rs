//! `damka analyse --tree`.

use std::fs;

use crate::harness::{Scratch, assert_has, wait_until};

#[test]
fn an_analysis_goes_on_from_its_file_and_shows_its_lines() {
    let scratch = Scratch::new();
    let analyse = |flags: &str| scratch.run(&format!("analyse --json --tree a.tree {flags}"));
    let first = analyse("--game russian --moves c3-d4 --nodes 50000")
        .with_status(0)
        .result();
    let second = analyse("--nodes 200000").with_status(0).result();
    assert!(second["depth"].as_u64() > first["depth"].as_u64());

    let saved = fs::read(scratch.path("a.tree")).unwrap();
    let shown = analyse("--look --multi-pv 3").with_status(0).lines();
    let nodes = first["nodes"].as_u64().unwrap() + second["nodes"].as_u64().unwrap();
    assert_eq!((shown.len(), shown[3]["nodes"].as_u64()), (4, Some(nodes)));
    let line = &shown[0]["pv"];
    assert_eq!(
        analyse(&format!("--look {}", line[0])).result()["bestmove"],
        line[1]
    );

    for (flags, cause) in [
        ("--game english", "holds the analysis of russian"),
        ("--moves a3-b4", "holds the analysis of russian"),
        ("--search alphabeta", "needs --search bestfirst"),
        ("--look a1-h8", "--look, move 1"),
    ] {
        assert_has(&analyse(flags).with_status(2).stderr, cause);
    }
    assert!(fs::read(scratch.path("a.tree")).unwrap() == saved);

    scratch.write("a.tree", &saved[..saved.len() / 2]);
    assert_has(&analyse("").with_status(2).stderr, "a.tree: it is damaged");
    scratch.write("a.tree", "My notes");
    assert_has(&analyse("").with_status(2).stderr, "a saved search tree");
    assert_eq!(scratch.read("a.tree"), "My notes");
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_tree() {
    let scratch = Scratch::new();
    let running = scratch.start("analyse --game hex:size=9 --tree a.tree --depth 99");
    wait_until("a line", || running.stdout().contains("depth"));
    assert_has(
        &scratch.run("analyse --tree a.tree").with_status(2).stderr,
        "a.tree",
    );
    assert_has(&running.interrupt().with_status(0).stdout, "best move");
    assert_has(
        &scratch
            .run("analyse --tree a.tree --look")
            .with_status(0)
            .stdout,
        "best move",
    );
}
