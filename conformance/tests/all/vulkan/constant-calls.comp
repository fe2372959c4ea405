// Each call is in the length of an array, so only the front end can compute it.
#version 450
layout(std430, binding = 0) buffer Result { int result[]; };
#define PUT(value) { float sized[int(value)]; result[next++] = sized.length(); }
void main() {
    int next = 0;
    PUT(mix(2.0, 10.0, 0.25))
    PUT(mix(ivec2(1, 2), ivec2(30, 40), bvec2(false, true)).y + mix(1.0, 50.0, false))
    PUT(1 + step(2.0, 2.0) + 2 * step(2.0, 1.0))
    PUT(32 * smoothstep(0.0, 4.0, 1.0))
    PUT(1 + int(any(bvec2(false, true))) + 2 * int(all(bvec2(false, true))) + 4 * int(all(not(bvec3(false)))))
    PUT(distance(vec2(1, 1), vec2(4, 5)))
    PUT(cross(vec3(1, 2, 3), vec3(4, 5, 6)).y)
    PUT(faceforward(vec2(-7, 0), vec2(1, 0), vec2(1, 0)).x)
    PUT(reflect(vec2(1, -8), vec2(0, 1)).y)
    PUT(round(-100 * refract(vec2(0.6, -0.8), vec2(0, 1), 0.5).y) + refract(vec2(0.6, -0.8), vec2(0, 1), 2.0).x)
    PUT(outerProduct(vec2(2, 3), vec3(5, 7, 11))[2][0])
    PUT((floatBitsToUint(1.0) >> 23) + uintBitsToFloat(0x40000000u))
    PUT(1 + int(isinf(1.0 / 0.0)) + 2 * int(isnan(1.0)))
    PUT(10 * cosh(2.0))
    PUT(gl_MaxViewports + gl_MinProgramTexelOffset)
}
