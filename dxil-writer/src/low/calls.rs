//! Calls of `dx.op` functions, which are declared on first use.

use dixel_spec::ops::{Attribute, DxOp, Lanes, Returns};
use rustc_hash::FxHashMap;

use super::{Builder, Mark, Op, Ty, TypeData, Val};

#[derive(Clone, Copy)]
struct Callee {
    function: Val,
    result: Ty,
}

#[derive(Default)]
pub(super) struct Callees {
    by_op: FxHashMap<(DxOp, Ty), Callee>,
    /// Operations of one class share a declaration.
    by_class: FxHashMap<(&'static str, Ty), Callee>,
}

impl Callees {
    pub fn clear(&mut self) {
        self.by_op.clear();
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
        let known = self.callees.by_op.get(&(op, overload)).copied();
        let Callee { function, result } = known.unwrap_or_else(|| self.declare(op, overload, arguments));
        let opcode = self.i32(op.info().opcode);
        let [start, _] = self.store_operands(&[function, opcode]);
        self.store_operands(arguments);
        let payload = [start, arguments.len() as u32 + 2];
        let mark = if self.precise && overload.is_float() && result != Ty::VOID { Mark::Precise } else { Mark::None };
        if is_pure {
            self.share(Op::Call(op), mark, result, payload)
        } else {
            self.append(Op::Call(op), mark, result, payload)
        }
    }

    /// Calls an operation that is overloaded on its first argument.
    pub fn call_on(&mut self, op: DxOp, arguments: &[Val]) -> Val {
        self.call(op, self[arguments[0]].ty, arguments)
    }

    fn declare(&mut self, op: DxOp, overload: Ty, arguments: &[Val]) -> Callee {
        let info = op.info();
        let callee = self.callees.by_class.get(&(info.class, overload)).copied().unwrap_or_else(|| {
            let suffix = self.suffix(overload);
            let name = ["dx.op.", info.class, if suffix.is_empty() { "" } else { "." }, suffix].concat();
            let result = self.result_type(info.returns, overload);
            let signature = [result, Ty::I32].into_iter().chain(arguments.iter().map(|&argument| self[argument].ty));
            let signature = signature.collect();
            Callee { function: self.add_function(name, signature, Some(info.attribute)), result }
        });
        self.callees.by_class.insert((info.class, overload), callee);
        self.callees.by_op.insert((op, overload), callee);
        callee
    }

    fn suffix(&self, overload: Ty) -> &str {
        match self.types.get(overload) {
            Some(&TypeData::Pointer(pointee, _)) => self.suffix(pointee),
            Some(TypeData::Struct(name, _)) => name,
            _ => ["", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"][overload.0 as usize],
        }
    }

    fn result_type(&mut self, returns: Returns, overload: Ty) -> Ty {
        let named = |builder: &mut Self, name: &str, members: &[Ty]| {
            builder.types.structure(&["dx.types.", name].concat(), members)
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
                let name = ["CBufRet.", self.suffix(overload), if count == 8 { ".8" } else { "" }].concat();
                named(self, &name, &[overload; 8][..count])
            }
            Returns::Texel => {
                let name = ["ResRet.", self.suffix(overload)].concat();
                named(self, &name, &[overload, overload, overload, overload, Ty::I32])
            }
            Returns::Dimensions => named(self, "Dimensions", &[Ty::I32; 4]),
            Returns::SamplePosition => named(self, "SamplePos", &[Ty::F32; 2]),
            Returns::SumAndCarry => named(self, "i32c", &[Ty::I32, Ty::I1]),
            Returns::SplitDouble => named(self, "splitdouble", &[Ty::I32; 2]),
            Returns::FourI32 => named(self, "fouri32", &[Ty::I32; 4]),
            Returns::FourOverloads => {
                let name = ["four", self.suffix(overload)].concat();
                named(self, &name, &[overload; 4])
            }
        }
    }
}
