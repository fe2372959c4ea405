// compile: cs_6_0
// compile: cs_6_0 -Od
// compile: cs_6_2 -enable-16bit-types
// compile: cs_6_6
// compile: lib_6_3
// Variables of every width in groupshared memory, locals and tables.
RWStructuredBuffer<uint> data;

#define VARIABLES(T) \
    groupshared T one_##T, many_##T[8]; \
    groupshared vector<T, 3> vectors_##T[8]; \
    static const T table_##T[8] = { 1, 0, 3, 4, 5, 6, 7, 9 }; \
    uint use_##T(uint i) { \
        T local[8]; \
        for (uint j = 0; j < data[0]; j++) local[j] = data[j]; \
        one_##T = local[i]; \
        many_##T[i] = table_##T[i]; \
        many_##T[1] = local[2]; \
        vectors_##T[i] = local[i]; \
        GroupMemoryBarrierWithGroupSync(); \
        return (uint)one_##T + (uint)many_##T[i - 1] + (uint)many_##T[3] + (uint)vectors_##T[i + 1].y; \
    }

VARIABLES(bool)
VARIABLES(min16int)
VARIABLES(min16float)
VARIABLES(half)
VARIABLES(uint)
VARIABLES(float)
VARIABLES(uint64_t)
VARIABLES(double)

groupshared struct { int low; uint grid[2][4]; } record[2];
static uint counts[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };

[shader("compute")] [numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint sum = use_bool(i) + use_min16int(i) + use_min16float(i) + use_half(i);
    sum += use_uint(i) + use_float(i) + use_uint64_t(i) + use_double(i);
    uint before;
    InterlockedMin(record[i].low, -1);
    InterlockedCompareExchange(record[0].grid[i][i], 1, 2, before);
    InterlockedExchange(one_uint, before, before);
#if __SHADER_TARGET_MINOR >= 6
    InterlockedAdd(many_uint64_t[i], 1);
#endif
    counts[i] += before;
    DeviceMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    data[i] = sum + counts[sum] + record[1].low;
}
