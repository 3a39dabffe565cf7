//! From bytes to text, for every file that people write.
//!
//! A file is UTF-8 unless it has a byte-order mark or the user names an [`Encoding`].
//!
//! ```
//! use damka_engine::text;
//!
//! let baltic = text::read(&b"R\xeega\r\n"[..], "windows-1257".parse()?)?;
//! assert_eq!(baltic, "Rīga\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::base::error::excerpt;
use crate::base::host::HAS_FILES;

/// Stands in for bytes that are no text in the file's encoding.
pub const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;

const CHUNK_BYTES: u64 = 1 << 16;

/// How gzip, zip, zstd, xz, bzip2, 7z and rar files start.
const ARCHIVES: [&[u8]; 7] = [
    b"\x1f\x8b",
    b"PK\x03\x04",
    b"\x28\xb5\x2f\xfd",
    b"\xfd7zXZ",
    b"BZh9",
    b"7z\xbc\xaf",
    b"Rar!\x1a",
];

/// The encoding of a file that has no byte-order mark, parsed from its WHATWG label. The default is UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

/// A label that names no encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown encoding '{0}': use a label such as windows-1252, windows-1251, cp866 or utf-16le"
)]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        let named = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| UnknownEncoding(excerpt(label)))?;
        Ok(Self(Some(named).filter(|&it| it != encoding_rs::UTF_8)))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.map_or("UTF-8", encoding_rs::Encoding::name))
    }
}

/// Decodes a source a chunk at a time. Every line end becomes `\n`.
pub struct Decoder<R> {
    source: DecodeReaderBytes<RefusesArchives<R>, Vec<u8>>,
    /// The start of a character that a chunk cut in two.
    bytes: Vec<u8>,
    is_at_start: bool,
    is_after_return: bool,
    may_have_lost_text: bool,
}

impl<R: Read> Decoder<R> {
    /// Starts at the source's current position. The source needs no buffering.
    pub fn new(source: R, encoding: Encoding) -> Self {
        let source = DecodeReaderBytesBuilder::new()
            .encoding(encoding.0)
            .bom_override(true)
            .utf8_passthru(encoding.0.is_none())
            .strip_bom(true)
            .build(RefusesArchives {
                source,
                start: Vec::new(),
            });
        Self {
            source,
            bytes: Vec::new(),
            is_at_start: true,
            is_after_return: false,
            may_have_lost_text: encoding.0.is_some(),
        }
    }

    /// Whether `text`, which this gave, lacks some of the file's letters.
    ///
    /// Sound UTF-8 may hold [`UNDECODABLE`] itself, and then nothing is lost.
    pub fn has_lost(&self, text: &str) -> bool {
        self.may_have_lost_text && text.contains(UNDECODABLE)
    }

    /// Adds the next chunk to `text`, and tells whether more may follow.
    pub fn append_to(&mut self, text: &mut String) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.bytes);
        let count = (self.source.by_ref().take(CHUNK_BYTES)).read_to_end(&mut bytes)?;
        let has_more = count as u64 == CHUNK_BYTES;
        if std::mem::take(&mut self.is_at_start) && bytes.iter().take(4).any(|&byte| byte == 0) {
            return Err(io::Error::other(
                "it is not text, or is UTF-16 without a byte-order mark and needs --encoding utf-16le or utf-16be",
            ));
        }
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.append_plain(chunk.valid(), text);
            if has_more && chunks.peek().is_none() {
                self.bytes = chunk.invalid().to_vec();
            } else if !chunk.invalid().is_empty() {
                (self.may_have_lost_text, self.is_after_return) = (true, false);
                text.push(UNDECODABLE);
            }
        }
        Ok(has_more)
    }

    /// Byte-order marks are dropped anywhere, since joined files have them in the middle, and so
    /// is the end-of-file mark of DOS.
    fn append_plain(&mut self, chunk: &str, text: &mut String) {
        // 0xef starts a byte-order mark.
        let has = |byte: &u8| chunk.as_bytes().contains(byte);
        if !self.is_after_return && ![b'\r', 0x1a, 0xef].iter().any(has) {
            return text.push_str(chunk);
        }
        for character in chunk.chars() {
            match character {
                '\n' if self.is_after_return => {}
                '\r' => text.push('\n'),
                '\u{feff}' | '\u{1a}' => {}
                _ => text.push(character),
            }
            self.is_after_return = character == '\r';
        }
    }
}

/// Sees the first bytes before a code page turns them into letters.
struct RefusesArchives<R> {
    source: R,
    start: Vec<u8>,
}

impl<R: Read> Read for RefusesArchives<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let wanted = count.min(8 - self.start.len());
        self.start.extend(&buffer[..wanted]);
        match ARCHIVES.iter().any(|magic| self.start.starts_with(magic)) {
            true => Err(io::Error::other("it is compressed; unpack it first")),
            false => Ok(count),
        }
    }
}

/// Reads a whole text.
pub fn read(source: impl Read, encoding: Encoding) -> io::Result<String> {
    // The linker can then drop the code pages, which would be a tenth of a page's download.
    if !HAS_FILES {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let (mut decoder, mut text) = (Decoder::new(source, encoding), String::new());
    while decoder.append_to(&mut text)? {}
    Ok(text)
}

/// The plain sign for one that a word processor or a web page has put in its place.
pub fn plain_sign(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '\u{200b}' | '\u{2060}' => ' ',
        _ => character,
    }
}
