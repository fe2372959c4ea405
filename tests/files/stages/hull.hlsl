// The patch constants come from a function of their own.
// dxc: -T hs_6_0
// has: ; StorePatchConstant
struct V { float x : X; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors(InputPatch<V, 2> patch) { Factors result = {patch[0].x, 4}; return result; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)] [patchconstantfunc("factors")]
V main(InputPatch<V, 2> patch, uint i : SV_OutputControlPointID) { return patch[i]; }
