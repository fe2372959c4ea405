#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { layout(offset = 8) int c; int d; layout(offset = 0) int a; int b; };
void main() { a = 1; b = 2; c = 3; d = 4; }
