// Code that folds away requires nothing.
// dxc: -T cs_6_0
// lacks: requires
RWBuffer<uint> o;
static const bool uses_waves = false;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    o[0] = uses_waves ? WaveActiveSum(uint64_t(i)) : i;
}
