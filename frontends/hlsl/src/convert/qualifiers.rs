//! Payload access qualifiers.

use dixel_ir::{Result, ensure};
use dixel_spec::triple::{ShaderModel, Stage};

use super::Converter;
use crate::{
    report::Warning,
    tree::{ExprId, FunctionId},
    types::{StructId, Ty},
};

impl Converter<'_> {
    fn has_qualifiers(&self) -> bool {
        let is_enabled = self.options.enables_payload_qualifiers || self.target.shader_model() >= ShaderModel::V6_7;
        is_enabled && !self.options.disables_payload_qualifiers && self.target.stage() == Stage::Library
    }

    /// Checks a payload that a function receives or traces. As in DXC, only those of shaders need qualifiers.
    pub(super) fn require_qualifiers(&self, function: FunctionId, payload: Ty) -> Result<()> {
        use Stage::*;
        let is_needed = self.has_qualifiers()
            && matches!(self.declared_stage(function), Ok(Some(RayGeneration | AnyHit | ClosestHit | Miss)));
        ensure!(
            !is_needed || !matches!(payload, Ty::Struct(id) if !self.types.structs[id].is_ray_payload()),
            "the payload `{}` needs `[raypayload]` and access qualifiers, or else -disable-payload-qualifiers",
            self.types.display(payload)
        );
        Ok(())
    }

    pub(super) fn check_traced_payload(&self, payload: ExprId) -> Result<()> {
        let function = self.program.root_local(payload).and_then(|local| self.program.locals[local].function);
        function.map_or(Ok(()), |function| self.require_qualifiers(function, self.program[payload].ty))
    }

    /// Hands the IR the qualifiers of each ray payload in a type, the outermost first.
    pub(super) fn qualify(&mut self, ty: Ty) -> Result<()> {
        let Ty::Struct(id) = self.types.innermost(ty).0 else { return Ok(()) };
        if std::mem::replace(&mut self.payload_structs[id].is_qualified, true) {
            return Ok(());
        }
        let declared = &self.types.structs[id];
        if declared.is_ray_payload() && self.has_qualifiers() {
            self.check_members_are_qualified(id)?;
            let members = declared.members().filter(|member| self.takes_room(member));
            let access: Vec<_> = members.map(|member| member.access.unwrap_or_default()).collect();
            if !access.is_empty() {
                self.payload_type(Ty::Struct(id)).and_then(|ty| self.b.qualify_payload(ty, access))?;
            }
        } else if declared.is_ray_payload() && !self.options.disables_payload_qualifiers {
            let message = "payload access qualifiers are ignored; they need `lib_6_7`, or `lib_6_6` with -enable-payload-qualifiers";
            self.reports.warn(&self.options.text, Warning::PayloadAccess, self.span, message);
        }
        declared.members().try_for_each(|member| self.qualify(member.ty))
    }

    fn check_members_are_qualified(&mut self, id: StructId) -> Result<()> {
        let span = self.span;
        for field in self.types.structs[id].fields.iter().filter(|field| !field.is_base()) {
            let is_payload = matches!(field.ty, Ty::Struct(inner) if self.types.structs[inner].is_ray_payload());
            let name = &self.symbols[field.name];
            self.at(field.span);
            ensure!(is_payload || field.access.is_some(), "`{name}` needs payload access qualifiers");
            ensure!(
                !is_payload || field.access.is_none(),
                "`{name}` is a ray payload, whose members have the qualifiers"
            );
        }
        self.at(span);
        Ok(())
    }
}
