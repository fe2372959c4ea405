// Matrices, vectors of one, arrays and instances have DXC's symbols and types.
// dxc: -T lib_6_3
// has: declare %class.matrix.float.3.4 @".01\?placement@@YA\?AV\?\$matrix@M\$02\$03@@I@Z"
// has: \?corners@@YA\$\$BY01HY01\$\$CBM@Z
// has: \?unpack@@YA\?AV\?\$vector@M\$00@@U\?\$Box@V\?\$vector@M\$02@@\$01@@@Z"\(%"struct.Box<vector<float, 3>, 2>"\*
template <typename T, int N> struct Box { T items[N]; };
typedef int Pair[2];

float3x4 placement(uint instance);
export void move(uint instance, inout row_major float2x3 points) { points[1] = mul(placement(instance), float4(points[0], 1)); }
export Pair corners(const float edges[2]) { Pair pair = {edges[1], edges[0]}; return pair; }
export float1 unpack(Box<float3, 2> box) { return box.items[1].z; }
