// dxc: -T cs_6_0 --override 0=2
// A block is laid out with the default of a specialisation constant.
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const int COUNT = 3;
struct Row { int cells[COUNT]; int sum; };
layout(binding = 0) buffer Block { Row rows[2]; int after; };
void main() {
    rows[1].cells[COUNT - 1] = rows[0].cells.length();
    rows[0].sum = 5;
    after = 6;
}
