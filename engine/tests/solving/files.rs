//! Specs, and the files that they name.

use damka_engine::{DrawRules, GameSpec};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{solved, spec_with, start_with};

const MACHINE: &str = "start q\nexists q\naccept yes\nq _ -> yes 1 R\n";

const SAMPLES: [(&str, &str); 7] = [
    ("shannon:file=f", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n"),
    ("node-kayles:file=f", "1 2\n2 3\n3 1\n3 4\n"),
    ("dag:file=f", "1 2\n2 3\n1 3\n"),
    ("hypergraph:file=f", "a b\nb c d\n"),
    ("qbf:file=f", "p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n"),
    ("qbf:file=f", "forall x\nexists y :\n(x <-> y) | !x\n"),
    ("atm:file=f", MACHINE),
];

#[test]
fn a_malformed_file_is_refused_with_its_line_and_the_cause() {
    for (game, text, expected) in [
        (
            "shannon",
            "1 2\n\n2 x",
            "f, line 3: expected a number at 'x'",
        ),
        (
            "connectivity",
            "p edge 2 1\ne 1 3",
            "f, line 2: vertex 3 is not between 1 and 2",
        ),
        (
            "node-kayles",
            "c\np edge 9 5\ne 1 2",
            "f, line 2: 5 edges are announced, and 1 follow",
        ),
        ("geography", "# nothing", "f: a graph has 1 to"),
        (
            "dag",
            "1 2\n2 3\n3 4\n4 2",
            "f: the graph is cyclic: play can go round 2, 3, 4",
        ),
        ("hypergraph", "a b\nc:d", "f, line 2: the name of a vertex"),
        (
            "qbf",
            "p cnf 2 1\ne 1 0\n1 3 0",
            "f, line 3: expected a number from -2 to 2 at '3'",
        ),
        (
            "qbf",
            "p cnf 2 1\ne 1 0\na 1 0\n1 0",
            "f, line 3: 1 is no variable, or is quantified twice",
        ),
        (
            "qbf",
            "p cnf 2 1\n1 2",
            "f, line 2: the last clause does not end with 0",
        ),
        (
            "qbf",
            "exists x:\nx &\n(y)",
            "f, line 3: expected a quantified variable at 'y'",
        ),
        (
            "atm",
            "start q\nexists q\nq 0 -> r 0 L",
            "f, line 3: no line exists, forall, accept or reject has the state 'r'",
        ),
    ] {
        let error = spec_with(&format!("{game}:file=f"), text)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn line_endings_comments_blank_lines_and_tabs_change_nothing() {
    for (spec, text) in SAMPLES {
        let untidy = format!(
            "\u{feff}# é\r\n\r\n{}",
            text.replace(' ', " \t").replace('\n', " # why\r\n\t\r\n")
        );
        let [plain, untidy] =
            [text, &untidy].map(|it| solved(&*start_with(spec, it), |it| it.all_moves = true));
        assert_eq!(plain, untidy, "{spec}");
    }
}

#[test]
fn a_mangled_file_is_refused_or_can_be_solved() {
    let (random, mut read) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    let noise = [
        "",
        "0",
        "1",
        "-",
        " ",
        "\n",
        "e",
        "p",
        "(",
        ")",
        "é",
        "\0",
        ":",
        "4294967296",
        "->",
    ];
    for (spec, text) in SAMPLES.repeat(300) {
        let at = random.random_range(..text.len());
        let text = [
            &text[..at],
            noise.choose(random).unwrap(),
            &text[(at + random.random_range(..3_usize)).min(text.len())..],
        ]
        .concat();
        if let Ok(spec) = spec_with(spec, &text) {
            assert!(
                solved(&*spec.start(DrawRules::None), |_| {})
                    .result
                    .is_some(),
                "{text}"
            );
            read += 1;
        }
    }
    assert!((200..1_900).contains(&read), "{read}");
}

#[test]
fn a_spec_is_written_in_full_and_reads_back() {
    for (given, written) in [
        ("HEX:Size=5", "hex:rows=5,cols=5,swap=false"),
        ("nim + kayles:n=3", "nim:heaps=3-4-5+kayles:n=3"),
        ("dag:file=a+b,c.txt", "dag:start=1,file=a+b,c.txt"),
        (
            "dag:file=\"a+b\"+nim:heaps=2",
            "dag:start=1,file=\"a+b\"+nim:heaps=2",
        ),
        (
            "nim:heaps=2+dag:file=a+b",
            "nim:heaps=2+dag:start=1,file=\"a+b\"",
        ),
    ] {
        let spec = spec_with(given, "1 2").unwrap();
        assert_eq!(spec.to_string(), written);
        assert_eq!(spec_with(written, "1 2"), Ok(spec));
    }
    assert_ne!(
        spec_with("dag:file=f", "1 2"),
        spec_with("dag:file=f", "2 1")
    );
}

#[test]
fn a_bad_spec_is_refused_with_the_cause() {
    for (spec, expected) in [
        ("hex:size=20", "size takes a whole number from 1 to 19"),
        ("nim+hex", "hex: only impartial games can be added"),
        ("hex+nim", "hex: only impartial games can be added"),
        ("nim+", "unknown game ''"),
        ("tictactoe:side=32,dims=10", "the limits are"),
        ("clique:n=45,k=20", "the limits are"),
        ("clique:first=breaker", "needs rules=maker-breaker"),
        ("octal:code=0.8", "code takes"),
        ("shannon:a=9", "a takes a vertex of the graph"),
        ("dag:file=f", "no file can be named here"),
    ] {
        let error = spec.parse::<GameSpec>().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
