//! Resources and their contents as the source declares them. Reflection, tools and DXC's linker go by this.

use std::borrow::Cow;

use dixel_ir::{Layout, Member, Result, Type, Value};
use dixel_spec::{mangling, resource::ResourceKind, triple::Stage};

use super::{Converter, mangle, types::ir_scalar};
use crate::{
    layout::Rules,
    modifiers::Modifiers,
    tree::{Block, GlobalId},
    types::{Family, Numeric, Object, Shape, StructId, Ty},
};

impl Converter<'_> {
    /// `variables` have their offsets.
    pub(super) fn describe_block(
        &mut self,
        buffer: Value,
        block: &Block,
        variables: impl Iterator<Item = (GlobalId, u32)>,
    ) -> Result<()> {
        let members = variables.filter_map(|(id, offset)| {
            let global = &self.program.globals[id];
            let inside_block = &global.namespaces[..global.namespaces.len().saturating_sub(block.depth)];
            let qualify = |name: Cow<_>, &namespace| format!("{}::{name}", &self.symbols[namespace]).into();
            let name = inside_block.iter().fold(Cow::from(&global.name), qualify);
            Some(Member::new(&name, offset, self.layout(global.ty, Rules::Rows)?))
        });
        let class = Layout::structure(&block.name, members);
        self.describe(buffer, class, Vec::new(), &block.name)
    }

    /// `global` is the variable that the resource is, unless it is part of one.
    pub(super) fn describe_resource(
        &mut self,
        resource: Value,
        name: &str,
        ty: Ty,
        global: Option<GlobalId>,
    ) -> Result<()> {
        let single = self.types.innermost(ty).0;
        let (object, family) = self.resource_of(single)?;
        // Only a linker cares for the class of a resource that has no members and at most one dimension.
        let has_members = family.is_view_of_constants() || family.kind == ResourceKind::StructuredBuffer;
        let is_grid = self.types.as_array(ty).is_some_and(|array| matches!(array.element, Ty::Array(_)));
        if !self.is_linked() && !has_members && !is_grid {
            return Ok(());
        }
        let Some(class) = self.class(single, object, family, name) else { return Ok(()) };
        let arrays = std::iter::successors(self.types.as_array(ty), |array| self.types.as_array(array.element));
        let lengths = arrays.map(|array| array.length.unwrap_or(0)).collect();
        let is_mangled = self.is_linked() && !family.is_view_of_constants();
        let mangled = global.filter(|_| is_mangled).and_then(|global| self.mangled_variable(global));
        self.describe(resource, class, lengths, mangled.as_deref().unwrap_or(name))
    }

    fn is_linked(&self) -> bool {
        self.target.stage() == Stage::Library || self.options.yields_functions
    }

    fn describe(&mut self, resource: Value, class: Layout, lengths: Vec<u32>, symbol: &str) -> Result<()> {
        let symbol = self.is_linked().then(|| symbol.to_owned());
        let described = self.b.describe_declared(resource, class, lengths, symbol);
        // A buffer that is past the limits of reflection still compiles without it.
        if self.target.reflects() { described } else { Ok(()) }
    }

    fn mangled_variable(&self, id: GlobalId) -> Option<String> {
        let global = &self.program.globals[id];
        let namespaces = global.namespaces.iter().map(|&namespace| &self.symbols[namespace]);
        let path: Vec<_> = [global.name.as_str()].into_iter().chain(namespaces).collect();
        let ty = mangle::variable_type(self.types, global.ty).ok()?;
        Some(mangling::variable(&path, &ty, global.modifiers.contains(Modifiers::CONST)))
    }

    /// The class of the resource `name`, which is of type `ty`.
    fn class(&self, ty: Ty, object: Object, family: Family, name: &str) -> Option<Layout> {
        if family.is_view_of_constants() {
            return Some(Layout::structure(name, [Member::new(name, 0, self.layout(object.element, Rules::Rows)?)]));
        }
        let word = || Member::new("h", 0, Layout::scalar(Type::U32));
        let class_name = match mangle::linked_type(self.types, ty) {
            Ok(linked) => linked.to_string(),
            Err(_) => format!("{}<{name}>", family.name()),
        };
        let element = match family.has_element() {
            true => Member::new("h", 0, self.layout(self.structured_element(object.element), Rules::Natural)?),
            false => word(),
        };
        // These are the types of `texture.mips` and `texture.sample`.
        let planes = match family.kind {
            kind if kind.is_multisampled() => Some("sample"),
            kind => (family.has_levels() && !kind.is_cube()).then_some("mips"),
        };
        let planes = planes.map(|member| {
            Member::new(member, 0, Layout::structure(&format!("{class_name}::{member}_type"), [word()]).into_class())
        });
        let class = Layout::structure(&class_name, [element].into_iter().chain(planes));
        Some(if object.arguments().is_empty() { class } else { class.into_class() })
    }

    /// `None` for what has no members and no numbers.
    fn layout(&self, ty: Ty, rules: Rules) -> Option<Layout> {
        match (ty, self.types.as_stored(ty)) {
            (_, Some(numeric)) => Some(self.numeric_layout(numeric)),
            (Ty::Array(id), _) if !self.types.is_empty_array(ty) => {
                let array = self.types.arrays[id];
                Some(self.layout(array.element, rules)?.array(array.length?))
            }
            (Ty::Struct(id), _) => Some(self.struct_layout(id, rules)),
            _ => {
                let (object, family) = self.resource_of(ty).ok()?;
                Some(self.class(ty, object, family, family.name())?.into_object())
            }
        }
    }

    fn numeric_layout(&self, numeric: Numeric) -> Layout {
        let scalar = ir_scalar(numeric.scalar).ty();
        match numeric.shape {
            Shape::Scalar => Layout::scalar(scalar),
            Shape::Vector(length) => Layout::vector(scalar, length.into()),
            Shape::Matrix(rows, columns) => {
                let stored = if self.layouts.is_row_major(numeric) { Layout::row_major } else { Layout::column_major };
                stored(scalar.matrix(columns.into(), rows.into()))
            }
        }
    }

    fn struct_layout(&self, id: StructId, rules: Rules) -> Layout {
        let (declared, placed) = (&self.types.structs[id], self.layouts.of_struct(id, rules));
        // Bit fields share a member.
        let members = declared.fields.chunk_by(|one, next| one.member == next.member).filter_map(|fields| {
            let first = &fields[0];
            let name = if first.bits.is_some() { "" } else { self.types.field_name(first, self.symbols) };
            let mut member = Member::new(name, placed.offsets[first.member as usize], self.layout(first.ty, rules)?);
            for field in fields {
                if let Some(bits) = field.bits {
                    member.push_bit_field(&self.symbols[field.name], bits.width.into());
                }
            }
            Some(member)
        });
        let layout = Layout::structure(&mangle::struct_name(self.types, id), members);
        if declared.is_class { layout.into_class() } else { layout }
    }
}
