//! Making the stages of a pipeline from GLSL fit each other.

use dixel::{Compiled, Options, Result, reflection::SignatureEntry};

use crate::vulkan::{FRAGMENT, VERTEX, compile, options};

#[test]
fn linked_varyings_line_up() {
    let place = |entries: &[SignatureEntry]| {
        entries.iter().find(|it| it.semantic == "LOC" && it.index == 1).map(|it| (it.register, it.mask)).unwrap()
    };
    let reflect = |name, text, options: &Options| compile(name, text, options).unwrap().reflection().unwrap();
    let read = place(&reflect("a.frag", FRAGMENT, &options("ps_6_0")).inputs);
    assert_ne!(place(&reflect("a.vert", VERTEX, &options("vs_6_0")).outputs), read);
    let linked = options("vs_6_0").with_link_to_memory("a.frag", FRAGMENT);
    assert_eq!(place(&reflect("a.vert", VERTEX, &linked).outputs), read);

    let hlsl = "float4 main(float4 pixel : SV_POSITION, float2 uv : loc1) : SV_Target { return pixel + uv.x; }";
    let linked = options("vs_6_0").with_link_to_memory("a.hlsl", hlsl);
    assert_eq!(place(&reflect("a.vert", VERTEX, &linked).outputs), (Some(1), 0b11));
    for other in [hlsl.replace("loc", "TEXCOORD"), hlsl.replace("uv :", "uv[2] :").replace("uv.x", "uv[1].x")] {
        let linked = options("vs_6_0").with_link_to_memory("a.hlsl", other);
        assert!(compile("a.vert", VERTEX, &linked).unwrap_err().to_string().contains("a location is one scalar"));
    }
}

#[test]
fn a_linked_stage_has_the_built_ins_that_the_next_one_declares() {
    let passing = "layout(location = 0) out vec4 place; void main() { place = vec4(gl_VertexIndex); }";
    let clipping = "void main() { gl_Position = vec4(1); gl_ClipDistance[0] = 1; }";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0) in vec4 place[];
        void main() { gl_Position = place[gl_in.length() - 1]; EmitVertex(); }";
    let layered = "layout(location = 0) out vec3 colour;
        void main() { colour = vec3(gl_Layer, gl_ClipDistance[1], gl_FragCoord.x); }";
    let numbered = "layout(location = 0) out int id; void main() { id = gl_PrimitiveID; }";
    let control = "layout(vertices = 1) out; layout(location = 0) out vec4 place[];
        void main() { place[gl_InvocationID] = vec4(1); }";
    let evaluation = "layout(isolines) in; layout(location = 0) in vec4 place[];
        void main() { gl_Position = place[0] * gl_in.length(); }";
    let linked = |(name, profile, text): (&str, &str, &str), (other, _, theirs): (&str, &str, &str)| {
        let options = options(profile).with_link_to_memory(other, format!("#version 450\n{theirs}"));
        compile(name, format!("#version 450\n{text}"), &options).map(|compiled| compiled.reflection().unwrap())
    };
    let places = |entries: &[SignatureEntry]| {
        Vec::from_iter(entries.iter().map(|it| (it.semantic.clone(), it.index, it.register, it.mask)))
    };
    for (earlier, later) in [
        (("a.vert", "vs_6_0", passing), ("a.geom", "gs_6_0", geometry)),
        (("a.vert", "vs_6_0", clipping), ("a.frag", "ps_6_0", layered)),
        (("a.geom", "gs_6_0", geometry), ("a.frag", "ps_6_0", numbered)),
        (("a.tesc", "hs_6_0", control), ("a.tese", "ds_6_0", evaluation)),
    ] {
        let written = places(&linked(earlier, later).unwrap().outputs);
        let read = places(&linked(later, earlier).unwrap().inputs);
        assert!(!read.is_empty() && read.iter().all(|it| written.contains(it)), "{written:?} and {read:?}");
    }
    let reading = evaluation.replace("gl_in.length()", "gl_in[0].gl_Position");
    let error = linked(("a.tese", "ds_6_0", &reading), ("a.tesc", "hs_6_0", control)).unwrap_err();
    assert!(error.to_string().contains("the control shader does not write SV_Position"), "{error}");
}

#[test]
fn linked_distances_lie_in_the_same_place_or_are_refused() {
    let linked = |written: u32, read: u32| -> Result<_> {
        let vertex = format!(
            "#version 450
            out float gl_ClipDistance[{written}]; out float gl_CullDistance[2];
            void main() {{ gl_Position = vec4(1); gl_ClipDistance[0] = 1; gl_CullDistance[0] = 2; }}"
        );
        let fragment = format!(
            "#version 450
            in float gl_ClipDistance[{read}]; in float gl_CullDistance[2]; layout(location = 0) out float sum;
            void main() {{ sum = gl_ClipDistance[0] + gl_CullDistance[0]; }}"
        );
        let inputs = compile("a.frag", &fragment, &options("ps_6_0"))?.reflection()?.inputs;
        let linked = options("vs_6_0").with_link_to_memory("a.frag", fragment);
        let outputs = compile("a.vert", vertex, &linked)?.reflection()?.outputs;
        Ok([outputs, inputs].map(|signature| {
            let culling = signature.into_iter().find(|it| it.semantic == "SV_CullDistance").unwrap();
            (culling.register, culling.mask)
        }))
    };
    for (written, read) in [(2, 2), (1, 2), (4, 3), (2, 5)] {
        let [output, input] = linked(written, read).unwrap();
        assert_eq!(output, input, "{written} and {read}");
    }
    for (written, read) in [(2, 1), (3, 2)] {
        assert!(linked(written, read).unwrap_err().to_string().contains("fewer distances before SV_CullDistance"));
    }
}

#[test]
fn a_mesh_shader_has_the_payload_of_its_task_shader() {
    let task = |payload| format!("#version 460\n{payload} void main() {{ EmitMeshTasksEXT(1, 1, 1); }}");
    let mesh = |payload| {
        format!("#version 460\n{payload} layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() {{}}")
    };
    let linked = |own, theirs| {
        compile("a.mesh", mesh(own), &options("ms_6_5").with_link_to_memory("a.task", task(theirs))).unwrap()
    };
    // The size ends the record of either stage's state, which starts with the node of its threads.
    let bytes = |compiled: Compiled| {
        let listing = dixel::validation::disassemble(&compiled.output).unwrap();
        let state = regex::Regex::new(r"= !\{![0-9]+(?:, i32 [0-9]+)*, i32 ([0-9]+)\}").unwrap();
        state.captures(&listing).unwrap()[1].parse::<u32>().unwrap()
    };
    let declared = "taskPayloadSharedEXT vec3 unread;";
    for (payload, size) in [("", 4), (declared, 12)] {
        let sent = compile("a.task", task(payload), &options("as_6_5")).unwrap();
        assert_eq!([sent, linked(payload, payload)].map(bytes), [size; 2]);
    }
    assert!(linked("", declared).warnings.contains("payload"));

    let counting = mesh("").replace("{}", "{ SetMeshOutputsEXT(gl_NumWorkGroups.x, 0); }");
    let error = compile("a.mesh", counting, &options("ms_6_5").with_link_to_memory("a.task", task(""))).unwrap_err();
    assert!(error.to_string().contains("how many groups"), "{error}");
}
