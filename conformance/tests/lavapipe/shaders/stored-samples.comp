#version 460
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0, rgba32f) uniform image2DMS colours;
layout(binding = 1, r32i) uniform iimage2DMSArray counts;

void main() {
    ivec3 id = ivec3(gl_LocalInvocationID);
    imageStore(colours, id.xy, id.z, imageLoad(colours, id.xy + 4, 3 - id.z) + imageSamples(colours));
    imageStore(counts, ivec3(id.xy, 2), id.z, imageLoad(counts, ivec3(id.yx, 1), id.z) + imageSize(counts).z);
}
