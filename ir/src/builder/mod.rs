//! Building a module, and its declarations.

mod debug;
mod flow;
mod formulas;
mod hit_objects;
mod include;
mod initializers;
mod layouts;
mod linkage;
mod memory;
mod nodes;
mod push;
mod resources;
mod spares;
mod stages;
mod suspend;

pub use debug::File;
use dixel_spec::{
    resource::{Binding, ResourceClass},
    semantic::Direction,
    subobject::Subobject,
};
pub use flow::Hint;
pub use formulas::{Building, Crew, PackedFormat};
pub use resources::Sampling;

use crate::{
    Constant, ConstantId, Contents, Denormals, Description, EntryPoint, Error, FunctionData, Global, GlobalId, Layout,
    Member, Module, NumberedSemantic, Operand, Resource, ResourceId, ResourceType, Result, Semantic, Space, Span, Type,
    TypeData, Value, Varying, VaryingData,
    verify::{self, Published, Regions},
};

/// Builds a [`Module`], checking each step. After an error the builder is as it was before the call.
///
/// Functions are built one at a time, callees first. Declarations may come at any point before their use.
#[derive(Debug, Default)]
pub struct Builder {
    pub(crate) contents: Box<Contents>,
    regions: Regions,
    published: Published,
    included: include::Included,
    spares: spares::Spares,
    /// What is left to do when the module is finished.
    last_step: Option<fn(&mut Self) -> Result<()>>,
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
        let types = &self.contents.types;
        self.placed(if space == Space::Local || space.is_in_buffer() {
            types.check_data(pointee)
        } else {
            types.check_numbers(pointee)
        })?;
        self.intern(TypeData::Pointer(pointee, space))
    }

    /// The type of a resource as a value, for a parameter, a variable or a member.
    ///
    /// Wherever such a value is used, it must come from one declared resource or array, or from the heap, once calls are
    /// inlined and loops unrolled. Its index there may be computed.
    pub fn handle_type(&mut self, resource: ResourceType) -> Result<Type> {
        self.placed(resource.0.check())?;
        self.intern(TypeData::Handle(resource.0))
    }

    /// The type of a value that this builder made, or `None` for one that it did not.
    #[inline]
    pub fn type_of(&self, value: Value) -> Option<Type> {
        self.has(value).then(|| value.ty())
    }

    /// A type as `.dix` text spells it, such as `array($Light, 4)`.
    pub fn type_name(&self, ty: Type) -> String {
        self.contents.types.display(ty)
    }

    /// The types of a struct's members, or `None` for any other type.
    pub fn member_types(&self, ty: Type) -> Option<&[Type]> {
        self.contents.types.members(ty)
    }

    /// Declares a scalar that [`Module::specialize`] can give another value, and that is folded as a literal is.
    pub fn constant(&mut self, name: &str, default: impl Into<Value>) -> Result<Value> {
        self.check_name(name)?;
        let fault = |cause| Err(Error::new(format_args!("the constant `{name}` {cause}")).at(self.span));
        let Operand::Literal(value) = default.into().operand() else { return fault("needs a literal") };
        if self.contents.constants.iter().any(|constant| constant.name == name) {
            return fault("is declared twice");
        }
        self.contents.constants.push(Constant { name: name.to_owned(), value, span: self.span });
        Ok(self.own(Operand::Constant(ConstantId::at(self.contents.constants.len() - 1))))
    }

    /// The resource, global variable or constant with this name, such as one that came with an included function.
    pub fn declared(&self, name: &str) -> Option<Value> {
        let Contents { resources, globals, constants, .. } = &*self.contents;
        let resource = resources.iter().position(|it| it.name == name).map(ResourceId::at).map(Operand::Resource);
        let global = || globals.iter().position(|it| it.name == name).map(GlobalId::at).map(Operand::Global);
        let constant = || constants.iter().position(|it| it.name == name).map(ConstantId::at).map(Operand::Constant);
        resource.or_else(global).or_else(constant).map(|operand| self.own(operand))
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
        self.placed(verify::binding(&name, binding))?;
        let ty = self.handle_type(ty)?;
        self.contents.resources.push(Resource {
            name: self.spares.name(name),
            ty,
            binding,
            description: None,
            span: self.span,
        });
        Ok(self.own(Operand::Resource(ResourceId::at(self.contents.resources.len() - 1))))
    }

    /// Keeps automatic bindings out of some registers, whether or not a resource that the code uses has them.
    #[doc(hidden)]
    pub fn reserve_registers(&mut self, class: ResourceClass, binding: Binding) -> Result<()> {
        self.placed(verify::reservation(binding))?;
        self.contents.reserved_registers.push((class, binding));
        Ok(())
    }

    /// Says what every function does with denormal floats. By default the device chooses.
    pub fn set_denormals(&mut self, denormals: Denormals) {
        self.contents.denormals = Some(denormals);
    }

    /// Says that two resources may be one memory, whatever the target would promise.
    #[doc(hidden)]
    pub fn alias_resources(&mut self) {
        self.contents.has_aliased_resources = true;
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

    /// As [`Self::varying`], where the semantic's index is known apart from its name, which must be well formed.
    #[doc(hidden)]
    pub fn numbered_varying(&mut self, direction: Direction, semantic: NumberedSemantic, ty: Type) -> Result<Varying> {
        let NumberedSemantic { name: text, index, interpolation, stream } = semantic;
        let semantic = Semantic { text, interpolation, stream, normalization: None, row_indices: Vec::new() };
        let varying = VaryingData::numbered(&self.contents.types, direction, semantic, index, ty, self.span);
        self.contents.varyings.push(self.placed(varying)?);
        Ok(Varying::at(self.contents.varyings.len() - 1))
    }

    /// Makes a function a shader.
    pub fn entry_point(&mut self, entry_point: EntryPoint) -> Result<()> {
        self.placed(verify::entry_point(&self.contents, &self.published, &entry_point))?;
        self.published.add_function(&self.contents, entry_point.function);
        self.contents.entry_points.push(entry_point);
        Ok(())
    }

    /// Adds a part of a ray-tracing pipeline to a library.
    pub fn subobject(&mut self, name: &str, subobject: Subobject) -> Result<()> {
        self.check_name(name)?;
        self.placed(verify::subobject(&self.published, name, &subobject))?;
        self.published.add_subobject(name);
        self.contents.subobjects.push((name.to_owned(), subobject));
        Ok(())
    }

    /// Whether the float operations that follow must be computed as written, as with HLSL's `precise`.
    ///
    /// A precise call makes its callee precise, and a precise store, return or write of an output everything that the
    /// value comes from. A variable with a precise store makes the branches precise that choose what it holds.
    pub fn set_precise(&mut self, precise: bool) {
        self.precise = precise;
    }

    /// The bytes of your source text that what follows comes from. Errors give them back as [`Error::span`].
    pub fn set_span(&mut self, span: std::ops::Range<usize>) {
        self.span = span.into();
    }

    /// Gives up the module.
    pub fn finish(mut self) -> Result<Module> {
        self.conclude()?;
        Ok(Module(self.contents))
    }
}

