// Each call must act as if its `inout` arguments were copied in and out.
#version 450
layout(std430, binding = 0) buffer Cells { int cells[]; };
int outer[16];
void add(inout int all[16], int index, int amount) { all[index] += amount; }
void forward(inout int all[16], int index) { add(all, index, 10); add(all, index, 100); }
int both(inout int first[16], inout int second[16], int index) { first[index] = 1; return second[index]; }
int part(inout int all[16], inout int one) { all[3] = 2; return one; }
int global(inout int all[16], int index) { all[index] = 3; return outer[index]; }
void main() {
    int index = cells[0], own[16];
    for (int i = 0; i < 16; i++) outer[i] = own[i] = 5;
    for (int i = 0; i < index; i++) forward(own, index);
    cells[0] = own[index];
    cells[1] = part(own, own[3]);
    own[index] = 7;
    cells[2] = both(own, own, index);
    cells[3] = global(outer, index);
    cells[4] = outer[index];
    own[index] = 8;
    int earlier[16] = own;
    add(own, index, own[index]);
    cells[5] = own[index] * 100 + earlier[index];
}
