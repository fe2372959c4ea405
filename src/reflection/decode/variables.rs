//! The variables of buffers, from their LLVM types and the annotations on those.

use std::collections::HashMap;

use dixel_spec::{
    Coded,
    resource::{ComponentType, ResourceClass},
    rows::{Footprint, ROW_BYTES, aligned},
    tags::{annotations::OF_STRUCTS, field as tag},
};
use dixel_validator_shim::{
    module::{Type, TypeId},
    shader::{Node, Resource},
    shapes::is_resource_name,
};

use super::{
    Decoder, Result,
    resources::{MAX_NESTING, saturated},
    text,
};
use crate::reflection::{BitField, ConstantBuffer, Variable, VariableType};

/// Structs can be shared, so a small module could stand for any amount of text.
const MAX_TEXT_BYTES: usize = 1 << 26;

/// The rules by which a buffer's parts are placed.
#[derive(Clone, Copy, PartialEq)]
enum Packing {
    /// A constant buffer's, which are the only ones that annotations follow.
    Rows,
    /// A structured buffer's, which are those of the module's data layout.
    Natural,
}

/// What is said of one member of a struct.
#[derive(Default)]
struct Annotation<'a> {
    name: &'a [u8],
    offset: u32,
    component: Option<ComponentType>,
    vector_length: Option<u32>,
    /// Rows, columns and orientation.
    matrix: Option<[u32; 3]>,
    is_used: bool,
    bit_fields: Option<Node<'a, 'a>>,
    bit_width: u32,
}

