// The conditions that choose a precise value are precise, however deep. The last one chooses nothing.
// dxc: -T vs_6_0
// has: fcmp ogt
// has: fcmp olt
// has: fcmp fast oeq
RWBuffer<float> log;
float4 main(float4 p : POSITION, float4 q : OTHER) : SV_Position {
    precise float r = 0;
    [branch] if (p.x * q.x > 0) {
        [branch] if (p.y * q.y < 0) r = p.z;
    }
    [branch] if (p.w * q.w == 1) log[0] = 1;
    return r;
}
