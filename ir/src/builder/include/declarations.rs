//! Merging the types and declarations of two modules, by name.
//!
//! One module may have several things of one name, such as the statics of two blocks. Those stay apart.

use dixel_spec::resource::Binding;

use super::Inclusion;
use crate::{
    Code, Constant, ConstantId, Description, Error, Field, Global, GlobalId, Member, NodeData, Operand, Placement,
    PlacementData, Resource, ResourceId, Result, Shape, Span, Type, TypeData, Varying, VaryingData, bail, text,
};

/// What a name means in one of the modules, and where that is said.
type Side = (String, Span);

impl Inclusion<'_> {
    #[cold]
    pub(super) fn conflict(&self, kind: &str, name: &str, ours: Side, theirs: Side) -> Error {
        let place =
            |span, otherwise: &str| self.ours.location(span).map_or(otherwise.to_owned(), |at| format!("at {at}"));
        let (here, there) = (place(ours.1, "in this module"), place(theirs.1, "in the included module"));
        Error::of(Code::Conflict, format_args!("{kind} `{name}` is {} {here}, but {} {there}", ours.0, theirs.0))
            .with_label(ours.1, "this is one of them")
            .with_label(theirs.1, "this is the other")
    }

    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Result<Type> {
        if ty.0 < Type::FIRST_INTERNED {
            return Ok(ty);
        }
        match self.images.types.get(&ty) {
            Some(&known) => Ok(known),
            None => self.merge_type(ty),
        }
    }

    fn merge_type(&mut self, ty: Type) -> Result<Type> {
        let data = match self.theirs.types.other(ty).cloned() {
            Some(TypeData::Array(element, length)) => TypeData::Array(self.ty(element)?, length),
            Some(TypeData::Pointer(pointee, space)) => TypeData::Pointer(self.ty(pointee)?, space),
            Some(TypeData::Node(node)) => TypeData::Node(NodeData { record: self.ty(node.record)?, ..node }),
            Some(TypeData::Struct(name, members)) => {
                let members: Box<[_]> = members.iter().map(|&member| self.ty(member)).collect::<Result<_>>()?;
                self.check_struct(&name, &members)?;
                TypeData::Struct(name, members)
            }
            other => other.unwrap_or(TypeData::Void),
        };
        let known = self.ours.types.len();
        let image = self.ours.types.intern(data)?;
        if self.ours.types.len() > known {
            self.ours
                .types
                .struct_forms
                .extend(self.theirs.types.struct_forms.get(&ty).map(|form| (image, form.clone())));
        }
        if let Some((_, access)) = self.theirs.payloads.iter().find(|(payload, _)| *payload == ty)
            && self.ours.payloads.iter().all(|(payload, _)| *payload != image)
        {
            self.ours.payloads.push((image, access.clone()));
        }
        self.images.types.insert(ty, image);
        Ok(image)
    }

    fn check_struct(&self, name: &str, members: &[Type]) -> Result<()> {
        /// What front ends call a struct that has no name.
        const UNNAMED: &str = "anon";
        let namesakes = || self.ours.types.structs().filter(|&(_, other, _)| other == name && name != UNNAMED);
        if namesakes().any(|(.., others)| others == members) {
            return Ok(());
        }
        let is_theirs = |ty: Type| self.images.types.values().any(|&image| image == ty);
        let Some((.., others)) = namesakes().find(|&(ty, ..)| !is_theirs(ty)) else { return Ok(()) };
        let side = |members: &[Type]| {
            let names: Vec<_> = members.iter().map(|&member| self.ours.types.display(member)).collect();
            (format!("[{}]", names.join(", ")), Span::Nowhere)
        };
        Err(self.conflict("the struct", name, side(others), side(members)))
    }

    /// Ours for an operand of theirs that is declared outside functions.
    pub(super) fn declared(&mut self, operand: Operand) -> Result<Operand> {
        if let Some(&known) = self.images.operands.get(&operand) {
            return Ok(known);
        }
        let image = match operand {
            Operand::Constant(id) => Operand::Constant(self.merge_constant(&self.theirs.constants[id.index()])?),
            Operand::Global(id) => Operand::Global(self.merge_global(&self.theirs.globals[id.index()])?),
            Operand::Resource(id) => Operand::Resource(self.merge_resource(&self.theirs.resources[id.index()])?),
            Operand::Varying(id) => Operand::Varying(self.find_varying(id)?),
            Operand::Placement(id) => Operand::Placement(self.merge_placement(id)?),
            _ => unreachable!("callees are copied first, and nothing else is declared"),
        };
        self.images.operands.insert(operand, image);
        Ok(image)
    }

    fn is_image(&self, ours: Operand) -> bool {
        self.images.operands.values().any(|&image| image == ours)
    }

    fn merge_constant(&mut self, theirs: &Constant) -> Result<ConstantId> {
        let span = self.span(theirs.span);
        let Some(position) = self.ours.constants.iter().position(|it| it.name == theirs.name) else {
            self.ours.constants.push(Constant { span, ..theirs.clone() });
            return Ok(ConstantId::at(self.ours.constants.len() - 1));
        };
        let ours = &self.ours.constants[position];
        if ours.value != theirs.value {
            let (ours, theirs_side) = ((ours.value.to_string(), ours.span), (theirs.value.to_string(), span));
            return Err(self.conflict("the constant", &theirs.name, ours, theirs_side));
        }
        Ok(ConstantId::at(position))
    }

    fn merge_global(&mut self, theirs: &Global) -> Result<GlobalId> {
        let (ty, span) = (self.ty(theirs.ty)?, self.span(theirs.span));
        let all = self.ours.globals.iter().enumerate().map(|(index, global)| (GlobalId::at(index), global));
        let namesakes = all.filter(|&(id, global)| global.name == theirs.name && !self.is_image(Operand::Global(id)));
        match namesakes.min_by_key(|(_, global)| global.ty != ty) {
            Some((id, ours)) if ours.ty == ty => Ok(id),
            Some((_, ours)) => {
                let side = |ty, span| (self.ours.types.display(ty), span);
                Err(self.conflict("the variable", &theirs.name, side(ours.ty, ours.span), side(ty, span)))
            }
            None => {
                let source = theirs.source.as_ref().map(|source| self.variable(source).into());
                self.ours.globals.push(Global { name: theirs.name.clone(), ty, initializer: None, span, source });
                Ok(GlobalId::at(self.ours.globals.len() - 1))
            }
        }
    }

    fn merge_resource(&mut self, theirs: &Resource) -> Result<ResourceId> {
        let copy = Resource { ty: self.ty(theirs.ty)?, span: self.span(theirs.span), ..theirs.clone() };
        let is_namesake = |&id: &ResourceId| {
            self.ours.resources[id.index()].name == copy.name && !self.is_image(Operand::Resource(id))
        };
        let Some(id) = (0..self.ours.resources.len()).map(ResourceId::at).find(is_namesake) else {
            self.ours.resources.push(copy);
            return Ok(ResourceId::at(self.ours.resources.len() - 1));
        };
        let ours = &self.ours.resources[id.index()];
        let conflict = |tell: &dyn Fn(&Resource) -> String| {
            self.conflict("the resource", &copy.name, (tell(ours), ours.span), (tell(&copy), copy.span))
        };
        if ours.ty != copy.ty {
            return Err(conflict(&|it| self.ours.types.display(it.ty)));
        }
        let Some(binding) = shared_binding(ours.binding, copy.binding) else {
            return Err(conflict(&|it| format!("bound with {}", text::write_binding(it.binding))));
        };
        if let Some((one, other)) = ours.description.as_ref().zip(copy.description.as_ref())
            && let Some(difference) = first_difference(one, other)
        {
            let [one, other] = difference;
            return Err(self.conflict("the resource", &copy.name, (one, ours.span), (other, copy.span)));
        }
        let description = ours.description.clone().or(copy.description);
        self.completed.push((id, Resource { binding, description, ..ours.clone() }));
        Ok(id)
    }

    /// Only an entry point can list a varying, so the builder must have declared it.
    fn find_varying(&mut self, id: Varying) -> Result<Varying> {
        let theirs = &self.theirs.varyings[id.index()];
        let (ty, semantic) = (self.ty(theirs.ty)?, theirs.semantic());
        let is_same = |ours: &VaryingData| {
            (ours.direction, ours.stream, ours.ty) == (theirs.direction, theirs.stream, ty)
                && ours.semantic().eq_ignore_ascii_case(&semantic)
        };
        let Some(position) = self.ours.varyings.iter().position(is_same) else {
            let (direction, ty) = (theirs.direction, self.ours.types.display(ty));
            bail!(Conflict, "the included code uses the {direction} `{semantic}` of type {ty}; declare that first")
        };
        Ok(Varying::at(position))
    }

    fn merge_placement(&mut self, id: Placement) -> Result<Placement> {
        let theirs = &self.theirs.placements;
        let mut part = |part: Option<Placement>| match part.map(|id| self.declared(Operand::Placement(id))) {
            Some(Ok(Operand::Placement(image))) => Ok(Some(image)),
            other => other.transpose().map(|_| None),
        };
        let data = match theirs[id] {
            PlacementData::Nowhere => PlacementData::Nowhere,
            PlacementData::Elements { stride, each } => PlacementData::Elements { stride, each: part(each)? },
            PlacementData::Members(ref members) => PlacementData::Members(
                members.iter().map(|&(offset, each)| Ok((offset, part(each)?))).collect::<Result<_>>()?,
            ),
        };
        let ty = self.ty(theirs.type_of(id))?;
        self.ours.placements.intern(&self.ours.types, ty, data)
    }
}

