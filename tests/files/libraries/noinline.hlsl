// `[noinline]` keeps a function in a library, unless it takes a resource.
// dxc: -T lib_6_3
// has: call .*float @".01\?square@@YAMM@Z"
// lacks: \?first@@
RWBuffer<float> numbers;
[noinline] float square(float x) { return x * x; }
[noinline] float first(RWBuffer<float> buffer) { return buffer[0]; }
export float sum(float x) { return square(x) + square(first(numbers)); }
