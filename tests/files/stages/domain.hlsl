// A domain shader reads its location, its patch and the patch constants.
// dxc: -T ds_6_0
// has: ; DomainLocation
// has: ; LoadPatchConstant
struct V { float x : X; };
[domain("isoline")]
float main(OutputPatch<V, 2> patch, float edges[2] : SV_TessFactor, float2 at : SV_DomainLocation) : X {
    return patch[1].x * at.y + edges[1];
}
