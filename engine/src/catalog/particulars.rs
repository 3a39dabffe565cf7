//! What is offered for one family of games only.

use std::any::Any;

use super::{GameSpec, GameState};
use crate::game::{Play, Rules};
use crate::games::draughts::Variant;
use crate::games::finite::FiniteGame;
use crate::games::formula::FormulaGame;
use crate::games::glico::{Glico, Race};
use crate::games::hex::{Hex, HexRules};
use crate::games::machine::Machine;
use crate::games::otrio::Otrio;
use crate::games::positional;
use crate::games::reduce::{Reduction, Target, rewrite};
use crate::games::weighted_tree::WeightedTree;

impl GameSpec {
    /// The variant, if the game is draughts.
    pub fn variant(&self) -> Option<&'static Variant> {
        self.rules().copied()
    }

    /// The tree, if the game is one.
    pub fn weighted_tree(&self) -> Option<&WeightedTree> {
        self.rules()
    }

    /// The board and the swap rule, if the game is Hex or Rex.
    pub fn hex(&self) -> Option<HexRules> {
        self.finite().map(Hex::rules)
    }

    /// Whether the game is Hex, and not Rex.
    pub(crate) fn is_hex(&self) -> bool {
        self.finite().is_some_and(Hex::is_learned)
    }

    /// The rules, if the game is Glico.
    pub fn glico(&self) -> Option<&Glico> {
        self.rules()
    }

    /// The rules, if the game is Otrio.
    pub fn otrio(&self) -> Option<&Otrio> {
        self.rules()
    }

    fn finite<R: Rules>(&self) -> Option<&R> {
        Some(&self.rules::<FiniteGame<R>>()?.rules)
    }
}

impl Glico {
    /// The steps that the side to move and its opponent have to go, if the game is Glico.
    pub fn race_of(state: &dyn GameState) -> Option<Race> {
        let play = (state.typed().0 as &dyn Any).downcast_ref::<Play<Self>>();
        play.map(Play::race)
    }
}

/// The ways to give each place one of two colours, with no winning set in one colour.
///
/// `None` unless the game is `tictactoe`, `clique` or `hypergraph` with at most 64 places. The time
/// can double with each place.
pub fn free_colourings(game: &GameSpec) -> Option<u64> {
    positional::free_colourings(game.finite()?)
}

/// Why a game cannot be rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReduceError {
    /// It is neither `qbf` nor `atm`.
    #[error("only qbf and atm can be rewritten, not {0}")]
    Source(GameSpec),
    /// The result would pass a limit.
    #[error("the result would have more than {0}")]
    TooLarge(&'static str),
}

/// Rewrites a `qbf` or an `atm` game from its initial position.
pub fn reduce(source: &GameSpec, target: Target) -> Result<Reduction, ReduceError> {
    let formula = match (source.finite::<FormulaGame>(), source.finite::<Machine>()) {
        (Some(game), _) => game.clauses.clone(),
        (_, Some(machine)) => machine
            .formula()
            .ok_or(ReduceError::TooLarge("5 million connectives"))?
            .clauses()
            .tidied(),
        _ => return Err(ReduceError::Source(source.clone())),
    };
    rewrite(&formula, target).ok_or(ReduceError::TooLarge("4 million edges"))
}
