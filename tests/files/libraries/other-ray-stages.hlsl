// Intersection, miss and callable shaders.
// dxc: -T lib_6_3
// has: ; ReportHit
// has: ; CallShader
struct Data { float x; };
[shader("intersection")] void intersect() { Data data = {1}; ReportHit(2, 3, data); }
[shader("miss")] void miss(inout Data payload) { CallShader(4, payload); }
[shader("callable")] void called(inout Data data) { data.x *= 2; }
