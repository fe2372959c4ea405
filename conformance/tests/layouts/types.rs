//! Seeded HLSL types, and their declarations.

use std::{fmt::Write, rc::Rc};

use fastrand::Rng;

/// How many scalars, vectors and matrices a type holds at most, which keeps a shader cheap.
const MOST_LEAVES: u32 = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    /// The type in which a raw buffer carries every value of this one.
    pub carrier: &'static str,
    /// In a buffer.
    pub bytes: u32,
}

const fn scalar(name: &'static str, carrier: &'static str, bytes: u32) -> Scalar {
    Scalar { name, carrier, bytes }
}

pub const BOOL: Scalar = scalar("bool", "uint", 4);
const WORDS: [Scalar; 4] = [scalar("float", "float", 4), scalar("int", "int", 4), scalar("uint", "uint", 4), BOOL];
const WIDE: [Scalar; 3] =
    [scalar("double", "double", 8), scalar("int64_t", "int64_t", 8), scalar("uint64_t", "uint64_t", 8)];
const NATIVE: [Scalar; 6] = [
    scalar("half", "float", 2),
    scalar("float16_t", "float", 2),
    scalar("int16_t", "int", 2),
    scalar("uint16_t", "uint", 2),
    scalar("min16float", "float", 2),
    scalar("min16uint", "uint", 2),
];
const MINIMUM: [Scalar; 4] = [
    scalar("half", "float", 4),
    scalar("min16float", "float", 4),
    scalar("min16int", "int", 4),
    scalar("min16uint", "uint", 4),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32, is_row_major: bool },
}

/// A scalar, vector, matrix or enum.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub name: String,
    pub scalar: Scalar,
    pub shape: Shape,
    /// `row_major `, `column_major ` or nothing.
    pub modifier: &'static str,
}

impl Leaf {
    pub fn is_enum(&self) -> bool {
        self.name.starts_with('E')
    }
}

#[derive(Clone, Debug)]
pub enum Type {
    Leaf(Leaf),
    Array(Rc<Type>, u32),
    Struct(Rc<Struct>),
}

#[derive(Debug)]
pub struct Struct {
    pub name: String,
    pub base: Option<Rc<Struct>>,
    pub fields: Vec<Field>,
    pub is_ray_payload: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// A bit field's.
    pub width: Option<u32>,
}

impl Field {
    pub fn is_slack(&self) -> bool {
        self.name.starts_with("slack")
    }
}

impl Struct {
    /// With those of its bases first.
    pub fn all_fields(&self) -> Vec<&Field> {
        self.base.iter().flat_map(|base| base.all_fields()).chain(&self.fields).collect()
    }
}

impl Type {
    /// In order, with every element of each array.
    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Array(element, length) => element.leaves().repeat(*length as usize),
            Self::Struct(it) => it.all_fields().into_iter().flat_map(|field| field.ty.leaves()).collect(),
        }
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Self::Leaf(leaf) => format!("{}{} {name}", leaf.modifier, leaf.name),
            Self::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Self::Struct(it) => format!("{} {name}", it.name),
        }
    }

    pub fn name(&self) -> String {
        self.declare("").trim_end().to_owned()
    }

    /// No fewer than it takes in a constant buffer.
    pub fn most_rows(&self) -> u32 {
        match self {
            Self::Leaf(Leaf { shape: Shape::Matrix { rows, columns, .. }, .. }) => 2 * rows.max(columns),
            Self::Leaf(_) => 2,
            Self::Array(element, length) => element.most_rows() * length,
            Self::Struct(it) => 1 + it.all_fields().iter().map(|field| field.ty.most_rows()).sum::<u32>(),
        }
    }
}

/// What the flags and the place of use allow.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub has_16_bits: bool,
    pub is_row_major: bool,
    pub has_bit_fields: bool,
    pub has_empty_structs: bool,
    pub has_minimum_integers: bool,
    pub has_wide_bit_fields: bool,
    pub has_wide_enums: bool,
    pub has_empty_arrays: bool,
    pub has_bool_matrices: bool,
    /// Whether unused rows follow a 64-bit matrix, past whose end DXC may read.
    pub has_slack: bool,
}

