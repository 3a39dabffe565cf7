//! The words of PDN.

use damka_engine::text::plain_sign;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_while, take_while_m_n, take_while1};
use nom::character::complete::{self as character, char, digit0, digit1, one_of, satisfy};
use nom::combinator::{map, not, opt, recognize, value, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::result::plain_result;
use super::{MoveNumber, Tag};

/// Bounds the search for the end of a tag that has none.
const MAX_TAG_BYTES: usize = 1 << 14;

type Parsed<'a, T> = IResult<&'a str, T, ()>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Tag(Tag),
    Number(MoveNumber),
    /// `...` in place of the first player's move.
    Ellipsis,
    /// A dot or a comma on its own, which means nothing.
    Stray,
    Move(String),
    Strength(String),
    Comment(String),
    Glyph(u32),
    Setup(String),
    Open,
    Close,
    /// A result, or `*`.
    Terminator(String),
}

/// Any token but a comment, which may be too long to have at hand.
pub(super) fn token(input: &str) -> Parsed<'_, Token> {
    usual_token(input).map_or_else(|| any_token(input), Ok)
}

/// A shortcut for `12.`, `32-28` and `c3:e5`, which are most of any file.
#[inline]
fn usual_token(input: &str) -> Option<(&str, Token)> {
    fn after_square(bytes: &[u8]) -> Option<&[u8]> {
        match bytes {
            [b'1'..=b'9', b'0'..=b'9', rest @ ..]
            | [b'1'..=b'9', rest @ ..]
            | [b'a'..=b'h', b'1'..=b'8', rest @ ..] => Some(rest),
            _ => None,
        }
    }
    let cut = |rest: &[u8]| input.split_at(input.len() - rest.len());
    match after_square(input.as_bytes())? {
        dot @ [b'.', b' ' | b'\n', b'0'..=b'9' | b'a'..=b'h', ..] => {
            let (digits, rest) = cut(dot);
            let number = MoveNumber {
                number: digits.parse().ok()?,
                second_player: false,
            };
            Some((&rest[1..], Token::Number(number)))
        }
        [b'-' | b'x' | b':', rest @ ..] => match after_square(rest)? {
            // What follows is no sign, so the move ends here.
            rest @ [b' ' | b'\n', b'0'..=b'9' | b'a'..=b'h', ..] => {
                let (text, rest) = cut(rest);
                (text != "1-1").then(|| (rest, Token::Move(text.into())))
            }
            _ => None,
        },
        _ => None,
    }
}

fn any_token(input: &str) -> Parsed<'_, Token> {
    alt((
        map(move_number, Token::Number),
        map(terminator, |text| Token::Terminator(plain_result(text))),
        map(move_text, Token::Move),
        map(tag_pair, Token::Tag),
        map(strength, |text| Token::Strength(text.to_owned())),
        map(preceded(char('$'), character::u32), Token::Glyph),
        map(setup, Token::Setup),
        value(Token::Ellipsis, ellipsis),
        value(Token::Stray, one_of(".,")),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
    ))
    .parse(input)
}

fn blanks(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace).parse(input)
}

/// The letter or sign that a character stands for in a move. Word processors change dashes, and
/// Russian typists use the Cyrillic letters that look like Latin ones.
fn plain(character: char) -> char {
    match character {
        'а' | 'А' => 'a',
        'в' | 'В' | 'ь' | 'Ь' => 'b',
        'с' | 'С' => 'c',
        'е' | 'Е' => 'e',
        'Н' => 'h',
        'х' | 'Х' | '×' => 'x',
        _ => plain_sign(character).to_ascii_lowercase(),
    }
}

/// `1-1` is a result only if no digit follows: `1-12` is a move. No move has a square 0.
fn terminator(input: &str) -> Parsed<'_, &str> {
    let spaces = || take_while(|c| c == ' ');
    let between = |signs: &'static str| (spaces(), satisfy(|c| signs.contains(plain(c))), spaces());
    let (dash, half) = (|| between("-:"), || alt((tag("1/2"), tag("½"))));
    let results = alt((
        recognize((half(), dash(), half())),
        recognize((char('0'), dash(), digit1)),
        recognize((char('1'), between("-"), char('1'))),
        recognize((digit1, dash(), char('0'))),
    ));
    alt((
        tag("*"),
        terminated(results, not(satisfy(|c| c.is_ascii_digit()))),
    ))
    .parse(input)
}

fn ellipsis(input: &str) -> Parsed<'_, &str> {
    verify(is_a(".…"), |dots: &str| dots != ".").parse(input)
}

/// `12.`, or for the second player `12...`, `12. ...` and `12. ..`.
fn move_number(input: &str) -> Parsed<'_, MoveNumber> {
    let dots = alt((
        value(true, ellipsis),
        value(true, (char('.'), blanks, ellipsis)),
        value(false, char('.')),
    ));
    map((character::u32, dots), |(number, second_player)| {
        MoveNumber {
            number,
            second_player,
        }
    })
    .parse(input)
}

