//! Depfiles.

use std::path::Path;

use crate::{Code, Error, Result};

/// No escape for these works in both programs. Ninja 1.11 ends a path at each, misses the file and rebuilds for ever.
/// After `;`, Make would run the rest of the path as a command.
const UNSAYABLE: &[u8] = b"\"&'*;<>?^`|";

/// The rule that `-M` gives, in the syntax that Make and Ninja share. It is an error if they could not read a path.
pub fn make_rule(target: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Vec<u8>> {
    let inputs = inputs.into_iter().map(|path| escape(path.as_ref())).collect::<Result<Vec<_>>>()?;
    Ok([&escape(target)?[..], b": ", &inputs.join(&b" \\\n "[..]), b"\n"].concat())
}

fn escape(path: &Path) -> Result<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let unsayable = bytes.iter().find(|byte| byte.is_ascii_control() || UNSAYABLE.contains(byte));
    if let Some(&byte) = unsayable.or(bytes.last().filter(|&&byte| byte == b'\\' && !cfg!(windows))) {
        return Err(Error::of(
            Code::File,
            format_args!("{path:?} cannot be named in a depfile, for its {:?}", byte as char),
        ));
    }
    let mut out = Vec::new();
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' if cfg!(windows) => out.push(b'/'),
            b':' if cfg!(windows) && index == 1 => out.push(byte),
            b' ' | b'#' | b':' => {
                let backslashes = out.iter().rev().take_while(|&&byte| byte == b'\\').count();
                out.extend(std::iter::repeat_n(b'\\', backslashes + 1).chain([byte]));
            }
            b'$' => out.extend(b"$$"),
            _ => out.push(byte),
        }
    }
    Ok(out)
}
