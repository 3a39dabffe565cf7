//! The option table. A new option needs only a row here.

use std::str::FromStr;
use std::time::Duration;

use damka_engine::draughts::Variant;
use damka_engine::{
    Algorithm, Book, DrawRules, Eval, GameSpec, Label, MAX_HASH_MIB, MAX_LEVEL, MAX_TABLE_PIECES,
    MAX_THREADS, Style, Weights,
};
use strum::VariantArray;

use super::kind::UNSET;
use super::spec::{Access, Group, OptionSpec, Target};
use super::{HubNumbering, Kind};
use crate::wire::Dialect::{Gtp, Hub, Ugi};

/// Scan's names for options, each with the option that it sets.
pub(super) const ALIASES: [(&str, &str); 3] = [
    ("Variant", "Game"),
    ("TtSize", "Hash"),
    ("BbSize", "TablebasePieces"),
];

/// Scan's `tt-size` is the logarithm of a count of 16-byte entries, and this value is one MiB.
const TT_SIZE_OF_ONE_MIB: usize = 16;

/// A row is a line of help, then `Name: group, [dialects that declare it], kind => access;`.
macro_rules! table {
    ($(#[doc = $help:literal]
       $name:ident: $group:ident, $dialects:expr, $kind:expr => $access:expr;)+) => {
        &[$(OptionSpec {
            name: stringify!($name),
            help: $help.trim_ascii(),
            group: Group::$group,
            declared_in: &$dialects,
            target: Target::Field(|| $kind, $access),
        }),+]
    };
}

/// The access to a field of `Options`. Two functions may convert it from text and to text.
macro_rules! field {
    ($($field:ident).+) => { field!($($field).+, parsed, ToString::to_string) };
    ($($field:ident).+ as optional) => { field!($($field).+, |it: &str| it.parse().ok(), or_unset) };
    ($($field:ident).+ as millis) => {
        field!($($field).+, |it| Duration::from_millis(parsed(it)), Duration::as_millis)
    };
    ($($field:ident).+, $read:expr, $write:expr) => {
        Access {
            get: |options| $write(&options.$($field).+).to_string(),
            set: |options, text| {
                options.$($field).+ = $read(text);
                Ok(())
            },
        }
    };
}

pub(super) static OPTIONS: &[OptionSpec] = table! {
    /// The game to play; `damka games` lists them
    Game: Game, [Ugi, Gtp], Kind::Text => GAME;
    /// Scan's name for the game
    Variant: Dialect, [Hub], variant_names() => Access { get: |it| scan_variant(&it.game), ..GAME };
    /// Whose draw rules apply
    DrawRules: Game, [Hub, Ugi], Kind::choice(DrawRules::ALL) => field!(draw_rules);
    /// The number of threads
    Threads: Resources, [Hub, Ugi, Gtp], integer(1, MAX_THREADS) => field!(search.threads);
    /// The size of the hash table in MiB
    Hash: Resources, [Ugi, Gtp], integer(1, MAX_HASH_MIB) => field!(hash_mib);
    /// Scan's measure of the hash table: 16 is 1 MiB, and each step doubles it
    TtSize: Dialect, [Hub], integer(TT_SIZE_OF_ONE_MIB, tt_size(&MAX_HASH_MIB))
        => field!(hash_mib, |it| 1 << (parsed::<usize>(it) - TT_SIZE_OF_ONE_MIB), tt_size);
    /// Whether the engine thinks in the opponent's time
    Ponder: Clock, [Hub, Ugi], Kind::Switch => field!(search.ponder);
    /// How many of the best moves get a score and a line
    MultiPV: Analysis, [Hub, Ugi], integer(1, 65_535) => field!(search.multi_pv);
    /// Whether UGI gives the chances of a win, a draw and a loss with each score
    ShowWDL: Dialect, [Ugi], Kind::Switch => field!(shows_chances);
    /// The milliseconds that each move loses between the engine and the clock
    MoveOverhead: Clock, [Hub, Ugi, Gtp], integer(0, 60_000) => field!(search.move_overhead as millis);
    /// The search; auto is the game's strongest
    Search: Search, [Hub, Ugi, Gtp], Kind::choice(Algorithm::ALL) => field!(search.algorithm);
    /// What Method II picks a node by
    Label: Method, [Hub, Ugi], Kind::choice(Label::ALL) => field!(search.chernov.label);
    /// The least weight of an unseen arc, or none for the game's own
    SigmaLow: Method, [Hub, Ugi], SCORE => field!(search.chernov.sigma_low as optional);
    /// The greatest weight of an unseen arc, or none for the game's own
    SigmaHigh: Method, [Hub, Ugi], SCORE => field!(search.chernov.sigma_high as optional);
    /// Method II forbids itself arcs that it has not followed to this ply
    CutDepth: Method, [Hub, Ugi], integer(0, 1_000) => field!(search.chernov.cut_depth);
    /// If the other arcs score less than this, Method II plays a forbidden one
    CutValue: Method, [Hub, Ugi], Kind::Integer(-32_768, 32_767) => field!(search.chernov.cut_value);
    /// The ply to which the fast mode follows lines with captures
    Horizon: Method, [Hub, Ugi], integer(1, 100) => field!(search.chernov.horizon);
    /// An evaluation from Chernov's paper, in place of the usual one
    Style: Method, [Hub, Ugi], Kind::choice(Style::ALL) => field!(search.style);
    /// The evaluation
    Eval: Method, [Hub, Ugi], Kind::choice(Eval::ALL) => field!(search.eval);
    /// A weights file to use in place of the shipped weights
    EvalFile: Search, [Hub, Ugi], Kind::Path => EVAL_FILE;
    /// Whether to play from the opening book; Hub, DXP, play and serve do unless told not to
    Book: Book, [Hub, Ugi], Kind::Switch => field!(search.book.enabled);
    /// A book to play from in place of the shipped one
    BookFile: Book, [Hub, Ugi], Kind::Path => BOOK_FILE;
    /// For how many plies the book move is a random one within the margin
    BookPly: Book, [Hub, Ugi], integer(0, 200) => field!(search.book.random_plies);
    /// How far below the best a random book move may score, with a man at 100
    BookMargin: Book, [Hub, Ugi], integer(0, 1_000) => field!(search.book.margin);
    /// A folder of endgame tables
    TablebasePath: Tables, [Hub, Ugi], Kind::Path => Access {
        get: |options| or_unset(&options.table_path),
        set: |options, text| options.open_tables(path(text), options.table_cache_mib),
    };
    /// The most pieces of a position that is looked up in the tables
    TablebasePieces: Tables, [Ugi], integer(0, MAX_TABLE_PIECES as usize) => field!(search.table_pieces);
    /// Scan's name for the most pieces that are looked up
    BbSize: Dialect, [Hub], integer(0, MAX_TABLE_PIECES as usize) => field!(search.table_pieces);
    /// The most MiB of unpacked tables to keep in memory
    TablebaseCache: Tables, [Hub, Ugi], integer(1, MAX_HASH_MIB) => Access {
        get: |options| options.table_cache_mib.to_string(),
        set: |options, text| options.open_tables(options.table_path.clone(), parsed(text)),
    };
    /// Playing strength, from 1 for a beginner's opponent to 20 for full strength
    Level: Search, [Hub, Ugi, Gtp], integer(1, MAX_LEVEL.into()) => field!(search.level);
    /// A number that makes random choices repeat
    Seed: Search, [Hub, Ugi, Gtp], Kind::Optional(0, u64::MAX.into()) => field!(search.seed as optional);
    /// Whose square numbers the moves of 8x8 boards use in Hub
    HubNumbering: Dialect, [Hub], Kind::choice(HubNumbering::VARIANTS) => field!(hub_numbering);
    /// Follow each Hub answer with empty lines until the client speaks; py-draughts needs it
    HubNudge: Dialect, [Hub], Kind::Switch => field!(hub_nudge);
    /// The milliseconds for a move in GTP, when the controller gives no clock
    GtpMoveTime: Dialect, [Gtp], integer(1, 86_400_000) => field!(gtp_move_time as millis);
    /// Whether swap-pieces always reflects and recolours the stone; unset, it follows the controller
    GtpReflect: Dialect, [Gtp], Kind::Switch => field!(gtp_reflects);
};

