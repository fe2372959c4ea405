// A division by a constant is a product, unless it is precise and the reciprocal is inexact, or that would be denormal.
// dxc: -T cs_6_0
// has: fmul fast float %\d+, 0x3F70101020000000
// has: fdiv float %\d+, 3\.0
// has: fmul float %\d+, 2\.50*e-01
// has: fdiv fast float %\d+, 0x47E
// dxc: -T cs_6_0 -Od
// lacks: fmul
RWStructuredBuffer<float> o;
[numthreads(1, 1, 1)] void main() {
    o[0] = o[0] / 255;
    precise float third = o[1] / 3;
    o[1] = third;
    precise float quarter = o[2] / 4;
    o[2] = quarter;
    o[3] = o[3] / 3e38f;
}
