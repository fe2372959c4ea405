//! The calls that mesh and amplification shaders make once.

use dixel_spec::{
    ops::{DxOp, Operand},
    triple::Stage,
};

use super::{Checker, Flow, Site, flow::successors};
use crate::{
    module::{BlockId, FunctionId, InstId, TypeId},
    rule::{Instr, Sm},
    shader::Entry,
};

const MAX_PAYLOAD_BYTES: u32 = 16384;

impl Checker<'_> {
    pub(super) fn mesh_calls(&self, function: FunctionId, flow: &Flow) {
        let Some(entry) = self.entry_of(function) else { return };
        let calls = |wanted: &'static [DxOp]| {
            let op_of = |id: &InstId| self.operations[id.index()].and_then(|operation| operation.op);
            let ids =
                self.module[function].insts.ids().filter(move |id| op_of(id).is_some_and(|op| wanted.contains(&op)));
            ids.map(move |id| self.site(function, id))
        };
        let only = |wanted, rule: Instr| {
            let mut sites = calls(wanted);
            let first = sites.next();
            sites.for_each(|site| site.fault(rule, "this operation is called more than once"));
            first
        };
        match entry.stage {
            Stage::Mesh => {
                let counts = only(&[DxOp::SetMeshOutputCounts], Instr::MultipleSetMeshOutputCounts);
                calls(&[DxOp::StoreVertexOutput, DxOp::StorePrimitiveOutput, DxOp::EmitIndices])
                    .for_each(|site| site.mesh_output(counts, flow));
                if let Some(site) = only(&[DxOp::GetMeshPayload], Instr::MultipleGetMeshPayload) {
                    site.payload(entry, site.inst.ty, [Sm::MeshShaderPayloadSizeDeclared, Sm::MeshShaderPayloadSize]);
                }
            }
            Stage::Amplification => {
                let Some(site) = only(&[DxOp::DispatchMesh], Instr::NotOnceDispatchMesh) else {
                    return self.report.add(Instr::NotOnceDispatchMesh, "an amplification shader lacks DispatchMesh");
                };
                let rules = [Sm::AmplificationShaderPayloadSizeDeclared, Sm::AmplificationShaderPayloadSize];
                site.payload(entry, self.module[site.argument(Operand::Payload)].ty, rules);
                let is_certain = self.every_path_passes(function, flow.block_of(site.id));
                site.require(is_certain, Instr::NonDominatingDispatchMesh, "the shader can end without this call");
            }
            _ => {}
        }
    }

    fn every_path_passes(&self, function: FunctionId, gate: BlockId) -> bool {
        let blocks = &self.module[self.module[function].blocks];
        let (mut is_seen, mut pending) = (vec![false; blocks.len()], vec![BlockId::new(0)]);
        is_seen[gate.index()] = true;
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_seen[block.index()], true) {
                match successors(self.module, blocks[block.index()]) {
                    [] => return false,
                    next => pending.extend(next),
                }
            }
        }
        true
    }
}

impl Site<'_> {
    fn mesh_output(&self, counts: Option<Site>, flow: &Flow) {
        let Some(counts) = counts else {
            return self.fault(Instr::MissingSetMeshOutputCounts, "the shader never sets its output counts");
        };
        let follows = flow.dominates(flow.block_of(counts.id), flow.block_of(self.id));
        self.require(follows, Instr::NonDominatingSetMeshOutputCounts, "the output counts may not be set by now");
    }

    fn payload(&self, entry: &Entry, pointer: TypeId, [too_small, too_large]: [Sm; 2]) {
        let size = self.module[pointer].pointee().map_or(0, |payload| self.checker.shapes[payload].size);
        let declared = entry.payload_bytes;
        let message = format_args!("the payload has {size} bytes, and {declared} are declared");
        self.require(size <= declared.into(), too_small, message);
        self.require(declared <= MAX_PAYLOAD_BYTES, too_large, "the payload is over 16384 bytes");
    }
}
