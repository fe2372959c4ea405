#include "shared.hlsli"

export float2x3 combine(float2x3 a, row_major float2x3 b, inout float2x3 c, inout row_major float2x3 d) {
    c[0][1] += 100;
    d[1] = b[0];
    return a + 2 * b;
}

export float1 single(float1 a, inout float1 b, bool2 c, inout bool d) {
    b += a;
    d = !d;
    return a + c.y;
}

export Pose posed(Pose pose, uint row) {
    pose.bend[row][2] = pose.turn[0][1];
    pose.turn[row] += 10;
    pose.weight += pose.flags.y;
    pose.flags = pose.flags.yx;
    return pose;
}

export float summed(float2x2 all[2], out float2 sums[2]) {
    for (uint i = 0; i < 2; i++) sums[i] = all[i][0] + all[i][1];
    return all[1][0][1];
}

static uint counter = 5;
static uint step = tint.z;

export uint next() { return counter += step; }
export void restart(uint from) { counter = from; }

export float tinted(uint channel) {
    log.Store(0, 7);
    return tint[channel] + spin[1][0];
}

[noinline] float squared(float x) { return x * x; }

export float curved(float x) { return squared(x) + squared(x + 1); }

#ifdef RESOURCES
export uint first(ByteAddressBuffer words) { return words.Load(12); }
export RWByteAddressBuffer chosen() { return log; }
#endif
