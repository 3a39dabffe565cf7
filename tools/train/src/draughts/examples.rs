//! Positions in the form that a network is fitted to.

use std::ops::Range;

use damka_engine::draughts::Variant;
use damka_engine::training::Patterns;

pub(crate) struct Examples {
    variant: &'static Variant,
    patterns: Option<Patterns>,
    mirror: Option<Vec<u16>>,
    inputs: Vec<u16>,
    pattern_rows: Vec<u16>,
    pub(super) list: Vec<Example>,
}

pub(super) struct Example {
    inputs: Range<usize>,
    pattern_rows: Range<usize>,
    pub(super) head: usize,
    pub(super) target: Target,
}

/// What the network should predict.
#[derive(Clone, Copy, Default)]
pub(crate) struct Target {
    /// The mover's share of the point.
    pub(super) share: f32,
    /// The search's logit. The spread is the network's distance from it.
    pub(super) logit: f32,
}

impl Examples {
    pub(crate) fn new(variant: &'static Variant, has_patterns: bool) -> Self {
        Self {
            variant,
            patterns: has_patterns.then(|| variant.patterns()),
            mirror: variant.mirrored_inputs(),
            inputs: Vec::new(),
            pattern_rows: Vec::new(),
            list: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        self.pattern_rows.clear();
        self.list.clear();
    }

    /// Adds a position whose inputs `list` appends.
    pub(crate) fn push(&mut self, list: impl FnOnce(&mut Vec<u16>), target: Target) {
        self.push_mirrored_if(false, list, target);
    }

    #[inline(always)]
    pub(crate) fn push_mirrored_if(
        &mut self,
        is_wanted: bool,
        list: impl FnOnce(&mut Vec<u16>),
        target: Target,
    ) {
        let (start, first_row) = (self.inputs.len(), self.pattern_rows.len());
        list(&mut self.inputs);
        if let Some(mirror) = self.mirror.as_ref().filter(|_| is_wanted) {
            self.inputs[start..]
                .iter_mut()
                .for_each(|it| *it = mirror[usize::from(*it)]);
        }
        if let Some(patterns) = &self.patterns {
            patterns.list_rows(&self.inputs[start..], &mut self.pattern_rows);
        }
        self.list.push(Example {
            inputs: start..self.inputs.len(),
            pattern_rows: first_row..self.pattern_rows.len(),
            head: self.variant.head(self.inputs.len() - start),
            target,
        });
    }

    /// Puts like positions together, which keeps one head in the cache and loops predictable.
    pub(crate) fn sort(&mut self) {
        self.list.sort_by_key(|it| it.inputs.len());
    }

    #[inline(always)]
    pub(super) fn inputs(&self, example: &Example) -> &[u16] {
        &self.inputs[example.inputs.clone()]
    }

    #[inline(always)]
    pub(super) fn pattern_rows(&self, example: &Example) -> &[u16] {
        &self.pattern_rows[example.pattern_rows.clone()]
    }
}
