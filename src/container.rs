//! The parts of a container, for tools that look into one or strip it.

use dixel_container::{Assembler, Container, PartName};

use crate::{Code, Error, Result};

/// One part of a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// Its four-character code, such as `DXIL`.
    pub name: [u8; 4],
    /// What it holds.
    pub data: &'a [u8],
}

impl<'a> Part<'a> {
    /// A part to put in a container.
    pub fn new(name: [u8; 4], data: &'a [u8]) -> Self {
        Self { name, data }
    }
}

/// The parts of a container from any compiler, in their order.
pub fn parts(container: &[u8]) -> Result<Vec<Part<'_>>> {
    let container = Container::read(container).map_err(|error| Error::of(Code::Container, error))?;
    Ok(container.parts().iter().map(|&(name, data)| Part { name: name.0, data }).collect())
}

/// A container of these parts, in place of `original`. It is signed if that is a signed container, and not validated.
pub fn with_parts(original: &[u8], parts: &[Part]) -> Result<Vec<u8>> {
    const MOST_BYTES: usize = i32::MAX as usize;
    let bytes = parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.data.len()));
    dixel_ir::ensure!(bytes <= MOST_BYTES, Limit, "the parts of a container have at most {MOST_BYTES} bytes");
    let mut assembler = Assembler::default();
    for part in parts {
        assembler.part(PartName(part.name), |out| out.extend_from_slice(part.data));
    }
    let is_signed = Container::read(original).and_then(|original| original.is_signed()) == Ok(true);
    Ok(if is_signed { assembler.finish() } else { assembler.finish_unsigned() })
}
