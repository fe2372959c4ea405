//! The symbols of functions.

use dixel_ir::{FunctionData, Scalar, Type, TypeData};
use dixel_spec::{
    mangling::{Spelled, number},
    triple::{Stage, Stages},
};

use super::Lowerer;
use crate::program::Role;

/// LLVM marks a symbol that is mangled already with a byte in front.
pub(super) fn stated_symbol(function: &FunctionData) -> Option<String> {
    function
        .symbol
        .as_ref()
        .map(|symbol| if symbol.starts_with('?') { format!("\u{1}{symbol}") } else { symbol.clone() })
}

struct Mangler<'a> {
    lowerer: &'a Lowerer<'a>,
    names: Spelled<String>,
    parameters: Spelled<Type>,
}

impl Mangler<'_> {
    fn scalar(&self, scalar: Scalar) -> &'static str {
        match (scalar, self.lowerer.target.has_native_16bit_types()) {
            (Scalar::Bool, _) => "_N",
            (Scalar::I16, true) => "F",
            (Scalar::I16, false) => "$min16i@",
            (Scalar::U16, true) => "G",
            (Scalar::U16, false) => "$min16ui@",
            (Scalar::F16, true) => "$f16@",
            (Scalar::F16, false) => "$min16f@",
            (Scalar::I32, _) => "H",
            (Scalar::U32, _) => "I",
            (Scalar::I64, _) => "_J",
            (Scalar::U64, _) => "_K",
            (Scalar::F32, _) => "M",
            (Scalar::F64, _) => "N",
        }
    }

    fn ty(&mut self, ty: Type) -> String {
        if let Some(numeric) = ty.numeric() {
            let (scalar, rows) = (self.scalar(numeric.scalar), number(numeric.rows.into()));
            return match (numeric.columns, numeric.rows) {
                (0, 1) => scalar.to_owned(),
                (0, _) => format!("V{}@", self.names.name(&format!("?$vector@{scalar}$0{rows}"))),
                (columns, _) => {
                    format!("V{}@", self.names.name(&format!("?$matrix@{scalar}$0{}$0{rows}", number(columns.into()))))
                }
            };
        }
        match self.lowerer.ir.types.other(ty) {
            Some(TypeData::Struct(name, _)) => format!("U{}@", self.names.name(name)),
            Some(&TypeData::Array(element, length)) => format!("Y0{}{}", number(length), self.ty(element)),
            // HLSL passes an `inout` number by reference, and an aggregate as itself.
            Some(&TypeData::Pointer(pointee, _)) if pointee.numeric().is_some() => format!("AIA{}", self.ty(pointee)),
            Some(&TypeData::Pointer(pointee, _)) => self.ty(pointee),
            _ => "X".to_owned(),
        }
    }

    fn parameter(&mut self, ty: Type) -> String {
        if let Some(digit) = self.parameters.digit(|&known| known == ty) {
            return digit;
        }
        let mangled = self.ty(ty);
        self.parameters.add(ty, &mangled);
        mangled
    }
}

impl Lowerer<'_> {
    /// Functions that are called by name have the symbol that DXC would give the same HLSL, so that they link.
    pub(super) fn symbol(&self) -> String {
        let data = self.ir.function(self.unit.function);
        let stage = self.unit.stage();
        if let Some(stated) = stated_symbol(data) {
            return stated;
        }
        if self.unit.role == Role::Entry && stage != Stage::Library && !Stages::RAY_TRACING.contains(stage) {
            return data.name.clone();
        }
        let mut mangler = Mangler { lowerer: self, names: Spelled::default(), parameters: Spelled::default() };
        let name = mangler.names.name(&data.name);
        let result = mangler.ty(data.result);
        let result =
            if data.result.numeric().is_some_and(|numeric| numeric.rows > 1) { format!("?A{result}") } else { result };
        let parameters: String = data.parameters.iter().map(|&ty| mangler.parameter(ty)).collect();
        format!("\u{1}?{name}@YA{result}{}Z", if parameters.is_empty() { "X".to_owned() } else { parameters + "@" })
    }
}
