//! What other code sees of a function: its declaration, its parameters and result, and the calls that stay.

use dixel_ir::{Contents, Function, Numeric, Pipeline, Result, Type, ensure};
use dixel_legalise::Operand;
use dixel_spec::{
    bitcode::CastOp,
    triple::{ShaderModel, Stage, Target},
};

use super::{Lowerer, Step, linked_types, mangle};
use crate::{
    low::{self, AddressSpace, Mark, Module, Op, Ty, Val},
    program::{Role, Unit},
};

/// Adds the function of a unit, or of an import, to the module.
pub fn declare(module: &mut Module, ir: &Contents, target: Target, unit: &Unit) -> Result<Val> {
    let data = ir.function(unit.function);
    // A node's code asks for its input and outputs.
    let is_bare = unit.node.is_some() || (data.parameters.is_empty() && data.result == Type::VOID);
    let signature = if is_bare { &[Ty::VOID][..] } else { &linked_types::signature(module, &ir.types, data) };
    for &ty in data.parameters.iter().chain([&data.result]) {
        check_linkable(ir, target, &data.name, ty).map_err(|error| error.at(data.span))?;
    }
    let symbol = module.symbols.join(&[&mangle::symbol(ir, target, unit)]);
    let function = module.add_function(symbol, signature, None);
    let position = module[function].position();
    let declared = &mut module.functions[position];
    declared.stage = unit.stage();
    declared.has_helper_lanes_in_waves = unit.entry.is_some_and(|it| it.helper_lanes_in_waves);
    declared.is_outlined = data.is_outlined && unit.entry.is_none();
    declared.is_internal = unit.role == Role::Outlined;
    Ok(function)
}

fn check_linkable(ir: &Contents, target: Target, name: &str, ty: Type) -> Result<()> {
    let is_offline = target.shader_model() == ShaderModel::OFFLINE_LIBRARY;
    ensure!(
        is_offline || !ir.types.points_to_resources(ty),
        Target,
        "`{name}` passes a resource between libraries, which only lib_6_x can"
    );
    let is_recent = ir.types.holds_long_vectors_or_hits(ty);
    ensure!(
        !is_recent || target.has_model(ShaderModel::V6_9),
        Target,
        "`{name}` passes a long vector or a hit object, which needs shader model 6.9"
    );
    Ok(())
}

