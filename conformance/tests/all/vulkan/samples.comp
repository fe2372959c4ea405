#version 460
layout(local_size_x = 3, local_size_y = 2, local_size_z = 4) in;
layout(binding = 0) uniform usampler2DMSArray layers;
layout(binding = 1) buffer Seen { uint seen[]; };

// The job's data counts up, so this is each texel's place in it.
void main() {
    ivec3 id = ivec3(gl_LocalInvocationID);
    seen[gl_LocalInvocationIndex] = texelFetch(layers, ivec3(id.xy, 1), id.z).x;
}
