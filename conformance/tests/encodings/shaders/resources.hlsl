// compile: ps_6_0
// compile: ps_6_2
// compile: ps_6_3 -enable-16bit-types
// compile: ps_6_6
// compile: ps_6_7 -enable-16bit-types
// compile: lib_6_3
// compile: lib_6_6
// A resource of every kind, with elements of every width.
struct Plain { float3 at; uint tag; };
struct Wide { uint tag; uint64_t big; double real; };
struct Narrow { half a, b, c; };
struct Loose { min16float a; uint b; bool c; };
struct Nested { Narrow narrow[2]; Wide wide; };

RWStructuredBuffer<Plain> plain;
RWStructuredBuffer<Wide> wide;
RWStructuredBuffer<Narrow> narrow;
RWStructuredBuffer<Loose> loose;
StructuredBuffer<Nested> nested;
StructuredBuffer<float4> vectors;
StructuredBuffer<float3x3> matrices;
StructuredBuffer<half2x2> small_matrices;
StructuredBuffer<double2x2> large_matrices;
StructuredBuffer<bool2x2> truths;
StructuredBuffer<Plain[2]> rows;
RWStructuredBuffer<uint64_t> longs;
AppendStructuredBuffer<Plain> appended;
ConsumeStructuredBuffer<Wide> consumed;
RasterizerOrderedStructuredBuffer<Plain> ordered;
globallycoherent RWByteAddressBuffer raw;
ByteAddressBuffer raws[4];

Buffer<float3> floats;
Buffer<bool2> bools;
Buffer<double> doubles;
Buffer<double2> double_pairs;
Buffer<half2> halves;
Buffer<min16uint> shorts;
RWBuffer<uint64_t> typed_longs;
RWBuffer<unorm float4> unorms;
Texture1D<snorm float2> snorms;
RWTexture2D<int64_t> long_image;
RasterizerOrderedTexture3D<int> volume;
Texture2DMS<float4> any_samples;
Texture2DMSArray<uint2, 8> eight_samples;
Texture1DArray<float> lines;
Texture2D<float4> image;
Texture2DArray<float> layers[] : register(t0, space1);
Texture3D<float4> cloud;
TextureCube<float> cube;
TextureCubeArray<float4> cubes;
SamplerState smooth;
SamplerComparisonState compare;
cbuffer Constants { float scale; double exact; half small; uint64_t count; };
ConstantBuffer<Plain> views[2];
tbuffer Table { float4 table[3]; };
TextureBuffer<Plain> texture_view;

[shader("pixel")]
float4 main(float4 p : SV_Position, uint i : INDEX) : SV_Target {
    plain[i].at = nested[i].wide.real + nested[i].narrow[1].b + rows[i][1].at;
    wide[i] = consumed.Consume();
    narrow[i] = narrow[i + 1];
    loose[i] = loose[i + 1];
    longs[i] += count;
    appended.Append(ordered[i]);
    raw.Store3(i, raws[i].Load3(4) + raws[NonUniformResourceIndex(i + 1)].Load(8) + raws[2].Load(0));
#if __SHADER_TARGET_MINOR >= 2
    raw.Store<double2>(i + 4, raws[0].Load<double2>(i));
    raw.Store<Wide>(i + 8, raws[1].Load<Wide>(i));
    raw.Store<half3>(i + 12, raws[0].Load<half3>(i + 2));
#endif
    typed_longs[i] += 1;
    long_image[i.xx] = i;
    unorms[i] = p;
    InterlockedMax(volume[i.xxx], 1);
    InterlockedCompareStore(plain[i].tag, 1, 2);
    raw.InterlockedOr(i, 1);

    float4 sum = vectors[i] + matrices[i][1].y + determinant(small_matrices[i]) + large_matrices[i][0].y + any(truths[i]);
    sum += floats[i].z + bools[i].y + doubles[i] + double_pairs[i].y + halves[i].y + shorts[i];
    sum += snorms[i].y;
    sum += any_samples.Load(p.xy, 1) + eight_samples.Load(p.xyz, 2, int2(1, -1)).x + any_samples[p.xy];
    sum += lines.Sample(smooth, p.xy) + image.SampleBias(smooth, p.xy, 1, int2(1, 2)) + image.Load(p.xyz);
    sum += image.GatherGreen(smooth, p.xy) + image.CalculateLevelOfDetail(smooth, p.xy);
    sum += layers[i].SampleCmp(compare, p.xyz, 0.5) + layers[1].GatherCmp(compare, p.xyz, 0.5, int2(1, 0));
    sum += cloud.SampleGrad(smooth, p.xyz, p.yzx, p.zxy) + cubes.SampleLevel(smooth, p, 1) + cubes.Gather(smooth, p);
    sum += cube.SampleCmpLevelZero(compare, p.xyz, 0.5) + cube.SampleGrad(smooth, p.xyz, p.yzx, p.zxy);
    sum += scale + exact + small + views[i].tag + table[i] + texture_view.tag;

    uint3 size;
    image.GetDimensions(size.x, size.y);
    floats.GetDimensions(size.z);
    sum.xyz += size;
    any_samples.GetDimensions(size.x, size.y, size.z);
    sum.xyz += size;
    vectors.GetDimensions(size.x, size.y);
    raw.GetDimensions(size.z);
    sum.xyz += size;
    unorms.GetDimensions(size.x);
    long_image.GetDimensions(size.y, size.z);
    sum.xyz += size;
#if __SHADER_TARGET_MINOR >= 6
    StructuredBuffer<Wide> from_heap = ResourceDescriptorHeap[i];
    RWTexture2D<uint64_t> long_heap = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
    ConstantBuffer<Plain> constants_heap = ResourceDescriptorHeap[2];
    SamplerComparisonState compare_heap = SamplerDescriptorHeap[i];
    InterlockedAdd(long_heap[i.xx], from_heap[i].big + constants_heap.tag);
    InterlockedMin(longs[i], count);
    sum += cube.SampleCmp(compare_heap, p.xyz, 0.5);
#endif
    return sum;
}
