#ifndef RADIUS
#define RADIUS 1
#endif

// A tent that sums to one over -RADIUS to RADIUS.
float weight(int offset) { return (RADIUS + 1.0 - abs(offset)) / ((RADIUS + 1) * (RADIUS + 1)); }
