//! Builds games from tokens.

use std::io::Read;
use std::mem;

use super::lexer::Lexer;
use super::token::Token;
use super::{Cause, Element, Error, Game, MAX_GAME_BYTES, MAX_NESTING, Move, MoveNumber};

/// Reads games one at a time, in constant memory.
///
/// A damaged game gives one error, and reading goes on with the next. The text may be UTF-8,
/// UTF-16, or in a Western or Cyrillic code page, with any line ends. The source needs no buffering.
pub struct Reader<R> {
    lexer: Lexer<R>,
    /// The first tag of the next game, met while looking for the end of the last.
    held: Option<(Token, u64)>,
}

impl<R: Read> Reader<R> {
    /// Starts reading at the source's current position.
    pub fn new(source: R) -> Self {
        Self {
            lexer: Lexer::new(source),
            held: None,
        }
    }

    /// How much text the games so far have taken, as UTF-8.
    pub fn bytes_read(&self) -> u64 {
        self.lexer.consumed()
    }

    fn next_token(&mut self) -> Result<Option<(Token, u64)>, Error> {
        self.held
            .take()
            .map_or_else(|| self.lexer.next(), |held| Ok(Some(held)))
    }

    /// Takes the tokens of one game. After damage they are only skipped, to find its end.
    fn read_game(&mut self) -> Result<Option<Game>, Error> {
        let start = self.lexer.consumed();
        let mut draft = Draft::default();
        let mut damage = None;
        let mut in_body = false;
        loop {
            let (token, line) = match self.next_token() {
                Ok(Some(found)) => found,
                Ok(None) => break,
                Err(
                    error @ Error {
                        cause: Cause::Io(_),
                        ..
                    },
                ) => return Err(error),
                Err(error) => {
                    in_body |= matches!(error.cause, Cause::OpenComment);
                    // Text between games must not cost the game that follows.
                    in_body |= draft.game.tags.is_empty()
                        && damage.is_none()
                        && !matches!(error.cause, Cause::BadTag);
                    damage.get_or_insert(error);
                    continue;
                }
            };
            if let Token::Tag(tag) = &token
                && (in_body || draft.has_header_tag(&tag.name))
            {
                self.held = Some((token, line));
                break;
            }
            in_body |= !matches!(token, Token::Tag(_) | Token::Comment(_) | Token::Stray);
            let ends = matches!(token, Token::Terminator(_)) && draft.outer.is_empty();
            if damage.is_none() {
                damage = match self.lexer.consumed() - start > MAX_GAME_BYTES as u64 {
                    true => Some(Cause::TooLong.at(draft.game.line)),
                    false => draft.add(token, line).err(),
                };
            }
            if ends {
                return damage.map_or_else(|| draft.finish(), Err);
            }
        }
        draft.drop_repeated_result();
        damage.map_or_else(|| draft.finish(), Err)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().transpose()
    }
}

/// A game being read. Its body is that of the innermost open variation.
#[derive(Default)]
struct Draft {
    game: Game,
    /// The lines of play that are interrupted by an open variation, and where each opened.
    outer: Vec<(Vec<Element>, u64)>,
    /// A move number that waits for its move, and its line.
    number: Option<(MoveNumber, u64)>,
    /// Whether `...` stood in for that move, so that no other need follow.
    has_placeholder: bool,
}

impl Draft {
    /// A game of tags alone needs no terminator, so a second `Event` or `FEN` starts the next.
    fn has_header_tag(&self, name: &str) -> bool {
        matches!(name, "Event" | "FEN") && self.game.tag(name).is_some()
    }

    fn add(&mut self, token: Token, line: u64) -> Result<(), Error> {
        if self.game.line == 0 && !matches!(token, Token::Stray) {
            self.game.line = line;
        }
        if !matches!(
            token,
            Token::Move(_) | Token::Ellipsis | Token::Stray | Token::Comment(_)
        ) {
            self.expect_no_number()?;
        }
        let unexpected = |text: &str| Cause::Unexpected(text.to_owned()).at(line);
        let body = &mut self.game.body;
        match token {
            Token::Stray => {}
            Token::Tag(tag) => self.game.tags.push(tag),
            Token::Number(number) => {
                (self.number, self.has_placeholder) = (Some((number, line)), false)
            }
            Token::Ellipsis => {
                if let Some((number, _)) = &mut self.number {
                    number.second_player = true;
                    self.has_placeholder = true;
                }
            }
            Token::Move(text) => {
                let number = self.number.take().map(|(number, _)| number);
                body.push(Element::Move(Move {
                    number,
                    text,
                    strength: String::new(),
                    line,
                }));
            }
            Token::Strength(mark) => match body.last_mut() {
                Some(Element::Move(played)) => played.strength.push_str(&mark),
                _ => return Err(unexpected(&mark)),
            },
            Token::Comment(text) => body.push(Element::Comment(text)),
            Token::Glyph(glyph) => body.push(Element::Glyph(glyph)),
            Token::Setup(fen) => body.push(Element::Setup(fen)),
            Token::Open if self.outer.len() == MAX_NESTING => return Err(Cause::TooDeep.at(line)),
            Token::Open => self.outer.push((mem::take(body), line)),
            Token::Close => {
                let (outer, _) = self.outer.pop().ok_or_else(|| unexpected(")"))?;
                let variation = mem::replace(body, outer);
                if !variation.is_empty() {
                    body.push(Element::Variation(variation));
                }
            }
            Token::Terminator(result) => {
                self.expect_no_variation()?;
                if result != "*" && self.game.tag("Result").is_none() {
                    self.game.set_tag("Result", result);
                }
            }
        }
        Ok(())
    }

    /// Under some scoring systems a game ends in a result such as `4-6`, which reads as a move.
    fn drop_repeated_result(&mut self) {
        let result = self.game.tag("Result");
        if matches!(self.game.body.last(), Some(Element::Move(last)) if result == Some(&last.text))
        {
            self.game.body.pop();
        }
    }

    fn expect_no_number(&mut self) -> Result<(), Error> {
        match self.number.take().filter(|_| !self.has_placeholder) {
            Some((number, line)) => Err(Cause::NumberWithoutMove(number.number).at(line)),
            None => Ok(()),
        }
    }

    fn expect_no_variation(&self) -> Result<(), Error> {
        self.outer
            .last()
            .map_or(Ok(()), |&(_, line)| Err(Cause::OpenVariation.at(line)))
    }

    /// The game, or nothing if there was no token.
    fn finish(mut self) -> Result<Option<Game>, Error> {
        self.expect_no_number()?;
        self.expect_no_variation()?;
        Ok((self.game.line > 0).then_some(self.game))
    }
}
