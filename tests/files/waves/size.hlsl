// A range of wave sizes is in the entry point's metadata.
// dxc: -T cs_6_8
// has: i32 16, i32 64, i32 32
RWBuffer<uint> o;
[WaveSize(16, 64, 32)] [numthreads(1, 1, 1)] void main() { o[0] = WaveGetLaneIndex(); }
