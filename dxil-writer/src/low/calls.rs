//! Calls of `dx.op` functions, which are declared on first use.

use arrayvec::ArrayVec;
use dixel_spec::ops::{Attribute, DxOp, Lanes, Returns};
use rustc_hash::FxHashMap;

use super::{Builder, Mark, Module, Op, Ty, Val};

#[derive(Clone, Copy)]
struct Callee {
    function: Val,
    opcode: Val,
    overload: Ty,
    result: Ty,
}

#[derive(Default)]
pub(super) struct Callees {
    /// By operation: the overload that was called last.
    latest: Vec<Option<Callee>>,
    /// Operations of one class share a declaration.
    by_class: FxHashMap<(&'static str, Ty), (Val, Ty)>,
}

impl Callees {
    pub fn clear(&mut self) {
        self.latest.clear();
        self.latest.resize(DxOp::ALL.len(), None);
        self.by_class.clear();
    }
}

impl Builder {
    /// Calls an operation. `overload` is void for one that has none.
    pub fn call(&mut self, op: DxOp, overload: Ty, arguments: &[Val]) -> Val {
        let info = op.info();
        let reads_constants =
            matches!(op, DxOp::CreateHandle | DxOp::CreateHandleForLib | DxOp::CBufferLoadLegacy | DxOp::GetDimensions);
        let is_pure = (info.attribute == Attribute::ReadNone && info.lanes == Lanes::Solo) || reads_constants;
        self.call_shared_if(is_pure, op, overload, arguments)
    }

    /// As [`Self::call`], where the caller knows whether equal calls give equal results.
    pub fn call_shared_if(&mut self, is_pure: bool, op: DxOp, overload: Ty, arguments: &[Val]) -> Val {
        if let Some(folded) = self.fold_call(op, arguments) {
            return folded;
        }
        let known = self.callees.latest[op as usize].filter(|callee| callee.overload == overload);
        let Callee { function, opcode, result, .. } = known.unwrap_or_else(|| self.declare(op, overload, arguments));
        let [start, _] = self.store_operands(&[function, opcode]);
        self.store_operands(arguments);
        let payload = [start, arguments.len() as u32 + 2];
        let mark = if self.precise && overload.is_float() && result != Ty::VOID {
            self.precise_mark(arguments)
        } else {
            Mark::None
        };
        if is_pure {
            self.share(Op::Call(op), mark, result, payload, arguments.iter().copied().fold(function, Val::max))
        } else {
            self.append(Op::Call(op), mark, result, payload)
        }
    }

    /// Whether an operation has been called, even if only by dead code.
    pub fn has_called(&self, op: DxOp) -> bool {
        self.callees.latest[op as usize].is_some()
    }

    /// Calls an operation that is overloaded on its first argument.
    pub fn call_on(&mut self, op: DxOp, arguments: &[Val]) -> Val {
        self.call(op, self[arguments[0]].ty, arguments)
    }

    #[inline(never)]
    fn declare(&mut self, op: DxOp, overload: Ty, arguments: &[Val]) -> Callee {
        let info = op.info();
        let (function, result) = self.callees.by_class.get(&(info.class, overload)).copied().unwrap_or_else(|| {
            let result = self.result_type(info.returns, overload);
            let mut signature = ArrayVec::<Ty, 24>::from_iter([result, Ty::I32]);
            signature.extend(arguments.iter().map(|&argument| self[argument].ty));
            let Module { types, symbols, .. } = &mut **self;
            let suffix = types.suffix(overload);
            let name = symbols.join(&["dx.op.", info.class, if suffix.is_empty() { "" } else { "." }, suffix]);
            let declared = (self.add_function(name, &signature, Some(info.attribute)), result);
            self.callees.by_class.insert((info.class, overload), declared);
            declared
        });
        let callee = Callee { function, opcode: self.i32(info.opcode), overload, result };
        *self.callees.latest[op as usize].insert(callee)
    }

    fn result_type(&mut self, returns: Returns, overload: Ty) -> Ty {
        let named = |builder: &mut Self, name: &str, members: &[Ty]| {
            builder.types.structure(format_args!("dx.types.{name}"), members)
        };
        match returns {
            Returns::Void => Ty::VOID,
            Returns::Overload => overload,
            Returns::I1 => Ty::I1,
            Returns::I32 => Ty::I32,
            Returns::F32 => Ty::F32,
            Returns::F64 => Ty::F64,
            Returns::Handle => self.types.handle(),
            Returns::ConstantRow => {
                let count = 128 / overload.bits() as usize;
                let name = format_args!(
                    "dx.types.CBufRet.{}{}",
                    overload.primitive_name(),
                    if count == 8 { ".8" } else { "" }
                );
                self.types.structure(name, &[overload; 8][..count])
            }
            Returns::Texel => {
                let name = format_args!("dx.types.ResRet.{}", overload.primitive_name());
                self.types.structure(name, &[overload, overload, overload, overload, Ty::I32])
            }
            Returns::Dimensions => named(self, "Dimensions", &[Ty::I32; 4]),
            Returns::SamplePosition => named(self, "SamplePos", &[Ty::F32; 2]),
            Returns::SumAndCarry => named(self, "i32c", &[Ty::I32, Ty::I1]),
            Returns::SplitDouble => named(self, "splitdouble", &[Ty::I32; 2]),
            Returns::FourI32 => named(self, "fouri32", &[Ty::I32; 4]),
            Returns::FourOverloads => {
                self.types.structure(format_args!("dx.types.four{}", overload.primitive_name()), &[overload; 4])
            }
        }
    }
}
