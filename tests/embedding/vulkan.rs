//! Fitting GLSL and SPIR-V to a pipeline.

use dixel::{
    Compiled, Compiler, Options, Result, Source,
    ir::{Binding, ResourceClass},
};

pub const VERTEX: &str = "#version 450
    layout(location = 0) out vec3 normal;
    layout(location = 1) out vec2 uv;
    void main() { normal = vec3(1); uv = vec2(2); gl_Position = vec4(gl_VertexIndex); }";

pub const FRAGMENT: &str = "#version 450
    layout(set = 1, binding = 2) uniform sampler2D albedo;
    layout(push_constant) uniform Push { vec4 tint; } push;
    layout(location = 1) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(albedo, uv) * push.tint; }";

pub fn options(profile: &str) -> Options {
    Options::new(profile.parse().unwrap()).with_validation()
}

pub fn compile(name: &str, contents: impl AsRef<[u8]>, options: &Options) -> Result<Compiled> {
    Compiler::new().compile_source(Source::memory(name, &contents), options)
}

#[test]
fn registers_follow_bindings_or_the_map() {
    let registers = |options: &Options| {
        let reflection = compile("a.frag", FRAGMENT, options).unwrap().reflection().unwrap();
        ["albedo", "albedo_sampler", "push"].map(|name| reflection.resource(name).unwrap().binding)
    };
    let at = |(space, register)| Binding::new(space, register);
    assert_eq!(registers(&options("ps_6_0")), [(1, 2), (1, 2), (255, 0)].map(at));
    let mapped = options("ps_6_0").with_register(1, 2, ResourceClass::Sampler, Binding::new(3, 4));
    assert_eq!(registers(&mapped.with_push_constants(Binding::new(5, 6))), [(1, 2), (3, 4), (5, 6)].map(at));
}

#[test]
fn a_name_parts_a_variable_from_the_others_at_its_binding() {
    let bindless = "#version 450
        layout(binding = 0) uniform texture2D planes[];
        layout(binding = 0) uniform texture3D volumes[];
        layout(set = 1, binding = 0) buffer Floats { float floats[]; };
        layout(set = 1, binding = 0) buffer Words { uint words[]; };
        void main() {
            floats[0] = texelFetch(planes[words[1]], ivec2(0), 0).x + texelFetch(volumes[words[2]], ivec3(0), 0).x;
        }";
    assert!(compile("a.comp", bindless, &options("cs_6_0")).unwrap_err().to_string().contains("overlaps"));
    let moved = options("cs_6_0")
        .with_register(0, 0, ResourceClass::Srv, Binding::new(8, 0))
        .with_register_by_name("volumes", ResourceClass::Srv, Binding::new(9, 0))
        .with_register_by_name("Words", ResourceClass::Uav, Binding::new(1, 5));
    let flags = "a.comp -T cs_6_0 --register 0:0=t0,space8 --register volumes=t0,space9 --register Words=u5,space1";
    let compiled = compile("a.comp", bindless, &moved).unwrap();
    assert!(compiled.output == Compiler::new().compile_file(flags.split(' '), |_| Ok(bindless.into())).unwrap().output);
    let reflection = compiled.reflection().unwrap();
    let found = ["planes", "volumes", "Floats", "Words"].map(|name| reflection.resource(name).unwrap().binding);
    assert_eq!(found.map(|it| (it.space(), it.register())), [(8, 0), (9, 0), (1, 0), (1, 5)]);
}

#[test]
fn a_name_moves_a_block_that_has_no_binding() {
    let to = Binding::new(7, 8);
    let moved = |profile, name| options(profile).with_register_by_name(name, ResourceClass::Cbv, to);
    let pushed = compile("a.frag", FRAGMENT, &moved("ps_6_0", "push").with_push_constants(Binding::new(5, 6)));
    assert_eq!(pushed.unwrap().reflection().unwrap().resource("push").unwrap().binding, to);
    let miss = "#version 460
        layout(shaderRecordEXT) buffer Record { vec4 sky; } record;
        layout(location = 0) rayPayloadInEXT vec4 colour;
        void main() { colour = record.sky; }";
    let recorded = compile("a.rmiss", miss, &moved("lib_6_3", "record"));
    assert_eq!(recorded.unwrap().reflection().unwrap().resource("record").unwrap().binding, to);
}

