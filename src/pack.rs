//! Reads and writes the `.dxpack` files of `dixel build`.
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! # let bytes = include_bytes!("../tests/fixtures/v1.dxpack");
//! let pack = dixel::pack::Pack::read(bytes)?;
//! let container = pack.get("v1", &[("size", "4")])?;
//! assert!(container.starts_with(b"DXBC"));
//! # Ok(())
//! # }
//! ```

use std::fmt;

use dixel_container::{
    ContainerError,
    pack::{self, PackWriter, Record},
};

use crate::{Code, Error, Result};

fn about_pack(error: ContainerError) -> Error {
    Error::of(Code::Container, error)
}

/// The index of a pack. Names and containers stay in the bytes that it was read from.
#[derive(Clone)]
pub struct Pack<'a>(Vec<Record<'a>>);

impl<'a> Pack<'a> {
    /// Whether these bytes start as a pack does, rather than as a container.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(pack::MAGIC)
    }

    /// Reads and checks the index. A container is checked when it is asked for.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        pack::read(bytes).map(Self).map_err(about_pack)
    }

    /// The container of a shader, given a value for each define or override that its manifest has a list for, in any
    /// order. It is an error if there is none, or if it is damaged.
    pub fn get(&self, name: &str, permutation: &[(&str, &str)]) -> Result<&'a [u8]> {
        pack::find(&self.0, name, permutation).and_then(|record| record.container()).map_err(about_pack)
    }

    /// Every entry, sorted by name and then by permutation, as text.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'a>> {
        self.0.iter().copied().map(Entry)
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries()).finish()
    }
}

/// One permutation of one shader. It prints as its name and values, such as `blur RADIUS=2 WIDE=1`.
#[derive(Clone, Copy)]
pub struct Entry<'a>(Record<'a>);

impl<'a> Entry<'a> {
    /// The shader's name.
    pub fn name(&self) -> &'a str {
        self.0.key.name()
    }

    /// The names and values that tell it from the shader's other permutations, sorted by name.
    pub fn permutation(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.0.key.permutation()
    }

    /// The container, unless it is damaged.
    pub fn container(&self) -> Result<&'a [u8]> {
        self.0.container().map_err(about_pack)
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.key.fmt(f)
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entry").field(&self.to_string()).finish()
    }
}

/// Collects containers in any order, and makes the same pack of them. Equal containers are stored once.
#[derive(Default)]
pub struct Writer<'a>(PackWriter<'a>);

impl<'a> Writer<'a> {
    /// Adds a container, under what [`Pack::get`] will be given. It is an error if that is taken.
    pub fn add(&mut self, name: &str, permutation: &[(&str, &str)], container: &'a [u8]) -> Result<()> {
        self.0.add(name, permutation, container).map_err(about_pack)
    }

    /// The pack's bytes, of which there must be fewer than 4 GiB.
    pub fn finish(&self) -> Result<Vec<u8>> {
        self.0.finish().map_err(about_pack)
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
