//! The operands of `dx.op` calls that select what the call does, rather than feed it.

use dixel_spec::{
    Coded,
    ops::DxOp::{self, *},
    resource::{ResourceClass, ResourceKind},
};
use dixel_validator_shim::{
    module::{Inst, Module, Op, ValueId},
    shader::{Resource, Shader},
};

use crate::{encoding::Encoding, metadata::resource_name, spelling};

/// The fields of `dx.types.ResourceProperties`, read as one 64-bit word: name, first bit and width.
type Property = (&'static str, u32, u32);
const BASIC_PROPERTIES: [Property; 6] = [
    ("base alignment", 8, 4),
    ("writable", 12, 1),
    ("rasterizer ordered", 13, 1),
    ("globally coherent", 14, 1),
    ("comparison or counter", 15, 1),
    ("reserved bits", 16, 16),
];
const TYPED_PROPERTIES: [Property; 3] = [("component type", 32, 8), ("components", 40, 8), ("samples", 48, 16)];
const OTHER_PROPERTIES: [Property; 1] = [("size", 32, 32)];

/// The operands whose value is compared, by position. The opcode is operand 0.
fn selectors(op: DxOp) -> &'static [(usize, &'static str)] {
    match op {
        RawBufferLoad => &[(4, "mask"), (5, "alignment")],
        RawBufferStore => &[(8, "mask"), (9, "alignment")],
        BufferStore => &[(8, "mask")],
        TextureStore | TextureStoreSample => &[(9, "mask")],
        TextureLoad => &[(6, "offset x"), (7, "offset y"), (8, "offset z")],
        Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero | SampleCmpLevel
        | SampleCmpGrad | SampleCmpBias => &[(7, "offset x"), (8, "offset y"), (9, "offset z")],
        TextureGather | TextureGatherCmp => &[(7, "offset x"), (8, "offset y"), (9, "channel")],
        TextureGatherRaw => &[(7, "offset x"), (8, "offset y")],
        CalculateLOD => &[(6, "clamping")],
        AtomicBinOp | BufferUpdateCounter | WaveActiveBit | QuadOp | QuadVote => &[(2, "operation")],
        WaveActiveOp | WavePrefixOp => &[(2, "operation"), (3, "sign")],
        WaveMultiPrefixOp => &[(6, "operation"), (7, "sign")],
        Barrier | Pack4x8 | Unpack4x8 | AllocateRayQuery => &[(1, "mode")],
        BarrierByMemoryType => &[(1, "memory"), (2, "mode")],
        BarrierByMemoryHandle => &[(2, "mode")],
        EmitStream | CutStream => &[(1, "stream")],
        AttributeAtVertex => &[(4, "vertex")],
        CreateHandle => &[(4, "non-uniformity")],
        CreateHandleFromBinding => &[(1, "range"), (3, "non-uniformity")],
        CreateHandleFromHeap => &[(2, "heap"), (3, "non-uniformity")],
        _ => &[],
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    module: &'a Module,
    op: DxOp,
    /// The callee's name, which ends in the overload.
    callee: &'a [u8],
    operands: &'a [ValueId],
}

impl<'a> Call<'a> {
    pub fn of(module: &'a Module, inst: &Inst) -> Option<Self> {
        let Op::Call { callee, .. } = inst.op else { return None };
        let (callee, operands) = (&module[module[callee].name], &module[inst.operands]);
        let opcode = module.int(*operands.first().filter(|_| callee.starts_with(b"dx.op."))?)?;
        let op = *DxOp::ALL.iter().find(|op| u64::from(op.info().opcode) == opcode)?;
        Some(Self { module, op, callee, operands })
    }

    /// The call that computes an operand.
    fn maker(self, operand: usize) -> Option<Self> {
        Self::of(self.module, self.module.inst_of(*self.operands.get(operand)?)?)
    }

    /// The declared resource whose handle it makes, or takes as its first argument.
    fn resource<'s>(self, shader: &'s Shader) -> Option<&'s Resource<'s>> {
        let module = self.module;
        match self.op {
            CreateHandle => {
                let class = ResourceClass::from_code(module.int(self.operands[1])? as u32)?;
                shader.resources(class).get(module.int(self.operands[2])? as usize)
            }
            CreateHandleFromBinding => {
                let [register, _, space, class] = module.int_members(self.operands[1])?.map(|field| field as u32);
                let of_class = shader.resources(ResourceClass::from_code(class)?);
                of_class.iter().find(|resource| (resource.register, resource.space) == (register, space))
            }
            CreateHandleForLib => {
                let global = module.global_behind(module[module.inst_of(self.operands[1])?.operands][0])?;
                shader.all_resources().find(|resource| resource.global == Some(global))
            }
            _ => self.handle()?.resource(shader),
        }
    }

    fn handle(self) -> Option<Self> {
        let makes_handle =
            |op| matches!(op, CreateHandle | CreateHandleForLib | CreateHandleFromBinding | AnnotateHandle);
        self.maker(1).filter(|maker| makes_handle(maker.op))
    }

    fn properties(self) -> Option<(ResourceKind, u64)> {
        let [low, high] = self.module.int_members(*self.operands.get(2).filter(|_| self.op == AnnotateHandle)?)?;
        Some((ResourceKind::from_code(low as u32 & 0xff)?, high << 32 | low))
    }

    pub fn note(self, encoding: &mut Encoding, shader: &Shader) {
        let Self { module, op, callee, operands } = self;
        let resource = self.resource(shader);
        let instance = resource.map_or(String::new(), |it| resource_name(it.class, it.space, it.register, it.name));
        if let Some((kind, word)) = self.properties() {
            let details: &[Property] = if kind.is_typed() { &TYPED_PROPERTIES } else { &OTHER_PROPERTIES };
            for (name, first, width) in BASIC_PROPERTIES.iter().chain(details) {
                encoding.note(
                    format_args!("handle of a {kind}: {name}"),
                    &instance,
                    word >> first & ((1 << width) - 1),
                );
            }
            return;
        }

        let kind = resource.map(|it| it.kind).or_else(|| Some(self.handle()?.properties()?.0));
        let name = kind.map_or(format!("{op:?}"), |kind| format!("{op:?} on a {kind}"));
        let overload = callee.split(|&byte| byte == b'.').nth(3).unwrap_or_default().escape_ascii();
        let instance_in_overload = format!("{instance} {overload}");
        if op.info().overloads.iter().count() > 1 {
            encoding.uses("overloads", callee.escape_ascii());
        }
        if self.handle().is_some() {
            encoding.note(format_args!("{name}: overload"), &instance, overload);
        }
        let has_unused_operands = self.handle().is_some() || matches!(op, LoadInput | EmitIndices);
        for (position, &operand) in operands.iter().enumerate() {
            if let Some((_, role)) = selectors(op).iter().find(|selector| selector.0 == position) {
                encoding.note(format_args!("{name}: {role}"), &instance_in_overload, spelling::value(module, operand));
            } else if has_unused_operands && !self.stores(position) {
                let choice = if module.is_undef(operand) { "undef" } else { "a value" };
                encoding.note(format_args!("{name}: operand {position}"), &instance, choice);
            }
        }
    }

    /// Whether an operand is one of the values that a mask picks from. The validator holds those against the mask.
    fn stores(self, position: usize) -> bool {
        matches!(self.op, RawBufferStore | BufferStore) && (4..8).contains(&position)
    }
}
