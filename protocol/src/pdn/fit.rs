//! Works out a game's variant from its moves.

use damka_engine::draughts::Variant;
use damka_engine::{DrawRules, GameState};

use super::{Cause, Error, Game};

/// The variants that suit a game best.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fit {
    /// Those in which most of the main line can be played, the likeliest first. There is at least one.
    pub variants: Vec<&'static Variant>,
    /// What stops the game in the first of them, if anything does.
    pub fault: Option<Error>,
}

/// Replays games in every variant that they could be. It is quicker for being kept.
#[derive(Debug, Default)]
pub struct Fitter {
    states: Vec<Box<dyn GameState>>,
}

impl Fitter {
    /// The game's tags settle the variant if they name one, and otherwise `assumed` does, if given.
    pub fn fit(&mut self, game: &Game, assumed: Option<&'static Variant>) -> Fit {
        let named = match game.stated_variant() {
            Ok(named) => named,
            Err(fault) => {
                return Fit {
                    variants: vec![&Variant::all()[0]],
                    fault: Some(fault),
                };
            }
        };
        let candidates = named
            .or(assumed)
            .map_or_else(|| by_likelihood(game), |it| vec![it]);
        let (mut fit, mut best) = (
            Fit {
                variants: Vec::new(),
                fault: None,
            },
            None,
        );
        for variant in candidates {
            let mut plies = 0_usize;
            let fault = game.replay(self.state(variant), |_, _| plies += 1).err();
            let has_start = !matches!(
                fault,
                Some(Error {
                    cause: Cause::Position(_),
                    ..
                })
            );
            let reach = Some((fault.is_none(), plies, has_start));
            if reach > best {
                (fit, best) = (
                    Fit {
                        variants: vec![variant],
                        fault,
                    },
                    reach,
                );
            } else if reach == best {
                fit.variants.push(variant);
            }
        }
        fit
    }

    /// A game of `variant` without draw rules, in any position.
    pub fn state(&mut self, variant: &'static Variant) -> &mut dyn GameState {
        let is_wanted = |it: &Variant| std::ptr::eq(it, variant);
        let place = self
            .states
            .iter()
            .position(|state| state.spec().variant().is_some_and(is_wanted));
        let place = place.unwrap_or_else(|| {
            self.states.push(variant.spec().start(DrawRules::None));
            self.states.len() - 1
        });
        &mut *self.states[place]
    }
}

/// The game's own notation comes first, and then the smallest board.
fn by_likelihood(game: &Game) -> Vec<&'static Variant> {
    let sample = game
        .moves()
        .next()
        .map(|first| first.text.as_str())
        .or(game.fen());
    let is_algebraic = sample.is_some_and(|text| text.contains(|c| matches!(c, 'a'..='l')));
    let mut variants = Vec::from_iter(Variant::all());
    if sample.is_some() {
        variants.sort_by_key(|it| (it.is_algebraic() != is_algebraic, it.size()));
    }
    variants
}
