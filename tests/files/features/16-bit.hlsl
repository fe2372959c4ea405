// 16-bit types are one feature or another, by the flag.
// dxc: -T cs_6_2
// has: minimum-precision
// dxc: -T cs_6_2 -enable-16bit-types -no-warnings
// has: native-16-bit
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { min16float x = min16float(f[0]); f[0] = x * x; }