/// The widest board has twelve.
fn file(input: &str) -> Parsed<'_, char> {
    satisfy(|c| matches!(plain(c), 'a'..='l')).parse(input)
}

fn algebraic_square(input: &str) -> Parsed<'_, &str> {
    // In `b2-a12.`, the last digit is the next move's number.
    let high = recognize((char('1'), one_of("012"), not((digit0, char('.')))));
    recognize((file, alt((high, recognize(one_of("123456789")))))).parse(input)
}

fn square(input: &str) -> Parsed<'_, &str> {
    let digit = |c: char| c.is_ascii_digit();
    let numeric = terminated(take_while_m_n(1, 2, digit), not(satisfy(digit)));
    let nonzero = verify(numeric, |digits: &str| {
        digits.bytes().any(|digit| digit != b'0')
    });
    alt((nonzero, algebraic_square)).parse(input)
}

fn move_text(input: &str) -> Parsed<'_, String> {
    let sign = || satisfy(|c| matches!(plain(c), '-' | 'x' | ':'));
    let leg = || (blanks, sign(), blanks, square);
    let signed = (square, many1_count(leg()));
    let unsigned = (algebraic_square, algebraic_square);
    // Russian books give only the file of the first square: `cd4`, `d:f6`.
    let short = (file, opt(sign()), algebraic_square, many0_count(leg()));
    let forms = alt((recognize(signed), recognize(unsigned), recognize(short)));
    map(forms, plain_move).parse(input)
}

/// A move without blanks, capitals or leading zeros.
fn plain_move(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut characters = written.chars().filter(|c| !c.is_whitespace()).peekable();
    while let Some(character) = characters.next() {
        if character != '0' || !characters.peek().is_some_and(char::is_ascii_digit) {
            text.push(plain(character));
        }
    }
    text
}

/// `(?)` is a mark, not a variation.
fn strength(input: &str) -> Parsed<'_, &str> {
    alt((is_a("!?"), recognize((char('('), is_a("!?"), char(')'))))).parse(input)
}

pub(super) fn tag_start(input: &str) -> Parsed<'_, &str> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    delimited((char('['), blanks), name, (blanks, satisfy(is_quote))).parse(input)
}

fn is_quote(character: char) -> bool {
    plain_sign(character) == '"'
}

fn tag_pair(input: &str) -> Parsed<'_, Tag> {
    let (rest, name) = tag_start(input)?;
    let is_curly = !input[..input.len() - rest.len()].ends_with('"');
    let (rest, value) = tag_value(rest, is_curly)?;
    Ok((
        rest,
        Tag {
            name: name.to_owned(),
            value,
        },
    ))
}

/// The value ends at the first quote that `]` follows, since people forget to escape quotes.
fn tag_value(input: &str, is_curly: bool) -> Parsed<'_, String> {
    let mut value = String::new();
    let mut characters = input.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let from_here = &input[input.len() - rest.len() - character.len_utf8()..];
        match character {
            '\\' if rest.starts_with(['"', '\\']) => value.extend(characters.next()),
            _ if (character == '"' || is_curly && is_quote(character))
                && rest.trim_start().starts_with(']') =>
            {
                return Ok((&rest.trim_start()[1..], value));
            }
            '\n' if tag_start(rest).is_ok() => break,
            '[' if tag_start(from_here).is_ok_and(|(after, _)| !after.starts_with(']')) => break,
            _ if value.len() > MAX_TAG_BYTES => break,
            _ => value.push(character),
        }
    }
    Err(nom::Err::Error(()))
}

fn setup(input: &str) -> Parsed<'_, String> {
    let start = (char('/'), blanks, opt((tag("FEN"), blanks)), opt(char('"')));
    let fen = take_till(|c| matches!(c, '"' | '/' | '\n'));
    let end = (opt(char('"')), blanks, char('/'));
    map(delimited(start, fen, end), str::to_owned).parse(input)
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_grammar() {
        let squares = [
            "1", "7", "10", "32", "01", "0", "123", "c3", "a9", "C3", "с3",
        ];
        let signs = ["-", "x", ":", ".", "...", " - ", "–", "/2-", ""];
        let blanks = [" ", "\n", "  ", "", "!"];
        let next = ["1", "0", "e5", "x9", "-9", ":e5", "{", "...", "..", ""];
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut shortcuts = 0;
        for _ in 0..40_000 {
            let second = if rng.random_bool(0.8) {
                &squares[..]
            } else {
                &[""]
            };
            let parts = [&squares[..], &signs, second, &blanks, &next];
            let input = String::from_iter(parts.map(|part| *part.choose(&mut rng).unwrap()));
            if let Some(found) = usual_token(&input) {
                assert_eq!(Ok(found), any_token(&input), "{input:?}");
                shortcuts += 1;
            }
        }
        assert!(shortcuts > 200, "{shortcuts}");
    }
}
