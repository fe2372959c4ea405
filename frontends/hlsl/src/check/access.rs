//! Names, members, elements and swizzles, and which of them can be written.

use dixel_spec::resource::ResourceKind;
use rustc_hash::FxHashMap;

use super::{Among, Checker, Entity, UnknownName, nodes};
use crate::{
    constant::Constant,
    modifiers::Modifiers,
    report::{Diagnostic, Result, Warning, fail, require},
    symbol::Symbol,
    token::Span,
    tree::{Components, ExprId, ExprKind, FunctionId, LocalId, Program, Storage, Use},
    types::{Access, Numeric, Object, ObjectKind, Scalar, Shape, Ty},
};

fn vector_components(name: &str, length: u32) -> Option<Components> {
    let letters = if name.starts_with(['x', 'y', 'z', 'w']) { b"xyzw" } else { b"rgba" };
    let position = |byte| letters[..length as usize].iter().position(|&letter| letter == byte).map(|it| it as u8);
    Components::new(name.bytes().map_while(position)).filter(|components| components.len() == name.len())
}

/// `_m00_m12` counts from zero, and `_11_23` from one.
fn matrix_components(name: &str, rows: u8, columns: u8) -> Option<Components> {
    let (prefix, first): (&[u8], _) = if name.starts_with("_m") { (b"_m", b'0') } else { (b"_", b'1') };
    let parts = name.as_bytes().chunks(prefix.len() + 2);
    let position = |part: &[u8]| {
        let &[row, column] = part.strip_prefix(prefix)? else { return None };
        let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
        (row < rows && column < columns).then(|| row * columns + column)
    };
    Components::new(parts.clone().map_while(position)).filter(|components| components.len() == parts.len())
}

