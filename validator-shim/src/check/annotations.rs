//! The form of `dx.typeAnnotations` and `llvm.ident`, and the layout that annotations give to constant buffers.

use dixel_spec::{
    Coded,
    resource::{ComponentType, ResourceClass},
    tags::{
        annotations::{OF_FUNCTIONS, OF_STRUCTS},
        field as tag,
    },
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::{
    fault::Fault,
    module::{Type, TypeId},
    rule::Sm,
    shader::{Node, Resource, Source},
};

const ROW_BYTES: u64 = 16;

/// A struct as a constant buffer holds it.
struct Layout {
    bytes: u32,
    fields: Vec<Field>,
}

struct Field {
    ty: TypeId,
    offset: u32,
    component: Option<ComponentType>,
}

impl Checker<'_> {
    pub(super) fn annotations(&self) -> Result<(), Fault> {
        let source = Source::new(self.module);
        for producer in source.named("llvm.ident") {
            producer.fields::<1>()?[0].text()?;
        }
        let mut layouts = FxHashMap::default();
        for list in source.named("dx.typeAnnotations") {
            let mut items = list.list()?;
            let Some(kind) = items.next().filter(|_| items.len() % 2 == 0) else {
                return Err(list.malformed("something else than a tag and pairs"));
            };
            while let Some((subject, annotation)) = items.next().zip(items.next()) {
                match kind.u32()? {
                    OF_STRUCTS => {
                        let ty = self.module[subject.value()?].ty;
                        layouts.insert(ty, self.struct_annotation(ty, annotation)?);
                    }
                    OF_FUNCTIONS => self.function_annotation(subject, annotation)?,
                    tag => return Err(list.unknown_tag(tag)),
                }
            }
        }
        let mut checked = FxHashSet::default();
        for buffer in self.shader.resources(ResourceClass::Cbv) {
            let mut pending = vec![buffer.ty];
            while let Some(ty) = pending.pop() {
                let ty = self.shapes[ty].element;
                if let Some(layout) = layouts.get(&ty).filter(|_| checked.insert(ty)) {
                    self.constant_layout(layout, &layouts, buffer);
                    pending.extend(layout.fields.iter().map(|field| field.ty));
                }
            }
        }
        Ok(())
    }

    fn struct_annotation(&self, ty: TypeId, annotation: Node) -> Result<Layout, Fault> {
        let Type::Struct { ref fields, .. } = self.module[ty] else {
            return Err(annotation.malformed("a struct's annotation on another type"));
        };
        let mut items = annotation.list()?;
        // An empty struct has a byte in LLVM and no annotated field; a template has its arguments last.
        let is_whole = items.len() == 1 || (fields.len() + 1..=fields.len() + 2).contains(&items.len());
        let Some(bytes) = items.next().filter(|_| is_whole) else {
            return Err(annotation.malformed("a struct without one annotation for each field"));
        };
        let fields = fields.iter().zip(items).map(|(&ty, item)| field_annotation(ty, item));
        Ok(Layout { bytes: bytes.u32()?, fields: fields.collect::<Result<_, _>>()? })
    }

    fn function_annotation(&self, subject: Node, annotation: Node) -> Result<(), Fault> {
        let (result, parameters) = self.module.types.signature(self.module[subject.function()?].ty);
        let items = annotation.list()?;
        if items.len() != parameters.len() + 1 {
            return Err(annotation.malformed("a function without one annotation for its result and each parameter"));
        }
        for (&ty, item) in std::iter::once(&result).chain(parameters).zip(items) {
            let [direction, field, indices] = item.fields()?;
            direction.u32()?;
            field_annotation(ty, field)?;
            indices.list()?.try_for_each(|index| index.u32().map(drop))?;
        }
        Ok(())
    }

    /// A member may lie in the gaps of a struct, so structs are left out of the search for overlaps.
    fn constant_layout(&self, layout: &Layout, layouts: &FxHashMap<TypeId, Layout>, buffer: &Resource) {
        let mut spans = Vec::new();
        for field in &layout.fields {
            let (start, inner) = (u64::from(field.offset), layouts.get(&self.shapes[field.ty].element));
            let end = start.saturating_add(self.constant_size(field, inner));
            let place = format_args!("at byte {start} of a struct in {buffer}");
            let is_aligned = start % ROW_BYTES == 0 || !matches!(self.module[field.ty], Type::Array { .. });
            let message = format_args!("an array starts within a row, {place}");
            self.report.require(is_aligned, Sm::CBufferArrayOffsetAlignment, message);
            let message = format_args!("a member runs past the end, {place}");
            self.report.require(end <= layout.bytes.into(), Sm::CBufferElementOverflow, message);
            spans.extend((inner.is_none() && start < end).then_some((start, end)));
        }
        spans.sort_unstable();
        for pair in spans.windows(2) {
            let message = format_args!("two members overlap, at byte {} of a struct in {buffer}", pair[1].0);
            self.report.require(pair[0].1 <= pair[1].0, Sm::CBufferOffsetOverlap, message);
        }
    }

    /// Each element of an array starts a row. `inner` is the layout of the field's struct, without which it has no size.
    fn constant_size(&self, field: &Field, inner: Option<&Layout>) -> u64 {
        use ComponentType::*;
        let scalar = match field.component {
            Some(I64 | U64 | F64) => 8,
            Some(I16 | U16 | F16 | SnormF16 | UnormF16) if !self.shader.has_minimum_precision() => 2,
            _ => 4,
        };
        let shape = &self.shapes[field.ty];
        let bytes = match self.module[shape.element] {
            Type::Struct { .. } => inner.map_or(0, |layout| layout.bytes.into()),
            _ => self.shapes[shape.element].scalars.saturating_mul(scalar),
        };
        let count = shape.scalars.checked_div(self.shapes[shape.element].scalars).unwrap_or(1);
        let row_bytes = bytes.div_ceil(ROW_BYTES).saturating_mul(ROW_BYTES);
        count.saturating_sub(1).saturating_mul(row_bytes).saturating_add(bytes)
    }
}

fn field_annotation(ty: TypeId, annotation: Node) -> Result<Field, Fault> {
    let mut field = Field { ty, offset: 0, component: None };
    annotation.list().map(drop)?;
    annotation.for_each_tag(|tag, value| match tag {
        tag::MATRIX => value.numbers::<3>().map(drop),
        tag::COMPONENT => value.u32().map(|code| field.component = ComponentType::from_code(code)),
        tag::OFFSET => value.u32().map(|offset| field.offset = offset),
        tag::SEMANTIC | tag::NAME => value.text().map(drop),
        tag::RESOURCE => value.value().map(drop),
        tag::BIT_FIELDS => value.list().map(drop),
        tag::INTERPOLATION | tag::PRECISE | tag::IS_USED | tag::BIT_WIDTH | tag::VECTOR_SIZE => value.u32().map(drop),
        _ => Err(value.unknown_tag(tag)),
    })?;
    Ok(field)
}
