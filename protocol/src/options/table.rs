//! The option table. A row is all that a new option needs.

use std::str::FromStr;
use std::time::Duration;

use damka_engine::{
    Algorithm, DrawRules, Eval, MAX_HASH_MIB, MAX_LEVEL, MAX_THREADS, Weights, catalog,
};

use super::{Kind, OptionError, OptionSpec, UNSET, is_unset};
use crate::Dialect::{self, Hub, Ugi};
use crate::hub::notation::Numbering;

const BOTH: &[Dialect] = &[Hub, Ugi];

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
        listed_in: &[Ugi],
        kind: || Kind::GameSpec,
        get: |options| options.game.to_string(),
        set: |options, text| Ok(text.parse().map(|game| options.game = game)?),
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
        listed_in: BOTH,
        kind: || integer(1, MAX_THREADS),
        get: |options| options.search.threads.to_string(),
        set: |options, text| store(text, |threads| options.search.threads = threads),
    },
    OptionSpec {
        name: "Hash",
        help: "Size of the hash table in MiB",
        listed_in: &[Ugi],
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
        listed_in: BOTH,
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
        help: "The search algorithm",
        listed_in: BOTH,
        kind: || Kind::choice(Algorithm::ALL),
        get: |options| options.search.algorithm.to_string(),
        set: |options, text| store(text, |algorithm| options.search.algorithm = algorithm),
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
        get: |options| options.eval_file.clone().unwrap_or(UNSET.to_owned()),
        set: |options, text| {
            let path = Some(text).filter(|text| !is_unset(text));
            options.search.weights = path.map(|path| Weights::read(path.as_ref())).transpose()?;
            options.eval_file = path.map(str::to_owned);
            Ok(())
        },
    },
    OptionSpec {
        name: "Level",
        help: "Playing strength, from 1 for a beginner's opponent to 20 for full strength",
        listed_in: BOTH,
        kind: || integer(1, MAX_LEVEL.into()),
        get: |options| options.search.level.to_string(),
        set: |options, text| store(text, |level| options.search.level = level),
    },
    OptionSpec {
        name: "Seed",
        help: "A number that makes random choices repeat, or none",
        listed_in: BOTH,
        kind: || Kind::Seed,
        get: |options| {
            options
                .search
                .seed
                .map_or(UNSET.to_owned(), |seed| seed.to_string())
        },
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
];

fn integer(min: usize, max: usize) -> Kind {
    Kind::Integer { min, max }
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
    let draughts = catalog().into_iter();
    let draughts = draughts.filter(|entry| entry.spec.variant().is_some());
    Kind::choice(draughts.flat_map(|entry| [&[entry.name], entry.aliases].concat()))
}
