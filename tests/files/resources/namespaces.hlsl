// Reflection qualifies a variable by the namespaces inside its block. Those around a block do not hide its variables.
// dxc: -T ps_6_0
// has: "Sky::Sun::height"
// has: !"density"
// has: "Near::start"
namespace Sky { namespace Sun { float height; } }
namespace Fog { cbuffer Settings { float density; namespace Near { float start; } } }
float main() : SV_Target { return Sky::Sun::height + density; }
