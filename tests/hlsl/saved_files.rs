//! Files as editors save them.

use crate::{compile, compile_files};

const SHADER: &str = "// Grün\n#define TINT \\\n  0.5\nfloat4 main() : SV_Target {\n\treturn TINT;\n}\n";

#[test]
fn encodings_and_line_endings_change_nothing() {
    let marked = format!("\u{feff}{SHADER}");
    let saved: [Vec<u8>; 7] = [
        SHADER.replace('\n', "\r\n").into(),
        SHADER.replace('\n', "\r").into(),
        SHADER.trim_end().into(),
        SHADER.chars().map(|latin| latin as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ];
    let clean = compile("-T ps_6_0", SHADER).unwrap().output;
    for bytes in saved {
        assert_eq!(compile("-T ps_6_0", &bytes).unwrap().output, clean, "{bytes:?}");
        let included = compile_files("-T ps_6_0", &[("a.hlsl", b"#include \"b.h\""), ("b.h", &bytes)]);
        assert_eq!(included.unwrap().output, clean, "{bytes:?}");
    }
}

#[test]
fn what_is_not_code_is_named() {
    let unmarked: Vec<_> = "float a;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(compile("-T ps_6_0", unmarked).unwrap_err().contains("save the file as UTF-8"));
    let text = compile("-T ps_6_0", "float a = \u{2212}1;").unwrap_err();
    assert!(text.contains("'\u{2212}'") || text.contains("\"\u{2212}\""), "{text}");
}
