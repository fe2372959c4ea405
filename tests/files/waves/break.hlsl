// A break after a wave operation gets a condition that no optimiser can see through.
// dxc: -T cs_6_0
// has: dx.break.cond
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    for (;;) { uint first = WaveReadLaneFirst(i); if (first == i) { o[0] = WaveActiveSum(i); break; } }
}
