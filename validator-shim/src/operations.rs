//! The `dx.op` operations by opcode.

use std::sync::LazyLock;

use dixel_spec::{
    ops::{Attribute, Class, DxOp, Lanes, Overload},
    triple::{ShaderModel, Stage, Stages},
};

pub struct Operation {
    /// `None` for one that dixel itself never emits, which gets only the checks that this row allows.
    pub op: Option<DxOp>,
    pub name: &'static str,
    pub class: Class,
    overloads: Vec<Overload>,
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

    pub fn allows(&self, overload: Option<Overload>) -> bool {
        overload.map_or(self.overloads.is_empty(), |overload| self.overloads.contains(&overload))
    }
}

/// Valid DXIL that `spec` has no row for: opcode, name, class and overloads.
const FOREIGN: [(usize, &str, Class, &[Overload]); 18] = {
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
    ]
};

fn foreign(name: &'static str, class: Class, overloads: &[Overload]) -> Operation {
    let stages = if class == Class::EmitThenCutStream { Stages::of(&[Stage::Geometry]) } else { Stages::ALL };
    let first_model = ShaderModel::V6_0;
    let overloads = overloads.to_vec();
    Operation { op: None, name, class, overloads, stages, first_model, lanes: Lanes::Solo, never_returns: false }
}

fn table() -> Vec<Option<Operation>> {
    let mut table = Vec::new();
    table.resize_with(DxOp::ALL.iter().map(|op| op.info().opcode as usize + 1).max().unwrap_or(0), || None);
    for (opcode, name, class, overloads) in FOREIGN {
        table[opcode] = Some(foreign(name, class, overloads));
    }
    for &op in DxOp::ALL {
        let info = op.info();
        table[info.opcode as usize] = Some(Operation {
            op: Some(op),
            name: info.name,
            class: info.class,
            overloads: info.overloads.iter().collect(),
            stages: info.stages,
            first_model: info.first_model,
            lanes: info.lanes,
            never_returns: info.attribute == Attribute::NoReturn,
        });
    }
    table
}
