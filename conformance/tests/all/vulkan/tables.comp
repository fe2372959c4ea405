// Only a variable that nothing else changes may share its constant with the others.
#version 450
layout(std430, binding = 0) buffer Cells { float cells[]; };
#define TEN(x) x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9
#define FROM(x) float[](TEN(x), TEN(x + 10), TEN(x + 20), TEN(x + 30), TEN(x + 40), TEN(x + 50), TEN(x + 60))
const float low[70] = FROM(0);
float untouched[70] = FROM(100);
float patched[70] = low;
void repair(uint index) { patched[index] = -1; }
void negate(inout float all[70], uint index) { all[index] = -all[index]; }
void main() {
    uint index = uint(cells[0]);
    float copied[70] = low, replaced[70] = low, passed[70] = low, split[70] = low;
    if (index > 0) replaced = FROM(200);
    negate(passed, index);
    modf(7.5, split[index]);
    repair(index);
    cells[0] = low[index];
    cells[1] = untouched[index];
    cells[2] = copied[index];
    cells[3] = replaced[index];
    cells[4] = passed[index];
    cells[5] = split[index];
    cells[6] = patched[index];
    cells[7] = patched[index + 1];
}