const SCORE: Kind = Kind::Optional(-32_768, 32_767);

const GAME: Access = Access {
    get: |options| options.game.to_string(),
    set: |options, text| {
        let is_named = |game: &GameSpec| game.to_string().eq_ignore_ascii_case(text);
        let own = options.own_game.clone().filter(is_named);
        options.game = own.map_or_else(|| GameSpec::load(text), Ok)?;
        Ok(())
    },
};

const EVAL_FILE: Access = Access {
    get: |options| or_unset(&options.eval_file),
    set: |options, text| {
        options.search.weights = (path(text).map(|it| Weights::read(it.as_ref()))).transpose()?;
        options.eval_file = path(text);
        Ok(())
    },
};

const BOOK_FILE: Access = Access {
    get: |options| or_unset(&options.book_file),
    set: |options, text| {
        options.search.book.book = (path(text).map(|it| Book::read(it.as_ref()))).transpose()?;
        options.book_file = path(text);
        // Whoever names a book means it to be used.
        options.search.book.enabled |= options.book_file.is_some() && !options.is_set("Book");
        Ok(())
    },
};

fn integer(min: usize, max: usize) -> Kind {
    Kind::Integer(min as i64, max as i64)
}

pub(super) fn parsed<T: FromStr>(text: &str) -> T {
    let value = text.parse().ok();
    value.expect("a row's kind admits only values of its type")
}

fn path(text: &str) -> Option<String> {
    (text != UNSET).then(|| text.to_owned())
}

fn or_unset(value: &Option<impl ToString>) -> String {
    value.as_ref().map_or(UNSET.into(), ToString::to_string)
}

fn tt_size(mib: &usize) -> usize {
    TT_SIZE_OF_ONE_MIB + mib.ilog2() as usize
}

/// Hub clients look for Scan's names in the list of variants.
fn scan_variant(game: &GameSpec) -> String {
    match game.to_string().as_str() {
        "international" => "normal",
        "breakthrough" => "bt",
        "antidraughts" => "losing",
        name => name,
    }
    .to_owned()
}

fn variant_names() -> Kind {
    let names = |variant: &Variant| [&[variant.name()], variant.aliases()].concat();
    Kind::choice(Variant::known().flat_map(names))
}
