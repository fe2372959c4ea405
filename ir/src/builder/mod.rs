//! Building a module: declarations, and the one door through which instructions enter.

mod flow;
mod memory;
mod resources;
mod stages;

use dixel_spec::{resource::Binding, semantic::Direction, subobject::Subobject};

use crate::{
    Contents, Description, EntryPoint, Error, Function, FunctionData, Global, GlobalId, Inst, InstId, Layout, Member,
    Module, Operand, Resource, ResourceId, ResourceType, Result, Semantic, Space, Span, Type, TypeData, Value, Varying,
    VaryingData, bail, ensure, limits,
    op::Op,
    verify::{self, Regions},
};
pub use flow::Hint;
pub use resources::Sampling;

/// Builds a [`Module`], checking each step. After an error the builder is as it was before the call.
///
/// Functions are built one at a time, callees first. Declarations may come at any point before their use.
#[derive(Debug, Default)]
pub struct Builder {
    pub(crate) contents: Contents,
    regions: Regions,
    precise: bool,
    span: Span,
}

/// Types and declarations.
impl Builder {
    /// A builder of an empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// An array type.
    pub fn array_type(&mut self, element: Type, length: u32) -> Result<Type> {
        self.intern(TypeData::Array(element, length))
    }

    /// A struct type. Structs with the same name and members are the same type.
    pub fn struct_type(&mut self, name: &str, members: &[Type]) -> Result<Type> {
        self.check_name(name)?;
        self.intern(TypeData::Struct(name.into(), members.into()))
    }

    /// A pointer type, for a function's parameter.
    pub fn pointer_type(&mut self, pointee: Type, space: Space) -> Result<Type> {
        self.placed(self.contents.types.check_data(pointee))?;
        self.intern(TypeData::Pointer(pointee, space))
    }

    /// The type of a resource as a value, for a function's parameter.
    pub fn handle_type(&mut self, resource: ResourceType) -> Result<Type> {
        self.placed(resource.0.check())?;
        self.intern(TypeData::Handle(resource.0))
    }

    /// The type of a value that this builder made, or `None` for one that it did not.
    pub fn type_of(&self, value: Value) -> Option<Type> {
        verify::is_declared(&self.contents, value.0).then(|| self.contents.type_of(value.0))
    }

    /// Declares a variable of each invocation that all functions see, and gives a pointer to it.
    pub fn private_variable(&mut self, name: &str, ty: Type) -> Result<Value> {
        self.global(name, ty, Space::Local)
    }

    /// Declares groupshared memory, and gives a pointer to it.
    pub fn shared_variable(&mut self, name: &str, ty: Type) -> Result<Value> {
        self.global(name, ty, Space::Shared)
    }

    /// Declares a resource. If `binding` is an array, take an [element](Self::element) of the result to use it.
    pub fn resource(&mut self, name: &str, ty: ResourceType, binding: Binding) -> Result<Value> {
        self.check_name(name)?;
        self.placed(verify::binding(name, binding))?;
        let ty = self.handle_type(ty)?;
        self.contents.resources.push(Resource {
            name: name.to_owned(),
            ty,
            binding,
            description: None,
            span: self.span,
        });
        Ok(Value(Operand::Resource(ResourceId::at(self.contents.resources.len() - 1))))
    }

    /// Keeps the names of resources in the output, for Direct3D's reflection interface.
    pub fn keep_names(&mut self) {
        self.contents.keeps_names = true;
    }

    /// Tells reflection the type that a constant or texture buffer holds, or that of a structured buffer's elements.
    /// It implies [`Self::keep_names`].
    pub fn describe(&mut self, buffer: Value, layout: Layout) -> Result<()> {
        self.set_description(buffer, Description::Element(layout))
    }

    /// As [`Self::describe`], for a constant or texture buffer that is a block of variables, as HLSL's `cbuffer` is.
    pub fn describe_block(&mut self, buffer: Value, variables: impl IntoIterator<Item = Member>) -> Result<()> {
        self.set_description(buffer, Description::Block(variables.into_iter().collect()))
    }

