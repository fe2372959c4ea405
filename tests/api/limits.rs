//! Input past a limit is refused by name, and input just within one compiles, on a stack as small as Windows gives.

use dixel::{Code, Compiler, Result, naga31::Shader};

use crate::compile;

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, wanted: &str) {
    let Err(error) = outcome else { panic!("accepted, but expected: {wanted}") };
    assert!(error.code() == Code::Limit && error.to_string().contains(wanted), "{}: {error}", error.code());
}

fn on_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        drop(std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, work).unwrap())
    });
}

/// `step(0, 1)`, `step(1, 2)` and so on, end to end.
fn chain(count: u32, step: fn(u32, u32) -> String) -> String {
    (0..count).map(|index| step(index, index + 1)).collect()
}

fn finish(shader: Result<Shader>) -> Result<Vec<u8>> {
    let target = "cs_6_0".parse()?;
    Compiler::new().compile(&shader?.translate(None, target, &Default::default())?, None, target)
}

fn wgsl(declarations: &str, body: &str) -> Result<Vec<u8>> {
    finish(Shader::from_wgsl(&format!(
        "@group(0) @binding(0) var<storage, read_write> o: u32; {declarations}
         @compute @workgroup_size(1) fn main() {{ let i = o; {body} }}"
    )))
}

fn dix(declarations: &str, body: &str) -> Result<Vec<u8>> {
    let text = format!(
        "dix 1; resource @o: raw_buffer(writable) = binding(register: 0); {declarations}; fn @main(); \
         %i: u32 = buffer_load @o, 0; %c = equal %i, 0; {body}; end; entry @main = compute(threads: [1, 1, 1])"
    );
    compile(&text.replace("; ", "\n"), "cs_6_0")
}

fn wgsl_else_ifs(count: u32) -> String {
    format!("if i == 0 {{}} {}", chain(count, |_, next| format!("else if i == {next} {{ o = {next}; }}")))
}

fn wgsl_structs(count: u32) -> String {
    format!("struct S0 {{ a: u32 }} {}", chain(count, |last, next| format!("struct S{next} {{ a: S{last} }}")))
}

fn dix_ifs(count: usize) -> String {
    format!("{}buffer_store @o, 0, 1{}", "if %c; ".repeat(count), "; end".repeat(count))
}

fn dix_structs(count: u32) -> String {
    format!("struct $S0 = [u32]{}", chain(count, |last, next| format!("; struct $S{next} = [$S{last}]")))
}

#[test]
fn wgsl_past_a_limit_is_refused() {
    let doubling = chain(40, |last, next| format!("fn f{next}() {{ f{last}(); f{last}(); }}"));
    let pairs = chain(40, |last, next| format!("const c{next} = array(c{last}, c{last});"));
    let twins = chain(40, |last, next| format!("struct S{next} {{ a: S{last}, b: S{last} }}"));
    let globals = chain(2000, |index, _| format!("var<private> g{index}: u32; fn f{index}() {{}}"));
    let copy = "var a: array<u32, 1000000>; var b = a; o = b[i];";
    on_small_stack(|| {
        for (declarations, body, message) in [
            (" ".repeat(8 << 20), String::new(), "limit of 8388608 bytes"),
            (String::new(), "o = i;".repeat(20_000), "this function is longer than the limit of 65536 tokens"),
            (String::new(), format!("o = {}i{};", "(".repeat(50_000), ")".repeat(50_000)), "past the limit of 4096"),
            (String::new(), format!("o = i{};", " + i".repeat(5000)), "past the limit of 4096"),
            (String::new(), wgsl_else_ifs(1100), "regions nest at most 1000 deep"),
            (wgsl_structs(300), String::new(), "types nest at most 255 deep"),
            (chain(9000, |index, _| format!("fn f{index}() {{}}")), String::new(), "at most 8192 declarations"),
            (globals, String::new(), "is over the limit of 2097152"),
            (format!("fn f0() {{ o = 1; }} {doubling}"), "f40();".into(), "once its calls are inlined"),
            (format!("const c0 = array(1, 2); {pairs}"), String::new(), "more than 65536 structs and arrays"),
            (format!("struct S0 {{ a: u32 }} {twins}"), String::new(), "more than 65536 structs and arrays"),
            (String::new(), "var a: array<u32, 2000000>; o = a[i];".into(), "at most 1048576 scalars"),
            (String::new(), copy.into(), "past the limit of 2097152 operations"),
        ] {
            assert_refused(wgsl(&declarations, &body), message);
        }
    });
}

