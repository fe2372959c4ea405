// A cast moves the word that holds bit fields, and a list sets them one by one.
// dxc: -T cs_6_0
// lacks: bufferStore
#include "../literals/same.hlsli"

struct Colour { uint r : 8; uint g : 8; uint b : 8; uint a : 8; };

enum Side { Front, Back };
struct Face { uint low : 8; uint high : 8; Side side; };

MAIN {
    uint word = 0x11223344;
    Colour cast = (Colour)word;
    SAME(cast.g, 0x33);
    cast.g = 1;
    SAME((uint)cast, 0x11220144);
    uint one = 1;
    Colour listed = {one, 2u, 3u, 4u};
    SAME((uint)listed, 0x04030201);
    const Face face = {1, 2, Back};
    SAME(face.high + face.side, 3);
}
