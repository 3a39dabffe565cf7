//! `damka rate`.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::{DUEL, Scratch, assert_has};

fn pdn(games: &[(&str, &str, &str)]) -> String {
    let game = |(white, black, result): &(_, _, _)| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{result}\n\n")
    };
    games.iter().map(game).collect()
}

fn elo(lines: &[Value], name: &str) -> Value {
    lines.iter().find(|it| it["name"] == name).unwrap()["elo"].clone()
}

/// Hunter's minorisation for Bradley and Terry's model, with the first mover's odds times `home`.
fn by_minorisation(
    games: &[(usize, usize, f64)],
    players: usize,
    fits_home: bool,
) -> (Vec<f64>, f64) {
    let (mut odds, mut home) = (vec![1.0; players], 1.0);
    for _ in 0..300 {
        for player in 0..players {
            let (mut points, mut weight) = (0.0, 0.0);
            for &(a, b, score) in games.iter().filter(|it| it.0 == player || it.1 == player) {
                points += if a == player { score } else { 1.0 - score };
                weight += if a == player { home } else { 1.0 } / (home * odds[a] + odds[b]);
            }
            odds[player] = points / weight;
        }
        if fits_home {
            let weight: f64 = games
                .iter()
                .map(|&(a, b, _)| odds[a] / (home * odds[a] + odds[b]))
                .sum();
            home = games.iter().map(|it| it.2).sum::<f64>() / weight;
        }
    }
    let elos = Vec::from_iter(odds.iter().map(|it| 400.0 * it.log10()));
    let mean = elos.iter().sum::<f64>() / players as f64;
    (
        elos.iter().map(|it| it - mean).collect(),
        400.0 * home.log10(),
    )
}

#[test]
fn ratings_agree_with_another_method_of_maximum_likelihood() {
    let (scratch, mut random, names) = (
        Scratch::new(),
        ChaCha8Rng::seed_from_u64(1),
        ["a", "b", "c", "d", "e", "f"],
    );
    let pairs = (0..600).map(|_| {
        (
            random.random_range(0..4),
            random.random_range(0..6),
            random.random::<[f64; 2]>(),
        )
    });
    let games = Vec::from_iter(pairs.filter(|it| it.0 != it.1).map(
        |(a, b, draws): (usize, usize, _)| {
            let chance = 1.0 / (1.0 + 10_f64.powf((b as f64 - a as f64 - 1.0) / 5.0));
            (
                a,
                b,
                draws.iter().filter(|&&it| it < chance).count() as f64 / 2.0,
            )
        },
    ));
    let written = games.iter().map(|&(a, b, score)| {
        (
            names[a],
            names[b],
            ["0-2", "1-1", "2-0"][(2.0 * score) as usize],
        )
    });
    scratch.write("games.pdn", pdn(&Vec::from_iter(written)));
    for (flag, fits_home) in [("", false), ("--advantage auto", true)] {
        let lines = scratch
            .run(&format!("rate games.pdn --json {flag}"))
            .with_status(0)
            .lines();
        let (elos, advantage) = by_minorisation(&games, names.len(), fits_home);
        for (name, expected) in names.into_iter().zip(elos) {
            assert!(
                (elo(&lines, name).as_f64().unwrap() - expected).abs() < 0.1,
                "{name}: {expected} {lines:?}"
            );
        }
        assert!((lines[0]["advantage"].as_f64().unwrap_or(0.0) - advantage).abs() < 0.1);
    }
}

#[test]
fn an_even_match_has_the_interval_of_the_binomial_distribution() {
    let scratch = Scratch::new();
    scratch.write(
        "games.pdn",
        pdn(&[("a", "b", "1-0"), ("a", "b", "0-1")]).repeat(50),
    );
    let lines = scratch.run("rate games.pdn --anchor a=2000 --json").lines();
    // 1.96 times 400 / ln 10, over the root of 100 / 4.
    let margins = lines
        .iter()
        .map(|it| json!([it["elo"], it["elo_margin"].as_f64().unwrap().round()]));
    assert_eq!(
        Value::from_iter(margins.map(|it| it[1].clone()).filter(|it| *it != 0.0)),
        json!([68.0])
    );
    assert_eq!(elo(&lines, "b"), 2000.0);
}

#[test]
fn perfect_scores_unconnected_parts_and_bad_games_are_named() {
    let scratch = Scratch::new();
    let games = [
        ("a", "b", "1-1"),
        ("c", "d", "1-1"),
        ("star", "a", "2-0"),
        ("a", "", "2-0"),
        ("a", "b", "*"),
    ];
    scratch.write("games.pdn", pdn(&games));
    let ended = scratch.run("rate games.pdn --json").with_status(1);
    for remark in [
        "star has a perfect score",
        "2 unconnected parts",
        "line 16: the game is left out",
        "line 21",
    ] {
        assert_has(&ended.stderr, remark);
    }
    assert_eq!(
        json!([elo(&ended.lines(), "star"), elo(&ended.lines(), "c")]),
        json!([null, 0.0])
    );
    assert_has(
        &scratch
            .run("rate games.pdn --anchor star=0")
            .with_status(2)
            .stderr,
        "no finite rating",
    );
}

#[test]
fn a_state_and_its_games_give_the_ratings_of_the_match_even_where_black_starts() {
    let scratch = Scratch::new();
    let flags = "-engine cmd=DAMKA name=c nodes=150 -game english -rounds 6 -state file=state -pdnout file=games.pdn";
    scratch.play(&format!("{DUEL} {flags}"));
    let [state, games] = ["state", "games.pdn"].map(|it| {
        scratch
            .run(&format!("rate {it} --advantage 30"))
            .with_status(0)
            .stdout
    });
    assert_eq!(state, games);
    // Luck decides between the other two, but this one has a fifth of their nodes at most.
    assert_has(state.lines().nth(3).unwrap(), " b ");
}
