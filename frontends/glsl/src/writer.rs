//! The words of the SPIR-V.
//!
//! Only dixel's reader sees them, so they take these liberties. There are no capabilities. An access chain has no type of its
//! own. A `bool` may lie in a buffer, and a value may be loaded as its type without a layout. An `OpLine` gives two tokens.
//! `NoContraction` on a pointer makes stores through it precise.

use dixel_preprocessor::token::Span;
use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, Op, StorageClass};

use crate::{
    constants::Atom,
    types::{Base, Form, Image, Struct, Ty},
};

pub type Id = u32;

/// The set of GLSL's own instructions, and that for printing.
pub const GLSL: Id = 1;
pub const PRINTING: Id = 2;

/// Instructions of a function, which can be set aside and put in later.
#[derive(Default)]
pub struct Code {
    words: Vec<u32>,
    /// What the last `OpLine` says.
    place: Option<Span>,
}

impl Code {
    pub fn append(&mut self, later: Self) {
        self.words.extend(later.words);
        self.place = None;
    }

    pub fn at(&mut self, span: Span) -> &mut Self {
        if self.place.replace(span) != Some(span) {
            self.put(Op::Line, &[0, span.first, span.last]);
        }
        self
    }

    /// For a declaration, whose place must come right before it.
    pub fn declare(&mut self, span: Span, op: Op, operands: &[u32]) {
        self.place = None;
        self.at(span).put(op, operands);
    }

    pub fn put(&mut self, op: Op, operands: &[u32]) {
        self.words.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.words.extend(operands);
        self.place = self.place.filter(|_| op != Op::Label);
    }
}

#[derive(Default)]
pub struct Writer {
    next_id: Id,
    pub annotations: Code,
    pub globals: Code,
    pub functions: Code,
    types: FxHashMap<Ty, Id>,
    pointers: FxHashMap<(StorageClass, Id), Id>,
    scalars: FxHashMap<(Base, u64), Id>,
    /// By the type and the parts. The reader knows a table by its id.
    composites: FxHashMap<(Id, Vec<Id>), Id>,
}

