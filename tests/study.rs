//! `damka study`, and `damka analyse --trace`.

use serde_json::{Value, json};

use crate::harness::{Scratch, assert_has};

/// A tree and its budget; the decision losses of Method I and Method II over 4,000 trees; and
/// Method II's score against Method I over 1,000. All come from an independent program.
const SETTINGS: [(&str, u32, [f64; 2], f64); 8] = [
    ("branching=2,depth=16,high=999", 62, [0.043, 0.233], 4.0),
    ("branching=3,depth=10,high=999", 120, [0.038, 0.367], 1.0),
    (
        "branching=3,depth=10,low=-500,high=500",
        120,
        [0.038, 0.145],
        11.0,
    ),
    ("branching=3,depth=10,high=999", 363, [0.031, 0.367], 3.0),
    ("branching=5,depth=8,high=999", 155, [0.041, 0.377], 0.0),
    ("branching=8,depth=6,high=999", 584, [0.026, 0.271], 0.0),
    ("branching=1-5,depth=10,high=999", 120, [0.105, 0.352], 12.0),
    ("branching=3,depth=11,high=999", 200, [0.039, 0.364], 1.0),
];

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap()
}

/// Holds each figure within three combined standard errors, and gives the mean score of `bestfirst`.
fn compare_with_the_independent_program(trials: u32) -> f64 {
    let mut total = 0.0;
    for (tree, budget, losses, score) in SETTINGS {
        let rows = Scratch::new()
            .run(&format!(
                "study time-deficit --game tree:{tree} --budgets {budget} --trials {trials} \
                 --methods method1,method2,bestfirst --threads 2 --json"
            ))
            .with_status(0)
            .lines();
        // Both programs sample one distribution, so the other's error follows from ours.
        let agrees = |row: &Value, key: &str, expected: f64, samples: f64, rounding: f64| {
            let error = number(row, &format!("{key}_error"));
            let combined = error * (1.0 + f64::from(trials) / samples).sqrt();
            let miss = (number(row, key) - expected).abs();
            assert!(miss <= 3.0 * combined + rounding, "{expected} for {row}");
            println!(
                "{tree} {budget} {} {key}: {:.1} errors off",
                row["method"],
                miss / combined
            );
        };
        agrees(&rows[0], "loss", losses[0], 4_000.0, 0.0);
        agrees(&rows[1], "loss", losses[1], 4_000.0, 0.0);
        // A small sample may have no win at all, and so no error.
        agrees(
            &rows[1],
            "score",
            score,
            1_000.0,
            0.5 + 300.0 / f64::from(trials),
        );
        println!("{}", rows[2]);
        total += number(&rows[2], "score");
    }
    total / SETTINGS.len() as f64
}

#[test]
fn a_small_study_agrees_with_an_independent_program() {
    assert!(compare_with_the_independent_program(100) > 65.0);
}

#[test]
#[ignore = "slow; docs/methods.md gives the command"]
fn the_full_study_agrees_with_an_independent_program() {
    let score = compare_with_the_independent_program(4_000);
    assert!(score >= 70.0, "{score}");
    println!("bestfirst scores {score:.1}% against Method I");
}

#[test]
fn the_cross_table_comes_as_text_csv_and_a_plot() {
    let scratch = Scratch::new();
    let study = "study time-deficit --game russian --methods method2:mu,alphabeta --budgets 50,200 \
                 --trials 3 --eval simple --csv rows.csv --plot rows.svg";
    assert_has(&scratch.run(study).with_status(0).stdout, "200 nodes");
    let csv = scratch.read("rows.csv");
    assert_eq!(csv.lines().count(), 5);
    assert_has(
        &csv,
        "game,budget,method,opponent,trials,loss,loss_error,score,score_error\n",
    );
    assert_has(&csv, "russian,200,alphabeta,method2:mu,3,,,83.33333");
    assert_has(&csv, "russian,200,method2:mu,alphabeta,3,,,16.66666");
    assert_has(&scratch.read("rows.svg"), "method2:mu");
}

#[test]
fn the_fast_mode_equals_method_1_at_two_plies_and_builds_fewer_arcs_beyond() {
    let study = "study fast-mode --horizons 2,4 --trials 3 --style control --hash 4 --json";
    let rows = Scratch::new().run(study).with_status(0).lines();
    for key in ["arcs_per_move", "score", "plies"] {
        assert_eq!(rows[0][key], rows[1][key]);
    }
    assert!(2.0 * number(&rows[2], "arcs_per_move") < number(&rows[3], "arcs_per_move"));
}

#[test]
fn a_trace_shows_the_tree_that_was_grown() {
    let scratch = Scratch::new();
    scratch.write("t", "r a 9\nr b\" 5\na a1 2\na a2 6\nb\" b1 9\n");
    let analyse = "analyse --game tree:file=t --search method2 --nodes 4 --trace";
    scratch.run(&format!("{analyse} t.json")).with_status(0);
    let trace: Value = serde_json::from_str(&scratch.read("t.json")).unwrap();
    let brief = |it: &Value| {
        json!([
            it["id"],
            it["parent"],
            it["move"],
            it["estimate"]["cp"],
            it["value"]["cp"]
        ])
    };
    assert_eq!(
        Value::from_iter(trace["nodes"].as_array().unwrap().iter().map(brief)),
        json!([
            [0, null, null, 0, 5],
            [1, 0, "a", 9, 3],
            [3, 1, "a1", 7, 7],
            [4, 1, "a2", 3, 3],
            [2, 0, "b\"", 5, 5],
        ])
    );
    scratch.run(&format!("{analyse} t.dot")).with_status(0);
    assert_has(&scratch.read("t.dot"), "0 -> 2 [label=\"b\\\"\"];");

    let refused = scratch.run("analyse --trace t.json").with_status(2);
    assert_has(
        &refused.stderr,
        "--trace needs a search that keeps its tree",
    );
}
