//! Annotations: the members of buffers for reflection, the parameters of functions for linkers, and the qualifiers of
//! ray payloads for drivers.

use arrayvec::ArrayVec;
use dixel_ir::{Field, Layout, Member, Shape, Type, heap_sort};
use dixel_spec::{
    Coded,
    tags::{
        annotations::{OF_FUNCTIONS, OF_STRUCTS},
        field as tag, payload,
    },
    triple::{ShaderModel, Stage, Target, ValidatorVersion},
};

use crate::{
    bind::UsedResource,
    facts::Facts,
    low::{Md, Module, Ty},
    lower::{Handles, whole_type},
    program::Program,
    resource_types::{described_struct, layout_type, size_in_rows},
    signature::component_type,
};

pub fn write(program: &Program, facts: &Facts, module: &mut Module, handles: &Handles) {
    let lists = [structs(program, facts, module, handles), functions(program, facts, module)];
    let lists: ArrayVec<_, 2> = lists.into_iter().flatten().collect();
    if !lists.is_empty() {
        module.md_named("dx.typeAnnotations", &lists);
    }
    if program.is_library() && program.target.shader_model() >= ShaderModel::V6_6 && !program.ir.payloads.is_empty() {
        let list = payloads(program, module);
        module.md_named("dx.dxrPayloadAnnotations", &[list]);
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

fn structs(program: &Program, facts: &Facts, module: &mut Module, handles: &Handles) -> Option<Md> {
    let is_described = |resource: &UsedResource| program.ir.resources[resource.source.index()].description.is_some();
    if !program.keeps_names() || !facts.resources.iter().any(is_described) {
        return None;
    }
    let mut reads = Vec::with_capacity(handles.reads.len());
    reads.extend(
        handles.reads.iter().filter(|&&(value, ..)| module.is_live(value)).map(|&(_, source, at)| (source, at)),
    );
    heap_sort(&mut reads);
    let (list, seen) = (module.md_open(), vec![false; module.types.len()]);
    module.md_push_i32s([OF_STRUCTS]);
    let mut all = Structs { target: program.target, seen, module };
    // A struct has one annotation. Only constant buffers take their offsets from it, so they go first.
    let with_rows = |has_rows| facts.resources.iter().filter(move |resource| resource.ty.kind.has_rows() == has_rows);
    for &UsedResource { source, ty, record, .. } in with_rows(true).chain(with_rows(false)) {
        let Some(description) = &program.ir.resources[source.index()].description else { continue };
        let whole = described_struct(all.module, all.target, record.name, ty, description);
        let fields = || description.fields(if ty.kind.has_rows() { record.name } else { "h" });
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
    module: &'a mut Module,
    /// By type. The resources' metadata has made every type already.
    seen: Vec<bool>,
}

impl Structs<'_> {
    /// Pushes a struct and its annotation, after those of the structs inside it.
    fn annotate<'a, Fields: Iterator<Item = Field<'a>>>(
        &mut self,
        ty: Ty,
        fields: impl Fn() -> Fields,
        size: Option<u32>,
        is_read: &dyn Fn(u32, u32) -> bool,
    ) {
        if std::mem::replace(&mut self.seen[ty.0 as usize], true) {
            return;
        }
        fields().for_each(|field| self.annotate_if_struct(field.layout.innermost()));
        let (list, target) = (self.module.md_open(), self.target);
        let end = |field: Field| field.offset.saturating_add(size_in_rows(field.layout, target));
        self.module.md_push_i32s([size.or_else(|| fields().map(end).max()).unwrap_or(0)]);
        for field in fields() {
            let node = self.field(field, is_read(field.offset, end(field)));
            self.module.md_push([node]);
        }
        let (annotation, instance) = (self.module.md_close(list), self.module.undef(ty));
        let instance = self.module.md_value(instance);
        self.module.md_push([instance, annotation]);
    }

    fn annotate_if_struct(&mut self, layout: &Layout) {
        if let Shape::Struct(_, members) = layout.shape() {
            let ty = layout_type(self.module, self.target, layout);
            self.annotate(ty, || members.iter().map(Member::field), None, &|_, _| false);
        }
    }

    fn field(&mut self, member: Field, is_used: bool) -> Md {
        let layout = member.layout.innermost();
        let scalar = match layout.shape() {
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) | Shape::Matrix { scalar, .. } => {
                scalar.numeric().map(|it| it.scalar)
            }
            Shape::Array(..) | Shape::Struct(..) => None,
        };
        let module = &mut *self.module;
        let matrix = match *layout.shape() {
            Shape::Matrix { rows, columns, row_major, .. } => {
                Some(module.md_i32s([rows, columns, 2 - u32::from(row_major)]))
            }
            _ => None,
        };
        let properties = [
            (tag::NAME, Some(module.md_string(member.name))),
            (tag::MATRIX, matrix),
            (tag::OFFSET, Some(module.md_i32(member.offset))),
            (tag::COMPONENT, scalar.map(|scalar| module.md_i32(component_type(scalar).code()))),
            (
                tag::IS_USED,
                (is_used && self.target.follows(ValidatorVersion::V1_5)).then(|| module.md_number(Ty::I1, true)),
            ),
        ];
        let pairs = properties.into_iter().filter_map(|(tag, value)| value.map(|value| [module.md_i32(tag), value]));
        let pairs: ArrayVec<_, 10> = pairs.flatten().collect();
        module.md_tuple(&pairs)
    }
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
