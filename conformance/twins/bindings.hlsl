cbuffer scale : register(b0) { float3 place; };
SamplerState smooth : register(s3, space2);
Texture2DArray<float4> layers[4] : register(t1);
RWStructuredBuffer<float3> list : register(u0);
globallycoherent RWTexture2D<unorm float4> images[10] : register(u0, space1);
RWByteAddressBuffer totals : register(u1);

[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_PIXEL_SHADER_ROOT_ACCESS),"
               "RootConstants(num32BitConstants = 4, b0),"
               "DescriptorTable(SRV(t0, numDescriptors = 8, flags = DATA_STATIC), UAV(u0, offset = 20),"
               "                UAV(u0, space = 1, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE)),"
               "SRV(t2, space = 5, flags = DATA_VOLATILE, visibility = SHADER_VISIBILITY_VERTEX),"
               "StaticSampler(s3, space = 2, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP,"
               "              addressW = TEXTURE_ADDRESS_BORDER, mipLODBias = 0.5, maxLOD = 4)")]
[numthreads(8, 4, 2)]
void rooted(uint3 id : SV_DispatchThreadID) {
    list[list.IncrementCounter()] = (layers[id.x].SampleLevel(smooth, place, 0) + images[9][id.xy]).rgb;
}

#if __SHADER_TARGET_MINOR >= 6
[numthreads(64, 1, 1)] [WaveSize(32)]
void heaps(uint index : SV_GroupIndex) {
    Texture2D<float4> picked = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    SamplerState filter = SamplerDescriptorHeap[1];
    uint64_t before;
    totals.InterlockedMax64(8, (uint64_t)picked.SampleLevel(filter, place.xy, 1).r, before);
    RWTexture2D<uint64_t> typed = ResourceDescriptorHeap[2];
    InterlockedAdd(typed[index.xx], before);
}
#endif
