// A function with no body is declared once, and called.
// dxc: -T lib_6_3
// has: declare float @"\\01\?outside
float outside(float x);
export float twice(float x) { return outside(outside(x)); }