#[test]
fn an_array_that_covers_a_later_binding_says_what_to_do() {
    for (length, extent) in [("4", "`maps` takes 4 registers"), ("", "`maps` takes the rest of its space")] {
        let shader = format!(
            "#version 450
            layout(binding = 0) uniform sampler2D maps[{length}];
            layout(binding = 1) uniform sampler2D noise;
            void main() {{ gl_Position = texture(maps[gl_VertexIndex], texture(noise, vec2(0)).xy); }}"
        );
        let message = compile("a.vert", shader, &options("vs_6_0")).unwrap_err().to_string();
        assert!(message.contains(extent) && message.contains("`--register`"), "{message}");
    }
}

#[test]
fn a_type_with_too_many_members_is_refused_at_its_line() {
    let doubling = String::from_iter((0..20).map(|at| format!("struct S{} {{ S{at} a, b; }};\n", at + 1)));
    let shader = format!("#version 450\nstruct S0 {{ float x; }};\n{doubling} S20 large; void main() {{}}");
    let error = compile("a.vert", shader, &options("vs_6_0")).unwrap_err();
    assert_eq!((error.code(), error.diagnostics()[0].line()), (dixel::Code::Limit, Some(17)), "{error}");
}

#[test]
fn a_flag_that_moves_a_register_is_checked() {
    let run = |flag: &str| {
        Compiler::new()
            .compile_file(["a.frag", "-T ps_6_0", flag], |_| Ok(FRAGMENT.into()))
            .map_err(|it| it.to_string())
    };
    let reflection = run("--push-constants b3, space4").unwrap().reflection().unwrap();
    assert_eq!(reflection.resource("push").unwrap().binding, Binding::new(4, 3));
    for (flag, cause) in [
        ("--push-constants t0", "no register of constants"),
        ("--register t0", "must have the form"),
        ("--register =t0", "must have the form"),
        ("--register 1:x=t0", "`x` is no number"),
        ("--register 1:2=é0", "no register such as"),
        ("--register 1:2=t", "is no number"),
        ("--register 1:2=t0,1", "no space such as"),
        ("--register 1:2=t4294967295", "past the last register"),
    ] {
        let message = run(flag).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn reflection_leaves_out_only_what_is_too_narrow_for_the_target() {
    let shader = "#version 450
        struct Light { float power; uint8_t kind; f16vec2 cone; float16_t spare[4]; };
        layout(binding = 0, scalar) uniform Scene { Light sun; float16_t haze; float16_t fog; Light lamps[2]; };
        void main() { gl_Position = vec4(sun.power + lamps[gl_VertexIndex].power); }";
    let offsets = |options: &Options| {
        let reflection = compile("a.vert", shader, options).unwrap().reflection().unwrap();
        let variables = &reflection.constant_buffers[0].variables;
        ["sun", "fog", "lamps._1.power", "lamps._1.kind", "lamps._1.cone"]
            .map(|name| variables.iter().find(|it| it.name == name).map(|it| it.offset))
    };
    assert_eq!(offsets(&options("vs_6_2")), [Some(0), None, Some(44), None, None]);
    let native = Options::new(options("vs_6_2").target().with_native_16bit_types().unwrap()).with_validation();
    assert_eq!(offsets(&native), [Some(0), Some(20), Some(44), None, Some(50)]);
}

#[test]
fn precise_holds_for_a_built_in() {
    let is_fast = |declaration: &str| {
        let control = format!(
            "#version 450
            layout(vertices = 1) out; layout(location = 0) in float detail[]; {declaration}
            void main() {{ gl_TessLevelOuter[0] = 3 * detail[0]; }}"
        );
        let options =
            options("hs_6_0").with_link_to_memory("a.tese", "#version 450\nlayout(isolines) in; void main() {}");
        dixel::validation::disassemble(&compile("a.tesc", control, &options).unwrap().output)
            .unwrap()
            .contains("fmul fast")
    };
    assert_eq!(["", "precise gl_TessLevelOuter;"].map(is_fast), [true, false]);
}

#[test]
fn views_that_share_an_input_attachment_are_warned_of() {
    let warnings = |factor: &str| {
        let fragment = format!(
            "#version 450
            layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
            layout(location = 0) out vec4 colour;
            void main() {{ colour = {factor} * subpassLoad(albedo); }}"
        );
        compile("a.frag", fragment, &options("ps_6_1")).unwrap().warnings
    };
    assert_eq!(warnings("2"), "");
    assert!(warnings("gl_ViewIndex").contains("every view reads the same"));
}

#[test]
fn an_error_in_glsl_has_its_place() {
    let error =
        compile("a.frag", FRAGMENT.replace("push.tint", "push.hue"), &options("ps_6_0")).unwrap_err().to_string();
    assert!(error.contains("a.frag:6:") && error.contains("hue"), "{error}");
}

#[test]
fn what_is_not_spirv_is_an_error() {
    let header = [0x0723_0203u32, 0x1_0000, 0, 10, 0];
    for rest in [&[][..], &[0], &[0xffff_0011], &[0x2_0011, 0xffff]] {
        let bytes = Vec::from_iter(header.iter().chain(rest).flat_map(|word| word.to_le_bytes()));
        for length in [3, 8, bytes.len()] {
            assert!(compile("a.spv", &bytes[..length], &options("cs_6_0")).unwrap_err().to_string().contains("a.spv"));
        }
    }
}

fn inst(opcode: u32, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | opcode], operands].concat()
}

