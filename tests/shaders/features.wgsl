// The optional features whose signatures, bindings or flags need care.
// compile: vertex vs_6_1
// compile: fragment ps_6_1
// compile: blended ps_6_0
// compile: nearer ps_6_0
// compile: video ps_6_0
// compile: probe cs_6_5
// compile: wide cs_6_6 -enable-16bit-types
// compile: task as_6_5
// compile: mesh ms_6_5

enable clip_distances, dual_source_blending, f16, primitive_index;
enable wgpu_binding_array, wgpu_mesh_shader, wgpu_per_vertex, wgpu_ray_query;

struct Clipped {
    @builtin(clip_distances) distances: array<f32, 1>,
    @builtin(position) @invariant position: vec4f,
    @location(1) @interpolate(linear, sample) uv: vec2f,
    @location(0) @interpolate(flat) corner: f32,
}

@vertex
fn vertex(@builtin(view_index) view: u32, @location(0) place: vec4f) -> Clipped {
    return Clipped(array(place.x), place * f32(view), place.zw, place.x);
}

@group(0) @binding(0) var images: binding_array<texture_2d<f32>, 4>;
@group(1) @binding(0) var samplers: binding_array<sampler, 2>;

struct Shaded {
    @builtin(sample_mask) mask: u32,
    @location(1) normal: vec2i,
    @location(0) color: vec4f,
}

@fragment
fn fragment(
    @builtin(sample_index) sample: u32,
    @builtin(sample_mask) mask: u32,
    @builtin(primitive_index) primitive: u32,
    @builtin(barycentric) weights: vec3f,
    @location(1) @interpolate(linear, sample) uv: vec2f,
    @location(0) @interpolate(per_vertex) corners: array<f32, 3>,
) -> Shaded {
    let color = textureSample(images[primitive], samplers[sample], uv) * corners[2] * weights.y;
    return Shaded(mask, vec2i(uv), color);
}

struct Sources {
    @location(0) @blend_src(0) first: vec4f,
    @location(0) @blend_src(1) second: vec4f,
}

@fragment @early_depth_test(force)
fn blended(@location(0) color: vec4f) -> Sources {
    return Sources(color, color.wzyx);
}

@fragment @early_depth_test(less_equal)
fn nearer(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return position.z - 0.1;
}

@group(2) @binding(0) var frame: texture_external;
@group(2) @binding(1) var filtering: sampler;

@fragment
fn video(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSampleBaseClampToEdge(frame, filtering, uv);
}

@group(3) @binding(0) var scene: acceleration_structure;
@group(3) @binding(1) var<storage, read_write> distance: f32;

@compute @workgroup_size(1)
fn probe() {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0, distance, vec3(0), vec3(0, 0, 1)));
    while rayQueryProceed(&query) {
        if rayQueryGetCandidateIntersection(&query).kind == RAY_QUERY_INTERSECTION_AABB {
            rayQueryGenerateIntersection(&query, 1f);
        } else {
            rayQueryConfirmIntersection(&query);
        }
    }
    distance = rayQueryGetCommittedIntersection(&query).t;
}

@group(3) @binding(2) var<storage, read_write> widest: atomic<u64>;
@group(3) @binding(3) var<uniform> turn: mat2x2h;

@compute @workgroup_size(32)
fn wide(@builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32) {
    atomicMax(&widest, u64(subgroupAdd(turn[1].y)) + u64(subgroup * subgroups));
}

struct Payload { size: f32 }
struct Point { @builtin(position) position: vec4f, @location(0) shade: f32 }
struct Face { @builtin(triangle_indices) corners: vec3u, @builtin(cull_primitive) culled: bool }
struct Mesh {
    @builtin(vertices) points: array<Point, 3>,
    @builtin(primitives) faces: array<Face, 1>,
    @builtin(vertex_count) point_count: u32,
    @builtin(primitive_count) face_count: u32,
}
var<task_payload> payload: Payload;
var<workgroup> output: Mesh;

@task @payload(payload) @workgroup_size(1)
fn task() -> @builtin(mesh_task_size) vec3u {
    payload.size = 2;
    return vec3(1);
}

@mesh(output) @payload(payload) @workgroup_size(3)
fn mesh(@builtin(local_invocation_id) id: vec3u) {
    output.point_count = 3;
    output.face_count = 1;
    output.points[id.x] = Point(vec4(payload.size * f32(id.x)), 1);
    output.faces[0] = Face(vec3(0, 1, 2), false);
}
