// The error names the first such variable, however deep its use.
// dxc: -T lib_6_3
// error: cannot use `first`
static uint first, second;
void inner() { first++; }
void outer() { second++; inner(); }
export void shown() { outer(); }
