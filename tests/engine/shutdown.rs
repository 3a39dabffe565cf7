//! `quit`, the end of input, and clients that stop reading.

use super::process::{Engine, after};

fn engine(dialect: &str) -> Engine {
    Engine::start(&[dialect, "--hash", "1"])
}

#[test]
fn ugi_works_off_a_piped_script() {
    let mut engine = engine("ugi");
    engine
        .send("go depth 9\ngo infinite\ngo ponder p1time 999999999\ngo\ngo depth 10\nquery p1turn");
    let lines = engine.finish();
    let answers = lines
        .windows(2)
        .filter(|pair| pair[1].starts_with("bestmove 3"));
    let last_infos: Vec<_> = answers.map(|pair| &pair[0]).collect();
    assert_eq!(last_infos.len(), 5);
    assert!(last_infos[0].starts_with("info depth 9 "));
    assert!(last_infos[4].starts_with("info depth 10 "));
    assert_eq!(lines.last().unwrap(), "response true");
}

#[test]
fn hub_ends_with_its_input_even_in_a_search() {
    let mut engine = engine("hub");
    engine.ask("level move-time=100000\ngo think", "info");
    assert_eq!(after("done", &engine.finish()).len(), 1);
}

#[test]
fn quit_stops_the_search_while_the_input_stays_open() {
    for (dialect, go, answer) in [
        ("ugi", "go depth 99", "bestmove"),
        ("hub", "go analyze", "done"),
    ] {
        let mut engine = engine(dialect);
        engine.ask(go, "info");
        engine.ask("quit", answer);
        engine.assert_exits_quietly();
    }
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    for (dialect, go) in [("ugi", "go infinite"), ("hub", "go analyze")] {
        let mut engine = engine(dialect);
        drop(engine.child.stdout.take());
        engine.send(go);
        engine.assert_exits_quietly();
    }
}

#[test]
fn a_client_that_reads_late_gets_every_answer() {
    let mut engine = engine("ugi");
    engine.send("go depth 2\nquery p1turn\nisready\n".repeat(5_000));
    let lines = engine.finish();
    for answer in ["bestmove", "response", "readyok"] {
        assert_eq!(after(answer, &lines).len(), 5_000, "{answer}");
    }
}

#[test]
fn a_client_that_never_reads_can_still_quit() {
    let mut engine = engine("hub");
    engine.send("ping\n".repeat(100_000) + "go analyze\nquit");
    engine.assert_exits_quietly();
}

#[test]
fn a_flood_of_commands_cannot_bury_stop() {
    let mut engine = engine("ugi");
    let command = format!("position startpos{}\n", " ".repeat(500_000));
    engine.ask(
        format!("go infinite\n{}stop", command.repeat(80)),
        "bestmove",
    );
    assert!(engine.finish().is_empty());
}
