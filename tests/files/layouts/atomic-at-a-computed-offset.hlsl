// The offset takes instructions of its own: the index times 8, plus 4.
// dxc: -T cs_6_0
// has: add i32 %\d+, 4\n.*atomicBinOp
struct Bin { uint key, count; };
struct Histogram { Bin bins[16]; };
RWStructuredBuffer<Histogram> histograms;

[numthreads(16, 1, 1)]
void main(uint i : SV_GroupIndex) { InterlockedAdd(histograms[0].bins[i].count, 1); }
