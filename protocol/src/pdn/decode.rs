//! From bytes to text: the one place that knows encodings and line ends.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: u64 = 1 << 16;

enum Scheme {
    /// Nothing has been read yet.
    Unknown,
    Utf16(Decoder),
    /// UTF-8, in which invalid bytes are taken as Windows-1252.
    Bytes,
}

/// Decodes a source a chunk at a time. Every line end becomes `\n`.
pub(super) struct TextSource<R> {
    source: R,
    scheme: Scheme,
    /// Bytes read and not yet decoded: the start of a character that a chunk cut in two.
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
        } else {
            self.decode_bytes(&mut chunk, more);
        }
        self.append_plain(&chunk, text);
        Ok(more)
    }

    fn decode_bytes(&mut self, chunk: &mut String, more: bool) {
        let mut decoded = 0;
        for part in self.bytes.utf8_chunks() {
            chunk.push_str(part.valid());
            decoded += part.valid().len();
            let invalid = part.invalid();
            if !(more && decoded + invalid.len() == self.bytes.len()) {
                chunk.push_str(&WINDOWS_1252.decode_without_bom_handling(invalid).0);
                decoded += invalid.len();
            }
        }
        self.bytes.drain(..decoded);
    }

    /// Byte-order marks are dropped anywhere, since joined files have them in the middle, and so
    /// is the end-of-file mark of DOS.
    fn append_plain(&mut self, chunk: &str, text: &mut String) {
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
        _ => Scheme::Bytes,
    }
}

/// Reads a whole text file, in the encodings that games may have.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut source = TextSource::new(source);
    let mut text = String::new();
    while source.append_to(&mut text)? {}
    Ok(text)
}
