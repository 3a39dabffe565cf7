//! No command destroys a file that it was not meant to replace.

use std::collections::BTreeSet;
use std::fs;

use crate::harness::{DUEL, Scratch, assert_has};

const GAMES: &str = "[Event \"Club\"]\n[GameType \"25\"]\n\n1. c3-d4 b6-a5 *\n";
const TRAINING: &str = "--game russian --games 100 --nodes 20 --epochs 1 --gate-pairs 0";

/// Each flag that names an output, in a command where `OUT` stands for its file, and a file that the
/// same command reads.
fn outputs() -> Vec<(&'static str, String, &'static str)> {
    let duel = format!("match -game russian {DUEL} -rounds 1");
    let games = format!("{duel} -openings file=in.pdn");
    let search = "--game shannon:a=1,b=2,file=in.col --search method2 --nodes 9";
    let study = "study time-deficit --game hypergraph:file=in.lines --budgets 9 --trials 1 --methods method1,fast";
    let book = "--game russian --nodes 9 --file OUT";
    let fit = "train fit --game russian --from in.weights --out OUT data";
    #[rustfmt::skip]
    let rows = vec![
        ("pdn convert --output", "pdn convert in.pdn --output OUT".into(), "in.pdn"),
        ("analyse --output", "analyse in.pdn --nodes 9 --output OUT".into(), "in.pdn"),
        ("analyse --html", "analyse in.pdn --nodes 9 --html OUT".into(), "in.pdn"),
        ("analyse --trace", format!("analyse {search} --trace OUT"), "in.col"),
        ("analyse --tree", "analyse --sgf in.sgf --nodes 9 --tree OUT".into(), "in.sgf"),
        ("match -sgfout", "match -game hex:size=3 -engine cmd=DAMKA name=a -engine cmd=DAMKA name=b -each nodes=9 -rounds 1 -sgfout file=OUT".into(), "in.pdn"),
        ("solve --proof", "solve --game shannon:a=1,b=2,file=in.col --proof OUT".into(), "in.col"),
        ("study --csv", format!("{study} --csv OUT"), "in.lines"),
        ("study --plot", format!("{study} --plot OUT"), "in.lines"),
        ("book --file", format!("book import {book} in.pdn"), "in.pdn"),
        ("train fit --out", fit.into(), "in.weights"),
        ("--log-file", "ugi --game russian --eval-file in.weights --log-file OUT".into(), "in.weights"),
        ("match -pdnout", format!("{games} -pdnout file=OUT"), "in.pdn"),
        ("match -fenout", format!("{duel} -openings file=in.fen -fenout file=OUT"), "in.fen"),
        ("match -state", format!("{games} -state file=OUT"), "in.pdn"),
        ("match -config", format!("{games} -config file=OUT"), "in.pdn"),
        ("match -plot", format!("{games} -plot file=OUT"), "in.pdn"),
        ("match -log", format!("{games} -log file=OUT"), "in.pdn"),
    ];
    rows
}

fn russian_weights() -> Vec<u8> {
    let weights = damka_engine::Weights::shipped(&"russian".parse().unwrap());
    weights.unwrap().to_bytes()
}

#[test]
fn every_output_spares_an_input_and_a_file_of_another_kind() {
    let scratch = Scratch::new();
    scratch.write("in.pdn", GAMES);
    scratch.write("in.fen", "W:Wc3,e3:Bb6,f6\n");
    scratch.write("in.sgf", "(;SZ[5];B[a1])");
    scratch.write("in.col", "p edge 2 1\ne 1 2\n");
    scratch.write(
        "in.lines",
        String::from_iter((1..20).map(|it| format!("{it} {} {} {}\n", it + 1, it + 2, it + 3))),
    );
    scratch.write("in.weights", russian_weights());
    scratch.write("notes.txt", "Ring the club secretary.\n");
    let utf16 = GAMES.encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write(
        "wide.pdn",
        Vec::from_iter([0xff, 0xfe].into_iter().chain(utf16)),
    );
    scratch.write("photo.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0");
    let selfplay = "train selfplay --game russian --games 100 --nodes 20 --dir data";
    scratch.run(selfplay).with_status(0);

    for (index, (flag, command, input)) in outputs().into_iter().enumerate() {
        for victim in [input, "notes.txt", "wide.pdn", "photo.jpg"] {
            let before = fs::read(scratch.path(victim)).unwrap();
            let ended = scratch.run(&command.replace("OUT", victim)).with_status(2);
            assert_has(&ended.stderr, victim);
            let after = fs::read(scratch.path(victim)).unwrap();
            assert!(before == after, "{flag} changed {victim}");
        }
        // A command may write over what it wrote itself.
        let own = command.replace("OUT", &format!("out-{index}"));
        scratch.run(&own).with_status(0);
        scratch.run(&own).with_status(0);
    }
}

