//! The values that GLSL and SPIR-V define.

use std::{
    fs,
    path::{Path, PathBuf},
};

use dixel_conformance::{
    Scratch, dxref, dxrun, in_parallel, in_repository,
    job::{Job, Outcome},
    khronos, ours,
};
use serde_json::{Value, json};

fn run(scratch: &Scratch, shader: &Path, job: &Value) -> Result<Vec<Vec<Value>>, String> {
    let is_assembly = shader.extension().is_some_and(|it| it == "spvasm");
    let input = if is_assembly { khronos::assemble(scratch, shader) } else { shader.to_owned() };
    // A module has the flags of the text that it was made from.
    let source =
        ["comp", "spvasm"].iter().find_map(|extension| fs::read_to_string(shader.with_extension(extension)).ok());
    let stated = source.iter().flat_map(|source| source.lines()).find_map(|line| line.split_once(" dxc: "));
    let flags = stated.map_or("-T cs_6_0", |(_, flags)| flags);
    let container = ours::compile(&Job::new(&input, flags.split(' '))).unwrap();
    let name = shader.file_name().unwrap().to_string_lossy();
    dxrun::try_run(&[&scratch.write(&format!("{name}.dxil"), container)], job).map_err(|why| format!("{name}: {why}"))
}

/// Each shader in `vulkan/` has a job of the same name, with the values that it must give.
#[test]
fn shaders_give_their_values() {
    let scratch = Scratch::new("vulkan-shaders");
    let files = fs::read_dir(in_repository("conformance/tests/all/vulkan")).unwrap().map(|entry| entry.unwrap().path());
    let is_shader = |file: &PathBuf| match file.extension().and_then(|it| it.to_str()) {
        Some("spvasm") => !file.with_extension("spv").exists(),
        other => matches!(other, Some("comp" | "spv")),
    };
    let shaders = Vec::from_iter(files.filter(is_shader));
    let outcomes = in_parallel(&shaders, |shader| {
        let job = serde_json::from_slice(&fs::read(shader.with_extension("json")).unwrap()).unwrap();
        run(&scratch, shader, &job)
    });
    let faults = Vec::from_iter(outcomes.into_iter().filter_map(Result::err));
    assert!(!shaders.is_empty() && faults.is_empty(), "{faults:#?}");
}

/// Compiles a fragment shader that stores its input's square in an image.
fn compile_with(scratch: &Scratch, capabilities: &str, decorations: &str, store_operands: &str) -> Outcome {
    let text = format!(
        r#"OpCapability Shader
        {capabilities}
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %input
        OpExecutionMode %main OriginUpperLeft
        {decorations}
        OpDecorate %input Location 0
        OpDecorate %image DescriptorSet 0
        OpDecorate %image Binding 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %Image = OpTypeImage %float 1D 0 0 0 2 R32f
        %pImage = OpTypePointer UniformConstant %Image
        %pFloat = OpTypePointer Input %float
        %image = OpVariable %pImage UniformConstant
        %input = OpVariable %pFloat Input
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %fast = OpConstant %uint 0x7000f
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %x = OpLoad %float %input
        %square = OpFMul %float %x %x
        %loaded = OpLoad %Image %image
        OpImageWrite %loaded %zero %square {store_operands}
        OpReturn
        OpFunctionEnd"#
    );
    let (text, module) = (scratch.write("case.spvasm", text), scratch.path("case.spv"));
    khronos::run("spirv-as", [text.as_os_str(), "-o".as_ref(), module.as_ref()]).unwrap();
    ours::compile(&Job::new(&module, ["-T", "ps_6_0"]))
}

#[test]
fn float_controls_decide_what_is_fast() {
    let scratch = Scratch::new("vulkan-float-controls");
    for (control, is_fast) in [
        ("", true),
        ("OpExecutionModeId %main FPFastMathDefault %float %fast", true),
        ("OpExecutionModeId %main FPFastMathDefault %float %one", false),
        (
            "OpDecorate %square FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform",
            true,
        ),
        ("OpDecorate %square FPFastMathMode AllowContract", false),
    ] {
        let container = compile_with(&scratch, "OpCapability FloatControls2", control, "").unwrap();
        assert_eq!(dixel::validation::disassemble(&container).unwrap().contains("fmul fast"), is_fast, "{control}");
    }
}

