//! A match in shares, and their merge.

use serde_json::json;

use crate::harness::{DUEL, Scratch, assert_has, move_texts};

#[test]
fn merged_shards_equal_the_whole_match() {
    let scratch = Scratch::new();
    let flags = format!("{DUEL} -engine cmd=DAMKA name=c nodes=100 -game english -rounds 3");
    let whole = scratch.play(&format!("{flags} -pdnout whole.pdn"));
    for shard in 1..=4 {
        scratch.play(&format!(
            "{flags} -shard {shard}/4 -state {shard}.json -pdnout shards.pdn"
        ));
    }

    let merged = scratch.play("-merge 3.json 1.json 4.json 2.json");
    assert_eq!(merged.statistics(), whole.statistics());
    assert_eq!(merged.result()["games"], 12);
    let [whole, shards] = ["whole.pdn", "shards.pdn"].map(|name| scratch.games(name));
    assert!(
        whole
            .iter()
            .map(move_texts)
            .eq(shards.iter().map(move_texts))
    );
}

#[test]
fn a_merge_names_what_is_missing_doubled_short_or_foreign() {
    let scratch = Scratch::new();
    let flags = format!("{DUEL} -maxmoves 1 -sprt elo0=0 elo1=5");
    scratch.play(&format!("{flags} -rounds 6 -shard 1/3 -state one"));
    scratch.play(&format!("{flags} -rounds 3 -shard 2/3 -state two"));
    scratch.play(&format!(
        "{flags} -rounds 6 -shard 3/3 -state other -srand 9"
    ));
    scratch.write("copy", scratch.read("one"));

    let merged = scratch
        .run("match -merge one two copy absent -json")
        .with_status(1);
    assert_has(&merged.stderr, "cannot read absent");
    assert_has(&merged.stderr, "shard 1/3 is doubled in one and copy");
    assert_has(&merged.stderr, "shard 2/3 has played only 1 of its 2 pairs");
    assert_has(&merged.stderr, "shard 3/3 is missing");
    let result = merged.result();
    assert_eq!(
        json!([result["games"], result["finished"], result["sprt"]]),
        json!([6, false, "undecided"])
    );

    let refused = scratch.run("match -merge one two other").with_status(2);
    assert_has(
        &refused.stderr,
        "other is not of the same match as one: -srand was 0 and is now 9",
    );
}

#[test]
fn a_state_of_version_1_stays_readable() {
    let scratch = Scratch::new();
    scratch.write("s.json", include_str!("data/state-1.json"));
    let merged = scratch.run("match -merge s.json").with_status(1);
    assert_has(
        &merged.stdout,
        "Games: 4, Wins: 0, Losses: 0, Draws: 4, Points: 2.0",
    );
    assert_has(&merged.stderr, "shard 1/1 has played only 2 of its 3 pairs");
}
