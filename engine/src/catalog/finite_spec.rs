//! A game that ends by itself, with its type hidden.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::GameSpec;
use crate::games::finite::{Finite, FiniteGame, hash_of};
use crate::games::glico::Glico;
use crate::games::otrio::Otrio;
use crate::parameters::Canonical;
use crate::play::Play;
use crate::state::GameState;

pub(super) trait Rules: Any + Send + Sync {
    fn start(self: Arc<Self>, spec: GameSpec) -> Box<dyn GameState>;
}

impl<R: Finite> Rules for R {
    fn start(self: Arc<Self>, spec: GameSpec) -> Box<dyn GameState> {
        Box::new(Play::new(spec, FiniteGame(self)))
    }
}

impl Rules for Otrio {
    fn start(self: Arc<Self>, spec: GameSpec) -> Box<dyn GameState> {
        Box::new(Play::new(spec, *self))
    }
}

impl Rules for Glico {
    fn start(self: Arc<Self>, spec: GameSpec) -> Box<dyn GameState> {
        Box::new(Play::new(spec, *self))
    }
}

pub(super) struct FiniteSpec {
    pub(super) name: &'static str,
    pub(super) text: String,
    files_hash: u64,
    rules: Arc<dyn Rules>,
}

impl FiniteSpec {
    /// There is one term, unless the game is a sum.
    pub(super) fn new(name: &'static str, terms: &[Canonical], rules: Arc<dyn Rules>) -> Arc<Self> {
        Arc::new(Self {
            name,
            text: Vec::from_iter(terms.iter().map(|term| &*term.spec)).join("+"),
            files_hash: hash_of(&Vec::from_iter(terms.iter().map(|term| term.file_hash))),
            rules,
        })
    }

    pub(super) fn start(&self, spec: GameSpec) -> Box<dyn GameState> {
        Arc::clone(&self.rules).start(spec)
    }

    pub(super) fn rules<R: Any>(&self) -> Option<&R> {
        (&*self.rules as &dyn Any).downcast_ref()
    }
}

impl PartialEq for FiniteSpec {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.files_hash) == (&other.text, other.files_hash)
    }
}

impl Eq for FiniteSpec {}

impl fmt::Debug for FiniteSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