#[test]
fn dix_past_a_limit_is_refused() {
    on_small_stack(|| {
        let brackets = format!("private @a: {}u32{}", "array(".repeat(50_000), ", 1)".repeat(50_000));
        assert_refused(dix(&brackets, ""), "255");
        assert_refused(dix(&dix_structs(300), ""), "types nest at most 255 deep");
        assert_refused(dix("", &dix_ifs(1001)), "regions nest at most 1000 deep");
        assert_refused(dix(&" ".repeat(32 << 20), ""), "33554432");
        let construct = format!("%a: array(u32, 70000) = construct 0{}", ", 0".repeat(69_999));
        assert_refused(dix("", &construct), "more than 65535 operands");
    });
}

#[test]
fn the_deepest_input_within_the_limits_compiles() {
    on_small_stack(|| {
        wgsl("", &format!("o = i{};", " + i".repeat(4000))).unwrap();
        wgsl("", &wgsl_else_ifs(990)).unwrap();
        wgsl(&wgsl_structs(250), "var a: S250; var b = a;").unwrap();
        let calls = chain(4000, |last, next| format!("fn f{last}() {{ f{next}(); }}"));
        wgsl(&format!("{calls} fn f4000() {{ o = 1; }}"), "f0();").unwrap();
        dix("", &dix_ifs(999)).unwrap();
        dix(&dix_structs(250), "%a: pointer($S250, local) = variable; %z: $S250 = zero; store %a, %z; %b = load %a")
            .unwrap();
        let brackets = format!("private @a: {}u32{}", "array(".repeat(250), ", 1)".repeat(250));
        dix(&brackets, "%a = load @a").unwrap();
    });
}

#[cfg(feature = "glsl")]
#[allow(deprecated, reason = "these are the limits of naga's reader")]
#[test]
fn glsl_past_a_limit_is_refused() {
    let glsl = |start: &str, body: &str| {
        let text = format!("#version 450\n{start}\nvoid main() {{ uint i = 1; {body} }}");
        finish(Shader::from_glsl(&text, dixel::Stage::Compute))
    };
    let doubling = chain(40, |last, next| format!("#define M{next} M{last} M{last}\n"));
    on_small_stack(|| {
        let expands = "the macros can expand past the limit of 1048576 tokens";
        assert_refused(glsl(&format!("#define M0\n{doubling}"), "M40"), expands);
        assert_refused(glsl("#define D(x) x + x", &format!("{}i{};", "D(".repeat(40), ")".repeat(40))), expands);
        assert_refused(glsl(&format!("#define M0 +1\n{doubling}#if M40\n#endif"), ""), "an `#if` is longer than");
        assert_refused(glsl("", &format!("{}i = 2;", "if (i > 0) ".repeat(5000))), "past the limit of 4096");
        assert_refused(glsl("", &"{".repeat(50_000)), "past the limit of 4096");
        glsl("", &format!("i = {}i{};", "(".repeat(2000), ")".repeat(2000))).unwrap();
    });
}

#[cfg(feature = "spirv")]
#[allow(deprecated, reason = "these are the limits of naga's reader")]
#[test]
fn spirv_past_a_limit_is_refused() {
    let spirv = |instructions: &mut dyn Iterator<Item = Vec<u32>>| {
        let words = [0x0723_0203, 0x1_0000, 0, 1 << 20, 0].into_iter().chain(instructions.flatten());
        Shader::from_spirv(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    };
    let (struct_of_two, label) = (4 << 16 | 30, 2 << 16 | 248);
    on_small_stack(|| {
        let mut twins = (1..40).map(|id| vec![struct_of_two, id + 1, id, id]);
        assert_refused(spirv(&mut twins), "more than 65536 structs and arrays");
        assert_refused(spirv(&mut (1..40_000).map(|id| vec![label, id])), "at most 32768 blocks");
    });
}
