// A geometry shader reads by vertex, and emits to its stream.
// dxc: -T gs_6_0
// has: (?s); EmitStream.*; CutStream
struct V { float x : X; };
[maxvertexcount(2)] [instance(3)]
void main(line V points[2], inout LineStream<V> stream) { stream.Append(points[1]); stream.RestartStrip(); }
