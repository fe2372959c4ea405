// Adding zero turns -0 into 0, so it stays.
// dxc: -T cs_6_0
// has: fadd float
RWStructuredBuffer<float> b;
[numthreads(1, 1, 1)] void main() { float sum = b[0] + 0.0; precise float r = sum; b[1] = r; }
