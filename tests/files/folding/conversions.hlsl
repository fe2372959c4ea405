// Conversions of constants fold.
// dxc: -T cs_6_0
// lacks: fptosi|sitofp|bitcast|zext
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() {
    float a = -2.75; int b = 3; o[0] = int(a); o[1] = asuint(float(b)); o[2] = b > a;
}
