// Reductions carry their operation and sign.
// dxc: -T cs_6_0
// has: wave-ops
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    o[0] = WaveActiveMax(int(i)) + WaveActiveMin(i) + WavePrefixSum(i) + WaveActiveBitOr(i) + WaveActiveCountBits(i > 2);
}
