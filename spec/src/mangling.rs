//! The symbols that link with DXC's libraries. They follow Microsoft's scheme for C++.
//!
//! `float2 shade(inout Ray, float2)` is `?shade@@YA?AV?$vector@M$01@@URay@@V1@@Z`: the name, `YA`, the result, the
//! parameters and `@Z`. A name that comes again is a digit, here the `1` for the vector's. So is a whole parameter.
//!
//! LLVM's struct types are named as C++ prints them, which is how a [`Type`] is displayed: `Texture2D<vector<float, 4> >`.

use std::fmt;

/// HLSL's scalar types, as far as symbols tell them apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    /// `half` where it has 32 bits.
    WideHalf,
    MinI16,
    MinU16,
    MinF16,
    PackedI8,
    PackedU8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Struct,
    Class,
    Enum,
}

#[derive(PartialEq)]
pub enum Type<'a> {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
    },
    /// With the length of each dimension.
    Array(Box<Self>, Vec<u32>),
    /// A parameter that is such an array, of elements that are `const`.
    ConstArray(Box<Self>, Vec<u32>),
    Declared {
        keyword: Keyword,
        /// Its name and the namespaces around it, the innermost first.
        path: Vec<&'a str>,
        /// Tells apart types of one name.
        id: usize,
    },
    /// An instance of a struct template, or a resource such as `Buffer<float>`.
    Instance {
        keyword: Keyword,
        /// The template's name and the namespaces around it, the innermost first.
        path: Vec<&'a str>,
        arguments: Vec<Argument<'a>>,
    },
}

#[derive(PartialEq)]
pub enum Argument<'a> {
    Type(Type<'a>),
    Integer(i64),
}

#[derive(PartialEq)]
pub struct Parameter<'a> {
    pub ty: Type<'a>,
    /// Whether it is `out` or `inout`.
    pub is_out: bool,
}

/// The symbol of a function. `path` is its name and the namespaces around it, the innermost first.
pub fn symbol(path: &[&str], result: &Type, parameters: &[Parameter]) -> String {
    let mut mangler = Mangler { text: "?".to_owned(), names: Vec::new() };
    mangler.path(path);
    mangler.text += match result {
        Type::Void | Type::Scalar(_) => "YA",
        Type::Array(..) => "YA$$B",
        _ => "YA?A",
    };
    mangler.ty(result);
    let mut spelled = Vec::new();
    for parameter in parameters {
        if let Some(digit) = back_reference(&spelled, |&known| known == parameter) {
            mangler.text.push(digit);
            continue;
        }
        let start = mangler.text.len();
        mangler.parameter(parameter);
        // A digit is no shorter than one letter, so that is not counted.
        if mangler.text.len() > start + 1 {
            spelled.push(parameter);
        }
    }
    mangler.text + if parameters.is_empty() { "XZ" } else { "@Z" }
}

/// The symbol of a global variable. An array is spelled as a pointer to its element.
pub fn variable(path: &[&str], ty: &Type, is_const: bool) -> String {
    let mut mangler = Mangler { text: "?".to_owned(), names: Vec::new() };
    let qualifier = if is_const { "B" } else { "A" };
    mangler.path(path);
    mangler.text.push('3');
    match ty {
        Type::Array(element, lengths) => {
            mangler.text += if is_const { "QB" } else { "PA" };
            if let [_, inner @ ..] = &lengths[..]
                && !inner.is_empty()
            {
                mangler.dimensions(inner);
            }
            mangler.ty(element);
        }
        _ => mangler.ty(ty),
    }
    mangler.text + qualifier
}

/// The name of the function that a symbol, mangled or not, stands for.
pub fn name(symbol: &str) -> &str {
    symbol.strip_prefix('?').and_then(|mangled| mangled.split('@').next()).unwrap_or(symbol)
}

/// The digit that stands for one of the first ten things that were spelled out.
fn back_reference<T>(spelled: &[T], is_it: impl FnMut(&T) -> bool) -> Option<char> {
    char::from_digit(spelled.iter().take(10).position(is_it)? as u32, 10)
}

/// 1 to 10 are the digits; other numbers are hexadecimal, with `A` to `P` for digits.
fn number(value: impl Into<u64>) -> String {
    let value = value.into();
    if (1..=10).contains(&value) {
        return (value - 1).to_string();
    }
    let letter = |digit: char| Some(char::from(b'A' + digit.to_digit(16)? as u8));
    format!("{value:x}").chars().filter_map(letter).chain(['@']).collect()
}

