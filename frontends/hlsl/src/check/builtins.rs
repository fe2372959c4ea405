//! Calls of intrinsics, and of the methods of built-in types.

use dixel_ir::op::Op;
use dixel_spec::resource::ResourceKind;

use super::{Among, Checker, UnknownName, generics::check_micromap_flags};
use crate::{
    Version,
    arena::Few,
    builtin::{self, Action, Class, Intrinsic, Method, Parameter, Pattern, Signature},
    constant::Constant,
    fold,
    report::{Diagnostic, Result, require},
    symbol::Symbol,
    token::Span,
    tree::{ExprId, ExprKind},
    types::{Access, Family, Numeric, Object, ObjectKind, Scalar, Shape, Ty},
};

/// The member of a class that stands for a scalar.
fn admitted(class: Class, scalar: Scalar) -> Option<Scalar> {
    use Scalar::*;
    let is_packed = matches!(scalar, PackedInt8 | PackedUint8);
    Some(match (class, scalar) {
        (Class::Only(only), _) => only,
        (Class::Numbers, Bool) | (Class::Narrow, Double) => Float,
        (Class::Narrow | Class::Floats, _) if !scalar.is_float() => Float,
        (Class::Integers, _) if !scalar.is_integer() || scalar.is_minimum_precision() => Int,
        (Class::Signed, _) => return matches!(scalar, Int | Int16).then_some(scalar),
        (Class::Unsigned, LiteralInt) => Uint,
        (Class::Unsigned, _) => return matches!(scalar, Uint | Uint64).then_some(scalar),
        (Class::Double, _) => return matches!(scalar, Double | LiteralFloat).then_some(Double),
        (Class::Width(bits), _) => return (scalar.bits() == bits && !scalar.is_minimum_precision()).then_some(scalar),
        _ if is_packed => Uint,
        _ => scalar,
    })
}

/// The member of a class that stands for a literal which would be a `standalone` by itself.
fn admitted_literal(class: Class, standalone: Scalar) -> Option<Scalar> {
    admitted(class, standalone).or(match class {
        Class::Width(16) => Some(Scalar::Float16),
        Class::Width(_) => Some(Scalar::Float),
        Class::Signed => Some(Scalar::Int),
        _ => None,
    })
}

/// The shapes of the operands of `mul`, and of its result.
fn product_shapes(a: Shape, b: Shape) -> [Shape; 3] {
    use Shape::*;
    let shared = |length: u16, side: u8| if length == 1 { side } else { length.min(side.into()) as u8 };
    match (a, b) {
        (Scalar, other) | (other, Scalar) => [other; 3],

        (Vector(a), Vector(b)) => {
            let length = if a.min(b) == 1 { a.max(b) } else { a.min(b) };
            [Vector(length), Vector(length), Scalar]
        }
        (Vector(length), Matrix(rows, columns)) => {
            let inner = shared(length, rows);
            [Vector(inner.into()), Matrix(inner, columns), Vector(columns.into())]
        }
        (Matrix(rows, columns), Vector(length)) => {
            let inner = shared(length, columns);
            [Matrix(rows, inner), Vector(inner.into()), Vector(rows.into())]
        }
        (Matrix(rows, left), Matrix(right, columns)) => {
            [Matrix(rows, left.min(right)), Matrix(left.min(right), columns), Matrix(rows, columns)]
        }
    }
}

