//! Shader packs: many containers in one file, found by name and permutation. `docs/pipelines.md` gives the layout.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use crate::{
    ContainerError,
    bytes::{Append, Reader, Result},
};

pub const MAGIC: &[u8; 4] = b"DXPK";
const VERSION: u32 = 1;
/// The magic, the version, the count of records, and the checksum of those.
const HEADER_SIZE: usize = 16;
/// The offset and size of the key; the offset, size and checksum of the container; the checksum of those and the key.
const RECORD_SIZE: usize = 24;
const CHECKSUM_SIZE: usize = 4;
const SEPARATOR: &str = "\0";

/// A shader's name, then the name and value of each axis of its permutation, sorted by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<'a>(&'a str);

impl<'a> Key<'a> {
    fn join(name: &str, permutation: &[(&str, &str)]) -> Result<String> {
        let mut sorted = permutation.to_vec();
        sorted.sort_unstable();
        let words: Vec<_> = [name].into_iter().chain(sorted.into_iter().flat_map(<[_; 2]>::from)).collect();
        match words.iter().find(|word| word.contains(SEPARATOR)) {
            Some(word) => Err(ContainerError(format!("{word:?} cannot be in a pack's index: it holds a zero byte"))),
            None => Ok(words.join(SEPARATOR)),
        }
    }

    pub fn name(self) -> &'a str {
        self.0.split(SEPARATOR).next().unwrap_or_default()
    }

    pub fn permutation(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut words = self.0.split(SEPARATOR).skip(1);
        std::iter::from_fn(move || words.next().zip(words.next()))
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.permutation().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

fn record_checksum(fields: &[u8], key: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(fields);
    hasher.update(key);
    hasher.finalize()
}

/// Collects entries in any order, and writes the same pack of them.
#[derive(Default)]
pub struct PackWriter<'a>(BTreeMap<String, &'a [u8]>);

impl<'a> PackWriter<'a> {
    pub fn add(&mut self, name: &str, permutation: &[(&str, &str)], container: &'a [u8]) -> Result<()> {
        let key = Key::join(name, permutation)?;
        if self.0.contains_key(&key) {
            return Err(ContainerError(format!("`{}` is in the pack twice", Key(&key))));
        }
        self.0.insert(key, container);
        Ok(())
    }

    pub fn finish(&self) -> Result<Vec<u8>> {
        let keys_start = HEADER_SIZE + RECORD_SIZE * self.0.len();
        let mut size = (keys_start + self.0.keys().map(String::len).sum::<usize>()).next_multiple_of(4);
        let (mut places, mut distinct) = (HashMap::new(), Vec::new());
        let mut place = |container: &'a [u8]| {
            *places.entry(container).or_insert_with(|| {
                let offset = size;
                size += container.len().next_multiple_of(4);
                distinct.push(container);
                [offset as u32, container.len() as u32, crc32fast::hash(container)]
            })
        };
        let places: Vec<_> = self.0.values().map(|container| place(container)).collect();
        if u32::try_from(size).is_err() {
            return Err(ContainerError("the pack would be larger than the limit of 4 GiB".into()));
        }

        let mut out = Vec::with_capacity(size);
        out.words(&[u32::from_le_bytes(*MAGIC), VERSION, self.0.len() as u32]);
        out.word(crc32fast::hash(&out));
        let mut key_offset = keys_start;
        for (key, place) in self.0.keys().zip(places) {
            let start = out.len();
            out.words(&[key_offset as u32, key.len() as u32]);
            out.words(&place);
            out.words(&[record_checksum(&out[start..], key.as_bytes())]);
            key_offset += key.len();
        }
        self.0.keys().for_each(|key| out.extend_from_slice(key.as_bytes()));
        for container in distinct {
            out.pad_since(0);
            out.extend_from_slice(container);
        }
        Ok(out)
    }
}

/// An entry of a pack whose record has been checked.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub key: Key<'a>,
    container: &'a [u8],
    checksum: u32,
}

impl<'a> Record<'a> {
    pub fn container(&self) -> Result<&'a [u8]> {
        if crc32fast::hash(self.container) != self.checksum {
            return Err(ContainerError(format!("the pack's entry `{}` is damaged: its checksum is wrong", self.key)));
        }
        Ok(self.container)
    }
}

/// The records of a pack, sorted by key.
pub fn read(bytes: &[u8]) -> Result<Vec<Record<'_>>> {
    if !bytes.starts_with(MAGIC) {
        return Err(ContainerError("not a shader pack: it does not start with `DXPK`".into()));
    }
    let whole = Reader::new(None, bytes);
    let damaged_header = || ContainerError("the pack's header is damaged".into());
    let [_, version, count, checksum] = whole.at(0).words().map_err(|_| damaged_header())?;
    if version != VERSION {
        return Err(ContainerError(format!("the pack has version {version}, and this dixel reads version {VERSION}")));
    }
    if checksum != crc32fast::hash(&bytes[..HEADER_SIZE - CHECKSUM_SIZE]) {
        return Err(damaged_header());
    }

    let mut records: Vec<Record> = Vec::new();
    let mut index = whole.at(HEADER_SIZE as u32);
    // Keys that overlapped could make a small pack take long to check.
    let mut key_budget = whole;
    for number in 1..=count {
        let previous = records.last().map(|record| record.key);
        let damaged = || {
            let after = previous.map_or(String::new(), |key| format!(", after `{key}`,"));
            ContainerError(format!("the pack's index is damaged: entry {number} of {count}{after} cannot be read"))
        };
        let record = index.bytes(RECORD_SIZE as u32).map_err(|_| damaged())?;
        let [key_offset, key_size, offset, size, checksum, own_checksum] = Reader::new(None, record).words()?;
        let key = key_budget.bytes(key_size).and(whole.at(key_offset).bytes(key_size)).ok();
        let key = key.filter(|key| record_checksum(&record[..RECORD_SIZE - CHECKSUM_SIZE], key) == own_checksum);
        let key = key.and_then(|key| str::from_utf8(key).ok());
        let key = Key(key.filter(|&key| previous.is_none_or(|previous| previous.0 < key)).ok_or_else(damaged)?);
        let cut = |_| ContainerError(format!("the pack's entry `{key}` is damaged: the file ends too soon"));
        records.push(Record { key, container: whole.at(offset).bytes(size).map_err(cut)?, checksum });
    }
    Ok(records)
}

pub fn find<'a>(records: &[Record<'a>], name: &str, permutation: &[(&str, &str)]) -> Result<Record<'a>> {
    let key = Key::join(name, permutation)?;
    if let Ok(index) = records.binary_search_by(|record| record.key.0.cmp(&key)) {
        return Ok(records[index]);
    }
    let first = records.get(records.partition_point(|record| record.key.0 < name));
    Err(ContainerError(match first.filter(|record| record.key.name() == name) {
        Some(other) => format!("the pack has no entry `{}`; one that it has is `{}`", Key(&key), other.key),
        None => format!("the pack has no shader `{name}`"),
    }))
}
