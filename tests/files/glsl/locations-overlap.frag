// Both inputs are at the first location, since neither states one.
// dxc: -T ps_6_0
// error: two inputs overlap at location 0
#version 450
in vec2 uv;
in vec2 shift;
out vec2 colour;
void main() { colour = uv + shift; }
