//! Variables and blocks that the pipeline provides.

use dixel_ir::Code;
use dixel_preprocessor::{
    report::{Diagnostic, Result, fail, require},
    symbol::sym,
    token::Span,
};
use dixel_spec::triple::Stage;
use spirv::{Decoration, ImageFormat, StorageClass};

use super::Qualifiers;
use crate::{
    expressions::{Expr, Form, Place},
    layout::{Packing, Rules},
    open_arrays::OpenArray,
    parser::{Entity, Parser},
    types::Ty,
    writer::Id,
};

fn with_format(ty: &Ty, format: ImageFormat) -> Ty {
    match ty {
        Ty::Array(element, length) => with_format(element, format).array(*length),
        Ty::Image(image, _) => Ty::Image(*image, format),
        other => other.clone(),
    }
}

impl<'a> Parser<'a> {
    /// Up to its `;`.
    pub(super) fn block(&mut self, qualifiers: Qualifiers) -> Result<()> {
        let (block_name, span) = self.name()?;
        let Some(class) = qualifiers.class.filter(|_| self.is_global()) else {
            fail!(span, "a block is global, and `uniform`, `buffer`, `in` or `out`")
        };
        // All such blocks would have to start at the same byte.
        if class == StorageClass::Workgroup {
            let error = Diagnostic::new("Direct3D has no `shared` memory with a layout").or_code(Code::Unsupported);
            self.reports.recover(error.at(span))?;
        }
        let block = self.members(block_name, &qualifiers)?;
        let instance = (self.peek() != sym::SEMICOLON).then(|| self.name()).transpose()?;
        let ty = self.dimensions(block.clone())?;
        let Ty::Struct(declared) = &block else { unreachable!("members make a struct") };
        if block_name.starts_with("gl_") {
            return declared.members.iter().try_for_each(|member| {
                let own = Qualifiers { class: Some(class), ..member.qualifiers.clone() };
                [&own, &qualifiers].into_iter().try_for_each(|it| self.redeclare(&member.name, &member.ty, it, span))
            });
        }
        let variable = self.interface_variable(instance.map(|(name, _)| name), class, ty, &qualifiers, span)?;
        if let Some((name, span)) = instance {
            return self.declare(name, Entity::Value(variable), span);
        }
        for (member, index) in declared.members.iter().zip(0..) {
            let (name, place) = self.spelling_since(span, &member.name);
            let own = self.part(variable.clone(), index, place)?;
            self.declare(name, Entity::Value(own), place)?;
        }
        Ok(())
    }

    pub fn interface_variable(
        &mut self,
        name: Option<&str>,
        class: StorageClass,
        ty: Ty,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Result<Expr> {
        use StorageClass::*;
        let class = if class == Uniform && ty.is_opaque() { UniformConstant } else { class };
        require!(class != Function, span, "only a parameter is `inout`");
        require!(class == UniformConstant || !ty.is_opaque(), span, "a `{ty}` must be `uniform`");
        let mut ty = with_format(&ty, qualifiers.format.unwrap_or(ImageFormat::Unknown));
        if let Ty::Array(_, length @ None) = &mut ty {
            *length = self.vertex_count(class, qualifiers);
        }
        let is_descriptor = matches!(class, Uniform | UniformConstant | StorageBuffer);
        let array = if is_descriptor { OpenArray::Descriptors(span.first) } else { OpenArray::Values(span.first) };
        let open_array = self.open_arrays.complete(&mut ty, array);
        let laid = match class {
            Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR => {
                self.buffer_type(&ty, class, qualifiers, span)?
            }
            _ => self.writer.ty(&ty),
        };
        let value = qualifiers.is_zeroed.then(|| self.writer.null(laid));
        let id = self.writer.global(span, name, class, laid, value);
        qualifiers
            .decorations
            .iter()
            .for_each(|&(decoration, operand)| self.writer.decorate(id, None, decoration, operand));
        if qualifiers.is_precise || (class == Output && self.shader.has_invariant_outputs) {
            self.writer.decorate(id, None, Decoration::Invariant, 0);
        }
        // As for the lone output of a fragment shader in ES, a location that is not stated is the first.
        if matches!(class, Input | Output) && !qualifiers.has(Decoration::BuiltIn) {
            self.writer.decorate(id, None, Decoration::Location, 0);
        }
        self.shader.interface.push(id);
        let is_writable = match class {
            Input | Uniform | UniformConstant | PushConstant | ShaderRecordBufferKHR => false,
            TaskPayloadWorkgroupEXT => self.stage == Stage::Amplification,
            _ => !qualifiers.has(Decoration::NonWritable),
        };
        let is_non_uniform = qualifiers.has(Decoration::NonUniform);
        let place = Place { is_writable, is_non_uniform, open_array, ..Place::to(id) };
        Ok(Expr { ty, form: Form::Place(place), span })
    }

    fn buffer_type(&mut self, ty: &Ty, class: StorageClass, qualifiers: &Qualifiers, span: Span) -> Result<Id> {
        match ty {
            Ty::Array(element, length) => {
                let element = self.buffer_type(element, class, qualifiers, span)?;
                Ok(self.writer.new_array(element, *length))
            }
            Ty::Struct(declared) => {
                let is_open = |member: &crate::types::Member| matches!(member.ty, Ty::Array(_, None));
                let fixed =
                    &declared.members[..declared.members.len() - usize::from(class == StorageClass::StorageBuffer)];
                require!(!fixed.iter().any(is_open), span, "only the last member of a `buffer` can lack its length");
                let defaults = self.shader.default_rules(class);
                let packing: Packing = qualifiers.packing.unwrap_or(defaults.packing);
                let rules = Rules { packing, is_row_major: qualifiers.is_row_major.unwrap_or(defaults.is_row_major) };
                self.lay_out(ty, rules, span).map(|laid| laid.id)
            }
            _ => fail!(span, "in Vulkan a `{ty}` that is `uniform` must be in a block"),
        }
    }

    /// `invariant` or `precise`, for variables that have been declared.
    pub(super) fn requalify(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        for (name, span) in self.list(sym::SEMICOLON, Self::name)? {
            let mut variable = self.named(name, span)?;
            let Form::Place(place) = &mut variable.form else { fail!(span, "`{name}` is no variable") };
            if qualifiers.is_precise || qualifiers.has(Decoration::Invariant) {
                self.writer.decorate(place.root, None, Decoration::Invariant, 0);
            }
            place.is_precise |= qualifiers.is_precise;
            match self.shader.built_ins.get_mut(name) {
                Some(built_in) => *built_in = variable,
                None => self.rebind(name, Entity::Value(variable)),
            }
        }
        Ok(())
    }
}
