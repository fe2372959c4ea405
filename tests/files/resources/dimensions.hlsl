// One query gives the width, height and layers of a level.
// dxc: -T cs_6_0
// lacks: (?s)getDimensions[^\n]*i32 1\).*getDimensions[^\n]*i32 1\)
RWBuffer<uint> o;
Texture2DArray<float> t;
[numthreads(1, 1, 1)] void main() {
    uint width, height, layers, levels; t.GetDimensions(1, width, height, layers, levels); o[width] = height + layers + levels;
}
