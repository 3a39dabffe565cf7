//! The option table. A row is all that a new option needs.

use std::str::FromStr;
use std::time::Duration;

use damka_engine::draughts::Variant;
use damka_engine::{
    Algorithm, Book, DrawRules, Eval, GameSpec, Label, MAX_HASH_MIB, MAX_LEVEL, MAX_TABLE_PIECES,
    MAX_THREADS, Style, Weights,
};

use super::{Kind, OptionError, OptionSpec, UNSET, is_unset};
use crate::Dialect::{self, Gtp, Hub, Ugi};
use crate::hub::notation::Numbering;

const BOTH: &[Dialect] = &[Hub, Ugi];
const ALL: &[Dialect] = &[Hub, Ugi, Gtp];

/// Scan's `tt-size` is the logarithm of a count of 16-byte entries, and this many fill a MiB.
const TT_SIZE_OF_ONE_MIB: usize = 16;

const NUMBERINGS: [(&str, Option<Numbering>); 3] = [
    ("auto", None),
    ("pydraughts-0.6", Some(Numbering::Native)),
    ("pydraughts-0.5", Some(Numbering::Positional)),
];

/// Hub clients look for these names in the list of variants.
const SCAN_VARIANTS: [(&str, &str); 3] = [
    ("international", "normal"),
    ("breakthrough", "bt"),
    ("antidraughts", "losing"),
];

