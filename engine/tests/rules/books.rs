//! Growing a book, playing from it, and its file.

use std::collections::HashSet;

use damka_engine::training::BookGrowth;
use damka_engine::{Algorithm, Book, DrawRules, Engine, GameSpec, GameState, Score};

use crate::methods::{engine, search};

const VERSION_1: &[u8] = include_bytes!("../data/russian-1.book");

fn start(game: &str) -> Box<dyn GameState> {
    game.parse::<GameSpec>()
        .unwrap()
        .start(DrawRules::Federation)
}

fn value((_, score): &(damka_engine::MoveId, Score)) -> i32 {
    match *score {
        Score::Eval(value) => value,
        _ => panic!("no opening is decided"),
    }
}

/// Checks that each move to a position of the book has that position's value, and notes them all.
fn check_below(book: &Book, state: &mut dyn GameState, seen: &mut HashSet<String>) {
    if !seen.insert(state.fen()) {
        return;
    }
    let moves = book.moves(state);
    assert_eq!(moves.len(), state.legal_moves().len());
    for entry in moves {
        state.play(entry.0);
        if let Some(best_reply) = book.moves(state).first() {
            assert_eq!(value(&entry), -value(best_reply), "{}", state.fen());
            check_below(book, state, seen);
        }
        state.undo();
    }
}

fn assert_is_minimax(book: &Book) {
    let mut seen = HashSet::new();
    check_below(book, &mut *book.game().start(DrawRules::None), &mut seen);
    assert_eq!(seen.len(), book.positions());
}

#[test]
fn a_grown_book_is_connected_and_its_scores_are_backed_up() {
    for game in ["english", "frisian", "italian"] {
        let mut growth = BookGrowth::new(start(game).spec().variant().unwrap());
        let mut engine = Engine::new();
        while growth.positions() < 40 {
            let mut leaves = growth.leaves(3, 3);
            leaves
                .iter_mut()
                .for_each(|leaf| leaf.score(&mut engine, 200));
            growth.add(leaves);
        }
        let book = growth.book();
        assert_is_minimax(&book);
        assert_eq!(Book::from_bytes(&book.to_bytes()), Ok(book));
    }
}

#[test]
fn the_shipped_books_and_one_of_format_version_1_are_whole() {
    let games = "international frisian frysk antidraughts breakthrough russian brazilian english";
    for game in games.split(' ') {
        let book = Book::shipped(start(game).spec()).unwrap();
        assert!(book.positions() >= 1_000);
        assert_is_minimax(&book);
    }
    let book = Book::from_bytes(VERSION_1).unwrap();
    assert_eq!(
        (book.game().to_string(), book.positions()),
        ("russian".into(), 20)
    );
    assert_is_minimax(&book);
}

#[test]
fn every_damaged_book_is_refused() {
    for at in 0..VERSION_1.len() {
        let mut flipped = VERSION_1.to_vec();
        flipped[at] ^= 1 << (at % 8);
        assert!(Book::from_bytes(&flipped).is_err() && Book::from_bytes(&VERSION_1[..at]).is_err());
    }
}

#[test]
fn book_moves_vary_within_the_margin_for_the_first_plies_and_are_the_best_after_them() {
    let (book, state) = (Book::from_bytes(VERSION_1).unwrap(), start("russian"));
    let moves = book.moves(&*state);
    let mut engine = engine(Algorithm::Auto);
    (engine.settings.book.enabled, engine.settings.book.book) = (true, Some(book));
    let mut sizes = HashSet::new();
    for (random_plies, margin, allowed) in [(1, 0, 0), (1, 6, 6), (1, 1_000, 1_000), (0, 1_000, 0)]
    {
        (
            engine.settings.book.random_plies,
            engine.settings.book.margin,
        ) = (random_plies, margin);
        let played = HashSet::<_>::from_iter((0..100).map(|seed| {
            engine.settings.seed = Some(seed);
            let report = search(&mut engine, &*state, |it| it.depth = Some(1));
            assert!(report.from_book);
            report.best_move().unwrap()
        }));
        let is_good = |entry: &&_| value(entry) >= value(&moves[0]) - allowed;
        assert_eq!(
            played,
            moves.iter().filter(is_good).map(|it| it.0).collect()
        );
        sizes.insert(played.len());
    }
    assert_eq!(sizes.len(), 3);

    let analysis = search(&mut engine, &*state, |it| {
        (it.depth, it.analyse) = (Some(1), true)
    });
    assert!(!analysis.from_book && analysis.nodes > 0);
}
