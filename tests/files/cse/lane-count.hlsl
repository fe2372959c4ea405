// The size of a wave is asked for once.
// dxc: -T cs_6_0
// lacks: (?s)waveGetLaneCount\(i32 112\).*waveGetLaneCount\(i32 112\)
RWStructuredBuffer<uint> o;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
    o[i] = i / WaveGetLaneCount();
    if (i > 3) o[i + 64] = i / WaveGetLaneCount();
}