impl Lowerer<'_> {
    /// Lowers the unit into the function that has been declared for it.
    pub(super) fn function(&mut self, function: Val, traced: &dixel_legalise::Trace) -> Result<()> {
        self.b.begin_function();
        self.b.threads = self.unit.pipeline().and_then(Pipeline::threads);
        self.s.arguments.clear();
        self.s.arguments.extend(self.b.function(function).arguments());
        self.s.flow.begin_function(self.program.joins.len());
        self.s.forwarding.clear();
        self.s.handles.begin_function();
        self.s.memory.begin_function(self.program.arrays.len(), self.program.wholes.len());
        self.body(traced)?;
        if let Some(Pipeline::Amplification { .. }) = self.unit.pipeline() {
            self.check_dispatch()?;
        }
        self.b.end_function(function);
        Ok(())
    }

    fn check_dispatch(&self) -> Result<()> {
        if self.s.flow.mesh_call.is_some_and(|block| self.b.dominates_current(block)) {
            return Ok(());
        }
        let data = self.ir.function(self.unit.function);
        let message = format!("every path through amplification shader `{}` must reach `dispatch_mesh`", data.name);
        Err(dixel_ir::Error::of(dixel_ir::Code::ControlFlow, message).at(data.span))
    }

    pub(super) fn argument(&self, position: u32) -> Val {
        self.s.arguments[position as usize]
    }

    pub(super) fn parameter(&mut self, step: &Step) {
        let position = self.b.as_u32(self.at(step.runs[0], 0)).unwrap_or(0);
        match &self.unit.node {
            Some(node) => self.open_port(node, position),
            None => self.push_received(self.argument(position), step.ty),
        }
    }

    pub(super) fn return_(&mut self, step: &Step) {
        let value = (step.runs[0].len > 0).then(|| {
            let form = self.ir.function(self.unit.function).form.result;
            let ty = linked_types::passed_type(self.b, &self.ir.types, step.operands[0].ty(), form);
            self.passed(step.operands[0].ty(), ty, step.runs[0])
        });
        self.b.effect(Op::Return, Ty::VOID, value.as_slice());
    }

    fn callee(&mut self, id: Function) -> Result<Val> {
        let data = self.ir.function(id);
        ensure!(
            self.target.stage() == Stage::Library,
            Stage,
            "`{}` has no body, so only a library can call it",
            data.name
        );
        if let Some(known) = self.s.declarations[id.index()] {
            return Ok(known);
        }
        let role = if data.is_imported() { Role::Export } else { Role::Outlined };
        let callee = declare(self.b, self.ir, self.target, &Unit::plain(id, role))?;
        let list = if data.is_imported() { &mut self.s.imports } else { &mut self.s.outlined };
        list.push((id, callee));
        self.s.declarations[id.index()] = Some(callee);
        Ok(callee)
    }

    /// Calls an imported or outlined function. It leaves nothing in the pool but the result.
    #[cold]
    pub(super) fn call_function(&mut self, ty: Type, operands: &[Operand]) -> Result<()> {
        let &[Operand::Function(id), ref arguments @ ..] = operands else {
            unreachable!("a call starts with its function")
        };
        let callee = self.callee(id)?;
        let signature = linked_types::signature(self.b, &self.ir.types, self.ir.function(id));
        let mut operands = vec![callee];
        for (&argument, &ty) in arguments.iter().zip(&signature[1..]) {
            operands.push(match argument {
                Operand::Place(place) => self.address(place),
                _ => {
                    let run = self.run(argument);
                    self.passed(argument.ty(), ty, run)
                }
            });
        }
        let result = self.b.effect(Op::CallImport, signature[0], &operands);
        self.s.forwarding.forget_shared();
        self.s.pool.clear();
        self.push_received(result, ty);
        Ok(())
    }

    /// A variable that holds a matrix as one vector, and a pointer that takes it for the matrix's class. So DXC converts
    /// between the two, and its linker knows no other way.
    fn matrix_variable(&mut self, matrix: Numeric, class: Ty) -> (Val, Val) {
        let vector = self.b.types.true_vector(Ty::of(matrix.scalar), matrix.scalars());
        let variable = self.b.alloca(vector);
        let pointer = self.b.types.pointer(class, AddressSpace::Default);
        (variable, self.b.cast(CastOp::Bitcast, variable, pointer))
    }

    /// Scalars of the IR's type `ty`, as one value of type `linked`.
    fn passed(&mut self, ty: Type, linked: Ty, scalars: low::Run) -> Val {
        let Some(matrix) = ty.numeric().filter(|it| it.is_matrix()) else { return self.joined(linked, scalars) };
        let (variable, as_class) = self.matrix_variable(matrix, linked);
        let vector = self.joined(self.b.types.pointee(self.b[variable].ty).0, scalars);
        self.b.store(variable, vector);
        self.b.load(as_class)
    }

    /// Pushes the scalars of a parameter or of a call's result.
    fn push_received(&mut self, mut value: Val, ty: Type) {
        if let Some(matrix) = ty.numeric().filter(|it| it.is_matrix()) {
            let (variable, as_class) = self.matrix_variable(matrix, self.b[value].ty);
            self.b.store(as_class, value);
            value = self.b.load(variable);
        }
        self.push_each(self.ir.types.scalars(ty), |lowerer, index| lowerer.component(value, index));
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

    /// Scalars as a vector, if `ty` is one.
    pub(super) fn joined(&mut self, ty: Ty, scalars: low::Run) -> Val {
        let scalars = &self.s.pool[scalars.range()];
        if !matches!(self.b.types.get(ty), Some(low::TypeData::Vector(..))) {
            return scalars[0];
        }
        if let Some(vector) = super::vectors::source_of(self.b, scalars).filter(|_| scalars.len() > 4) {
            return vector;
        }
        if scalars.iter().all(|&scalar| self.b[scalar].op == Op::Number) {
            return self.b.aggregate(ty, scalars);
        }
        scalars.iter().zip(0..).fold(self.b.undef(ty), |vector, (&scalar, index)| {
            let index = self.b.i32(index);
            self.b.effect(Op::InsertElement, ty, &[vector, scalar, index])
        })
    }
}