#[test]
fn an_aliased_image_withholds_the_promise_that_none_overlap() {
    let scratch = Scratch::new("vulkan-aliased");
    let compile = |file: &Path, flags: &str| ours::compile(&Job::new(file, flags.split(' '))).unwrap();
    for (decoration, is_aliased) in [("", false), ("OpDecorate %image Aliased", true)] {
        compile_with(&scratch, "", decoration, "").unwrap();
        let module = scratch.path("case.spv");
        let text = scratch.write("case.dix", compile(&module, "-T ps_6_7 -fcgl"));
        for file in [&module, &text] {
            let [plain, told] =
                ["", " -res-may-alias"].map(|it| compile(file, &format!("-T ps_6_7 -all-resources-bound{it}")));
            assert_eq!(plain == told, is_aliased);
            // With no other flag the promise must be made, and one image cannot break it.
            dxref::assert_valid(&[scratch.write("alone.dxil", compile(file, "-T ps_6_7"))]);
        }
        assert_eq!(aliased_variables(&scratch, compile(&module, "-T ps_6_7 -spirv")), usize::from(is_aliased));
        assert_eq!(aliased_variables(&scratch, compile(&module, "-T ps_6_7 -spirv -res-may-alias")), 1);
    }
}

/// The module must be valid.
fn aliased_variables(scratch: &Scratch, module: Vec<u8>) -> usize {
    let module = scratch.write("written.spv", module);
    khronos::run("spirv-val", [&module]).unwrap();
    khronos::run("spirv-dis", [&module]).unwrap().matches("Aliased").count()
}

#[test]
fn a_buffer_that_is_declared_again_for_wide_atomics_is_aliased() {
    let scratch = Scratch::new("vulkan-wide");
    let (narrow, wide) = ("words.Store(0, 1);", "words.InterlockedAdd64(0, 1);");
    for (body, flag, count) in [
        (narrow.to_owned(), "-O3", 0),
        (format!("{narrow} {wide}"), "-O3", 2),
        (format!("{wide} {narrow}"), "-O3", 2),
        (format!("{wide} {narrow}"), "-res-may-alias", 2),
    ] {
        let text = format!("RWByteAddressBuffer words; [numthreads(1, 1, 1)] void main() {{ {body} }}");
        let job = Job::new(&scratch.write("case.hlsl", text), ["-T", "cs_6_6", "-spirv", flag]);
        assert_eq!(aliased_variables(&scratch, ours::compile(&job).unwrap()), count, "{body} {flag}");
    }
}

#[test]
fn what_a_vendor_adds_is_not_passed_over() {
    let scratch = Scratch::new("vulkan-vendors");
    for (capability, decoration, operands) in [
        ("ImageReadWriteLodAMD", "", "Lod %one"),
        ("GeometryShaderPassthroughNV", "OpDecorate %input PassthroughNV", ""),
        ("PushConstantBanksNV", "OpDecorate %image BankNV 1", ""),
    ] {
        let outcome = compile_with(&scratch, &format!("OpCapability {capability}"), decoration, operands);
        assert!(matches!(&outcome, Outcome::Refused(message) if message.contains(capability)), "{outcome}");
    }
    compile_with(&scratch, "OpCapability ImageReadWriteLodAMD", "", "Lod %zero").unwrap();
}

