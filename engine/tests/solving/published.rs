//! Values that other programs have computed, or that the literature gives.

use damka_engine::Wdl::{Draw, Loss, Win};
use damka_engine::{SolveMethod, free_colourings};

use crate::{result, solved, start, start_with};

/// The names of the winning moves, sorted as text.
fn winning_moves(spec: &str) -> Vec<String> {
    let state = start(spec);
    let found = solved(&*state, |it| (it.all_moves, it.threads) = (true, 2));
    sorted(
        found
            .winning_moves
            .unwrap()
            .into_iter()
            .map(|id| state.move_name(id)),
    )
}

fn sorted(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut names = Vec::from_iter(names.into_iter().map(|it| it.to_string()));
    names.sort();
    names
}

fn assert_winning(spec: &str, expected: &str) {
    assert_eq!(
        winning_moves(spec),
        sorted(expected.split_whitespace()),
        "{spec}"
    );
}

fn nimber(spec: &str) -> u32 {
    solved(&*start(spec), |_| {}).nimber.unwrap()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(' ').map(|it| it.parse().unwrap()).collect()
}

#[test]
fn node_kayles_on_paths_is_dawsons_chess() {
    let period = numbers("8 1 1 2 0 3 1 1 0 3 3 2 2 4 4 5 5 9 3 3 0 1 1 3 0 2 1 1 0 4 5 3 7 4");
    for n in (0..130).chain([2_016, 34_402]) {
        let expected = match n {
            0 | 14 | 34 => 0,
            16 | 17 | 31 | 51 => 2,
            _ => period[n % 34],
        };
        assert_eq!(nimber(&format!("node-kayles:path={n}")), expected, "{n}");
        assert_eq!(nimber(&format!("octal:code=0.137,n={n}")), expected, "{n}");
    }
}

#[test]
fn kayles_has_period_twelve_after_fourteen_exceptions() {
    let period = numbers("4 1 2 8 1 4 7 2 1 8 2 7");
    let (heaps, values) = (
        numbers("0 3 6 9 11 15 18 21 22 28 34 39 57 70"),
        numbers("0 3 3 4 6 7 3 4 6 5 6 3 4 6"),
    );
    for n in (0..120).chain([999_999]) {
        let expected = heaps
            .iter()
            .position(|&it| it == n)
            .map_or(period[n as usize % 12], |nth| values[nth]);
        assert_eq!(nimber(&format!("kayles:n={n}")), expected, "{n}");
    }
    assert_eq!(
        nimber("kayles:n=27+nim:heaps=1-1+node-kayles:path=2016"),
        8 ^ 3
    );
}

#[test]
fn chomp_has_the_known_winning_bites() {
    let table = [
        "2,3 3,4 2,4 3,5 2,5 3,7 2,6 2,7 3,9",
        "2,2 3,3 2,3 3,4 2,4 4,8 3,6 2,5 2,6",
        "2,2 3,4 2,3 5,7 3,6 2,4 5,10 5,11",
        "2,2 5,5 3,4 2,3 3,5 6,11 2,4",
        "2,2 3,3 3,4 2,3 5,7 3,6",
        "2,2 6,7 4,9/5,6 4,6 2,3",
        "2,2 7,8/9,5 5,4 7,9",
        "2,2 3,3 2,5",
    ];
    for (rows, line) in (3..).zip(table) {
        for (columns, moves) in (rows.max(4)..).zip(line.split(' ')) {
            assert_winning(
                &format!("chomp:rows={rows},cols={columns}"),
                &moves.replace('/', " "),
            );
        }
    }
    assert_winning("chomp:rows=1,cols=9", "1,2");
    assert_winning("chomp:rows=2,cols=9", "2,9");
    assert_winning("chomp:rows=6,cols=13", "4,12 5,9");
    assert_eq!(result(&*start("chomp:rows=1,cols=1")), Loss);
}

#[test]
fn hex_and_rex_have_the_known_openings() {
    assert_winning("hex:size=2", "b1 a2");
    assert_winning("hex:size=3", "c1 a2 b2 c2 a3");
    assert_winning("hex:size=4", "d1 c2 b3 a4");
    assert_winning("hex:size=5", "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5");
    assert_winning("rex:size=2", "a1 b2");
    assert_eq!(
        [1, 3].map(|size| result(&*start(&format!("rex:size={size}")))),
        [Loss; 2]
    );
}

#[test]
fn on_unequal_sides_the_shorter_way_wins_even_if_it_moves_second() {
    for (short, long) in [(1, 2), (2, 3), (3, 4), (3, 5), (6, 7), (18, 19)] {
        let methods = if long <= 4 {
            SolveMethod::ALL
        } else {
            &[SolveMethod::Auto]
        };
        for &method in methods {
            let value = |rows, columns| {
                solved(&*start(&format!("hex:rows={rows},cols={columns}")), |it| {
                    it.method = method
                })
                .result
            };
            assert_eq!(
                [value(short, long), value(long, short)],
                [Some(Win), Some(Loss)]
            );
        }
    }
}

