//! `-spirv`. `conformance/tests/spirv` validates and runs the modules.

use dixel::{
    Compiler, Options, Source, Target, VulkanVersion,
    ir::{Binding, Builder, EntryPoint, Pipeline, ResourceType, Type},
    pack::Pack,
};
use spirv::{BuiltIn, Capability, Decoration, ExecutionModel, Op, StorageClass};

use crate::{Folder, HLSL, WGSL};

struct Module(Vec<u32>);

fn text(words: &[u32]) -> String {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).map(char::from).collect()
}

impl Module {
    fn read(bytes: &[u8]) -> Self {
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        assert_eq!(words[0], spirv::MAGIC_NUMBER);
        Self(words)
    }

    fn of(name: &str, source: &str, flags: &str) -> Self {
        Self::read(&Folder::with(name, source).compile(&format!("{name} -spirv {flags}")))
    }

    fn minor_version(&self) -> u32 {
        self.0[1] >> 8 & 0xff
    }

    /// The operands of each instruction with this opcode.
    fn all(&self, op: Op) -> Vec<&[u32]> {
        let (mut rest, mut found) = (&self.0[5..], Vec::new());
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
            found.extend((first & 0xffff == op as u32).then_some(&instruction[1..]));
        }
        found
    }

    #[track_caller]
    fn id(&self, name: &str) -> u32 {
        self.all(Op::Name).iter().find(|it| text(&it[1..]) == name).unwrap_or_else(|| panic!("no `{name}`"))[0]
    }

    /// Its operand, for each id that has it.
    fn decorations(&self, decoration: Decoration) -> Vec<(u32, u32)> {
        let all = self.all(Op::Decorate).into_iter().filter(|it| it[1] == decoration as u32);
        all.map(|it| (it[0], it[2])).collect()
    }

    #[track_caller]
    fn decoration(&self, name: &str, decoration: Decoration) -> u32 {
        let id = self.id(name);
        self.decorations(decoration).iter().find(|it| it.0 == id).unwrap().1
    }

    fn set_and_binding(&self, name: &str) -> [u32; 2] {
        [Decoration::DescriptorSet, Decoration::Binding].map(|it| self.decoration(name, it))
    }

    fn offsets(&self, name: &str) -> Vec<u32> {
        let is_offset = |it: &&[u32]| it[0] == self.id(name) && it[2] == Decoration::Offset as u32;
        self.all(Op::MemberDecorate).into_iter().filter(is_offset).map(|it| it[3]).collect()
    }

    fn capabilities(&self) -> Vec<Capability> {
        self.all(Op::Capability).iter().map(|it| Capability::from_u32(it[0]).unwrap()).collect()
    }

    fn has_built_in(&self, built_in: BuiltIn) -> bool {
        self.decorations(Decoration::BuiltIn).iter().any(|it| it.1 == built_in as u32)
    }

    fn has_variable_in(&self, class: StorageClass) -> bool {
        self.all(Op::Variable).iter().any(|it| it[2] == class as u32)
    }
}

#[test]
fn a_flag_or_a_triple_picks_the_version() {
    let folder = Folder::with("a.hlsl", HLSL);
    for (flags, minor) in [
        ("-T cs_6_0 -spirv", 0),
        ("-T cs_6_0 -spirv -fspv-target-env=vulkan1.1", 3),
        ("-T spirv1.4-unknown-vulkan1.1-compute", 4),
        ("-T cs_6_0 -spirv -fspv-target-env=vulkan1.2", 5),
        ("-T spirv-unknown-vulkan1.3-compute", 6),
    ] {
        let module = Module::read(&folder.compile(&format!("a.hlsl {flags}")));
        assert_eq!(module.minor_version(), minor, "{flags}");
        let [entry] = module.all(Op::EntryPoint)[..] else { panic!("{flags}") };
        assert_eq!((entry[0], &*text(&entry[2..])), (ExecutionModel::GLCompute as u32, "main"));
    }
    let described = folder.run("target spirv-vulkan1.3-pixel").succeeded().stdout;
    assert_eq!(described, "spirv-unknown-vulkan1.3-pixel\nstage: pixel (0)\nshader model: 6.8\nVulkan: vulkan1.3\n");
}

