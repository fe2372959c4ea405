// Assignment to a cast that shortens an array or a struct writes only the start.
// dxc: -T cs_6_0
struct Three { uint3 numbers; };
struct Four { uint4 numbers; };
RWStructuredBuffer<Four> fours;

[numthreads(1, 1, 1)] void main(uint thread : SV_GroupIndex) {
    uint four[4] = {1, 2, 3, 4};
    uint two[2] = {thread, 6};
    (uint[2])four = two;
    Three three = {four[0], four[1], four[2]};
    (Three)fours[0] = three;
}