#[test]
fn strategy_stealing_settles_large_boards_and_says_that_it_has_no_move() {
    for spec in ["hex:size=19", "chomp:rows=60,cols=70"] {
        let found = solved(&*start(spec), |it| {
            it.time = Some(std::time::Duration::ZERO)
        });
        assert_eq!((found.result, found.best_move), (Some(Win), None));
        assert!(found.method.contains("gives no move"), "{found:?}");
    }
}

#[test]
fn positional_games_have_their_known_values() {
    let (maker, breaker) = ("rules=maker-breaker", "rules=maker-breaker,first=breaker");
    let plain = "rules=maker-maker";
    for (board, rules, expected) in [
        ("tictactoe:side=3", plain, Draw),
        ("tictactoe:side=4", plain, Draw),
        ("tictactoe:side=3,dims=4", plain, Win),
        ("tictactoe:side=3", maker, Win),
        ("tictactoe:side=3", breaker, Win),
        ("tictactoe:side=4", maker, Loss),
        ("tictactoe:side=5", maker, Loss),
        ("clique:n=3", plain, Draw),
        ("clique:n=4", plain, Draw),
        ("clique:n=5", plain, Win),
        ("clique:n=6", plain, Win),
        ("clique:n=3", maker, Loss),
        ("clique:n=4", maker, Loss),
        ("clique:n=5", breaker, Loss),
        ("clique:n=6", breaker, Loss),
    ] {
        assert_eq!(
            result(&*start(&format!("{board},{rules}"))),
            expected,
            "{board},{rules}"
        );
    }
    assert_winning("tictactoe:side=3,dims=3", "2.2.2");
    let method = solved(&*start("tictactoe:side=5,rules=maker-breaker"), |_| {}).method;
    assert!(method.contains("Selfridge"), "{method}");
}

#[test]
fn builder_needs_eight_rounds_and_six_points() {
    let value = |n| {
        let found = solved(&*start(&format!("builder-painter:n={n}")), |_| {});
        (found.result.unwrap(), found.value)
    };
    assert_eq!(
        [5, 6, 7].map(value),
        [(Loss, None), (Win, Some(8)), (Win, Some(8))]
    );
}

#[test]
fn few_colourings_have_no_triangle_or_line_in_one_colour() {
    let games = [
        "clique:n=5",
        "clique:n=6",
        "tictactoe:dims=1",
        "tictactoe:dims=2",
        "tictactoe:dims=3",
    ];
    assert_eq!(
        games.map(|it| free_colourings(&it.parse().unwrap()).unwrap()),
        [12, 0, 6, 32, 0]
    );
}

#[test]
fn the_switching_games_need_their_trees_in_the_right_place() {
    // Two trees span the first four vertices, but one edge is all that holds the fifth.
    let graph = "1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n4 5";
    assert_eq!(result(&*start_with("shannon:a=1,b=5,file=g", graph)), Win);
    assert_eq!(result(&*start_with("shannon:a=1,b=4,file=g", graph)), Loss);
    assert_eq!(
        result(&*start_with("connectivity:first=maker,file=g", graph)),
        Win
    );
    assert_eq!(start("bridgit:size=4").legal_moves().len(), 25);
    assert_eq!(
        [1, 4, 20].map(|size| result(&*start(&format!("bridgit:size={size}")))),
        [Win; 3]
    );
}

#[test]
#[ignore = "takes minutes"]
fn the_slow_values() {
    assert_winning("chomp:rows=10,cols=14", "5,13 7,9");
    assert_winning("chomp:rows=12,cols=13", "10,11 11,9");
    assert_winning("rex:size=4", "a1 b1 c1 d1 a2 b2 d2 a3 c3 d3 a4 b4 c4 d4");
    assert_winning(
        "hex:size=6",
        "a3 a4 a5 a6 b2 b3 b4 b5 c2 c3 c4 c5 d2 d3 d4 d5 e2 e3 e4 e5 f1 f2 f3 f4",
    );
    assert_eq!(result(&*start("tictactoe:side=4,dims=3")), Win);
}

#[test]
#[ignore = "takes minutes"]
fn the_openings_of_hex_on_seven_by_seven() {
    assert_winning(
        "hex:size=7",
        "a4 a6 a7 b3 b4 b5 b6 c2 c3 c4 c5 c6 d3 d4 d5 e2 e3 e4 e5 e6 f2 f3 f4 f5 g1 g2 g4",
    );
}
