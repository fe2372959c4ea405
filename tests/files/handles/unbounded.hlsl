// An unbounded array takes the rest of its space.
// dxc: -T cs_6_0
// has: unbounded
RWBuffer<uint> o;
Texture2D<uint> textures[] : register(t1, space3);
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = textures[i][uint2(0, 0)]; }
