//! What Vulkan needs to know of a shader's globals: where they are bound, and the types of its buffers.

use std::sync::Arc;

use dixel_ir::{
    Function, Operand, ResourceType, Result, Value, Varying, bail, ensure,
    vulkan::{
        self, BuiltIn, Declaration, DeclarationId, DeclarationKind, Descriptor, ImageFormat, Interface, Layout, Member,
        Port, Source, SourceLanguage,
    },
};
use dixel_spec::{
    resource::{Binding, ResourceClass, ResourceKind},
    semantic::Direction,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Converter,
    buffers::Uniform,
    globals::binding,
    place::{Home, Place},
    types::{ir_scalar, numeric_type},
};
use crate::{
    arena::Id,
    layout::Rules,
    tree::{BlockId, ExprId, ExprKind, FunctionId, Global, GlobalId, Register, Storage},
    types::{Access, Numeric, Scalar, StructId, Ty},
    vulkan::{Packing, Stated, StoredIn},
};

#[derive(Default)]
pub struct Vulkan {
    pub interface: Interface,
    blocks: FxHashMap<BlockId, DeclarationId>,
    globals: FxHashMap<GlobalId, DeclarationId>,
    structs: FxHashMap<(StructId, Packing), Layout>,
    /// A heap is an array of each type that is taken from it. They are found by that type's spelling and coherence.
    heaps: FxHashMap<(String, bool), Value>,
    /// The `ConstantBuffer`s that lie otherwise than a variable of their type expects.
    repacked: FxHashSet<Value>,
    /// By the static variables that stand for them.
    built_in_inputs: Vec<(GlobalId, Varying)>,
}

impl Vulkan {
    pub fn built_in_inputs(&self) -> impl Iterator<Item = Varying> {
        self.built_in_inputs.iter().map(|&(_, varying)| varying)
    }
}

pub fn stored_in(stated: Option<&Stated>) -> Option<StoredIn> {
    stated?.stored_in
}

fn source_of(stored_in: Option<StoredIn>) -> Option<Source> {
    match stored_in? {
        StoredIn::PushConstants => Some(Source::PushConstants),
        StoredIn::ShaderRecord => Some(Source::ShaderRecord),
        StoredIn::SpecialisationConstant(_) | StoredIn::BuiltInInput(_) => None,
    }
}

