//! Games of Hex in SGF.

use damka_protocol::hex::Sgf;

use crate::harness::{Scratch, assert_has};

fn read(text: impl AsRef<[u8]>) -> Result<Sgf, String> {
    let scratch = Scratch::new();
    scratch.write("a.sgf", text);
    Sgf::read(&scratch.path("a.sgf")).map_err(|it| it.to_string())
}

#[test]
fn the_main_line_is_read_as_each_program_writes_it() {
    for (text, game, fen) in [
        (
            "(;FF[4]GM[11]SZ[5];B[c3];W[b4])",
            "hex:rows=5,cols=5",
            "b:c3:b4",
        ),
        (
            "Re: (my) game\r\n( ;SZ [4:3] C[a \\] (;B[a1\\])] ;B[D3]\r\n;W[ ab ]) and so on",
            "hex:rows=3,cols=4",
            "b:d3:a2",
        ),
        (
            "(;SZ[5];B[a1](;W[b2](;B[c3])(;B[d4]))(;W[e5]))(;SZ[3];B[a2])",
            "hex:rows=5,cols=5",
            "w:a1,c3:b2",
        ),
        (
            "(;SZ[5]AB[a1][b2]AW[c3];AE[a1]AW[b2]PL[W])",
            "hex:rows=5,cols=5",
            "w::b2,c3",
        ),
        (
            "(;;B[a2];W[swap-pieces];B[c3];W[resign])",
            "hex:rows=11,cols=11",
            "w:c3:b1",
        ),
        (
            "(;;B[a2];W[swap-pieces];W[c3];B[])",
            "hex:rows=11,cols=11",
            "w:a2:c3",
        ),
        (
            "(;AP[HexGui:0.10.GIT];B[a2];W[swap-pieces])",
            "hex:rows=11,cols=11",
            "b::b1",
        ),
        (
            "(;AP[HexGui:0.9.GIT];B[a2];W[swap-pieces])",
            "hex:rows=11,cols=11",
            "w:a2:",
        ),
        ("(;;B[a2];W[SWAP])", "hex:rows=11,cols=11", "w:a2:"),
        (
            "(;;Black[a2];White[swap-sides])",
            "hex:rows=11,cols=11",
            "w:a2:",
        ),
    ] {
        let sgf = read(text).unwrap();
        assert_eq!(
            (sgf.state().spec(), &*sgf.state().fen()),
            (&game.parse().unwrap(), fen),
            "{text}"
        );
        assert_eq!(
            read(sgf.to_string()).unwrap().state().fen()[1..],
            fen[1..],
            "{sgf}"
        );
    }
    assert_eq!(
        read(b"(;PB[Andr\xe9];B[a1])").unwrap().state().fen(),
        "w:a1:"
    );
}

#[test]
fn a_damaged_file_is_refused_with_its_line_and_cause() {
    let passes = format!("(;{})", ";B[pass]".repeat(2_000));
    for (text, cause) in [
        ("", "line 1: it has no game"),
        ("(;SZ[5]\n;B[a1]\n", "line 2: the game is cut short"),
        ("(;SZ[5];B[a1](;W[a2])(;W[a3]", "cut short"),
        ("(;SZ[5]\n\n;B[a1", "line 3: a property needs"),
        ("(;B[a1]\n?)", "line 2: '?' is out of place"),
        ("(;GM[1]SZ[19];B[dd])", "other than Hex"),
        ("(;SZ[20])", "from 1 to 19"),
        ("(;SZ[5,swap=true])", "from 1 to 19"),
        ("(;SZ[5];B[a1]\n;W[a1])", "line 2: illegal move"),
        ("(;SZ[5];B[f1])", "f1"),
        ("(;SZ[5]AB[a1,a2])", "illegal move"),
        ("(;SZ[5]AB[pass])", "needs a cell"),
        ("(;SZ[5];B[a1];W[a2];B[swap-sides])", "lone black stone"),
        (&passes, "limit of 1000 moves"),
        (&"(;".repeat(200_000), "cut short"),
    ] {
        assert_has(&read(text).unwrap_err(), cause);
    }
}

#[test]
fn gtp_loads_and_prints_a_game_and_keeps_its_own_if_that_fails() {
    let scratch = Scratch::new();
    scratch.write("my game.sgf", "(;FF[4]GM[11]SZ[3:2];B[a1];W[b2];B[a2])");
    let commands = "loadsgf my game.sgf\nfinal_score\nundo\nall_legal_moves\nloadsgf \"my game.sgf\" 1\n\
        loadsgf none.sgf\nplay w c2\nprintsgf\n";
    let replies = scratch.type_in("gtp", commands).with_status(0).stdout;
    let replies = Vec::from_iter(replies.split("\n\n").map(str::trim));
    assert_eq!(replies[..5], ["=", "= B+", "=", "= b1 c1 a2 c2", "="]);
    assert!(replies[5].starts_with("? none.sgf: "));
    assert!(
        replies[7].ends_with("SZ[3:2]\n;B[a1];W[c2])"),
        "{}",
        replies[7]
    );
    assert_eq!(
        scratch.run("solve --sgf 'my game.sgf' --json").result()["result"],
        "loss"
    );
}

#[test]
fn a_match_writes_games_that_read_back() {
    let scratch = Scratch::new();
    let engines = "-engine cmd=DAMKA name=a]b -engine cmd=DAMKA name=c -each nodes=20 -rounds 1";
    scratch
        .run(&format!(
            "match -game hex:size=4,swap=true {engines} -sgfout file=a.sgf"
        ))
        .with_status(0);
    let text = scratch.read("a.sgf");
    assert_has(&text, "PB[a\\]b]PW[c]RE[");
    let games = Vec::from_iter(text.split_inclusive(")\n"));
    assert_eq!(games.len(), 2);
    assert!(
        games
            .iter()
            .all(|it| read(it).unwrap().state().outcome().is_some())
    );
    let refusal = scratch
        .run(&format!("match {engines} -sgfout file=b.sgf"))
        .with_status(2);
    assert_has(&refusal.stderr, "SGF is for Hex");
}
