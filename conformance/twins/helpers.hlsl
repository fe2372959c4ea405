RWByteAddressBuffer totals[2] : register(u0);

[shader("pixel")] [WaveOpsIncludeHelperLanes]
float main(float weight : WEIGHT) : SV_Target {
    totals[1].InterlockedAdd64(0, 1);
    return WaveActiveSum(weight);
}
