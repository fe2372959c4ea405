//! Handles: how they are made, and the resource that each stands for.

use dixel_spec::{
    Coded,
    ops::{self, DxOp, Operand},
    resource::{ComponentType, HandleFlags, ResourceClass, ResourceKind},
    triple::ShaderModel,
};

use super::{Checker, Site};
use crate::{
    module::{Def, Op, Type, ValueId},
    operations::Operation,
    rule::{Instr, Sm},
    shader::Resource,
};

/// What the code may assume of a handle's resource.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub component: Option<ComponentType>,
    pub components: u64,
    pub compares_or_counts: bool,
    pub is_reorder_coherent: bool,
    /// A constant buffer's size.
    pub bytes: u32,
}

impl Handle {
    pub fn is_uav(self) -> bool {
        self.class == ResourceClass::Uav
    }

    /// From the two words of `dx.types.ResourceProperties`.
    fn annotated([basics, details]: [u64; 2]) -> Option<Self> {
        let flags = HandleFlags::from_bits_retain(basics as u32);
        let kind = ResourceKind::from_code(basics as u32 & 0xff)?;
        let class = match kind {
            ResourceKind::ConstantBuffer => ResourceClass::Cbv,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if flags.contains(HandleFlags::UAV) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        Some(Self {
            class,
            kind,
            component: ComponentType::from_code(details as u32 & 0xff).filter(|_| kind.is_typed()),
            components: details >> 8 & 0xff,
            compares_or_counts: flags.contains(HandleFlags::COMPARES_OR_COUNTS),
            is_reorder_coherent: flags.contains(HandleFlags::REORDER_COHERENT),
            bytes: details as u32,
        })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn map_resources(&mut self) {
        for resource in self.shader.all_resources().filter(|_| self.shader.is_library()) {
            let Some(global) = resource.global else { continue };
            let is_alone = self.resources[global.index()].replace(resource).is_none();
            let message = format_args!("{resource} shares its variable with another");
            self.report.require(is_alone, Instr::ResourceMapToSingleEntry, message);
        }
    }

    /// The record that a handle names by its id or its variable.
    pub(super) fn record_of(&self, handle: ValueId) -> Option<&'a Resource<'a>> {
        let module = self.module;
        match self.maker(handle)? {
            (DxOp::CreateHandle, arguments) if !self.shader.is_library() => {
                let class = ResourceClass::from_code(module.int(arguments.get(Operand::Class))? as u32)?;
                self.shader.resources(class).get(module.int(arguments.get(Operand::RangeId))? as usize)
            }
            (DxOp::CreateHandleForLib, arguments) => {
                self.resources[module.global_behind(self.loaded_from(arguments.get(Operand::Symbol))?)?.index()]
            }
            _ => None,
        }
    }

    fn loaded_from(&self, value: ValueId) -> Option<ValueId> {
        let load = self.module.inst_of(value).filter(|inst| matches!(inst.op, Op::Load { .. }))?;
        Some(self.module[load.operands][0])
    }

    /// Whether a handle comes from an element of a library's array, which Microsoft's flags take no notice of.
    pub(super) fn is_library_element(&self, handle: ValueId) -> bool {
        let Some((DxOp::CreateHandleForLib, arguments)) = self.maker(handle) else { return false };
        !self
            .loaded_from(arguments.get(Operand::Symbol))
            .is_some_and(|pointer| matches!(self.module[pointer].def, Def::Global(_)))
    }

    pub(super) fn handle(&self, value: ValueId) -> Option<Handle> {
        if let (DxOp::AnnotateHandle, arguments) = self.maker(value)? {
            return Handle::annotated(self.module.int_members(arguments.get(Operand::Properties))?);
        }
        let resource = self.record_of(value)?;
        Some(Handle {
            class: resource.class,
            kind: resource.kind,
            component: resource.component.filter(|_| resource.kind.is_typed()),
            components: self.texel_type(resource).map_or(0, |texel| self.shapes[texel].scalars),
            compares_or_counts: resource.is_comparison || resource.has_counter,
            is_reorder_coherent: resource.is_reorder_coherent,
            bytes: resource.bytes,
        })
    }
}

impl Site<'_> {
    /// `None` has been reported by [`Self::handle_arguments`].
    pub(super) fn handle(&self, name: Operand) -> Option<Handle> {
        self.checker.handle(self.argument(name))
    }

    pub(super) fn handle_arguments(&self, operation: &Operation) {
        if let Some(DxOp::AnnotateHandle | DxOp::AnnotateNodeHandle | DxOp::AnnotateNodeRecordHandle) = operation.op {
            return;
        }
        for &(name, ty) in &operation.handles {
            match self.module[self.argument(name)].def {
                Def::Undef | Def::Null => self.fault(Instr::NoReadingUninitialized, "a handle is undefined"),
                _ if ty == ops::Type::Handle => self.described_handle(name),
                _ => {}
            }
        }
    }

    fn described_handle(&self, name: Operand) {
        let Some(handle) = self.handle(name) else {
            let message = "a handle does not come straight from the call that describes its resource";
            return self.fault(Instr::HandleNotFromCreateHandle, message);
        };
        let is_allowed = !handle.is_reorder_coherent || self.checker.shader.has_model(ShaderModel::V6_9);
        self.require(is_allowed, Instr::ReorderCoherentRequiresSM69, "a handle is reorder-coherent before model 6.9");
    }

    pub(super) fn new_handle(&self, op: DxOp) {
        let (checker, shader) = (self.checker, self.checker.shader);
        let Some(result) = self.inst.result else { return };
        match op {
            DxOp::CreateHandle if shader.is_library() || shader.model >= ShaderModel::V6_6 => {
                self.fault(
                    Sm::OpcodeInInvalidFunction,
                    "CreateHandle is not for libraries, nor for model 6.6 and later",
                );
            }
            DxOp::CreateHandle => {
                let Some(resource) = checker.record_of(result) else {
                    return self.fault(Instr::OpConstRange, "the class and id name no resource");
                };
                let is_within = match self.int(Operand::Register) {
                    Some(register) => (resource.register..=resource.last_register()).contains(&(register as u32)),
                    None => matches!(self.module[resource.ty], Type::Array { .. }),
                };
                self.require(is_within, Instr::OpConstRange, format_args!("the register is not one of {resource}"));
            }
            DxOp::CreateHandleForLib => {
                self.require(shader.is_library(), Sm::OpcodeInInvalidFunction, "CreateHandleForLib is for libraries");
            }
            DxOp::CreateHandleFromHeap => _ = self.constant(Operand::IsSamplerHeap, "choice of heap"),
            _ => self.require(checker.handle(result).is_some(), Instr::OpConstRange, "the properties name no kind"),
        }
    }
}
