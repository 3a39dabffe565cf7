//! Cuts a stream into tokens, holding little more of it than the token at hand.

use std::io::Read;

use super::decode::TextSource;
use super::token::{self, Token};
use super::{Cause, Error, MAX_GAME_BYTES};

/// Every token but a comment must fit in this much text.
const LOOKAHEAD: usize = 1 << 16;

pub(super) struct Lexer<R> {
    /// `None` once it has ended or failed.
    source: Option<TextSource<R>>,
    text: String,
    position: usize,
    line: u64,
    consumed: u64,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(source: R) -> Self {
        let source = Some(TextSource::new(source));
        Self {
            source,
            text: String::new(),
            position: 0,
            line: 1,
            consumed: 0,
        }
    }

    /// The bytes of text passed so far.
    pub(super) fn consumed(&self) -> u64 {
        self.consumed
    }

    /// The next token and its line. An error, too, moves on through the text.
    pub(super) fn next(&mut self) -> Result<Option<(Token, u64)>, Error> {
        self.skip_blanks()?;
        let line = self.line;
        let rest = self.rest();
        let token = match rest.chars().next() {
            None => return Ok(None),
            Some('{') => self.comment('}')?,
            Some('%') => self.comment('\n')?,
            Some(first) => match token::token(rest) {
                Ok((after, token)) => {
                    self.advance(rest.len() - after.len());
                    token
                }
                Err(_) => {
                    let word: String = rest
                        .chars()
                        .take_while(|c| !c.is_whitespace())
                        .take(20)
                        .collect();
                    self.advance(word.len());
                    let cause = if first == '[' {
                        Cause::BadTag
                    } else {
                        Cause::Unexpected(word)
                    };
                    return Err(cause.at(line));
                }
            },
        };
        Ok(Some((token, line)))
    }

    fn rest(&self) -> &str {
        &self.text[self.position..]
    }

    fn advance(&mut self, bytes: usize) {
        let passed = &self.text.as_bytes()[self.position..][..bytes];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.position += bytes;
        self.consumed += bytes as u64;
    }

    /// Reads until the lookahead is at hand or the source ends.
    fn fill(&mut self) -> Result<(), Error> {
        while self.text.len() - self.position < LOOKAHEAD && self.source.is_some() {
            self.read_chunk()?;
        }
        Ok(())
    }

    #[cold]
    fn read_chunk(&mut self) -> Result<(), Error> {
        self.text.drain(..self.position);
        self.position = 0;
        if let Some(mut source) = self.source.take() {
            match source.append_to(&mut self.text) {
                Ok(more) => self.source = more.then_some(source),
                Err(error) => {
                    self.text.clear();
                    return Err(Cause::Io(error).at(self.line));
                }
            }
        }
        Ok(())
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        loop {
            self.fill()?;
            match self.rest().chars().next() {
                Some(blank) if blank.is_whitespace() => self.advance(blank.len_utf8()),
                _ => return Ok(()),
            }
        }
    }

    /// Takes the comment that starts here and runs to `closer`.
    fn comment(&mut self, closer: char) -> Result<Token, Error> {
        let line = self.line;
        let mut text = String::new();
        self.advance(1);
        loop {
            self.fill()?;
            let rest = self.rest();
            let length = rest.find([closer, '\n']).map_or(rest.len(), |end| end + 1);
            // A missing brace must not swallow the games that follow.
            let next_game = text.ends_with("\n\n") && token::tag_start(rest).is_ok();
            if next_game || (rest.is_empty() && closer == '}') {
                return Err(Cause::OpenComment.at(line));
            }
            if text.len() > MAX_GAME_BYTES {
                return Err(Cause::TooLong.at(line));
            }
            text.push_str(&rest[..length]);
            self.advance(length);
            if length == 0 || text.ends_with(closer) {
                text.truncate(text.trim_end_matches(closer).len());
                return Ok(Token::Comment(text));
            }
        }
    }
}
