#version 450
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { uvec4 results[]; };
void main() {
    uint lane = gl_SubGroupInvocationARB;
    uint64_t odd = ballotARB(lane % 2 == 1);
    results[lane] = uvec4(odd, odd & gl_SubGroupLtMaskARB, readInvocationARB(10 * lane, 2), readFirstInvocationARB(lane + 5));
}
