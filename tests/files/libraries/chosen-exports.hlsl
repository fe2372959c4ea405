// `-exports` takes a symbol, which names one overload. Hull shaders may share their patch-constant function.
// dxc: -T lib_6_3 -exports whole=?half_of@@YAHH@Z
// has: \?whole@@YAHH@Z
// lacks: YAMM@Z
// dxc: -T lib_6_3 -export-shaders-only
// has: define void @".01\?factors@@YA\?AUFactors@@XZ"
// has: define void @second\(
// lacks: half_of
export int half_of(int x) { return x / 2; }
export float half_of(float x) { return x / 2; }

struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() { return (Factors)4; }
#define HULL [shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")] \
    [outputcontrolpoints(1)] [patchconstantfunc("factors")]
HULL void first() {}
HULL void second() {}
