//! The weights and books that damka ships, all from its own play. Read them with `damka-engine`.

/// The contents of the weights file for a game.
pub fn packed(game: &str) -> Option<&'static [u8]> {
    macro_rules! choose {
        ($($name:literal)*) => {
            match game {
                $($name => Some(include_bytes!(concat!("../data/", $name, ".weights"))),)*
                _ => None,
            }
        };
    }
    choose!(
        "international" "english" "russian" "brazilian" "pool" "italian" "spanish" "czech" "thai"
        "turkish" "frisian" "frysk" "canadian" "killer" "breakthrough" "antidraughts"
        "russian-giveaway" "hex"
    )
}

/// The games that have a book.
pub const BOOKS: [&str; 3] = ["international", "english", "russian"];

/// The contents of the book file for a game, if it has one.
pub fn packed_book(game: &str) -> Option<&'static [u8]> {
    match game {
        "international" => Some(include_bytes!("../books/international.book")),
        "english" => Some(include_bytes!("../books/english.book")),
        "russian" => Some(include_bytes!("../books/russian.book")),
        _ => None,
    }
}
