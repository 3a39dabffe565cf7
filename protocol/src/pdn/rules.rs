//! Where the syntax tree meets the rules: recording a game and replaying one.

use damka_engine::draughts::Variant;
use damka_engine::{GameState, MoveError, MoveId};

use super::{Cause, Element, Error, Game, Move, MoveNumber};

const FRISIAN: u8 = 40;

impl Game {
    /// The variant that the `Variant` or else the `GameType` tag names, if it is one of ours.
    pub fn variant(&self) -> Option<&'static Variant> {
        let named = || {
            self.tag("Variant")?
                .parse::<damka_engine::GameSpec>()
                .ok()?
                .variant()
        };
        named().or_else(|| {
            let number = self
                .tag("GameType")?
                .split(',')
                .next()?
                .trim()
                .parse()
                .ok()?;
            Variant::all()
                .iter()
                .find(|variant| variant.game_type() == Some(number))
        })
    }

    /// Adds the tags that tell which game `start` is, and its position unless it is the usual one.
    pub fn set_start(&mut self, start: &dyn GameState) {
        match start.spec().variant().and_then(Variant::game_type) {
            Some(number) => self.set_tag("GameType", number.to_string()),
            None => self.set_tag("Variant", start.spec().to_string()),
        }
        let mut initial = start.fork();
        initial.reset();
        if start.fen() != initial.fen() {
            self.set_tag("FEN", start.fen());
        }
    }

    /// Adds a move to the main line, with its number. `before` is the position it is played in.
    pub fn push_move(&mut self, before: &dyn GameState, id: MoveId) {
        let last = self.moves().rev().find_map(|played| played.number);
        let second_player = !before.turn().includes(0);
        let number = (last.is_none() || !second_player).then(|| MoveNumber {
            number: last.map_or(1, |last| last.number + 1),
            second_player,
        });
        let text = before.move_name(id);
        self.body.push(Element::Move(Move {
            number,
            text,
            ..Move::default()
        }));
    }

    /// Sets the `Result` tag from the share of the point that the starting player took.
    ///
    /// That player is named first, so in English draughts `1-0` is a win for Black. The larger
    /// boards, except in Frisian draughts, count two points for a win.
    pub fn set_result(&mut self, payoff: f64) {
        let two_points = (self.variant())
            .is_some_and(|variant| variant.size() > 8 && variant.game_type() != Some(FRISIAN));
        let [loss, draw, win] = if two_points {
            ["0-2", "1-1", "2-0"]
        } else {
            ["0-1", "1/2-1/2", "1-0"]
        };
        let result = match payoff.total_cmp(&0.5) {
            std::cmp::Ordering::Less => loss,
            std::cmp::Ordering::Equal => draw,
            std::cmp::Ordering::Greater => win,
        };
        self.set_tag("Result", result);
    }

    /// Plays the main line on `state`, from the game's start. `visit` sees each move and the
    /// position before it; a set-up starts the state's history afresh.
    ///
    /// On an error, `state` is left in the last position reached.
    pub fn replay(
        &self,
        state: &mut dyn GameState,
        mut visit: impl FnMut(&dyn GameState, MoveId),
    ) -> Result<(), Error> {
        let mut line = self.line;
        self.set_up(state)?;
        for (place, element) in self.body.iter().enumerate() {
            match element {
                Element::Setup(fen) => {
                    state
                        .set_fen(fen)
                        .map_err(|error| Cause::from(error).at(line))?;
                }
                Element::Move(played) => {
                    line = played.line;
                    let id = find_move(state, &played.text, &self.body[place + 1..])
                        .map_err(|error| Cause::from(error).at(line))?;
                    visit(state, id);
                    state.play(id);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Puts `state` in the game's first position. If the side to move is `?`, the first move tells.
    pub(super) fn set_up(&self, state: &mut dyn GameState) -> Result<(), Error> {
        state.reset();
        let result = match self.tag("FEN").map(str::trim) {
            None | Some("") => Ok(()),
            Some(fen) if fen.starts_with('?') => {
                let first = self.moves().next().map_or("", |played| &played.text);
                let is_black = state.set_fen(&fen.replacen('?', "B", 1)).is_ok()
                    && state.parse_move(first).is_ok();
                state.set_fen(&fen.replacen('?', if is_black { "B" } else { "W" }, 1))
            }
            Some(fen) => state.set_fen(fen),
        };
        result.map_err(|error| Cause::from(error).at(self.line))
    }
}

/// People write only the ends of a capture even where those leave a choice. The moves that follow
/// often show which was played.
pub(super) fn find_move(
    state: &mut dyn GameState,
    text: &str,
    rest: &[Element],
) -> Result<MoveId, MoveError> {
    /// Bounds the work for a game that is full of such captures.
    const ELEMENTS_AHEAD: usize = 400;
    let found = state.parse_move(text);
    let Err(MoveError::Ambiguous { candidates, .. }) = &found else {
        return found;
    };
    let rest = rest
        .iter()
        .take(ELEMENTS_AHEAD)
        .take_while(|it| !matches!(it, Element::Setup(_)));
    let (plies, mut reaches) = (state.plies(), Vec::new());
    for name in candidates {
        let id = state.parse_move(name)?;
        state.play(id);
        let fails = |it: &Element| matches!(it, Element::Move(next) if state.play_text(&next.text).is_err());
        reaches.push((rest.clone().position(fails).unwrap_or(usize::MAX), id));
        while state.plies() > plies && state.undo() {}
    }
    reaches.sort_unstable();
    match reaches[..] {
        [.., (second, _), (furthest, id)] if furthest > second => Ok(id),
        _ => found,
    }
}
