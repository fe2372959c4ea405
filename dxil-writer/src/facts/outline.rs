//! One pass over a function, which lists the few instructions that the other facts follow from.

use dixel_container::reflection::counters::{Counter, Counts};
use dixel_spec::ops::{Class, DxOp};

use super::{counters, usage::Access};
use crate::low::{Module, Op, Val};

/// Each list is in the order of the body.
#[derive(Default)]
pub struct Outline {
    /// The place of each label in the body.
    pub labels: Vec<usize>,
    pub accesses: Vec<Access>,
    /// What may ask something of the device or the stage whatever its types, or has an attachment.
    pub notable: Vec<Val>,
    /// By operation, how often it is called. All are zero between functions.
    calls: Vec<u32>,
}

impl Outline {
    /// Adds the function's instructions to `counts` on the way.
    #[inline(never)]
    pub fn draw(&mut self, module: &Module, function: Val, counts: &mut Counts) {
        self.labels.clear();
        self.accesses.clear();
        self.notable.clear();
        let (body, (insts, _)) = (module.body(function), module.tables());
        self.calls.resize(DxOp::ALL.len(), 0);
        for (place, &value) in body.iter().enumerate() {
            let inst = &insts[value.index()];
            counters::count(module, value, inst, counts);
            let is_notable = match inst.op {
                Op::Call(op) => {
                    if let Some(access) = Access::of(module, value, op, self.labels.len() - 1) {
                        self.accesses.push(access);
                    }
                    self.calls[op as usize] += 1;
                    self.calls[op as usize] == 1 || !ignores_arguments(op)
                }
                Op::Label => {
                    self.labels.push(place);
                    false
                }
                op => matches!(op, Op::CallImport | Op::Unknown),
            };
            if is_notable || inst.mark.is_attached() {
                self.notable.push(value);
            }
        }
        for &value in &self.notable {
            if let Op::Call(op) = insts[value.index()].op {
                counters::count_calls(op, std::mem::take(&mut self.calls[op as usize]), counts);
            }
        }
        counts.add(Counter::Instructions, (body.len() - self.labels.len()) as u32);
    }
}

/// Whether all calls of an operation need the same, so that the first speaks for the rest. Most calls are of these.
#[inline]
pub fn ignores_arguments(op: DxOp) -> bool {
    use Class::*;
    matches!(op.info().class, Unary | Binary | Tertiary | Dot2 | Dot3 | Dot4)
        || matches!(op, DxOp::LoadInput | DxOp::StoreOutput | DxOp::CBufferLoadLegacy | DxOp::CreateHandleFromBinding)
}
