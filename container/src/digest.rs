//! The container's digest, which Direct3D checks, and the plain MD5 of the HASH part.

use crate::md5::{self, BLOCK, Progress};

pub fn container_digest(bytes: &[u8]) -> [u8; 16] {
    finish_container_digest(Progress::START, bytes)
}

/// MD5 with DXBC's padding: the length opens the last block, and a word derived from it closes the block.
pub(crate) fn finish_container_digest(progress: Progress, bytes: &[u8]) -> [u8; 16] {
    let (_, tail) = bytes.as_chunks::<BLOCK>();
    // A tail that leaves no room for those gets a block of its own.
    let (tail_at, last_block) = if tail.len() < BLOCK - 8 { (4, 0) } else { (0, BLOCK) };
    let mut padded = [0; 2 * BLOCK];
    padded[tail_at..][..tail.len()].copy_from_slice(tail);
    padded[tail_at + tail.len()] = 0x80;
    let (last, length) = (&mut padded[last_block..][..BLOCK], bytes.len() as u32);
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    progress.finish(bytes, &padded[..last_block + BLOCK])
}

pub fn shader_hash(bitcode: &[u8]) -> [u8; 16] {
    md5::digest_beside(bitcode, &[]).0
}