#[test]
fn bindings_come_from_attributes_then_registers_then_gaps() {
    let source = "float scale;
        [[vk::binding(1, 2)]] Texture2D stated : register(t9);
        Texture2D shifted : register(t3, space1);
        Texture2D unused;
        SamplerState first : register(s1);
        [[vk::counter_binding(8)]] RWStructuredBuffer<float> counted : register(u4);
        float4 main(float2 at : AT) : SV_Target {
            return scale * stated.Sample(first, at) + shifted[at] + counted[counted.IncrementCounter()];
        }";
    let module = Module::of("a.hlsl", source, "-T ps_6_0 -fvk-t-shift 100 1");
    let names = ["$Globals", "stated", "shifted", "first", "counted", "counter.var.counted"];
    assert_eq!(names.map(|name| module.set_and_binding(name)), [[0, 0], [2, 1], [1, 103], [0, 1], [0, 4], [0, 8]]);

    let module = Module::of("a.hlsl", source, "-T ps_6_0 -auto-binding-space 5 -fvk-bind-globals 7 3");
    assert_eq!(["$Globals", "first"].map(|name| module.set_and_binding(name)), [[3, 7], [5, 1]]);
}

#[test]
fn what_is_unused_is_declared_where_dxc_declares_it() {
    let source = "struct Pair { Texture2D texture; SamplerState sampler_state; };
        Texture2D unused; cbuffer Block { float number; }; Pair pair;
        float4 main(float2 unread : AT) : SV_Target { return 1; }";
    for (flags, bindings, has_input) in [
        ("", 0, false),
        ("-fspv-preserve-bindings", 4, false),
        ("-fspv-preserve-interface", 0, true),
        ("-Gis", 4, true),
        ("-Gis -fspv-target-env=vulkan1.2", 0, false),
    ] {
        let module = Module::of("a.hlsl", source, &format!("-T ps_6_0 {flags}"));
        let mut found = Vec::from_iter(module.decorations(Decoration::Binding).iter().map(|it| it.1));
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(0..bindings), "{flags}");
        assert_eq!(module.has_variable_in(StorageClass::Input), has_input, "{flags}");
    }
}

#[test]
fn an_array_of_resources_with_two_dimensions_must_be_flattened() {
    let source = "Texture2D grid[2][3]; float4 main() : SV_Target { return grid[1][2][uint2(0, 0)]; }";
    let outcome = Folder::with("a.hlsl", source).run("a.hlsl -T ps_6_0 -spirv -Fo out");
    assert!(outcome.status == 1 && outcome.stderr.contains("have one dimension"), "{}", outcome.stderr);
    let module = Module::of("a.hlsl", source, "-T ps_6_0 -fspv-flatten-resource-arrays");
    assert_eq!(module.decorations(Decoration::Binding)[0].1, 5);
}

#[test]
fn each_layout_has_its_offsets() {
    let source = "cbuffer Block { float a; float3 b; float c[2]; float d; float2x2 e; };
        float main() : SV_Target { return d; }";
    for (flag, offsets) in [
        ("", [0, 4, 16, 48, 64]),
        ("-fvk-use-gl-layout", [0, 16, 32, 64, 80]),
        ("-fvk-use-dx-layout", [0, 4, 16, 36, 48]),
        ("-fvk-use-scalar-layout", [0, 4, 16, 24, 28]),
    ] {
        assert_eq!(Module::of("a.hlsl", source, &format!("-T ps_6_0 {flag}")).offsets("type.Block"), offsets, "{flag}");
    }
}

#[test]
fn a_struct_in_a_raw_buffer_follows_the_layout() {
    let source = "ByteAddressBuffer raw; struct Pair { float a; float4 b; };
        float main() : SV_Target { return raw.Load<Pair>(400).b.x; }";
    for (flag, word) in [("", 104), ("-fvk-use-dx-layout", 101)] {
        let module = Module::of("a.hlsl", source, &format!("-T ps_6_0 {flag}"));
        let index = module.all(Op::AccessChain)[0][4];
        assert!(module.all(Op::Constant).iter().any(|it| it[1..] == [index, word]), "{flag}");
    }
}

#[test]
fn attributes_reach_the_module() {
    let source = "#ifdef __spirv__
        struct Pushed { float a; [[vk::offset(12)]] float b; };
        [[vk::push_constant]] Pushed pushed;
        [[vk::constant_id(7)]] const int steps = 3;
        [[vk::input_attachment_index(2)]] SubpassInput earlier;
        [[vk::location(1)]] float4 main([[vk::location(5)]] float x : X) : SV_Target {
            return x * pushed.b * steps + earlier.SubpassLoad();
        }
        #endif";
    let module = Module::of("a.hlsl", source, "-T ps_6_0");
    assert!(module.has_variable_in(StorageClass::PushConstant));
    assert_eq!(module.offsets("type.PushConstant.Pushed"), [0, 12]);
    assert_eq!(module.decoration("steps", Decoration::SpecId), 7);
    assert_eq!(module.decoration("earlier", Decoration::InputAttachmentIndex), 2);
    assert_eq!(["in.var.X", "out.var.SV_Target"].map(|name| module.decoration(name, Decoration::Location)), [5, 1]);
}