pub(super) static OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "Game",
        help: "The game to play; `damka games` lists them",
        listed_in: &[Ugi, Gtp],
        kind: || Kind::GameSpec,
        get: |options| options.game.to_string(),
        set: |options, text| Ok(GameSpec::load(text).map(|game| options.game = game)?),
    },
    OptionSpec {
        name: "Variant",
        help: "Scan's name for the game",
        listed_in: &[Hub],
        kind: variant_names,
        get: |options| scan_variant(&options.game.to_string()).to_owned(),
        set: |options, text| options.set("Game", text),
    },
    OptionSpec {
        name: "DrawRules",
        help: "Whose draw rules apply: federation, lidraughts or none",
        listed_in: BOTH,
        kind: || Kind::choice(DrawRules::ALL),
        get: |options| options.draw_rules.to_string(),
        set: |options, text| store(text, |rules| options.draw_rules = rules),
    },
    OptionSpec {
        name: "Threads",
        help: "Search threads",
        listed_in: ALL,
        kind: || integer(1, MAX_THREADS),
        get: |options| options.search.threads.to_string(),
        set: |options, text| store(text, |threads| options.search.threads = threads),
    },
    OptionSpec {
        name: "Hash",
        help: "Size of the hash table in MiB",
        listed_in: &[Ugi, Gtp],
        kind: || integer(1, MAX_HASH_MIB),
        get: |options| options.hash_mib.to_string(),
        set: |options, text| store(text, |mib| options.hash_mib = mib),
    },
    OptionSpec {
        name: "TtSize",
        help: "Scan's measure of the hash table: 16 is 1 MiB, and each step doubles it",
        listed_in: &[Hub],
        kind: || integer(TT_SIZE_OF_ONE_MIB, tt_size(MAX_HASH_MIB)),
        get: |options| tt_size(options.hash_mib).to_string(),
        set: |options, text| {
            store(text, |size: usize| {
                options.hash_mib = 1 << (size - TT_SIZE_OF_ONE_MIB);
            })
        },
    },
    OptionSpec {
        name: "Ponder",
        help: "Whether the engine thinks in the opponent's time",
        listed_in: BOTH,
        kind: || Kind::Flag,
        get: |options| options.search.ponder.to_string(),
        set: |options, text| store(text, |ponder| options.search.ponder = ponder),
    },
    OptionSpec {
        name: "MultiPV",
        help: "How many of the best moves get a score and a line",
        listed_in: BOTH,
        kind: || integer(1, 256),
        get: |options| options.search.multi_pv.to_string(),
        set: |options, text| store(text, |lines| options.search.multi_pv = lines),
    },
    OptionSpec {
        name: "MoveOverhead",
        help: "Milliseconds that each move loses between the engine and the clock",
        listed_in: ALL,
        kind: || integer(0, 60_000),
        get: |options| options.search.move_overhead.as_millis().to_string(),
        set: |options, text| {
            store(text, |millis| {
                options.search.move_overhead = Duration::from_millis(millis);
            })
        },
    },
    OptionSpec {
        name: "Search",
        help: "The search: auto for the game's strongest, alphabeta, bestfirst, method1, method2, fast, mcts or maxn",
        listed_in: ALL,
        kind: || Kind::choice(Algorithm::ALL),
        get: |options| options.search.algorithm.to_string(),
        set: |options, text| store(text, |algorithm| options.search.algorithm = algorithm),
    },
    OptionSpec {
        name: "Label",
        help: "What Method II picks a node by: sum, abs, mu or gamma",
        listed_in: BOTH,
        kind: || Kind::choice(Label::ALL),
        get: |options| options.search.chernov.label.to_string(),
        set: |options, text| store(text, |label| options.search.chernov.label = label),
    },
    OptionSpec {
        name: "SigmaLow",
        help: "The least weight of an unseen arc, or none for the game's own",
        listed_in: BOTH,
        kind: || Kind::Score,
        get: |options| text_or_unset(options.search.chernov.sigma_low),
        set: |options, text| {
            options.search.chernov.sigma_low = text.parse().ok();
            Ok(())
        },
    },
    OptionSpec {
        name: "SigmaHigh",
        help: "The greatest weight of an unseen arc, or none for the game's own",
        listed_in: BOTH,
        kind: || Kind::Score,
        get: |options| text_or_unset(options.search.chernov.sigma_high),
        set: |options, text| {
            options.search.chernov.sigma_high = text.parse().ok();
            Ok(())
        },
    },
    OptionSpec {
        name: "CutDepth",
        help: "Method II forbids itself arcs that it has not followed to this ply",
        listed_in: BOTH,
        kind: || integer(0, 1_000),
        get: |options| options.search.chernov.cut_depth.to_string(),
        set: |options, text| store(text, |depth| options.search.chernov.cut_depth = depth),
    },
    OptionSpec {
        name: "CutValue",
        help: "If the other arcs score less than this, Method II plays a forbidden one",
        listed_in: BOTH,
        kind: || Kind::Integer {
            min: -32_768,
            max: 32_767,
        },
        get: |options| options.search.chernov.cut_value.to_string(),
        set: |options, text| store(text, |value| options.search.chernov.cut_value = value),
    },
    OptionSpec {
        name: "Horizon",
        help: "The ply to which the fast mode follows lines with captures",
        listed_in: BOTH,
        kind: || integer(1, 100),
        get: |options| options.search.chernov.horizon.to_string(),
        set: |options, text| store(text, |plies| options.search.chernov.horizon = plies),
    },
    OptionSpec {
        name: "Style",
        help: "An evaluation from Chernov's paper: material, balance, ranking, mixed, control or random",
        listed_in: BOTH,
        kind: || Kind::choice(Style::ALL),
        get: |options| options.search.style.to_string(),
        set: |options, text| store(text, |style| options.search.style = style),
    },
    OptionSpec {
        name: "Eval",
        help: "The evaluation",
        listed_in: BOTH,
        kind: || Kind::choice(Eval::ALL),
        get: |options| options.search.eval.to_string(),
        set: |options, text| store(text, |eval| options.search.eval = eval),
    },
    OptionSpec {
        name: "EvalFile",
        help: "A weights file to use in place of the shipped weights, or none",
        listed_in: BOTH,
        kind: || Kind::Path,
        get: |options| text_or_unset(options.eval_file.as_ref()),
        set: |options, text| {
            let path = Some(text).filter(|text| !is_unset(text));
            options.search.weights = path.map(|path| Weights::read(path.as_ref())).transpose()?;
            options.eval_file = path.map(str::to_owned);
            Ok(())
        },
    },
    OptionSpec {
        name: "Book",
        help: "Whether to play from the opening book; Hub and DXP do unless told not to",
        listed_in: BOTH,
        kind: || Kind::Flag,
        get: |options| options.search.book.enabled.to_string(),
        set: |options, text| {
            options.is_book_chosen = true;
            store(text, |enabled| options.search.book.enabled = enabled)
        },
    },
    OptionSpec {
        name: "BookFile",
        help: "A book to use in place of the shipped one, or none",
        listed_in: BOTH,
        kind: || Kind::Path,
        get: |options| text_or_unset(options.book_file.as_ref()),
        set: |options, text| {
            let path = Some(text).filter(|text| !is_unset(text));
            options.search.book.book = path.map(|path| Book::read(path.as_ref())).transpose()?;
            options.book_file = path.map(str::to_owned);
            Ok(())
        },
    },
    OptionSpec {
        name: "BookPly",
        help: "For how many plies the book move is a random one within the margin",
        listed_in: BOTH,
        kind: || integer(0, 200),
        get: |options| options.search.book.random_plies.to_string(),
        set: |options, text| store(text, |plies| options.search.book.random_plies = plies),
    },
    OptionSpec {
        name: "BookMargin",
        help: "How far below the best a random book move may score, with a man at 100",
        listed_in: BOTH,
        kind: || integer(0, 1_000),
        get: |options| options.search.book.margin.to_string(),
        set: |options, text| store(text, |margin| options.search.book.margin = margin),
    },
    OptionSpec {
        name: "TablebasePath",
        help: "A folder of endgame tables, or none",
        listed_in: BOTH,
        kind: || Kind::Path,
        get: |options| text_or_unset(options.table_path.as_ref()),
        set: |options, text| {
            let path = Some(text.to_owned()).filter(|text| !is_unset(text));
            options.open_tables(path, options.table_cache_mib)
        },
    },
    OptionSpec {
        name: "TablebasePieces",
        help: "The most pieces of a position that is looked up in them",
        listed_in: &[Ugi],
        kind: || integer(0, MAX_TABLE_PIECES as usize),
        get: |options| options.search.table_pieces.to_string(),
        set: |options, text| store(text, |pieces| options.search.table_pieces = pieces),
    },
    OptionSpec {
        name: "BbSize",
        help: "Scan's name for that",
        listed_in: &[Hub],
        kind: || integer(0, MAX_TABLE_PIECES as usize),
        get: |options| options.search.table_pieces.to_string(),
        set: |options, text| options.set("TablebasePieces", text),
    },
    OptionSpec {
        name: "TablebaseCache",
        help: "The most MiB of unpacked tables to keep in memory",
        listed_in: BOTH,
        kind: || integer(1, MAX_HASH_MIB),
        get: |options| options.table_cache_mib.to_string(),
        set: |options, text| {
            let mib = text.parse().unwrap_or(options.table_cache_mib);
            options.open_tables(options.table_path.clone(), mib)
        },
    },
    OptionSpec {
        name: "Level",
        help: "Playing strength, from 1 for a beginner's opponent to 20 for full strength",
        listed_in: ALL,
        kind: || integer(1, MAX_LEVEL.into()),
        get: |options| options.search.level.to_string(),
        set: |options, text| store(text, |level| options.search.level = level),
    },
    OptionSpec {
        name: "Seed",
        help: "A number that makes random choices repeat, or none",
        listed_in: ALL,
        kind: || Kind::Seed,
        get: |options| text_or_unset(options.search.seed),
        set: |options, text| {
            options.search.seed = text.parse().ok();
            Ok(())
        },
    },
    OptionSpec {
        name: "HubNumbering",
        help: "Whose square numbers 8x8 moves use in Hub: auto, pydraughts-0.6 or pydraughts-0.5",
        listed_in: &[Hub],
        kind: || Kind::choice(NUMBERINGS.map(|(name, _)| name)),
        get: |options| {
            let chosen = NUMBERINGS.iter().find(|row| row.1 == options.hub_numbering);
            chosen.map_or("auto", |row| row.0).to_owned()
        },
        set: |options, text| {
            let chosen = NUMBERINGS.iter().find(|row| row.0 == text);
            options.hub_numbering = chosen.and_then(|row| row.1);
            Ok(())
        },
    },
    OptionSpec {
        name: "HubNudge",
        help: "Follow each Hub answer with empty lines until the client speaks; py-draughts needs it",
        listed_in: &[Hub],
        kind: || Kind::Flag,
        get: |options| options.hub_nudge.to_string(),
        set: |options, text| store(text, |nudge| options.hub_nudge = nudge),
    },
    OptionSpec {
        name: "GtpMoveTime",
        help: "Milliseconds for a move in GTP, when the controller gives no clock",
        listed_in: &[Gtp],
        kind: || integer(1, 86_400_000),
        get: |options| options.gtp_move_time.as_millis().to_string(),
        set: |options, text| {
            store(text, |millis| {
                options.gtp_move_time = Duration::from_millis(millis)
            })
        },
    },
    OptionSpec {
        name: "GtpReflect",
        help: "Whether swap-pieces reflects and recolours the stone, as in HexGui, or leaves it, as in benzene",
        listed_in: &[Gtp],
        kind: || Kind::Flag,
        get: |options| options.gtp_reflects.to_string(),
        set: |options, text| store(text, |reflects| options.gtp_reflects = reflects),
    },
];

fn integer(min: usize, max: usize) -> Kind {
    let (min, max) = (min as i64, max as i64);
    Kind::Integer { min, max }
}

fn text_or_unset(value: Option<impl ToString>) -> String {
    value.map_or(UNSET.to_owned(), |value| value.to_string())
}

/// Hands `assign` a value that the row's [`Kind`] has passed.
fn store<T: FromStr>(text: &str, assign: impl FnOnce(T)) -> Result<(), OptionError> {
    let value = text.parse().ok();
    assign(value.expect("a row's kind admits only values of its type"));
    Ok(())
}

fn tt_size(mib: usize) -> usize {
    TT_SIZE_OF_ONE_MIB + mib.ilog2() as usize
}

fn scan_variant(name: &str) -> &str {
    let renamed = SCAN_VARIANTS.iter().find(|(ours, _)| *ours == name);
    renamed.map_or(name, |(_, scans)| scans)
}

fn variant_names() -> Kind {
    let names = |variant: &Variant| [&[variant.name()], variant.aliases()].concat();
    Kind::choice(Variant::all().iter().flat_map(names))
}
