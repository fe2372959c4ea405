#include "kernel.hlsli"

cbuffer Pass { int2 direction; float gain; };
Texture2D<float4> source;
RWTexture2D<float4> blurred;

#if WIDE
[numthreads(64, 1, 1)]
#else
[numthreads(8, 8, 1)]
#endif
void main(uint2 pixel : SV_DispatchThreadID) {
    float4 sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++)
        sum += weight(offset) * source[pixel + offset * direction];
    blurred[pixel] = sum;
}