    /// Declares a stage input or output: a scalar or vector, or an array of them with a row for each.
    pub fn varying(&mut self, direction: Direction, semantic: impl Into<Semantic>, ty: Type) -> Result<Varying> {
        let varying = self.placed(VaryingData::new(&self.contents.types, direction, semantic.into(), ty, self.span))?;
        self.contents.varyings.push(varying);
        Ok(Varying::at(self.contents.varyings.len() - 1))
    }

    /// Makes a function a shader.
    pub fn entry_point(&mut self, entry_point: EntryPoint) -> Result<()> {
        self.placed(verify::entry_point(&self.contents, &entry_point))?;
        self.contents.entry_points.push(entry_point);
        Ok(())
    }

    /// Exports a function from a library. It takes scalars, vectors and local pointers, and returns a scalar, a vector
    /// or nothing.
    pub fn export(&mut self, function: Function) -> Result<()> {
        self.placed(verify::export(&self.contents, function, None))?;
        self.contents.exports.push(function);
        Ok(())
    }

    /// As [`Self::export`], under a symbol of your own, such as the mangled `?f@@YAMM@Z`.
    pub fn export_as(&mut self, function: Function, symbol: &str) -> Result<()> {
        let symbol = self.placed(verify::symbol(symbol))?;
        self.placed(verify::export(&self.contents, function, Some(symbol)))?;
        self.contents.functions[function.index()].symbol = Some(symbol.to_owned());
        self.contents.exports.push(function);
        Ok(())
    }

    /// Adds a part of a ray-tracing pipeline to a library.
    pub fn subobject(&mut self, name: &str, subobject: Subobject) -> Result<()> {
        self.check_name(name)?;
        self.placed(verify::subobject(&self.contents, name, &subobject))?;
        self.contents.subobjects.push((name.to_owned(), subobject));
        Ok(())
    }

    /// Whether the float operations that follow must be computed as written, as with HLSL's `precise`.
    ///
    /// A precise call makes its callee precise, and a precise store, return or write of an output everything that the
    /// value comes from.
    pub fn set_precise(&mut self, precise: bool) {
        self.precise = precise;
    }

    /// The bytes of your source text that what follows comes from. Errors give them back as [`Error::span`].
    pub fn set_span(&mut self, span: std::ops::Range<usize>) {
        self.span = span.into();
    }

    /// Gives up the module.
    pub fn finish(self) -> Result<Module> {
        self.check_outside_function()?;
        Ok(Module(self.contents))
    }
}

impl Builder {
    /// Makes room for about this many more instructions.
    #[doc(hidden)]
    pub fn reserve(&mut self, instructions: usize) {
        self.contents.insts.reserve(instructions);
        self.contents.spans.reserve(instructions);
        self.contents.operands.reserve(2 * instructions);
        self.regions.reserve(instructions);
    }

