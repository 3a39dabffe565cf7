//! A variant as a TOML file. docs/variants.md describes it for users.

mod draws;
mod keys;
mod reader;
mod registry;
mod values;

use std::fmt::Write;

use super::board::{Colour, Played};
use super::capture_search::CaptureSearch;
use super::draw_rules::{self, DrawRuleSet};
use super::family::family_of;
use super::gait::Gait;
use super::rules::Draughts;
use super::variant::{Origin, Start, Variant};
use crate::game::{DrawRules, Game, Notation, Tactics};
use keys::Key;
use reader::{Flaw, Reader};

/// The tables of draw rules.
const DRAWS: [&str; 2] = ["draws", "lidraughts-draws"];
const COMMENT_WIDTH: usize = 96;

/// A variant while its keys are being read.
struct Draft {
    name: String,
    base: Option<&'static Variant>,
    variant: Variant,
    gait: Gait,
    start_rows: u8,
    empty_rows: u8,
    draws: [DrawRuleSet; 2],
}

impl Draft {
    fn of(variant: &Variant) -> Self {
        let (first, last) = match variant.start {
            Start::Rows(first, last) => (first, last),
            Start::Pieces(_) => (0, 0),
        };
        Self {
            name: variant.name.to_owned(),
            base: None,
            variant: variant.clone(),
            gait: variant.family.gait(),
            start_rows: last - first + 1,
            empty_rows: first,
            draws: [*variant.federation_draws, *variant.lidraughts_draws],
        }
    }
}

/// Names become parts of the names of files.
fn is_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    (1..=40).contains(&name.len()) && name.bytes().all(is_plain) && !name.starts_with('-')
}

fn parse(
    text: &str,
    file: Option<(String, (String, u64))>,
    is_shipped: bool,
) -> Result<&'static Variant, Flaw> {
    let reader = Reader::new(text)?;
    let draft = reader.draft()?;
    let [federation_draws, lidraughts_draws] = draft.draws.map(|it| &*Box::leak(Box::new(it)));
    let mut variant = Variant {
        name: draft.name.clone().leak(),
        aliases: &[],
        game_type: None,
        start: Start::Rows(draft.empty_rows, draft.empty_rows + draft.start_rows - 1),
        federation_draws,
        lidraughts_draws,
        origin: Origin {
            file,
            ..Origin::BUILT_IN
        },
        ..draft.variant
    };
    if let Some(fen) = reader.text_of("start-fen")? {
        variant.start =
            read_start(&variant, fen).map_err(|cause| reader.flaw(&["start-fen"], cause))?;
    }
    // Other rules under a name that is taken would be mistaken for that variant's.
    match (!is_shipped)
        .then(|| Variant::named(variant.name))
        .flatten()
    {
        Some(namesake) if *namesake == variant => return Ok(namesake),
        Some(_) => {
            variant.name = format!(
                "{}-{:08x}",
                &draft.name[..draft.name.len().min(31)],
                fingerprint(&variant)
            )
            .leak()
        }
        None => {}
    }
    let twin = variant.index().map(|index| &Variant::all()[index]);
    let base = twin.or(draft.base.and_then(Variant::lender));
    variant.origin.lender = base.filter(|base| is_near(base, &variant));
    let rules = variant.rules_of_play();
    variant.origin.table_name = Some(match base.filter(|it| it.rules_of_play() == rules) {
        Some(base) => base.name,
        None => format!("{}-{:08x}", variant.name, crc32fast::hash(rules.as_bytes())).leak(),
    });
    let variant = &*Box::leak(Box::new(variant));
    if !is_shipped
        && family_of!(variant, F => CaptureSearch::are_mazes_common(&Draughts::<F>::new(variant, DrawRules::None)))
    {
        let keys = [
            "size",
            "start-rows",
            "start-fen",
            "kings-capture",
            "king-range",
            "removal",
        ];
        let cause = "a king would often have too many ways to capture to list them in time; \
                     try fewer men, or kings with fewer directions or a shorter range";
        return Err(reader.flaw(&keys, cause));
    }
    Ok(variant)
}

/// Whether one's network plays the other better than the simple evaluation. docs/performance.md has the matches.
fn is_near(base: &Variant, variant: &Variant) -> bool {
    let shape = |it: &Variant| {
        (
            it.columns(),
            it.rows(),
            it.board.played == Played::All,
            it.goal,
        )
    };
    shape(base) == shape(variant)
}

