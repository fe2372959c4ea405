// compile: cs_6_0
// compile: cs_6_6 -HV 2018
#include "check.hlsli"

struct Tally { int total; int each[6]; void add(int x) { total += x; each[x] = total; } int at(int x) { return each[x]; } };
RWStructuredBuffer<Tally> tallies : register(u2);
groupshared Tally shared_tally;
groupshared uint shared_count;
static int counter = n(10);
static const int doubled = 2 * counter;

int next() { return counter++; }
int digits(int a, int b = 7) { return 100 * a + b; }
void swap(inout float a, inout float b) { float old = a; a = b; b = old; }
void both(out int a, out float2 b) { a = 3; b = 4.5; }
int spoil(int values[3]) { values[n(1)] = 0; return values[0] + values[1]; }
void bump(inout int x) { x += 1; x += counter; }
int calls() { static int made = n(20); return ++made; }

int find(inout Tally tally, int wanted) {
    for (int i = 0; i < n(6); i++) {
        if (tally.each[i] == wanted) return i;
        if (tally.each[i] == wanted + 1) continue;
        tally.total++;
    }
    return -1;
}

namespace outer { static const int k = 1; namespace inner { int get() { return k + 1; } } }

struct Overlap {
    int value;
    int write(out int part) { part = 5; return value; }
    int write_and_read(out int part) { part = 7; part++; return value; }
};

MAIN {
    SAME(doubled, 20);
    SAME(digits(next(), next()), 1110);
    SAME(next() * 100 + next(), 1213);
    SAME(digits(n(1)), 107);
    SAME(outer::inner::get(), 2);
    SAME(calls() + calls(), 43);

    float3 v = float3(f(1), f(2), f(3));
    swap(v.x, v[n(2)]);
    SAME(v, float3(3, 2, 1));
    int2 cut;
    both(v.y, cut);
    SAME(v.y + cut.y, 7);
    int values[3] = { n(1), n(2), n(3) };
    SAME(spoil(values) + values[1], 3);
    bump(counter);
    SAME(counter, 29);

    Tally local = (Tally)0;
    local.add(n(2));
    local.add(n(5));
    SAME(local.at(n(5)), 7);
    shared_tally = local;
    shared_tally.add(n(1));
    SAME(shared_tally.at(1), 8);
    SAME(find(shared_tally, 2), 2);
    SAME(shared_tally.total, 10);
    SAME(find(shared_tally, 99), -1);
    tallies[1] = local;
    tallies[1].add(n(3));
    SAME(tallies[1].at(n(3)), 10);
    SAME(find(tallies[1], 7), 5);

    shared_count = n(1);
    InterlockedAdd(shared_count, 5);
    SAME(shared_count, 6);

    // An argument inside the object is written in place, unless the method reads it though it is only `out`.
    Overlap overlap = { n(1) };
    SAME(overlap.write(overlap.value), 5);
    SAME(overlap.write_and_read(overlap.value), 5);
    SAME(overlap.value, 8);
}
