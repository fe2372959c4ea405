//! The symbols of functions between libraries. They follow Microsoft's scheme for C++, as DXC's do.

use dixel_ir::{Result, bail};
use dixel_spec::mangling::{Spelled, number};

use crate::{
    modifiers::Modifiers,
    symbol::Symbols,
    tree::{FunctionId, Program},
    types::{Numeric, Scalar, Shape, Ty, Types},
};

struct Mangler<'a> {
    types: &'a Types,
    text: String,
    names: Spelled<String>,
}

pub fn symbol(program: &Program, symbols: &Symbols, id: FunctionId, name: &str) -> Result<String> {
    let (function, types) = (&program.functions[id], &program.types);
    let mut mangler = Mangler { types, text: "?".to_owned(), names: Spelled::default() };
    mangler.path([name].into_iter().chain(function.namespaces.iter().map(|&namespace| &symbols[namespace])));
    let is_plain = function.result.is_void() || function.result.numeric().is_some_and(|it| it.shape == Shape::Scalar);
    mangler.text += if is_plain { "YA" } else { "YA?A" };
    mangler.ty(function.result)?;
    let mut earlier = Spelled::default();
    for parameter in function.parameters.iter().map(|&parameter| &program.locals[parameter]) {
        let (ty, is_out) = (parameter.ty, parameter.modifiers.contains(Modifiers::OUT));
        if let Some(digit) = earlier.digit(|&(known, was_out)| types.same(known, ty) && was_out == is_out) {
            mangler.text += &digit;
            continue;
        }
        let start = mangler.text.len();
        mangler.parameter(ty, is_out)?;
        earlier.add((ty, is_out), &mangler.text[start..]);
    }
    Ok(mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" })
}

fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::Int | Scalar::LiteralInt => "H",
        Scalar::Uint => "I",
        Scalar::Int16 => "F",
        Scalar::Uint16 => "G",
        Scalar::Int64 => "_J",
        Scalar::Uint64 => "_K",
        Scalar::Float | Scalar::LiteralFloat => "M",
        Scalar::Double => "N",
        Scalar::Float16 => "$f16@",
        Scalar::WideHalf => "$halff@",
        Scalar::Min16Float => "$min16f@",
        Scalar::Min16Int => "$min16i@",
        Scalar::Min16Uint => "$min16ui@",
        Scalar::PackedInt8 => "$i8_4pk@",
        Scalar::PackedUint8 => "$ui8_4pk@",
    }
}

impl Mangler<'_> {
    /// A name and the namespaces around it, the innermost first.
    fn path<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.text.extend(names.into_iter().map(|name| self.names.name(name)));
        self.text.push('@');
    }

    fn parameter(&mut self, ty: Ty, is_out: bool) -> Result<()> {
        let types = self.types;
        let lengths: Vec<_> = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element))
            .filter_map(|it| it.length)
            .collect();
        match ty {
            Ty::Array(_) => {
                self.text.push('Y');
                self.text.extend([lengths.len() as u32].into_iter().chain(lengths).map(number));
                self.text += if is_out { "$$CA" } else { "" };
            }
            Ty::Struct(_) => {}
            _ => self.text += if is_out { "AIA" } else { "" },
        }
        self.ty(types.innermost(ty).0)
    }

    fn ty(&mut self, ty: Ty) -> Result<()> {
        let types = self.types;
        match ty {
            Ty::Void => self.text.push('X'),
            Ty::Numeric(Numeric { scalar: only, shape: Shape::Scalar, .. }) => self.text += scalar(only),
            Ty::Numeric(Numeric { scalar: each, shape: Shape::Vector(length), .. }) => {
                self.text.push('V');
                self.path([&*format!("?$vector@{}$0{}", scalar(each), number(length.into()))]);
            }
            Ty::Enum(id) => {
                self.text += "W4";
                self.path(types.enums[id].name.rsplit("::"));
            }
            Ty::Struct(id) if !types.census(ty).has_objects && !types.structs[id].name.contains('<') => {
                self.text.push(if types.structs[id].is_class { 'V' } else { 'U' });
                self.path(types.structs[id].name.rsplit("::"));
            }
            _ => bail!("`{}` cannot be passed between libraries", types.display(ty)),
        }
        Ok(())
    }
}