impl Checker<'_> {
    /// `None` if the name is no intrinsic's.
    pub fn call_intrinsic(&mut self, name: Symbol, arguments: &[ExprId], span: Span) -> Option<Result<ExprId>> {
        let intrinsic = builtin::intrinsic(self.text(name), arguments.len())?;
        let signature =
            self.instantiate(intrinsic, name, arguments).filter(|signature| self.accepts(signature, arguments));
        Some(signature.ok_or_else(|| self.no_form(name, arguments, span)).and_then(|signature| {
            let mut passed = self.pass(&signature, None, arguments)?;
            let result = signature.result.numeric().map_or(signature.result, |numeric| numeric.remade().into());
            match intrinsic.action {
                Action::IsHelperLane => self.program.asks_for_helper_lanes = true,

                Action::Interpolate(_) => {
                    passed[0] = arguments[0];
                    self.note_needs_place(arguments[0]);
                }
                _ => {}
            }
            let is_scalar = |&argument: &ExprId| {
                self.program.types.arithmetic(self.ty(argument)).is_some_and(|it| it.shape == Shape::Scalar)
            };
            let is_scaling = intrinsic.action == Action::Mul && arguments.iter().any(is_scalar);
            let action = if is_scaling { Action::Op(Op::Mul) } else { intrinsic.action };
            let call = self.folded_call(action, &passed, result, span).unwrap_or_else(|| {
                let passed = self.list(&passed);
                self.add(ExprKind::Intrinsic(action, passed), result, span)
            });
            passed.retain(|&mut operand| self.ty(operand).numeric().is_some_and(|it| it.scalar.is_literal()));
            Ok(self.spelled_from(call, &passed, false))
        }))
    }

    /// The result of a call that DXC folds as it generates code.
    fn folded_call(&mut self, action: Action, arguments: &[ExprId], result: Ty, span: Span) -> Option<ExprId> {
        let (from, to) = (self.ty(*arguments.first()?).numeric()?, result.numeric()?);
        if from.shape != to.shape || (from.scalar.is_float() && from.scalar.bits() == 16) {
            return None;
        }
        let component = |position| {
            let operands = arguments.iter().map(|&argument| {
                (self.ty(argument).numeric()?.shape == to.shape).then(|| self.immediate(argument, position))?
            });
            fold::early(action, from.scalar, &operands.collect::<Option<Few<_>>>()?, self.options.version)
        };
        let values = (0..to.count()).map(component).collect::<Option<Few<_>>>()?;
        if !matches!(action, Action::Op(Op::Min | Op::Max)) {
            self.latest_folded_call = Some(span);
        }
        let parts: Few<_> = values.iter().map(|&value| self.constant(value, Ty::scalar(to.scalar), span)).collect();
        if to.shape == Shape::Scalar {
            return Some(parts[0]);
        }
        let is_uniform = to.scalar.is_literal() && values.iter().all(|&value| value == values[0]);
        let kind = if is_uniform { ExprKind::Convert(parts[0]) } else { ExprKind::Construct(self.list(&parts)) };
        Some(self.add(kind, result, span))
    }

    /// Whether a constant was folded from a call, which makes it no constant to C++.
    pub(super) fn has_folded_call(&self, value: ExprId) -> bool {
        self.latest_folded_call.is_some_and(|call| self.span(value).range().contains(&call.range().start))
    }

    #[cold]
    pub(super) fn no_form(&self, name: Symbol, arguments: &[ExprId], span: Span) -> Diagnostic {
        Diagnostic::new(format_args!("no form of `{}` takes {}", self.text(name), self.describe_arguments(arguments)))
            .at(span)
    }

    fn generic_type(&self, intrinsic: Intrinsic, arguments: &[ExprId]) -> Option<Numeric> {
        let (mut scalar, mut shape) = (None, Shape::Scalar);
        let keeps_literals = !matches!(intrinsic.result, Pattern::Shaped(_) | Pattern::Fixed(_));
        for (pattern, &argument) in
            intrinsic.parameters.iter().zip(arguments).filter(|(it, _)| !matches!(it, Pattern::Fixed(_)))
        {
            let given = self.program.types.arithmetic(self.ty(argument))?;
            if !matches!(pattern, Pattern::Shaped(_) | Pattern::OutShaped(_)) {
                let own = if given.scalar.is_literal() && !keeps_literals {
                    admitted_literal(intrinsic.class, self.standalone_type(argument, given.scalar))?
                } else {
                    given.scalar
                };
                scalar = Some(scalar.map_or(own, |scalar: Scalar| scalar.combined(own)));
            }
            shape = match (pattern, given.shape) {
                (Pattern::Element | Pattern::Elements(_), _) => shape,
                (Pattern::Vector, Shape::Matrix(1, length) | Shape::Matrix(length, 1)) => {
                    Shape::Vector(length.into()).combined(shape)?
                }
                (Pattern::Vector, Shape::Matrix(..)) => return None,
                _ => given.shape.combined(shape)?,
            };
        }
        Some(Numeric::new(admitted(intrinsic.class, scalar.unwrap_or(Scalar::Uint))?, shape))
    }

    fn instantiate(&self, intrinsic: Intrinsic, name: Symbol, arguments: &[ExprId]) -> Option<Signature> {
        let types = &self.program.types;
        let plain = |parameters: &[Ty], result| {
            Some(Signature {
                parameters: parameters.iter().map(|&ty| Parameter::In(ty)).collect(),
                optional: 0,
                result,
            })
        };
        match (intrinsic.action, arguments) {
            (Action::Atomic(op), &[target, ..]) => {
                let scalar = self.ty(target).numeric().filter(|numeric| numeric.count() == 1)?.scalar;
                let fits = match scalar {
                    Scalar::Float => op == Op::AtomicExchange || self.text(name).ends_with("Bitwise"),
                    _ => scalar.is_integer() && scalar.bits() >= 32 && !self.text(name).ends_with("Bitwise"),
                };
                return fits.then(|| Signature::atomic(self.text(name), Parameter::Place, scalar));
            }
            (Action::Op(Op::Select), &[_, first, _]) if types.family(self.ty(first)).is_some() => {
                return plain(&[Ty::BOOL, self.ty(first), self.ty(first)], self.ty(first));
            }
            _ => {}
        }
        let generic = self.generic_type(intrinsic, arguments)?;
        let resolve = |pattern| match pattern {
            Pattern::Generic | Pattern::Vector => Parameter::In(generic.into()),
            Pattern::Element => Parameter::In(Ty::scalar(generic.scalar)),
            Pattern::Elements(length) => Parameter::In(generic.shaped(Shape::Vector(length)).into()),
            Pattern::Shaped(scalar) => Parameter::In(generic.of(scalar).into()),
            Pattern::OutGeneric => Parameter::Out(generic.into()),
            Pattern::OutShaped(scalar) => Parameter::Out(generic.of(scalar).into()),
            Pattern::Fixed(parameter) => parameter,
        };
        let Parameter::In(result) = resolve(intrinsic.result) else { return None };
        let result = match (intrinsic.action, generic.shape, arguments) {
            (Action::Mul, _, &[a, b]) => {
                let shapes = product_shapes(types.arithmetic(self.ty(a))?.shape, types.arithmetic(self.ty(b))?.shape);
                let [a, b, result] = shapes.map(|shape| generic.shaped(shape).into());
                return plain(&[a, b], result);
            }
            (Action::Op(Op::Transpose), Shape::Matrix(rows, columns), _) => {
                generic.shaped(Shape::Matrix(columns, rows)).into()
            }
            (Action::Op(Op::Determinant), Shape::Matrix(rows, columns), _) if rows == columns => result,
            (Action::AddUint64, Shape::Vector(2 | 4), _) => result,
            (Action::Op(Op::Transpose | Op::Determinant) | Action::AddUint64, ..) => return None,
            _ => result,
        };
        Some(Signature {
            parameters: intrinsic.parameters.iter().map(|&pattern| resolve(pattern)).collect(),
            optional: 0,
            result,
        })
    }

    pub(super) fn accepts(&self, signature: &Signature, arguments: &[ExprId]) -> bool {
        let (types, most) = (&self.program.types, signature.parameters.len());
        let fits = |(&parameter, &argument): (&Parameter, &ExprId)| {
            let ty = self.ty(argument);
            let kind = types.as_object(ty).map(|object| object.kind);
            match (parameter, kind) {
                (Parameter::In(wanted), _) => self.converts(ty, wanted),
                (Parameter::Out(given), _) => self.converts(given, ty),
                (Parameter::Struct { .. }, _) => {
                    matches!(ty, Ty::Struct(_)) || types.family(ty).is_some_and(Family::is_view_of_constants)
                }
                (
                    Parameter::Sampler { compares },
                    Some(ObjectKind::Resource(Family { kind: ResourceKind::Sampler, access })),
                ) => compares.is_none_or(|compares| compares == (access == Access::Compare)),
                (Parameter::Sampler { .. }, _) => kind == Some(ObjectKind::HeapEntry { is_sampler: true }),
                (Parameter::Scene, Some(ObjectKind::Resource(family))) => {
                    family.kind == ResourceKind::AccelerationStructure
                }
                (Parameter::Scene, _) => kind == Some(ObjectKind::HeapEntry { is_sampler: false }),
                (Parameter::Texture(wanted), _) => {
                    kind == Some(ObjectKind::Resource(Family { kind: wanted, access: Access::Read }))
                }
                (Parameter::Query, _) => kind == Some(ObjectKind::RayQuery),
                (Parameter::Ray, _) => matches!(ty, Ty::Struct(id) if types.structs[id].name == "RayDesc"),
                (Parameter::Place | Parameter::Any, _) => !ty.is_void(),
            }
        };
        (most - signature.optional..=most).contains(&arguments.len())
            && signature.parameters.iter().zip(arguments).all(fits)
    }

    fn note_needs_place(&mut self, argument: ExprId) {
        if let Some(local) = self.program.root_local(argument) {
            self.program.locals[local].needs_place = true;
        }
    }

    pub(super) fn pass(
        &mut self,
        signature: &Signature,
        object: Option<ExprId>,
        arguments: &[ExprId],
    ) -> Result<Few<ExprId>> {
        let mut passed = Few::from_iter(object);
        for (&parameter, &argument) in signature.parameters.iter().zip(arguments) {
            let mut resource = |kind, access| {
                let ty =
                    self.program.types.object(Object::new(ObjectKind::Resource(Family { kind, access }), Ty::Void));
                if self.program.types.family(self.ty(argument)).is_some() {
                    argument
                } else {
                    self.converted(argument, ty)
                }
            };
            passed.push(match parameter {
                Parameter::Sampler { compares: Some(true) } => resource(ResourceKind::Sampler, Access::Compare),
                Parameter::Sampler { .. } => resource(ResourceKind::Sampler, Access::Read),
                Parameter::Scene => resource(ResourceKind::AccelerationStructure, Access::Read),
                Parameter::In(ty) => self.coerce(argument, ty)?,
                Parameter::Out(_) | Parameter::Struct { is_written: true } => {
                    self.require_assignable(argument).map(|()| argument)?
                }
                Parameter::Place => {
                    self.note_needs_place(argument);
                    self.require_assignable(argument).map(|()| argument)?
                }
                Parameter::Struct { .. } => self.contents(argument),
                Parameter::Texture(_) | Parameter::Ray | Parameter::Query | Parameter::Any => argument,
            });
        }
        Ok(passed)
    }

    /// The type of a literal that is the second argument of a method.
    fn literal_operand(&self, method: &str, argument: ExprId, ty: Numeric) -> Scalar {
        match (method, ty.scalar, ty.shape) {
            ("Store", Scalar::LiteralInt, Shape::Scalar) => Scalar::Uint,
            ("Store", _, Shape::Scalar) => Scalar::Float,
            // DXC gives no type to a vector of literals, and so stores all their bits.
            ("Store", Scalar::LiteralInt, _) => Scalar::Int64,
            ("Store", ..) => Scalar::Double,
            _ => self.standalone_type(argument, ty.scalar),
        }
    }

    /// `given` is the `T` of `Load<T>` or `Store<T>`.
    pub fn call_built_in_method(
        &mut self,
        object: ExprId,
        name: Symbol,
        given: Option<Ty>,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        let (types, text) = (&self.program.types, self.text(name));
        let second = arguments.get(1).filter(|_| text != "Load").map(|&second| match self.ty(second) {
            // `Store` became a template in 2018. Before, it converts a number to a `uint`.
            ty if text == "Store" && !self.is_at_least(Version::V2018) && types.census(ty).leaves == 1 => Ty::UINT,
            Ty::Numeric(numeric) if numeric.scalar.is_literal() => {
                numeric.of(self.literal_operand(text, second, numeric)).into()
            }
            ty => ty,
        });
        let found = types.as_object(self.ty(object)).and_then(|object| {
            let texel = crate::layout::texel(types, object.element).map_or(Scalar::Float, |texel| texel.scalar);
            builtin::method(object, texel, text, arguments.len(), given.or(second))
        });
        let Some((method, signature)) = found else {
            let ty = self.ty(object);

            let error = Diagnostic::new(format_args!("{} has no method `{text}`", self.quoted(ty)));
            return Err(error.at(span).about(UnknownName { name, among: Among::MembersOf(ty) }));
        };
        if types.family(self.ty(object)).is_some_and(|family| family.kind == ResourceKind::RawBuffer) {
            let moved = given.or(second).filter(|_| matches!(text, "Load" | "Store")).unwrap_or(Ty::UINT);
            self.check_complete(moved, span)?;
            self.check_has_layout(moved, span)?;
            require!(!types.census(moved).has_objects, span, "a buffer cannot hold {}", self.quoted(moved));
        }
        let is_generic = matches!((method, text), (Method::Load | Method::Store, "Load" | "Store"));
        require!(given.is_none() || is_generic, span, "`{text}` takes no template arguments");
        if !self.accepts(&signature, arguments) {
            return Err(self.no_form(name, arguments, span));
        }
        let mut passed = self.pass(&signature, Some(object), arguments)?;
        let mut result = signature.result;
        match (method, given) {
            (Method::Store, Some(ty)) => passed[2] = self.add(ExprKind::Convert(passed[2]), ty, span),
            (Method::Record, _) => return Ok(self.record(object, passed.get(1).copied(), span)),
            (Method::Allocate(kind), _) => result = self.with_same_record(object, kind),
            (Method::Op(Op::FinishSharing), _) => self.check_tracks_sharing(object, span)?,
            (Method::SetShaderIndex, _) => self.require_assignable(object)?,
            (Method::TraceInline, _) => self.check_ray_flags(object, passed[2])?,
            _ => {}
        }
        let passed = self.list(&passed);
        Ok(self.add(ExprKind::Method(method, passed), result, span))
    }

    fn check_ray_flags(&self, query: ExprId, flags: ExprId) -> Result<()> {
        match (self.program.types.as_object(self.ty(query)), self.folded(flags)) {
            (Some(query), Some(Constant::Integer(known))) => {
                check_micromap_flags(query, known as u32, self.span(flags))
            }
            _ => Ok(()),
        }
    }
}