/// Makes types, and writes down the declarations that they need.
pub struct Types {
    pub rng: Rng,
    pub dialect: Dialect,
    pub declarations: String,
    /// What `#pragma pack_matrix` or the flags have last said.
    is_row_major: bool,
    names: u32,
}

impl Types {
    pub fn new(rng: Rng, dialect: Dialect) -> Self {
        Self { rng, dialect, declarations: String::new(), is_row_major: dialect.is_row_major, names: 0 }
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn scalar(&mut self) -> Scalar {
        let narrow = if self.dialect.has_16_bits { &NATIVE[..] } else { &MINIMUM };
        let family = [&WORDS[..], &WORDS, narrow, narrow, &WIDE][self.rng.usize(..5)];
        let scalar = family[self.rng.usize(..family.len())];
        let is_minimum_integer = scalar.name.starts_with("min") && scalar.name.ends_with("int");
        if is_minimum_integer && !self.dialect.has_minimum_integers { self.scalar() } else { scalar }
    }

    fn integer(&mut self, may_be_wide: bool) -> Scalar {
        let is_exact = |it: &Scalar| it.carrier.contains("int") && !it.name.starts_with("min") && *it != BOOL;
        std::iter::repeat_with(|| self.scalar()).find(|it| is_exact(it) && (may_be_wide || it.bytes < 8)).unwrap()
    }

    fn enumeration(&mut self, may_be_wide: bool) -> Leaf {
        let (name, mut scalar) = (self.name("E"), self.integer(may_be_wide && self.dialect.has_wide_enums));
        let first = if scalar.name.starts_with('u') { 0 } else { self.rng.i32(-1..=0) };
        let mut underlying = format!(" : {}", scalar.name);
        if self.rng.bool() {
            scalar = WORDS[1];
            underlying.clear();
        }
        writeln!(self.declarations, "enum {name}{underlying} {{ {name}_A = {first}, {name}_B }};").unwrap();
        Leaf { name, scalar, shape: Shape::Scalar, modifier: "" }
    }

    pub fn leaf(&mut self) -> Leaf {
        let (scalar, rows, columns) = (self.scalar(), self.rng.u32(1..=4), self.rng.u32(1..=4));
        let (suffix, shape, modifier) = match self.rng.u32(..16) {
            0 => return self.enumeration(true),
            1..=5 => (String::new(), Shape::Scalar, ""),
            form if form <= 9 || (scalar == BOOL && !self.dialect.has_bool_matrices) => {
                (rows.to_string(), Shape::Vector(rows), "")
            }
            _ => {
                let modifier = ["", "", "row_major ", "column_major "][self.rng.usize(..4)];
                let is_row_major = if modifier.is_empty() { self.is_row_major } else { modifier == "row_major " };
                (format!("{rows}x{columns}"), Shape::Matrix { rows, columns, is_row_major }, modifier)
            }
        };
        Leaf { name: format!("{}{suffix}", scalar.name), scalar, shape, modifier }
    }

    /// Bit fields that follow each other.
    fn bit_fields(&mut self) -> Vec<Field> {
        let may_be_wide = self.dialect.has_wide_bit_fields;
        let (mut scalar, count) = (self.integer(may_be_wide), self.rng.u32(1..=4));
        let bit_field = |_| {
            if self.one_in(4) {
                scalar = if self.one_in(3) { BOOL } else { self.integer(may_be_wide) };
            }
            let plain = Leaf { name: scalar.name.to_owned(), scalar, shape: Shape::Scalar, modifier: "" };
            let leaf = if self.one_in(8) { self.enumeration(may_be_wide) } else { plain };
            let most = if self.one_in(4) { 8 * leaf.scalar.bytes } else { 9 };
            let width = Some(self.rng.u32(1..=most));
            Field { name: self.name("b"), ty: Type::Leaf(leaf), width }
        };
        (0..count).map(bit_field).collect()
    }

    /// A type with at most `room` leaves.
    fn any(&mut self, room: u32, is_ray_payload: bool) -> Type {
        let length = self.rng.u32(1..=3);
        match self.rng.u32(..24) {
            0..=4 if length <= room => match self.any(room / length, false) {
                empty if empty.leaves().is_empty() && !self.dialect.has_empty_arrays => empty,
                element => Type::Array(Rc::new(element), length),
            },
            5..=7 if room > 1 => {
                let is_ray_payload = is_ray_payload && self.rng.bool();
                Type::Struct(self.structure(room.min(5), is_ray_payload))
            }
            8 if self.dialect.has_empty_structs => Type::Struct(self.structure(0, false)),
            _ => Type::Leaf(self.leaf()),
        }
    }

    /// Fields with about `room` leaves in all.
    pub fn fields(&mut self, room: u32, has_bit_fields: bool, is_ray_payload: bool) -> Vec<Field> {
        let (mut fields, mut used) = (Vec::new(), 0);
        let wanted = if room == 0 { 0 } else { self.rng.u32(1 + room / 4..=room) };
        while used < wanted {
            if has_bit_fields && self.one_in(7) {
                fields.extend(self.bit_fields());
            } else {
                let ty = self.any(room - used, is_ray_payload);
                fields.push(Field { name: self.name("m"), ty, width: None });
            }
            used = fields.iter().map(|field| field.ty.leaves().len() as u32).sum();
        }
        let is_wide_matrix = |leaf: &Leaf| leaf.scalar.bytes == 8 && matches!(leaf.shape, Shape::Matrix { .. });
        let has_wide_matrix = fields.iter().flat_map(|field| field.ty.leaves()).any(is_wide_matrix);
        if room == MOST_LEAVES && self.dialect.has_slack && has_wide_matrix {
            let row = Leaf { name: "float4".into(), scalar: WORDS[0], shape: Shape::Vector(4), modifier: "" };
            fields.push(Field { name: self.name("slack"), ty: Type::Array(Rc::new(Type::Leaf(row)), 4), width: None });
        }
        fields
    }

    pub fn variables(&mut self) -> Vec<Field> {
        self.fields(MOST_LEAVES, false, false)
    }

    pub fn root(&mut self, is_ray_payload: bool) -> Type {
        Type::Struct(self.structure(MOST_LEAVES, is_ray_payload))
    }

    pub fn structure(&mut self, room: u32, is_ray_payload: bool) -> Rc<Struct> {
        let base_room = self.rng.u32(u32::from(!self.dialect.has_empty_structs)..=2);
        let base = (room > 2 && !is_ray_payload && self.one_in(6)).then(|| self.structure(base_room, false));
        let fields = self.fields(room, self.dialect.has_bit_fields && !is_ray_payload, is_ray_payload);
        let it = Struct { name: self.name("S"), base, fields, is_ray_payload };
        self.declare(&it);
        Rc::new(it)
    }

    /// A struct of bit fields alone.
    pub fn packed(&mut self) -> Rc<Struct> {
        let it = Struct { name: self.name("S"), base: None, fields: self.bit_fields(), is_ray_payload: false };
        self.declare(&it);
        Rc::new(it)
    }

    fn declare(&mut self, it: &Struct) {
        let attribute = if it.is_ray_payload { "[raypayload] " } else { "" };
        let base = it.base.as_ref().map_or(String::new(), |base| format!(" : {}", base.name));
        let mut text = format!("struct {attribute}{}{base} {{\n", it.name);
        for field in &it.fields {
            let is_payload = matches!(&field.ty, Type::Struct(inner) if inner.is_ray_payload);
            let suffix = match field.width {
                Some(width) => format!(" : {width}"),
                None if it.is_ray_payload && !is_payload => self.qualifiers(),
                None => String::new(),
            };
            writeln!(text, "    {}{suffix};", field.ty.declare(&field.name)).unwrap();
        }
        self.declarations += &(text + "};\n");
    }

    /// Valid ones: the caller writes what any stage reads, and reads what any stage writes.
    fn qualifiers(&mut self) -> String {
        let mut stages = || {
            let others = [", anyhit", ", closesthit", ", miss"].into_iter().filter(|_| self.rng.bool());
            format!("caller{}", others.collect::<String>())
        };
        format!(" : read({}) : write({})", stages(), stages())
    }

    /// Changes the orientation of all matrices that state none. It must come before any type is made.
    pub fn pack_matrices(&mut self) {
        self.is_row_major = self.rng.bool();
        let order = if self.is_row_major { "row_major" } else { "column_major" };
        writeln!(self.declarations, "#pragma pack_matrix({order})").unwrap();
    }
}
