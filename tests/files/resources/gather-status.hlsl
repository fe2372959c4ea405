// Of the four gathers that four offsets take, the first gives the status.
// dxc: -T cs_6_0
// has: textureGather.*i32 1, i32 2, i32 0\)
// lacks: textureGather.*i32 7, i32 0, i32 0\)
RWBuffer<uint> o;
Texture2D image;
SamplerState smooth;
[numthreads(1, 1, 1)] void main() {
    uint status;
    image.GatherRed(smooth, 0.5, int2(1, 2), int2(3, 4), int2(5, 6), int2(7, 0), status);
    o[0] = CheckAccessFullyMapped(status);
}
