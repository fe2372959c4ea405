//! Which parts of its signatures a shader reads and writes.

use dixel_ir::{Contents, Error, Result};
use dixel_spec::{ops::DxOp, semantic::SemanticKind, triple::Stage};

use crate::{
    low::{Module, Val},
    program::Unit,
    signature::{Signatures, Which},
};

/// A call's use of one column of a signature element.
pub struct Access {
    pub which: Which,
    pub element: usize,
    /// `None` if it is computed.
    pub row: Option<u32>,
    pub column: u32,
    pub is_write: bool,
}

impl Access {
    pub fn of(module: &Module, call: Val, op: DxOp) -> Option<Self> {
        use DxOp::*;
        let (which, is_write) = match op {
            // As in DXC, an input that is only interpolated anew or read at a vertex does not count as read.
            LoadInput => (Which::Inputs, false),
            LoadOutputControlPoint => (Which::Outputs, false),
            LoadPatchConstant => (Which::Third, false),
            StoreOutput | StoreVertexOutput => (Which::Outputs, true),
            StorePatchConstant | StorePrimitiveOutput => (Which::Third, true),
            _ => return None,
        };
        let constant = |index: usize| module.as_u32(module.arguments(call)[index]);
        Some(Self { which, element: constant(0)? as usize, row: constant(1), column: constant(2)?, is_write })
    }
}

pub fn masks<'a>(ir: &Contents, unit: &Unit<'a>, phases: &[Val], module: &Module) -> Result<Signatures<'a>> {
    let mut signatures = unit.signatures.clone();
    let calls = phases.iter().filter(|_| !unit.signatures.is_empty()).flat_map(|&phase| module.calls(phase));
    for access in calls.filter_map(|(call, op)| Access::of(module, call, op)) {
        let element = &mut signatures[access.which][access.element];
        element.used |= u8::from(access.is_write || access.which != Which::Outputs) << access.column;
        element.dynamically_indexed |= u8::from(access.row.is_none()) << access.column;
    }

    let written = if unit.stage() == Stage::Hull { Which::Third } else { Which::Outputs };
    let must_be_whole = signatures[written]
        .iter()
        .filter(|element| !matches!(element.kind, SemanticKind::Arbitrary | SemanticKind::Target));
    if let Some(element) = must_be_whole.into_iter().find(|element| element.used != (1 << element.columns) - 1) {
        let function = ir.function(unit.function);
        return Err(
            Error::new(format_args!("`{}` never writes its output {}", function.name, element.name)).at(function.span)
        );
    }
    Ok(signatures)
}
