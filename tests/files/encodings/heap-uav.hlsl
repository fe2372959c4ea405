// A UAV from the heap sets the flag that UAVs do not alias, whatever the validator's version.
// dxc: -T cs_6_7
// has: i64 9663676416
// dxc: -T cs_6_7 -validator-version 1.8
// has: i64 9663676416
[numthreads(1, 1, 1)] void main() {
    RWStructuredBuffer<uint> results = ResourceDescriptorHeap[3];
    results[0] = 1;
}
