// One semantic counts through an array of structs, so each member has every third index.
// dxc: -T vs_6_0
// has: !\{i32 1, i32 4\}
// has: !\{i32 2, i32 3, i32 5, i32 6\}
struct Bone { float weight; float2 corners[2]; };

float4 main(Bone bones[2] : BONE1, uint which : WHICH) : SV_Position {
    return float4(bones[1].weight, bones[which].corners[1], 1);
}
