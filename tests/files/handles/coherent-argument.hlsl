// A resource from the heap keeps the coherence that it was given, through a parameter that lacks it.
// dxc: -T cs_6_6
// has: i32 20492
// has: i32 4108
void put(RWStructuredBuffer<uint> b) { b[0] = 1; }
[numthreads(1, 1, 1)] void main() {
    globallycoherent RWStructuredBuffer<uint> coherent = ResourceDescriptorHeap[0];
    RWStructuredBuffer<uint> plain = ResourceDescriptorHeap[1];
    put(coherent);
    put(plain);
}
