//! `damka train`, and the use of what it writes.

use std::collections::BTreeMap;
use std::fs;

use damka_engine::training::Format;
use serde_json::Value;

use crate::harness::{Scratch, assert_has};

const SELFPLAY: &str = "train selfplay --game russian --from nothing --nodes 20 --games 300";

/// The contents of a folder's chunks, by name.
fn chunks(scratch: &Scratch, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".chunk"))
        .map(|name| {
            let bytes = fs::read(scratch.path(folder).join(&name)).unwrap();
            (name, bytes)
        })
        .collect()
}

fn steps(scratch: &Scratch, line: &str, step: &str) -> Vec<Value> {
    let mut lines = scratch
        .run(&format!("{line} --json"))
        .with_status(0)
        .lines();
    lines.retain(|line| line["step"] == step);
    lines
}

#[test]
fn threads_shards_and_a_kill_all_give_the_same_data() {
    let scratch = Scratch::new();
    let play = |flags: &str| steps(&scratch, &format!("{SELFPLAY} {flags}"), "selfplay");
    play("--dir whole --threads 2");
    let whole = chunks(&scratch, "whole");
    assert_eq!(whole.len(), 3);

    assert_eq!(play("--dir shards --shard 2/2")[0]["games"], 100);
    assert_eq!(play("--dir shards --shard 1/2")[0]["games"], 200);
    assert!(chunks(&scratch, "shards") == whole);

    let running = scratch.start(&format!("{SELFPLAY} --dir killed"));
    scratch.wait_for("killed/000000.chunk");
    running.kill();
    let kept = chunks(&scratch, "killed").len();
    assert_eq!(play("--dir killed")[0]["games"], 300 - 100 * kept);
    assert!(chunks(&scratch, "killed") == whole);

    let changed = scratch.run(&format!("{SELFPLAY} --dir killed --seed 1"));
    assert_has(&changed.with_status(2).stderr, "begun with seed 0, not 1");
}

/// The Russian positions of up to three pieces in a folder, as FEN, with the mover's result.
fn endings(scratch: &Scratch, folder: &str) -> Vec<(String, &'static str)> {
    let format = Format {
        magic: *b"DAMKADAT",
        name: "training data",
        version: 1,
        largest: 1 << 20,
    };
    let ending = |record: &[u8]| {
        let is_on = |input: &usize| record[input / 8] >> (input % 8) & 1 == 1;
        let mut sides = [Vec::new(), Vec::new()];
        for input in (0..128).filter(is_on) {
            let (row, nth) = (input / 16, input / 4 % 4);
            let file = char::from(b'a' + (2 * nth + row % 2) as u8);
            sides[input / 2 % 2].push(format!("{}{file}{}", ["", "K"][input % 2], row + 1));
        }
        let result = *["loss", "draw", "win"].get(usize::from(record[18]))?;
        let fen = format!("W:W{}:B{}", sides[0].join(","), sides[1].join(","));
        (sides.concat().len() <= 3).then_some((fen, result))
    };
    let records = format.unpack(&chunks(scratch, folder)["000000.chunk"]);
    records.unwrap().1.chunks(19).filter_map(ending).collect()
}

#[test]
fn tables_correct_the_results_of_misplayed_endings() {
    let scratch = Scratch::new();
    let tables = "--game russian --dir tables";
    scratch
        .run(&format!("tb build {tables} --pieces 3"))
        .with_status(0);
    let play = |flags: &str| {
        let games = "train selfplay --game russian --from nothing --nodes 1 --games 100";
        scratch.run(&format!("{games} {flags}"))
    };
    let wrong_results = |folder| {
        let (fens, results): (Vec<_>, Vec<_>) = endings(&scratch, folder).into_iter().unzip();
        let probes = scratch.type_in(&format!("tb probe {tables} --json"), &fens.join("\n"));
        let probes = probes.with_status(0).lines();
        assert!(probes.len() == results.len() && results.len() > 20);
        let differs = |(probe, result): &(&Value, &str)| probe["result"] != *result;
        probes.iter().zip(results).filter(differs).count()
    };
    play("--dir played").with_status(0);
    play("--dir judged --tablebase-path tables").with_status(0);
    assert!(wrong_results("played") > 0);
    assert_eq!(wrong_results("judged"), 0);

    let refusal = |flags| play(flags).with_status(2).stderr;
    assert_has(&refusal("--dir judged"), "begun with table pieces 3");
    let no_tables = refusal("--dir other --tablebase-path played");
    assert_has(&no_tables, "played holds no tables of russian");
    for table in fs::read_dir(scratch.path("tables")).unwrap() {
        fs::write(table.unwrap().path(), "damaged").unwrap();
    }
    let damaged = refusal("--dir other --tablebase-path tables");
    assert_has(&damaged, ".wdl");
    assert!(chunks(&scratch, "other").is_empty());
}

