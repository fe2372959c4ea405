#version 460
layout(local_size_x = 8, local_size_y = 2) in;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba32f) uniform writeonly image2D blurred;
layout(binding = 2) buffer Counts { uint bright; float sums[]; };
shared vec4 row[16];

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    uint index = gl_LocalInvocationIndex;
    row[index] = imageLoad(source, imageSize(source) - 1 - at);
    barrier();
    vec4 mean = (row[index] + row[(index + 1) % 16]) / 2;
    imageStore(blurred, at, mean);
    sums[index] = dot(mean, vec4(sums.length() > 16));
    if (row[index].r > 0.5) atomicAdd(bright, 1);
}
