//! Functions of other modules.

use dixel::{
    Code, Compiler, Error, Options, Source,
    ir::{Binding, Builder, Direction, EntryPoint, Layout, Module, Packing, Pipeline, ResourceType, Type},
};

use crate::{compile, compute, functions, stored, stored_floats, storing};

/// What a function without parameters gives.
fn result_of(module: &Module, name: &str) -> Vec<u32> {
    let mut b = Builder::new();
    let function = b.include(module, name).unwrap();
    stored(&compile(&storing(b, |b| b.call(function, &[])).unwrap()))
}

/// The error of including `f` from two texts. The builder must be as it was.
fn conflict(first: &str, second: &str) -> Error {
    let (first, second) = (functions("first.hlsl", first), functions("second.hlsl", second));
    let [mut tried, mut untried] = [(); 2].map(|()| Builder::new());
    tried.include(&first, "f").unwrap();
    untried.include(&first, "f").unwrap();
    let error = tried.include(&second, "f").unwrap_err();
    assert_eq!(error.code(), Code::Conflict, "{error}");
    assert_eq!(tried.finish().unwrap().to_string(), untried.finish().unwrap().to_string());
    error
}

#[test]
fn languages_call_into_one_shader() {
    let hlsl =
        functions("a.hlsl", "struct P { float2 v; int n; }; void scale(inout float2 x, P p) { x = x * p.v + p.n; }");
    let wgsl = functions("b.wgsl", "fn swapped(v: vec2f) -> vec2f { return v.yx; }");
    let mut b = Builder::new();
    let (scale, swapped) = (b.include(&hlsl, "scale").unwrap(), b.include(&wgsl, "swapped").unwrap());
    assert_eq!(b.include(&hlsl, "scale").unwrap(), scale);
    let module = storing(b, |b| {
        let parameters = b.signature(scale).unwrap().0.to_vec();
        assert_eq!(b.type_name(parameters[1]), "$P");
        assert_eq!(b.member_types(parameters[1]).unwrap(), [Type::F32.vector(2), Type::I32]);
        let pair = b.construct(Type::F32.vector(2), &[2f32.into(), 3f32.into()])?;
        let variable = b.variable(Type::F32.vector(2))?;
        b.store(variable, pair)?;
        let p = b.construct(parameters[1], &[pair, 10.into()])?;
        b.call(scale, &[variable, p])?;
        let scaled = b.load(variable)?;
        b.call(swapped, &[scaled])
    });
    assert_eq!(stored_floats(&compile(&module.unwrap())), [19.0, 14.0]);
}

#[test]
fn an_index_gives_the_same_vector_of_a_matrix_in_every_language() {
    let hlsl = functions("a.hlsl", "float3 second(float2x3 m) { return m[1]; }");
    let wgsl = functions("b.wgsl", "fn second(m: mat2x3f) -> vec3f { return m[1]; }");
    for module in [hlsl, wgsl] {
        let mut b = Builder::new();
        let second = b.include(&module, "second").unwrap();
        let shader = storing(b, |b| {
            let matrix = b.construct(Type::F32.matrix(2, 3), &[1f32, 2., 3., 4., 5., 6.].map(Into::into))?;
            b.call(second, &[matrix])
        });
        assert_eq!(stored_floats(&compile(&shader.unwrap())), [4.0, 5.0, 6.0]);
    }
}

#[test]
fn an_overload_is_named_by_its_parameters() {
    let module = functions("a.hlsl", "namespace n { int f() { return 1; } int f(float2 v, int i) { return 2; } }");
    assert_eq!(result_of(&module, "n::f()"), [1]);
    assert!(Builder::new().include(&module, "n::f(f32x2,i32)").is_ok());
    for name in ["n::f", "n::f(u32)", "f"] {
        assert_eq!(Builder::new().include(&module, name).unwrap_err().code(), Code::Undeclared);
    }
}

#[test]
fn a_faulty_function_is_left_out_with_its_callers() {
    let text = "float good() { return 1; } float bad(float x) { uint n = x; InterlockedAdd(n, 1); return n; }";
    let text = format!("{text} float caller() {{ return bad(1); }}");
    let translated =
        Compiler::new().translate_functions(Source::memory("a.hlsl", &text), &Options::new(compute())).unwrap();
    assert_eq!(Vec::from_iter(translated.diagnostics().iter().map(|it| it.code())), [Code::LeftOut]);
    assert_eq!(
        ["good", "bad", "caller"].map(|name| Builder::new().include(translated.module(), name).is_ok()),
        [true, false, false]
    );
}

#[test]
fn private_variables_have_their_first_values() {
    let text = "static int a = 3; static int b = a * 2; static const int table[2] = { 100, 200 };
        int next() { static int calls = 10; return ++calls; }
        int other() { static int calls = 50; return ++calls; }
        int3 f() { next(); return int3(b + table[a - 2], next(), other()); }";
    assert_eq!(result_of(&functions("a.hlsl", text), "f"), [206, 12, 51]);
    let text = "var<private> n = 4; var<private> z: i32; fn f() -> i32 { n += 1; return n + z; }";
    assert_eq!(result_of(&functions("a.wgsl", text), "f"), [5]);
}

