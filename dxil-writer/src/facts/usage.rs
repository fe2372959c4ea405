//! Which parts of its signatures a shader reads and writes.

use dixel_ir::{Code, Contents, Error, Result};
use dixel_spec::{ops::DxOp, semantic::SemanticKind, triple::Stage};

use super::outline::Outline;
use crate::{
    low::{Module, Val},
    program::Unit,
    signature::Which,
};

/// A call's use of one column of a signature element.
pub struct Access {
    pub call: Val,
    /// The position of the call's block.
    pub block: usize,
    pub which: Which,
    pub element: usize,
    /// `None` if it is computed.
    pub row: Option<u32>,
    pub column: u32,
    pub is_write: bool,
}

impl Access {
    /// The signature that an operation reaches, and whether it writes there.
    #[inline]
    fn kind(op: DxOp) -> Option<(Which, bool)> {
        use DxOp::*;
        Some(match op {
            // As in DXC, an input that is only interpolated anew or read at a vertex does not count as read.
            LoadInput => (Which::Inputs, false),
            LoadOutputControlPoint => (Which::Outputs, false),
            LoadPatchConstant => (Which::Third, false),
            StoreOutput | StoreVertexOutput => (Which::Outputs, true),
            StorePatchConstant | StorePrimitiveOutput => (Which::Third, true),
            _ => return None,
        })
    }

    #[inline]
    pub fn of(module: &Module, call: Val, op: DxOp, block: usize) -> Option<Self> {
        let (which, is_write) = Self::kind(op)?;
        let &[element, row, column, ..] = module.all_arguments(call) else { return None };
        let (element, row, column) = (module.as_u32(element)? as usize, module.as_u32(row), module.as_u32(column)?);
        Some(Self { call, block, which, element, row, column, is_write })
    }
}

/// Gives a unit's signatures the masks of what its phases use. A system value that is an output must be written whole.
pub fn set_masks(ir: &Contents, unit: &mut Unit, phases: &[Outline]) -> Result<()> {
    for phase in phases {
        for access in &phase.accesses {
            let element = &mut unit.signatures[access.which][access.element];
            // Reading an output back is no use of it.
            if access.is_write || access.which != Which::Outputs {
                element.used |= 1 << access.column;
            }
            if access.row.is_none() {
                element.dynamically_indexed |= 1 << access.column;
            }
        }
    }

    let written = if unit.stage() == Stage::Hull { Which::Third } else { Which::Outputs };
    for element in unit.signatures[written].iter() {
        let must_be_whole = !matches!(element.kind, SemanticKind::Arbitrary | SemanticKind::Target);
        if must_be_whole && element.used != (1 << element.columns) - 1 {
            let function = ir.function(unit.function);
            let message = format!("`{}` never writes its output {}", function.name, element.name);
            return Err(Error::of(Code::Signature, message).at(function.span));
        }
    }
    Ok(())
}
