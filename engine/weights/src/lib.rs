//! The weights that damka ships, all learned from its own play. Read them with `damka-engine`.

/// The contents of the weights file for a game.
#[doc(hidden)]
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
        "russian-giveaway"
    )
}