#[test]
fn modules_that_share_a_header_share_its_declarations() {
    let header = "static int seed = 7; struct S { int x; }; int own() { static int n = 1; return n; }";
    let one =
        functions("one.hlsl", &format!("{header} S f() {{ static int n = 2; seed *= n * own(); return (S)seed; }}"));
    let two = functions("two.hlsl", &format!("{header} int g(S s) {{ static int n = 3; return s.x + seed * n; }}"));
    let mut b = Builder::new();
    let (f, g) = (b.include(&one, "f").unwrap(), b.include(&two, "g").unwrap());
    let module = storing(b, |b| {
        let s = b.call(f, &[])?;
        b.call(g, &[s])
    });
    assert_eq!(stored(&compile(&module.unwrap())), [56]);
}

#[test]
fn an_export_initializes_once() {
    let counter = functions("a.hlsl", "static uint n = 41; uint next() { return ++n; }");
    let mut b = Builder::new();
    let next = b.include(&counter, "next").unwrap();
    b.export_as(next, "next_number").unwrap();
    let container = Compiler::new().with_validation().compile(&b.finish().unwrap(), None, "lib_6_3".parse().unwrap());
    let listing = dixel::validation::disassemble(&container.unwrap()).unwrap();
    assert!(listing.contains("@next_number()") && listing.contains("br i1") && listing.contains("i32 41"), "{listing}");
}

#[test]
fn a_resource_is_merged_with_the_builders() {
    let library = functions("a.hlsl", "cbuffer View { float3 eye; float gain; }; float f() { return gain; }");
    let mut b = Builder::new();
    let members = [("eye", Layout::vector(Type::F32, 3)), ("gain", Layout::scalar(Type::F32))];
    let bytes = Layout::packed("View", Packing::Rows, members).bytes(Packing::Rows);
    let view = b.resource("View", ResourceType::constant_buffer(bytes), Binding::new(2, 5)).unwrap();
    let f = b.include(&library, "f").unwrap();
    assert_eq!((b.declared("View"), b.declared("eye")), (Some(view), None));
    let shader = dixel::reflect(&compile(&storing(b, |b| b.call(f, &[])).unwrap())).unwrap();
    assert_eq!((shader.resources.len(), shader.resource("View").unwrap().binding), (2, Binding::new(2, 5)));
    assert_eq!(shader.constant_buffer("View").unwrap().locate("gain"), Some(12..16));
}

#[test]
fn a_conflict_names_both_sides() {
    for (declarations, used, sides) in [
        (
            ["Buffer<float> x;", "Buffer<int> x;"],
            "x[0]",
            ["typed_buffer(f32) at first.hlsl:1", "typed_buffer(i32) at second.hlsl:1"],
        ),
        (["Buffer<int> x : register(t1);", "Buffer<int> x : register(t2);"], "x[0]", ["register: 1", "register: 2"]),
        (["cbuffer C { int x; float y; }", "cbuffer C { float y; int x; }"], "x", ["`x`, a i32", "`y`, a f32"]),
        (
            ["groupshared int x;", "static int x;"],
            "x",
            ["pointer(i32, shared) at first", "pointer(i32, local) at second"],
        ),
        (["static int x = 1;", "static int x = 2;"], "x++", ["one first value at first", "another at second"]),
        (
            ["struct S { int x; };", "struct S { uint x; };"],
            "((S)1).x",
            ["[i32] in this module", "[u32] in the included"],
        ),
    ] {
        let [first, second] = declarations.map(|declared| format!("{declared}\nfloat f() {{ return {used}; }}"));
        let message = conflict(&first, &second).to_string();
        assert!(sides.iter().all(|side| message.contains(side)), "{message}");
    }
}

#[test]
fn places_survive_two_inclusions() {
    let inner = functions("slopes.hlsl", "float slope(float x) {\n    return ddx(x);\n}");
    let mut b = Builder::new();
    b.include(&functions("other.wgsl", "fn g() {}"), "g").unwrap();
    b.include(&inner, "slope").unwrap();
    let outer = b.finish().unwrap();

    let mut b = Builder::new();
    let slope = b.include(&outer, "slope").unwrap();
    let module = storing(b, |b| {
        let index = b.thread_index_in_group()?;
        let x = b.convert(Type::F32, index)?;
        b.call(slope, &[x])
    });
    let error = Compiler::new().compile(&module.unwrap(), None, compute()).unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!((diagnostic.file(), diagnostic.line(), diagnostic.column()), (Some("slopes.hlsl"), Some(2), Some(12)));
    assert_eq!(error.span(), None);
}

#[test]
fn a_varying_must_be_declared_by_the_includer() {
    let text = "dix 1\noutput @o: f32 = semantic(\"SV_Target\")\nfn @paint()\nwrite @o, 1.0\nend";
    let (library, mut b): (Module, _) = (text.parse().unwrap(), Builder::new());
    assert_eq!(b.include(&library, "paint").unwrap_err().code(), Code::Conflict);
    let target = b.varying(Direction::Output, "sv_target", Type::F32).unwrap();
    let paint = b.include(&library, "paint").unwrap();
    b.entry_point(EntryPoint::new(paint, Pipeline::Pixel).with_varyings([target])).unwrap();
    Compiler::new().with_validation().compile(&b.finish().unwrap(), None, "ps_6_0".parse().unwrap()).unwrap();
}

#[test]
fn one_module_serves_many_threads() {
    let library = functions("a.hlsl", "StructuredBuffer<float3x3> m; float3 f(uint i) { return m[i][1]; }");
    let shader = || {
        let mut b = Builder::new();
        let f = b.include(&library, "f").unwrap();
        compile(&storing(b, |b| b.call(f, &[5u32.into()])).unwrap())
    };
    let alone = shader();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|_| scope.spawn(shader)).collect();
        assert!(threads.into_iter().all(|thread| thread.join().unwrap() == alone));
    });
}
