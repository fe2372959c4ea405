//! The container's digest, which Direct3D checks, and the plain MD5 of the HASH part.

use crate::md5::{self, BLOCK, INITIAL_STATE, compress};

/// MD5 with DXBC's padding: the length opens the last block, and a word derived from it closes the block.
pub fn container_digest(bytes: &[u8]) -> [u8; 16] {
    let mut state = INITIAL_STATE;
    let (blocks, tail) = bytes.as_chunks::<BLOCK>();
    compress(&mut state, blocks);

    let mut last = [0; BLOCK];
    let place_tail = |block: &mut [u8]| {
        block[..tail.len()].copy_from_slice(tail);
        block[tail.len()] = 0x80;
    };
    if tail.len() < BLOCK - 8 {
        place_tail(&mut last[4..]);
    } else {
        let mut own_block = [0; BLOCK];
        place_tail(&mut own_block);
        compress(&mut state, &[own_block]);
    }
    let length = bytes.len() as u32;
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);

    md5::bytes_of(state)
}

pub fn shader_hash(bitcode: &[u8]) -> [u8; 16] {
    md5::digest(bitcode)
}
