// Each model makes handles in its own way.
// dxc: -T cs_6_0
// has: ; CreateHandle\n
// dxc: -T cs_6_6
// has: (?s); CreateHandleFromBinding.*; AnnotateHandle
// dxc: -T lib_6_3
// has: ; CreateHandleForLib
// dxc: -T lib_6_6
// has: (?s); CreateHandleForLib.*; AnnotateHandle
RWBuffer<uint> o : register(u3, space2);
[shader("compute")] [numthreads(1, 1, 1)] void main() { o[0] = 1; }
