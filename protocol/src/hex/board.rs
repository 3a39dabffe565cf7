//! The stones that a controller has placed. It need not alternate the colours.

use damka_engine::{DrawRules, FenError, GameSpec, GameState, HexRules};

/// A colour is an index into this list, in the order of the engine's positions.
pub(crate) const COLOURS: [&str; 2] = ["black", "white"];

/// GTP and SGF have two names for the swap, and the engine calls it `swap`.
pub(crate) const SWAP_PIECES: &str = "swap-pieces";
pub(crate) const SWAP_SIDES: &str = "swap-sides";
pub(crate) const SWAP: &str = "swap";
pub(crate) const RESIGN: &str = "resign";

#[derive(Debug, thiserror::Error)]
pub(crate) enum BoardError {
    #[error("illegal move: {0}")]
    Cell(#[from] FenError),
    #[error("illegal move: only a lone black stone can be swapped, and once")]
    Swap,
    #[error("illegal move: pieces can be reflected on a square board only")]
    Reflection,
}

/// Its methods take the game, which has to be Hex or Rex.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Board {
    /// The cells of each colour.
    pub(super) stones: [Vec<String>; 2],
    is_swapped: bool,
    /// The colour and the name of the move that led here, unless stones were set up.
    pub(super) last: Option<(usize, String)>,
}

pub(super) fn rules_of(game: &GameSpec) -> HexRules {
    game.hex().expect("the caller has checked the game")
}

impl Board {
    /// The game with `colour` to move. Black is seat 0, and the swap is on offer until it is made.
    pub(crate) fn state(
        &self,
        game: &GameSpec,
        colour: usize,
    ) -> Result<Box<dyn GameState>, BoardError> {
        let rules = rules_of(game);
        let swapped = if self.is_swapped && rules.has_swap {
            ":swapped"
        } else {
            ""
        };
        let [black, white] = self.stones.each_ref().map(|stones| stones.join(","));
        let mut state = game.start(DrawRules::None);
        state.set_fen(&format!(
            "{}:{black}:{white}{swapped}",
            &COLOURS[colour][..1]
        ))?;
        Ok(state)
    }

    /// With `reflects`, `swap-pieces` turns the black stone into a white one on its mirror image.
    pub(crate) fn after(
        &self,
        game: &GameSpec,
        colour: usize,
        text: &str,
        reflects: bool,
    ) -> Result<Self, BoardError> {
        let (mut next, text) = (self.clone(), text.to_ascii_lowercase());
        next.last = Some((colour, text.clone()));
        match text.as_str() {
            "pass" => {}
            SWAP_PIECES | SWAP_SIDES | SWAP => {
                if self.is_swapped || self.stones.each_ref().map(Vec::len) != [1, 0] {
                    return Err(BoardError::Swap);
                }
                (next.is_swapped, next.last) = (true, Some((1, SWAP_SIDES.to_owned())));
                if reflects && text == SWAP_PIECES {
                    next.reflect(game)?;
                }
            }
            // A comma or a colon would smuggle further cells into the position's text.
            _ => next.stones[colour].push(text.replace([',', ':'], "?")),
        }
        next.state(game, colour).map(|_| next)
    }

    /// Gives a cell to a colour, or empties it.
    pub(super) fn set(&mut self, cell: &str, colour: Option<usize>) {
        self.stones
            .iter_mut()
            .for_each(|it| it.retain(|other| other != cell));
        colour
            .into_iter()
            .for_each(|it| self.stones[it].push(cell.to_owned()));
        self.last = None;
    }

    /// Replaces the lone black stone by a white one on its mirror image.
    pub(crate) fn reflect(&mut self, game: &GameSpec) -> Result<(), BoardError> {
        let square = game.hex().filter(|rules| rules.rows == rules.columns);
        let side = square.ok_or(BoardError::Reflection)?.rows;
        let mut cells = game.start(DrawRules::None).cells();
        let at = cells
            .iter()
            .position(|it| self.stones[0].contains(&it.name));
        let at = at.ok_or(BoardError::Swap)?;
        let image = cells.swap_remove(at % side * side + at / side);
        self.stones = [Vec::new(), vec![image.name]];
        self.last = Some((1, SWAP_PIECES.to_owned()));
        Ok(())
    }

    /// The colour that has won, if one has.
    pub(crate) fn winner(&self, game: &GameSpec) -> Result<Option<usize>, BoardError> {
        let state = self.state(game, 0)?;
        let winner = state.outcome().and_then(|outcome| outcome.winner());
        Ok(winner.map(|seat| seat ^ state.turn().first()))
    }

    /// Draws the board as text that starts on a new line.
    pub(crate) fn diagram(&self, game: &GameSpec) -> Result<String, BoardError> {
        let columns = rules_of(game).columns;
        let letters = ('a'..).take(columns).map(|letter| format!(" {letter}"));
        let mut text = format!("\n  {}", String::from_iter(letters));
        for (row, cells) in self.state(game, 0)?.cells().chunks(columns).enumerate() {
            text += &format!("\n{:row$}{:2}", "", row + 1);
            for cell in cells {
                let colour = self.stones.iter().position(|it| it.contains(&cell.name));
                text += colour.map_or(" .", |colour| [" B", " W"][colour]);
            }
        }
        Ok(text)
    }
}