/// A module whose ids are below 64.
fn assemble(insts: &[Vec<u32>]) -> Vec<u8> {
    let header = [0x0723_0203, 0x1_0000, 0, 64, 0];
    header.iter().chain(insts.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn a_block_that_two_arms_share_has_its_variables_in_each() {
    let [void, signature, float, bool, output_pointer, local_pointer, two, yes, no, color, main, local, loaded, sum] =
        std::array::from_fn(|at| 1 + at as u32);
    let [first, left, right, shared, end] = std::array::from_fn(|at| 20 + at as u32);
    let bytes = assemble(&[
        inst(17, &[1]),                               // OpCapability Shader
        inst(14, &[0, 1]),                            // OpMemoryModel Logical GLSL450
        inst(15, &[4, main, u32::from(b'm'), color]), // OpEntryPoint Fragment
        inst(71, &[color, 30, 0]),                    // OpDecorate Location
        inst(19, &[void]),                            // OpTypeVoid
        inst(33, &[signature, void]),                 // OpTypeFunction
        inst(22, &[float, 32]),                       // OpTypeFloat
        inst(20, &[bool]),                            // OpTypeBool
        inst(32, &[output_pointer, 3, float]),        // OpTypePointer Output
        inst(32, &[local_pointer, 7, float]),         // OpTypePointer Function
        inst(43, &[float, two, 2f32.to_bits()]),      // OpConstant
        inst(41, &[bool, yes]),                       // OpConstantTrue
        inst(42, &[bool, no]),                        // OpConstantFalse
        inst(59, &[output_pointer, color, 3]),        // OpVariable Output
        inst(54, &[void, main, 0, signature]),        // OpFunction
        inst(248, &[first]),                          // OpLabel
        inst(59, &[local_pointer, local, 7]),         // OpVariable Function
        inst(247, &[end, 0]),                         // OpSelectionMerge
        inst(250, &[no, left, right]),                // OpBranchConditional
        inst(248, &[left]),                           // OpLabel
        inst(250, &[yes, shared, end]),               // OpBranchConditional
        inst(248, &[right]),                          // OpLabel
        inst(249, &[shared]),                         // OpBranch
        inst(248, &[shared]),                         // OpLabel
        inst(129, &[float, sum, two, two]),           // OpFAdd
        inst(62, &[local, sum]),                      // OpStore
        inst(61, &[float, loaded, local]),            // OpLoad
        inst(62, &[color, loaded]),                   // OpStore
        inst(249, &[end]),                            // OpBranch
        inst(248, &[end]),                            // OpLabel
        inst(253, &[]),                               // OpReturn
        inst(56, &[]),                                // OpFunctionEnd
    ]);
    let compiled = compile("a.spv", bytes, &options("ps_6_0")).unwrap();
    let listing = dixel::validation::disassemble(&compiled.output).unwrap();
    assert!(listing.contains("i8 0, float 4.000000e+00)"), "{listing}");
}

#[test]
fn a_literal_is_no_use_of_the_variable_with_that_id() {
    let [void, signature, float, output_pointer, local_pointer, main, label, local, set, operation] =
        std::array::from_fn(|at| 20 + at as u32);
    let set_name = b"OpenCL.DebugInfo.100\0\0\0\0".as_chunks().0.iter().copied().map(u32::from_le_bytes);
    let import = Vec::from_iter([set].into_iter().chain(set_name));
    // The function's control is 1, the class of its variable is 7, and its debug operation is 2.
    for depth in [1, 7, 2] {
        let bytes = assemble(&[
            inst(17, &[1]),                               // OpCapability Shader
            inst(11, &import),                            // OpExtInstImport
            inst(14, &[0, 1]),                            // OpMemoryModel Logical GLSL450
            inst(15, &[4, main, u32::from(b'm'), depth]), // OpEntryPoint Fragment
            inst(16, &[main, 7]),                         // OpExecutionMode OriginUpperLeft
            inst(71, &[depth, 11, 22]),                   // OpDecorate BuiltIn FragDepth
            inst(19, &[void]),                            // OpTypeVoid
            inst(33, &[signature, void]),                 // OpTypeFunction
            inst(22, &[float, 32]),                       // OpTypeFloat
            inst(32, &[output_pointer, 3, float]),        // OpTypePointer Output
            inst(32, &[local_pointer, 7, float]),         // OpTypePointer Function
            inst(59, &[output_pointer, depth, 3]),        // OpVariable Output
            inst(54, &[void, main, 1, signature]),        // OpFunction Inline
            inst(248, &[label]),                          // OpLabel
            inst(59, &[local_pointer, local, 7]),         // OpVariable Function
            inst(12, &[void, operation, set, 30, 2]),     // OpExtInst DebugOperation Minus
            inst(253, &[]),                               // OpReturn
            inst(56, &[]),                                // OpFunctionEnd
        ]);
        let reflection = compile("a.spv", bytes, &options("ps_6_0")).unwrap().reflection().unwrap();
        assert!(reflection.outputs.is_empty(), "%{depth} replaces the rasteriser's depth");
    }
}

#[test]
fn a_compiler_reads_spirv_alike_whatever_it_read_before() {
    let module = |name, text, profile| {
        let arguments = [name, "-T", profile, "-spirv"];
        (Compiler::new().compile_file(arguments, |_| Ok(Vec::from(text))).unwrap().output, options(profile))
    };
    let modules = [module("a.vert", VERTEX, "vs_6_0"), module("a.frag", FRAGMENT, "ps_6_0")];
    let mut reused = Compiler::new();
    for (bytes, options) in modules.iter().cycle().take(4) {
        let again = reused.compile_source(Source::memory("a.spv", bytes), options).unwrap();
        assert!(again.output == compile("a.spv", bytes, options).unwrap().output);
    }
}

#[test]
fn spirv_is_read_at_any_address_and_in_either_byte_order() {
    let written = Compiler::new().compile_file(["a.vert", "-T", "vs_6_0", "-spirv"], |_| Ok(Vec::from(VERTEX)));
    let (little, options) = (written.unwrap().output, options("vs_6_0"));
    let big = Vec::from_iter(little.chunks(4).flat_map(|word| word.iter().rev().copied()));
    let wanted = compile("a.spv", &little, &options).unwrap().output;
    for bytes in [little, big] {
        for shift in 0..4 {
            let shifted = [&vec![0; shift][..], &bytes].concat();
            assert!(compile("a.spv", &shifted[shift..], &options).unwrap().output == wanted);
        }
    }
}

#[test]
fn deep_nesting_needs_no_large_stack_from_the_caller() {
    let shader = |functions: String, value: String| {
        let head = "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer B { int x; };";
        let source = format!("{head} {functions} void main() {{ x = {value}; }}");
        let small_stack = std::thread::Builder::new().stack_size(1 << 20);
        small_stack.spawn(|| compile("deep.comp", source, &options("cs_6_0"))).unwrap().join().unwrap()
    };
    let brackets = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    let calls = |depth: usize| {
        let callers = String::from_iter((0..depth).map(|at| format!("int f{}() {{ return f{at}() + 1; }}", at + 1)));
        shader(format!("int f0() {{ return x; }} {callers}"), format!("f{depth}()"))
    };
    let choices = String::from_iter((0..300).map(|at| format!("x == {at} ? {} : ", at * at)));
    shader(String::new(), choices + "0").unwrap();
    shader(String::new(), brackets(8000)).unwrap();
    calls(500).unwrap();
    for refused in [shader(String::new(), brackets(9000)), calls(9000)] {
        assert_eq!(refused.unwrap_err().code(), dixel::Code::Limit);
    }
}

/// The listing of a compute shader with a buffer `cells`, and a uniform array `rows`.
fn compute_listing(text: &str) -> String {
    let start = "#version 450
        layout(binding = 0) buffer Cells { uint cells[]; };
        layout(binding = 1) uniform Rows { uvec4 rows[128]; };";
    let compiled = compile("a.comp", format!("{start} {text}"), &options("cs_6_0")).unwrap();
    dixel::validation::disassemble(&compiled.output).unwrap()
}

#[test]
fn a_long_array_is_not_copied_to_be_indexed() {
    let table = |length: u32| {
        let numbers = Vec::from_iter((0..length).map(|index| (index * index).to_string()));
        format!("uint table[{length}] = {{ {} }};", numbers.join(", "))
    };
    let lookup = "cells[0] = table[cells[0]];";
    for text in [
        format!("const {} void main() {{ {} }}", table(5000), lookup.repeat(500)),
        format!("{} void main() {{ {lookup} }}", table(5000)),
        format!("void main() {{ for (uint i = 0; i < cells[1]; i++) {{ {} {lookup} }} }}", table(5000)),
        "uint pick(uvec4 copy[128]) { return copy[cells[0]].x; } void main() { cells[0] = pick(rows); }".into(),
    ] {
        assert!(!compute_listing(&text).contains("alloca"), "{text:.100}");
    }
}

/// Had their guards been taken for constant ends, their trials would have left no room for the last loop's.
#[test]
fn a_guarded_loop_with_a_computed_count_is_given_up_at_once() {
    let work = "x = sin(x);".repeat(200);
    let guarded = format!("[[unroll]] for (uint i = 0; i < cells[1]; i += cells[2]) {{ {work} }}").repeat(8);
    let last = "[[unroll]] for (int i = 0; i < 600; i++) x = cos(x);";
    let listing =
        compute_listing(&format!("void main() {{ float x = cells[0]; {guarded} {last} cells[0] = uint(x); }}"));
    assert_eq!(listing.matches("@dx.op.unary.f32(i32 12,").count(), 600);
}

#[test]
fn an_array_is_not_copied_to_be_changed_by_a_function() {
    let listing = compute_listing(
        "void push(inout uint stack[64], inout int depth, uint node) { stack[depth++] = node; }
        void main() {
            uint stack[64];
            int depth = 0;
            for (uint i = 0; i < cells[1]; i++) push(stack, depth, cells[i]);
            cells[0] = stack[cells[2]];
        }",
    );
    assert_eq!(listing.matches("alloca").count(), 1);
}
