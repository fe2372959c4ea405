//! Input past each limit, on a stack as small as Windows gives.

use dixel::Code;

use crate::try_source;

fn on_a_small_stack(source: String) -> dixel::Result<()> {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(move || try_source("-T ps_6_0", &source).map(drop)).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(source: String, message: &str) {
    let error = on_a_small_stack(source).unwrap_err();
    let (code, text) = (error.code(), error.to_string());
    assert!(code == Code::Limit && text.contains(message), "{code}: {text:.1000}");
}

fn shader(before: &str, body: &str) -> String {
    format!("{before}\nfloat main(float v : V) : SV_Target {{ {body} return v; }}")
}

/// `step` is given each number from 1 to `count`, and the one before it.
fn chain(count: u32, step: impl Fn(u32, u32) -> String) -> String {
    (1..=count).map(|next| step(next, next - 1) + "\n").collect()
}

fn nests(depth: usize) -> [String; 6] {
    let around = |open: &str, core: &str, close: &str| open.repeat(depth) + core + &close.repeat(depth);
    [
        shader("", &format!("v = {};", around("(", "v", ")"))),
        shader("", &format!("v = {};", around("sin(", "v", ")"))),
        shader("float f(float a) { return a; }", &format!("v = {};", around("f(", "v", ")"))),
        shader("", &around("if (v > 0) {", "v++;", "}")),
        shader("#define F(x) x", &format!("v = {};", around("F(", "v", ")"))),
        shader(&around("namespace n {", "", "}"), ""),
    ]
}

#[test]
fn nesting() {
    nests(90).into_iter().for_each(|source| on_a_small_stack(source).unwrap());
    nests(5000).into_iter().for_each(|source| assert_refused(source, "128"));
    let structs = chain(200, |next, last| format!("struct S{next} {{ S{last} s; }};"));
    assert_refused(shader(&format!("struct S0 {{ int i; }};\n{structs}"), ""), "types nest more than 128 deep");
}

#[test]
fn chains_have_no_depth() {
    on_a_small_stack(shader("", &format!("v = v{};", " * v + 1".repeat(10_000)))).unwrap();
    on_a_small_stack(
        shader("", &chain(900, |next, _| format!("if (v < {next}) v = sin(v); else")))
            .replace("return v;", "v++; return v;"),
    )
    .unwrap();
    let calls = chain(1000, |next, last| format!("float f{next}(float a) {{ return f{last}(a) + 1; }}"));
    on_a_small_stack(shader(&format!("float f0(float a) {{ return a; }}\n{calls}"), "v = f1000(v);")).unwrap();
}

#[test]
fn includes_and_macros() {
    assert_refused("#include \"a.hlsl\"".to_owned(), "200");
    let doubling = chain(40, |next, last| format!("#define M{next} M{last} M{last}"));
    assert_refused(shader(&format!("#define M0 v++;\n{doubling}"), "M40"), "tokens");
    assert_refused(shader(&format!("#define M0\n{doubling}"), "M40"), "tokens");
}

#[test]
fn templates() {
    let endless = "template <int N> struct S { static const int n = S<N + 1>::n; };";
    assert_refused(shader(endless, "v = S<0>::n;"), "a template has at most 2048 instances");
    let endless = "template <int N> float f(float a) { return f<N + 1>(a); }";
    assert_refused(shader(endless, "v = f<0>(v);"), "a template has at most 2048 instances");
}

#[test]
fn types_and_calls_that_double() {
    assert_refused(shader("", "float a[4096][4096];"), "a type has at most 1048576 members and scalars");
    let structs = chain(40, |next, last| format!("struct S{next} {{ S{last} a, b; }};"));
    assert_refused(shader(&format!("struct S0 {{}};\n{structs}"), ""), "a type has at most");
    let calls = chain(40, |next, last| format!("float f{next}(float a) {{ return f{last}(f{last}(a)); }}"));
    assert_refused(shader(&format!("float f0(float a) {{ return sin(a); }}\n{calls}"), "v = f40(v);"), "inlined");
}

#[test]
fn calls_that_are_specialised_for_their_arguments() {
    let specialised = |count, calls: usize| {
        let callers = chain(count, |next, last| {
            format!("void f{next}(inout uint a) {{ {} }}", format!("f{last}(a);").repeat(calls))
        });
        let first = "RWBuffer<uint> b; void f0(inout uint a) { InterlockedAdd(a, 1); }";
        shader(&format!("{first}\n{callers}"), &format!("f{count}(b[0]);"))
    };
    on_a_small_stack(specialised(60, 1)).unwrap();
    assert_refused(specialised(1000, 1), "nest more than 192 deep");
    let loads = |core: &str| "b.Load(".repeat(60) + core + &")".repeat(60);
    let first = format!("RWBuffer<uint> b; uint f(inout uint a) {{ InterlockedAdd(a, 1); return {}; }}", loads("0"));
    assert_refused(shader(&first, &format!("v = {};", loads("f(b[0])"))), "nest more than 192 deep");
    assert_refused(shader("", &format!("v = v.xx{}.x;", ".yx".repeat(5000))), "nest more than 192 deep");
    assert_refused(specialised(40, 2), "once its calls are inlined");
}

#[test]
fn unrolling() {
    let endless = "[unroll] for (int i = 0; i < 1000000000; i++) [unroll] for (int j = 0; j < 1000; j++) v = sin(v);";
    on_a_small_stack(shader("", endless)).unwrap();
}

#[test]
fn hints_do_not_take_a_shader_past_its_limit() {
    let large = "[unroll] for (int i = 0; i < 400; i++) [unroll] for (int j = 0; j < 400; j++) v = sin(v);";
    on_a_small_stack(shader("", &format!("float u = v; {} v = u;", format!("{{ {large} }}").repeat(20)))).unwrap();
}

/// Had the ways out of what they hold been taken for theirs, their trials would have left no room for the last loop's.
#[test]
fn a_loop_with_a_computed_count_is_given_up_at_once() {
    let last = "[unroll] for (int k = 0; k < 600; k++) v = cos(v);";
    let work = "v = sin(v);".repeat(200);
    for inside in ["for (int j = 0; j < 2; j++) v *= v;", "v = either(v, false);", "switch (0) { case 1: v++; break; }"]
    {
        let computed = format!("{{ [unroll] for (uint i = 0; i < count; i++) {{ {inside} {work} }} }}");
        let before = "uint count; float either(float x, bool stops) { if (stops) return 0; return x * x; }";
        let output = try_source("-T ps_6_0", &shader(before, &(computed.repeat(8) + last))).unwrap().output;
        let cosines = dixel::validation::disassemble(&output).unwrap().matches("@dx.op.unary.f32(i32 12,").count();
        assert_eq!(cosines, 600, "{inside}");
    }
}
