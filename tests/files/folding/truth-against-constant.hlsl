// A truth value that is compared with a constant is itself or its opposite.
// dxc: -T cs_6_0
// lacks: icmp \w+ i1
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    bool isLate = i > 3;
    o[0] = isLate == true ? 5 : 9;
    o[1] = false == isLate ? 6 : 10;
    o[2] = isLate != true ? 7 : 11;
}
