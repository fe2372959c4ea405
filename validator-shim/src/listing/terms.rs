//! Types and values. They nest, so they are printed from a stack of what is still to come.

use std::fmt::{self, Write};

use super::{Escaped, Name, Printer};
use crate::module::{Def, Span, Text, Type, TypeId, ValueId};

#[derive(Clone, Copy)]
pub(super) enum Term {
    Text(&'static str),
    Space(u32),
    Type(TypeId),
    Value(ValueId),
    /// A value after its type.
    Typed(ValueId),
    /// The members of a type or constant from this one on, with commas.
    Fields(TypeId, usize),
    Operands(Span<ValueId>, usize),
}

impl Printer<'_> {
    pub(super) fn terms(&mut self, terms: &[Term]) -> fmt::Result {
        let mut stack: Vec<Term> = terms.iter().rev().copied().collect();
        while let Some(term) = stack.pop() {
            let start = stack.len();
            match term {
                Term::Text(text) => self.out.write_str(text)?,
                Term::Space(0) => {}
                Term::Space(space) => write!(self.out, " addrspace({space})")?,
                Term::Type(ty) => self.begin_type(ty, &mut stack)?,
                Term::Value(value) => self.begin_value(value, &mut stack)?,
                Term::Typed(value) => {
                    stack.extend([Term::Type(self.module[value].ty), Term::Text(" "), Term::Value(value)])
                }
                Term::Fields(ty, index) => {
                    let (Type::Struct { fields, .. } | Type::Function { parameters: fields, .. }) = &self.module[ty]
                    else {
                        unreachable!("only these have fields");
                    };
                    if let Some(&field) = fields.get(index) {
                        stack.extend([comma(index), Term::Type(field), Term::Fields(ty, index + 1)]);
                    }
                }
                Term::Operands(span, index) => {
                    if let Some(&operand) = self.module[span].get(index) {
                        stack.extend([comma(index), Term::Typed(operand), Term::Operands(span, index + 1)]);
                    }
                }
            }
            stack[start..].reverse();
        }
        Ok(())
    }

    /// Writes the start of a type, and pushes the rest in order.
    fn begin_type(&mut self, ty: TypeId, rest: &mut Vec<Term>) -> fmt::Result {
        match self.module[ty] {
            Type::Void => rest.push(Term::Text("void")),
            Type::Label => rest.push(Term::Text("label")),
            Type::Metadata => rest.push(Term::Text("metadata")),
            Type::Half => rest.push(Term::Text("half")),
            Type::Float => rest.push(Term::Text("float")),
            Type::Double => rest.push(Term::Text("double")),
            Type::Int(bits) => write!(self.out, "i{bits}")?,
            Type::Pointer { pointee, space } => rest.extend([Term::Type(pointee), Term::Space(space), Term::Text("*")]),
            Type::Array { element, length } | Type::Vector { element, length } => {
                let [open, close] = brackets(&self.module[ty]);
                write!(self.out, "{open}{length} x ")?;
                rest.extend([Term::Type(element), Term::Text(close)]);
            }
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => {
                write!(self.out, "%{}", Name(&self.module[name]))?
            }
            Type::Struct { .. } => rest.extend(self.struct_body(ty)),
            Type::Function { result, .. } => {
                rest.extend([Term::Type(result), Term::Text(" ("), Term::Fields(ty, 0), Term::Text(")")]);
            }
        }
        Ok(())
    }

    pub(super) fn struct_body(&self, ty: TypeId) -> [Term; 3] {
        let [open, close] = brackets(&self.module[ty]).map(Term::Text);
        [open, Term::Fields(ty, 0), close]
    }

    fn begin_value(&mut self, value: ValueId, rest: &mut Vec<Term>) -> fmt::Result {
        let (module, ty) = (self.module, self.module.type_of(value));
        match module[value].def {
            Def::Global(id) => self.symbol('@', value, Some(module[id].name))?,
            Def::Function(id) => self.symbol('@', value, Some(module[id].name))?,
            Def::Argument | Def::Inst(_) => self.symbol('%', value, module.value_names.get(&value).copied())?,
            Def::Undef => rest.push(Term::Text("undef")),
            Def::Null => rest.push(Term::Text(if ty.pointee().is_some() { "null" } else { "zeroinitializer" })),
            Def::Int(bits) | Def::Float(bits) => self.number(ty, bits)?,
            Def::Aggregate(members) => {
                let [open, close] = brackets(ty).map(Term::Text);
                rest.extend([open, Term::Operands(members, 0), close]);
            }
            Def::Data(numbers) => self.data(ty, &module[numbers])?,
            Def::Cast(cast, source) => {
                write!(self.out, "{} (", cast.keyword())?;
                rest.extend([Term::Typed(source), Term::Text(" to "), Term::Type(module[value].ty), Term::Text(")")]);
            }
            Def::Gep { in_bounds, operands } => {
                write!(self.out, "getelementptr{} (", if in_bounds { " inbounds" } else { "" })?;
                rest.extend(module.type_of(module[operands][0]).pointee().map(Term::Type));
                rest.extend([Term::Text(", "), Term::Operands(operands, 0), Term::Text(")")]);
            }
        }
        Ok(())
    }

    fn symbol(&mut self, sigil: char, value: ValueId, name: Option<Text>) -> fmt::Result {
        match name.map(|name| &self.module[name]) {
            None | Some([]) => write!(self.out, "{sigil}{}", self.value_numbers[value.index()]),
            Some(name) => write!(self.out, "{sigil}{}", Name(name)),
        }
    }

    fn data(&mut self, ty: &Type, numbers: &[u64]) -> fmt::Result {
        let Some(element) = ty.member(0) else { return Ok(()) };
        if self.module[element] == Type::Int(8) {
            let bytes: Vec<u8> = numbers.iter().map(|&byte| byte as u8).collect();
            return write!(self.out, "c\"{}\"", Escaped(&bytes));
        }
        let [open, close] = brackets(ty);
        self.out.write_str(open)?;
        for (index, &bits) in numbers.iter().enumerate() {
            self.terms(&[comma(index), Term::Type(element), Term::Text(" ")])?;
            self.number(&self.module[element], bits)?;
        }
        self.out.write_str(close)
    }

    fn number(&mut self, ty: &Type, bits: u64) -> fmt::Result {
        let number = match *ty {
            Type::Int(1) => return write!(self.out, "{}", bits != 0),
            Type::Int(width) => return write!(self.out, "{}", (bits << (64 - width)) as i64 >> (64 - width)),
            Type::Half => return write!(self.out, "0xH{bits:04X}"),
            Type::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        // Six decimals where they are exact, and otherwise the bits of a double.
        let short = format!("{number:.6e}");
        match short.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
            Some((digits, power)) if short.parse() == Ok(number) => write!(self.out, "{digits}e{power:+03}"),
            _ => write!(self.out, "0x{:X}", number.to_bits()),
        }
    }
}

pub(super) fn comma(index: usize) -> Term {
    Term::Text(if index == 0 { "" } else { ", " })
}

fn brackets(ty: &Type) -> [&'static str; 2] {
    match ty {
        Type::Struct { fields, .. } if fields.is_empty() => ["{", "}"],
        Type::Struct { is_packed: true, .. } => ["<{ ", " }>"],
        Type::Struct { .. } => ["{ ", " }"],
        Type::Vector { .. } => ["<", ">"],
        _ => ["[", "]"],
    }
}
