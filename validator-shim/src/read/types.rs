//! The type block.

use std::rc::Rc;

use dixel_spec::bitcode::types as code;

use super::Reader;
use crate::{
    bitstream::{Result, bail, ensure},
    module::{Text, Type, TypeId},
};

const LABEL: u32 = 5;
const OPAQUE: u32 = 6;

impl Reader<'_> {
    pub(super) fn types(&mut self) -> Result<()> {
        let (mut count, mut name) = (0, None);
        while let Some(code) = self.next_record()? {
            match code {
                code::COUNT => [count] = self.fields()?,
                code::STRUCT_NAME => {
                    ensure!(name.is_none(), "a struct has two names");
                    name = Some(self.text(0));
                }
                _ => {
                    let ty = self.type_record(code, &mut name)?;
                    self.type_ids.push(self.module.types.intern(ty));
                }
            }
        }
        ensure!(count == self.type_ids.len() as u64, "{count} types are announced, and {} follow", self.type_ids.len());
        Ok(())
    }

    fn type_record(&mut self, code: u32, name: &mut Option<Text>) -> Result<Type> {
        Ok(match code {
            code::VOID => Type::Void,
            LABEL => Type::Label,
            code::METADATA => Type::Metadata,
            code::HALF => Type::Half,
            code::FLOAT => Type::Float,
            code::DOUBLE => Type::Double,
            code::INTEGER => match self.fields()? {
                [bits @ 1..=64] => Type::Int(bits as u32),
                [bits] => bail!("an integer type has {bits} bits"),
            },
            code::POINTER => {
                let pointee = self.ty(self.fields::<1>()?[0])?;
                let is_allowed = !matches!(self.module[pointee], Type::Void | Type::Label | Type::Metadata);
                ensure!(is_allowed, "a pointer points to nothing");
                Type::Pointer { pointee, space: self.record.get(1).map_or(0, |&space| space as u32) }
            }
            code::ARRAY => {
                let [length, element] = self.fields()?;
                Type::Array { element: self.member_type(element)?, length }
            }
            code::VECTOR => {
                let [length, element] = self.fields()?;
                let element = self.ty(element)?;
                ensure!(length > 0 && self.module[element].bits() > 0, "a vector is empty or holds no numbers");
                Type::Vector { element, length }
            }
            code::ANONYMOUS_STRUCT | code::NAMED_STRUCT => {
                let [is_packed] = self.fields()?;
                let fields = self.type_list(1)?;
                ensure!(fields.iter().all(|&field| self.can_be_member(field)), "a member has no size");
                let name = (code == code::NAMED_STRUCT).then(|| self.struct_name(name));
                Type::Struct { name, fields, is_packed: is_packed != 0 }
            }
            OPAQUE => Type::Opaque(self.struct_name(name)),
            code::FUNCTION => {
                let [is_variadic, result] = self.fields()?;
                let result = self.ty(result)?;
                let parameters = self.type_list(2)?;
                let is_passable = |&ty: &TypeId| self.module[ty].is_sized() || self.module[ty] == Type::Metadata;
                let returns = self.module[result].is_sized() || self.module[result] == Type::Void;
                ensure!(returns && parameters.iter().all(is_passable), "a function type passes what is no value");
                ensure!(is_variadic == 0, "a function type is variadic");
                Type::Function { result, parameters }
            }
            _ => bail!("record {code} is no type that DXIL has"),
        })
    }

    fn member_type(&self, number: u64) -> Result<TypeId> {
        let ty = self.ty(number)?;
        ensure!(self.can_be_member(ty), "a member has no size");
        Ok(ty)
    }

    fn can_be_member(&self, ty: TypeId) -> bool {
        self.module[ty].is_sized() || matches!(self.module[ty], Type::Opaque(_))
    }

    /// The types in the last record from `start` on. They are checked first, so that the list is allocated once.
    fn type_list(&self, start: usize) -> Result<Rc<[TypeId]>> {
        let numbers = &self.record[start..];
        numbers.iter().try_for_each(|&number| self.ty(number).map(drop))?;
        Ok(numbers.iter().map(|&number| self.type_ids[number as usize]).collect())
    }

    /// A name's place in the text is what tells structs apart, so one without a name gets its number.
    fn struct_name(&mut self, name: &mut Option<Text>) -> Text {
        let given = name.take().filter(|name| !name.range().is_empty());
        given.unwrap_or_else(|| Text::append(&mut self.module.text, self.type_ids.len().to_string().bytes()))
    }
}