impl Converter<'_> {
    pub(super) fn is_for_vulkan(&self) -> bool {
        self.target.vulkan().is_some()
    }

    pub(super) fn packing(&self, kind: ResourceKind) -> Packing {
        self.options.vulkan.layout.packing(kind)
    }

    fn packing_in(&self, kind: ResourceKind, stated: Option<&Stated>) -> Packing {
        self.packing(if source_of(stored_in(stated)).is_some() { ResourceKind::StructuredBuffer } else { kind })
    }

    /// How a buffer is laid out.
    pub(super) fn rules_of(&self, kind: ResourceKind) -> Rules {
        match kind {
            ResourceKind::RawBuffer if self.is_for_vulkan() => Rules::RawInVulkan(self.packing(kind)),
            _ if self.is_for_vulkan() => Rules::Vulkan(self.packing(kind)),
            ResourceKind::StructuredBuffer | ResourceKind::RawBuffer => Rules::Natural,
            _ => Rules::Rows,
        }
    }

    /// The same, for the `ConstantBuffer` or `TextureBuffer` that an expression gives.
    pub(super) fn rules_of_view(&self, buffer: ExprId) -> Result<Rules> {
        let kind = self.resource_of(self.program[buffer].ty)?.1.kind;
        Ok(match self.program[buffer].kind {
            ExprKind::Global(id) if self.is_for_vulkan() => {
                Rules::Vulkan(self.packing_in(kind, self.program.globals[id].vulkan.as_deref()))
            }
            _ => self.rules_of(kind),
        })
    }

    pub(super) fn check_is_packed_as_its_type(&self, buffer: Value) -> Result<()> {
        let is_repacked = self.vulkan.repacked.contains(&buffer);
        ensure!(
            !is_repacked,
            Unsupported,
            "this lies otherwise than a `ConstantBuffer` does, so copy its contents instead"
        );
        Ok(())
    }

    /// Whether a uniform variable lies in its block.
    fn is_in_block(&self, global: &Global) -> bool {
        stored_in(global.vulkan.as_deref()).is_none() && !self.types.census(global.ty).has_objects
    }

    fn members_of(&self, block: BlockId) -> Vec<GlobalId> {
        let members = self.program.blocks[block].members.iter().copied();
        members.filter(|&member| self.is_in_block(&self.program.globals[member])).collect()
    }

    /// Notes what the flags ask of the whole module. What they keep counts as used.
    pub(super) fn begin_vulkan_interface(&mut self) {
        let (program, options) = (self.program, self.options);
        // Before SPIR-V 1.4, `-Gis` needs an extension that stops DXC's optimiser from removing any variable.
        let keeps_all = options.ieee_strict && self.target.vulkan().is_some_and(|version| version.spirv_minor() < 4);
        let interface = &mut self.vulkan.interface;
        interface.language = Some(SourceLanguage::HLSL);
        interface.keeps_special_floats = options.ieee_strict;
        interface.keeps_unused_inputs = keeps_all;
        interface.keeps_unused_resources = keeps_all || options.vulkan.keeps_unused_resources;
        if interface.keeps_unused_resources {
            let blocks = program.blocks.iter().filter(|(_, block)| stored_in(block.vulkan.as_deref()).is_none());
            let members = blocks.flat_map(|(_, block)| &block.members);
            for &id in members.filter(|&&id| stored_in(program.globals[id].vulkan.as_deref()).is_none()) {
                self.reach.add_uniform(program, id);
            }
        }
    }

    /// Lists all that takes a binding, used or not. A block comes after the resources in it, and `$Globals` where its
    /// first variable is.
    pub(super) fn list_declarations(&mut self) -> Result<()> {
        let program = self.program;
        let mut all = Vec::new();
        for (id, block) in program.blocks.iter().filter(|(_, block)| stored_in(block.vulkan.as_deref()).is_none()) {
            let Some(&first) = self.members_of(id).first() else { continue };
            let class = if block.is_texture { ResourceClass::Srv } else { ResourceClass::Cbv };
            let mut declaration = Declaration::new(class, self.register_of(&block.registers, class), block.span.into());
            let mut position = block.last_token;
            if id.index() == 0 {
                declaration.kind = DeclarationKind::Globals;
                declaration.span = program.globals[first].span.into();
                position = program.globals[first].span.first;
            }
            all.push((position, with_bindings(declaration, block.vulkan.as_deref()), Err(id)));
        }
        for (id, global) in program.globals.iter().filter(|(_, global)| matches!(global.storage, Storage::Uniform(_))) {
            self.at(global.span);
            self.check_attributes(global)?;
            if self.types.census(global.ty).has_objects && stored_in(global.vulkan.as_deref()).is_none() {
                all.push((
                    global.span.first,
                    with_bindings(self.declaration_of(global)?, global.vulkan.as_deref()),
                    Ok(id),
                ));
            }
        }
        all.sort_by_key(|&(position, ..)| position);
        for (_, declaration, owner) in all {
            let id = self.vulkan.interface.declare(declaration);
            match owner {
                Ok(global) => self.vulkan.globals.insert(global, id),
                Err(block) => self.vulkan.blocks.insert(block, id),
            };
        }
        Ok(())
    }

    /// Unlike in Direct3D, a register without a space lies in that of `-auto-binding-space`.
    fn register_of(&self, registers: &[Register], class: ResourceClass) -> Binding {
        let own = binding(registers, class, 0);
        let lacks_space = !own.is_automatic() && registers.iter().all(|register| register.space.is_none());
        self.target.binding_space().filter(|_| lacks_space).map_or(own, |space| Binding::new(space, own.register()))
    }

    fn check_attributes(&self, global: &Global) -> Result<()> {
        let family = self.types.family(self.types.innermost(global.ty).0);
        let is_attachment = family.is_some_and(|family| family.access == Access::Attachment);
        let unstated = Stated::default();
        let stated = global.vulkan.as_deref().unwrap_or(&unstated);
        let is_bound = self.types.census(global.ty).has_objects && stated.stored_in.is_none();
        let has = |test: fn(ResourceKind) -> bool| family.is_some_and(|family| test(family.kind));
        let rules = [
            ("binding", stated.binding.is_none() || is_bound, "a resource or a block"),
            (
                "counter_binding",
                stated.counter_binding.is_none() || has(|it| it == ResourceKind::StructuredBuffer),
                "a structured buffer",
            ),
            ("image_format", stated.format.is_none() || has(ResourceKind::is_typed), "a texture or a typed buffer"),
            (
                "combinedImageSampler",
                !stated.is_combined || has(|it| it.is_texture() || it == ResourceKind::Sampler),
                "a texture or a sampler",
            ),
            ("input_attachment_index", stated.attachment_index.is_none() || is_attachment, "a `SubpassInput`"),
            ("offset", stated.offset.is_none() || self.is_in_block(global), "a member of a struct or block"),
        ];
        if let Some((name, _, holder)) = rules.into_iter().find(|&(_, holds, _)| !holds) {
            bail!("`vk::{name}` belongs before {holder}");
        }
        ensure!(!is_attachment || stated.attachment_index.is_some(), "this needs `[[vk::input_attachment_index]]`");
        Ok(())
    }

    fn declaration_of(&self, global: &Global) -> Result<Declaration> {
        let (element, count) = self.types.innermost(global.ty);
        let (kind, class, count) = match self.types.family(element) {
            Some(family) if matches!(family.access, Access::Append | Access::Consume) => {
                (DeclarationKind::Counted, family.class(), count)
            }
            Some(family) => (DeclarationKind::Plain, family.class(), count),
            None => {
                let census = self.types.census(global.ty);
                ensure!(
                    !census.has_numbers,
                    Unsupported,
                    "in Vulkan a uniform struct holds either numbers or resources"
                );
                let class = global.registers.iter().find_map(|register| register.class).unwrap_or(ResourceClass::Srv);
                (DeclarationKind::Aggregate, class, Some(census.leaves))
            }
        };
        let register = self.register_of(&global.registers, class).array(count.unwrap_or(Binding::UNBOUNDED));
        Ok(Declaration { kind, ..Declaration::new(class, register, global.span.into()) })
    }

    pub(super) fn declare_vulkan_block(&mut self, id: BlockId) -> Result<()> {
        let (block, globals) = (&self.program.blocks[id], &self.program.globals);
        let members = self.members_of(id);
        let Some(&first) = members.iter().find(|&&member| self.reach.has(member)) else { return Ok(()) };
        self.at(if id.index() == 0 { globals[first].span } else { block.span });
        let kind = if block.is_texture { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let packing = self.packing_in(kind, block.vulkan.as_deref());

        // The variables of `$Globals` that have a register are placed before the others.
        let mut order = members.clone();
        if id.index() == 0 {
            order.sort_by_key(|&member| globals[member].offset.unwrap_or(u32::MAX));
        }
        let stated = |global: &Global| global.vulkan.as_ref().and_then(|it| it.offset).or(global.offset);
        let (offsets, extent) =
            self.layouts.pack(order.iter().map(|&it| (globals[it].ty, stated(&globals[it]))), packing);
        let offsets = FxHashMap::from_iter(order.into_iter().zip(offsets));

        let (ty, class) = match block.is_texture {
            true => (ResourceType::texture_buffer(extent.size), ResourceClass::Srv),
            false => (ResourceType::constant_buffer(extent.size), ResourceClass::Cbv),
        };
        let buffer = self.b.resource(&block.name, ty, binding(&block.registers, class, 0))?;
        let mut placed = Vec::new();
        for member in members {
            let (global, offset) = (&globals[member], offsets[&member]);
            let uniform = Uniform { buffer, offset, rows: None, rules: Rules::Vulkan(packing) };
            self.globals[member] = Some(Place::new(global.ty, Home::Uniform(uniform)));
            placed.push((global.name.clone(), offset, global.ty));
        }
        let contents = self.struct_of(block.name.clone(), placed, packing)?;
        let source = source_of(stored_in(block.vulkan.as_deref()))
            .unwrap_or_else(|| Source::Declared(self.vulkan.blocks[&id], 0));
        let block = Some(vulkan::Block { name: format!("type.{}", block.name), contents, stride: 0 });
        self.vulkan.interface.describe(buffer, Descriptor { source, block, ..Descriptor::default() });
        Ok(())
    }

    /// A specialisation constant, or a struct of push constants or of a shader record. `None` for any other global.
    pub(super) fn declare_unbound(&mut self, id: GlobalId) -> Result<Option<Home>> {
        let global = &self.program.globals[id];
        let Some(stated) = global.vulkan.as_deref() else { return Ok(None) };
        self.require(stated);
        match (stated.stored_in, global.ty) {
            (Some(StoredIn::SpecialisationConstant(number)), _) => {
                let Some(default) = global.initializer else {
                    bail!("a specialisation constant needs a constant value")
                };
                let default = self.value(default)?;
                let constant = self.b.constant(&global.name, default)?;
                let Operand::Constant(constant_id) = constant.operand() else {
                    unreachable!("a constant has been declared")
                };
                self.vulkan.interface.constant_ids.push((constant_id, number));
                Ok(Some(Home::Value(constant)))
            }
            (stored_in, Ty::Struct(declared)) if let Some(source) = source_of(stored_in) => {
                let packing = self.packing_in(ResourceKind::ConstantBuffer, Some(stated));
                let ty = ResourceType::constant_buffer(self.layouts.extent_in(global.ty, packing).size);
                let buffer = self.b.resource(&global.name, ty, Binding::AUTOMATIC)?;
                let role = if source == Source::PushConstants { "PushConstant" } else { "ShaderRecordBufferKHR" };
                let name = format!("type.{role}.{}", self.types.structs[declared].name);
                let block = Some(vulkan::Block { name, contents: self.vulkan_layout(global.ty, packing)?, stride: 0 });
                self.vulkan.interface.describe(buffer, Descriptor { source, block, ..Descriptor::default() });
                Ok(Some(Home::Uniform(Uniform { buffer, offset: 0, rows: None, rules: Rules::Vulkan(packing) })))
            }
            (stored_in, ty) => {
                let is_view = self.types.family(ty).is_some_and(|family| family.kind == ResourceKind::ConstantBuffer);
                ensure!(
                    source_of(stored_in).is_none() || is_view,
                    "`{}` must be a struct or a `ConstantBuffer`",
                    global.name
                );
                Ok(None)
            }
        }
    }

    fn require(&mut self, stated: &Stated) {
        self.vulkan.interface.capabilities.extend(&stated.capabilities);
        self.vulkan.interface.extensions.extend_from_slice(&stated.extensions);
    }

    /// Notes what the attributes of a shader's own function ask of its entry point.
    pub(super) fn state_modes(&mut self, entry: Function, id: FunctionId) -> Result<()> {
        if let Some(stated) = Stated::of(&self.program.functions[id].attributes)? {
            self.require(&stated);
            self.vulkan.interface.modes.extend(stated.modes.iter().map(|&mode| (entry, mode)));
        }
        Ok(())
    }

    /// The value of a static variable that stands for a built-in input.
    pub(super) fn read_built_in(&mut self, id: GlobalId, built_in: BuiltIn) -> Result<Value> {
        let global = &self.program.globals[id];
        let ty = self.ty(global.ty)?;
        let varying = match self.vulkan.built_in_inputs.iter().find(|&&(own, _)| own == id) {
            Some(&(_, known)) => known,
            None => {
                let varying = self.b.varying(Direction::Input, Port::SEMANTIC_OF_BUILT_INS, ty)?;
                global.vulkan.iter().for_each(|stated| self.require(stated));
                self.vulkan.interface.ports.insert(varying, Port { built_in: Some(built_in), ..Port::default() });
                self.vulkan.built_in_inputs.push((id, varying));
                varying
            }
        };
        let Some((_, Some(length))) = self.types.elements(global.ty) else { return self.b.read(varying) };
        let rows =
            (0..length).map(|row| self.b.read_at(varying, Some(row.into()), None)).collect::<Result<Vec<_>>>()?;
        self.b.construct(ty, &rows)
    }

    /// `skipped` is how many resources of the variable come before this one.
    pub(super) fn describe_for_vulkan(&mut self, resource: Value, ty: Ty, id: GlobalId, skipped: u32) -> Result<()> {
        let stated = self.program.globals[id].vulkan.as_deref();
        let single = self.types.innermost(ty).0;
        let source =
            source_of(stored_in(stated)).unwrap_or_else(|| Source::Declared(self.vulkan.globals[&id], skipped));
        let element = self.types.as_array(ty).map(|array| array.element);
        let descriptor = Descriptor {
            is_array: element.is_some(),
            has_several_dimensions: matches!(element, Some(Ty::Array(_))),
            ..self.descriptor(single, stated, source)?
        };
        if let (Source::PushConstants | Source::ShaderRecord, Some(own)) = (source, &descriptor.block) {
            let usual =
                self.vulkan_layout(self.resource_of(single)?.0.element, self.packing(ResourceKind::ConstantBuffer))?;
            self.vulkan.repacked.extend((own.contents != usual).then_some(resource));
        }
        self.vulkan.interface.describe(resource, descriptor);
        Ok(())
    }

    /// The heap, as an array of resources of one type.
    pub(super) fn heap_of(&mut self, ty: Ty) -> Result<Value> {
        let (object, family) = self.resource_of(ty)?;
        let key = (self.types.display(ty), object.coherence == crate::types::Coherence::Group);
        if let Some(&known) = self.vulkan.heaps.get(&key) {
            return Ok(known);
        }
        let name =
            if family.kind == ResourceKind::Sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
        let heap = self.b.resource(name, self.resource_type(ty)?, Binding::AUTOMATIC.array(Binding::UNBOUNDED))?;
        let descriptor = self.descriptor(ty, None, Source::Heap)?;
        self.vulkan.interface.describe(heap, descriptor);
        Ok(*self.vulkan.heaps.entry(key).or_insert(heap))
    }

    fn descriptor(&mut self, ty: Ty, stated: Option<&Stated>, source: Source) -> Result<Descriptor> {
        let (object, family) = self.resource_of(ty)?;
        let mut descriptor = Descriptor { source, ..Descriptor::default() };
        if family.is_view_of_constants() || family.kind == ResourceKind::StructuredBuffer {
            let element = self.structured_element(object.element);
            let packing = self.packing_in(family.kind, stated);
            let name = format!("type.{}.{}", family.name(), self.types.display(element));
            let stride = self.layouts.array_stride(element, packing);
            descriptor.block = Some(vulkan::Block { name, contents: self.vulkan_layout(element, packing)?, stride });
        }
        if family.kind == ResourceKind::TypedBuffer || (family.kind.is_texture() && family.is_writable()) {
            let implied = (!self.options.vulkan.has_unknown_formats).then_some(self.texel_of(object.element)?);
            descriptor.format =
                stated.and_then(|it| it.format).or(implied.and_then(format_of)).or(Some(ImageFormat::Unknown));
        }
        descriptor.attachment_index = stated.and_then(|stated| stated.attachment_index);
        descriptor.is_combined = stated.is_some_and(|stated| stated.is_combined);
        let lacks_index = family.access == Access::Attachment && descriptor.attachment_index.is_none();
        ensure!(!lacks_index, "an input attachment must be a variable of its own");
        Ok(descriptor)
    }

    fn vulkan_layout(&mut self, ty: Ty, packing: Packing) -> Result<Layout> {
        match (ty, self.types.as_stored(ty)) {
            (_, Some(numeric)) => self.numeric_vulkan_layout(numeric, packing),
            (Ty::Array(id), _)
                if let array = self.types.arrays[id]
                    && let Some(length @ 1..) = array.length =>
            {
                let element = self.nested(|this| this.vulkan_layout(array.element, packing))?;
                Ok(Layout::Array {
                    element: element.into(),
                    length,
                    stride: self.layouts.array_stride(array.element, packing),
                })
            }
            (Ty::Struct(id), _) if let Some(known) = self.vulkan.structs.get(&(id, packing)) => Ok(known.clone()),
            (Ty::Struct(id), _) => {
                let (declared, placed) = (&self.types.structs[id], self.layouts.of_struct(id, Rules::Vulkan(packing)));
                let name_of =
                    |field: &crate::types::Field| if field.is_base() { "" } else { &self.symbols[field.name] };
                let members = declared
                    .members()
                    .zip(&placed.offsets)
                    .map(|(it, &offset)| (name_of(it).to_owned(), offset, it.ty));
                let layout = self.struct_of(declared.name.clone(), members.collect(), packing)?;
                Ok(self.vulkan.structs.entry((id, packing)).or_insert(layout).clone())
            }
            _ => bail!(Unsupported, "in Vulkan a buffer cannot hold `{}`", self.types.display(ty)),
        }
    }

    fn struct_of(&mut self, name: String, placed: Vec<(String, u32, Ty)>, packing: Packing) -> Result<Layout> {
        let mut extents = Vec::new();
        let mut members = Vec::new();
        for (name, offset, ty) in placed {
            let size = self.layouts.extent_in(ty, packing).size;
            extents.extend((size > 0).then_some((offset, size, members.len())));
            members.push(Member { name, offset, layout: self.nested(|this| this.vulkan_layout(ty, packing))? });
        }
        extents.sort_unstable();
        if let Some(pair) = extents.windows(2).find(|pair| pair[0].0.saturating_add(pair[0].1) > pair[1].0) {
            bail!("`{}` overlaps `{}` in `{name}`", members[pair[1].2].name, members[pair[0].2].name);
        }
        Ok(Layout::Struct(Arc::new(vulkan::Struct { name, members })))
    }

    /// An HLSL matrix is the transpose of the IR's, so one that HLSL stores by columns is stored by rows there.
    fn numeric_vulkan_layout(&self, numeric: Numeric, packing: Packing) -> Result<Layout> {
        ensure!(!numeric.shape.is_long(), Unsupported, "Vulkan has no vector of more than 4 components");
        let vector_of =
            |count: u32| dixel_ir::Numeric { scalar: ir_scalar(numeric.scalar), rows: count as u16, columns: 0 };
        if self.layouts.is_like_vector(numeric, packing) {
            return Ok(Layout::Numbers(vector_of(numeric.count())));
        }
        let (vector, length) = self.layouts.vectors(numeric);
        let stride = self.layouts.matrix_stride(numeric, packing);
        Ok(match numeric_type(numeric).numeric() {
            Some(ty) if ty.scalar.is_float() && vector.count() > 1 => {
                Layout::Matrix { ty, stride, is_by_rows: !self.layouts.is_row_major(numeric) }
            }
            _ => Layout::Array { element: Layout::Numbers(vector_of(vector.count())).into(), length, stride },
        })
    }
}

fn with_bindings(declaration: Declaration, stated: Option<&Stated>) -> Declaration {
    let Some(&Stated { binding, set, counter_binding, .. }) = stated else { return declaration };
    Declaration { binding, set, counter_binding, ..declaration }
}

/// The format that DXC takes a texel's type to imply.
fn format_of(texel: Numeric) -> Option<ImageFormat> {
    use ImageFormat::*;
    let [one, two, four] = match texel.scalar {
        Scalar::Float => [R32f, Rg32f, Rgba32f],
        Scalar::Int => [R32i, Rg32i, Rgba32i],
        Scalar::Uint => [R32ui, Rg32ui, Rgba32ui],
        Scalar::WideHalf | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::Int64 => [R64i, Unknown, Unknown],
        Scalar::Uint64 => [R64ui, Unknown, Unknown],
        _ => return None,
    };
    [one, two, Unknown, four].get(texel.count() as usize - 1).copied()
}