impl Checker<'_> {
    /// A name as a value.
    #[inline(always)]
    pub fn name(&mut self, entity: Entity, name: Symbol, span: Span) -> Result<ExprId> {
        match entity {
            Entity::Local(id) => {
                let local = &self.program.locals[id];
                let is_own = local.function == self.body.function && local.function.is_some();
                require!(is_own, span, "`{}` belongs to another function", self.text(name));
                let ty = local.ty;
                self.program.locals[id].reads += 1;
                Ok(self.add(ExprKind::Local(id), ty, span))
            }
            Entity::Global(id) => {
                self.note_use(Use::Global(id));
                Ok(self.add(ExprKind::Global(id), self.program.globals[id].ty, span))
            }
            Entity::Constant(value, ty) => Ok(self.constant(value, ty, span)),
            Entity::Field(owner, position) => {
                let this = self.this(span).and_then(|this| self.coerce(this, Ty::Struct(owner)));
                let this =
                    this.map_err(|_| Diagnostic::new(format_args!("`{}` needs an object", self.text(name))).at(span))?;
                Ok(self.field(this, position, span))
            }
            Entity::Broken => Err(Diagnostic::repeated()),
            Entity::Functions(_) | Entity::DxFunction(_) => {
                fail!(span, "`{}` is a function, so it must be called", self.text(name))
            }
            Entity::Heap { .. } => fail!(span, "`{}` must be indexed", self.text(name)),
            _ => fail!(span, "expected a value, but `{}` is a type or namespace", self.text(name)),
        }
    }

    pub fn this(&mut self, span: Span) -> Result<ExprId> {
        match self.body.function.map(|function| &self.program.functions[function]) {
            Some(function) if function.has_this() => {
                let this = function.parameters[0];
                Ok(self.add(ExprKind::Local(this), self.program.locals[this].ty, span))
            }
            _ => fail!(span, "only a method that is not static has `this`"),
        }
    }

    pub(super) fn field(&mut self, whole: ExprId, position: u32, span: Span) -> ExprId {
        let Ty::Struct(id) = self.ty(whole) else { return whole };
        self.add(
            ExprKind::Field(whole, position),
            self.program.types.structs[id].fields[position as usize].value_type(),
            span,
        )
    }

    /// A struct, or the one in a `ConstantBuffer`, with what a name means in it.
    pub fn member_of(&mut self, object: ExprId, name: Symbol) -> (ExprId, Option<Entity>) {
        let object = self.contents(object);
        let scope = self.scope_of(self.ty(object)).filter(|_| !matches!(self.ty(object), Ty::Enum(_)));
        (object, scope.and_then(|scope| self.scopes.member(scope, name)))
    }

    /// `object.name`, where `entity` is what the name means in the object's struct.
    pub fn member(&mut self, object: ExprId, entity: Option<Entity>, name: Symbol, name_span: Span) -> Result<ExprId> {
        let (ty, span, text) = (self.ty(object), self.span(object).to(name_span), self.text(name));
        let components = match (ty, entity) {
            (_, Some(Entity::Field(owner, position))) => {
                let object = self.coerce(object, Ty::Struct(owner))?;
                return Ok(self.field(object, position, span));
            }
            (_, Some(entity)) => return self.name(entity, name, name_span),
            (Ty::Numeric(Numeric { shape: Shape::Matrix(rows, columns), .. }), _) => {
                matrix_components(text, rows, columns)
            }
            (Ty::Numeric(numeric), _) if numeric.shape.is_long() => {
                fail!(name_span, "a vector of more than 4 components has no swizzles; use `[]`")
            }
            (Ty::Numeric(numeric), _) => vector_components(text, numeric.count()),
            _ if let Some(length) = self.length(ty).filter(|_| text == "Length") => {
                return Ok(self.constant(Constant::Integer(length.into()), Ty::UINT, span));
            }
            _ => None,
        };
        let (Some(components), Ty::Numeric(numeric)) = (components, ty) else {
            let error = Diagnostic::new(format_args!("{} has no member `{text}`", self.quoted(ty)));
            return Err(error.at(name_span).about(UnknownName { name, among: Among::MembersOf(ty) }));
        };
        let ty = numeric.shaped(Shape::of_components(components.len())).remade();
        Ok(if ty == numeric && ty.count() == 1 {
            object
        } else {
            self.add(ExprKind::Swizzle(object, components), ty, span)
        })
    }

    /// Patches have a `Length`, and until HLSL 2016 so have arrays.
    fn length(&self, ty: Ty) -> Option<u32> {
        self.program.types.length(ty).filter(|_| !ty.is_aggregate() || self.options.version <= crate::Version::V2016)
    }

    /// An index as an `int` or `uint`.
    fn subscript(&mut self, index: ExprId, length: Option<u32>) -> Result<ExprId> {
        let (from, span) = (self.ty(index), self.span(index));
        let Some(numeric) = self.program.types.arithmetic(from).filter(|numeric| numeric.count() == 1) else {
            fail!(span, "an index must be one number, not {}", self.quoted(from))
        };
        let is_signed = numeric.scalar.is_integer() && !numeric.scalar.is_unsigned();
        let index = self.coerce(index, if is_signed { Ty::INT } else { Ty::UINT })?;
        match (self.folded(index), length) {
            (Some(Constant::Integer(at)), Some(length @ 1..)) if !(0..length.into()).contains(&at) => {
                fail!(span, "index {at} is outside the {length} elements")
            }
            _ => Ok(index),
        }
    }

    fn coordinates(&mut self, kind: ResourceKind, coordinates: ExprId) -> Result<ExprId> {
        self.coerce(coordinates, Numeric::new(Scalar::Uint, Shape::of_components(kind.coordinates() as usize)))
    }

    pub fn index(&mut self, whole: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        if let ExprKind::String = self.program[whole].kind {
            return self.character(whole, index, span);
        }
        let (ty, types) = (self.ty(whole), &self.program.types);
        let element = match (ty, types.as_object(ty)) {
            (Ty::Array(id), _) => types.arrays[id].element,
            (Ty::Numeric(numeric), _) if let Some((element, _)) = numeric.elements() => element.into(),
            (_, Some(patch)) if patch.is_patch() => patch.element,
            (_, Some(Object { kind: ObjectKind::Resource(family), element, .. }))
                if (family.kind.is_typed() || family.kind == ResourceKind::StructuredBuffer)
                    && !family.kind.is_cube()
                    && !matches!(family.access, Access::Append | Access::Consume | Access::Attachment) =>
            {
                let index = self.coordinates(family.kind, index)?;
                return Ok(self.add(ExprKind::Index(whole, index), element, span));
            }
            (_, Some(Object { kind: ObjectKind::Node(kind), .. })) => {
                return self.node_element(whole, kind, index, span);
            }
            _ => fail!(span, "{} cannot be indexed", self.quoted(ty)),
        };
        // DXC checks no row of a matrix.
        let index = self.subscript(index, types.length(ty).filter(|_| !ty.is_matrix()))?;
        if let (Some(Constant::Integer(row)), Ty::Numeric(Numeric { shape: Shape::Matrix(rows, _), .. })) =
            (self.folded(index), ty)
            && !(0..rows.into()).contains(&row)
        {
            self.warn(
                Warning::DxcFault,
                span,
                format_args!("row {row} is outside the {rows} rows, so its value is undefined"),
            );
        }
        Ok(self.add(ExprKind::Index(whole, index), element, span))
    }

    /// The bytes of a string literal, and the zero that ends it.
    fn codes(&self, literal: ExprId) -> Vec<Constant> {
        self.unquoted(literal).bytes().chain([0]).map(|byte| Constant::Integer((byte as i8).into())).collect()
    }

    /// A string literal as an array of `int`, which is how functions take one. Anything else stays as it is.
    #[cold]
    pub fn characters(&mut self, literal: ExprId) -> Result<ExprId> {
        let (ExprKind::String, span) = (self.program[literal].kind, self.span(literal)) else { return Ok(literal) };
        let codes: Vec<_> = self.codes(literal).into_iter().map(|code| self.constant(code, Ty::INT, span)).collect();
        let ty = self.program.types.array(Ty::INT, Some(codes.len() as u32)).map_err(|error| error.at(span))?;
        let codes = self.list(&codes);
        Ok(self.add(ExprKind::Construct(codes), ty, span))
    }

    #[cold]
    fn character(&mut self, literal: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        let codes = self.codes(literal);
        let index = self.subscript(index, Some(codes.len() as u32))?;
        if let Some(Constant::Integer(known)) = self.folded(index) {
            return Ok(self.constant(codes[known as usize], Ty::INT, span));
        }
        let table = self.characters(literal)?;
        Ok(self.add(ExprKind::Index(table, index), Ty::INT, span))
    }

    /// Whether `texture.name` is `.mips` or `.sample`, which two indices must follow.
    pub fn has_planes(&self, texture: ExprId, name: Symbol) -> bool {
        self.program.types.family(self.ty(texture)).is_some_and(|family| match self.text(name) {
            "mips" => family.has_levels() && !family.kind.is_cube(),
            "sample" => family.kind.is_multisampled(),
            _ => false,
        })
    }

    pub fn texel(&mut self, texture: ExprId, plane: ExprId, coordinates: ExprId, span: Span) -> Result<ExprId> {
        let Some(Object { kind: ObjectKind::Resource(family), element, .. }) =
            self.program.types.as_object(self.ty(texture))
        else {
            fail!(span, "expected a texture")
        };
        let (plane, coordinates) = (self.coerce(plane, Ty::UINT)?, self.coordinates(family.kind, coordinates)?);
        Ok(self.add(ExprKind::Texel { texture, plane, coordinates }, element, span))
    }

    pub fn heap_entry(&mut self, is_sampler: bool, index: ExprId, span: Span) -> Result<ExprId> {
        let index = self.subscript(index, None)?;
        let ty = self.program.types.object(Object::new(ObjectKind::HeapEntry { is_sampler }, Ty::Void));
        Ok(self.add(ExprKind::HeapEntry(index), ty, span))
    }

    /// Notes that a method may change the variable beneath its object, if there is one.
    pub(super) fn note_method_call(&mut self, object: ExprId, method: FunctionId) {
        match self.program[self.program.root(object)].kind {
            ExprKind::Local(local) => self.method_calls.push((local, method)),
            ExprKind::Global(id) => {
                let global = &mut self.program.globals[id];
                global.is_assigned |= global.storage == Storage::Static && !global.modifiers.contains(Modifiers::CONST);
            }
            _ => {}
        }
    }

    /// Once every body has been read, finds the variables that methods assign, directly or through other methods.
    pub(super) fn settle_method_calls(&mut self) {
        let Program { locals, functions, .. } = &mut self.program;
        // By a method's `this`, the variables that it stands for.
        let mut objects = FxHashMap::<LocalId, Vec<LocalId>>::default();
        let mut assigned = Vec::new();
        for &(variable, method) in &self.method_calls {
            let this = functions[method].parameters[0];
            if locals[this].is_assigned || functions[method].body.is_none() {
                assigned.push(variable);
            } else {
                objects.entry(this).or_default().push(variable);
            }
        }
        while let Some(variable) = assigned.pop() {
            locals[variable].is_assigned = true;
            assigned.extend(objects.remove(&variable).unwrap_or_default());
        }
    }

    pub(super) fn require_assignable(&mut self, target: ExprId) -> Result<()> {
        let (mut root, span) = (target, self.span(target));
        while let Some(whole) = self.program.container(root) {
            if let ExprKind::Swizzle(_, components) = self.program[root].kind {
                let repeats = (1..components.len()).any(|index| components[..index].contains(&components[index]));
                require!(!repeats, span, "a swizzle that repeats a component cannot be assigned");
            }
            root = whole;
        }
        let may_write_uniforms = self.options.backwards_compatible;
        let (name, modifiers, declared) = match self.program[root].kind {
            ExprKind::Local(id) => {
                let local = &mut self.program.locals[id];
                local.is_assigned = true;
                (&self.symbols[local.name], local.modifiers, local.span)
            }
            ExprKind::Global(id) => {
                let global = &mut self.program.globals[id];
                let is_uniform = matches!(global.storage, Storage::Uniform(_));
                require!(
                    !is_uniform || may_write_uniforms,
                    span,
                    "`{}` is uniform, so it cannot be assigned; make it `static`",
                    global.name
                );
                global.is_assigned = true;
                (&*global.name, global.modifiers, global.span)
            }
            ExprKind::Index(resource, _) | ExprKind::Texel { texture: resource, .. } => {
                let (types, ty) = (&self.program.types, self.ty(resource));
                let is_writable = types.family(ty).is_some_and(|family| family.is_writable())
                    || types.node_kind(ty).is_some_and(nodes::has_writable_records);
                require!(is_writable, span, "{} cannot be written", self.quoted(self.ty(resource)));
                return Ok(());
            }
            ExprKind::Assign(..) | ExprKind::Update { gives_old: false, .. } => return Ok(()),
            ExprKind::Constant(_) => fail!(span, "this is a constant, so it cannot be assigned"),
            _ => fail!(span, "this cannot be assigned"),
        };
        if modifiers.contains(Modifiers::CONST) {
            let error = Diagnostic::new(format_args!("`{name}` is constant, so it cannot be assigned"));
            return Err(error.at(span).related(declared, "declared here"));
        }
        Ok(())
    }
}
