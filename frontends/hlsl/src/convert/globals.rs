//! Global variables: blocks of uniforms, resources, groupshared memory and statics.

use std::rc::Rc;

use dixel_ir::{ResourceType, Result, Space, Type, Value, ensure};
use dixel_spec::{
    resource::{Binding, ResourceClass},
    rows::ROW_BYTES,
    triple::{ShaderModel, Stage},
};

use super::{
    Converter,
    buffers::Uniform,
    place::{Home, Place},
    resources::{Bundle, Reference},
};
use crate::{
    arena::Id,
    layout::Rules,
    tree::{BlockId, GlobalId, Register, Storage},
    types::Ty,
};

/// The registers of a resource that lies `skipped` registers into a variable.
pub fn binding(registers: &[Register], class: ResourceClass, skipped: u32) -> Binding {
    let own = registers.iter().find(|register| register.class == Some(class));
    match (own, registers.iter().find_map(|register| register.space.filter(|_| register.class.is_none()))) {
        (Some(own), space) => Binding::new(own.space.or(space).unwrap_or(0), own.number.saturating_add(skipped)),
        (None, Some(space)) => Binding::automatic(space),
        (None, None) => Binding::AUTOMATIC,
    }
}

enum Declaration {
    Block(BlockId),
    Global(GlobalId),
}

