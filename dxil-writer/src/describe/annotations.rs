//! `dx.typeAnnotations`: the members of buffers for reflection, and the parameters of functions for linkers.

use dixel_ir::{Member, Shape, Type};
use dixel_spec::{
    Coded,
    triple::{Stage, Target, ValidatorVersion},
};
use rustc_hash::FxHashSet;

use crate::{
    facts::{Facts, UsedResource},
    low::{Md, Module, Ty},
    lower::Handles,
    program::Program,
    resource_types::{described_struct, layout_type, size_in_rows},
    signature::component_type,
};

#[derive(Clone, Copy)]
enum Tag {
    Matrix = 2,
    Offset = 3,
    Name = 6,
    Component = 7,
    Used = 9,
}

pub fn write(program: &Program, facts: &Facts, module: &mut Module, handles: &Handles) {
    let lists = [structs(program, facts, module, handles), functions(program, facts, module)];
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    if !lists.is_empty() {
        module.md_named("dx.typeAnnotations", &lists);
    }
}

fn structs(program: &Program, facts: &Facts, module: &mut Module, handles: &Handles) -> Option<Md> {
    const OF_STRUCTS: u32 = 0;
    if !program.keeps_names() {
        return None;
    }
    let mut reads: Vec<_> = (handles.reads.iter())
        .filter(|&&(value, ..)| module.is_live(value))
        .map(|&(_, resource, offset)| (resource, offset))
        .collect();
    reads.sort_unstable();
    let mut all =
        Structs { target: program.target, list: vec![module.md_i32(OF_STRUCTS)], seen: FxHashSet::default(), module };
    // A struct has one annotation. Only constant buffers take their offsets from it, so they go first.
    let with_rows = |has_rows| facts.resources.iter().filter(move |resource| resource.ty.kind.has_rows() == has_rows);
    for &UsedResource { source, ty, record } in with_rows(true).chain(with_rows(false)) {
        let Some(description) = &program.ir.resources[source.index()].description else { continue };
        let whole = described_struct(all.module, all.target, record.name, ty, description);
        let members = description.members(if ty.kind.has_rows() { record.name } else { "h" });
        let is_read = |start: u32, size: u32| {
            let next = reads.get(reads.partition_point(|&read| read < (source, start)));
            next.is_some_and(|&read| read < (source, start.saturating_add(size)))
        };
        all.annotate(whole, &members, ty.kind.has_rows().then_some(ty.bytes), &is_read);
    }
    (all.list.len() > 1).then(|| all.module.md_tuple(&all.list))
}

struct Structs<'a> {
    target: Target,
    module: &'a mut Module,
    list: Vec<Md>,
    seen: FxHashSet<Ty>,
}

impl Structs<'_> {
    fn annotate(&mut self, ty: Ty, members: &[Member], size: Option<u32>, is_read: &dyn Fn(u32, u32) -> bool) {
        if !self.seen.insert(ty) {
            return;
        }
        let (mut fields, mut end) = (vec![Md::NULL], 0);
        for member in members {
            let size = size_in_rows(&member.layout, self.target);
            end = member.offset.saturating_add(size).max(end);
            fields.push(self.field(member, is_read(member.offset, size)));
        }
        fields[0] = self.module.md_i32(size.unwrap_or(end));
        let instance = self.module.undef(ty);
        self.list.extend([self.module.md_value(instance), self.module.md_tuple(&fields)]);
    }

    fn field(&mut self, member: &Member, is_used: bool) -> Md {
        let layout = member.layout.innermost();
        let scalar = match layout.shape() {
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) | Shape::Matrix { scalar, .. } => {
                scalar.numeric().map(|it| it.scalar)
            }
            Shape::Struct(_, members) => {
                let ty = layout_type(self.module, self.target, layout);
                self.annotate(ty, members, None, &|_, _| false);
                None
            }
            Shape::Array(..) => None,
        };
        let module = &mut *self.module;
        let matrix = match *layout.shape() {
            Shape::Matrix { rows, columns, row_major, .. } => {
                Some(module.md_i32s([rows, columns, 2 - u32::from(row_major)]))
            }
            _ => None,
        };
        let properties = [
            (Tag::Name, Some(module.md_string(&member.name))),
            (Tag::Matrix, matrix),
            (Tag::Offset, Some(module.md_i32(member.offset))),
            (Tag::Component, scalar.map(|scalar| module.md_i32(component_type(scalar).code()))),
            (
                Tag::Used,
                (is_used && self.target.follows(ValidatorVersion::V1_5)).then(|| module.md_number(Ty::I1, true)),
            ),
        ];
        let pairs =
            properties.into_iter().filter_map(|(tag, value)| value.map(|value| [module.md_i32(tag as u32), value]));
        let pairs: Vec<_> = pairs.flatten().collect();
        module.md_tuple(&pairs)
    }
}

/// Linkers want to know which way each parameter of a library's functions goes.
fn functions(program: &Program, facts: &Facts, module: &mut Module) -> Option<Md> {
    const OF_FUNCTIONS: u32 = 1;
    const IN: u32 = 0;
    const OUT: u32 = 1;
    const IN_OUT: u32 = 2;
    if !program.is_library() || facts.functions.is_empty() {
        return None;
    }
    let (mut annotations, nothing) = (vec![module.md_i32(OF_FUNCTIONS)], module.md_tuple(&[]));
    let defined = facts.functions.iter().map(|function| (function.source, function.value, function.stage));
    for (source, value, stage) in
        defined.chain(facts.imports.iter().map(|&(source, value)| (source, value, Stage::Library)))
    {
        let is_attributes = |index| index == 1 && stage != Stage::Library;
        let way =
            |(index, ty): (usize, &Type)| if ty.numeric().is_some() || is_attributes(index) { IN } else { IN_OUT };
        let ways = [OUT].into_iter().chain(program.ir.function(source).parameters.iter().enumerate().map(way));
        let annotate = |way| {
            let way = module.md_i32(way);
            module.md_tuple(&[way, nothing, nothing])
        };
        let parameters: Vec<_> = ways.map(annotate).collect();
        annotations.extend([module.md_value(value), module.md_tuple(&parameters)]);
    }
    Some(module.md_tuple(&annotations))
}