#[test]
fn a_run_from_nothing_learns_and_is_not_repeated() {
    let scratch = Scratch::new();
    let run = "train run --game russian --from nothing --dir run --generations 1 --games 300 \
               --nodes 20 --epochs 6 --rate 0.01 --gate-pairs 3";
    let epochs = steps(&scratch, run, "fit");
    let loss = |epoch: usize| epochs[epoch]["held_out_loss"].as_f64().unwrap();
    assert!(loss(5) < 0.8 * loss(0), "{epochs:?}");
    let plot = scratch.read("run/generation-001/candidate.weights.svg");
    assert_has(&plot, "Held-out loss");

    let again = scratch.run(&format!("{run} --json")).with_status(0).lines();
    let games = ["wins", "draws", "losses"].map(|key| again[0][key].as_u64().unwrap());
    assert_eq!((again.len(), games.iter().sum::<u64>()), (1, 6));
    assert_eq!(again[0]["accepted"], games[0] >= games[2]);
    assert_eq!(
        scratch.path("run/best.weights").exists(),
        games[0] >= games[2]
    );

    let weights = "--eval-file run/generation-001/candidate.weights --depth 2 --hash 1";
    let analyse = |game| scratch.run(&format!("analyse --game {game} {weights}"));
    analyse("russian").with_status(0);
    assert_has(
        &analyse("pool").with_status(2).stderr,
        "for russian, not for pool",
    );
}

#[test]
fn the_gate_keeps_the_start_when_a_fit_ruins_it() {
    let scratch = Scratch::new();
    let run = "train run --game russian --dir run --generations 1 --games 200 --nodes 20 \
               --epochs 2 --rate 1 --gate-pairs 6";
    assert_eq!(steps(&scratch, run, "gate")[0]["accepted"], false);
    let bytes = |name| fs::read(scratch.path(name)).unwrap();
    assert!(bytes("run/best.weights") == bytes("run/start.weights"));
}

#[test]
fn data_of_format_1_is_read_and_bad_data_is_named() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("data")).unwrap();
    let fit = |game| format!("train fit --game {game} --epochs 1 --out fitted data");
    let refusal = |game| scratch.run(&fit(game)).with_status(2).stderr;
    assert_has(&refusal("russian"), "data holds no training data");

    let mut chunk = include_bytes!("data/russian-1.chunk").to_vec();
    scratch.write("data/0.chunk", &chunk);
    // It holds 50 positions, of which one is held out.
    assert_eq!(steps(&scratch, &fit("russian"), "fit")[0]["positions"], 49);
    assert_has(&refusal("pool"), "0.chunk: it holds russian, not pool");

    chunk[40] ^= 1;
    scratch.write("data/0.chunk", &chunk);
    assert_has(&refusal("russian"), "0.chunk: it is damaged");
}

#[test]
fn a_relative_must_share_the_board() {
    let line = "train selfplay --game russian --from international --dir data";
    let ended = Scratch::new().run(line).with_status(2);
    assert_has(&ended.stderr, "another board");
}

const RECIPE: &str = "enough = 15\ngate-elo = 100\n[[stage]]\nwindow = 1\ngate-pairs = 4\n\
    selfplay = { games = 200, nodes = 20, endings = 0.5 }\n\
    fit = { epochs = 1, rate = 0.003, result-weight = 0.25, width = 512, phases = 2 }\n";
const CAMPAIGN: &str = "train campaign --games russian,english --from nothing --recipe recipe.toml";

#[test]
fn a_campaign_gives_the_same_weights_after_a_kill_or_from_shards() {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", RECIPE);
    let run = |flags: &str| steps(&scratch, &format!("{CAMPAIGN} {flags}"), "standing");
    let standings = run("--dir whole --steps 2");
    assert!(
        standings
            .iter()
            .all(|it| it["generations"] == 1 && it["core_hours"].as_f64() > Some(0.0))
    );
    assert_has(&scratch.read("whole/elo.svg"), "russian");

    let running = scratch.start(&format!("{CAMPAIGN} --dir killed"));
    scratch.wait_for("killed/english/generation-001/000000.chunk");
    running.kill();
    while run("--dir killed --steps 0")
        .iter()
        .any(|it| it["generations"] == 0)
    {
        run("--dir killed --steps 1");
    }
    for flags in ["--shard 2/2", "--shard 1/2"] {
        run(&format!("--dir shards {flags}"));
    }
    let played = steps(
        &scratch,
        &format!("{CAMPAIGN} --dir shards --steps 2"),
        "selfplay",
    );
    assert_eq!([&played[0]["games"], &played[1]["games"]], [0, 200]);
    for game in ["english", "russian"] {
        let weights = |dir| {
            fs::read(scratch.path(&format!("{dir}/{game}/generation-001/candidate.weights")))
                .unwrap()
        };
        assert!(weights("killed") == weights("whole") && weights("shards") == weights("whole"));
    }
}

