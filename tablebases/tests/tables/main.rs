//! Tables that are built afresh, against outside values and a plain solver, and in play.

mod faults;
mod forward;
mod play;
mod proofs;
mod published;
mod verdicts;

use std::path::{Path, PathBuf};

use damka_engine::{DrawRules, GameSpec, GameState, MoveId, Tables};
use damka_tablebases::workshop::{Builder, Folder, Step};
use tempfile::TempDir;

struct Built {
    folder: Folder,
    tables: Tables,
    path: PathBuf,
    _scratch: Option<TempDir>,
}

/// Tables in a scratch folder.
fn build(game: &str, pieces: u32, with_distances: bool) -> Built {
    let scratch = tempfile::tempdir().unwrap();
    let built = build_in(scratch.path(), game, pieces, with_distances);
    Built {
        _scratch: Some(scratch),
        ..built
    }
}

/// For the slow tests: tables that are kept in the folder `DAMKA_TEST_TABLES`, if that is set.
fn build_and_keep(game: &str, pieces: u32, with_distances: bool) -> Built {
    match std::env::var_os("DAMKA_TEST_TABLES") {
        Some(path) => build_in(path.as_ref(), game, pieces, with_distances),
        None => build(game, pieces, with_distances),
    }
}

fn build_in(path: &Path, game: &str, pieces: u32, with_distances: bool) -> Built {
    let folder = Folder::new(path, GameSpec::load(game).unwrap().variant().unwrap());
    let mut builder = Builder::new(&folder);
    for step in Step::all(&folder.slices(pieces), pieces * u32::from(with_distances)) {
        if !step.is_done(&folder) {
            let contents = builder.run(step, &|_| {}).unwrap();
            for (file, contents) in step.files(&folder).iter().zip(contents) {
                std::fs::write(file, contents).unwrap();
            }
        }
    }
    Built {
        folder,
        tables: damka_tablebases::open(path, 256).unwrap(),
        path: path.to_owned(),
        _scratch: None,
    }
}

fn state_under(draws: DrawRules, game: &str, fen: &str) -> Box<dyn GameState> {
    let mut state = game.parse::<GameSpec>().unwrap().start(draws);
    state.set_fen(fen).unwrap();
    state
}

fn state(game: &str, fen: &str) -> Box<dyn GameState> {
    state_under(DrawRules::None, game, fen)
}

/// Whether `holds` is true after one of the winner's moves, or after all of the loser's.
fn can_be_forced(
    state: &mut dyn GameState,
    moves: Vec<MoveId>,
    is_winner: bool,
    mut holds: impl FnMut(&mut dyn GameState) -> bool,
) -> bool {
    let mut answers = moves.into_iter().map(|id| {
        state.play(id);
        let answer = holds(state);
        state.undo();
        answer
    });
    if is_winner {
        answers.any(|it| it)
    } else {
        answers.all(|it| it)
    }
}
