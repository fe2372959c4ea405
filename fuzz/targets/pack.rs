//! Shader packs. Their checksums are mended first, or little would get past them.
#![no_main]

use dixel::pack::Pack;

const HEADER_SIZE: usize = 16;
const RECORD_SIZE: usize = 24;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    mend(&mut bytes);
    let Ok(pack) = Pack::read(&bytes) else { return };
    for entry in pack.entries() {
        let _ = (entry.container(), pack.get(entry.name(), &entry.permutation().collect::<Vec<_>>()));
    }
});

/// Stops at the first record that points outside the pack.
fn mend(bytes: &mut [u8]) -> Option<()> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let sum = crc32fast::hash(bytes.get(..HEADER_SIZE - 4)?);
    bytes.get_mut(HEADER_SIZE - 4..HEADER_SIZE)?.copy_from_slice(&sum.to_le_bytes());
    for record in (HEADER_SIZE..).step_by(RECORD_SIZE).take(word(bytes, 8)?) {
        let key = bytes.get(word(bytes, record)?..)?.get(..word(bytes, record + 4)?)?;
        let sum = crc32fast::hash(&[bytes.get(record..record + RECORD_SIZE - 4)?, key].concat());
        bytes.get_mut(record + RECORD_SIZE - 4..record + RECORD_SIZE)?.copy_from_slice(&sum.to_le_bytes());
    }
    Some(())
}
