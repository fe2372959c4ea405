//! What a debugger shows: the names and types of variables, and the blocks that they are in.

use std::sync::Arc;

use dixel_ir::{BitField, Result, SourceMember, SourceType, SourceVariable, Space, Value};

use super::{
    Converter,
    place::{Home, Place},
    types::ir_scalar,
};
use crate::{
    token::Span,
    tree::{FunctionId, GlobalId, LocalId},
    types::{Numeric, Scalar, Shape, StructId, Ty},
};

/// An input or a part of a buffer that has more scalars is not copied to be looked at.
const MAX_SHADOWED_SCALARS: u32 = 256;

impl Converter<'_> {
    /// A variable that the code never assigns is only another name for a value or for a place outside. Without
    /// optimisation it gets a variable too, which nothing reads, so that its declaration is a store to stop at.
    pub(super) fn show_local(&mut self, id: LocalId, place: &Place) -> Result<()> {
        let census = self.types.census(place.ty);
        let is_readable = place.whole().is_fixed() && !census.has_objects && census.leaves <= MAX_SHADOWED_SCALARS;
        match place.home {
            _ if !census.has_numbers => Ok(()),
            Home::Pointer(pointer, Space::Local) => self.name_local(id, place.ty, pointer),
            Home::Value(value) if self.target.optimizes() => self.name_local(id, place.ty, value),
            _ if !self.target.optimizes() && (is_readable || matches!(place.home, Home::Value(_))) => {
                let (value, shadow) = (self.load(place)?, self.variable(place.ty)?);
                self.name_local(id, place.ty, shadow.operand())?;
                self.store(&shadow, value)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn name_local(&mut self, id: LocalId, ty: Ty, holder: Value) -> Result<()> {
        let local = &self.program.locals[id];
        let name = &self.symbols[local.name];
        if !self.options.describes_source || name.is_empty() {
            return Ok(());
        }
        let parameters = local.function.map_or(&[][..], |function| &self.program.functions[function].parameters);
        let parameter = parameters.iter().position(|&parameter| parameter == id).map(|position| position as u16);
        let variable = SourceVariable { name: name.to_owned(), ty: self.source_type(ty)?, span: local.span.into() };
        self.b.show(holder, variable, parameter)
    }

    pub(super) fn name_static(&mut self, id: GlobalId, pointer: Value) -> Result<()> {
        let global = &self.program.globals[id];
        if !self.options.describes_source {
            return Ok(());
        }
        let end = global.initializer.map_or(global.span, |value| self.program[value].span);
        let span = global.span.to(end).into();
        let variable = SourceVariable { name: global.name.clone(), ty: self.source_type(global.ty)?, span };
        self.b.show(pointer, variable, None)
    }

    pub(super) fn name_function(&mut self, id: FunctionId) -> Result<()> {
        if !self.options.describes_source {
            return Ok(());
        }
        let blocks = self.program.lexical_blocks.get(&id).into_iter().flatten();
        let name = &self.symbols[self.program.functions[id].name];
        let is_operator = name.starts_with(|first: char| first != '_' && first.is_ascii_punctuation());
        let name = if is_operator { format!("operator{name}") } else { name.to_owned() };
        self.b.show_function(name, blocks.copied().map(Span::into).collect())
    }

    fn source_type(&mut self, ty: Ty) -> Result<Arc<SourceType>> {
        let name = self.types.display(ty);
        let key = (name, self.ty(ty)?);
        if let Some(known) = self.source_types.get(&key) {
            return Ok(known.clone());
        }
        let described = Arc::new(match ty {
            Ty::Numeric(numeric) => self.numeric_source_type(numeric)?,
            Ty::Enum(id) => {
                SourceType::Alias(key.0.clone(), self.source_type(Ty::scalar(self.types.enums[id].underlying))?)
            }
            Ty::Struct(id) if self.types.structs[id].members().next().is_some() => self.struct_source_type(id)?,
            _ if let Some((element, Some(length))) = self.types.elements(ty)
                && !self.types.is_empty_array(ty) =>
            {
                SourceType::Array(self.source_type(element)?, length)
            }
            _ => SourceType::Opaque(self.b.scalar_count(key.1)),
        });
        self.source_types.insert(key, described.clone());
        Ok(described)
    }

    fn numeric_source_type(&mut self, numeric: Numeric) -> Result<SourceType> {
        let scalar = Scalar::concrete(numeric.scalar);
        let parts = match numeric.shape {
            Shape::Scalar => return Ok(SourceType::Scalar(scalar.name(), ir_scalar(numeric.scalar))),
            Shape::Vector(length) => SourceType::Vector(self.source_type(Ty::scalar(scalar))?, length.into()),
            Shape::Matrix(rows, columns) => SourceType::Matrix {
                element: self.source_type(Ty::scalar(scalar))?,
                rows: rows.into(),
                columns: columns.into(),
            },
        };
        Ok(SourceType::Alias(numeric.to_string(), parts.into()))
    }

    fn struct_source_type(&mut self, id: StructId) -> Result<SourceType> {
        let (declared, mut members) = (&self.types.structs[id], Vec::new());
        for field in &declared.fields {
            let name = self.types.field_name(field, self.symbols).to_owned();
            if field.member as usize == members.len() {
                members.push(SourceMember::new(&name, self.source_type(field.ty)?));
            }
            if let Some(bits) = field.bits.filter(|_| !field.is_padding()) {
                let bit_field = BitField { name, shift: bits.shift.into(), width: bits.width.into() };
                members[field.member as usize].bit_fields.push(bit_field);
            }
        }
        Ok(SourceType::Struct(declared.name.clone(), members))
    }
}
