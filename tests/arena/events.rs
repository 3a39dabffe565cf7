//! Tuning, events in stages, ballots, pondering and the live page.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{DUEL, Ended, Scratch, assert_has, faulty, move_texts, wait_until};

const BIDS: &str = "-game generic -each cmd=TOY arg=bids nodes=1 -force-concurrency";
const SKILL: &str = "-engine name=toy -param name=Skill start=10 min=0 max=100";

/// Kills a run three times, each after it has saved more, and then lets it end.
fn across_kills(scratch: &Scratch, line: &str) -> Ended {
    let line = format!("{line} -json -ratinginterval 1 -state file=state -pdnout file=games.pdn");
    for _ in 0..3 {
        let running = scratch.start(&format!("{line} -wait 5"));
        wait_until("a pair is counted", || {
            running.stdout().contains("standings")
        });
        running.kill();
    }
    let ended = scratch.run(&line).with_status(0);
    let games = scratch.read("games.pdn");
    let numbers = Vec::from_iter(games.lines().filter(|it| it.starts_with("[GameNumber")));
    assert_eq!(
        numbers.len() as u64,
        ended.result()["engines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["games"].as_u64().unwrap())
            .sum::<u64>()
            / 2
    );
    assert_eq!(BTreeSet::from_iter(&numbers).len(), numbers.len());
    ended
}

fn assert_near_the_optimum(result: &Value) {
    assert!(
        (result["parameters"]["Skill"].as_i64().unwrap() - 70).abs() <= 8,
        "{result}"
    );
}

#[test]
fn tuning_finds_the_optimum_from_a_bad_start_and_across_kills() {
    let scratch = Scratch::new();
    let line = format!("tune {BIDS} {SKILL} -rounds 400 -concurrency 2 -plot file=plot.svg");
    let result = across_kills(&scratch, &line).result();
    assert_near_the_optimum(&result);
    assert_eq!(result["games"], 800);
    assert_has(&scratch.read("plot.svg"), "Skill: ");
    let longer = scratch.run(&format!(
        "{line} -rounds 500 -state file=state -pdnout file=games.pdn"
    ));
    assert_has(&longer.with_status(2).stderr, "-rounds was 400");
}

#[test]
fn shards_of_tuning_are_averaged() {
    let scratch = Scratch::new();
    for shard in [1, 2] {
        scratch
            .run(&format!(
                "tune {BIDS} {SKILL} -rounds 600 -shard {shard}/2 -state file={shard}"
            ))
            .with_status(0);
    }
    assert_near_the_optimum(&scratch.run("tune -merge 1 2 -json").with_status(0).result());
}

#[test]
fn damkas_hidden_options_can_be_tuned_within_their_ranges() {
    let tune = |most: u32| {
        Scratch::new().run(&format!(
            "tune -game russian -engine cmd=damka nodes=200 option.Hash=1 -rounds 4 -json \
             -param name=FutilityBase start=20 min=0 max={most}"
        ))
    };
    assert_eq!(tune(300).with_status(0).result()["games"], 8);
    assert_has(&tune(301).with_status(2).stderr, "FutilityBase takes");
}

#[test]
fn a_range_that_the_engine_refuses_is_named_before_any_game() {
    let ended = Scratch::new().run(&format!(
        "tune {BIDS} -engine -param name=Skill start=5 min=0 max=900"
    ));
    assert_has(&ended.with_status(2).stderr, "Skill takes");
}

#[test]
fn the_best_engine_wins_an_event_in_stages_across_kills() {
    let engines = [0, 20, 35, 70, 10].map(|it| format!("-engine name=s{it} option.Skill={it}"));
    for (system, meetings) in [("swiss", 6), ("knockout", 4)] {
        let line = format!(
            "match {BIDS} {} -tournament {system} -rounds 10 -concurrency 3",
            engines.join(" ")
        );
        let result = across_kills(&Scratch::new(), &line).result();
        assert_eq!(result["placings"][0], "s70", "{result}");
        let stages = result["meetings"].as_array().unwrap().iter();
        assert_eq!(
            BTreeSet::from_iter(stages.map(|it| it["players"].to_string())).len(),
            meetings
        );
    }
}

#[test]
fn the_deck_has_the_federations_156_ballots() {
    let scratch = Scratch::new();
    scratch.play(&format!(
        "{DUEL} -game english -openings deck=three-move -games 1 -maxmoves 1 -pdnout file=g.pdn"
    ));
    let games = scratch.games("g.pdn");
    let ballots = BTreeSet::from_iter(games.iter().map(|it| move_texts(it)[..3].join(" ")));
    assert_eq!(ballots.len(), 156);
    // The Black Hole is played, and number 13 is barred.
    assert!(ballots.contains("10-14 22-17 9-13") && !ballots.contains("9-13 23-18 10-14"));
}

#[test]
fn engines_ponder_with_hits_and_misses() {
    for (protocol, hit) in [("ugi", "ponderhit"), ("hub", "ponder-hit")] {
        let scratch = Scratch::new();
        let flags = format!(
            "-each proto={protocol} ponder=on option.Book=false -game russian -rounds 2 -log file=x.log engine=true"
        );
        let ended = scratch.play(&format!("{DUEL} {flags} -force-concurrency"));
        assert!(
            ended.games().iter().all(|it| it["fault"].is_null()),
            "{}",
            ended.stdout
        );
        let log = scratch.read("x.log");
        let [started, hits, stops] =
            ["go ponder", hit, "stop"].map(|it| log.matches(&format!("<--- {it}")).count());
        assert!(
            hits > 0 && stops > 0 && started == hits + stops,
            "{started} {hits} {stops}"
        );
    }
}

#[test]
fn the_live_page_shows_the_board_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    let engines = format!(
        "{} -engine cmd=DAMKA name=<b> -each nodes=10 option.Hash=1",
        faulty("gate", 2)
    );
    let running = scratch.start(&format!(
        "match {engines} -sprt elo0=0 elo1=5 -live -log file=x.log level=info"
    ));
    scratch.wait_for("waiting");
    let log = scratch.read("x.log");
    let address = log
        .split("http://")
        .nth(1)
        .unwrap()
        .split('/')
        .next()
        .unwrap();
    let get = |host: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET /scene HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    wait_until("the board is shown", || get(address).contains("<circle"));
    let page = get(address);
    assert!(
        page.contains("&lt;b&gt;") && page.contains("LLR") && !page.contains("<b>"),
        "{page}"
    );
    assert_has(&get("example.org"), "403");
    drop(running);
}

