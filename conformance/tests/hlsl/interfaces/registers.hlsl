// compile: cs_6_0
// compile: cs_6_6 -auto-binding-space 3
Texture2D unused, first;
Texture2D unused_but_stated : register(t1);
Texture2D three[3];
Buffer<float4> stated : register(t3);
StructuredBuffer<float4> fills_a_gap;
Texture2D in_a_space : register(space2);
Texture2D unbounded[] : register(t0, space5);
Texture2D grid[2][2];
SamplerState near, far : register(s0);
globallycoherent RWTexture2D<float4> image;
AppendStructuredBuffer<uint> queue;
tbuffer Table { float4 row; }
cbuffer Idle { float idle; }
cbuffer Busy { uint busy; }
uint loose;

float4 never_called() { return unused[busy.xx] + idle; }

[numthreads(4, 2, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    float4 sum = first.SampleLevel(near, 0.5, 0) + three[busy].SampleLevel(far, 0.5, 0) + stated[loose] + fills_a_gap[0];
    if (false) sum += unused[id];
    image[id] = sum + in_a_space[id] + unbounded[id.x][id] + grid[1][busy][id] + row;
    queue.Append(id.y);
}
