// Arithmetic on constants leaves nothing to compute.
// dxc: -T cs_6_0
// lacks: = (add|sub|mul|shl|[al]shr|[su]div|[su]rem|and|or|xor)\s
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() {
    int a = 7, b = -2; o[0] = a * b + a / b - a % b; o[1] = (a << 33) ^ (b >> 1) ^ (uint(b) >> 28);
}