#[test]
fn fmod_is_one_instruction_and_needs_only_its_own_capability() {
    for (ty, needed) in [("half", Some(Capability::Float16)), ("float", None)] {
        for width in 1..=4 {
            let source = format!(
                "RWStructuredBuffer<{ty}{width}> all; [numthreads(1, 1, 1)] void main() {{ all[0] = fmod(all[1], all[2]); }}"
            );
            let module = Module::of("a.hlsl", &source, "-T cs_6_2 -enable-16bit-types");
            assert_eq!(module.all(Op::FRem).len(), 1, "{ty}{width}");
            assert!(
                [Op::FDiv, Op::FMul, Op::ExtInst, Op::CompositeExtract].iter().all(|&op| module.all(op).is_empty())
            );
            let storage = needed.map(|_| Capability::StorageBuffer16BitAccess);
            let [mut actual, mut expected] =
                [module.capabilities(), [Some(Capability::Shader), needed, storage].into_iter().flatten().collect()];
            actual.sort();
            expected.sort();
            assert_eq!(actual, expected);
        }
    }
}

#[test]
fn zi_adds_sources_lines_and_names() {
    let source = "float main(float x : X) : SV_Target {\n    float squared = x * x;\n    return squared + x;\n}\n";
    let [plain, described] = ["", "-Zi"].map(|flag| Module::of("a.hlsl", source, &format!("-T ps_6_0 {flag}")));
    assert!(plain.all(Op::Line).is_empty() && plain.all(Op::String).is_empty());
    assert_eq!(text(&described.all(Op::String)[0][1..]), "a.hlsl");
    assert_eq!(text(&described.all(Op::Source)[0][3..]), source);
    assert!([2, 3].iter().all(|&line| described.all(Op::Line).iter().any(|it| it[1] == line)));
    assert_eq!(described.id("squared"), described.all(Op::FMul)[0][1]);
}

#[test]
fn wgsl_and_glsl_keep_their_interfaces() {
    let wgsl = "var<immediate> scale: f32;
        @group(1) @binding(3) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) { data[groups.x] = scale; }";
    let glsl = "#version 450
        layout(local_size_x = 1) in;
        layout(push_constant) uniform Pushed { float scale; };
        layout(set = 1, binding = 3) buffer Data { float all[]; } data;
        void main() { data.all[gl_NumWorkGroups.x] = scale; }";
    for module in [Module::of("a.wgsl", wgsl, "-T cs_6_0"), Module::of("a.comp", glsl, "-T cs_6_0")] {
        assert_eq!(module.set_and_binding("data"), [1, 3]);
        assert_eq!(module.decorations(Decoration::Binding).len(), 1);
        assert!(module.has_variable_in(StorageClass::PushConstant) && module.has_built_in(BuiltIn::NumWorkgroups));
    }

    let wgsl =
        "@fragment fn main(@builtin(position) at: vec4f, @location(6) x: f32) -> @location(2) f32 { return at.w + x; }";
    let glsl = "#version 450\nlayout(location = 6) in float x; layout(location = 2) out float y;
        void main() { y = gl_FragCoord.w + x; }";
    for module in [Module::of("a.wgsl", wgsl, "-T ps_6_0"), Module::of("a.frag", glsl, "-T ps_6_0")] {
        assert_eq!(Vec::from_iter(module.decorations(Decoration::Location).iter().map(|it| it.1)), [6, 2]);
        assert!(module.has_built_in(BuiltIn::FragCoord) && module.all(Op::FDiv).is_empty());
    }
}

#[test]
fn a_specialisation_constant_of_glsl_is_fixed_with_a_warning() {
    let folder = Folder::with("a.comp", "#version 450\nlayout(local_size_x_id = 1) in; void main() {}");
    assert!(folder.run("a.comp -T cs_6_0 -spirv -Fo out").succeeded().stderr.contains("specialisation constants"));
    let module = Module::read(&folder.compile("a.comp -T cs_6_0 -spirv --override 1=32"));
    assert_eq!(module.all(Op::ExecutionMode)[0][2..], [32, 1, 1]);
}

