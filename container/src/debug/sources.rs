//! SRCI: the files and arguments of a compilation. It has three sections, each of which starts with its size.

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};

use crate::{
    Container, PartName,
    bytes::{Append, Reader, Result},
};

const CONTENTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;
const ZLIB: u32 = 1;
/// The fastest. Sources still shrink to a quarter.
const COMPRESSION: u8 = 1;
/// More than any language takes.
const MOST_BYTES: u32 = 256 << 20;

/// Appends a size that counts itself, what `write` appends, and padding to whole words.
fn sized(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.word(0);
    write(out);
    out.pad_since(start);
    let size = out.len() - start;
    out.patch_word(start, size as u32);
}

/// `files` are names and texts, the main one first. `arguments` are the names of flags and their values.
pub fn write_sources(out: &mut Vec<u8>, files: &[(&str, &str)], arguments: &[(String, String)]) {
    let (mut names, mut contents, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for &(name, text) in files {
        sized(&mut names, |out| {
            out.words(&[0, name.len() as u32 + 1, text.len() as u32 + 1]);
            out.zero_terminated(name);
        });
        sized(&mut contents, |out| {
            out.words(&[0, text.len() as u32 + 1]);
            out.zero_terminated(text);
        });
    }
    arguments.iter().flat_map(|(name, value)| [name, value]).for_each(|text| pairs.zero_terminated(text));
    let (count, packed) = (files.len() as u32, compress_to_vec_zlib(&contents, COMPRESSION));
    sized(out, |out| {
        out.word(3 << 16);
        sized(out, |out| {
            out.words(&[NAMES << 16, 0, count]);
            out.extend(u16::try_from(names.len()).unwrap_or(u16::MAX).to_le_bytes());
            out.extend(names);
        });
        sized(out, |out| {
            out.words(&[CONTENTS << 16, 0, ZLIB << 16, packed.len() as u32, contents.len() as u32, count]);
            out.extend(packed);
        });
        sized(out, |out| {
            out.words(&[ARGUMENTS << 16, 0, pairs.len() as u32, arguments.len() as u32]);
            out.extend(pairs);
        });
    });
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    /// Names and texts, the main one first.
    pub files: Vec<(String, String)>,
    /// The names of flags, without their dash, and their values. The shader's path has no name.
    pub arguments: Vec<(String, String)>,
}

/// What follows a size that counts itself.
fn next_sized<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>> {
    let size = reader.word()?;
    reader.section(size.wrapping_sub(4))
}

fn text(reader: &mut Reader, size_with_end: u32) -> Result<String> {
    Ok(String::from_utf8_lossy(reader.bytes(size_with_end.saturating_sub(1))?).into_owned())
}

impl Sources {
    pub fn read(container: &Container) -> Result<Option<Self>> {
        let Some(mut part) = container.reader(PartName::SOURCES) else { return Ok(None) };
        let (mut names, mut texts, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        let [_, sections] = part.words()?;
        for _ in 0..sections >> 16 {
            let mut section = next_sized(&mut part)?;
            match section.word()? >> 16 {
                NAMES => names = read_names(section)?,
                CONTENTS => texts = read_contents(section)?,
                ARGUMENTS => arguments = read_arguments(section)?,
                _ => {}
            }
        }
        if names.len() != texts.len() {
            return Err(part.damaged("it does not have a name for each text"));
        }
        Ok(Some(Self { files: names.into_iter().zip(texts).collect(), arguments }))
    }
}

fn read_names(mut section: Reader) -> Result<Vec<String>> {
    let [_, count] = section.words()?;
    section.bytes(size_of::<u16>() as u32)?;
    let name = |_| {
        let mut entry = next_sized(&mut section)?;
        let [_, size, _] = entry.words()?;
        text(&mut entry, size)
    };
    (0..count).map(name).collect()
}

fn read_contents(mut section: Reader) -> Result<Vec<String>> {
    let [_, flags, size, whole_size, count] = section.words()?;
    let mut entries = section.bytes(size)?.to_vec();
    if flags >> 16 == ZLIB {
        entries = decompress_to_vec_zlib_with_limit(&entries, whole_size.min(MOST_BYTES) as usize)
            .map_err(|_| section.damaged("its sources cannot be unpacked"))?;
    }
    let mut entries = Reader::new(Some(PartName::SOURCES), &entries);
    let contents = |_| {
        let mut entry = next_sized(&mut entries)?;
        let [_, size] = entry.words()?;
        text(&mut entry, size)
    };
    (0..count).map(contents).collect()
}

fn read_arguments(mut section: Reader) -> Result<Vec<(String, String)>> {
    let [_, size, count] = section.words()?;
    let mut texts =
        section.bytes(size)?.split(|&byte| byte == 0).map(|text| String::from_utf8_lossy(text).into_owned());
    let pairs: Option<_> = (0..count).map(|_| texts.next().zip(texts.next())).collect();
    pairs.ok_or_else(|| section.damaged("it has fewer arguments than it says"))
}
