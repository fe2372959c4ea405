// An output starts as zero, wherever that can be seen: if it is set on some paths, in part, or after it is read.
// dxc: -T vs_6_0
// lacks: float undef
#version 450
layout(location = 0) in float x;
layout(location = 0) out float always;
layout(location = 1) out float in_branch;
layout(location = 2) out vec2 in_part;
layout(location = 3) out float after_read;
layout(location = 4) out float in_callee;
layout(location = 5) out float after_return;

void set() { in_callee = x; }

void main() {
    always = x;
    if (x > 1) in_branch = x;
    in_part.x = x;
    after_read = after_read + x;
    if (x > 2) set();
    if (x > 3) return;
    after_return = x;
}
