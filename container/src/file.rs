//! The container itself: a header, a table of offsets, and the parts.

use std::{fmt, ops::Range};

use dixel_spec::triple::Target;

use crate::{
    ContainerError,
    bytes::{Append, Reader, Result},
    digest::{container_digest, finish_container_digest},
    md5, program,
};

const MAGIC: &[u8] = b"DXBC";
const DIGEST: Range<usize> = 4..20;
/// Major version 1 and minor version 0, as two 16-bit fields.
const VERSION: u32 = 1;
const SIZE_OFFSET: usize = 24;
const HEADER_SIZE: usize = 32;

/// A part's four-character code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartName(pub [u8; 4]);

impl PartName {
    pub const FEATURES: Self = Self(*b"SFI0");
    pub const INPUTS: Self = Self(*b"ISG1");
    pub const OUTPUTS: Self = Self(*b"OSG1");
    pub const PATCH_OR_PRIMITIVE: Self = Self(*b"PSG1");
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    pub const COMPILER_VERSION: Self = Self(*b"VERS");
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    /// DXC keeps names and variables here, in a second program without code.
    pub const STATISTICS: Self = Self(*b"STAT");
    /// The program again, with debug information.
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
    pub const DEBUG_NAME: Self = Self(*b"ILDN");
    pub const SOURCES: Self = Self(*b"SRCI");
    pub const PRIVATE_DATA: Self = Self(*b"PRIV");
    pub const HASH: Self = Self(*b"HASH");
    pub const PROGRAM: Self = Self(*b"DXIL");
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// Collects parts, then makes containers of them. It keeps its buffers from one container to the next.
#[derive(Default)]
pub struct Assembler {
    parts: Vec<u8>,
    starts: Vec<usize>,
}

impl Assembler {
    /// Drops the parts added so far.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.starts.clear();
    }

    /// Adds a part whose data `write` appends to the buffer.
    pub fn part(&mut self, name: PartName, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.begin_part(name);
        write(&mut self.parts);
        let size = self.parts.len() - start - 8;
        self.parts.patch_word(start + 4, size as u32);
    }

    #[inline(never)]
    fn begin_part(&mut self, name: PartName) -> usize {
        let start = self.parts.len();
        self.starts.push(start);
        self.parts.extend_from_slice([name.0, [0; 4]].as_flattened());
        start
    }

    /// The data of a part that has been added.
    pub fn added(&self, name: PartName) -> Option<&[u8]> {
        let index = self.starts.iter().position(|&start| self.parts[start..].starts_with(&name.0))?;
        Some(&self.parts[self.starts[index] + 8..self.starts.get(index + 1).copied().unwrap_or(self.parts.len())])
    }

    /// The container of the parts added so far, with a digest of zeros.
    pub fn finish_unsigned(&mut self) -> Vec<u8> {
        let first_part = HEADER_SIZE + 4 * self.starts.len();
        let size = first_part + self.parts.len();
        let mut out = Vec::with_capacity(size);
        out.extend_from_slice(MAGIC);
        out.resize(DIGEST.end, 0);
        out.fields([VERSION, size as u32, self.starts.len() as u32]);
        self.starts.drain(..).for_each(|start| out.word((first_part + start) as u32));
        out.append(&mut self.parts);
        out
    }

    /// The signed container of the parts added so far.
    pub fn finish(&mut self) -> Vec<u8> {
        let mut out = self.finish_unsigned();
        Container::sign(&mut out);
        out
    }

    /// As [`Self::finish`], with HASH and the program last. The two digests start side by side.
    pub fn finish_with_program(&mut self, target: Target, bitcode: &[u8]) -> Vec<u8> {
        self.part(PartName::HASH, |out| program::write_hash(out, [0; 16]));
        let before_program = self.parts.len();
        self.part(PartName::PROGRAM, |out| program::write(out, target, bitcode));
        let program_part = self.parts.len() - before_program;

        let mut out = self.finish_unsigned();
        let hash = out.len() - program_part - 16..out.len() - program_part;
        let (of_bitcode, of_container) = md5::digest_beside(bitcode, &out[DIGEST.end..hash.start]);
        out[hash].copy_from_slice(&of_bitcode);
        let digest = finish_container_digest(of_container, &out[DIGEST.end..]);
        out[DIGEST].copy_from_slice(&digest);
        out
    }
}

/// A container whose header and part table have been checked.
pub struct Container<'a> {
    bytes: &'a [u8],
    parts: Vec<(PartName, &'a [u8])>,
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(ContainerError("not a shader container: it does not start with `DXBC`".into()));
        }
        let mut reader = Reader::new(None, bytes).at(DIGEST.end as u32);
        let [version, size, count] = reader.words()?;
        if version != VERSION {
            return Err(reader.at(DIGEST.end as u32).damaged("its version is not 1.0"));
        }
        if size as usize != bytes.len() {
            let fault = format!("its header gives {size} bytes, but there are {}", bytes.len());
            return Err(reader.at(SIZE_OFFSET as u32).damaged(fault));
        }
        let parts = (0..count).map(|_| {
            let mut part = reader.at(reader.word()?);
            let [name, size] = part.words()?;
            Ok((PartName(name.to_le_bytes()), part.bytes(size)?))
        });
        Ok(Self { bytes, parts: parts.collect::<Result<_>>()? })
    }

    /// Writes the digest of bytes that are known to be a container.
    pub fn sign(bytes: &mut [u8]) {
        let digest = container_digest(&bytes[DIGEST.end..]);
        bytes[DIGEST].copy_from_slice(&digest);
    }

    pub fn parts(&self) -> &[(PartName, &'a [u8])] {
        &self.parts
    }

    pub fn part(&self, name: PartName) -> Option<&'a [u8]> {
        self.parts.iter().find(|part| part.0 == name).map(|part| part.1)
    }

    pub(crate) fn reader(&self, name: PartName) -> Option<Reader<'a>> {
        self.part(name).map(|bytes| Reader::new(Some(name), bytes))
    }

    /// Zeros mean unsigned; ones and twos ask the runtime to skip the check.
    pub fn has_digest(&self) -> bool {
        (0..=2).all(|filler| self.bytes[DIGEST].iter().any(|&byte| byte != filler))
    }

    /// Whether the digest is that of the contents. A digest that is neither that nor a placeholder is an error.
    pub fn is_signed(&self) -> Result<bool> {
        if !self.has_digest() {
            return Ok(false);
        }
        if self.bytes[DIGEST] != container_digest(&self.bytes[DIGEST.end..]) {
            return Err(ContainerError("the container is damaged: its digest does not match its contents".into()));
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut assembler = Assembler::default();
        assembler.part(PartName::FEATURES, |out| out.extend([7; 8]));
        assembler.part(PartName::PROGRAM, |out| out.extend(b"code"));
        assembler.finish()
    }

    #[test]
    fn reads_back_what_was_written() {
        let bytes = sample();
        let container = Container::read(&bytes).unwrap();
        assert_eq!(container.parts(), [(PartName::FEATURES, &[7; 8][..]), (PartName::PROGRAM, b"code")]);
        assert_eq!(container.is_signed(), Ok(true));
    }

    #[test]
    fn notices_every_cut_and_every_changed_byte() {
        let bytes = sample();
        for at in 0..bytes.len() {
            assert!(Container::read(&bytes[..at]).is_err(), "cut at {at}");
            let mut changed = bytes.clone();
            changed[at] ^= 0x40;
            assert!(Container::read(&changed).and_then(|read| read.is_signed()).is_err(), "byte {at}");
        }
    }
}
