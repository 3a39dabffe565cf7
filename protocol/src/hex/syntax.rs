//! The syntax of SGF: the properties along the main line of a file's first game.

use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{alpha1, anychar, char, multispace0};
use nom::combinator::recognize;
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

/// One value of a property.
pub(super) struct Property<'a> {
    /// The number of its node, from 1 for the root.
    pub(super) node: usize,
    pub(super) name: String,
    /// With its escapes, which no cell or number has.
    pub(super) value: &'a str,
    /// The text from there on.
    pub(super) rest: &'a str,
}

/// What is wrong, and the text from there on.
pub(super) type Fault<'a> = (String, &'a str);

fn value(text: &str) -> IResult<&str, &str, ()> {
    let part = alt((is_not("\\]"), recognize((char('\\'), anychar))));
    preceded(
        multispace0,
        delimited(char('['), recognize(many0_count(part)), char(']')),
    )
    .parse(text)
}

/// The other lines are read too, so that a file that is cut short or damaged there is noticed.
pub(super) fn main_line(text: &str) -> Result<Vec<Property<'_>>, Fault<'_>> {
    // Files that came by mail have text before the game.
    let starts = text.match_indices('(').map(|(at, _)| &text[at..]);
    let mut rest = (starts
        .into_iter()
        .find(|it| it[1..].trim_start().starts_with(';')))
    .ok_or(("it has no game, which starts with '(;'".to_owned(), text))?;
    let (mut properties, mut depth, mut node, mut is_main) = (Vec::new(), 0, 0, true);
    // Whether a property may come, which it does only after a node's semicolon.
    let mut is_in_node = false;
    loop {
        rest = rest.trim_start();
        match rest.chars().next() {
            Some('(') => (depth, is_in_node) = (depth + 1, false),
            Some(')') if depth == 1 => return Ok(properties),
            Some(')') => (depth, is_main, is_in_node) = (depth - 1, false, false),
            Some(';') => (node, is_in_node) = (node + 1, true),
            None => return Err(("the game is cut short, before its ')'".to_owned(), rest)),
            Some(other) => {
                let name = alpha1::<_, ()>(rest).ok().filter(|_| is_in_node);
                let (mut after, name) =
                    name.ok_or((format!("'{}' is out of place", other.escape_debug()), rest))?;
                // The first versions allowed small letters, as in `AddBlack`.
                let name = name.replace(|it: char| it.is_ascii_lowercase(), "");
                if name.is_empty() || value(after).is_err() {
                    return Err((
                        "a property needs a name in capitals, and a value in [ ]".to_owned(),
                        rest,
                    ));
                }
                while let Ok((next, value)) = value(after) {
                    let (name, rest) = (name.clone(), after.trim_start());
                    properties.extend(is_main.then_some(Property {
                        node,
                        name,
                        value: value.trim(),
                        rest,
                    }));
                    after = next;
                }
                rest = after;
                continue;
            }
        }
        rest = &rest[1..];
    }
}
