// A plain load would not do, since another declaration of the buffer may be waited for.
// dxc: -T cs_6_0
// error: no atomic operations on a read-only buffer
#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Result { uint result; };
layout(binding = 1) readonly buffer Flags { uint flag; };
void main() { result = atomicLoad(flag, gl_ScopeDevice, 0, 0); }
