//! Annotations: the members of buffers for reflection, the parameters of functions for linkers, and the qualifiers of
//! ray payloads for drivers.

use arrayvec::ArrayVec;
use dixel_ir::{Field, Layout, Member, ResourceId, Shape, Type};
use dixel_spec::{
    Coded,
    resource::ResourceKind,
    tags::{
        annotations::{OF_FUNCTIONS, OF_STRUCTS},
        field as tag, payload,
    },
    triple::{ShaderModel, Stage, Target},
};

use crate::{
    bind::UsedResource,
    facts::Facts,
    low::{Md, MdName, Module, Ty},
    lower::whole_type,
    program::Program,
    resource_types::{Form, description_of, size_in_rows},
    signature::component_type,
};

/// The annotations that linkers and drivers need.
pub fn write(program: &Program, facts: &Facts, module: &mut Module) {
    if let Some(list) = functions(program, facts, module) {
        module.md_named(const { &MdName::new("dx.typeAnnotations") }, &[list]);
    }
    write_payloads(program, module);
}

pub fn write_payloads(program: &Program, module: &mut Module) {
    if program.is_library() && program.target.shader_model() >= ShaderModel::V6_6 && !program.ir.payloads.is_empty() {
        let list = payloads(program, module);
        module.md_named(const { &MdName::new("dx.dxrPayloadAnnotations") }, &[list]);
    }
}

fn payloads(program: &Program, module: &mut Module) -> Md {
    let list = module.md_open();
    module.md_push_i32s([payload::OF_STRUCTS]);
    for (ty, access) in &program.ir.payloads {
        let whole = whole_type(module, &program.ir.types, *ty, true);
        let instance = module.undef(whole);
        let instance = module.md_value(instance);
        let members = module.md_list(access.iter(), |module, it| module.md_i32s([payload::ACCESS, it.bits()]));
        module.md_push([instance, members]);
    }
    module.md_close(list)
}

/// The annotations that reflection needs. `reads` are the sorted places that the code reads in constant buffers.
pub fn write_for_reflection(program: &Program, facts: &Facts, module: &mut Module, reads: &[(ResourceId, u32)]) {
    let lists = [structs(program, facts, module, reads), functions(program, facts, module)];
    let lists: ArrayVec<_, 2> = lists.into_iter().flatten().collect();
    if !lists.is_empty() {
        module.md_named(const { &MdName::new("dx.typeAnnotations") }, &lists);
    }
}

fn structs(program: &Program, facts: &Facts, module: &mut Module, reads: &[(ResourceId, u32)]) -> Option<Md> {
    let described = facts.resources.iter().filter_map(|resource| {
        Some((resource, description_of(&program.ir.resources[resource.source.index()], program.target)?))
    });
    // A struct has one annotation. Only constant buffers take their offsets from it, so they go first.
    let with_rows = described.clone().filter(|(resource, _)| resource.ty.kind.has_rows());
    let structured = described.filter(|(resource, _)| resource.ty.kind == ResourceKind::StructuredBuffer);
    let mut buffers = with_rows.chain(structured).peekable();
    let form = Form::of(buffers.peek()?.0.ty.kind, program.target);

    let (list, seen) = (module.md_open(), vec![false; module.types.len()]);
    module.md_push_i32s([OF_STRUCTS]);
    let mut all = Structs { target: program.target, form, seen, module };
    for (&UsedResource { source, ty, record, symbol_type, .. }, description) in buffers {
        let whole = all.module.types.innermost(symbol_type);
        let fields = description.fields(if ty.kind.has_rows() { record.name } else { "h" });
        let is_read = |start: u32, end: u32| {
            let next = reads.get(reads.partition_point(|&read| read < (source, start)));
            next.is_some_and(|&read| read < (source, end))
        };
        all.annotate(whole, fields, ty.kind.has_rows().then_some(ty.bytes), &is_read);
    }
    Some(module.md_close(list))
}

struct Structs<'a> {
    target: Target,
    form: Form,
    module: &'a mut Module,
    /// By type. The resources' metadata has made every type already.
    seen: Vec<bool>,
}

