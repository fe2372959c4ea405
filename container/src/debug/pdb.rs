//! A shader's PDB: a file of streams in blocks (MSF 7.00), of which one is a container.
//!
//! ```text
//! header | two maps of free blocks, unused | the directory's blocks | the directory | the streams
//! ```

use crate::{
    ContainerError,
    bytes::{Append, Reader, Result},
};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
const FIRST_USED_BLOCK: usize = 3;
const VISUAL_C_70: u32 = 20_000_404;
const CONTAINER_STREAM: usize = 5;

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Symbol servers know the file by the shader's hash.
pub fn write(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    let (signature, age) = (0, 1);
    let mut header = Vec::new();
    header.words(&[VISUAL_C_70, signature, age]);
    header.extend(hash);
    // An empty table of named streams.
    header.words(&[0, 0, 1, 0, 0, 0, 0]);
    let streams: [&[u8]; CONTAINER_STREAM + 1] = [&[], &header, &[], &[], &[], container];

    let stream_blocks: usize = streams.iter().map(|stream| stream.len().div_ceil(BLOCK)).sum();
    let directory_bytes = 4 * (1 + streams.len() + stream_blocks);
    let directory_blocks = directory_bytes.div_ceil(BLOCK);
    let directory = FIRST_USED_BLOCK + (4 * directory_blocks).div_ceil(BLOCK);
    let first_stream = directory + directory_blocks;
    let end = first_stream + stream_blocks;

    let mut out = Vec::with_capacity(end * BLOCK);
    let mut put = |block: usize, numbers: &mut dyn Iterator<Item = usize>| {
        out.resize(out.len().max(block * BLOCK), 0);
        out.extend(numbers.flat_map(|number| (number as u32).to_le_bytes()));
    };
    put(0, &mut MAGIC.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize));
    put(0, &mut [BLOCK, 1, end, directory_bytes, 0, FIRST_USED_BLOCK].into_iter());
    put(FIRST_USED_BLOCK, &mut (directory..first_stream));
    put(directory, &mut [streams.len()].into_iter().chain(streams.map(<[u8]>::len)).chain(first_stream..end));
    for stream in streams.into_iter().chain([&[][..]]) {
        out.resize(out.len().next_multiple_of(BLOCK), 0);
        out.extend_from_slice(stream);
    }
    out
}

/// The container in a PDB.
pub fn read(bytes: &[u8]) -> Result<Vec<u8>> {
    let damaged = |_| ContainerError("the PDB is damaged, or not a shader's".into());
    read_container(bytes).map_err(damaged)
}

fn read_container(bytes: &[u8]) -> Result<Vec<u8>> {
    let file = Reader::new(None, bytes);
    let [block, _, _, directory_bytes, _, list] = file.at(MAGIC.len() as u32).words()?;
    if !block.is_power_of_two() {
        return Err(file.damaged("its blocks have an odd size"));
    }
    // Blocks may be named twice, so the size is checked before any is copied.
    let gather = |blocks: &mut Reader, size: u32| {
        file.at(0).bytes(size)?;
        let mut gathered = Vec::with_capacity(size as usize);
        while let left @ 1.. = size - gathered.len() as u32 {
            gathered.extend(file.at(blocks.word()?.saturating_mul(block)).bytes(left.min(block))?);
        }
        Ok(gathered)
    };
    let directory = gather(&mut file.at(list.saturating_mul(block)), directory_bytes)?;
    let mut directory = Reader::new(None, &directory);
    let count = directory.word()?;
    let [earlier @ .., size] = directory.section(count.saturating_mul(4))?.words::<{ CONTAINER_STREAM + 1 }>()?;
    for size in earlier.into_iter().filter(|&size| size != u32::MAX) {
        directory.bytes(size.div_ceil(block).saturating_mul(4))?;
    }
    gather(&mut directory, size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_a_container_of_any_size() {
        for size in [1, BLOCK, BLOCK + 1, 200 * BLOCK, 17_000 * BLOCK] {
            let container: Vec<u8> = (0..size).map(|at| (at % 251) as u8).collect();
            let pdb = write(&container, [7; 16]);
            assert!(is_one(&pdb) && pdb.len().is_multiple_of(BLOCK));
            assert_eq!(read(&pdb).unwrap(), container);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_no_more_than_it_has() {
        let pdb = write(&[1; 2 * BLOCK], [7; 16]);
        for at in 0..pdb.len() {
            assert!(read(&pdb[..at]).is_err(), "cut at {at}");
            let mut changed = pdb.clone();
            changed[at] ^= 0xff;
            assert!(!read(&changed).is_ok_and(|container| container.len() > pdb.len()), "byte {at}");
        }
    }
}
