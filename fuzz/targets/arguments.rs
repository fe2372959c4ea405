//! dxc's arguments, a word a line. Every response file holds the same text.
#![no_main]

use dixel::arguments::Arguments;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let _ = Arguments::parse(text.lines(), |_| Ok(bytes.to_vec())).map_err(|error| error.diagnostics());
});
