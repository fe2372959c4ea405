// compile: cs_6_0
// compile: cs_6_2 -Zpr
#include "check.hlsli"

struct Cell { float2 uv; float weight; };
struct Table { Cell cells[5]; float4 grid[2][3]; };
cbuffer Constants : register(b0) { Table table; }
struct Words { uint all[40]; };
struct Pairs { uint2 all[20]; };
groupshared Words front, back, original, twin, early;

Table fetch() { return table; }

Words reversed(Words words) {
    Words result;
    [unroll] for (uint i = 0; i < 40; i++) result.all[i] = words.all[39 - i];
    return result;
}

Words squares(uint added) {
    Words result;
    [loop] for (uint i = 0; i < 40; i++) result.all[i] = i * i + added;
    return result;
}

void reading_through() {
    Table copy = fetch();
    copy.cells[0].weight = -1;
    SAME(copy.cells[n(3)].uv, float2(12, 13));
    SAME(copy.cells[n(0)].weight + copy.cells[n(4)].weight, 17);
    SAME(copy.grid[n(1)][n(2)].zx, float2(42, 40));
    SAME(copy.grid[n(1)][1][n(3)], 39);
    float flat[24] = (float[24])table.grid;
    SAME(flat[n(9)], 29);

    Pairs pairs = numbers.Load<Pairs>(8 * n(2));
    SAME(pairs.all[n(7)].yx, uint2(19, 18));
    Words backwards = reversed(numbers.Load<Words>(16));
    SAME(backwards.all[n(1)], 42);

    // The two calls share one array.
    Words first = squares(n(0));
    Words second = squares(n(1));
    SAME(uint2(first.all[n(6)], second.all[n(6)]), uint2(36, 37));
}

void changing_sources() {
    memory.Store<Words>(0, numbers.Load<Words>(0));
    Words before = memory.Load<Words>(0);
    memory.Store(4 * n(5), 99);
    SAME(before.all[n(5)], 5);

    Words own = squares(n(0));
    Words kept = own;
    own.all[n(3)] = 0;
    SAME(uint2(own.all[n(3)], kept.all[n(3)]), uint2(0, 9));
    own = reversed(own);
    SAME(uint2(own.all[n(0)], own.all[n(37)]), uint2(1521, 4));
}

void long_copies() {
    front = numbers.Load<Words>(4);
    back = front;
    front = (Words)n(7);
    GroupMemoryBarrierWithGroupSync();
    SAME(uint3(back.all[n(0)], back.all[n(39)], front.all[n(39)]), uint3(1, 40, 7));

    Words several[2];
    several[n(1)] = back;
    several[n(0)] = front;
    several[n(0)].all[n(2)] = 50;
    several[n(1)] = several[n(1)];
    SAME(uint3(several[n(0)].all[2], several[n(0)].all[39], several[n(1)].all[n(38)]), uint3(50, 7, 39));
}

void propagated_copies() {
    original = squares(n(0));
    twin = original;
    GroupMemoryBarrierWithGroupSync();
    SAME(twin.all[n(8)], 64);

    // The source changes after the last copy, though earlier in the code.
    Words growing = squares(n(0)), seen;
    [loop] for (uint i = 0; i < n(3); i++) {
        growing.all[n(2)] += 10;
        if (i == n(1)) seen = growing;
    }
    SAME(uint2(seen.all[n(2)], growing.all[n(2)]), uint2(24, 34));

    early = original;
    early.all[n(3)] += 1;
    SAME(uint2(early.all[n(3)], original.all[n(3)]), uint2(10, 9));
}

MAIN {
    propagated_copies();
    reading_through();
    changing_sources();
    long_copies();
}