impl<'a> Annotation<'a> {
    fn read(tags: Node<'a, 'a>) -> Result<Self> {
        let mut annotation = Self::default();
        tags.for_each_tag(|tag, value| {
            match tag {
                tag::NAME => annotation.name = value.text()?,
                tag::OFFSET => annotation.offset = value.u32()?,
                tag::COMPONENT => annotation.component = ComponentType::from_code(value.u32()?),
                tag::VECTOR_SIZE => annotation.vector_length = Some(value.u32()?),
                tag::MATRIX => annotation.matrix = Some(value.numbers()?),
                tag::IS_USED => annotation.is_used = value.bool()?,
                tag::BIT_FIELDS => annotation.bit_fields = Some(value),
                tag::BIT_WIDTH => annotation.bit_width = value.u32()?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(annotation)
    }
}

pub struct VariableReader<'a> {
    decoder: &'a Decoder<'a>,
    /// Each struct's size, then a list of tags and values for each of its fields.
    structs: HashMap<TypeId, Node<'a, 'a>>,
    budget: usize,
}

impl<'a> VariableReader<'a> {
    pub fn new(decoder: &'a Decoder<'a>) -> Result<Self> {
        let mut structs = HashMap::new();
        for list in decoder.source.named("dx.typeAnnotations") {
            let mut items = list.list()?;
            if items.next().map(Node::u32).transpose()? == Some(OF_STRUCTS) {
                while let Some((instance, annotation)) = items.next().zip(items.next()) {
                    structs.insert(decoder.module[instance.value()?].ty, annotation);
                }
            }
        }
        Ok(Self { decoder, structs, budget: MAX_TEXT_BYTES })
    }

    /// `position` is the resource's in the list of all.
    pub fn constant_buffer(&mut self, resource: &Resource, position: usize) -> Result<Option<ConstantBuffer>> {
        let ty = self.decoder.shapes[resource.ty].element;
        let Some(annotation) = self.structs.get(&ty) else { return Ok(None) };
        let stated = annotation.list()?.next().map_or(Ok(0), Node::u32)?;
        let bytes = if resource.class == ResourceClass::Cbv { resource.bytes } else { stated };
        let mut variables = self.members(ty, Packing::Rows, 0)?;
        // A buffer is listed only if it is used, and so then is its only variable.
        if let [only] = &mut variables[..] {
            only.is_used = Some(true);
        }
        let name = self.name(resource.name)?;
        Ok(Some(ConstantBuffer { name, resource: position, bytes: aligned(bytes, ROW_BYTES), variables }))
    }

    /// A structured buffer's element is the only member of its class.
    pub fn element(&mut self, resource: &Resource) -> Result<Option<Variable>> {
        let members = self.members(self.decoder.shapes[resource.ty].element, Packing::Natural, 0)?;
        Ok(members.into_iter().next().map(|element| Variable { name: "$Element".to_owned(), ..element }))
    }

    fn members(&mut self, ty: TypeId, packing: Packing, depth: usize) -> Result<Vec<Variable>> {
        let Decoder { module, shapes, .. } = self.decoder;
        let (Type::Struct { fields, .. }, Some(&annotations)) = (&module[ty], self.structs.get(&ty)) else {
            return Ok(Vec::new());
        };
        if depth == MAX_NESTING {
            return Err(annotations.malformed(format_args!("structs nested deeper than the limit of {MAX_NESTING}")));
        }
        let has_used_flags = depth == 0 && packing == Packing::Rows && self.decoder.records_usage();
        let (mut members, mut end) = (Vec::new(), 0);
        for (&field, tags) in fields.iter().zip(annotations.list()?.skip(1)) {
            let annotation = Annotation::read(tags)?;
            let mut member = self.variable(field, &annotation, packing, depth)?;
            member.offset = match packing {
                Packing::Rows => annotation.offset,
                Packing::Natural => aligned(end, saturated(shapes[field].alignment)),
            };
            member.is_used = has_used_flags.then_some(annotation.is_used);
            end = member.offset.saturating_add(member.bytes);
            members.push(member);
        }
        Ok(members)
    }

    fn variable(
        &mut self,
        ty: TypeId,
        annotation: &Annotation<'a>,
        packing: Packing,
        depth: usize,
    ) -> Result<Variable> {
        const ROW_MAJOR: u32 = 1;
        let module = self.decoder.module;
        let (stored, dimensions) = self.decoder.without_arrays(ty);
        let mut variable = Variable { name: self.name(annotation.name)?, dimensions, ..Variable::default() };
        match module[stored] {
            Type::Struct { name, .. } if annotation.matrix.is_none() => {
                let name = name.map_or(&[][..], |name| &module[name]);
                variable.type_name = without_prefixes(&self.name(name)?).to_owned();
                if is_resource_name(name) {
                    variable.ty = VariableType::Resource;
                } else {
                    variable.members = self.members(stored, packing, depth + 1)?;
                }
            }
            _ => self.set_numeric_type(&mut variable, stored, annotation)?,
        }
        variable.is_row_major = annotation.matrix.is_some_and(|[.., orientation]| orientation == ROW_MAJOR);
        if let Some(list) = annotation.bit_fields {
            variable.bit_fields = self.bit_fields(list)?;
        }
        self.measure(&mut variable, stored, packing);
        Ok(variable)
    }

    fn set_numeric_type(&self, variable: &mut Variable, stored: TypeId, annotation: &Annotation) -> Result<()> {
        let decoder = self.decoder;
        let scalar = decoder.scalar_type(annotation.component, decoder.module.types.scalar(stored));
        let scalar = scalar.ok_or_else(|| decoder.malformed("a buffer", "a variable that is no number or struct"))?;
        let length = annotation.vector_length.or(decoder.module.types.lanes(stored).map(saturated));
        let scalars = match (annotation.matrix, length) {
            (Some([rows, columns, _]), _) => {
                variable.ty = VariableType::Matrix { scalar, rows, columns };
                variable.type_name = format!("{scalar}{rows}x{columns}");
                rows.saturating_mul(columns)
            }
            (None, Some(length)) => {
                variable.ty = VariableType::Vector(scalar, length);
                variable.type_name = format!("{scalar}{length}");
                length
            }
            (None, None) => {
                variable.ty = VariableType::Scalar(scalar);
                variable.type_name = scalar.to_string();
                1
            }
        };
        // A matrix or vector may itself be stored as an array, whose dimensions are not the variable's.
        let mut held = saturated(decoder.shapes[stored].scalars);
        while held < scalars
            && let Some(length) = variable.dimensions.pop()
        {
            held = held.saturating_mul(length);
        }
        Ok(())
    }

    fn bit_fields(&mut self, list: Node<'a, 'a>) -> Result<Vec<BitField>> {
        let (mut bit_fields, mut shift) = (Vec::new(), 0u32);
        for tags in list.list()? {
            let Annotation { name, bit_width: width, .. } = Annotation::read(tags)?;
            bit_fields.push(BitField { name: self.name(name)?, shift, width });
            shift = shift.saturating_add(width);
        }
        Ok(bit_fields)
    }

    /// Gives a variable its size and strides.
    fn measure(&self, variable: &mut Variable, stored: TypeId, packing: Packing) {
        // The stride and the whole size of so many things of one size.
        let repeat = |bytes: u32, count: u32| match packing {
            Packing::Rows => (aligned(bytes, ROW_BYTES), Footprint::structure(bytes).array(count).size),
            Packing::Natural => (bytes, bytes.saturating_mul(count)),
        };
        variable.bytes = match variable.ty {
            VariableType::Scalar(scalar) => scalar.bytes(),
            VariableType::Vector(scalar, length) => scalar.bytes().saturating_mul(length),
            VariableType::Matrix { scalar, rows, columns } => {
                let (lines, length) = if variable.is_row_major { (rows, columns) } else { (columns, rows) };
                let (stride, bytes) = repeat(scalar.bytes().saturating_mul(length), lines);
                variable.matrix_stride = Some(stride);
                bytes
            }
            VariableType::Struct if packing == Packing::Natural => self.decoder.size_of(stored),
            VariableType::Struct => {
                let last = variable.members.iter().rfind(|member| member.ty != VariableType::Resource);
                last.map_or(0, |last| last.offset.saturating_add(last.bytes))
            }
            VariableType::Resource => 0,
        };
        if let Some(count) = variable.dimensions.iter().copied().reduce(u32::saturating_mul) {
            let (stride, bytes) = repeat(variable.bytes, count);
            variable.array_stride = Some(stride);
            variable.bytes = bytes;
        }
    }

    pub fn name(&mut self, bytes: &[u8]) -> Result<String> {
        let rest = self.budget.checked_sub(bytes.len() + size_of::<Variable>());
        self.budget = rest.ok_or_else(|| self.decoder.malformed("a buffer", "too many variables and names to list"))?;
        Ok(text(bytes))
    }
}

/// A struct's name in HLSL, from its name in LLVM.
fn without_prefixes(name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
    prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
}