impl Scalar {
    /// As C++ prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int",
            Self::U32 => "unsigned int",
            Self::I64 => "long long",
            Self::U64 => "unsigned long long",
            Self::F16 | Self::WideHalf => "half",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::MinI16 => "min16int",
            Self::MinU16 => "min16uint",
            Self::MinF16 => "min16float",
            Self::PackedI8 => "int8_t4_packed",
            Self::PackedU8 => "uint8_t4_packed",
        }
    }

    fn code(self) -> &'static str {
        match self {
            Self::Bool => "_N",
            Self::I16 => "F",
            Self::U16 => "G",
            Self::I32 => "H",
            Self::U32 => "I",
            Self::I64 => "_J",
            Self::U64 => "_K",
            Self::F16 => "$f16@",
            Self::F32 => "M",
            Self::F64 => "N",
            Self::WideHalf => "$halff@",
            Self::MinI16 => "$min16i@",
            Self::MinU16 => "$min16ui@",
            Self::MinF16 => "$min16f@",
            Self::PackedI8 => "$i8_4pk@",
            Self::PackedU8 => "$ui8_4pk@",
        }
    }
}

impl Keyword {
    fn code(self) -> &'static str {
        match self {
            Self::Struct => "U",
            Self::Class => "V",
            Self::Enum => "W4",
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write_path = |f: &mut fmt::Formatter, path: &[&str]| {
            path.iter()
                .enumerate()
                .rev()
                .try_for_each(|(at, name)| write!(f, "{name}{}", if at > 0 { "::" } else { "" }))
        };
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Vector(scalar, length) => write!(f, "vector<{}, {length}>", scalar.name()),
            Self::Matrix { scalar, rows, columns } => write!(f, "matrix<{}, {rows}, {columns}>", scalar.name()),
            Self::Array(element, lengths) | Self::ConstArray(element, lengths) => {
                write!(f, "{element} ")?;
                lengths.iter().try_for_each(|length| write!(f, "[{length}]"))
            }
            Self::Declared { path, .. } => write_path(f, path),
            Self::Instance { path, arguments, .. } => {
                write_path(f, path)?;
                f.write_str("<")?;
                for (position, argument) in arguments.iter().enumerate() {
                    f.write_str(if position > 0 { ", " } else { "" })?;
                    match argument {
                        Argument::Type(ty) => write!(f, "{ty}")?,
                        Argument::Integer(value) => write!(f, "{value}")?,
                    }
                }
                let ends_in_bracket = matches!(
                    arguments.last(),
                    Some(Argument::Type(Self::Vector(..) | Self::Matrix { .. } | Self::Instance { .. }))
                );
                f.write_str(if ends_in_bracket { " >" } else { ">" })
            }
        }
    }
}

struct Mangler {
    text: String,
    /// Those that were spelled out.
    names: Vec<String>,
}

impl Mangler {
    fn path(&mut self, path: &[&str]) {
        for &name in path {
            if let Some(digit) = back_reference(&self.names, |known| known == name) {
                self.text.push(digit);
            } else {
                self.text.extend([name, "@"]);
                self.names.push(name.to_owned());
            }
        }
        self.text.push('@');
    }

    /// An `out` number is a reference. Aggregates are passed as themselves, with a qualifier on an array's elements.
    fn parameter(&mut self, Parameter { ty, is_out }: &Parameter) {
        match ty {
            Type::Array(element, lengths) if *is_out => {
                self.dimensions(lengths);
                self.text += "$$CA";
                self.ty(element);
            }
            Type::Declared { keyword: Keyword::Struct | Keyword::Class, .. } | Type::Instance { .. } => self.ty(ty),
            _ if *is_out => {
                self.text += "AIA";
                self.ty(ty);
            }
            _ => self.ty(ty),
        }
    }

    fn dimensions(&mut self, lengths: &[u32]) {
        self.text.push('Y');
        self.text += &number(lengths.len() as u32);
        self.text.extend(lengths.iter().copied().map(number));
    }

