//! Rewrites a game in the notation of its variant.

use damka_engine::{DrawRules, GameState, MoveId};

use super::rules::find_move;
use super::{Cause, Element, Error, Game};

impl Game {
    /// Gives every move and position the form that PDN 3.0 has for the variant of `state`, and
    /// names that variant in a tag if none does.
    ///
    /// A line is left as it was from its first fault on. The result is those faults.
    pub fn tidy(&mut self, state: &mut dyn GameState) -> Vec<Error> {
        state.reset();
        for tag in &mut self.tags {
            tag.name
                .get_mut(..1)
                .into_iter()
                .for_each(str::make_ascii_uppercase);
        }
        if self.variant().is_none() {
            self.set_start(state);
        }
        if let Err(error) = self.set_up(state) {
            return vec![error];
        }
        // An unknown side to move is not ours to make up.
        if self
            .tag("FEN")
            .is_some_and(|fen| !fen.trim_start().starts_with('?'))
        {
            self.set_tag("FEN", state.fen());
        }
        let mut faults = Vec::new();
        tidy_line(&mut self.body, state, self.line, &mut faults);
        faults
    }
}

/// Leaves `state` where the line ends.
fn tidy_line(
    mut elements: &mut [Element],
    state: &mut dyn GameState,
    mut line: u64,
    faults: &mut Vec<Error>,
) {
    let mut last: Option<MoveId> = None;
    while let Some(element) = elements.split_off_first_mut() {
        let step: Result<(), Cause> = match element {
            Element::Move(played) => {
                line = played.line;
                find_move(state, &played.text, elements)
                    .map_err(Cause::from)
                    .map(|id| {
                        (played.text, last) = (state.move_name(id), Some(id));
                        state.play(id);
                    })
            }
            Element::Setup(fen) => (state.set_fen(fen).map_err(Cause::from))
                .map(|()| (*fen, last) = (state.fen(), None)),
            Element::Variation(variation) => {
                if last.is_some() {
                    state.undo();
                }
                tidy_variation(variation, state, line, faults);
                last.into_iter().for_each(|id| state.play(id));
                Ok(())
            }
            Element::Comment(_) | Element::Glyph(_) => Ok(()),
        };
        if let Err(cause) = step {
            return faults.push(cause.at(line));
        }
    }
}

/// Leaves `state` as it was, without copying its history for each variation.
fn tidy_variation(
    elements: &mut [Element],
    state: &mut dyn GameState,
    line: u64,
    faults: &mut Vec<Error>,
) {
    if elements
        .iter()
        .any(|element| matches!(element, Element::Setup(_)))
    {
        let mut aside = state.spec().start(DrawRules::None);
        aside
            .set_fen(&state.fen())
            .expect("a game reads the positions that it writes");
        return tidy_line(elements, &mut *aside, line, faults);
    }
    let plies = state.plies();
    tidy_line(elements, state, line, faults);
    while state.plies() > plies && state.undo() {}
}
