//! The `dx.op` operations by opcode.

use std::sync::LazyLock;

use dixel_spec::{
    ops::{Attribute, Class, DxOp, Lanes, Operand, Overload, Type, whole_vector},
    triple::{ShaderModel, Stage, Stages},
};

pub struct Operation {
    /// `None` for one that dixel itself never emits, which gets only the checks that this row allows.
    pub op: Option<DxOp>,
    pub name: &'static str,
    pub class: Class,
    overloads: Vec<Overload>,
    /// The arguments that are handles of any kind.
    pub handles: Vec<(Operand, Type)>,
    has_scalars: bool,
    has_vectors: bool,
    pub stages: Stages,
    pub first_model: ShaderModel,
    pub lanes: Lanes,
    pub never_returns: bool,
}

impl Operation {
    pub fn of(opcode: u64) -> Option<&'static Self> {
        static TABLE: LazyLock<Vec<Option<Operation>>> = LazyLock::new(table);
        TABLE.get(usize::try_from(opcode).ok()?)?.as_ref()
    }

    pub fn allows(&self, instance: Option<Instance>) -> bool {
        let Some(Instance { overload, lanes }) = instance else { return self.overloads.is_empty() };
        self.overloads.contains(&overload) && if lanes.is_some() { self.has_vectors } else { self.has_scalars }
    }

    /// Feedback writes take derivatives too, but Microsoft's flags take no notice of them.
    pub fn flags_derivatives(&self) -> bool {
        self.lanes == Lanes::Gradient && self.class.positions(Operand::SampledTexture).is_empty()
    }
}

/// What one function is overloaded on: a scalar, a vector of it, or a struct.
#[derive(Clone, Copy)]
pub struct Instance {
    pub overload: Overload,
    pub lanes: Option<u64>,
}

impl Instance {
    pub const STRUCT: Self = Self { overload: Overload::Struct, lanes: None };

    /// From the end of a name, such as `f32` or `v8i16`.
    pub fn from_suffix(suffix: &[u8]) -> Option<Self> {
        let (lanes, scalar) = match suffix {
            [b'v', rest @ ..] => {
                let (digits, scalar) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
                (Some(str::from_utf8(digits).ok()?.parse().ok()?), scalar)
            }
            _ => (None, suffix),
        };
        let overload = Overload::ALL.into_iter().find(|overload| overload.suffix().as_bytes() == scalar)?;
        Some(Self { overload, lanes })
    }
}

/// Valid DXIL that `spec` has no row for: opcode, name, class and overloads.
const FOREIGN: [(u32, &str, Class, &[Overload]); 21] = {
    use Class::*;
    use Overload::*;
    [
        (41, "IMul", BinaryWithTwoOuts, &[I32]),
        (42, "UMul", BinaryWithTwoOuts, &[I32]),
        (43, "UDiv", BinaryWithTwoOuts, &[I32]),
        (45, "USubb", BinaryWithCarryOrBorrow, &[I32]),
        (51, "Ibfe", Tertiary, &[I32, I64]),
        (52, "Ubfe", Tertiary, &[I32, I64]),
        (58, "CBufferLoad", CBufferLoad, &[F16, F32, F64, I16, I32, I64]),
        (99, "EmitThenCutStream", EmitThenCutStream, &[]),
        (109, "CycleCounterLegacy", CycleCounterLegacy, &[]),
        (124, "BitcastI16toF16", BitcastI16toF16, &[]),
        (125, "BitcastF16toI16", BitcastF16toI16, &[]),
        (126, "BitcastI32toF32", BitcastI32toF32, &[]),
        (127, "BitcastF32toI32", BitcastF32toI32, &[]),
        (128, "BitcastI64toF64", BitcastI64toF64, &[]),
        (129, "BitcastF64toI64", BitcastF64toI64, &[]),
        (132, "LegacyDoubleToFloat", LegacyDoubleToFloat, &[]),
        (133, "LegacyDoubleToSInt32", LegacyDoubleToSInt32, &[]),
        (134, "LegacyDoubleToUInt32", LegacyDoubleToUInt32, &[]),
        (whole_vector::REDUCE_AND, "VectorReduceAnd", VectorReduce, &[I1, I16, I32, I64]),
        (whole_vector::REDUCE_OR, "VectorReduceOr", VectorReduce, &[I1, I16, I32, I64]),
        (whole_vector::DOT, "FDot", Dot, &[F16, F32]),
    ]
};

fn handles(class: Class) -> Vec<(Operand, Type)> {
    class.operands().filter(|(_, ty)| matches!(ty, Type::Handle | Type::NodeHandle | Type::RecordHandle)).collect()
}

fn foreign(name: &'static str, class: Class, overloads: &[Overload]) -> Operation {
    let stages = if class == Class::EmitThenCutStream { Stages::of(&[Stage::Geometry]) } else { Stages::ALL };
    let has_vectors = matches!(class, Class::VectorReduce | Class::Dot);
    Operation {
        op: None,
        name,
        class,
        overloads: overloads.to_vec(),
        handles: handles(class),
        has_scalars: !has_vectors,
        has_vectors,
        stages,
        // Even those on vectors, as Microsoft's validator has it.
        first_model: ShaderModel::V6_0,
        lanes: Lanes::Solo,
        never_returns: false,
    }
}

fn table() -> Vec<Option<Operation>> {
    let mut table = Vec::new();
    let opcodes = DxOp::ALL.iter().map(|op| op.info().opcode).chain(FOREIGN.map(|(opcode, ..)| opcode));
    table.resize_with(opcodes.max().map_or(0, |last| last as usize + 1), || None);
    for (opcode, name, class, overloads) in FOREIGN {
        table[opcode as usize] = Some(foreign(name, class, overloads));
    }
    for &op in DxOp::ALL {
        let info = op.info();
        table[info.opcode as usize] = Some(Operation {
            op: Some(op),
            name: op.name(),
            class: info.class,
            overloads: info.overloads.iter().collect(),
            handles: handles(info.class),
            has_scalars: true,
            has_vectors: info.overloads.has_vectors(),
            stages: info.stages,
            first_model: info.first_model,
            lanes: info.lanes,
            never_returns: info.attribute == Attribute::NoReturn,
        });
    }
    table
}