impl Builder {
    fn conclude(&mut self) -> Result<()> {
        self.check_outside_function()?;
        self.last_step.map_or(Ok(()), |step| step(self))
    }

    /// As [`Self::finish`], but the builder keeps its memory, and takes over that of the module which `place` held.
    /// It must be [restarted](Self::restart) before it goes on.
    #[doc(hidden)]
    pub fn finish_into(&mut self, place: &mut Module) -> Result<()> {
        self.conclude()?;
        self.exchange(place);
        Ok(())
    }

    /// Trades its memory for a module's that is no longer needed. It must be restarted before it goes on.
    #[doc(hidden)]
    pub fn exchange(&mut self, Module(spent): &mut Module) {
        std::mem::swap(&mut self.contents, spent);
    }

    /// Starts on an empty module.
    #[doc(hidden)]
    pub fn restart(&mut self) {
        let Self { contents, regions, published, included, spares, last_step, precise, span } = self;
        spares.salvage(contents);
        contents.clear();
        regions.clear();
        published.clear();
        (*included, *last_step, *precise, *span) = Default::default();
    }

    /// Makes room for about this many more instructions.
    #[doc(hidden)]
    pub fn reserve(&mut self, instructions: usize) {
        self.contents.insts.reserve(instructions);
        self.contents.operands.reserve(2 * instructions);
    }

    /// As [`Self::set_span`], for a span of any kind.
    #[doc(hidden)]
    pub fn set_place(&mut self, span: Span) {
        self.span = span;
    }

    #[doc(hidden)]
    pub fn place(&self) -> Span {
        self.span
    }

    /// The current place, if it is in a file that has been added.
    #[doc(hidden)]
    pub fn location(&self) -> Option<crate::Location> {
        self.contents.location(self.span)
    }

    /// Points an error at the current span, unless it has a place.
    #[doc(hidden)]
    pub fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.span))
    }

    /// The value for one of the module's declarations.
    pub(crate) fn own(&self, declaration: Operand) -> Value {
        Value::new(declaration, self.contents.type_of(declaration), self.contents.maker)
    }

    #[inline]
    fn has(&self, value: Value) -> bool {
        value.maker() == self.contents.maker || value.as_literal().is_some() || self.has_unowned(value)
    }

    /// Whether a value can be used here, as far as regions go.
    #[doc(hidden)]
    pub fn sees(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|(_, scope)| self.regions.is_open(scope))
    }

    /// The ids of functions, varyings and placements do not say who made them.
    #[inline(never)]
    fn has_unowned(&self, value: Value) -> bool {
        match value.operand() {
            Operand::Absent | Operand::Literal(_) => true,
            Operand::Function(id) => id.index() < self.contents.functions.len(),
            Operand::Varying(id) => id.index() < self.contents.varyings.len(),
            Operand::Placement(id) => self.contents.placements.has(id),
            _ => false,
        }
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
        match resource.operand() {
            Operand::Resource(id) if self.has(resource) => Ok(id),
            _ => Err(Error::new("expected a resource that this module declares").at(self.span)),
        }
    }

    fn global(&mut self, name: &str, ty: Type, space: Space) -> Result<Value> {
        self.check_name(name)?;
        let ty = self.pointer_type(ty, space)?;
        self.contents.globals.push(Global {
            name: self.spares.name(name),
            ty,
            initializer: None,
            span: self.span,
            source: None,
        });
        Ok(self.own(Operand::Global(GlobalId::at(self.contents.globals.len() - 1))))
    }
}

fn optional(value: Option<Value>) -> Value {
    value.unwrap_or(Value::ABSENT)
}
