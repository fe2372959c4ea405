//! The container's digest, which Direct3D checks, and the plain MD5 of the HASH part.

use md5::{Digest, Md5, block_api::compress};

const BLOCK: usize = 64;
const INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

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

    std::array::from_fn(|i| state[i / 4].to_le_bytes()[i % 4])
}

pub fn shader_hash(bitcode: &[u8]) -> [u8; 16] {
    Md5::digest(bitcode).into()
}
