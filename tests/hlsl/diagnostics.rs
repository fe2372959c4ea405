//! Errors and warnings.

use dixel::{Code, Severity};

use crate::{compile, compile_files, table, try_source};

/// The rows that get no error with their message and a code that fits.
fn unexplained(table: &str, fits: fn(Code) -> bool) -> String {
    let fault = |row: table::Row| {
        let Err(error) = try_source(row.flags, &row.source) else {
            return Some(format!("{}\nIt compiles.\n", row.source));
        };
        let errors = error.diagnostics().into_iter().filter(|it| it.severity() == Severity::Error);
        let is_explained = errors.filter(|it| fits(it.code())).any(|it| it.message().contains(row.message));
        (!is_explained).then(|| format!("{}\n{}\n{}: {error}\n", row.source, row.message, error.code()))
    };
    table::rows(table).into_iter().filter_map(fault).collect()
}

#[test]
fn each_refusal_names_its_cause() {
    let faults = unexplained(table::WRONG, |code| code != Code::Ir)
        + &unexplained(table::UNSUPPORTED, |code| code == Code::Unsupported);
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn an_error_shows_its_includes_and_macros() {
    let files: [(_, &[u8]); 2] = [
        ("a.hlsl", b"#define HALF(x) ((x) / tow)\n#include \"b.h\"\n"),
        ("b.h", b"// Halves.\nfloat f(float a) { return HALF(a); }\n"),
    ];
    let text = compile_files("-T lib_6_3", &files).unwrap_err();
    for part in ["error: `tow` is not declared", "a.hlsl:1:24", "^^^", "b.h:2:27", "`HALF`", "a.hlsl:2"] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn several_errors_come_in_one_run_and_none_follows_from_another() {
    let source =
        "flaot g;\nfloat f() { return g + one; }\nfloat h() { int2 i = { 1 }; return i.x; }\nvoid k() { two(); }";
    let text = compile("-T lib_6_3", source).unwrap_err();
    let errors: Vec<_> = text.lines().filter(|line| line.starts_with("error")).collect();
    let expected = [
        "error: `flaot` is not declared",
        "error: `int2` has 2 elements, but 1 are given",
        "error: `two` is not declared",
    ];
    assert_eq!(errors, expected, "{text}");
}

#[test]
fn an_error_of_the_back_end_points_into_the_source() {
    let text = compile("-T vs_6_0", "float4 main(float4 v : V) : SV_Position {\n  return ddx(v);\n}").unwrap_err();
    assert!(text.contains("a.hlsl:2:10"), "{text}");
}

#[test]
fn flags_and_pragmas_silence_warnings() {
    let warnings = |flags: &str, pragmas: &str| {
        let source = format!("{pragmas}\nfloat2 main(float4 v : V) : SV_Target {{ return v; }}");
        compile(&format!("-T ps_6_0{flags}"), source).map(|compiled| compiled.warnings.lines().count().min(1)).ok()
    };
    let ignored = "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wconversion\"";
    assert_eq!(warnings("", ""), Some(1));
    assert_eq!(warnings(" -WX", ""), None);
    assert_eq!(warnings(" -WX -Wno-conversion", ""), Some(0));
    assert_eq!(warnings(" -no-warnings", ""), Some(0));
    assert_eq!(warnings(" -WX", ignored), Some(0));
    assert_eq!(warnings("", &format!("{ignored}\n#pragma dxc diagnostic pop")), Some(1));
    assert_eq!(warnings("", "#pragma dxc diagnostic error \"-Wconversion\""), None);
}

#[test]
fn a_missing_semicolon_is_reported_where_it_belongs_and_only_once() {
    let text = compile("-T lib_6_3", "float f() {\n  float a = 1\n\n  float b = a;\n  return b;\n}").unwrap_err();
    assert!(text.contains("expected `;` after `1`") && text.contains("a.hlsl:2:13"), "{text}");
    assert_eq!(text.matches("error").count(), 1, "{text}");
}

#[test]
fn a_misspelt_name_gets_the_nearest_one() {
    let suggestion = |statement: &str| {
        let head = "struct Light { float3 colour; }; namespace Sky { static float height; } Texture2D t; Light light;";
        let source = format!("{head} float main(float brightness : B) : SV_Target {{ {statement} return 0; }}");
        let text = compile("-T ps_6_0", source).unwrap_err();
        text.split_once("did you mean `").and_then(|(_, rest)| rest.split('`').next()).map(str::to_owned)
    };
    let cases = [
        ("brigthness = 1;", Some("brightness")),
        ("light.color;", Some("colour")),
        ("Sky::hieght;", Some("height")),
        ("Saturate(1.0);", Some("saturate")),
        ("flaot3 v;", Some("float3")),
        ("Texture2d other;", Some("Texture2D")),
        ("t.load(0);", Some("Load")),
        ("retrun;", Some("return")),
        ("heihgt;", None),
        ("q;", None),
    ];
    for (statement, expected) in cases {
        assert_eq!(suggestion(statement).as_deref(), expected, "{statement}");
    }
    assert!(compile("-T vs_6_0", "void Main() {}").unwrap_err().contains("did you mean `-E Main`?"));
}
