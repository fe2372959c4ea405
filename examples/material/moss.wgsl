// An artist's node: how much moss grows at a place, which is most on what faces up.
fn moss(position: vec3f, normal: vec3f, coverage: f32) -> f32 {
    let patches = 0.5 + 0.5 * sin(position.x * 3.0) * cos(position.y * 2.0 + position.z);
    return smoothstep(0.0, 1.0, coverage * (patches + max(normal.y, 0.0)));
}
