//! Calls of `dx.op` functions, which are declared on first use.

use std::ops::Range;

use arrayvec::ArrayVec;
use dixel_ir::{Map, Object};
use dixel_spec::ops::{Attribute, Class, DxOp, Lanes, Operand, Type};

use super::{Builder, Mark, Module, Op, Precision, Ty, TypeData, Val, cse::Digest};

/// A call's operands start with the callee and the opcode.
const FIRST_ARGUMENT: usize = 2;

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
    /// Those that `latest` has an entry for.
    called: Vec<DxOp>,
    /// Those that another overload has taken the place of.
    displaced: Map<(Class, Ty), Callee>,
}

impl Callees {
    pub fn clear(&mut self) {
        self.latest.resize(DxOp::ALL.len(), None);
        self.called.drain(..).for_each(|op| self.latest[op as usize] = None);
        self.displaced.clear();
    }

    /// Operations of one class share a declaration.
    fn find(&self, class: Class, overload: Ty) -> Option<Callee> {
        if !self.displaced.is_empty()
            && let Some(&callee) = self.displaced.get(&(class, overload))
        {
            return Some(callee);
        }
        let of_class = self.called.iter().filter(|op| op.info().class == class);
        of_class.filter_map(|&op| self.latest[op as usize]).find(|callee| callee.overload == overload)
    }

    fn set_latest(&mut self, op: DxOp, callee: Callee) {
        match self.latest[op as usize].replace(callee) {
            Some(last) => _ = self.displaced.insert((op.info().class, last.overload), last),
            None => self.called.push(op),
        }
    }
}

impl Module {
    /// The arguments of a `dx.op` call that have this name; none if the operation lacks it.
    #[inline(always)]
    pub fn arguments(&self, call: Val, name: Operand) -> &[Val] {
        &self.operands(call)[self.operand_positions(call, name)]
    }

    /// Those after the opcode.
    pub fn all_arguments(&self, call: Val) -> &[Val] {
        &self.operands(call)[FIRST_ARGUMENT..]
    }

    /// The first argument with a name that the operation is known to have.
    pub fn argument(&self, call: Val, name: Operand) -> Val {
        self.arguments(call, name)[0]
    }

    /// `None` if the argument is computed, or if the operation lacks it.
    pub fn constant_argument(&self, call: Val, name: Operand) -> Option<u32> {
        self.as_u32(*self.arguments(call, name).first()?)
    }

    #[inline(always)]
    pub(super) fn operand_positions(&self, call: Val, name: Operand) -> Range<usize> {
        let Op::Call(op) = self[call].op else { unreachable!("only operations name their arguments") };
        let positions = op.info().class.positions(name);
        FIRST_ARGUMENT + positions.start..FIRST_ARGUMENT + positions.end
    }
}

impl Builder {
    /// Calls an operation. `overload` is void for one that has none.
    pub fn call(&mut self, op: DxOp, overload: Ty, arguments: &[Val]) -> Val {
        let info = op.info();
        // These read memory, but none that a shader can write.
        let reads_constants = matches!(op, DxOp::CBufferLoadLegacy | DxOp::GetDimensions);
        // The size of a wave is the same whichever of its lanes are active.
        let ignores_lanes = info.lanes == Lanes::Solo || op == DxOp::WaveGetLaneCount;
        let is_pure = (info.attribute == Attribute::ReadNone && ignores_lanes) || reads_constants;
        self.call_shared_if(is_pure, op, overload, arguments)
    }

    /// As [`Self::call`], where the caller knows whether equal calls give equal results.
    pub fn call_shared_if(&mut self, is_pure: bool, op: DxOp, overload: Ty, arguments: &[Val]) -> Val {
        if self.may_fold_call(op, arguments)
            && let Some(folded) = self.fold_call(op, arguments)
        {
            return folded;
        }
        if self.callees.latest[op as usize].is_none_or(|callee| callee.overload != overload) {
            self.choose_callee(op, overload);
        }
        let Some(Callee { function, opcode, result, .. }) = self.callees.latest[op as usize] else {
            unreachable!("it has been chosen")
        };
        // With a known length, the commonest calls need neither a loop nor `memcpy`.
        let (payload, digest) = match *arguments {
            [x, y] => self.store_call(op, &[function, opcode, x, y]),
            [x, y, z] => self.store_call(op, &[function, opcode, x, y, z]),
            [x, y, z, w] => self.store_call(op, &[function, opcode, x, y, z, w]),
            _ => {
                let [start, _] = self.store_operands(&[function, opcode]);
                self.store_operands(arguments);
                ([start, (FIRST_ARGUMENT + arguments.len()) as u32], Digest::new(Op::Call(op), function, arguments))
            }
        };
        let is_precise = match self.precision {
            Precision::Relaxed => false,
            Precision::Inherited => result.is_float(),
            Precision::Stated => overload.is_float() && result != Ty::VOID,
        };
        let mark = if is_precise { self.precise_mark(arguments) } else { Mark::None };
        self.finish(Op::Call(op), mark, result, payload, is_pure.then_some(digest))
    }

