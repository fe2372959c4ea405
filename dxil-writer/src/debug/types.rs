//! The source's types as DXC describes them, and where each scalar lies in one.
//!
//! Every number is aligned to its own size, and a `bool` has 32 bits. Resources take no room, and are left out.

use std::{rc::Rc, sync::Arc};

use dixel_ir::{Scalar, SourceMember, SourceType};
use dixel_spec::debug::{Node, PUBLIC, encoding, tag};

use super::nodes::{Describer, NONE, number};
use crate::low::{Md, Ty};

pub struct Layout {
    pub node: Md,
    /// Zero if it has nothing to show.
    pub bits: u32,
    alignment: u32,
    /// How many the IR counts.
    pub scalars: u32,
    leaves: u32,
    parts: Parts,
}

#[derive(Clone)]
enum Parts {
    None,
    Elements(Rc<Layout>, u32),
    Members(Rc<[Member]>),
}

struct Member {
    layout: Rc<Layout>,
    offset: u32,
    first_scalar: u32,
    first_leaf: u32,
}

/// The scalars of one path through a type's structs.
pub struct Leaf {
    pub offset: u32,
    pub bits: u32,
    /// The stride in bits and the length of each, the innermost first.
    pub dimensions: Vec<[u32; 2]>,
}

impl Layout {
    /// The offset and size in bits of a scalar, unless it is not shown.
    pub fn piece(&self, mut scalar: u32) -> Option<[u32; 2]> {
        let (mut layout, mut offset) = (self, 0);
        while layout.bits > 0 {
            match &layout.parts {
                Parts::None => return Some([offset, layout.bits]),
                Parts::Elements(element, _) => {
                    offset += scalar / element.scalars * element.bits;
                    scalar %= element.scalars;
                    layout = element;
                }
                Parts::Members(members) => {
                    let member = &members[members.partition_point(|member| member.first_scalar <= scalar) - 1];
                    offset += member.offset;
                    scalar -= member.first_scalar;
                    layout = &member.layout;
                }
            }
        }
        None
    }

    pub fn leaf(&self, mut number: u32) -> Option<Leaf> {
        let (mut layout, mut offset, mut dimensions) = (self, 0, Vec::new());
        while layout.bits > 0 {
            match &layout.parts {
                Parts::None => return Some(Leaf { offset, bits: layout.bits, dimensions }),
                Parts::Elements(element, length) => {
                    dimensions.insert(0, [element.bits, *length]);
                    layout = element;
                }
                Parts::Members(members) => {
                    let member = &members[members.partition_point(|member| member.first_leaf <= number) - 1];
                    offset += member.offset;
                    number -= member.first_leaf;
                    layout = &member.layout;
                }
            }
        }
        None
    }

    fn repeated(element: &Rc<Self>, count: u32, node: Md) -> Self {
        let parts = Parts::Elements(element.clone(), count);
        Self { node, bits: count * element.bits, scalars: count * element.scalars, parts, ..**element }
    }
}

impl Leaf {
    /// Its size in bits, if nothing lies between its scalars.
    pub fn unbroken_bits(&self) -> Option<u32> {
        self.dimensions.iter().try_fold(self.bits, |bits, &[stride, length]| (stride == bits).then_some(bits * length))
    }
}

fn name_of(ty: &SourceType) -> &str {
    match ty {
        SourceType::Scalar(name, _) => name,
        SourceType::Alias(name, _) | SourceType::Struct(name, _) => name,
        _ => "",
    }
}

