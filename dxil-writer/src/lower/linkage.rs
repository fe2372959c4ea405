//! What other code sees of a function: its signature, and the types of what it shares.

use dixel_ir::{FunctionData, Pipeline, Result, Space, Type, TypeData, Types, bail, ensure};
use dixel_legalise::Operand;
use dixel_spec::triple::{Stage, Stages};

use super::{Arguments, Lowerer, Step, mangle::stated_symbol};
use crate::{
    low::{self, AddressSpace, Mark, Module, Op, Ty, Val},
    program::Role,
};

impl Lowerer<'_> {
    /// Lowers the unit, and gives its function.
    pub(super) fn function(&mut self) -> Result<Val> {
        let data = self.ir.function(self.unit.function);
        let (signature, symbol) = (self.signature(data), self.symbol());
        let symbol = self.b.symbols.join(&[&symbol]);
        let function = self.b.add_function(symbol, &signature, None);
        let position = self.b[function].position();
        self.b.functions[position].has_helper_lanes_in_waves =
            self.unit.entry.is_some_and(|it| it.helper_lanes_in_waves);

        self.b.begin_function();
        self.b.threads = self.unit.pipeline().and_then(Pipeline::threads);
        self.s.arguments.clear();
        self.s.arguments.extend(self.b.function(function).arguments());
        self.s.flow.begin_function(self.program.joins.len());
        self.s.forwarding.clear();
        self.s.handles.begin_function();
        self.s.memory.begin_function(self.program.arrays.len(), self.program.wholes.len());
        self.body()?;
        self.check_linkable().map_err(|error| error.at(data.span))?;
        self.b.end_function(function);
        Ok(function)
    }

    pub(super) fn argument(&self, position: u32) -> Val {
        self.s.arguments[position as usize]
    }

    pub(super) fn parameter(&mut self, step: &Step) {
        let position = self.b.as_u32(self.at(step.runs[0], 0)).unwrap_or(0);
        self.push_components(self.argument(position), step.ty);
    }

    pub(super) fn return_(&mut self, step: &Step) {
        let scalars = self.flattened(step);
        let value = (!scalars.is_empty()).then(|| {
            let ty = self.parameter_type(step.operands[0].ty());
            self.joined(ty, &scalars)
        });
        self.b.effect(Op::Return, Ty::VOID, value.as_slice());
    }

    fn signature(&mut self, function: &FunctionData) -> Vec<Ty> {
        let result = if function.result == Type::VOID { Ty::VOID } else { self.parameter_type(function.result) };
        [result].into_iter().chain(function.parameters.iter().map(|&ty| self.parameter_type(ty))).collect()
    }

    /// Leaves nothing in the pool but the result.
    pub(super) fn call_import(&mut self, ty: Type, operands: &[Operand]) -> Result<()> {
        let &[Operand::Function(id), ref arguments @ ..] = operands else {
            unreachable!("a call starts with its function")
        };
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
            operands.push(match argument {
                Operand::Place(place) => self.address(place),
                _ => {
                    let run = self.run(argument);
                    let scalars: Arguments = self.s.pool.drain(run.range()).collect();
                    self.joined(ty, &scalars)
                }
            });
        }
        let result = self.b.effect(Op::CallImport, signature[0], &operands);
        self.s.forwarding.forget_shared();
        self.push_components(result, ty);
        Ok(())
    }

    fn check_linkable(&self) -> Result<()> {
        let data = self.ir.function(self.unit.function);
        if let Some(Pipeline::Amplification { .. }) = self.unit.pipeline() {
            let always_dispatches = self.s.flow.mesh_call.is_some_and(|block| self.b.dominates_current(block));
            ensure!(
                always_dispatches,
                "every path through amplification shader `{}` must reach `dispatch_mesh`",
                data.name
            );
        }
        let is_private = |id: &dixel_ir::GlobalId| {
            matches!(self.ir.types.pointee(self.ir.globals[id.index()].ty), Some((_, Space::Local)))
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

    fn push_components(&mut self, vector: Val, ty: Type) {
        self.push_each(self.ir.types.scalars(ty), |lowerer, index| lowerer.component(vector, index));
    }

    pub(super) fn pointee(&self, pointer: Type) -> Type {
        self.ir.types.pointee(pointer).map_or(Type::VOID, |(pointee, _)| pointee)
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
