//! The kinds of file that damka writes, and how each is known by its first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's kind is told from this many of its first bytes.
const HEAD_BYTES: u64 = 64 << 10;

pub(crate) fn head_of(file: &File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// What a file holds. Only an empty file, or one of the same kind, may be written over.
#[derive(Clone, Copy)]
pub struct Kind<'a> {
    /// Completes "it is not ...".
    pub(crate) name: &'static str,
    test: Test<'a>,
}

#[derive(Clone, Copy)]
enum Test<'a> {
    /// The file starts with one of these, in any letter case.
    Prefix(&'static [&'static str]),
    Text(fn(&Path, &str) -> bool),
    FirstLine(&'a dyn Fn(&str) -> bool),
}

impl<'a> Kind<'a> {
    /// Games in PDN.
    pub const GAMES: Self = Self::text("a file of games", is_games);
    /// A log.
    pub const LOG: Self = Self::text("a log", is_log);
    /// A page of HTML.
    pub const REPORT: Self = Self::prefixed("an HTML report", &["<!DOCTYPE html"]);
    /// A picture in SVG.
    pub const PLOT: Self = Self::prefixed("an SVG plot", &["<svg"]);
    /// A search tree, in JSON or for Graphviz.
    pub const TRACE: Self = Self::prefixed("a search trace", &["{\"game\":", "digraph search"]);
    /// A saved analysis.
    pub const ANALYSIS: Self = Self::prefixed("a saved search tree", &["DAMKATRE"]);
    /// Games of Hex in SGF.
    pub const SGF: Self = Self::prefixed("a file of games in SGF", &["(;"]);
    /// The results of a study, as comma-separated values.
    pub const RESULTS: Self = Self::text("a table of results", is_results);
    /// What a long job keeps in JSON so that it can resume. The job reads it before it writes it.
    pub const STATE: Self = Self::prefixed("the state of a job", &["{"]);
    /// A network's weights.
    pub const WEIGHTS: Self = Self::prefixed("a weights file", &["DAMKANET"]);
    /// A chunk of training data.
    pub const TRAINING_DATA: Self = Self::prefixed("training data", &["DAMKADAT"]);
    /// A network in training, with its optimiser.
    pub const CHECKPOINT: Self = Self::prefixed("a checkpoint of training", &["DAMKAOPT"]);
    /// An opening book.
    pub const BOOK: Self = Self::prefixed("an opening book", &["DAMKABOK"]);
    /// The proof of a result.
    pub const PROOF: Self = Self::prefixed("a proof", &["damka proof "]);
    /// An endgame table.
    pub const TABLEBASE: Self = Self::prefixed("an endgame table", &["DAMKATBL"]);

    /// A text file that is known by its first line.
    pub fn by_first_line(name: &'static str, test: &'a dyn Fn(&str) -> bool) -> Self {
        let test = Test::FirstLine(test);
        Self { name, test }
    }

    const fn prefixed(name: &'static str, prefixes: &'static [&'static str]) -> Self {
        let test = Test::Prefix(prefixes);
        Self { name, test }
    }

    const fn text(name: &'static str, test: fn(&Path, &str) -> bool) -> Self {
        let test = Test::Text(test);
        Self { name, test }
    }

    /// Whether a file that starts with `head` may be written over.
    pub(crate) fn admits(self, path: &Path, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let starts_with = |prefix: &&str| {
            let start = text.get(..prefix.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        match self.test {
            _ if text.is_empty() => true,
            Test::Prefix(prefixes) => prefixes.iter().any(starts_with),
            _ if text.contains('\0') => false,
            Test::Text(test) => test(path, text),
            Test::FirstLine(test) => text.lines().next().is_some_and(test),
        }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// A game starts the file. Under a name that says so, a title or a remark may come first.
fn is_games(path: &Path, text: &str) -> bool {
    let is_tag = |line: &str| {
        let parts = line.strip_prefix('[').and_then(|it| it.split_once('"'));
        parts.is_some_and(|(name, _)| is_word(name.trim()))
    };
    let is_first_move = |line: &str| {
        let rest = line.strip_prefix("1.").unwrap_or_default();
        let word = rest.trim_start_matches(['.', ' ']).split(' ').next();
        word.is_some_and(|it| it.contains(['-', 'x', ':']) && it.contains(char::is_numeric))
    };
    let is_named = has_extension(path, "pdn") || has_extension(path, "pgn");
    let lines = text.lines().take(if is_named { usize::MAX } else { 1 });
    lines
        .map(str::trim)
        .any(|it| is_tag(it) || is_first_move(it))
}

/// Our lines start with a date in brackets. Other programs' logs may be shared.
fn is_log(path: &Path, text: &str) -> bool {
    let date = text.strip_prefix('[').and_then(|it| it.split_once('-'));
    let is_dated = date.is_some_and(|(year, _)| year.parse::<u16>().is_ok());
    is_dated || has_extension(path, "log")
}

/// Ours have a header in which every column has a name.
fn is_results(_: &Path, text: &str) -> bool {
    let header = text.lines().next().unwrap_or_default();
    header.contains(',') && header.split(',').all(is_word)
}

fn is_word(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_admits_its_own_files_and_no_others() {
        let samples: [(Kind, &str, &[u8]); 10] = [
            (Kind::GAMES, "a", b"\xef\xbb\xbf\r\n[Event \"Caf\xe9\"]"),
            (Kind::GAMES, "a", b"1. 32-28 19-23 *"),
            (Kind::GAMES, "a.PDN", b"Club night\n\n1.c3-d4 b6-a5"),
            (Kind::LOG, "a", b"[2026-01-02T03:04:05.006Z DEBUG] ugi"),
            (Kind::REPORT, "a", b"<!doctype html><html>"),
            (Kind::PLOT, "a", b"<svg width=\"9\">"),
            (Kind::TRACE, "a", b"digraph search {"),
            (Kind::RESULTS, "a", b"game,budget,mean_loss\nx,1,2"),
            (Kind::WEIGHTS, "a", b"DAMKANET\x01\x00\xff"),
            (Kind::BOOK, "a.pdn", b"DAMKABOK\x01\x00\n[Event \"x\"]"),
        ];
        let foreign: [&[u8]; 6] = [
            b"1. Buy milk\n2. Call home",
            b"[section]\nkey = \"value\"",
            b"# Notes\n[Event \"x\"]",
            b"0,1\n-1,0",
            b"p edge 3 2\ne 1 2",
            b"\xff\xfe[\0E\0v\0",
        ];
        for (kind, ..) in samples {
            assert!(kind.admits(Path::new("a"), b""));
            for (other, name, head) in samples {
                let is_admitted = kind.admits(Path::new(name), head);
                assert_eq!(
                    is_admitted,
                    kind.name == other.name,
                    "{} {head:?}",
                    kind.name
                );
            }
            for head in foreign {
                assert!(!kind.admits(Path::new("a"), head), "{} {head:?}", kind.name);
            }
        }
    }
}
