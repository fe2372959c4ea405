//! MD5's compression function, after RFC 1321.
//!
//! The two digests are up to a quarter of a small shader's compile. This is faster than the crate `md-5`, and can take
//! two messages at once.

pub const BLOCK: usize = 64;

type State = [u32; 4];

/// The first 32 bits of the fractions of |sin 1| to |sin 64|.
static SINES: [u32; 64] = [
    0xd76a_a478,
    0xe8c7_b756,
    0x2420_70db,
    0xc1bd_ceee,
    0xf57c_0faf,
    0x4787_c62a,
    0xa830_4613,
    0xfd46_9501,
    0x6980_98d8,
    0x8b44_f7af,
    0xffff_5bb1,
    0x895c_d7be,
    0x6b90_1122,
    0xfd98_7193,
    0xa679_438e,
    0x49b4_0821,
    0xf61e_2562,
    0xc040_b340,
    0x265e_5a51,
    0xe9b6_c7aa,
    0xd62f_105d,
    0x0244_1453,
    0xd8a1_e681,
    0xe7d3_fbc8,
    0x21e1_cde6,
    0xc337_07d6,
    0xf4d5_0d87,
    0x455a_14ed,
    0xa9e3_e905,
    0xfcef_a3f8,
    0x676f_02d9,
    0x8d2a_4c8a,
    0xfffa_3942,
    0x8771_f681,
    0x6d9d_6122,
    0xfde5_380c,
    0xa4be_ea44,
    0x4bde_cfa9,
    0xf6bb_4b60,
    0xbebf_bc70,
    0x289b_7ec6,
    0xeaa1_27fa,
    0xd4ef_3085,
    0x0488_1d05,
    0xd9d4_d039,
    0xe6db_99e5,
    0x1fa2_7cf8,
    0xc4ac_5665,
    0xf429_2244,
    0x432a_ff97,
    0xab94_23a7,
    0xfc93_a039,
    0x655b_59c3,
    0x8f0c_cc92,
    0xffef_f47d,
    0x8584_5dd1,
    0x6fa8_7e4f,
    0xfe2c_e6e0,
    0xa301_4314,
    0x4e08_11a1,
    0xf753_7e82,
    0xbd3a_f235,
    0x2ad7_d2bb,
    0xeb86_d391,
];

/// By round.
const ROTATIONS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

/// The state after the first blocks of a message.
#[derive(Clone, Copy)]
pub struct Progress {
    state: State,
    blocks: usize,
}

impl Progress {
    pub const START: Self = Self { state: [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476], blocks: 0 };

    /// Goes through the message's other whole blocks, and then through the padding.
    pub fn finish(self, message: &[u8], padding: &[u8]) -> [u8; 16] {
        let rests = [&message.as_chunks().0[self.blocks..], padding.as_chunks().0];
        let [state] = rests.into_iter().fold([self.state], |states, blocks| compress(states, [blocks]));
        bytes_of(state)
    }
}

fn bytes_of(state: State) -> [u8; 16] {
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

/// The messages have the same length.
#[inline(never)]
fn compress<const N: usize>(mut states: [State; N], messages: [&[[u8; BLOCK]]; N]) -> [State; N] {
    // LLVM adds a constant that it can see last of all, which lengthens the chain that every step waits for.
    let sines = std::hint::black_box(&SINES);
    for position in 0..messages[0].len() {
        let (blocks, mut mixed) = (messages.map(|message| &message[position]), states);
        round::<0, N>(&mut mixed, blocks, sines);
        round::<1, N>(&mut mixed, blocks, sines);
        round::<2, N>(&mut mixed, blocks, sines);
        round::<3, N>(&mut mixed, blocks, sines);
        for (word, gain) in states.as_flattened_mut().iter_mut().zip(mixed.as_flattened()) {
            *word = word.wrapping_add(*gain);
        }
    }
    states
}

#[inline(always)]
fn round<const ROUND: usize, const N: usize>(states: &mut [State; N], blocks: [&[u8; BLOCK]; N], sines: &[u32; 64]) {
    // The loop over the steps of a whole round would not be unrolled.
    steps::<ROUND, N>(states, blocks, sines, 0);
    steps::<ROUND, N>(states, blocks, sines, 4);
    steps::<ROUND, N>(states, blocks, sines, 8);
    steps::<ROUND, N>(states, blocks, sines, 12);
}

#[inline(always)]
fn steps<const ROUND: usize, const N: usize>(
    states: &mut [State; N],
    blocks: [&[u8; BLOCK]; N],
    sines: &[u32; 64],
    first: usize,
) {
    for (step, rotation) in (first..).zip(ROTATIONS[ROUND]) {
        for (state, block) in states.iter_mut().zip(blocks) {
            let [a, b, c, d] = *state;
            let word = block.as_chunks().0[[step, 5 * step + 1, 3 * step + 5, 7 * step][ROUND] % 16];
            let early = a.wrapping_add(u32::from_le_bytes(word)).wrapping_add(sines[16 * ROUND + step]);
            // `b` is the last to be ready.
            let sum = match ROUND {
                0 => early.wrapping_add(d ^ (b & (c ^ d))),
                1 => early.wrapping_add(c & !d).wrapping_add(b & d),
                2 => early.wrapping_add(b ^ (c ^ d)),
                _ => early.wrapping_add(c ^ (b | !d)),
            };
            *state = [d, b.wrapping_add(sum.rotate_left(rotation)), b, c];
        }
    }
}

/// The plain MD5 of a message, and the progress through as many blocks of `other` as go beside its own. Each step waits
/// for the one before it, so the processor has room for a second message in about the same time.
pub fn digest_beside(bytes: &[u8], other: &[u8]) -> ([u8; 16], Progress) {
    let (whole, tail) = bytes.as_chunks::<BLOCK>();
    let mut padded = [0; 2 * BLOCK];
    let padded = &mut padded[..(tail.len() + 9).next_multiple_of(BLOCK)];
    padded[..tail.len()].copy_from_slice(tail);
    padded[tail.len()] = 0x80;
    let length_at = padded.len() - 8;
    padded[length_at..].copy_from_slice(&(8 * bytes.len() as u64).to_le_bytes());

    let (mut state, mut progress) = (Progress::START.state, Progress::START);
    for blocks in [whole, padded.as_chunks().0] {
        let others = &other.as_chunks().0[progress.blocks..];
        let (paired, alone) = blocks.split_at(blocks.len().min(others.len()));
        [state, progress.state] = compress([state, progress.state], [paired, &others[..paired.len()]]);
        progress.blocks += paired.len();
        [state] = compress([state], [alone]);
    }
    (bytes_of(state), progress)
}

#[test]
fn every_length_has_the_digest_that_the_crate_gives() {
    use md5::{Digest, Md5};
    let bytes = Vec::from_iter((0..300u32).map(|index| (index * index + 7) as u8));
    for length in 0..bytes.len() {
        let (head, tail) = bytes.split_at(length);
        let (digest, progress) = digest_beside(head, tail);
        assert_eq!(digest[..], Md5::digest(head)[..], "{length}");
        assert_eq!(progress.finish(tail, &[]), Progress::START.finish(tail, &[]), "{length}");
    }
}
