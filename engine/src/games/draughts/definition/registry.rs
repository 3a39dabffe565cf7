//! The variants that ship as files, and those that have been read. Each is kept for good, since every
//! position of a game points to its rules.

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::super::variant::Variant;
use super::reader::Flaw;
use crate::base::envelope::{ContainerError, Format};
use crate::base::error::excerpt;

macro_rules! files {
    ($($name:literal)+) => { [$(($name, include_str!(concat!("../../../../variants/", $name, ".toml")))),+] };
}

const FILES: [(&str, &str); 8] = files!(
    "armenian" "english-optional" "german" "ghanaian" "jamaican" "malaysian" "portuguese" "spantsiretti"
);
static SHIPPED: [OnceCell<&Variant>; FILES.len()] = [const { OnceCell::new() }; _];

/// Each with the text that it was read from, the latest last.
static READ: Mutex<Vec<(String, &Variant)>> = Mutex::new(Vec::new());

/// In a stored file's name for its game, it says that the contents start with the rules.
const OWN_RULES: char = '@';

pub(super) fn shipped_text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|it| it.0 == name).map(|it| it.1)
}

fn shipped(place: usize) -> &'static Variant {
    SHIPPED[place]
        .get_or_init(|| super::parse(FILES[place].1, None, true).expect("a shipped file is sound"))
}

impl Variant {
    /// The built-in variants, and then those that ship as files.
    pub fn known() -> impl Iterator<Item = &'static Variant> {
        Self::all().iter().chain((0..FILES.len()).map(shipped))
    }

    /// The [known](Self::known) variant with this name or alias, in any letter case.
    pub fn named(name: &str) -> Option<&'static Variant> {
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        let built_in = Self::all()
            .iter()
            .find(|it| is_name(&it.name) || it.aliases.iter().any(is_name));
        built_in.or_else(|| FILES.iter().position(|it| is_name(&it.0)).map(shipped))
    }

    /// The variant of that name that this program has last read from a file.
    pub fn loaded(name: &str) -> Option<&'static Variant> {
        let is_it = |it: &&Variant| it.origin.file.is_some() && it.name == name;
        READ.lock().iter().map(|it| it.1).rfind(is_it)
    }

    /// The variant in a text. `file` is its spec, with its path and hash.
    pub(crate) fn read(
        text: &str,
        file: Option<(String, (String, u64))>,
    ) -> Result<&'static Variant, Flaw> {
        let key = format!("{file:?}{text}");
        let known = READ.lock().extract_if(.., |it| it.0 == key).last();
        let variant = known.map_or_else(|| super::parse(text, file, false), |it| Ok(it.1))?;
        READ.lock().push((key, variant));
        Ok(variant)
    }

    /// A name that changes with any rule. For a built-in variant it is the plain name.
    pub fn identity(&self) -> String {
        match self.index() {
            Some(index) => Self::all()[index].name.to_owned(),
            None => format!("{}{OWN_RULES}{:08x}", self.name, super::fingerprint(self)),
        }
    }

    /// The bytes of a file for this variant. Unless it is built in, they hold its rules too.
    pub(crate) fn pack(&self, format: &Format, contents: &[u8]) -> Vec<u8> {
        let rules = self
            .index()
            .map_or(super::write(self, false) + "\0", |_| String::new());
        format.pack(&self.identity(), &[rules.as_bytes(), contents].concat())
    }

    /// The inverse of [`pack`](Self::pack), for what [`Format::unpack`] gives.
    pub(crate) fn unpack(
        (game, mut contents): (String, Vec<u8>),
    ) -> Result<(&'static Variant, Vec<u8>), ContainerError> {
        let end = contents
            .iter()
            .position(|&byte| byte == 0)
            .filter(|_| game.contains(OWN_RULES));
        let variant = match end.map(|end| Vec::from_iter(contents.drain(..=end))) {
            Some(rules) => {
                Self::read(String::from_utf8_lossy(&rules).trim_end_matches('\0'), None).ok()
            }
            None => Self::named(&game),
        };
        Ok((
            variant.ok_or_else(|| ContainerError::UnknownGame(excerpt(&game)))?,
            contents,
        ))
    }
}
