//! `-Fh`: a container as an array in C.

use crate::Failure;

/// The declaration is DXC's, which projects forward-declare and take the size of.
pub fn array(name: &str, container: &[u8]) -> Result<String, Failure> {
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| !first.is_numeric()) && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    if !name.split("::").all(is_identifier) {
        return Err(Failure::usage(format_args!("{name:?} cannot name a variable in C; give another with -Vn")));
    }
    let row = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let rows: String = container.chunks(12).map(|bytes| format!(" {}\n", row(bytes))).collect();
    Ok(format!("const unsigned char {name}[] = {{\n{rows}}};\n"))
}
