// Names may hold the letters of any script.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

struct 光 { float θ; };
#define JOINED(start) start##ñ

MAIN {
    光 größe = {2};
    float JOINED(a) = größe.θ;
    SAME(añ, 2);
}
