//! From a file's text to a draft whose rules fit together.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::super::board::Played;
use super::super::draw_rules::{DrawRuleSet, OnePieceEach};
use super::super::family::FamilyName;
use super::super::gait::Ways;
use super::super::variant::{Goal, Promotion, Variant};
use super::keys::Key;
use super::values::{text, with_hint};
use super::{DRAWS, Draft, draws, is_name, keys};
use crate::base::error::excerpt;

/// What is wrong, and on which line if on one.
pub(super) type Flaw = (Option<usize>, String);

/// The largest side of a board on which every square is played.
const MOST_FULL_SIDE: u8 = 10;

/// The entries of a file, with dotted names for those of its tables.
pub(super) struct Reader<'a> {
    text: &'a str,
    entries: Vec<(String, usize, DeValue<'a>)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, Flaw> {
        let mut reader = Self {
            text,
            entries: Vec::new(),
        };
        let table = DeTable::parse(text).map_err(|error| {
            (
                error.span().map(|it| reader.line_at(it.start)),
                error.message().to_owned(),
            )
        })?;
        reader.take_in("", table.into_inner());
        let in_draws = DRAWS.iter().flat_map(|set| {
            draws::KEYS
                .iter()
                .map(move |it| format!("{set}.{}", it.name))
        });
        let plain = ["name", "base", "start-fen"]
            .into_iter()
            .chain(keys::KEYS.iter().map(|it| it.name));
        let known = Vec::from_iter(plain.map(str::to_owned).chain(in_draws));
        let Some((name, line, _)) = reader.entries.iter().find(|it| !known.contains(&it.0)) else {
            return Ok(reader);
        };
        let (message, last) = (
            format!("there is no key `{}`", excerpt(name)),
            name.rsplit('.').next(),
        );
        Err((
            Some(*line),
            match known.iter().find(|it| it.rsplit('.').next() == last) {
                Some(meant) if meant.contains('.') => format!("{message}; did you mean {meant}?"),
                Some(meant) => format!("{message}; `{meant}` belongs above the first [table]"),
                None => with_hint(message, name, known.iter().map(String::as_str)),
            },
        ))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    }

    fn take_in(&mut self, prefix: &str, table: DeTable<'a>) {
        for (key, value) in table {
            let (name, line) = (
                format!("{prefix}{}", key.get_ref()),
                self.line_at(key.span().start),
            );
            match Spanned::into_inner(value) {
                DeValue::Table(inner) if prefix.is_empty() => self.take_in(&(name + "."), inner),
                value => self.entries.push((name, line, value)),
            }
        }
    }

    fn entry(&self, name: &str) -> Option<&(String, usize, DeValue<'a>)> {
        self.entries.iter().find(|it| it.0 == name)
    }

    /// A flaw in the last of these keys that the file has.
    pub(super) fn flaw(&self, names: &[&str], cause: impl ToString) -> Flaw {
        (
            names
                .iter()
                .filter_map(|name| Some(self.entry(name)?.1))
                .max(),
            cause.to_string(),
        )
    }

    pub(super) fn text_of(&self, name: &str) -> Result<Option<&str>, Flaw> {
        let wrong = |expected| self.flaw(&[name], format_args!("`{name}` takes {expected}"));
        self.entry(name)
            .map(|it| text(&it.2).map_err(wrong))
            .transpose()
    }

    /// Reads the keys that the file has, and gives the names of the others.
    fn apply<T>(&self, prefix: &str, keys: &[Key<T>], target: &mut T) -> Result<Vec<String>, Flaw> {
        let mut missing = Vec::new();
        for key in keys {
            let name = format!("{prefix}{}", key.name);
            match self.entry(&name) {
                Some((_, line, value)) => (key.read)(target, value)
                    .map_err(|expected| (Some(*line), format!("`{name}` takes {expected}")))?,
                None => missing.push(name),
            }
        }
        Ok(missing)
    }

    pub(super) fn draft(&self) -> Result<Draft, Flaw> {
        let name = self
            .text_of("name")?
            .ok_or((None, "it has no `name`".to_owned()))?;
        let name = Some(Vec::from_iter(name.to_lowercase().split_whitespace()).join("-"))
            .filter(|it| is_name(it));
        let name = name.ok_or_else(|| {
            self.flaw(
                &["name"],
                "`name` takes up to 40 plain letters, digits and hyphens",
            )
        })?;
        let unknown = |base: &str| {
            let message = format!("there is no variant `{}`", excerpt(base));
            self.flaw(
                &["base"],
                with_hint(message, base, Variant::known().map(Variant::name)),
            )
        };
        let base = self
            .text_of("base")?
            .map(|it| Variant::named(it).ok_or_else(|| unknown(it)))
            .transpose()?;
        let mut draft = Draft::of(base.unwrap_or(&Variant::all()[0]));
        (draft.name, draft.base) = (name, base);

        let mut missing = self.apply("", keys::KEYS, &mut draft)?;
        let [mut own, mut other]: [DrawRuleSet; 2] = draft.draws;
        let left_out = self.apply("draws.", draws::KEYS, &mut own)?;
        if left_out.len() < draws::KEYS.len() {
            other = own;
        }
        self.apply("lidraughts-draws.", draws::KEYS, &mut other)?;
        draft.draws = [own, other];
        missing.extend(left_out);
        missing.retain(|it| self.entry("start-fen").is_none() || !it.ends_with("-rows"));
        if base.is_none() && !missing.is_empty() {
            return Err((
                None,
                format!("without `base`, it has to state {}", missing.join(", ")),
            ));
        }
        let (board, kings) = (&draft.variant.board, draft.variant.men_capture_kings);
        draft.variant.family = match FamilyName::fitting(board, draft.gait, kings) {
            // Compiled code takes a position without kings to be far from any draw.
            family
                if board.played == Played::All
                    || draft
                        .draws
                        .iter()
                        .all(|it| it.one_piece_each != OnePieceEach::Drawn) =>
            {
                family
            }
            _ => FamilyName::general(board, draft.gait),
        };
        let contradiction = self.contradictions(&draft).into_iter().find(|it| it.0);
        contradiction.map_or(Ok(draft), |(_, names, cause)| Err(self.flaw(names, cause)))
    }

    /// Whether each holds, with the keys that it is about.
    fn contradictions(&self, draft: &Draft) -> Vec<(bool, &'static [&'static str], &'static str)> {
        let (variant, gait, board) = (&draft.variant, draft.gait, draft.variant.board);
        let (is_full, has_fen) = (
            board.played == Played::All,
            self.entry("start-fen").is_some(),
        );
        let is_finite = variant.goal == Goal::FirstKing && !gait.has_sideways_men();
        let is_endless =
            |it: &DrawRuleSet| !is_finite && it.repetitions.is_none() && it.king_moves.is_none();
        vec![
            (
                is_full && variant.size() > MOST_FULL_SIDE,
                &["size", "squares"],
                "a board on which all squares are played can be 10 x 10 at most",
            ),
            (
                !is_full && board.columns % 2 != board.rows % 2,
                &["size", "squares"],
                "on the dark squares, the columns and the rows have to be both even or both odd",
            ),
            (
                board.played == Played::LikeBottomRight && board.rows % 2 == 1,
                &["size", "squares"],
                "on a board with an odd side, play is on the squares like its corners: \"dark-left\"",
            ),
            (
                is_full && !board.algebraic,
                &["notation", "squares"],
                "a board on which all squares are played needs the algebraic notation",
            ),
            (
                !is_full && gait.men_move.and(gait.kings_move).meets(Ways::ORTHOGONAL),
                &["squares", "men-move", "kings-move"],
                "on the dark squares, pieces can move only diagonally",
            ),
            (
                gait.men_move == Ways::SIDEWAYS,
                &["men-move"],
                "the men could never advance",
            ),
            (
                has_fen && self.flaw(&["start-rows", "empty-rows"], "").0.is_some(),
                &["start-fen", "start-rows", "empty-rows"],
                "`start-fen` and the rows both give the start",
            ),
            (
                !has_fen && 2 * (draft.empty_rows + draft.start_rows) >= board.rows,
                &["size", "start-rows", "empty-rows"],
                "the men leave no empty row between the sides; see `start-rows`",
            ),
            (
                variant.promotion == Promotion::InPassing
                    && gait.men_capture.meets(Ways::ORTHOGONAL),
                &["crowning", "men-capture"],
                "crowning in passing needs men that capture only diagonally",
            ),
            (
                gait.limits_king_moves && (is_full || variant.size() > 10),
                &["king-moves-limited", "size", "squares"],
                "king moves can be limited only on the dark squares of a board of 10 x 10 at most",
            ),
            (
                draft.draws.iter().any(is_endless),
                &[
                    "goal",
                    "men-move",
                    "draws.repetitions",
                    "draws.king-moves",
                    "lidraughts-draws.king-moves",
                ],
                "a game could go on for ever; it needs `draws.repetitions` or `draws.king-moves`",
            ),
        ]
    }
}
