// dxc: -T cs_6_0 -DLOOP=max_iterations(4)
// dxc: -T cs_6_0 -DLOOP=peel_count(1)
// error: dixel has no attribute `peel_count` for a statement
#version 460
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { int result; };
[[inline]] int twice(int x) { return 2 * x; }
void main() [[maximally_reconverges]] {
    [[unroll, LOOP]] for (int i = 0; i < 2; i++) result = twice(result);
}
