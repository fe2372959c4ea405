// dxc: -T cs_6_0 --no-zero-workgroup-memory
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_null_initializer : require
#define ORDER(semantics) gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, semantics
layout(local_size_x = 4) in;
layout(binding = 0) devicecoherent buffer Result { uint total, seen, swapped; };
shared uint sum = {};
void main() {
    atomicAdd(sum, gl_LocalInvocationIndex + 1, gl_ScopeWorkgroup, ORDER(gl_SemanticsRelease));
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, ORDER(gl_SemanticsAcquireRelease));
    if (gl_LocalInvocationIndex != 0) return;
    atomicStore(total, atomicLoad(sum, gl_ScopeWorkgroup, ORDER(gl_SemanticsAcquire)), gl_ScopeDevice, ORDER(gl_SemanticsRelease));
    seen = atomicCompSwap(swapped, 77u, 5u, gl_ScopeDevice, ORDER(gl_SemanticsAcquireRelease), ORDER(gl_SemanticsAcquire)) + 1;
}