    /// Points an error at the current span, unless it has a place.
    #[doc(hidden)]
    pub fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.span))
    }

    fn intern(&mut self, data: TypeData) -> Result<Type> {
        let ty = self.contents.types.intern(data);
        self.placed(ty)
    }

    fn check_name(&self, name: &str) -> Result<()> {
        self.placed(verify::name(name))
    }

    fn check_outside_function(&self) -> Result<()> {
        match self.contents.functions.last() {
            Some(FunctionData { name, span, .. }) if !self.regions.is_empty() => {
                Err(Error::new(format!("function `{name}` lacks an `end`")).at(*span))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn set_description(&mut self, buffer: Value, description: Description) -> Result<()> {
        let id = self.declared_resource(buffer)?;
        self.placed(verify::description(&self.contents, id, &description))?;
        self.contents.resources[id.index()].description = Some(description);
        self.keep_names();
        Ok(())
    }

    fn declared_resource(&self, resource: Value) -> Result<ResourceId> {
        match resource.0 {
            Operand::Resource(id) if verify::is_declared(&self.contents, resource.0) => Ok(id),
            _ => Err(Error::new("expected a resource that this module declares").at(self.span)),
        }
    }

    fn global(&mut self, name: &str, ty: Type, space: Space) -> Result<Value> {
        self.check_name(name)?;
        let ty = self.pointer_type(ty, space)?;
        self.contents.globals.push(Global { name: name.to_owned(), ty });
        Ok(Value(Operand::Global(GlobalId::at(self.contents.globals.len() - 1))))
    }

    pub(crate) fn effect(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        self.push(op, Type::VOID, operands).map(drop)
    }

    /// Verifies and appends an instruction. `given` is the result's type for an operation that takes one.
    #[doc(hidden)]
    pub fn push(&mut self, op: Op, given: Type, operands: &[Value]) -> Result<Value> {
        self.push_all(op, given, operands.iter().copied())
    }

    #[inline]
    fn push_all(&mut self, op: Op, given: Type, operands: impl Iterator<Item = Value>) -> Result<Value> {
        let first_operand = self.contents.operands.len();
        self.contents.operands.extend(operands.map(|value| value.0));
        self.push_stored(op, given, first_operand)
    }

    fn push_stored(&mut self, op: Op, given: Type, first_operand: usize) -> Result<Value> {
        let inst = Inst {
            op,
            precise: self.precise,
            hint: None,
            ty: given,
            first_operand: first_operand as u32,
            operand_count: (self.contents.operands.len() - first_operand) as u32,
        };
        match self.verify(inst) {
            Ok((ty, length)) => Ok(self.append(Inst { ty, ..inst }, length)),
            Err(error) => {
                self.contents.operands.truncate(first_operand);
                let error = error.reworded(|message| format!("`{}`: {message}", op.info().name)).at(self.span);
                let next = InstId::at(self.contents.insts.len());
                Err(if self.regions.is_empty() { error } else { self.contents.locate(error, next) })
            }
        }
    }

    /// Gives the result's type, and the function's new length.
    fn verify(&mut self, inst: Inst) -> Result<(Type, u32)> {
        ensure!(!self.regions.is_empty(), "instructions belong inside a function");
        ensure!(inst.operand_count as usize <= limits::OPERANDS, "it has more than {} operands", limits::OPERANDS);
        for &operand in self.contents.operands(&inst) {
            ensure!(verify::is_declared(&self.contents, operand), "an operand belongs to another module");
            if let Operand::Inst(used) = operand {
                ensure!(self.regions.sees(used), "an operand was made in a region or function that has ended");
            }
        }
        let ty = verify::inst(&mut self.contents, &inst)?;
        let operands = self.contents.operands(&inst);
        let Some(function) = self.contents.functions.last() else { bail!("instructions belong inside a function") };
        ensure!(
            self.contents.insts.len() < limits::INSTRUCTIONS,
            "a module has at most {} instructions",
            limits::INSTRUCTIONS
        );
        let length = function.inlined_length + self.contents.weight(inst.op, ty, operands);
        ensure!(
            length < limits::INLINED_SCALARS,
            "`{}` has over {} scalar operations once its calls are inlined",
            function.name,
            limits::INLINED_SCALARS
        );
        self.regions.step(inst.op, operands, function.result)?;
        Ok((ty, length))
    }

    #[inline]
    fn append(&mut self, inst: Inst, inlined_length: u32) -> Value {
        let id = InstId::at(self.contents.insts.len());
        self.regions.define();
        self.contents.insts.push(inst);
        self.contents.spans.push(self.span);
        self.contents.has_precise |= inst.precise;
        if let Some(function) = self.contents.functions.last_mut() {
            (function.insts.end, function.inlined_length) = (function.insts.end + 1, inlined_length);
        }
        if matches!(inst.op, Op::Store | Op::Call | Op::TraceRay | Op::CallShader) {
            self.note_written_globals(&inst);
        }
        Value(Operand::Inst(id))
    }

    fn note_written_globals(&mut self, inst: &Inst) {
        let Some(function) = self.contents.functions.last_mut() else { return };
        let (mut written, contents) = (std::mem::take(&mut function.written_globals), &self.contents);
        let roots = contents.written_pointers(inst).map(|pointer| contents.root(pointer));
        let own = roots.filter_map(|root| if let Operand::Global(id) = root { Some(id) } else { None });
        let of_callee = match contents.operands(inst) {
            &[Operand::Function(callee), ..] => &contents.function(callee).written_globals[..],
            _ => &[],
        };
        for global in own.chain(of_callee.iter().copied()) {
            if let Err(position) = written.binary_search(&global) {
                written.insert(position, global);
            }
        }
        if let Some(function) = self.contents.functions.last_mut() {
            function.written_globals = written;
        }
    }
}

fn optional(value: Option<Value>) -> Value {
    value.unwrap_or(Value::ABSENT)
}
