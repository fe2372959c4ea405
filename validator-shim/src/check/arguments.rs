//! The arguments of a call of an operation, by the names that `spec` gives them.

use dixel_spec::ops::{Class, DxOp, Operand};

use super::{Checker, Site};
use crate::{
    module::{Def, InstId, ValueId},
    rule::Instr,
};

/// The arguments of a call that has the signature of its class.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    class: Class,
    after_opcode: &'a [ValueId],
}

impl<'a> Arguments<'a> {
    pub fn all(self, name: Operand) -> &'a [ValueId] {
        &self.after_opcode[self.class.positions(name)]
    }

    /// The first with a name that the class is known to have.
    pub fn get(self, name: Operand) -> ValueId {
        self.all(name)[0]
    }
}

impl<'a> Checker<'a> {
    fn arguments(&self, call: InstId) -> Option<Arguments<'a>> {
        let class = self.operations[call.index()]?.class;
        Some(Arguments { class, after_opcode: &self.module[self.module[call].operands][1..] })
    }

    /// The operation that computes a value, and its arguments.
    pub(super) fn maker(&self, value: ValueId) -> Option<(DxOp, Arguments<'a>)> {
        let Def::Inst(id) = self.module[value].def else { return None };
        Some((self.operations[id.index()]?.op?, self.arguments(id)?))
    }
}

/// For a site that is a call of an operation.
impl<'a> Site<'a> {
    pub(super) fn arguments(&self, name: Operand) -> &'a [ValueId] {
        self.checker.arguments(self.id).map_or(&[], |arguments| arguments.all(name))
    }

    pub(super) fn argument(&self, name: Operand) -> ValueId {
        self.arguments(name)[0]
    }

    /// `None` if it is no constant, or if the operation lacks it.
    pub(super) fn int(&self, name: Operand) -> Option<u64> {
        self.module.int(*self.arguments(name).first()?)
    }

    /// An argument that must be a constant integer.
    pub(super) fn constant(&self, name: Operand, what: &str) -> Option<u64> {
        let number = self.int(name);
        self.require(number.is_some(), Instr::OpConst, format_args!("the {what} is not a constant"));
        number
    }

    pub(super) fn is_undef(&self, name: Operand) -> bool {
        self.module.is_undef(self.argument(name))
    }
}
