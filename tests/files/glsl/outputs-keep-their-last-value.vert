// An output is written where it is stored only if nothing else stores or reads it. Any other is written at the end.
// dxc: -T vs_6_0
#version 450
layout(location = 0) in float x;
layout(location = 0) out float once;
layout(location = 1) out float twice;
layout(location = 2) out float read_later;
layout(location = 3) out float changed_in_callee;
layout(location = 4) out float passed;
layout(location = 5, component = 0) out float left;
layout(location = 5, component = 1) out float right;

void change() { changed_in_callee = 5; }
void double_it(inout float value) { value *= 2; }

void main() {
    once = 1;
    twice = 2;
    read_later = 3;
    changed_in_callee = 4;
    passed = 3;
    left = 7;
    right = 8;
    twice = read_later + x;
    change();
    double_it(passed);
}