    #[inline(always)]
    fn store_call(&mut self, op: DxOp, operands: &[Val]) -> ([u32; 2], Digest) {
        (self.store_operands(operands), Digest::new(Op::Call(op), operands[0], &operands[FIRST_ARGUMENT..]))
    }

    /// Whether an operation has been called, even if only by dead code.
    pub fn has_called(&self, op: DxOp) -> bool {
        self.callees.latest[op as usize].is_some()
    }

    /// Calls an operation that is overloaded on its first argument.
    pub fn call_on(&mut self, op: DxOp, arguments: &[Val]) -> Val {
        self.call(op, self[arguments[0]].ty, arguments)
    }

    /// Makes an overload the latest of its operation.
    #[inline(never)]
    fn choose_callee(&mut self, op: DxOp, overload: Ty) {
        let (function, result) = match self.callees.find(op.info().class, overload) {
            Some(known) => (known.function, known.result),
            None => self.declare(op, overload),
        };
        let callee = Callee { function, opcode: self.i32(op.info().opcode), overload, result };
        self.callees.set_latest(op, callee);
    }

    /// Gives the function and its result's type. The signature is that in `spec`, so the verifier holds every call to it.
    fn declare(&mut self, op: DxOp, overload: Ty) -> (Val, Ty) {
        let class = op.info().class;
        let mut result = self.dxil_type(class.returns(), overload);
        // A test or a count of a vector's components gives a vector too.
        if let (Some(TypeData::Vector(_, length)), Ty::I1 | Ty::I32) = (self.types.get(overload), result) {
            result = self.types.true_vector(result, length);
        }
        let mut signature = ArrayVec::<Ty, 24>::from_iter([result, Ty::I32]);
        for (_, ty) in class.operands() {
            signature.push(self.dxil_type(ty, overload));
        }
        let Module { types, symbols, .. } = &mut **self;
        let suffix = &*types.suffix(overload);
        let name = symbols.join(&["dx.op.", class.name(), if suffix.is_empty() { "" } else { "." }, suffix]);
        (self.add_function(name, &signature, Some(op.info().attribute)), result)
    }

    /// One of the types that operations take or give.
    #[inline]
    pub fn dxil_type(&mut self, ty: Type, overload: Ty) -> Ty {
        match ty {
            Type::Void => Ty::VOID,
            Type::I1 => Ty::I1,
            Type::I8 => Ty::I8,
            Type::I16 => Ty::I16,
            Type::I32 => Ty::I32,
            Type::I64 => Ty::I64,
            Type::F16 => Ty::F16,
            Type::F32 => Ty::F32,
            Type::F64 => Ty::F64,
            Type::Overload | Type::Struct | Type::Pointer | Type::RecordPointer => overload,
            _ => self.derived_dxil_type(ty, overload),
        }
    }

    #[inline(never)]
    fn derived_dxil_type(&mut self, ty: Type, overload: Ty) -> Ty {
        let (family, suffix, members): (_, _, &[Ty]) = match ty {
            Type::Element => return self.types.element(overload, 0),
            Type::Loaded => {
                let suffix = self.types.suffix(overload).into_owned();
                return self.types.structure(&["dx.types.ResRet.", &suffix], &[overload, Ty::I32]);
            }
            Type::HitObject => return self.types.object(Object::Hit),
            Type::NodeHandle => return self.types.object(Object::Output),
            Type::RecordHandle => return self.types.object(Object::Records),
            Type::NodeInfo => ("NodeInfo", "", &[Ty::I32; 2]),
            Type::RecordInfo => ("NodeRecordInfo", "", &[Ty::I32; 2]),
            Type::Handle => return self.types.handle(),
            Type::Binding => ("ResBind", "", &[Ty::I32, Ty::I32, Ty::I32, Ty::I8]),
            Type::Properties => ("ResourceProperties", "", &[Ty::I32; 2]),
            Type::ConstantRow => match overload {
                Ty::F16 => ("CBufRet.", "f16.8", &[Ty::F16; 8]),
                Ty::I16 => ("CBufRet.", "i16.8", &[Ty::I16; 8]),
                Ty::F64 | Ty::I64 => ("CBufRet.", overload.primitive_name(), &[overload; 2]),
                _ => ("CBufRet.", overload.primitive_name(), &[overload; 4]),
            },
            Type::Texel => ("ResRet.", overload.primitive_name(), &[overload, overload, overload, overload, Ty::I32]),
            Type::Dimensions => ("Dimensions", "", &[Ty::I32; 4]),
            Type::SamplePosition => ("SamplePos", "", &[Ty::F32; 2]),
            Type::SumAndCarry => ("i32c", "", &[Ty::I32, Ty::I1]),
            Type::SplitDouble => ("splitdouble", "", &[Ty::I32; 2]),
            Type::TwoI32 => ("twoi32", "", &[Ty::I32; 2]),
            Type::FourI32 => ("fouri32", "", &[Ty::I32; 4]),
            Type::FourOverloads => ("four", overload.primitive_name(), &[overload; 4]),
            _ => unreachable!("the type is a primitive or the overload"),
        };
        self.types.structure(&["dx.types.", family, suffix], members)
    }
}
