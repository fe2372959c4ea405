//! The preprocessor, through `-P`.

use std::path::Path;

use crate::{compile, compile_files};

/// The text's tokens, run together.
fn squeezed(text: &[u8]) -> String {
    let lines = str::from_utf8(text).unwrap().lines().filter(|line| !line.starts_with("#line"));
    lines.flat_map(str::split_whitespace).collect()
}

#[track_caller]
fn assert_expands(flags: &str, source: &str, expected: &str) {
    let compiled = compile(&format!("-P {flags}"), source).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(squeezed(&compiled.output), squeezed(expected.as_bytes()), "{source}");
}

#[test]
fn macros_expand_as_in_c() {
    for (source, expected) in [
        ("#define A A + B\n#define B A\nA B", "A + A A + B"),
        ("#define F(x) [x]\nF F(F(1)) F\n(2)", "F [[1]] [2]"),
        ("#define G(x) x\n#define H G\nH(H)(1)", "G(1)"),
        ("#define J(a, b) a ## b\n#define N 1\n#define K(a, b) J(a, b)\nJ(t, N) K(t, N) J(, x) J(<, <)", "tN t1 x <<"),
        ("#define S(x) #x\nS(a\"b\\n\"  'c')", r#""a\"b\\n\" 'c'""#),
        ("#define V(a, ...) a(__VA_ARGS__)\nV(f) V(f, 1, (2, 3))", "f() f(1, (2, 3))"),
        ("#define V(a, ...) f(a, ## __VA_ARGS__)\nV(1) V(1, 2)", "f(1) f(1, 2)"),
        ("1 /* a *\\\n\\ \r\n/ 2 /* b *\n/ 3 *\\\n\n/ */ 4", "1 2 4"),
        ("#define LONG 1 \\\n + 2 /* two\nlines */ + 3 // gone\nLO\\\nNG", "1 + 2 + 3"),
        ("#define A 1\n#undef A\nA", "A"),
        ("__LINE__\n#line 40 \"b.h\"\n__LINE__ __FILE__", "1 40 \"b.h\""),
    ] {
        assert_expands("-T ps_6_0", source, expected);
    }
}

#[test]
fn conditions_are_computed_as_in_c() {
    for (condition, holds) in [
        ("2 + 3 * 4 == 14 && !UNKNOWN", true),
        ("defined A && defined(B) && A + B == 6", true),
        ("-1 < 0u", false),
        ("0x7fffffff + 1 > 0", true),
        ("1 || 1 / 0", true),
        ("0 ? 1 / 0 : 'a' == 97", true),
        ("true && !false", true),
    ] {
        let source = format!("#if {condition}\nyes\n#elif 1\nno\n#if 0\n#bad '\n#endif\n#else\nnever\n#endif");
        assert_expands("-T ps_6_0 -DA -D B=5", &source, if holds { "yes" } else { "no" });
    }
}

#[test]
fn the_version_and_the_target_are_predefined() {
    for (flag, year) in
        [("-HV 2015", 2015), ("-HV 2018", 2018), ("-std=hlsl2017", 2017), ("-HV 202x", 2029), ("-O3", 2021)]
    {
        assert_expands(&format!("-T ps_6_0 {flag}"), "__HLSL_VERSION", &year.to_string());
    }
    let stages = ["PIXEL", "VERTEX", "GEOMETRY", "HULL", "DOMAIN", "COMPUTE", "LIBRARY", "MESH", "AMPLIFICATION"];
    let prefixes = ["ps", "vs", "gs", "hs", "ds", "cs", "lib", "ms", "as"];
    for ((stage, prefix), number) in stages.iter().zip(prefixes).zip([0, 1, 2, 3, 4, 5, 6, 13, 14]) {
        let source =
            format!("__SHADER_STAGE_{stage}, __SHADER_TARGET_STAGE, __SHADER_TARGET_MAJOR, __SHADER_TARGET_MINOR");
        assert_expands(&format!("-T {prefix}_6_5"), &source, &format!("{number}, {number}, 6, 5"));
    }
    let identity = "__hlsl_dixel, __hlsl_dx_compiler, __DXC_VERSION_MAJOR, __DXC_VERSION_MINOR, __HLSL_ENABLE_16_BIT";
    assert_expands("-T ps_6_2 -enable-16bit-types", identity, "1, 1, 1, 9, 1");
    assert_expands("-T ps_6_2", "__HLSL_ENABLE_16_BIT", "__HLSL_ENABLE_16_BIT");
}

#[test]
fn includes_are_sought_beside_the_file_and_then_in_the_folders() {
    let files: [(_, &[u8]); 5] = [
        ("src/a.hlsl", b"#define NAME <c.h>\n#include \"sub\\b.h\"\n#include \"sub/../sub/b.h\"\n#include NAME"),
        ("src/sub/b.h", b"#pragma once\nb\n#include \"c.h\""),
        ("src/sub/c.h", b"near"),
        ("one/d.h", b"unread"),
        ("two/c.h", b"far"),
    ];
    let compiled = compile_files("-P -T ps_6_0 -I one -Itwo", &files).unwrap();
    assert_eq!(squeezed(&compiled.output), "bnearfar");
    assert_eq!(compiled.opened, ["src/a.hlsl", "src/sub/b.h", "src/sub/c.h", "two/c.h"].map(Path::new));
}

#[test]
fn an_error_on_line_zero_is_told() {
    let source = dixel::Source::memory("a.hlsl", "#line 0\nfloat x = missing;");
    let error = dixel::Compiler::new().compile_source(source, &dixel::Options::new("ps_6_0".parse().unwrap()));
    assert_eq!(error.unwrap_err().diagnostics()[0].line(), Some(0));
}
