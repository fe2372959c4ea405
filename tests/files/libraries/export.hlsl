// An export has a mangled name, and vectors cross as vectors.
// dxc: -T lib_6_3
// has: \?scale@@
// lacks: helper
float2 helper(float2 x) { return x * 2; }
export float2 scale(float2 x) { return helper(x); }