    /// An instance of the class template `vector` or `matrix`.
    fn instance(&mut self, template: &str, scalar: Scalar, lengths: &[u32]) {
        let arguments: String = lengths.iter().map(|&length| format!("$0{}", number(length))).collect();
        self.text.push('V');
        self.path(&[&format!("?${template}@{}{arguments}", scalar.code())]);
    }

    fn ty(&mut self, ty: &Type) {
        match *ty {
            Type::Void => self.text.push('X'),
            Type::Scalar(scalar) => self.text += scalar.code(),
            Type::Vector(scalar, length) => self.instance("vector", scalar, &[length]),
            Type::Matrix { scalar, rows, columns } => self.instance("matrix", scalar, &[rows, columns]),
            Type::Array(ref element, ref lengths) => {
                self.dimensions(lengths);
                self.ty(element);
            }
            Type::ConstArray(ref element, ref lengths) => {
                self.dimensions(lengths);
                self.text += "$$CB";
                self.ty(element);
            }
            Type::Declared { keyword, ref path, .. } => {
                self.text += keyword.code();
                self.path(path);
            }
            Type::Instance { keyword, ref path, ref arguments } => {
                let Some((template, namespaces)) = path.split_first() else { return };
                let instance = Self::instance_name(template, arguments);
                self.text += keyword.code();
                self.path(&[&[&*instance], namespaces].concat());
            }
        }
    }

    /// It counts as one name, inside which names are numbered anew.
    fn instance_name(template: &str, arguments: &[Argument]) -> String {
        let mut inner = Self { text: format!("?${template}@"), names: vec![template.to_owned()] };
        for argument in arguments {
            match argument {
                Argument::Integer(value) => {
                    inner.text += if *value < 0 { "$0?" } else { "$0" };
                    inner.text += &number(value.unsigned_abs());
                }
                Argument::Type(ty) => {
                    if let Type::Array(..) = ty {
                        inner.text += "$$B";
                    }
                    inner.ty(ty);
                }
            }
        }
        inner.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_parameters_that_come_again_are_digits() {
        let pair = || Type::Vector(Scalar::F32, 2);
        let ray = Type::Declared { keyword: Keyword::Struct, path: vec!["Ray"], id: 0 };
        let parameters = [Parameter { ty: ray, is_out: true }, Parameter { ty: pair(), is_out: false }];
        assert_eq!(symbol(&["shade"], &pair(), &parameters), "?shade@@YA?AV?$vector@M$01@@URay@@V1@@Z");

        let parameters = [Type::Scalar(Scalar::F32), pair(), pair()].map(|ty| Parameter { ty, is_out: false });
        let mangled = symbol(&["f", "space"], &Type::Void, &parameters);
        assert_eq!(mangled, "?f@space@@YAXMV?$vector@M$01@@0@Z");
        assert_eq!(name(&mangled), "f");
    }

    #[test]
    fn resources_have_dxcs_symbols_and_type_names() {
        let instance =
            |keyword, path: &[&'static str], arguments| Type::Instance { keyword, path: path.into(), arguments };
        let of = |template, element| instance(Keyword::Class, &[template], vec![Argument::Type(element)]);
        let pair = || Type::Vector(Scalar::F32, 2);

        let wrapped = of("StructuredBuffer", instance(Keyword::Struct, &["W", "N"], vec![Argument::Type(pair())]));
        assert_eq!(wrapped.to_string(), "StructuredBuffer<N::W<vector<float, 2> > >");
        assert_eq!(variable(&["sw"], &wrapped, false), "?sw@@3V?$StructuredBuffer@U?$W@V?$vector@M$01@@@N@@@@A");

        let of_arrays = of("StructuredBuffer", Type::Array(Box::new(pair()), vec![2, 3]));
        assert_eq!(of_arrays.to_string(), "StructuredBuffer<vector<float, 2> [2][3]>");
        assert_eq!(variable(&["a"], &of_arrays, false), "?a@@3V?$StructuredBuffer@$$BY112V?$vector@M$01@@@@A");

        let arguments = vec![Argument::Type(Type::Scalar(Scalar::I32)), Argument::Integer(0)];
        let grid = Type::Array(Box::new(instance(Keyword::Class, &["Texture2DMS"], arguments)), vec![2, 3]);
        assert_eq!(variable(&["t", "N"], &grid, false), "?t@N@@3PAY02V?$Texture2DMS@H$0A@@@A");
    }
}
