//! `damka serve`, as an HTTP client sees it. `clients/test_board*.py` drive the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use damka_engine::draughts::Variant;
use damka_engine::{DrawRules, MoveDetail};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::harness::{Running, Scratch, assert_has, wait_until};

struct Server {
    address: String,
    _process: Running,
}

impl Server {
    fn start(scratch: &Scratch, flags: &str) -> Self {
        let process = scratch.start(&format!("serve --port 0 --hash 1 {flags}"));
        wait_until("the address", || process.stdout().contains('\n'));
        let address = process.stdout().split('/').nth(2).unwrap().to_owned();
        Self {
            address,
            _process: process,
        }
    }

    /// The status, and the rest of the response to come. `head` ends with the headers that vary.
    fn send(&self, head: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!(
            "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        // A refusal may come before the body has been taken.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        let (mut response, mut line) = (BufReader::new(stream), String::new());
        response.read_line(&mut line).unwrap();
        (line[9..12].parse().unwrap(), response)
    }

    fn begin(&self, route: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        self.send(
            &format!("POST /api/{route} HTTP/1.1\r\nHost: {}", self.address),
            body,
        )
    }

    /// The status, and the last line of JSON.
    fn post(&self, route: &str, body: impl ToString) -> (u16, Value) {
        let ((status, mut response), mut text) = (
            self.begin(route, body.to_string().as_bytes()),
            String::new(),
        );
        response.read_to_string(&mut text).unwrap();
        (
            status,
            serde_json::from_str(
                text.lines()
                    .rfind(|line| line.starts_with(['{', '[']))
                    .unwrap(),
            )
            .unwrap(),
        )
    }

    /// The first game of a file, as the page holds it.
    fn open(&self, file: &str) -> Value {
        self.post("open", &self.post("list", file).1[0]).1
    }

    fn write(&self, record: &Value) -> String {
        let (_, written) = self.post("write", record);
        written["text"].as_str().expect("it is written").to_owned()
    }

    /// What becomes of clicks on these squares.
    fn enter(&self, game: &str, fen: &str, path: &str) -> Value {
        let path = Vec::from_iter(path.split(' '));
        self.post("enter", json!({ "game": game, "fen": fen, "path": path }))
            .1
    }
}

#[test]
fn other_sites_files_and_large_requests_are_refused() {
    let scratch = Scratch::new();
    scratch.write("graph", "1 2\n");
    let server = Server::start(&scratch, "");
    let own = &server.address;
    for (head, status) in [
        (
            format!("GET / HTTP/1.1\r\nHost: {own}\r\nOrigin: http://{own}"),
            200,
        ),
        (
            format!(
                "GET / HTTP/1.1\r\nHost: {}",
                own.replace("127.0.0.1", "localhost")
            ),
            200,
        ),
        (
            format!(
                "GET / HTTP/1.1\r\nHost: {}",
                own.replace("127.0.0.1", "example.org")
            ),
            403,
        ),
        (
            format!("GET / HTTP/1.1\r\nHost: {own}\r\nOrigin: http://127.0.0.1:1"),
            403,
        ),
        (
            format!("GET / HTTP/1.1\r\nHost: {own}\r\nOrigin: null"),
            403,
        ),
        ("GET / HTTP/1.0".to_owned(), 403),
        (format!("GET /graph HTTP/1.1\r\nHost: {own}"), 404),
    ] {
        assert_eq!(server.send(&head, b"").0, status, "{head}");
    }
    assert_eq!(
        server
            .post("position", json!({ "game": "dag:file=graph" }))
            .0,
        400
    );
    assert_eq!(server.begin("list", &vec![b' '; (64 << 20) + 1]).0, 413);
    assert_eq!(server.post("list?game=dag:file=graph", "1. 32-28").0, 400);
}

#[test]
fn only_two_searches_run_and_leaving_ends_one() {
    let server = Server::start(&Scratch::new(), "");
    let search = |movetime: u32| json!({ "game": "canadian", "movetime": movetime, "lines": 2 });
    let mut long = Vec::from_iter(
        (0..2).map(|_| server.begin("search", search(60_000).to_string().as_bytes())),
    );
    assert_eq!(server.post("search", search(10)).0, 503);
    long.pop();
    let (status, report) = server.post("search", search(10));
    assert_eq!(
        (status, report["lines"].as_array().unwrap().len()),
        (200, 2)
    );
}

#[test]
fn a_position_has_the_verdict_of_the_tables() {
    let scratch = Scratch::new();
    scratch.run("tb build --pieces 2 --distance").with_status(0);
    let server = Server::start(&scratch, "--tablebase-path tables");
    let (_, position) = server.post(
        "position",
        json!({ "game": "international", "fen": "B:W28:B18", "moves": ["18-23"] }),
    );
    assert_eq!(position["verdict"], json!({ "winner": 0, "plies": 1 }));
    assert_eq!(position["last"], json!(["18", "23"]));
}

#[test]
fn a_game_goes_through_its_tree_as_through_convert() {
    let (scratch, server) = (Scratch::new(), Server::start(&Scratch::new(), ""));
    for file in [
        r#"[GameType "25"] {before} 1. c3d4!? $14 {one} {two} ({or} 1. a3b4 (1. e3f4)) b6a5 1-0"#,
        r#"[GameType "20"] [FEN "?:W28:B18"] 7... 18-22 /FEN "W:W31:B1"/ 1. 31-26 *"#,
        "1. c3d4 f6e5 2. d4xf6 g7xe5 *",
        include_str!("cases/playstrategy-english.pdn"),
        include_str!("cases/gametype-attributes.pdn"),
        include_str!("cases/gametype-numeric.pdn"),
    ] {
        let converted = scratch.type_in("pdn convert -", file).with_status(0);
        assert_eq!(server.write(&server.open(file)), converted.stdout);
    }
}

#[test]
fn the_numbers_of_a_game_start_where_its_file_has_them() {
    let server = Server::start(&Scratch::new(), "");
    for (moves, number, second_player) in [
        ("12. 18-23 13. 28x19", 12, true),
        ("1. 18-23 28x19", 1, false),
        (r#"/FEN "W:W31:B1"/ 5. 31-26"#, 1, true),
    ] {
        let record = server.open(&format!(r#"[GameType "20"] [FEN "B:W28:B18"] {moves} *"#));
        assert_eq!(
            record["first"],
            json!({ "number": number, "second_player": second_player })
        );
    }
}

#[test]
fn a_new_move_is_written_on_the_board_of_its_file() {
    let server = Server::start(&Scratch::new(), "");
    // Pool's 9-13 and 11-15 are g3-h4 and c3-d4 to the side that starts. The second move is illegal.
    let mut record = server.open(r#"[GameType "23,W,8,8,A0,0"] 1. c3-d4 a7-a5 *"#);
    let body = record["tree"]["body"].as_array_mut().unwrap();
    assert_eq!(body[0]["move"]["text"], "11-15");
    let variation = |text| json!({ "variation": [{ "move": { "text": text, "strength": "" } }] });
    body.insert(1, variation("9-13"));
    body.push(variation("21-17"));
    assert_has(&server.write(&record), "c3-d4 ( g3-h4 ) a7-a5 ( h6-g5 ) *");
}

#[test]
fn what_could_not_be_saved_whole_is_refused() {
    let server = Server::start(&Scratch::new(), "");
    assert_eq!(server.begin("list", b"[Site \"R\xeega\"] *").0, 415);
    assert_eq!(server.begin("list", b"1\0.\0").0, 415);
    let baltic = server.begin("list?encoding=windows-1257", b"[Site \"R\xeega\"] *");
    assert_has(&std::io::read_to_string(baltic.1).unwrap(), "Rīga");
    assert_has(
        &server.post("list", "* ".repeat(9) + "{a}").1.to_string(),
        "no game",
    );
    assert_has(
        &server.post("list", "Dear all").1.to_string(),
        "not PDN: line 1",
    );
    let many = server.post("list", "[GameType \"20\"] *\n".repeat(100_001));
    assert_has(&many.1.to_string(), "100000 games");

    let nested = |depth| format!("32-28 {}{}", "(32-28 ".repeat(depth), ")".repeat(depth));
    assert_eq!(
        server.write(&server.open(&nested(50))).matches('(').count(),
        50
    );
    assert_has(&server.open(&nested(51)).to_string(), "50 deep");
    let mut record = server.open("32-28");
    record["tree"]["tags"] = json!([{ "name": "a b", "value": "" }]);
    assert_has(
        &server.post("write", record).1.to_string(),
        "would not read back",
    );
}

#[test]
fn every_legal_route_can_be_clicked_and_no_other() {
    let server = Server::start(&Scratch::new(), "");
    let (flight, ring) = ("W:WK46:B37,19,1", "W:W38:B32,33,22,23,5");
    let next = |game, fen, path| server.enter(game, fen, path)["partial"]["next"].clone();
    assert_eq!(
        next("international", flight, "46"),
        json!(["23", "28", "32"])
    );
    assert_eq!(
        next("international", flight, "46 28"),
        json!(["5", "10", "14"])
    );
    assert_eq!(next("international", ring, "38"), json!(["27", "29"]));
    for (fen, path, name) in [
        (flight, "46 32 14", "46x14"),
        (flight, "46 23 5", "46x5"),
        (flight, "46 10", "46x10"),
        (ring, "38 27 18 29 38", "38x38"),
        (ring, "38 29 18 27 38", "38x38"),
    ] {
        assert_eq!(
            server.enter("international", fen, path)["move"],
            name,
            "{path}"
        );
    }
    // Both ways round take the same pieces, and the Italian rule wants the king on 18 first.
    assert_eq!(next("italian", "W:WK22:BK18,10,11,19", "22"), json!(["13"]));
    // A Russian king has to land where it can go on.
    assert_eq!(next("russian", "W:WKa1:Bc3,f4", "a1"), json!(["e5"]));
}

#[test]
fn each_capture_of_random_games_is_entered_by_a_random_route() {
    let server = Server::start(&Scratch::new(), "");
    let (mut random, mut long_captures) = (ChaCha8Rng::seed_from_u64(1), 0);
    for variant in Variant::all().iter().cycle().take(34) {
        let mut state = variant.spec().start(DrawRules::None);
        while let Some(&id) =
            (state.legal_moves().choose(&mut random)).filter(|_| state.plies() < 200)
        {
            let MoveDetail { route, victims, .. } = state.move_detail(id);
            if victims.len() > 1 {
                long_captures += 1;
                let enter = |path: &str| server.enter(variant.name(), &state.fen(), path);
                assert_eq!(enter(&route.join(" "))["move"], state.move_name(id));
                let mut path = route[0].clone();
                while let Some(next) = enter(&path)["partial"]["next"].as_array() {
                    path = format!(
                        "{path} {}",
                        next.choose(&mut random).unwrap().as_str().unwrap()
                    );
                }
                let read = state.move_name(state.parse_move(&path.replace(' ', "x")).unwrap());
                assert_eq!(enter(&path)["move"], read, "{} {path}", state.fen());
            }
            state.play(id);
        }
    }
    assert!(long_captures > 50, "{long_captures}");
}

#[test]
fn endings_are_in_a_players_words() {
    let server = Server::start(&Scratch::new(), "");
    for (game, fen, words) in [
        (
            "otrio:players=3",
            "2:a1s,b1s,c1s::",
            "Red wins: three rings in a line",
        ),
        (
            "otrio:players=3",
            "3::b2s,b2m,b2l:",
            "Blue wins: three rings in one cell",
        ),
        (
            "otrio:players=2",
            "1:a1s:::a3s,b3m,c3l",
            "Blue wins: three rings in a line",
        ),
        (
            "antidraughts",
            "B:W28:B",
            "Black wins: Black has no pieces left",
        ),
    ] {
        let (_, position) = server.post("position", json!({ "game": game, "fen": fen }));
        assert_eq!(position["ending"], words);
    }
    let shuffle =
        json!({ "game": "english", "fen": "B:WK32,K31:BK1,K2:H70", "moves": ["1-5", "32-28"] });
    assert_has(
        &server.post("position", shuffle).1["countdown"].to_string(),
        "a draw in 4 moves",
    );
}

#[test]
fn mutated_requests_are_answered_or_refused() {
    let (server, mut random) = (
        Server::start(&Scratch::new(), ""),
        ChaCha8Rng::seed_from_u64(1),
    );
    let game = r#"{"game":"english","fen":"B:W21,K22:B9,10","moves":["9-14"],"movetime":1,"level":1,"clock":[9,1],"path":["22","18"],"turn":1,"pieces":[["9",1,true]]}"#;
    let file = r#"[FEN "B:W21,K22:B9,10"] 1. 9-14 {a} (10-15) /FEN "W:W9:B1"/ 9-6 *"#;
    let row = server.post("list", file).1[0].to_string();
    let record = server.open(file).to_string();
    let review = format!(r#"{{"record":{record},"nth":1,"movetime":1}}"#);
    for (route, sample) in [
        ("position", game),
        ("enter", game),
        ("arrange", game),
        ("begin", game),
        ("search", game),
        ("list", file),
        ("open", &row),
        ("write", &record),
        ("review", &review),
    ]
    .repeat(100)
    {
        let mut body = sample.as_bytes().to_vec();
        body[random.random_range(..sample.len())] =
            *b"0139-:,\"/K{ \xff".choose(&mut random).unwrap();
        assert!(
            matches!(server.begin(route, &body).0, 200 | 400 | 415),
            "{}",
            body.escape_ascii()
        );
    }
}

#[test]
fn a_variant_from_a_file_is_on_the_menu_and_plays_by_its_rules() {
    let scratch = Scratch::new();
    let rules = "name = 'club'\nbase = 'english'\ncapture = 'optional'";
    scratch.write("club.toml", rules);
    let server = Server::start(&scratch, "--game variant:file=club.toml");
    let head = format!("GET /api/games HTTP/1.1\r\nHost: {}", server.address);
    let menu = std::io::read_to_string(server.send(&head, b"").1).unwrap();
    assert!(menu.contains(r#""name":"club""#), "{menu}");

    let moves = |game: &str| {
        let request = json!({ "game": game, "fen": "B:W14,32:B9,1" });
        server.post("position", request).1["moves"]
            .as_array()
            .unwrap()
            .len()
    };
    // The capture alone, or with three plain moves.
    assert_eq!([moves("english"), moves("club")], [1, 4]);
}