pub fn text(text: &str) -> Vec<u32> {
    const MOST_BYTES: usize = 1024;
    let mut bytes = text.as_bytes()[..text.floor_char_boundary(MOST_BYTES)].to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Writer {
    pub fn new() -> Self {
        let mut annotations = Code::default();
        for (id, name) in [(GLSL, "GLSL.std.450"), (PRINTING, "NonSemantic.DebugPrintf")] {
            annotations.put(Op::ExtInstImport, &[vec![id], text(name)].concat());
        }
        Self { next_id: PRINTING + 1, annotations, ..Self::default() }
    }

    pub fn finish(self) -> Vec<u32> {
        let header = [spirv::MAGIC_NUMBER, 0x1_0600, 0, self.next_id, 0];
        [&header[..], &self.annotations.words, &self.globals.words, &self.functions.words].concat()
    }

    pub fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.annotations.put(Op::Name, &[vec![id], text(name)].concat());
    }

    pub fn decorate(&mut self, id: Id, member: Option<u32>, decoration: Decoration, operand: u32) {
        match member {
            Some(member) => self.annotations.put(Op::MemberDecorate, &[id, member, decoration as u32, operand]),
            None => self.annotations.put(Op::Decorate, &[id, decoration as u32, operand]),
        }
    }

    pub fn new_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.put(op, &[&[id], operands].concat());
        id
    }

    pub fn ty(&mut self, ty: &Ty) -> Id {
        if let Some(&known) = self.types.get(ty) {
            return known;
        }
        let id = match ty {
            Ty::Void => self.new_type(Op::TypeVoid, &[]),
            Ty::Num(num) if let Some(count) = ty.part_count() => {
                let part = self.ty(&ty.part(0));
                self.new_type(if num.is_matrix() { Op::TypeMatrix } else { Op::TypeVector }, &[part, count])
            }
            Ty::Num(num) if num.base == Base::Bool => self.new_type(Op::TypeBool, &[]),
            Ty::Num(num) if num.base.is_float() => self.new_type(Op::TypeFloat, &[num.base.bits()]),
            Ty::Num(num) => self.new_type(Op::TypeInt, &[num.base.bits(), num.base.is_signed().into()]),
            Ty::Array(element, length) => {
                let element = self.ty(element);
                self.new_array(element, *length)
            }
            Ty::Struct(declared) => {
                let members: Vec<_> = declared.members.iter().map(|member| self.ty(&member.ty)).collect();
                self.new_struct(declared, &members)
            }
            &Ty::Image(image, format) if image.form == Form::Combined => {
                let texture = self.ty(&Ty::Image(Image { form: Form::Texture, ..image }, format));
                self.new_type(Op::TypeSampledImage, &[texture])
            }
            &Ty::Image(Image { form, base, dim, is_arrayed, is_multisampled, is_shadow }, format) => {
                let sampled = if form == Form::Storage || dim == Dim::DimSubpassData { 2 } else { 1 };
                let texel = self.ty(&base.into());
                self.new_type(
                    Op::TypeImage,
                    &[
                        texel,
                        dim as u32,
                        is_shadow.into(),
                        is_arrayed.into(),
                        is_multisampled.into(),
                        sampled,
                        format as u32,
                    ],
                )
            }
            Ty::Sampler => self.new_type(Op::TypeSampler, &[]),
            Ty::Scene => self.new_type(Op::TypeAccelerationStructureKHR, &[]),
            Ty::RayQuery => self.new_type(Op::TypeRayQueryKHR, &[]),
        };
        self.types.insert(ty.clone(), id);
        id
    }

    pub fn new_array(&mut self, element: Id, length: Option<u32>) -> Id {
        match length.map(|length| self.word(length)) {
            Some(length) => self.new_type(Op::TypeArray, &[element, length]),
            None => self.new_type(Op::TypeRuntimeArray, &[element]),
        }
    }

    pub fn new_struct(&mut self, declared: &Struct, members: &[Id]) -> Id {
        let id = self.new_type(Op::TypeStruct, members);
        self.name(id, &declared.name);
        for (member, index) in declared.members.iter().zip(0..) {
            self.annotations.put(Op::MemberName, &[vec![id, index], text(&member.name)].concat());
            member.qualifiers.decorations.iter().for_each(|&(it, operand)| self.decorate(id, Some(index), it, operand));
        }
        id
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        let known = self.pointers.get(&(class, pointee)).copied();
        let id = known.unwrap_or_else(|| self.new_type(Op::TypePointer, &[class as u32, pointee]));
        *self.pointers.entry((class, pointee)).or_insert(id)
    }

    pub fn global(&mut self, span: Span, name: Option<&str>, class: StorageClass, ty: Id, value: Option<Id>) -> Id {
        let (pointer, id) = (self.pointer(class, ty), self.id());
        self.globals.declare(span, Op::Variable, &[&[pointer, id, class as u32], value.as_slice()].concat());
        name.into_iter().for_each(|name| self.name(id, name));
        id
    }

    pub fn null(&mut self, ty: Id) -> Id {
        let id = self.id();
        self.globals.put(Op::ConstantNull, &[ty, id]);
        id
    }

    pub fn word(&mut self, value: u32) -> Id {
        self.scalar(Base::Uint, Atom::Integer(value.into()))
    }

    pub fn scalar(&mut self, base: Base, value: Atom) -> Id {
        let bits = value.bits(base);
        if let Some(&known) = self.scalars.get(&(base, bits)) {
            return known;
        }
        let (ty, id) = (self.ty(&base.into()), self.id());
        self.globals.put(Op::Constant, &[ty, id, bits as u32, (bits >> 32) as u32]);
        *self.scalars.entry((base, bits)).or_insert(id)
    }

    /// `scalars` are all of the type's, in order.
    pub fn constant(&mut self, ty: &Ty, mut scalars: &[Atom]) -> Id {
        let Some(count) = ty.part_count() else {
            return self.scalar(ty.num().map_or(Base::Uint, |num| num.base), scalars[0]);
        };
        let (own_type, mut parts) = (self.ty(ty), Vec::new());
        for part in (0..count).map(|index| ty.part(index)) {
            let (own, rest) = scalars.split_at(part.scalars() as usize);
            parts.push(self.constant(&part, own));
            scalars = rest;
        }
        let key = (own_type, parts);
        if let Some(&known) = self.composites.get(&key) {
            return known;
        }
        let id = self.id();
        self.globals.put(Op::ConstantComposite, &[&[own_type, id], &key.1[..]].concat());
        self.composites.insert(key, id);
        id
    }
}
