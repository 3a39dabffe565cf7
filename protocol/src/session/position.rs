//! The position that the client has set up.

use damka_engine::{FenError, GameState, MoveError, MoveId};

use crate::hub::notation::{self as hub, NotationError, Numbering};
use crate::options::Options;

/// The longest move list of one command.
const MAX_MOVES: usize = 100_000;

/// Why there is no position to search.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PositionError {
    #[error("no valid position is set")]
    Unset,
    #[error("Hub offers draughts only")]
    NotDraughts,
    #[error("a position takes at most {MAX_MOVES} moves")]
    TooManyMoves,
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(transparent)]
    Hub(#[from] NotationError),
    #[error("move {place} of the list ({text}): {cause}")]
    InMoveList {
        place: usize,
        text: String,
        cause: Box<Self>,
    },
}

/// How positions and moves are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// The game's own.
    Game,
    Hub(Numbering),
}

impl Notation {
    fn set_start(self, state: &mut dyn GameState, text: &str) -> Result<(), PositionError> {
        if self == Self::Game {
            return Ok(state.set_fen(text)?);
        }
        let state = state.draughts_mut().ok_or(PositionError::NotDraughts)?;
        Ok(state.set_setup(&hub::parse_position(state.variant(), text)?)?)
    }

    fn parse_move(self, state: &dyn GameState, text: &str) -> Result<MoveId, PositionError> {
        match (self, state.draughts()) {
            (Self::Game, _) => Ok(state.parse_move(text)?),
            (Self::Hub(numbering), Some(state)) => Ok(hub::parse_move(state, numbering, text)?),
            (Self::Hub(_), None) => Err(PositionError::NotDraughts),
        }
    }

    fn move_name(self, state: &dyn GameState, id: MoveId) -> String {
        match (self, state.draughts()) {
            (Self::Hub(numbering), Some(state)) => hub::write_move(state, numbering, id),
            _ => state.move_name(id),
        }
    }
}

/// A position as a command gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PositionText {
    /// `None` is the game's initial position.
    pub(crate) start: Option<String>,
    /// Separated by blanks.
    pub(crate) moves: String,
}

/// A game, and the text that it was set up from.
///
/// Clients send the whole game before every search, some several times. Remembering the text
/// means that only the moves which differ from the last command are parsed and played.
pub(crate) struct Position {
    state: Box<dyn GameState>,
    /// What gave `state`. A rejected command leaves `None`, so nothing stale is searched.
    source: Option<(Notation, PositionText)>,
}

impl Position {
    /// The initial position of the game that `options` names.
    pub(crate) fn initial(options: &Options) -> Self {
        Self {
            state: options.game.start(options.draw_rules),
            source: Some((Notation::Game, PositionText::default())),
        }
    }

    /// The same position under the draw rules of `options`.
    pub(super) fn under(&self, options: &Options) -> Self {
        let mut position = Self::initial(options);
        match self.source.clone() {
            // Draw rules take no move away, and a failure would leave the position unset.
            Some((notation, text)) => drop(position.set(notation, text)),
            None => position.unset(),
        }
        position
    }

    pub(crate) fn state(&self) -> Result<&dyn GameState, PositionError> {
        let state = self.source.as_ref().map(|_| &*self.state);
        state.ok_or(PositionError::Unset)
    }

    pub(crate) fn unset(&mut self) {
        self.source = None;
    }

    /// Sets the position. On an error it is unset.
    pub(crate) fn set(
        &mut self,
        notation: Notation,
        text: PositionText,
    ) -> Result<(), PositionError> {
        let moves = text.moves.split_ascii_whitespace();
        let shared = match self.source.take() {
            Some((old_notation, old)) if old_notation == notation && old.start == text.start => {
                let pairs = old.moves.split_ascii_whitespace().zip(moves.clone());
                pairs.take_while(|(old, new)| old == new).count()
            }
            _ => {
                match &text.start {
                    Some(start) => notation.set_start(&mut *self.state, start)?,
                    None => self.state.reset(),
                }
                0
            }
        };
        while self.state.plies() > shared {
            self.state.undo();
        }
        for (index, name) in moves.enumerate().skip(shared) {
            if index == MAX_MOVES {
                return Err(PositionError::TooManyMoves);
            }
            let id = notation.parse_move(&*self.state, name);
            self.state
                .play(id.map_err(|cause| PositionError::InMoveList {
                    place: index + 1,
                    text: name.to_owned(),
                    cause: Box::new(cause),
                })?);
        }
        self.source = Some((notation, text));
        Ok(())
    }

    /// The names of a line of play from here.
    pub(crate) fn line_names(&mut self, notation: Notation, line: &[MoveId]) -> Vec<String> {
        let mut names = Vec::with_capacity(line.len());
        for &id in line {
            names.push(notation.move_name(&*self.state, id));
            self.state.play(id);
        }
        for _ in line {
            self.state.undo();
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn from_start(moves: &str) -> PositionText {
        PositionText {
            start: None,
            moves: moves.to_owned(),
        }
    }

    #[test]
    fn reusing_the_last_command_equals_playing_the_whole_game() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let options = Options::default();
        let mut position = Position::initial(&options);
        let mut game = options.game.start(options.draw_rules);
        let mut names = Vec::new();
        for _ in 0..500 {
            for _ in 0..rng.random_range(0..4) {
                game.undo();
                names.pop();
            }
            for _ in 0..rng.random_range(0..5) {
                if let Some(&id) = game.legal_moves().choose(&mut rng) {
                    names.push(game.move_name(id));
                    game.play(id);
                }
            }
            let moves = names.join(" ");
            if rng.random_ratio(1, 10) {
                let spoilt = from_start(&format!("{moves} 1-50"));
                assert!(position.set(Notation::Game, spoilt).is_err());
                assert!(position.state().is_err());
            }
            position.set(Notation::Game, from_start(&moves)).unwrap();
            let state = position.state().unwrap();
            assert_eq!(state.fen(), game.fen());
            assert_eq!(state.counters(), game.counters());
        }
    }

    #[test]
    fn the_move_limit_is_exact() {
        let mut position = Position::initial(&Options::default());
        let mut text = PositionText {
            start: Some("W:WK47:BK4".into()),
            moves: "47-42 4-9 42-47 9-4 ".repeat(25_000),
        };
        position.set(Notation::Game, text.clone()).unwrap();
        text.moves += "47-42";
        let error = position.set(Notation::Game, text).unwrap_err();
        assert!(matches!(error, PositionError::TooManyMoves));
    }
}