impl Converter<'_> {
    /// The order is the source's, since automatic registers follow it.
    pub(super) fn declare_globals(&mut self) -> Result<()> {
        let program = self.program;
        if self.is_for_vulkan() {
            self.begin_vulkan_interface();
        }
        // A block inside another comes before it, and both before their variables.
        let blocks = program.blocks.iter().map(|(id, block)| {
            let outermost = std::iter::successors(Some(block), |inner| Some(&program.blocks[inner.outer?])).last();
            ((outermost.unwrap_or(block).span.first, block.last_token), Declaration::Block(id))
        });
        let globals = program.globals.iter().filter(|&(id, _)| self.reach.has(id));
        let mut all: Vec<_> =
            blocks.chain(globals.map(|(id, it)| ((it.span.first, 0), Declaration::Global(id)))).collect();
        all.sort_by_key(|&(position, _)| position);
        self.b.keep_names();
        self.b.set_precise(self.options.ieee_strict);
        if self.is_for_vulkan() {
            self.list_declarations()?;
        }
        for (_, declaration) in all {
            match declaration {
                Declaration::Block(id) if self.is_for_vulkan() => self.declare_vulkan_block(id)?,
                Declaration::Block(id) => self.declare_block(id)?,
                Declaration::Global(id) => self.declare_global(id)?,
            }
        }
        if self.options.reserves_unused_registers {
            self.reserve_stated_registers()?;
        }
        let lacks_helper_lanes = self.target.shader_model() < ShaderModel::V6_6
            && self.target.stage() != Stage::Library
            && !self.options.yields_functions
            && !self.is_for_vulkan();
        if program.asks_for_helper_lanes && lacks_helper_lanes {
            self.helper_flag = Some(self.b.private_variable("is_helper_lane", Type::BOOL)?);
        }
        Ok(())
    }

    /// As fxc did, keeps automatic registers away from those of resources that the shader does not use.
    fn reserve_stated_registers(&mut self) -> Result<()> {
        let (program, types) = (self.program, self.types);
        let of_blocks = program.blocks.iter().map(|(_, block)| {
            (&block.registers, if block.is_texture { ResourceClass::Srv } else { ResourceClass::Cbv }, Some(1))
        });
        let of_resources = program.globals.iter().filter_map(|(_, global)| {
            let (element, count) = types.innermost(global.ty);
            Some((&global.registers, types.family(element)?.class(), count))
        });
        for (registers, class, count) in of_blocks.chain(of_resources) {
            if registers.iter().any(|register| register.class == Some(class)) {
                self.b.reserve_registers(
                    class,
                    binding(registers, class, 0).array(count.unwrap_or(Binding::UNBOUNDED)),
                )?;
            }
        }
        Ok(())
    }

    fn declare_block(&mut self, id: BlockId) -> Result<()> {
        let (block, globals) = (&self.program.blocks[id], &self.program.globals);
        let members: Vec<_> = block
            .members
            .iter()
            .copied()
            .filter(|&it| {
                self.types.census(globals[it].ty).has_numbers
                    || matches!(self.types.innermost(globals[it].ty).0, Ty::Struct(_))
            })
            .collect();
        let Some(&first) = members.iter().find(|&&member| self.reach.has(member)) else { return Ok(()) };
        self.at(if id.index() == 0 { globals[first].span } else { block.span });
        let variables: Vec<_> = members.iter().map(|&member| (globals[member].ty, globals[member].offset)).collect();
        let (offsets, size) = self.layouts.of_block(&variables, !self.target.has_native_16bit_types());
        self.check_stated_offsets(&members, &offsets)?;
        let (ty, class) = match block.is_texture {
            true => (ResourceType::texture_buffer(size), ResourceClass::Srv),
            false => (ResourceType::constant_buffer(size), ResourceClass::Cbv),
        };
        let buffer = self.b.resource(&block.name, ty, binding(&block.registers, class, 0))?;
        for (&member, &offset) in members.iter().zip(&offsets) {
            let home = Home::Uniform(Uniform { buffer, offset, rows: None, rules: Rules::Rows });
            self.globals[member] = Some(Place::new(globals[member].ty, home));
        }
        self.describe_block(buffer, block, members.into_iter().zip(offsets))
    }

    fn check_stated_offsets(&mut self, members: &[GlobalId], offsets: &[u32]) -> Result<()> {
        let globals = &self.program.globals;
        let mut stated: Vec<_> =
            members.iter().zip(offsets).filter(|(member, _)| globals[**member].offset.is_some()).collect();
        stated.sort_by_key(|&(_, offset)| offset);
        let (span, mut end) = (self.span, 0);
        for (&member, &offset) in stated {
            let global = &globals[member];
            self.at(global.span);
            ensure!(offset >= end, "`{}` overlaps another variable of its buffer", global.name);
            let fits = offset % ROW_BYTES == 0 || self.layouts.place_variable(offset, global.ty) == offset;
            ensure!(fits, "`{}` cannot start at byte {} of a row", global.name, offset % ROW_BYTES);
            end = offset.saturating_add(self.layouts.extent(global.ty));
        }
        self.at(span);
        Ok(())
    }

    fn declare_global(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.program.globals[id];
        let (ty, census) = (global.ty, self.types.census(global.ty));
        self.at(global.span);
        let home = match global.storage {
            _ if matches!(ty, Ty::String) => return Ok(()),
            Storage::Uniform(_) if let Some(home) = self.declare_unbound(id)? => home,
            // One that a library need not keep is worked out wherever it is named.
            Storage::Static if self.target.stage() == Stage::Library && self.reach.is_steady(id) => return Ok(()),
            Storage::Static => {
                let ty = self.ty(ty)?;
                let pointer = self.b.private_variable(&global.name, ty)?;
                self.name_static(id, pointer)?;
                Home::Pointer(pointer, Space::Local)
            }
            // It may be dispatched as a payload.
            Storage::Shared
                if matches!((ty, self.target.stage()), (Ty::Struct(_), Stage::Amplification | Stage::Library)) =>
            {
                let data = self.payload_type(ty)?;
                let pointer = self.b.shared_variable(&global.name, data)?;
                self.payload_at(ty, pointer, Space::Shared).home
            }
            Storage::Shared => {
                let ty = self.ty(ty)?;
                Home::Pointer(self.b.shared_variable(&global.name, ty)?, Space::Shared)
            }
            Storage::Uniform(block)
                if self.types.family(self.types.innermost(ty).0).is_some()
                    && (block.index() == 0 || self.is_for_vulkan() || !self.is_split(id, ty)) =>
            {
                let resource = self.declare_resource(&global.name, ty, &global.registers, 0)?;
                match self.is_for_vulkan() {
                    true => self.describe_for_vulkan(resource, ty, id, 0)?,
                    false => self.describe_resource(resource, &global.name, ty, Some(id))?,
                }
                Home::Resource(Reference::to(resource))
            }
            Storage::Uniform(_) if census.has_objects => {
                let numbers = self.globals[id].take().and_then(Place::uniform);
                Home::Bundle(Rc::new(Bundle {
                    global: id,
                    name: global.name.clone(),
                    skipped: [0; 4],
                    is_computed: false,
                    numbers,
                }))
            }
            Storage::Uniform(_) => match self.globals[id].take() {
                Some(place) => place.home,
                None => Home::Empty,
            },
        };
        let mut place = Place::new(ty, home);
        if self.vulkan.interface.keeps_unused_resources {
            self.declare_bundled(&place)?;
        }
        if matches!(global.storage, Storage::Uniform(_)) && global.is_assigned {
            let copy = self.ty(ty)?;
            place.home = Home::Shadowed(self.b.private_variable(&global.name, copy)?, Rc::new(place.clone()));
        }
        self.globals[id] = Some(place);
        Ok(())
    }

    /// A resource, or an array of them with any number of dimensions.
    pub(super) fn declare_resource(
        &mut self,
        name: &str,
        ty: Ty,
        registers: &[Register],
        skipped: u32,
    ) -> Result<Value> {
        let (element, count) = self.types.innermost(ty);
        let class = self.resource_of(element)?.1.class();
        let binding = binding(registers, class, skipped).array(count.unwrap_or(Binding::UNBOUNDED));
        self.b.resource(name, self.resource_type(element)?, binding)
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Result<Place> {
        let global = &self.program.globals[id];
        match &self.globals[id] {
            Some(Place { ty, home: Home::Shadowed(copy, _) }) => {
                Ok(Place::new(*ty, Home::Pointer(*copy, Space::Local)))
            }
            &Some(Place { ty, home: Home::Uniform(uniform) }) => self.uniform(ty, uniform),
            Some(place) => Ok(place.clone()),
            None => Ok(Place::new(global.ty, Home::Value(self.initial_value(id)?))),
        }
    }
}