impl Structs<'_> {
    /// Pushes a struct and its annotation, after those of the structs inside it.
    fn annotate<'a>(
        &mut self,
        ty: Ty,
        fields: impl Iterator<Item = Field<'a>> + Clone,
        size: Option<u32>,
        is_read: &dyn Fn(u32, u32) -> bool,
    ) {
        if std::mem::replace(&mut self.seen[ty.0 as usize], true) {
            return;
        }
        let (form, target) = (self.form, self.target);
        let fields = fields.filter(move |field| form.keeps(field));
        for (field, index) in fields.clone().zip(0..) {
            if let Shape::Struct(_, members) = field.layout.innermost().shape()
                && !field.layout.innermost().is_object()
            {
                let inner = self.module.types.innermost(self.module.types.element(ty, index));
                self.annotate(inner, members.iter().map(Member::field), None, &|_, _| false);
            }
        }
        let list = self.module.md_open();
        let end = |field: Field| field.offset.saturating_add(size_in_rows(field.layout, target));
        self.module.md_push_i32s([size.or_else(|| fields.clone().map(end).max()).unwrap_or(0)]);
        for field in fields {
            let node = field_annotation(self.module, field, is_read(field.offset, end(field)));
            self.module.md_push([node]);
        }
        let (annotation, instance) = (self.module.md_close(list), self.module.undef(ty));
        let instance = self.module.md_value(instance);
        self.module.md_push([instance, annotation]);
    }
}

fn push_tagged(module: &mut Module, tag: u32, value: Md) {
    module.md_push_i32s([tag]);
    module.md_push([value]);
}

fn push_name(module: &mut Module, name: &str) {
    if !name.is_empty() {
        let name = module.md_string(name);
        push_tagged(module, tag::NAME, name);
    }
}

fn push_component(module: &mut Module, layout: &Layout) {
    if let Shape::Scalar(scalar) | Shape::Vector(scalar, _) | Shape::Matrix { scalar, .. } = layout.shape()
        && let Some(numeric) = scalar.numeric()
    {
        module.md_push_i32s([tag::COMPONENT, component_type(numeric.scalar).code()]);
    }
}

fn field_annotation(module: &mut Module, field: Field, is_used: bool) -> Md {
    let (list, layout) = (module.md_open(), field.layout.innermost());
    push_name(module, field.name);
    if let Shape::Matrix { rows, columns, row_major, .. } = *layout.shape() {
        let matrix = module.md_i32s([rows, columns, 2 - u32::from(row_major)]);
        push_tagged(module, tag::MATRIX, matrix);
    }
    module.md_push_i32s([tag::OFFSET, field.offset]);
    push_component(module, layout);
    if is_used {
        let yes = module.md_bool(true);
        push_tagged(module, tag::IS_USED, yes);
    }
    if !field.bit_fields.is_empty() {
        let mut shift = 0;
        let bit_fields = module.md_list(field.bit_fields, |module, bit_field| {
            let list = module.md_open();
            push_name(module, &bit_field.name);
            module.md_push_i32s([tag::OFFSET, shift]);
            push_component(module, layout);
            module.md_push_i32s([tag::BIT_WIDTH, bit_field.width]);
            shift += bit_field.width;
            module.md_close(list)
        });
        push_tagged(module, tag::BIT_FIELDS, bit_fields);
    }
    module.md_close(list)
}

/// Linkers want to know which way each parameter of a library's functions goes.
fn functions(program: &Program, facts: &Facts, module: &mut Module) -> Option<Md> {
    const IN: u32 = 0;
    const OUT: u32 = 1;
    const IN_OUT: u32 = 2;
    if !program.is_library() || facts.functions.is_empty() {
        return None;
    }
    let (list, nothing) = (module.md_open(), module.md_tuple(&[]));
    module.md_push_i32s([OF_FUNCTIONS]);
    let defined = facts.functions.iter().map(|function| (function.source, function.value, function.stage));
    for (source, value, stage) in
        defined.chain(facts.imports.iter().map(|&(source, value)| (source, value, Stage::Library)))
    {
        let is_attributes = |index| index == 1 && stage != Stage::Library;
        let way = |(index, ty): (usize, &Type)| {
            if program.ir.types.pointee(*ty).is_none() || is_attributes(index) { IN } else { IN_OUT }
        };
        // A node's parameters are not its function's.
        let shown = &program.ir.function(source).parameters[..module.function(value).arguments().len()];
        let ways = [OUT].into_iter().chain(shown.iter().enumerate().map(way));
        let parameters = module.md_list(ways, |module, way| {
            let way = module.md_i32(way);
            module.md_tuple(&[way, nothing, nothing])
        });
        let function = module.md_value(value);
        module.md_push([function, parameters]);
    }
    Some(module.md_close(list))
}
