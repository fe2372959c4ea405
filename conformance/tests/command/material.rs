//! The example that turns a material graph into a pixel shader, drawn.

use dixel_conformance::{Scratch, dxrun, run_example};
use serde_json::json;

use crate::compile_both;

#[test]
fn the_material_example_blends_its_nodes() {
    let scratch = Scratch::new("material");
    run_example("material_graph", &scratch);
    let source = "void main(uint id : SV_VertexID, out float2 place : TEXCOORD, out float4 position : SV_Position) {
        place = 0.5; position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }";
    let (_, vertex) =
        compile_both(&scratch, &[(scratch.write("cover.hlsl", source), "-T vs_6_0".to_owned())]).remove(0);
    let texel =
        |register, data| json!({"register": register, "type": "f32", "channels": 4, "size": [1, 1], "data": data});
    let job = json!({
        "draw": {"vertices": 3},
        "samplers": [{"register": "s0"}],
        "resources": [
            {"register": "b0", "type": "f32", "data": [0.5, 0.25, 1, 1]},
            texel("t0", [1.0, 1.0, 0.5, 0.0]),
            texel("t1", [0.0, 1.0, 0.5, 0.25]),
            {"register": "o0", "type": "f32", "channels": 4, "size": [1, 1], "count": 4, "expect": [0.5, 0.5, 0.3125, 0.25]},
        ],
    });
    dxrun::outputs(&[&vertex.unwrap(), &scratch.path("material.dxil")], &job);
}
