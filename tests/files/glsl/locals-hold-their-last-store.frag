// A load gives the last store on its way, or else zero, whether or not the variable is made.
// dxc: -T ps_6_0
#version 450
layout(location = 0) in float x;
layout(location = 1) flat in int count;
layout(location = 0) out vec4 plain;
layout(location = 1) out vec4 branched;

void halve(inout float value) { value *= 0.5; }

void main() {
    float twice = 1;
    float before = twice;
    twice = 2;
    float read_first;
    float early = read_first;
    read_first = 3;
    float passed = 8;
    halve(passed);
    vec2 in_parts = vec2(5, 6);
    in_parts.y = 7;
    plain = vec4(before + twice, early + read_first, passed, in_parts.x + in_parts.y);

    float changed_later = 1;
    float set_in_branch;
    float total = 0;
    if (x > 0) {
        changed_later = 9;
        set_in_branch = 10;
    }
    for (int round = 0; round < count; round++) {
        float own = total + x;
        total = own * twice;
    }
    float fallen = 0;
    switch (count) {
    case 1:
        fallen = 11;
    case 2:
        float sum = fallen + x;
        fallen = sum * sum;
    }
    branched = vec4(changed_later, set_in_branch, total, fallen);
}