const DECLARATIONS: &str = "
    struct Pair { float a; ivec2 b[2]; };
    int counter = 0;
    int next() { return ++counter; }
    void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
    int swapped(int a, int b) { swap(a, b); return 10 * a + b; }
    int falls(int x) { int r = 0; switch (x) { case 0: r += 1; case 1: r += 2; default: r += 4; break; case 3: r = 9; } return r; }
    int search(int x) { for (int i = 0; i < 9; i++) { for (int j = 0; j < 9; j++) { if (j > i) break; if (i * j == x) return 10 * i + j; } } return -1; }
    int skips(int x) { int r = 0; while (x < 6) { switch (x++) { case 2: continue; case 4: break; default: r += 10; } r++; } return r; }
    int declares(int x) { int r = 0; while (bool more = x < 4) { r += more ? x++ : 100; } for (; bool less = r < 9; r += 2) {} return r; }
    const vec3 UNIT = normalize(vec3(1, 2, 2));
    const mat2x3 PRODUCT = mat2x3(1, 2, 3, 4, 5, 6) * mat2(5, 6, 7, 8);
    const int SIZE = int(PRODUCT[1][2] + length(vec2(3, 4)) + dot(UNIT, vec3(0, 0, 1.6)) + acos(0.0));
    shared float sized[SIZE];
    vec4 scattered(int i) { vec4 v = vec4(0); v.zx = vec2(1, 2); v[i] += 5.0; v.wy.x = 7.0; return v; }
    vec2 exponent(float x) { int e; float m = frexp(x, e); return vec2(m, e); }
    uvec2 carried(uint x) { uint carry; uint sum = uaddCarry(x, 0xffffffffu, carry); return uvec2(sum, carry); }
    ivec2 wide(int x) { int high, low; imulExtended(x, 0x40000000, high, low); return ivec2(high, low >> 30); }
";