impl Describer<'_> {
    pub fn layout(&mut self, ty: &Arc<SourceType>) -> Rc<Layout> {
        if let Some(known) = self.layouts.get(&Arc::as_ptr(ty)) {
            return known.clone();
        }
        let layout = Rc::new(match &**ty {
            &SourceType::Scalar(name, scalar) => self.scalar(name, scalar),
            &SourceType::Opaque(scalars) => {
                Layout { node: NONE, bits: 0, alignment: 1, scalars, leaves: scalars, parts: Parts::None }
            }
            SourceType::Vector(element, length @ ..=4) => {
                let members = ["x", "y", "z", "w"][..*length as usize].iter().map(|&name| name.to_owned());
                self.class("vector", element, &[("element_count", *length)], members.collect())
            }
            SourceType::Matrix { element, rows, columns } => {
                let members = (1..=*rows).flat_map(|row| (1..=*columns).map(move |column| format!("_{row}{column}")));
                self.class("matrix", element, &[("row_count", *rows), ("col_count", *columns)], members.collect())
            }
            SourceType::Vector(element, length) | SourceType::Array(element, length) => self.array(element, *length),
            SourceType::Struct(name, members) => self.structure(name, members),
            SourceType::Alias(name, ty) => {
                let (name, base) = (self.text(name), self.layout(ty));
                let node = self.derived(tag::TYPEDEF, name, base.node, [0; 3], 0);
                Layout { node, parts: base.parts.clone(), ..*base }
            }
        });
        self.layouts.insert(Arc::as_ptr(ty), layout.clone());
        layout
    }

    fn scalar(&mut self, name: &str, scalar: Scalar) -> Layout {
        let encoding = match scalar {
            Scalar::Bool => encoding::BOOLEAN,
            Scalar::F16 | Scalar::F32 | Scalar::F64 => encoding::FLOAT,
            Scalar::I16 | Scalar::I32 | Scalar::I64 => encoding::SIGNED,
            Scalar::U16 | Scalar::U32 | Scalar::U64 => encoding::UNSIGNED,
        };
        let (name, bits) = (self.text(name), Ty::stored(scalar).bits());
        let node =
            self.node(Node::BasicType, &[number(tag::BASE_TYPE), name, number(bits), number(bits), number(encoding)]);
        Layout { node, bits, alignment: bits, scalars: 1, leaves: 1, parts: Parts::None }
    }

    fn derived(&mut self, tag: u32, name: Md, base: Md, [bits, alignment, offset]: [u32; 3], flags: u32) -> Md {
        let [bits, alignment, offset, flags] = [bits, alignment, offset, flags].map(number);
        let fields = [number(tag), name, self.main_file, NONE, NONE, base, bits, alignment, offset, flags, NONE];
        self.node(Node::DerivedType, &fields)
    }

    fn composite(&mut self, tag: u32, name: Md, base: Md, size: [u32; 2], elements: &[Md], parameters: Md) -> Md {
        let ([bits, alignment], elements) = (size.map(number), self.module.md_tuple(elements));
        let head = [number(tag), name, self.main_file, NONE, NONE, base, bits, alignment];
        let tail = [NONE, NONE, elements, NONE, NONE, parameters, NONE];
        self.node(Node::CompositeType, &[&head[..], &tail].concat())
    }

    /// A vector or matrix. Debuggers know it by its name and its template's arguments.
    fn class(&mut self, template: &str, ty: &Arc<SourceType>, counts: &[(&str, u32)], members: Vec<String>) -> Layout {
        let (element, int) = (self.layout(ty), self.scalar("int", Scalar::I32).node);
        let mut name = format!("{template}<{}", name_of(ty));
        let first = [self.text("element"), element.node];
        let mut parameters = vec![self.node(Node::TemplateTypeParameter, &first)];
        for &(parameter, count) in counts {
            name += &format!(", {count}");
            let fields = [number(tag::TEMPLATE_VALUE), self.text(parameter), int, self.module.md_i32(count)];
            parameters.push(self.node(Node::TemplateValueParameter, &fields));
        }
        let member = |(name, index): (&String, u32)| {
            let name = self.text(name);
            self.derived(tag::MEMBER, name, element.node, [element.bits, element.bits, index * element.bits], PUBLIC)
        };
        let (count, members) = (members.len() as u32, members.iter().zip(0..).map(member).collect::<Vec<_>>());
        let (name, parameters) = (self.text(&(name + ">")), self.module.md_tuple(&parameters));
        let node = self.composite(tag::CLASS, name, NONE, [count * element.bits, element.bits], &members, parameters);
        Layout::repeated(&element, count, node)
    }

    /// An array of arrays is one node, with a range for each dimension.
    fn array(&mut self, element: &Arc<SourceType>, length: u32) -> Layout {
        let (mut innermost, mut lengths) = (element, vec![length]);
        while let SourceType::Array(inner, length) = &**innermost {
            lengths.push(*length);
            innermost = inner;
        }
        let (element, innermost) = (self.layout(element), self.layout(innermost));
        if element.bits == 0 {
            return Layout::repeated(&element, length, NONE);
        }
        let ranges: Vec<_> = lengths.into_iter().map(|it| self.node(Node::Subrange, &[number(it), NONE])).collect();
        let size = [length * element.bits, element.alignment];
        let node = self.composite(tag::ARRAY, NONE, innermost.node, size, &ranges, NONE);
        Layout::repeated(&element, length, node)
    }

    fn structure(&mut self, name: &str, declared: &[SourceMember]) -> Layout {
        let mut whole = Layout { node: NONE, bits: 0, alignment: 1, scalars: 0, leaves: 0, parts: Parts::None };
        let (mut members, mut nodes) = (Vec::new(), Vec::new());
        for SourceMember { name, ty, bit_fields } in declared {
            let layout = self.layout(ty);
            let offset = whole.bits.next_multiple_of(layout.alignment);
            let fields = bit_fields.iter().map(|field| (&field.name, field.width, field.shift));
            let plain = (bit_fields.is_empty() && layout.bits > 0).then_some((name, layout.bits, 0));
            for (name, bits, shift) in fields.chain(plain) {
                let name = self.text(name);
                nodes.push(self.derived(tag::MEMBER, name, layout.node, [bits, layout.alignment, offset + shift], 0));
            }
            members.push(Member {
                layout: layout.clone(),
                offset,
                first_scalar: whole.scalars,
                first_leaf: whole.leaves,
            });
            whole.bits = offset + layout.bits;
            whole.alignment = whole.alignment.max(layout.alignment);
            whole.scalars += layout.scalars;
            whole.leaves += layout.leaves;
        }
        let (name, bits) = (self.text(name), whole.bits.next_multiple_of(whole.alignment));
        let node = self.composite(tag::STRUCT, name, NONE, [bits, whole.alignment], &nodes, NONE);
        Layout { node, bits, parts: Parts::Members(members.into()), ..whole }
    }
}