#[test]
fn fastchess_s_aids_to_testing_work() {
    let scratch = Scratch::new();
    let flags = "-pgnout file=g.pdn append=false seldepth=true pv=true hashfull=true tbhits=true 'match_line=^info depth' \
                 -check-mate-pvs -crc32 pgn=true -show-latency -testEnv -ping-ms 50000 -rounds 1";
    let ended = [(); 2].map(|()| scratch.run(&format!("match {DUEL} {flags}")).with_status(0));
    let games = scratch.read("g.pdn");
    assert_eq!(scratch.games("g.pdn").len(), 2);
    ["sd=", "pv=\"", "hashfull=", "tbhits=", "line=\"info"]
        .iter()
        .for_each(|it| assert_has(&games, it));
    assert_has(
        &ended[1].stdout,
        &format!("CRC {:08x}", crc32fast::hash(games.as_bytes())),
    );
    assert!(ended[1].stdout.contains("latency") && !ended[1].stdout.contains("\n\n"));
    assert!(!ended[1].stderr.contains("illegal"), "{}", ended[1].stderr);

    let strict = format!(
        "match {} -engine cmd=DAMKA -each nodes=10 option.Hash=1 -strict",
        faulty("grumble", 1)
    );
    assert_has(
        &scratch.run(&strict).with_status(1).stderr,
        "-strict stops the match",
    );
}

#[test]
fn a_stored_match_goes_on_under_another_name_with_or_without_its_results() {
    let scratch = Scratch::new();
    scratch.play(&format!("{DUEL} -maxmoves 1 -rounds 2 -state file=old"));
    let old = scratch.read("old");
    for (keys, played) in [("outname=new", 2), ("outname=fresh stats=false", 6)] {
        let ended = scratch.play(&format!("-config file=old {keys} -rounds 3"));
        assert_eq!(
            json!([ended.games().len(), ended.result()["games"]]),
            json!([played, 6])
        );
    }
    assert_eq!(scratch.read("old"), old);
}