#[test]
fn a_campaign_goes_on_from_its_optimiser_and_drops_old_games() {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", RECIPE);
    let line =
        "train campaign --games russian --from nothing --recipe recipe.toml --dir run --steps";
    scratch.run(&format!("{line} 1")).with_status(0);
    let checkpoint = "run/russian/generation-001/optimiser.state";
    let sound = fs::read(scratch.path(checkpoint)).unwrap();
    scratch.write(checkpoint, &sound[..1_000]);
    assert_has(
        &scratch.run(&format!("{line} 1")).with_status(2).stderr,
        "optimiser.state: it is damaged",
    );
    scratch.write(checkpoint, &sound);
    scratch.run(&format!("{line} 1")).with_status(0);
    let chunk_counts =
        [1, 2].map(|it| chunks(&scratch, &format!("run/russian/generation-00{it}")).len());
    assert_eq!(chunk_counts, [0, 2]);
}

#[test]
fn a_variant_learns_from_its_relatives_in_all_but_the_last_epoch() {
    let scratch = Scratch::new();
    let recipe = RECIPE.replace("epochs = 1", "epochs = 2");
    let relatives = "[relatives]\nRussian = ['english', 'pool']\n[[stage]]";
    scratch.write("recipe.toml", recipe.replacen("[[stage]]", relatives, 1));
    let fits = steps(&scratch, &format!("{CAMPAIGN} --dir run --steps 2"), "fit");
    let positions = Vec::from_iter(fits.iter().map(|it| it["positions"].as_u64().unwrap()));
    let [english, russian] = [positions[0], positions[3]];
    assert_eq!(positions, [english, english, english + russian, russian]);
}

#[test]
fn a_faulty_recipe_is_refused_with_its_key() {
    let scratch = Scratch::new();
    for (sound, faulty, complaint) in [
        ("epochs", "epocs", "unknown field `epocs`"),
        ("0.003", "3", "stage 1: rate has to be from 0 to 1"),
        ("window = 1", "window = 0", "stage 1: window"),
        ("512", "300", "stage 1: width"),
        ("phases = 2", "phases = 3", "stage 1: phases"),
        (
            "enough",
            "relatives.pool = ['killer']\nenough",
            "pool and killer are not two",
        ),
        (
            "enough",
            "relatives.pol = ['thai']\nenough",
            "pol and thai are not two",
        ),
    ] {
        scratch.write("recipe.toml", RECIPE.replace(sound, faulty));
        assert_has(
            &scratch
                .run(&format!("{CAMPAIGN} --dir run"))
                .with_status(2)
                .stderr,
            complaint,
        );
    }
}

#[test]
fn hex_is_learned_from_nothing_and_its_weights_are_for_hex_alone() {
    let scratch = Scratch::new();
    let run = "train run --game hex:size=4 --from nothing --dir hex --generations 1 --games 100 --nodes 3";
    let fits = steps(
        &scratch,
        &format!("{run} --epochs 2 --gate-pairs 2 --threads 2"),
        "fit",
    );
    assert!(fits[1]["loss"].as_f64() < fits[0]["loss"].as_f64());
    let analyse = "analyse --eval-file hex/generation-001/candidate.weights --nodes 9 --game";
    scratch.run(&format!("{analyse} hex:size=9")).with_status(0);
    assert_has(
        &scratch.run(&format!("{analyse} rex")).with_status(2).stderr,
        "are for hex",
    );

    scratch.write("000000.chunk", include_bytes!("data/hex-1.chunk"));
    let fit = steps(
        &scratch,
        "train fit --game hex --epochs 1 --out old.weights .",
        "fit",
    );
    assert_eq!(fit[0]["positions"], 20);
    for (flags, cause) in [
        ("hex:size=14", "size 4 to 13"),
        ("hex --endings 0.5", "draughts only"),
        ("rex", "only draughts and Hex"),
    ] {
        assert_has(
            &scratch
                .run(&format!("train selfplay --dir none --game {flags}"))
                .with_status(2)
                .stderr,
            cause,
        );
    }
}
