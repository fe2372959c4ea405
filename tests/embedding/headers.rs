//! Keeping headers changes nothing but the time.

use std::{collections::BTreeMap, io, path::PathBuf};

use dixel::{Compiler, DebugInfo, Options, Source};

const HEADER: &str = "#pragma once
#pragma pack_matrix(row_major)
#include <inner.h>
#define TWICE(x) (2 * (x))
cbuffer Pass { float2x2 turn; };
RWBuffer<float> results;
template <typename T> T same(T x, T y = 1) { return x * y; }
struct Light { float gain; float lit() { return gain * INNER; } };
float declared();
float cut() { float2 two = float3(1, 2, 3); return two.x + __COUNTER__; }
";

const MAIN: &str = "[numthreads(1, 1, 1)] void main() { Light light = { turn._12 }; results[0] = VALUE; }\n";

type Files = BTreeMap<&'static str, String>;

/// All that a caller can see, with the files that it was asked for.
fn outcome(compiler: &mut Compiler, files: &Files, options: &Options) -> (Result<[Vec<u8>; 2], String>, Vec<PathBuf>) {
    let mut asked = Vec::new();
    let source = Source::file("a.hlsl").with_callback(|path| {
        asked.push(path.to_owned());
        files.get(path.to_str().unwrap()).map(|text| text.clone().into()).ok_or(io::ErrorKind::NotFound.into())
    });
    let compiled = compiler.compile_source(source, options).map_err(|error| error.to_string());
    (compiled.map(|it| [it.output, format!("{}{:?}", it.warnings, it.opened).into()]), asked)
}

fn options() -> Options {
    Options::new(crate::compute()).with_include_folder("first").with_include_folder("second")
}

fn files(start: &str, rest: &str) -> Files {
    let inner = "#define INNER 3\n".to_owned();
    Files::from([("a.hlsl", format!("{start}{rest}")), ("b.h", HEADER.to_owned()), ("second/inner.h", inner)])
}

#[test]
fn edits_give_what_a_new_compiler_gives() {
    let starts = [
        "#include \"b.h\"\n",
        "#line 40 \"other.hlsl\"\r\n#if 1\r\n#include \"b.h\" // why\r\n#if 0\r\n#include \"none.h\"\r\n#endif\r\n#endif\r\n",
        "#ifndef ONCE\n#define ONCE\n#include \"a.hlsl\"\n#include \"b.h\"\n#define LATE\n#endif\n#ifdef LATE\n",
        "namespace n {\n#include \"b.h\"\n} using namespace n;\n",
        "#define DROP(x)\n#include \"b.h\"\nDROP(\n#include <inner.h>\n)\n",
        "#include \"b.h\"\n/*\n#include \"none.h\" */\n",
    ];
    let values = [
        "TWICE(light.lit()) + __LINE__ + __COUNTER__",
        "same(2.5) + cut()",
        "same(7u) + declared(); } float declared() { return 4",
        "ligth.gain",
        "float2(1, 2);\n#define TWICE 2\n",
        "declared()",
        "1;\n#error stop\n",
        "light.gain",
    ];
    for (start, options) in
        starts.into_iter().flat_map(|it| [(it, options()), (it, options().with_debug_info(DebugInfo::Embedded))])
    {
        let mut keeping = Compiler::new().with_kept_headers(1 << 24);
        let (end, mut successes) = (if start.contains("LATE") { "#endif\n" } else { "" }, 0);
        let mut check = |files: &Files| {
            let expected = outcome(&mut Compiler::new(), files, &options);
            assert_eq!(outcome(&mut keeping, files, &options), expected, "{}", files["a.hlsl"]);
            successes += u32::from(expected.0.is_ok());
        };
        for value in values {
            check(&files(start, &(MAIN.replace("VALUE", value) + end)));
        }
        let mut edited = files(start, &(MAIN.replace("VALUE", values[0]) + end));
        for (name, text) in
            [("second/inner.h", "#define INNER 4\n"), ("first/inner.h", "#define INNER 5\n"), ("b.h", "")]
        {
            edited.insert(name, text.to_owned());
            check(&edited);
            check(&edited);
        }
        assert!(successes >= 8, "{start}");
    }
}

/// The kept state is rewound and not copied, so what one edit does to the header's declarations must be taken back.
#[test]
fn no_edit_leaves_a_trace_on_the_next() {
    let start = "#include \"b.h\"\n";
    let more = "static float level = 2; struct Late; namespace n { float gain(int x) { return 1; } }\n";
    let edits = [
        ("", "level + n::gain(1.5)"),
        ("", "(level = 3)"),
        ("", "declared()"),
        ("float declared() { return 4; }", "declared()"),
        ("namespace n { float gain(float x) { return 9; } }", "n::gain(1.5)"),
        ("using namespace n;", "gain(1)"),
        ("", "gain(1)"),
        ("struct Late { float x; };", "sizeof(Late)"),
        ("struct Late { double x, y; };", "sizeof(Late)"),
        ("template <> uint same<uint>(uint x, uint y) { return 8; }", "same(7u, 2u)"),
        ("", "same(7u, 2u) + same(2.5)"),
        ("#undef TWICE\n#define TWICE(x) 0\nstatic const float fresh = 5;", "TWICE(1) + fresh"),
        ("static const float other = 6;", "TWICE(other) + light.lit()"),
        ("", "fresh"),
        ("float outside;", "outside"),
    ];
    let shaders = edits.map(|(before, value)| {
        let mut files = files(start, &format!("{before}\n{}", MAIN.replace("VALUE", value)));
        files.get_mut("b.h").unwrap().push_str(more);
        let expected = outcome(&mut Compiler::new(), &files, &options());
        (files, expected)
    });
    assert_eq!(shaders.iter().filter(|(_, (compiled, _))| compiled.is_err()).count(), 3);
    let mut keeping = Compiler::new().with_kept_headers(1 << 24);
    for (files, expected) in shaders.iter().flat_map(|first| shaders.iter().flat_map(move |second| [first, second])) {
        assert_eq!(&outcome(&mut keeping, files, &options()), expected, "{}", files["a.hlsl"]);
    }
}

#[test]
fn a_kept_header_is_not_read_again_and_all_stay_within_the_bound() {
    let mut files = files("#include \"b.h\"\n", &MAIN.replace("VALUE", "1"));
    let functions =
        (0..300).map(|at| format!("struct S{at} {{ int x; }}; int f{at}(S{at} s) {{ return s.x * {at}; }}\n"));
    files.get_mut("b.h").unwrap().extend(functions);
    let allocations = |compiler: &mut Compiler| {
        outcome(compiler, &files, &options()).0.unwrap();
        allocation_counter::measure(|| drop(outcome(compiler, &files, &options()))).count_total
    };
    let [plain, keeping] = [0, 1 << 24].map(|room| allocations(&mut Compiler::new().with_kept_headers(room)));
    assert!(keeping < plain, "{keeping} {plain}");

    let held = |room: usize| {
        let mut compiler = Compiler::new().with_kept_headers(room);
        let growth = allocation_counter::measure(|| {
            for number in (0..40).flat_map(|number| [number; 2]) {
                outcome(&mut compiler, &files, &options().with_define("N", number.to_string())).0.unwrap();
            }
        });
        growth.bytes_current as usize
    };
    let (room, more) = (4 << 20, held(4 << 20) - held(0));
    assert!((room / 4..=room).contains(&more), "{more}");
}
