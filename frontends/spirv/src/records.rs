//! Payloads, hit attributes and callable data: the variables that one shader hands to another.

use dixel_ir::{Result, Space, Type, Value, bail};
use dixel_spec::triple::Stage;
use spirv::StorageClass;

use crate::{binary::Id, module::Entry, reader::Reader};

impl Reader<'_> {
    /// A pointer to a variable that other shaders see. Direct3D needs a struct, so any other type gets one around it.
    pub fn record(&mut self, id: Id) -> Result<Value> {
        use StorageClass::*;
        if let Some(&known) = self.shader.globals.get(&id) {
            return Ok(known);
        }
        let variable = self.module.variable(id)?;
        let (name, ty) = (self.module.name(id, None).unwrap_or_else(|| "payload".into()), self.ty(variable.pointee)?);
        let ty = if self.b.member_types(ty).is_some() { ty } else { self.b.struct_type("Payload", &[ty])? };
        let address = match variable.class {
            TaskPayloadWorkgroupEXT if self.shader.stage == Stage::Mesh => return self.b.mesh_payload(ty),
            TaskPayloadWorkgroupEXT => self.b.shared_variable(&name, ty)?,
            RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR | CallableDataKHR | IncomingCallableDataKHR => {
                self.b.private_variable(&name, ty)?
            }
            class => bail!(Unsupported, "the storage class {class:?} is not supported"),
        };
        Ok(*self.shader.globals.entry(id).or_insert(address))
    }

    pub fn variable_of_class(&self, entry: &Entry, class: StorageClass) -> Option<Id> {
        let is_of_class = |&id: &Id| self.module.variable(id).is_ok_and(|variable| variable.class == class);
        self.shader.mentioned.iter().copied().chain(entry.interface.iter()).find(is_of_class)
    }

    /// The shader's record of a class. Direct3D needs one even where it has none.
    pub fn record_of_class(&mut self, entry: &Entry, class: StorageClass) -> Result<Value> {
        match self.variable_of_class(entry, class) {
            Some(id) => self.record(id),
            None => self.empty_record(class),
        }
    }

    pub fn empty_record_type(&mut self, class: StorageClass) -> Result<Type> {
        let contents = if class == StorageClass::HitAttributeKHR { Type::F32.vector(2) } else { Type::U32 };
        self.b.struct_type("Unused", &[contents])
    }

    pub fn empty_record(&mut self, class: StorageClass) -> Result<Value> {
        let ty = self.empty_record_type(class)?;
        self.b.pointer_type(ty, Space::Local)?;
        self.b.private_variable("unused", ty)
    }
}
