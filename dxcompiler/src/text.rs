//! Text in the code pages that blobs have.

use std::borrow::Cow;

use crate::com::{HResult, Status, WChar, from_code_page};

/// The system's own, unless a byte order mark says otherwise.
pub const UNKNOWN: u32 = 0;
pub const UTF_8: u32 = 65001;
const UTF_16: u32 = 1200;
const UTF_16_BIG_ENDIAN: u32 = 1201;
const UTF_32: u32 = 12000;
pub const WIDE: u32 = if size_of::<WChar>() == 2 { UTF_16 } else { UTF_32 };

/// The code page that a byte order mark names, and the bytes after the mark.
pub fn after_mark(bytes: &[u8]) -> Option<(u32, &[u8])> {
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => Some((UTF_8, rest)),
        [0xff, 0xfe, 0, 0, rest @ ..] if !rest.is_empty() => Some((UTF_32, rest)),
        [0xff, 0xfe, rest @ ..] => Some((UTF_16, rest)),
        [0xfe, 0xff, rest @ ..] => Some((UTF_16_BIG_ENDIAN, rest)),
        _ => None,
    }
}

/// The size of a character of the two code pages that have string blobs.
pub fn terminator_size(page: u32) -> Option<usize> {
    match page {
        UTF_8 => Some(1),
        WIDE => Some(size_of::<WChar>()),
        _ => None,
    }
}

/// The text, without a mark or terminators.
pub fn decode(bytes: &[u8], page: u32) -> Status<String> {
    let (page, bytes) = after_mark(bytes).unwrap_or((page, bytes));
    let mut text = match page {
        UTF_8 => String::from_utf8_lossy(bytes).into_owned(),
        UTF_16 => String::from_utf16_lossy(&units(bytes, u16::from_le_bytes)?),
        UTF_16_BIG_ENDIAN => String::from_utf16_lossy(&units(bytes, u16::from_be_bytes)?),
        UTF_32 => {
            let character = |code| char::from_u32(u32::from_le_bytes(code)).unwrap_or(char::REPLACEMENT_CHARACTER);
            units(bytes, character)?.into_iter().collect()
        }
        _ => from_code_page(bytes, page)?,
    };
    text.truncate(text.trim_end_matches('\0').len());
    Ok(text)
}

fn units<const N: usize, T>(bytes: &[u8], unit: impl Fn([u8; N]) -> T) -> Status<Vec<T>> {
    let (whole, rest) = bytes.as_chunks();
    HResult::ENCODING_FAILED.unless(rest.is_empty())?;
    Ok(whole.iter().copied().map(unit).collect())
}

/// A shader's bytes as dixel takes them. One of no stated code page is UTF-8, as a file is to the command.
pub fn source(bytes: &[u8], page: u32) -> Status<Cow<'_, [u8]>> {
    match after_mark(bytes).unwrap_or((page, bytes)) {
        (UNKNOWN | UTF_8, text) => Ok(text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)].into()),
        _ => Ok(decode(bytes, page)?.into_bytes().into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_source_gives_its_text() {
        let spellings: [(&[u8], u32); 7] = [
            (b"\xc3\xa9}", UNKNOWN),
            (b"\xc3\xa9}\0", UTF_8),
            (b"\xef\xbb\xbf\xc3\xa9}", UNKNOWN),
            (b"\xff\xfe\xe9\0}\0", UNKNOWN),
            (b"\xfe\xff\0\xe9\0}", UNKNOWN),
            (b"\xe9\0}\0\0\0", UTF_16),
            (b"\xe9\0\0\0}\0\0\0", UTF_32),
        ];
        for (bytes, page) in spellings {
            assert_eq!(source(bytes, page).unwrap(), "é}".as_bytes(), "{bytes:?}");
        }
        assert_eq!(source(b"\xe9\0}", UTF_16), Err(HResult::ENCODING_FAILED));
    }
}
