// What a loop turns out never to change is folded inside it too, so the dead texture keeps no binding.
// dxc: -T ps_6_0
// lacks: unused
Texture2D<float> unused;
Buffer<float> steps;

float main(uint count : COUNT) : SV_Target {
    bool is_textured = false;
    float sum = 0;
    for (uint i = 0; i < count; i++) {
        if (is_textured) sum += unused[uint2(i, 0)];
        sum += steps[i];
        if (sum > 4) is_textured = false;
    }
    return sum;
}
