//! Functions. One that takes descriptors, or pointers that the IR has none for, gets a version for each set of them.

use dixel_ir::{Builder, Building, Function, Result, Space, Span, Type, Value, bail, ensure};
use dixel_spec::triple::Stage;
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    descriptors::Descriptor,
    lending::Loan,
    limits,
    module::Definition,
    pointers::{Index, Pointer, Root},
    reader::{Reader, Term},
    tessellation::Phase,
    types::Ty,
};

/// What a version of a function knows of an argument. Each computed index in it is passed as a parameter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Argument {
    Value,
    /// A pointer into a function's variable.
    Local,
    Global(Pointer),
    Descriptor(Descriptor),
    SampledImage([Descriptor; 2]),
}

const PASSED: Index = Index::Computed(Id(0));

impl Argument {
    fn computed_indices(&mut self) -> impl Iterator<Item = &mut Index> {
        let lists: [&mut [Index]; 2] = match self {
            Self::Value | Self::Local => [&mut [], &mut []],
            Self::Global(pointer) => [&mut pointer.path, &mut []],
            Self::Descriptor(descriptor) => [&mut descriptor.indices, &mut []],
            Self::SampledImage([image, sampler]) => [&mut image.indices, &mut sampler.indices],
        };
        lists.into_iter().flatten().filter(|index| !matches!(index, Index::Constant(_)))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Version {
    pub function: Id,
    pub arguments: Vec<Argument>,
    pub phase: Phase,
}

#[derive(Clone, Copy)]
pub struct Callee {
    function: Function,
    /// Whether it can end the shader, which its callers must then pass on.
    may_end: bool,
}

/// The function that is being translated.
#[derive(Clone, Copy)]
pub struct Frame {
    pub result: Type,
    pub place: Span,
    pub may_end: bool,
}

impl Frame {
    /// Before any function has begun.
    pub const OUTSIDE: Self = Self { result: Type::VOID, place: Span::Nowhere, may_end: false };
}

impl Reader<'_> {
    /// The call is at `position` in the code of its `block`.
    pub fn call(&mut self, block: &[Inst], position: usize) -> Result<Value> {
        let inst = &block[position];
        let (mut arguments, mut values, mut loans) = (Vec::new(), Vec::new(), Vec::new());
        for id in inst.ids(3) {
            if let Some(loan) = self.loan(block, position, id) {
                arguments.push(Argument::Local);
                values.push(loan.original);
                loans.push(loan);
                continue;
            }
            let mut argument = self.argument(id, &mut values)?;
            for index in argument.computed_indices() {
                values.push(self.index(std::mem::replace(index, PASSED))?);
            }
            arguments.push(argument);
        }
        let callee = self.callee(Version { function: inst.id(2)?, arguments, phase: self.shader.phase })?;
        let result = self.b.call(callee.function, &values)?;
        for Loan { original, copy, return_store } in loans {
            self.b.load(original).and_then(|value| self.b.store(copy, value))?;
            self.shader.needless_stores.push(return_store);
        }
        if callee.may_end {
            let ending = self.ending().and_then(|ending| self.b.load(ending))?;
            let has_ended = self.b.not_equal(ending, 0u32)?;
            self.shader.frame.may_end = true;
            self.when(has_ended, Self::return_nothing)?;
        }
        Ok(result)
    }

    pub fn call_main(&mut self, function: Id) -> Result<()> {
        let callee = self.callee(Version { function, arguments: Vec::new(), phase: self.shader.phase })?;
        self.b.call(callee.function, &[]).map(drop)
    }

    /// Translates a shader's function while no other is open, which spares moving its caller's code past it.
    pub fn translate_main(&mut self, function: Id, name: Option<&str>) -> Result<Function> {
        let version = Version { function, arguments: Vec::new(), phase: self.shader.phase };
        self.translate(version, name).map(|callee| callee.function)
    }

    /// Leaves the function where its result no longer matters.
    pub fn return_nothing(&mut self) -> Result<()> {
        let result = self.shader.frame.result;
        let value = (result != Type::VOID).then(|| self.b.zero(result)).transpose()?;
        self.b.return_(value)
    }

    fn argument(&mut self, id: Id, values: &mut Vec<Value>) -> Result<Argument> {
        let is_variable = matches!(self.module.definition(id), Definition::Variable(_));
        Ok(match self.local(id)?.term {
            Term::Descriptor(kept) => Argument::Descriptor(self.descriptor_at(kept)),
            Term::SampledImage(pair) => Argument::SampledImage(pair.map(|kept| self.descriptor_at(kept))),
            Term::Pointer(_) => match self.pointer(id)? {
                pointer @ Pointer { root: Root::Local(_), .. } => {
                    values.push(self.address(&pointer)?);
                    Argument::Local
                }
                pointer => Argument::Global(pointer),
            },
            _ if is_variable => Argument::Global(self.pointer(id)?),
            _ => {
                values.push(self.value(id)?);
                Argument::Value
            }
        })
    }

    pub fn is_in_main(&self) -> bool {
        self.shader.callers.len() == 1
    }

    /// Whether no invocation ends without coming here. A hull shader's function is translated for each of its phases.
    pub fn always_runs(&self) -> bool {
        self.is_in_main() && self.shader.stage != Stage::Hull && self.b.is_on_every_path()
    }

    pub fn is_at_deepest_call(&self) -> bool {
        self.shader.callers.len() == limits::call_depth(self.stack)
    }

    fn callee(&mut self, version: Version) -> Result<Callee> {
        if let Some(&known) = self.shader.callees.get(&version) {
            return Ok(known);
        }
        let suspended = self.b.suspend()?;
        let callee = self.translate(version.clone(), None)?;
        self.shader.callees.insert(version, callee);
        self.b.resume(suspended).map(|()| callee)
    }

    /// With no `name`, the function has the one that the module gives it.
    fn translate(&mut self, version: Version, name: Option<&str>) -> Result<Callee> {
        ensure!(
            !self.shader.callers.contains(&version.function),
            "a function calls itself, and shaders have no recursion"
        );
        ensure!(!self.is_at_deepest_call(), Limit, "calls nest at most {} deep", limits::call_depth(self.stack));
        let (frame, place) = (self.shader.frame, self.b.place());
        let (visit, current) = (self.visit, self.current);
        self.shader.callers.push(version.function);
        let callee = self.in_own_frame(|it| it.function(version, name))?;
        self.shader.callers.pop();
        (self.shader.frame, self.visit, self.current) = (frame, visit, current);
        self.b.set_place(place);
        Ok(callee)
    }

    fn function(&mut self, Version { function: id, mut arguments, .. }: Version, name: Option<&str>) -> Result<Callee> {
        let module = self.module;
        let body = module.function(id)?;
        self.at_declaration(body.insts.start)?;
        let header = body.insts.clone().take_while(|&at| module.insts[at].op != Op::Label);
        let parameters: Vec<_> = header.filter(|&at| module.insts[at].op == Op::FunctionParameter).collect();
        ensure!(parameters.len() == arguments.len(), "a function is called with the wrong number of arguments");
        let mut types = Vec::new();
        for (&position, argument) in parameters.iter().zip(&mut arguments) {
            let ty = module.insts[position].id(0)?;
            match argument {
                Argument::Value => types.push(self.ty(ty)?),
                Argument::Local => types.push(
                    self.pointee(ty).and_then(|it| self.ty(it)).and_then(|it| self.b.pointer_type(it, Space::Local))?,
                ),
                _ => types.extend(argument.computed_indices().map(|_| Type::U32)),
            }
        }
        // glslang puts the types of the parameters after a name.
        let stated = if name.is_none() { module.name(id, None).unwrap_or_default() } else { "".into() };
        let name = name.or_else(|| stated.split('(').next().filter(|name| !name.is_empty())).unwrap_or("function");
        let (result, place) = (self.ty(module.insts[body.insts.start].id(0)?)?, self.b.place());
        self.b.begin_function(name, &types, result)?;
        self.shader.frame = Frame { result, place, may_end: false };
        self.show_function(id, name)?;
        // The first function, which is often the only one, has no earlier version.
        if self.steps > 0 {
            self.forget(body.insts.clone());
        }
        self.bind(&parameters, arguments)?;
        self.body(body)?;
        Ok(Callee { function: self.b.end_function()?, may_end: self.shader.frame.may_end })
    }

    pub fn pointee(&self, ty: Id) -> Result<Id> {
        if let &Ty::Pointer(_, pointee) = self.module.ty(ty)? {
            Ok(pointee)
        } else {
            bail!("an argument is no pointer")
        }
    }

    fn bind(&mut self, parameters: &[usize], arguments: Vec<Argument>) -> Result<()> {
        let mut positions = 0..;
        let mut next = |b: &Builder| b.parameter(positions.next().unwrap_or_default());
        for ((&position, mut argument), number) in parameters.iter().zip(arguments).zip(0..) {
            let inst = &self.module.insts[position];
            self.at_declaration(position)?;
            for index in argument.computed_indices() {
                *index = Index::Parameter(next(self.b)?);
            }
            let term = match argument {
                Argument::Value => {
                    let value = next(self.b)?;
                    self.show(inst.id(1)?, inst.id(0)?, value, Some(number))?;
                    Term::Value(value)
                }
                Argument::Local => {
                    let (address, pointee) = (next(self.b)?, self.pointee(inst.id(0)?)?);
                    self.show(inst.id(1)?, pointee, address, Some(number))?;
                    self.pointer_term(Pointer::to(Root::Local(address), pointee))
                }
                Argument::Global(pointer) => self.pointer_term(pointer),
                Argument::Descriptor(descriptor) => Term::Descriptor(self.keep_descriptor(descriptor)),
                Argument::SampledImage(pair) => Term::SampledImage(pair.map(|it| self.keep_descriptor(it))),
            };
            self.define(inst, term)?;
        }
        Ok(())
    }
}