/// The long flags of a command and of those under it that take a `FILE`.
fn file_flags(scratch: &Scratch, command: &str, found: &mut BTreeSet<String>) {
    let help = scratch.run(&format!("{command} --help")).stdout;
    let words = Vec::from_iter(help.split_whitespace());
    let pairs = words.windows(2).filter(|pair| pair[0].starts_with('-'));
    let named = pairs.filter(|pair| pair[1] == "<FILE>" || pair[1].starts_with("file="));
    found.extend(named.map(|pair| pair[0].to_owned()));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for line in listed.take_while(|line| !line.is_empty()) {
        let name = line.split_whitespace().next().unwrap();
        if name != "help" && !line.starts_with("   ") {
            file_flags(scratch, &format!("{command} {name}"), found);
        }
    }
}

#[test]
fn no_flag_that_names_a_file_is_missing_from_that_walk() {
    let inputs = [
        "--eval-file",
        "--book-file",
        "--matrix",
        "--check",
        "--recipe",
        "--sgf",
        "-openings",
    ];
    let mut found = BTreeSet::new();
    file_flags(&Scratch::new(), "", &mut found);
    let walked = outputs().into_iter().map(|row| row.0.rsplit(' ').next());
    let known = BTreeSet::from_iter(walked.flatten().chain(inputs).map(str::to_owned));
    assert_eq!(found, known);
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let ended = Scratch::new().run(&format!("match {DUEL} -state file=a -pdnout ./a"));
    assert_has(&ended.with_status(2).stderr, "./a");
}

#[test]
fn a_file_on_standard_input_is_an_input() {
    let scratch = Scratch::new();
    let ended = scratch.type_in("pdn convert - -o typed", GAMES);
    assert_has(&ended.with_status(2).stderr, "also being read");
    assert_eq!(scratch.read("typed"), GAMES);
}

#[test]
fn a_file_named_like_a_scratch_copy_is_converted_and_kept() {
    let scratch = Scratch::new();
    scratch.write("g.pdn.tmp", GAMES);
    scratch.run("pdn convert g.pdn.tmp -o g.pdn").with_status(0);
    assert_eq!(scratch.read("g.pdn.tmp"), GAMES);
    assert_has(&scratch.read("g.pdn"), "c3-d4 b6-a5");
}

#[test]
fn a_game_in_the_terminal_is_not_saved_onto_a_book() {
    let scratch = Scratch::new();
    scratch.write("club.book", b"DAMKABOK\x01");
    let ended = scratch.type_in("play --game russian", "save club.book\nquit\n");
    assert_has(&ended.stdout, "is not a file of games");
    assert_eq!(scratch.read("club.book"), "DAMKABOK\x01");
}

#[test]
fn training_keeps_the_weights_of_the_user_and_of_later_generations() {
    let scratch = Scratch::new();
    let run = |generations| {
        scratch.run(&format!(
            "train run {TRAINING} --dir . --generations {generations}"
        ))
    };
    let best = || fs::read(scratch.path("best.weights")).unwrap();
    scratch.write("best.weights", russian_weights());
    assert_has(&run(1).with_status(2).stderr, "not made by this run");
    assert!(best() == russian_weights());

    fs::remove_file(scratch.path("best.weights")).unwrap();
    run(2).with_status(0);
    run(1).with_status(0);
    assert!(best() == fs::read(scratch.path("generation-002/candidate.weights")).unwrap());

    let mine = include_bytes!("../engine/tests/data/english-1.weights");
    scratch.write("best.weights", mine);
    run(3).with_status(2);
    assert!(best() == mine);
}
