// `precise` holds for a function's result and for a member.
// dxc: -T vs_6_0
// has: (?s)(fmul float.*){3}fmul fast
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out Block { precise float exact; float rough; } block;
layout(location = 2) out vec2 others;
struct Sum { precise float total; };
precise float area() { return v.x * v.y; }
void main() {
    Sum sum;
    sum.total = v.y * v.z;
    block.exact = v.z * v.w;
    others = vec2(area(), sum.total);
    block.rough = v.w * v.x;
}
