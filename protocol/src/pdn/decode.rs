//! From bytes to text: the one place that knows encodings and line ends.

use std::io::{self, Read};

use chardetng::EncodingDetector;
use encoding_rs::{
    Decoder, Encoding, IBM866, KOI8_U, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};

const CHUNK_BYTES: u64 = 1 << 16;
/// Guessing is slow, and more text than this would not change the guess.
const SAMPLE_BYTES: usize = 1 << 18;

enum Scheme {
    /// Nothing has been read yet.
    Unknown,
    Utf16(Decoder),
    /// UTF-8, except for the lines that cannot be: joined files mix encodings.
    Bytes(Box<Legacy>),
}

/// Guesses the code page of the lines that are not UTF-8.
struct Legacy {
    detector: EncodingDetector,
    sampled: usize,
}

impl Legacy {
    fn decode(&mut self, bytes: &[u8], text: &mut String) {
        if let Ok(valid) = str::from_utf8(bytes) {
            return text.push_str(valid);
        }
        let lines = || bytes.split_inclusive(is_line_end);
        for line in lines().filter(|line| str::from_utf8(line).is_err()) {
            if self.sampled < SAMPLE_BYTES {
                self.detector.feed(line, false);
                self.sampled += line.len();
            }
        }
        // A name or two can pass for Chinese or Greek, in which nobody has saved games.
        let guess = Some(self.detector.guess(None, false))
            .filter(|guess| [WINDOWS_1250, WINDOWS_1251, IBM866, KOI8_U].contains(guess))
            .unwrap_or(WINDOWS_1252);
        for line in lines() {
            text.push_str(
                &str::from_utf8(line)
                    .map_or_else(|_| guess.decode_without_bom_handling(line).0, Into::into),
            );
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// How much of a chunk can be decoded without the next: whole lines, or else whole characters.
fn whole_part(bytes: &[u8]) -> usize {
    let cut_character = || {
        bytes
            .utf8_chunks()
            .last()
            .map_or(0, |it| it.invalid().len())
    };
    (bytes.iter().rposition(is_line_end))
        .map_or_else(|| bytes.len() - cut_character(), |end| end + 1)
}

/// Decodes a source a chunk at a time. Every line end becomes `\n`.
pub(super) struct TextSource<R> {
    source: R,
    scheme: Scheme,
    /// Bytes read and not yet decoded: the start of a line that a chunk cut in two.
    bytes: Vec<u8>,
    after_return: bool,
}

impl<R: Read> TextSource<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source,
            scheme: Scheme::Unknown,
            bytes: Vec::new(),
            after_return: false,
        }
    }

    /// Adds the next chunk to `text`, and tells whether more may follow.
    pub(super) fn append_to(&mut self, text: &mut String) -> io::Result<bool> {
        let count = self
            .source
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut self.bytes)?;
        let more = count as u64 == CHUNK_BYTES;
        if let Scheme::Unknown = self.scheme {
            self.scheme = scheme_of(&self.bytes);
        }
        let mut chunk = String::with_capacity(self.bytes.len());
        if let Scheme::Utf16(decoder) = &mut self.scheme {
            chunk.reserve(decoder.max_utf8_buffer_length(count).unwrap_or_default());
            // With that much room it takes all the bytes.
            let _ = decoder.decode_to_string(&self.bytes, &mut chunk, !more);
            self.bytes.clear();
        } else if let Scheme::Bytes(legacy) = &mut self.scheme {
            let whole = if more {
                whole_part(&self.bytes)
            } else {
                self.bytes.len()
            };
            legacy.decode(&self.bytes[..whole], &mut chunk);
            self.bytes.drain(..whole);
        }
        self.append_plain(&chunk, text);
        Ok(more)
    }

    /// Byte-order marks are dropped anywhere, since joined files have them in the middle, and so
    /// is the end-of-file mark of DOS.
    fn append_plain(&mut self, chunk: &str, text: &mut String) {
        // 0xef starts a byte-order mark.
        if !self.after_return
            && ![b'\r', 0x1a, 0xef]
                .iter()
                .any(|byte| chunk.as_bytes().contains(byte))
        {
            return text.push_str(chunk);
        }
        for character in chunk.chars() {
            match character {
                '\n' if self.after_return => {}
                '\r' => text.push('\n'),
                '\u{feff}' | '\u{1a}' => {}
                _ => text.push(character),
            }
            self.after_return = character == '\r';
        }
    }
}

fn scheme_of(start: &[u8]) -> Scheme {
    let utf16 = |encoding: &'static Encoding| Scheme::Utf16(encoding.new_decoder());
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(UTF_16BE),
        _ => Scheme::Bytes(Box::new(Legacy {
            detector: EncodingDetector::new(),
            sampled: 0,
        })),
    }
}

/// Reads a whole text file, in the encodings that games may have.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut source = TextSource::new(source);
    let mut text = String::new();
    while source.append_to(&mut text)? {}
    Ok(text)
}
