//! The files that a match writes, admitted by the guard before anything is played.

use damka_files::{FileError, Guard, Kind, Output};

use crate::settings::{OpeningSource, Settings};

pub(crate) struct Outputs {
    pub(crate) pdn: Option<Output>,
    pub(crate) final_positions: Option<Output>,
    pub(crate) plot: Option<Output>,
    pub(crate) log: Option<Output>,
}

impl Outputs {
    pub(crate) fn admit(settings: &Settings) -> Result<Self, FileError> {
        let openings = match &settings.openings.source {
            OpeningSource::File(path) => Some(path.as_path()),
            _ => None,
        };
        let game_files = settings.game.iter().flat_map(|game| game.files());
        let inputs = game_files
            .chain(openings)
            .chain(settings.files.earlier_state.as_deref());
        let mut guard = Guard::reading(inputs);
        let is_position = |line: &str| match settings.initial_state() {
            Some(mut state) => state.set_fen(line).is_ok(),
            None => line.starts_with("startpos") || line.starts_with("fen "),
        };
        let positions = Kind::by_first_line("a list of this game's positions", &is_position);
        let files = &settings.files;
        guard.optional_output(files.state.as_deref(), Kind::STATE)?;
        let games = if files.pdn_style.is_sgf {
            Kind::SGF
        } else {
            Kind::GAMES
        };
        Ok(Self {
            pdn: guard.optional_output(files.pdn.as_deref(), games)?,
            final_positions: guard.optional_output(files.final_positions.as_deref(), positions)?,
            plot: guard.optional_output(files.plot.as_deref(), Kind::PLOT)?,
            log: guard.optional_output(files.log.as_ref().map(|it| &*it.path), Kind::LOG)?,
        })
    }
}