fn read_start(variant: &Variant, fen: &str) -> Result<Start, String> {
    let plain = Variant {
        start: Start::Rows(0, 0),
        federation_draws: &draw_rules::NONE,
        ..variant.clone()
    };
    let plain = &*Box::leak(Box::new(plain));
    family_of!(plain, F => {
        let rules = Draughts::<F>::new(plain, DrawRules::None);
        let position = rules.read_position(fen).map_err(|it| format!("`start-fen`: {it}"))?;
        match (rules.mover(&position), rules.is_decided(&position) || rules.is_decided(&position.passed())) {
            (0, false) => Ok(Start::Pieces(rules.setup_of(&position).squares.leak())),
            (0, true) => Err("in `start-fen`, a side has no move".into()),
            _ => Err(format!("in `start-fen`, {} has to be on move; see `first-move`", plain.first_mover)),
        }
    })
}

/// A checksum of all rules, whatever the name.
fn fingerprint(variant: &Variant) -> u32 {
    crc32fast::hash(
        write(
            &Variant {
                name: "",
                ..variant.clone()
            },
            false,
        )
        .as_bytes(),
    )
}

fn comment(text: &mut String, about: &str) {
    let mut column = COMMENT_WIDTH;
    for word in about.split(' ') {
        if column + word.len() >= COMMENT_WIDTH {
            text.push_str("\n#");
            column = 0;
        }
        let _ = write!(text, " {word}");
        column += 1 + word.len();
    }
    text.push('\n');
}

/// Dotted keys need no table headers, so a line that is added at the end is read as it is meant.
fn write(variant: &Variant, has_comments: bool) -> String {
    fn entries<'a, T>(
        prefix: &'a str,
        keys: &'a [Key<T>],
        source: &'a T,
    ) -> impl Iterator<Item = [String; 3]> {
        keys.iter().map(move |key| {
            [
                (key.about)(),
                format!("{prefix}{}", key.name),
                (key.show)(source),
            ]
        })
    }
    let draft = Draft::of(variant);
    let mut all = Vec::from_iter(entries("", keys::KEYS, &draft).chain(entries(
        "draws.",
        draws::KEYS,
        &draft.draws[0],
    )));
    if let Start::Pieces(pieces) = variant.start {
        let list = |colour| {
            let own = variant
                .board
                .squares()
                .zip(pieces)
                .filter_map(|(square, piece)| {
                    let crown = if piece.filter(|it| it.colour == colour)?.king {
                        "K"
                    } else {
                        ""
                    };
                    Some(format!("{crown}{}", variant.square_name(square)))
                });
            Vec::from_iter(own).join(",")
        };
        let turn = if variant.first_mover == Colour::White {
            'W'
        } else {
            'B'
        };
        let fen = format!("{turn}:W{}:B{}", list(Colour::White), list(Colour::Black));
        all.retain(|it| !it[1].ends_with("-rows"));
        all.push([
            "The first position.".into(),
            "start-fen".into(),
            format!("{fen:?}"),
        ]);
    }
    let of_lidraughts = entries("lidraughts-draws.", draws::KEYS, &draft.draws[1]);
    let differences = of_lidraughts
        .zip(entries("", draws::KEYS, &draft.draws[0]))
        .filter(|(it, own)| it[2] != own[2]);
    all.extend(
        differences.map(|([_, name, value], _)| {
            ["The same with DrawRules=lidraughts.".into(), name, value]
        }),
    );

    let mut text = format!("name = {:?}\n", variant.name);
    for [about, name, value] in all {
        if has_comments {
            comment(&mut text, &about);
        }
        let _ = writeln!(text, "{name} = {value}");
    }
    text
}

impl Variant {
    /// A file that states every rule, with comments. `variant:file=F` reads it.
    pub fn export(&self) -> String {
        let notes = registry::shipped_text(self.name)
            .into_iter()
            .flat_map(str::lines);
        let notes = notes
            .take_while(|line| line.starts_with('#'))
            .map(|line| format!("{line}\n"));
        String::from_iter(notes) + &write(self, true)
    }

    /// The built-in variant whose shipped network it plays with, if any does.
    pub(crate) fn lender(&'static self) -> Option<&'static Variant> {
        self.origin
            .lender
            .or(self.origin.table_name.is_none().then_some(self))
    }
}
