//! The games beyond draughts, and their exact values.

mod best_first;
mod brute_force;
mod files;
mod formats;
mod glico;
mod instances;
mod otrio;
mod play;
mod proofs;
mod published;
mod reductions;

use damka_engine::{
    Control, DrawRules, GameSpec, GameState, Solution, SolveOptions, SpecError, Wdl, solve,
};

/// Every file that the spec names has this text.
fn spec_with(spec: &str, file: &str) -> Result<GameSpec, SpecError> {
    GameSpec::parse_with(spec, &|_| Ok(file.into()))
}

fn start_with(spec: &str, file: &str) -> Box<dyn GameState> {
    let spec = spec_with(spec, file).unwrap_or_else(|error| panic!("{spec}: {error}\n{file}"));
    spec.start(DrawRules::None)
}

fn start(spec: &str) -> Box<dyn GameState> {
    start_with(spec, "")
}

fn solved(state: &dyn GameState, set: impl FnOnce(&mut SolveOptions)) -> Solution {
    let mut options = SolveOptions::default();
    set(&mut options);
    solve(state, &options, &Control::new(), &mut |_| {})
}

fn result(state: &dyn GameState) -> Wdl {
    solved(state, |_| {}).result.unwrap()
}
