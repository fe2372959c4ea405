// A case falls into the next, though the only way through its loop is a `continue` in an inner switch.
// dxc: -T cs_6_0
// has: bufferStore
#version 460
layout(binding = 0) buffer Data { uint outer, inner, rounds; };
void main() {
    switch (outer) {
    case 0:
        do {
            switch (inner) { case 0: continue; }
            return;
        } while (rounds-- > 0);
    default:
        outer = 5;
    }
}