#[test]
fn an_evaluation_shader_of_glsl_has_one_spacing_and_one_winding() {
    use spirv::ExecutionMode::*;
    for (stated, expected) in [
        ("", [SpacingEqual, VertexOrderCcw, Quads]),
        (", cw, fractional_odd_spacing, cw", [SpacingFractionalOdd, VertexOrderCw, Quads]),
    ] {
        let module =
            Module::of("a.tese", &format!("#version 450\nlayout(quads{stated}) in; void main() {{}}"), "-T ds_6_0");
        let mut modes = Vec::from_iter(module.all(Op::ExecutionMode).iter().map(|it| it[1]));
        modes.sort_unstable();
        assert_eq!(modes, expected.map(|mode| mode as u32));
    }
}

#[test]
fn the_builder_reaches_vulkan() -> dixel::Result<()> {
    let mut b = Builder::new();
    let angles = b.resource("angles", ResourceType::structured_buffer(4).writable(), Binding::new(2, 5))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let index = b.thread_index_in_group()?;
    let angle = b.buffer_load(Type::F32, angles, 0, Some(index))?;
    let wrapped = b.fmod(angle, 360f32)?;
    b.buffer_store(angles, 0, wrapped, Some(index))?;
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [64, 1, 1] }))?;

    let target = "cs_6_0".parse::<Target>()?.with_vulkan(VulkanVersion::V1_2);
    let module = Module::read(&Compiler::new().compile(&b.finish()?, None, target)?);
    assert_eq!((module.set_and_binding("angles"), module.all(Op::FRem).len()), ([2, 5], 1));
    Ok(())
}

#[test]
fn what_was_translated_for_vulkan_is_not_taken_for_anything_else() -> dixel::Result<()> {
    let (mut compiler, options) = (Compiler::new(), Options::new("spirv-unknown-vulkan1.2-compute".parse()?));
    let translated = compiler.translate(Source::memory("a.hlsl", HLSL), &options)?;
    let for_direct3d = compiler.compile(translated.module(), None, "cs_6_0".parse()?).unwrap_err();
    let included = Builder::new().include(translated.module(), "main").unwrap_err();
    assert!([for_direct3d, included].iter().all(|error| error.to_string().contains("translated for Vulkan")));
    Ok(())
}

#[test]
fn a_manifest_builds_modules() {
    let manifest = "flags = ['-spirv']\n[[shader]]\nfile = 'a.wgsl'\nprofile = 'cs_6_0'\noverrides = { size = [2, 8] }";
    let folder = Folder::with("shaders.toml", manifest);
    folder.write("a.wgsl", WGSL);
    folder.run("build shaders.toml").succeeded();
    folder.run("build shaders.toml -o loose").succeeded();
    let pack = folder.read("shaders.dxpack");
    let packed = Pack::read(&pack).unwrap().get("a", &[("size", "8")]).unwrap();
    assert_eq!(packed, folder.read("loose/a.size=8.spv"));
    assert_eq!(Module::read(packed).all(Op::ExecutionMode)[0][2..], [8, 1, 1]);
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let body = "[numthreads(1, 1, 1)] void main() { all[0] = WaveActiveSum(all[1]); }";
    for (declaration, flags, message) in [
        ("", "-fspv-target-env=vulkan1.0", "wave operations need `-fspv-target-env=vulkan1.1`"),
        ("", "-fspv-target-env=vulkan2.0", "the targets are"),
        ("", "-fspv-use-vulkan-memory-model", "`-fspv-use-vulkan-memory-model`"),
        ("", "-fvk-use-gl-layout -fvk-use-dx-layout", "has chosen a layout already"),
        ("", "-fvk-bind-register t0 0 1 1", "no `-fvk-bind-register` names"),
        ("", "-Fre reflection", "cannot go with -spirv"),
        ("", "-Fc listing", "no listing of SPIR-V"),
        ("cbuffer Block { groupshared int tile; };", "", "must stand outside the block"),
        ("[[vk::ext_storage_class(4)]]", "", "vk::ext_storage_class"),
        ("[[vk::image_format(\"r32ui\")]]", "", "belongs before a texture"),
    ] {
        let folder = Folder::with("a.hlsl", format!("{declaration} RWStructuredBuffer<uint> all;\n{body}"));
        let outcome = folder.run(&format!("a.hlsl -T cs_6_0 -spirv -fspv-target-env=vulkan1.1 -Fo out {flags}"));
        assert!(outcome.status != 0 && outcome.stderr.contains(message), "{flags}: {}", outcome.stderr);
        assert_eq!(folder.names(), ["a.hlsl"]);
    }
}
