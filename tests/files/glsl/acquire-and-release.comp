// A release is a barrier before the operation, and an acquire one after it.
// dxc: -T cs_6_0
// has: (?s)dx.op.barrier.*atomicBinOp.*atomicBinOp.*dx.op.barrier
// lacks: (?s)call i32 @dx.op.atomicBinOp.*call void @dx.op.barrier.*call i32 @dx.op.atomicBinOp
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) nonprivate buffer Cells { uint data, flag; };
void main() {
    data = 1;
    atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    data = atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
}
