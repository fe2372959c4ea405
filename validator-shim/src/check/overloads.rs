//! Matches each call of a `dx.op` function with its operation: opcode, name, overload and form.

use dixel_spec::ops::Overload;

use super::{Checker, Site};
use crate::{
    module::{FunctionId, Module, Op, TypeId},
    operations::Operation,
    rule::Instr,
    shapes::Builtin,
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

    fn has_form(&self, function: FunctionId, form: &[u8], overload: Option<Overload>) -> bool {
        let (module, shapes) = (self.module, &self.shapes);
        let (result, parameters) = module.types.signature(module[function].ty);
        let is_overload = |ty: TypeId| Some(shapes[ty].letter) == overload.map(|overload| overload as u8);
        let holds_overload = |ty: TypeId| module[ty].member(0).is_some_and(is_overload);
        let fits = |&letter: &u8, &ty: &TypeId| match letter {
            b'o' => is_overload(ty),
            b's' => module[ty].is_struct(),
            b'F' => (shapes[ty].is(Builtin::FourWords) || shapes[ty].is(Builtin::FourHalfWords)) && holds_overload(ty),
            b'T' | b'R' => shapes[ty].letter == letter && holds_overload(ty),
            _ => shapes[ty].letter == letter,
        };
        // The space stands for the opcode.
        fits(&form[0], &result)
            && parameters.len() == form.len() - 1
            && fits(&b'i', &parameters[0])
            && form[2..].iter().zip(&parameters[1..]).all(|(letter, ty)| fits(letter, ty))
    }
}

impl Site<'_> {
    fn opcode(&self) -> Option<&'static Operation> {
        if self.operands.is_empty() {
            self.fault(Instr::OpConst, "an operation has no opcode");
            return None;
        }
        let opcode = self.constant(0, "opcode")?;
        let operation = Operation::of(opcode);
        let message = format_args!("{opcode} is not an opcode that dixel knows");
        self.require(operation.is_some(), Instr::IllegalDXILOpCode, message);
        operation
    }

    fn suits(&self, callee: FunctionId, operation: &Operation) -> bool {
        let name = &self.module[self.module[callee].name][PREFIX.len()..];
        let overload = match name.strip_prefix(operation.class.as_bytes()) {
            Some([]) => None,
            Some([b'.', suffix @ ..]) => {
                let scalar = Overload::ALL.into_iter().find(|overload| overload.suffix().as_bytes() == suffix);
                Some(scalar.unwrap_or(Overload::Struct))
            }
            _ => {
                let message = format_args!("{} is a call of `dx.op.{}`", operation.name, operation.class);
                self.fault(Instr::IllegalDXILOpFunction, message);
                return false;
            }
        };
        let rule = match () {
            () if !operation.allows(overload) => Instr::Oload,
            () if !self.checker.has_form(callee, operation.form, overload) => Instr::CallOload,
            () => return true,
        };
        self.fault(rule, format_args!("{} has no such overload", operation.name));
        false
    }
}
