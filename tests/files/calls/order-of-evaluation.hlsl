// Indices and the sides of an assignment are evaluated in DXC's order.
// dxc: -T cs_6_0
// lacks: bufferStore
#include "../literals/same.hlsli"

struct S { uint list[2]; };
static uint order;
uint mark(uint digit) { order = order * 10 + digit; return 0; }
groupshared uint counters[2];

#define ORDER(expression, digits) order = 0; expression; SAME(order, digits)

MAIN {
    uint grid[2][2] = {1, 2, 3, 4};
    uint2 vectors[2] = {1, 2, 3, 4};
    uint2x2 matrices[1] = {1, 2, 3, 4};
    S structs[2] = {1, 2, 3, 4};
    ORDER(grid[mark(1)][mark(2)] = mark(3), 321);
    ORDER(vectors[mark(1)][mark(2)] += mark(3), 312);
    ORDER(structs[mark(1)].list[mark(2)]++, 21);
    ORDER(matrices[mark(1)][mark(2)][mark(3)]++, 123);
    ORDER(vectors[mark(1)] = mark(2), 21);
    ORDER(matrices[mark(1)] += mark(2), 12);
    ORDER(structs[mark(1)] = structs[mark(2)], 12);
    ORDER(InterlockedAdd(counters[mark(1)], mark(2)), 21);
}
