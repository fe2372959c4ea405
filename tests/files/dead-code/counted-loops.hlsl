// A loop that counts to its end goes if nothing needs it.
// dxc: -T cs_6_0
// lacks: phi
RWStructuredBuffer<float> o;
uint count;
[numthreads(1, 1, 1)] void main() {
    float unused = 0;
    for (uint y = 0; y < count; y++)
        for (int x = 900; x >= 0; x -= 3) unused += o[x + y];
    uint z = 0;
    do unused *= o[z]; while (++z != count);
    o[0] = 1;
}
