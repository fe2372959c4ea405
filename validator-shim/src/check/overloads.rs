//! Matches each call of a `dx.op` function with its operation: opcode, name, overload and signature.

use dixel_spec::{
    node::RECORD_ADDRESS_SPACE,
    ops::{Class, Type},
    triple::ShaderModel,
};

use super::{Checker, Site};
use crate::{
    module::{FunctionId, Module, Op, TypeId},
    operations::{Instance, Operation},
    rule::Instr,
};

const PREFIX: &[u8] = b"dx.op.";

pub(super) fn is_operation(module: &Module, function: FunctionId) -> bool {
    module[module[function].name].starts_with(PREFIX)
}

impl Checker<'_> {
    pub(super) fn resolve_operations(&self) -> Vec<Option<&'static Operation>> {
        let module = self.module;
        let mut operations = vec![None; module.insts.len()];
        // By callee: the last operation that it was found to suit. Calls mostly repeat it.
        let mut suited: Vec<Option<&Operation>> = vec![None; module.functions.len()];
        for function in module.definitions() {
            for id in module[function].insts.ids() {
                let Op::Call { callee, .. } = module[id].op else { continue };
                if !is_operation(module, callee) {
                    continue;
                }
                let (site, known) = (self.site(function, id), &mut suited[callee.index()]);
                let Some(operation) = site.opcode() else { continue };
                if known.is_some_and(|known| std::ptr::eq(known, operation)) || site.suits(callee, operation) {
                    (*known, operations[id.index()]) = (Some(operation), Some(operation));
                }
            }
        }
        operations
    }

    fn has_signature(&self, function: FunctionId, class: Class, instance: Option<Instance>) -> bool {
        let (module, shapes) = (self.module, &self.shapes);
        let lanes = instance.and_then(|instance| instance.lanes);
        let is_overload = |ty: TypeId| instance.is_some_and(|instance| shapes.fits(module, ty, instance));
        let holds_overload = |ty: TypeId| module[ty].member(0).is_some_and(is_overload);
        let fits = |wanted: Type, ty: TypeId| match wanted {
            Type::Overload => is_overload(ty),
            Type::Element => instance.is_some_and(|instance| shapes[ty].is(instance.overload.ty())),
            Type::Loaded => shapes[ty].is(if lanes.is_some() { wanted } else { Type::Texel }) && holds_overload(ty),
            Type::RecordPointer => shapes[ty].is(Type::Pointer) && module[ty].space() == Some(RECORD_ADDRESS_SPACE),
            Type::Struct => module[ty].is_struct(),
            Type::FourOverloads => (shapes[ty].is(wanted) || shapes[ty].is(Type::FourI32)) && holds_overload(ty),
            Type::Texel | Type::ConstantRow => shapes[ty].is(wanted) && holds_overload(ty),
            _ => shapes[ty].is(wanted),
        };
        let (result, [opcode, parameters @ ..]) = module.types.signature(module[function].ty) else { return false };
        let gives_result = match class.returns() {
            scalar @ (Type::I1 | Type::I32) => shapes.is_lanes_of(module, result, scalar, lanes),
            other => fits(other, result),
        };
        let mut rest = parameters.iter();
        gives_result
            && fits(Type::I32, *opcode)
            && class.operands().all(|(_, wanted)| rest.next().is_some_and(|&ty| fits(wanted, ty)))
            && rest.len() == 0
    }
}

impl Site<'_> {
    fn opcode(&self) -> Option<&'static Operation> {
        let Some(opcode) = self.operands.first().and_then(|&opcode| self.module.int(opcode)) else {
            self.fault(Instr::OpConst, "the opcode is not a constant");
            return None;
        };
        let operation = Operation::of(opcode);
        let message = format_args!("{opcode} is not an opcode that dixel knows");
        self.require(operation.is_some(), Instr::IllegalDXILOpCode, message);
        operation
    }

    fn suits(&self, callee: FunctionId, operation: &Operation) -> bool {
        let name = &self.module[self.module[callee].name][PREFIX.len()..];
        let instance = match name.strip_prefix(operation.class.name().as_bytes()) {
            Some([]) => None,
            Some([b'.', suffix @ ..]) => Some(Instance::from_suffix(suffix).unwrap_or(Instance::STRUCT)),
            _ => {
                let message = format_args!("{} is a call of `dx.op.{}`", operation.name, operation.class.name());
                self.fault(Instr::IllegalDXILOpFunction, message);
                return false;
            }
        };
        let is_vector = instance.is_some_and(|instance| instance.lanes.is_some());
        let is_too_new = is_vector && !self.checker.shader.has_model(ShaderModel::V6_9);
        let rule = match () {
            () if is_too_new || !operation.allows(instance) => Instr::Oload,
            () if !self.checker.has_signature(callee, operation.class, instance) => Instr::CallOload,
            () => return true,
        };
        self.fault(rule, format_args!("{} has no such overload", operation.name));
        false
    }
}
