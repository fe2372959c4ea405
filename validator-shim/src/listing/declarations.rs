//! The module's outline: types, globals and functions.

use std::fmt::{self, Write};

use super::{
    Escaped, Name, Printer, attribute,
    terms::{Term, comma},
};
use crate::module::{Attribute, AttributeGroup, FunctionId, Global, Linkage, Type, TypeId, ValueId};

impl Printer<'_> {
    pub(super) fn module(&mut self) -> fmt::Result {
        let module = self.module;
        writeln!(self.out, "target datalayout = \"{}\"", Escaped(&module[module.data_layout]))?;
        writeln!(self.out, "target triple = \"{}\"\n", Escaped(&module[module.triple]))?;
        let start = self.out.text.len();
        (0..module.types.len()).try_for_each(|ty| self.type_definition(TypeId::new(ty)))?;
        self.end_section(start)?;
        let start = self.out.text.len();
        module.globals.iter().try_for_each(|global| self.global(global))?;
        self.end_section(start)?;

        for function in &module.functions {
            self.attribute_set(function.attributes);
        }
        module.function_ids().try_for_each(|function| self.function(function))?;
        let start = self.out.text.len();
        let mut sets: Vec<_> = self.attribute_sets.iter().map(|(set, number)| (number, set)).collect();
        sets.sort();
        for (number, set) in sets {
            writeln!(self.out, "attributes #{number} = {{ {set} }}")?;
        }
        self.end_section(start)?;
        self.metadata()
    }

    /// A blank line, if anything was written since `start`.
    pub(super) fn end_section(&mut self, start: usize) -> fmt::Result {
        if self.out.text.len() > start { writeln!(self.out) } else { Ok(()) }
    }

    fn type_definition(&mut self, ty: TypeId) -> fmt::Result {
        match self.module[ty] {
            Type::Opaque(name) => writeln!(self.out, "%{} = type opaque", Name(&self.module[name])),
            Type::Struct { name: Some(name), .. } => {
                write!(self.out, "%{} = type ", Name(&self.module[name]))?;
                self.terms(&self.struct_body(ty))?;
                writeln!(self.out)
            }
            _ => Ok(()),
        }
    }

    fn linkage(&mut self, linkage: Linkage) -> fmt::Result {
        match linkage {
            Linkage::External => Ok(()),
            Linkage::Internal => write!(self.out, " internal"),
            Linkage::Other(keyword) => write!(self.out, " {keyword}"),
        }
    }

    pub(super) fn alignment(&mut self, alignment: u8) -> fmt::Result {
        alignment.checked_sub(1).map_or(Ok(()), |logarithm| write!(self.out, ", align {}", 1u32 << logarithm))
    }

    fn global(&mut self, global: &Global) -> fmt::Result {
        self.terms(&[
            Term::Value(global.value),
            Term::Text(if global.initializer.is_none() { " = external" } else { " =" }),
        ])?;
        self.linkage(global.linkage)?;
        self.terms(&[
            Term::Text(if global.has_unnamed_address { " unnamed_addr" } else { "" }),
            Term::Space(global.space),
            Term::Text(if global.is_constant { " constant " } else { " global " }),
            global.initializer.map_or(Term::Type(global.contents), Term::Typed),
        ])?;
        self.alignment(global.alignment)?;
        writeln!(self.out)
    }

    /// The attributes of a result or parameter, each after a space.
    pub(super) fn slot_attributes(&mut self, list: Option<usize>, slot: usize) -> fmt::Result {
        let module = self.module;
        module.attributes(list, slot as u32).try_for_each(|one| write!(self.out, " {}", attribute(module, one)))
    }

    pub(super) fn function_attributes(&mut self, list: Option<usize>) -> fmt::Result {
        self.attribute_set(list).map_or(Ok(()), |set| write!(self.out, " #{set}"))
    }

    fn function(&mut self, id: FunctionId) -> fmt::Result {
        let (module, function) = (self.module, &self.module[id]);
        let all = module.attributes(function.attributes, AttributeGroup::FUNCTION);
        let keywords: Vec<_> =
            all.filter(|one| matches!(one, Attribute::Keyword(..))).map(|one| attribute(module, one)).collect();
        if !keywords.is_empty() {
            writeln!(self.out, "; Function Attrs: {}", keywords.join(" "))?;
        }
        self.out.write_str(if function.is_declaration { "declare" } else { "define" })?;
        self.linkage(function.linkage)?;
        self.slot_attributes(function.attributes, 0)?;
        let (result, parameters) = module.types.signature(function.ty);
        self.terms(&[
            Term::Text(" "),
            Term::Type(result),
            Term::Text(" "),
            Term::Value(function.value),
            Term::Text("("),
        ])?;
        for (index, &parameter) in parameters.iter().enumerate() {
            self.terms(&[comma(index), Term::Type(parameter)])?;
            self.slot_attributes(function.attributes, index + 1)?;
            let argument = function.arguments.range().nth(index).map(ValueId::new);
            if let Some(named) = argument.filter(|argument| module.value_names.contains_key(argument)) {
                self.terms(&[Term::Text(" "), Term::Value(named)])?;
            }
        }
        self.out.write_str(")")?;
        self.function_attributes(function.attributes)?;
        if !function.is_declaration {
            self.body(id)?;
        }
        self.out.write_str("\n\n")
    }
}
