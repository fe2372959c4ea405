//! GLSL, held against the SPIR-V that glslang made of it.

use std::fs;

use dixel_conformance::{Scratch, corpus, in_parallel, in_repository, job::Job, khronos, ours};
use dixel_evaluator::{RUNS, Verdict, compare};

/// The module beside each of these was made from another text. With one made afresh, they agree.
const STALE: [&str; 4] = [
    "raytracingbasic/closesthit.rchit",
    "raytracingcallable/closesthit.rchit",
    "raytracingreflections/closesthit.rchit",
    "ssao/gbuffer.frag",
];

/// The project's own, and those of the given corpora.
fn twins() -> Vec<[Job; 2]> {
    let files = fs::read_dir(in_repository("conformance/tests/all/vulkan")).unwrap().map(|entry| entry.unwrap().path());
    let own =
        files.filter(|file| file.extension().is_some_and(|it| it == "comp") && file.with_extension("spv").is_file());
    let mut twins =
        Vec::from_iter(own.map(|file| [&file, &file.with_extension("spv")].map(|it| Job::new(it, ["-T", "cs_6_0"]))));

    let cases = corpus::given().unwrap_or_default();
    // HLSL may have a module beside it too, but keeps its own semantics.
    for text in cases.iter().filter(|case| !case.is_hlsl() && !STALE.iter().any(|stale| case.file.ends_with(stale))) {
        let module = text.file.with_added_extension("spv");
        twins.extend(cases.iter().find(|case| case.file == module).map(|module| [text.job(), module.job()]));
    }
    twins
}

#[test]
fn glsl_computes_what_its_spirv_does() {
    let twins = twins();
    let verdicts = in_parallel(&twins, |jobs| {
        let [text, module] = jobs.each_ref().map(|job| ours::compile(job).unwrap());
        (jobs[0].to_string(), compare(&text, &module, RUNS).verdict)
    });
    let different = Vec::from_iter(verdicts.iter().filter(|(_, verdict)| *verdict != Verdict::Same));
    println!("{} of {} twins are the same", twins.len() - different.len(), twins.len());
    assert!(!twins.is_empty() && different.is_empty(), "{different:#?}");
}

/// Computes vertex `i` and primitive `i`, of `count` each.
const MESH: &str = "#version 460
    #extension GL_EXT_mesh_shader : require
    layout(local_size_x = 4) in;
    layout(triangles, max_vertices = 8, max_primitives = 8) out;
    layout(binding = 0) uniform Constants { vec4 places[8]; uint size; };
    layout(location = 0) out vec2 uv[];
    layout(location = 1) perprimitiveEXT out uint tag[];
    void vertex(uint i) { gl_MeshVerticesEXT[i].gl_Position = places[i]; uv[i].y = places[i].w; uv[i].x = i; }
    void primitive(uint i) { gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, i, 1); tag[i] = 3 * i; }
    void main() { uint own = gl_LocalInvocationIndex, count = size % 4 * 2;";

#[test]
fn a_staged_mesh_is_that_of_a_shader_which_sets_its_counts_once() {
    let scratch = Scratch::new("staged-meshes");
    let compile = |name, body: &str, flag: Option<&str>| {
        let file = scratch.write(name, format!("{MESH} {body} }}"));
        ours::compile(&Job::new(&file, ["-T", "ms_6_5"]).with(flag)).unwrap()
    };
    let once = "barrier(); barrier(); SetMeshOutputsEXT(count, count);
        for (uint i = own; i < count; i += 4) vertex(i);
        for (uint i = own; i < count; i += 4) primitive(i);";
    let backwards = "for (uint i = 3 - own; i < count; i += 4) { primitive(i); vertex(i); }";
    for counts in [
        "if (count == 0) { SetMeshOutputsEXT(0, 0); return; } SetMeshOutputsEXT(count, count);",
        "if (own == 0) SetMeshOutputsEXT(count, count);",
        "if (count == 2) SetMeshOutputsEXT(2, 2); else if (count > 2) SetMeshOutputsEXT(count, count);",
    ] {
        for flag in [None, Some("--flip-y")] {
            let [staged, direct] =
                [compile("a.mesh", &format!("{counts} {backwards}"), flag), compile("b.mesh", once, flag)];
            assert_eq!(compare(&staged, &direct, RUNS).verdict, Verdict::Same, "{counts} {flag:?}");
        }
    }
    let by_corner = "SetMeshOutputsEXT(count, count);
        for (uint i = own; i < count; i += 4) {
            vertex(i); tag[i] = 3 * i;
            gl_PrimitiveTriangleIndicesEXT[i].y = i;
            for (uint corner = 0; corner < 3; corner += 2) gl_PrimitiveTriangleIndicesEXT[i][corner] = corner / 2;
        }";
    assert_eq!(
        compare(&compile("a.mesh", by_corner, None), &compile("b.mesh", once, None), RUNS).verdict,
        Verdict::Same
    );
    let other = compile("c.mesh", &format!("if (own == 0) SetMeshOutputsEXT(count, count / 2); {backwards}"), None);
    assert!(matches!(compare(&other, &compile("b.mesh", once, None), RUNS).verdict, Verdict::Different(_)));
}

#[test]
fn a_control_shaders_initialisers_come_before_all_its_invocations() {
    let scratch = Scratch::new("control-initialisers");
    let assembly = in_repository("conformance/tests/evaluated/initialisers.spvasm");
    let text = "#version 450
        layout(vertices = 2) out; layout(isolines, equal_spacing) in; layout(location = 0) out float points[];
        void main() {
            points[gl_InvocationID] = float[](3, 7)[gl_InvocationID];
            if (gl_InvocationID == 0) gl_TessLevelOuter = float[](7, 3, 3, 3);
        }";
    let files = [khronos::assemble(&scratch, &assembly), scratch.write("twin.tesc", text)];
    let [module, twin] = files.map(|file| ours::compile(&Job::new(&file, ["-T", "hs_6_0"])).unwrap());
    assert_eq!(compare(&module, &twin, RUNS).verdict, Verdict::Same);
}

#[test]
fn a_discard_ends_the_loops_of_its_callers() {
    let scratch = Scratch::new("discards");
    let compile = |name, repetition: &str| {
        let text = format!(
            "#version 450
            layout(location = 0) in float start; layout(location = 0) out float colour;
            uint inner(uint x) {{ if (x % 4 == 3) discard; return x + 1; }}
            uint outer(uint x) {{ return inner(x); }}
            void main() {{ uint x = uint(abs(8 * start)); {repetition} colour = x; }}"
        );
        ours::compile(&Job::new(&scratch.write(name, text), ["-T", "ps_6_0"])).unwrap()
    };
    let direct = compile("direct.frag", "for (; x % 8 != 6; x++) if (x % 4 == 3) discard;");
    for repetition in ["while (x % 8 != 6) x = outer(x);", "for (; x % 8 != 6; x = inner(x)) {}"] {
        assert_eq!(compare(&compile("calls.frag", repetition), &direct, RUNS).verdict, Verdict::Same, "{repetition}");
    }
}
