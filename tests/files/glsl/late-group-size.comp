// dxc: -T cs_6_0
// error: must be stated before it is read
// error: no `shared` memory with a layout
#version 450
shared float tile[gl_WorkGroupSize.x];
layout(local_size_x = 64) in;
shared Tile { float cells[64]; };
void main() {}
