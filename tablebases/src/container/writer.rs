//! Packs numbers into the bytes of a file.

use rayon::prelude::*;
use serde::Serialize;

use super::coder::{Encoder, Tally};
use super::model::{self, Block};
use super::template::Template;
use super::{Description, Kind, MAGIC, VERSION, block_checksum};

/// The blocks that the template and the first chances are fitted to.
const SAMPLE_BLOCKS: usize = 96;

/// A file of `length` numbers. `distances` say how far back one that is like the next may lie.
pub(crate) fn write(
    about: &impl Serialize,
    kind: Kind,
    length: usize,
    distances: &[usize],
    number_at: &(impl Fn(usize) -> u16 + Sync),
) -> Vec<u8> {
    let (size, count) = (kind.block_length(), length.div_ceil(kind.block_length()));
    let numbers = |block: usize| (block * size..length.min((block + 1) * size)).map(number_at);
    let sampled = (0..count).step_by(count.div_ceil(SAMPLE_BLOCKS).max(1));
    let samples = Vec::from_iter(sampled.map(|block| numbers(block).collect::<Vec<_>>()));
    let template = Template::choose(kind, distances, &samples);
    let mut tally = Tally::new(model::slots(kind));
    for sample in samples {
        Block::new(&template, sample.into_iter()).code(kind, &template, &mut tally);
    }
    let priors = tally.priors();
    let encode = |block| {
        let mut encoder = Encoder::new(&priors);
        Block::new(&template, numbers(block)).code(kind, &template, &mut encoder);
        encoder.finish()
    };
    let blocks: Vec<Vec<u8>> = (0..count).into_par_iter().map(encode).collect();

    let description = Description {
        about,
        kind,
        length: length as u64,
        template,
    };
    assemble(
        &description,
        &priors,
        &Vec::from_iter(blocks.iter().map(Vec::as_slice)),
    )
}

/// A file of `length` numbers that are `packed` four to a byte, the first in the low bits.
pub(crate) fn write_quaternary(about: &impl Serialize, length: u64, packed: &[u8]) -> Vec<u8> {
    let (kind, template) = (Kind::Quaternary, Template::NONE);
    let blocks = Vec::from_iter(packed.chunks(kind.block_length() / 4));
    assemble(
        &Description {
            about,
            kind,
            length,
            template,
        },
        &[],
        &blocks,
    )
}

fn assemble(
    description: &Description<impl Serialize>,
    priors: &[u16],
    blocks: &[&[u8]],
) -> Vec<u8> {
    let mut header = serde_json::to_vec(description).expect("a description is plain data");
    header.push(b'\n');
    let size_of = |block: &&[u8]| u16::try_from(block.len()).expect("a block is short");
    let words = priors.iter().copied().chain(blocks.iter().map(size_of));
    // Apart from the low bytes, the high ones pack well.
    let (low, high): (Vec<u8>, Vec<u8>) = words.map(|word| word.to_le_bytes().into()).unzip();
    let header = lz4_flex::compress_prepend_size(&[header, low, high].concat());

    let checksum = crc32fast::hash(&header);
    let mut bytes = [&MAGIC[..], &[VERSION]].concat();
    bytes.extend((header.len() as u32).to_le_bytes());
    bytes.extend(checksum.to_le_bytes());
    bytes.extend(header);
    for (number, block) in blocks.iter().enumerate() {
        bytes.extend(*block);
        bytes.extend(block_checksum(checksum, number, block));
    }
    bytes
}
