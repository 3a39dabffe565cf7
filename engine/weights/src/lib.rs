//! The weights and books that damka ships, all from its own play. Read them with `damka-engine`.

/// The contents of the file for `game`, if that is one of the names.
macro_rules! file_for {
    ($game:ident in $folder:literal $extension:literal: $($name:literal)*) => {
        match $game {
            $($name => Some(include_bytes!(concat!($folder, $name, $extension))),)*
            _ => None,
        }
    };
}

/// The contents of the weights file for a game.
pub fn packed(game: &str) -> Option<&'static [u8]> {
    file_for!(game in "../data/" ".weights":
        "international" "english" "russian" "brazilian" "pool" "italian" "spanish" "czech" "thai"
        "turkish" "frisian" "frysk" "canadian" "killer" "breakthrough" "antidraughts"
        "russian-giveaway" "hex"
    )
}

macro_rules! books {
    ($($name:literal)*) => {
        /// The games that have a book.
        pub const BOOKS: &[&str] = &[$($name),*];

        /// The contents of the book file for a game, if it has one.
        pub fn packed_book(game: &str) -> Option<&'static [u8]> {
            file_for!(game in "../books/" ".book": $($name)*)
        }
    };
}

books!(
    "international" "english" "russian" "brazilian" "frisian" "frysk" "breakthrough" "antidraughts"
);
