//! What other code sees of a function: its signature, and the types of what it shares.

use dixel_ir::{Function, FunctionData, Operand, Pipeline, Result, Space, Type, TypeData, Types, bail, ensure};
use dixel_spec::triple::{Stage, Stages};

use super::{Arguments, Lowerer, mangle::stated_symbol, memory::Pointer};
use crate::{
    low::{self, AddressSpace, Mark, Module, Op, Run, Ty, Val},
    program::Role,
};

impl Lowerer<'_> {
    /// Lowers the unit, and gives its function.
    pub(super) fn function(&mut self) -> Result<Val> {
        let (ir, data) = (self.ir, self.ir.function(self.unit.function));
        let (signature, symbol) = (self.signature(data), self.symbol());
        let symbol = self.b.symbols.join(&[&symbol]);
        let result = signature[0];
        let function = self.b.add_function(symbol, &signature, None);
        let position = self.b[function].position();
        self.b.functions[position].has_helper_lanes_in_waves =
            self.unit.entry.is_some_and(|it| it.helper_lanes_in_waves);

        self.b.begin_function();
        (self.b.precise, self.cursor.is_open) = (false, true);
        self.s.pool.clear();
        self.s.pointers.clear();
        self.s.frames.clear();
        self.s.ssa.clear();
        self.s.stacks.clear();
        self.s.remembered.clear();
        self.b.threads = self.unit.pipeline().and_then(Pipeline::threads);
        self.s.handles.begin_function();
        self.s.memory.begin_function();
        self.declare_globals();
        for (index, (&ty, argument)) in data.parameters.iter().zip(self.b.function(function).arguments()).enumerate() {
            self.s.results[data.insts.start + index] = self.parameter(argument, ty);
        }
        let slots = self.enter(self.unit.function, None);
        self.walk()?;
        self.check_linkable().map_err(|error| error.at(data.span))?;

        if self.cursor.is_open {
            let scalars: Arguments =
                (0..ir.types.scalars(data.result)).map(|index| self.s.ssa.get(slots.plus(index))).collect();
            let value = (!scalars.is_empty()).then(|| self.joined(result, &scalars));
            self.b.effect(Op::Return, Ty::VOID, value.as_slice());
        }
        self.b.end_function(function);
        Ok(function)
    }

    fn signature(&mut self, function: &FunctionData) -> Vec<Ty> {
        let result = if function.result == Type::VOID { Ty::VOID } else { self.parameter_type(function.result) };
        [result].into_iter().chain(function.parameters.iter().map(|&ty| self.parameter_type(ty))).collect()
    }

    pub(super) fn call_import(&mut self, id: Function, arguments: &[Operand]) -> Result<Run> {
        let data = self.ir.function(id);
        ensure!(self.target.stage() == Stage::Library, "`{}` has no body, so only a library can call it", data.name);
        let signature = self.signature(data);
        self.s.declarations.resize(self.ir.functions.len(), None);
        let callee = self.s.declarations[id.index()].unwrap_or_else(|| {
            let symbol = self.b.symbols.join(&[&stated_symbol(data).unwrap_or_default()]);
            let callee = self.b.add_function(symbol, &signature, None);
            self.s.imports.push((id, callee));
            self.s.declarations[id.index()] = Some(callee);
            callee
        });
        let mut operands = vec![callee];
        for (&argument, &ty) in arguments.iter().zip(&signature[1..]) {
            let (run, (pointee, _)) = (self.run(argument), self.b.types.pointee(ty));
            operands.push(if pointee == Ty::VOID {
                self.joined(ty, &Arguments::from_iter(self.scalars(run).iter().copied()))
            } else {
                self.lend(argument, pointee)
            });
        }
        let result = self.b.effect(Op::CallImport, signature[0], &operands);
        self.s.remembered.forget_shared();
        for (&argument, &lent) in arguments.iter().zip(&operands[1..]) {
            if self.ir.type_of(argument).numeric().is_none() {
                self.take_back(argument, lent);
            }
        }
        Ok(if data.result == Type::VOID { Run::default() } else { self.parameter(result, data.result) })
    }

    /// A pointer to the `whole` that `pointer` points to, or to a copy if the variable is split.
    pub(super) fn lend(&mut self, pointer: Operand, whole: Ty) -> Val {
        match self.pointer(pointer) {
            Pointer::Whole { base, path: Run { len: 0, .. } } if self.b.types.pointee(self.b[base].ty).0 == whole => {
                base
            }
            original => {
                let copy = self.b.alloca(whole);
                self.copy(original, Pointer::whole(copy), self.pointee(self.ir.type_of(pointer)));
                copy
            }
        }
    }

    /// Gives `pointer` the changes to what [`Self::lend`] gave for it.
    pub(super) fn take_back(&mut self, pointer: Operand, lent: Val) {
        match self.pointer(pointer) {
            Pointer::Whole { base, .. } if base == lent => {}
            original => self.copy(Pointer::whole(lent), original, self.pointee(self.ir.type_of(pointer))),
        }
    }

    fn copy(&mut self, from: Pointer, to: Pointer, ty: Type) {
        let start = self.s.pool.len();
        self.load(from, ty);
        self.store(to, ty, Run { start: start as u32, len: self.ir.types.scalars(ty) });
        self.s.pool.truncate(start);
    }

    fn check_linkable(&self) -> Result<()> {
        let data = self.ir.function(self.unit.function);
        if let Some(Pipeline::Amplification { .. }) = self.unit.pipeline() {
            let always_dispatches = self.cursor.mesh_call.is_some_and(|block| self.b.dominates_current(block));
            ensure!(
                always_dispatches,
                "every path through amplification shader `{}` must reach `dispatch_mesh`",
                data.name
            );
        }
        let is_private = |id: &dixel_ir::GlobalId| {
            matches!(self.ir.types.pointee(self.ir.type_of(Operand::Global(*id))), Some((_, Space::Local)))
        };
        match self.ir.written_globals(self.unit.function).filter(is_private).min() {
            Some(global) if self.unit.role == Role::Export => {
                bail!(
                    "exported, `{}` cannot write private variable `{}`",
                    data.name,
                    self.ir.globals[global.index()].name
                )
            }
            _ => Ok(()),
        }
    }

    fn parameter(&mut self, argument: Val, ty: Type) -> Run {
        let Some(numeric) = ty.numeric() else { return self.keep_pointer(Pointer::whole(argument)) };
        let start = self.s.pool.len() as u32;
        self.push_each(numeric.scalars(), |lowerer, index| lowerer.component(argument, index));
        Run { start, len: numeric.scalars() }
    }

    /// A vector's component, or a scalar itself.
    pub(super) fn component(&mut self, value: Val, index: u32) -> Val {
        let Some(low::TypeData::Vector(scalar, _)) = self.b.types.get(self.b[value].ty) else { return value };
        let index = self.b.i32(index);
        self.b.pure(Op::ExtractElement, Mark::None, scalar, &[value, index])
    }

    /// One scalar, or a vector of several.
    pub(super) fn joined(&mut self, ty: Ty, scalars: &[Val]) -> Val {
        if let [scalar] = *scalars {
            return scalar;
        }
        if scalars.iter().all(|&scalar| self.b[scalar].op == Op::Number) {
            return self.b.aggregate(ty, scalars);
        }
        scalars.iter().zip(0..).fold(self.b.undef(ty), |vector, (&scalar, index)| {
            let index = self.b.i32(index);
            self.b.effect(Op::InsertElement, ty, &[vector, scalar, index])
        })
    }

    fn parameter_type(&mut self, ty: Type) -> Ty {
        match ty.numeric() {
            Some(numeric) => self.b.types.vector(Ty::of(numeric.scalar), numeric.rows.into()),
            None => {
                let pointee = self.pointee(ty);
                let whole = whole_type(self.b, &self.ir.types, pointee, true);
                self.b.types.pointer(whole, AddressSpace::Default)
            }
        }
    }

    /// The type of what one stage hands to another. Only ray tracing and exports may keep vectors in it.
    pub(super) fn payload_type(&mut self, ty: Type) -> Ty {
        let keeps_vectors = self.unit.role == Role::Export || Stages::RAY_TRACING.contains(self.unit.stage());
        whole_type(self.b, &self.ir.types, ty, keeps_vectors)
    }
}

/// A data type, not split. Unless it `keeps_vectors`, they become arrays.
pub fn whole_type(module: &mut Module, types: &Types, ty: Type, keeps_vectors: bool) -> Ty {
    match (ty.numeric(), types.elements(ty), types.other(ty)) {
        (Some(numeric), ..) if !numeric.is_matrix() && (keeps_vectors || numeric.rows == 1) => {
            module.types.vector(Ty::stored(numeric.scalar), numeric.rows.into())
        }
        (_, Some((element, length)), _) => {
            let element = whole_type(module, types, element, keeps_vectors);
            module.types.array(element, length)
        }
        (.., Some(TypeData::Struct(name, members))) => {
            let start = module.types.pending.len();
            for &member in members {
                let member = whole_type(module, types, member, keeps_vectors);
                module.types.pending.push(member);
            }
            module.types.structure_from(start, format_args!("struct.{name}"))
        }
        _ => Ty::VOID,
    }
}