/// The registers of a resource, if the two sides agree or one leaves them open.
fn shared_binding(ours: Binding, theirs: Binding) -> Option<Binding> {
    let admits = |open: Binding, other: Binding| {
        let has_space = open == Binding::AUTOMATIC.array(open.count()) || open.space() == other.space();
        open == other || (open.is_automatic() && open.count() == other.count() && has_space)
    };
    admits(theirs, ours).then_some(ours).or(admits(ours, theirs).then_some(theirs))
}

/// Where two descriptions of a buffer first put different things, in the words of each. Names do not count.
fn first_difference(one: &Description, other: &Description) -> Option<[String; 2]> {
    let [ones, others] = [one, other].map(|description| {
        let mut all = Vec::new();
        description.fields("").for_each(|field| list_leaves(field, 0, &mut all));
        all
    });
    let position = ones.iter().zip(&others).position(|(one, other)| (one.1, &one.2) != (other.1, &other.2))?;
    Some(
        [&ones[position], &others[position]]
            .map(|(name, offset, ty)| format!("holding `{name}`, a {ty} at byte {offset},")),
    )
}

/// The name, offset and type of each member that is no struct. An array counts by its first element.
fn list_leaves<'a>(field: Field<'a>, start: u32, all: &mut Vec<(&'a str, u32, String)>) {
    let offset = start.saturating_add(field.offset);
    match field.layout.innermost().shape() {
        _ if field.layout.innermost().is_object() => {}
        Shape::Struct(_, members) => members.iter().map(Member::field).for_each(|it| list_leaves(it, offset, all)),
        _ => all.push((field.name, offset, text::write_layout(field.layout))),
    }
}
