// A shader that `-exports` names is a function too, under each of its names.
// dxc: -T lib_6_3 -exports shade,again=shade;count
// has: define void @shade\(
// has: define void @again\(
// has: define float @".01\?shade@@YAMM@Z"
// has: define float @".01\?again@@YAMM@Z"
// has: define void @count\(
// has: \?count@@
// dxc: -T lib_6_3
// lacks: \?shade@@
static uint next = 1;
[shader("pixel")] float shade(float a : A) : SV_Target { return ddx(a); }
[shader("vertex")] uint count() : COUNT { return next++; }
