// What dixel refuses does not stop an entry point that never reaches it.
// dxc: -T cs_6_8
RWByteAddressBuffer result;
interface Shape { };
struct Circle : Shape { float radius; };

void trace(uint n) { if (n > 1) { printf("%d", n); } }
uint measure() { return sizeof(Circle); }

[numthreads(1, 1, 1)] void main() { result.Store(0, 1); }