/// `one` is 1.0, and `unit` is 1, unknown to any compiler. A shorter value is padded with zeros.
const ROWS: &[(&str, &[f64])] = &[
    ("mod(-1.5 * one, 1.0), 123456789 * unit % 10, -7 * unit / 2, -8 * unit >> 1", &[0.5, 9.0, -3.0, -4.0]),
    ("roundEven(2.5 * one), fract(-0.25 * one), sign(-3 * unit), step(1.0, one)", &[2.0, 0.75, -1.0, 1.0]),
    ("mat2(1, 2, 3, 4) * vec2(one, 10), vec2(one, 10) * mat2(1, 2, 3, 4)", &[31.0, 42.0, 21.0, 43.0]),
    ("mat2(one, 2, 3, 4) * mat2(5, 6, 7, 8)", &[23.0, 34.0, 31.0, 46.0]),
    ("inverse(mat2(one, 2, 3, 4))", &[-2.0, 1.0, 1.5, -0.5]),
    ("inverse(mat4(mat2(one, 2, 3, 4)))[1]", &[1.5, -0.5]),
    ("transpose(mat2x3(one, 2, 3, 4, 5, 6))[2], determinant(mat3(2 * one)), 0", &[3.0, 6.0, 8.0]),
    ("outerProduct(vec2(one, 2), vec2(3, 4))", &[3.0, 6.0, 4.0, 8.0]),
    ("cross(vec3(one, 0, 0), vec3(0, 1, 0)), atan(one, -one)", &[0.0, 0.0, 1.0, 2.356194]),
    ("reflect(vec2(one, -1), vec2(0, 1)), mix(vec2(1, 2), vec2(3, 4), bvec2(unit, 0))", &[1.0, 1.0, 3.0, 2.0]),
    ("findMSB(-unit), findMSB(8u * unit), findLSB(unit - 1), bitCount(-unit)", &[-1.0, 3.0, -1.0, 32.0]),
    (
        "bitfieldExtract(0xf0 * unit, 4, 4), bitfieldExtract(0xf0u * unit, 4, 4), bitfieldInsert(0, -unit, 2, 3), bitfieldExtract(5 * unit, 0, 32 * unit)",
        &[-1.0, 15.0, 28.0, 5.0],
    ),
    ("unpackHalf2x16(packHalf2x16(vec2(1.5, -2) * one)), unpackUnorm2x16(0xffff0000u * unit)", &[1.5, -2.0, 0.0, 1.0]),
    (
        "unit == 0 && next() > 0, unit == 1 || next() > 0, unit == 1 ? next() : next() + 5, counter",
        &[0.0, 1.0, 1.0, 1.0],
    ),
    ("swapped(unit, 2), search(6 * unit), search(11 * unit), skips(unit)", &[21.0, 32.0, -1.0, 34.0]),
    ("falls(unit - 1), falls(unit), falls(unit + 1), falls(unit + 2)", &[7.0, 6.0, 4.0, 9.0]),
    ("declares(unit), sized.length(), 3 * UNIT.xy", &[10.0, 76.0, 1.0, 2.0]),
    ("PRODUCT * vec2(1, -1), (vec3(1, 0, -1) * PRODUCT).y", &[-10.0, -14.0, -18.0, -30.0]),
    ("scattered(unit)", &[2.0, 5.0, 1.0, 7.0]),
    ("exponent(-12 * one), carried(2u * unit)", &[-0.75, 4.0, 1.0, 1.0]),
    ("wide(-5 * unit), int[](4, 5, 6)[unit], float[](1.0, 2.0).length()", &[-2.0, -1.0, 5.0, 2.0]),
    (
        "Pair(one, ivec2[](ivec2(1), ivec2(2))) == Pair(1.0, ivec2[](ivec2(1), ivec2(2))), vec2(one) != vec2(1, 2), 0, 0",
        &[1.0, 1.0],
    ),
    (
        "sqrt(16.0lf * one), uint(-unit) > 5, any(lessThan(ivec2(unit), ivec2(0, 2))), ldexp(3 * one, -2)",
        &[4.0, 1.0, 1.0, 0.75],
    ),
    (
        "ldexp(0.5 * one, 128) / 1e38, ldexp(0.5lf * one, 1024) / 1e307lf, ldexp(one, -200 * unit), 0",
        &[1.701412, 8.988466],
    ),
    (
        "anyInvocation(unit > 1), allInvocations(unit > 0), allInvocationsEqual(unit > 1), expectEXT(unit, 7)",
        &[0.0, 1.0, 1.0, 1.0],
    ),
    (
        "float[int(mod(7.5, 4.0)) + sign(-2)](1, 2).length(), float[int(degrees(0.04))](1, 2).length(), fract(-0.25), 0",
        &[2.0, 2.0, 0.75],
    ),
    (
        "dotPacked4x8EXT(0xff02 * unit, 0x0304), dotPacked4x8EXT(0xff02u * unit, 0x0304u), dotPacked4x8EXT(0xff02u * unit, 0xfd04), dotEXT(ivec2(-unit, 2), uvec2(3, 4))",
        &[5.0, 773.0, -757.0, 5.0],
    ),
    (
        "dotAccSatEXT(ivec2(unit), ivec2(2), 0x7ffffffe) - 0x7ffffff0, dotAccSatEXT(ivec2(-unit), ivec2(2), -0x7ffffffe) + 0x7ffffff0, \
         dotPacked4x8AccSatEXT(5u * unit, 5u, 0xfffffff0u) & 0xff, dotAccSatEXT(ivec2(unit), ivec2(2), -9)",
        &[15.0, -16.0, 255.0, -5.0],
    ),
];

#[test]
fn expressions_give_their_values() {
    let scratch = Scratch::new("vulkan-expressions");
    let stores = ROWS.iter().enumerate().map(|(at, (row, _))| format!("results[{at}] = vec4({row});\n"));
    let source = format!(
        "#version 460
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Results {{ vec4 results[]; }};
        {DECLARATIONS}
        void main() {{ float one = results[0].x; int unit = int(one);\n{} }}",
        String::from_iter(stores)
    );
    let job = json!({"dispatch": [1, 1, 1], "resources": [{"register": "u0", "type": "f32", "count": 4 * ROWS.len(), "fill": 1}]});
    let found = run(&scratch, &scratch.write("rows.comp", source), &job).unwrap().remove(0);
    assert_eq!(found.len(), 4 * ROWS.len());
    let is_wrong = |((_, expected), found): &(&(&str, &[f64]), &[Value])| {
        let padded = expected.iter().chain(&[0.0; 4]);
        padded.zip(*found).any(|(expected, found)| found.as_f64().is_none_or(|found| (found - expected).abs() > 1e-4))
    };
    let wrong = Vec::from_iter(ROWS.iter().zip(found.chunks(4)).filter(is_wrong));
    assert!(wrong.is_empty(), "{wrong:?}");
}
