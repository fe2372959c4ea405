override size = 64u;

@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(size)
fn clear(@builtin(global_invocation_id) id: vec3u) {
    words[id.x] = 0u;
}
