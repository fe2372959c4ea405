//! From the bytes of a source file to its text.

use std::borrow::Cow;

use encoding_rs::{CoderResult, UTF_8};

/// Reads UTF-8, or UTF-16 after a byte order mark. `None` if the text is longer than `limit` bytes.
pub fn decode(bytes: Cow<[u8]>, limit: usize) -> Option<String> {
    const MARK_BYTES: usize = 3;
    let mut decoder = UTF_8.new_decoder();
    let is_utf16 = matches!(*bytes, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]);
    let least_length = bytes.len().saturating_sub(MARK_BYTES) >> u32::from(is_utf16);
    if least_length > limit {
        return None;
    }
    let bytes = match String::from_utf8(bytes.into_owned()) {
        Ok(mut text) => {
            text.drain(..if text.starts_with('\u{feff}') { MARK_BYTES } else { 0 });
            return (text.len() <= limit).then_some(text);
        }
        Err(error) => error.into_bytes(),
    };
    // Replacing invalid bytes is slow, so the decoder gets no more room than it takes to pass the limit.
    let room = decoder.max_utf8_buffer_length(bytes.len())?.min(limit + 2 * char::MAX.len_utf8());
    let mut text = String::with_capacity(room);
    let (progress, ..) = decoder.decode_to_string(&bytes, &mut text, true);
    (progress == CoderResult::InputEmpty && text.len() <= limit).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn the_limit_is_on_the_text_in_every_encoding() {
        let spellings: [(&[u8], &str); 5] = [
            (b"abcd", "abcd"),
            (b"\xef\xbb\xbfabcd", "abcd"),
            (b"\xff\xfea\0b\0c\0d\0", "abcd"),
            (b"\xfe\xff\0a\0b\0c\0d", "abcd"),
            (b"a\xe9\xe9\xe9\xe9b", "a\u{fffd}\u{fffd}\u{fffd}\u{fffd}b"),
        ];
        for (bytes, text) in spellings {
            assert_eq!(decode(bytes.into(), text.len()).as_deref(), Some(text));
            assert_eq!(decode(bytes.into(), text.len() - 1), None);
            assert_eq!(decode(bytes.into(), 0), None);
        }
    }
}
